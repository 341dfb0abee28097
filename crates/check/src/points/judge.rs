//! Measures of fits and planes, from plain sums in wider numbers and Jacobi iteration.

use std::f64::consts::SQRT_2;

use sigmapack_gpu::linalg::SIGN_GUIDE;
use sigmapack_gpu::points::PointsCall;
use sigmapack_gpu::{Kernel, Scalar};

use crate::judge::Judge;
use crate::linalg::matrix::{Matrix, Triple, largest};
use crate::linalg::reference::{Reference, eigenpairs};
use crate::linalg::subject::unit_for;
use crate::linalg::twist;
use crate::linalg::wider::{DoubleDouble, Wider};

/// A set is thin if its width's share of its variance is below this.
const THIN: f64 = 1.0 / 17.0;

pub(crate) struct PointsJudge {
    kernel: Kernel,
    call: PointsCall,
}

/// The points that have weight, about their centres. Each array has the source's and then the target's.
struct Set<F> {
    points: Vec<(F, [Triple<F>; 2])>,
    weight: F,
    centres: [Triple<F>; 2],
}

impl Judge for PointsJudge {
    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        match self.call.point.scalar() {
            Scalar::F32 => self.measure::<f64>(inputs, outputs[0], errors),
            _ => self.measure::<DoubleDouble>(inputs, outputs[0], errors),
        }
    }
}

impl PointsJudge {
    pub fn new(kernel: &Kernel, call: PointsCall) -> Self {
        Self { kernel: kernel.clone(), call }
    }

    fn measure<F: Wider>(&self, inputs: &[&[u8]], output: &[u8], errors: &mut [f64]) {
        let ([errors @ .., rules], scalar) = (errors, self.call.point.scalar()) else { return };
        let found = Vec::from_iter(output.chunks(scalar.bytes()).map(|bytes| scalar.value(bytes)));
        let extra = ["previous", "viewpoint", "viewpoints"]
            .iter()
            .find_map(|name| self.member(inputs, self.port(name)?, 0));
        let extra = extra.as_ref().map(|numbers| &numbers[..]);
        let set = self.set::<F>(inputs).filter(|set| {
            extra.is_none_or(|numbers| largest(numbers).is_finite())
                && !(self.call.is_plane && set.points.is_empty())
        });
        let is_padding = |at: usize| at % 4 == 3 && (self.call.is_plane || !(12..24).contains(&at));
        let is_as_due = |(at, number): (usize, &f64)| match is_padding(at) {
            true => *number == 0.0,
            false => {
                if self.call.is_plane && at < 3 && found[0].is_nan() {
                    number.is_nan()
                } else if set.is_some() {
                    number.is_finite()
                } else {
                    number.is_nan()
                }
            }
        };
        let is_kept = found.iter().enumerate().all(is_as_due)
            && set.is_none_or(|set| match self.call.is_plane {
                true => set.plane(self.call.point.size(), extra, &found, errors),
                false => set.fit(self.call, extra, &found, errors),
            });
        errors.iter_mut().for_each(|error| *error /= F::THAN.eps());
        *rules = f64::from(!is_kept);
    }

    fn port(&self, name: &str) -> Option<usize> {
        self.kernel.signature().inputs().iter().position(|port| port.name() == name)
    }

    /// The numbers of one member of a list, or of the item itself.
    fn member(&self, inputs: &[&[u8]], port: usize, index: usize) -> Option<Vec<f64>> {
        let (placement, scalar) =
            (self.kernel.placements[port], self.kernel.placements[port].port.scalar());
        let bytes = inputs[port]
            .get(index.checked_mul(placement.stride)?..)?
            .get(..placement.port.bytes())?;
        Some(bytes.chunks(scalar.bytes()).map(|bytes| scalar.value(bytes)).collect())
    }

    /// None if it has no result.
    fn set<F: Wider>(&self, inputs: &[&[u8]]) -> Option<Set<F>> {
        let [first, count, ref starts @ ..] = self.member(inputs, 0, 0)?[..] else { return None };
        let [source_start, target_start, weight_start] = [0, usize::from(!self.call.is_plane), 2]
            .map(|at| starts.get(at).map_or(0, |&it| it as usize));
        let [source, target] =
            ["sources", "targets"].map(|name| self.port(name).or(self.port("points")));
        let (indices, weights, mut points) =
            (self.port("indices"), self.port("weights"), Vec::new());
        for at in first as usize..(first + count) as usize {
            let index = indices
                .map_or(Some(at), |port| Some(self.member(inputs, port, at)?[0] as usize))?;
            let weight = weights.map_or(Some(1.0), |port| {
                Some(self.member(inputs, port, index.checked_add(weight_start)?)?[0])
            })?;
            let pair = [
                self.member(inputs, source?, index.checked_add(source_start)?)?,
                self.member(inputs, target?, index.checked_add(target_start)?)?,
            ];
            if weight != 0.0 {
                (weight > 0.0
                    && largest(&[weight, largest(&pair[0]), largest(&pair[1])]).is_finite())
                .then_some(())?;
                points.push((F::from(weight), pair.map(|point| Triple::<F>::of(&point, 1.0))));
            }
        }
        let weight = points.iter().fold(F::from(0.0), |sum, (weight, _)| sum + *weight);
        let mut set = Set { points, weight, centres: [Triple::of(&[], 0.0); 2] };
        set.centres = [0, 1].map(|side| Triple::new(|i| set.mean(|pair| pair[side].0[i])));
        let centres = set.centres;
        set.points
            .iter_mut()
            .for_each(|(_, pair)| *pair = [0, 1].map(|side| pair[side] - centres[side]));
        Some(set)
    }
}

/// No error is no error, even of nothing.
fn over(error: f64, unit: f64) -> f64 {
    if error == 0.0 { 0.0 } else { error.abs() / unit }
}

impl<F: Wider> Set<F> {
    fn mean(&self, term: impl Fn([Triple<F>; 2]) -> F) -> F {
        let sum =
            self.points.iter().fold(F::from(0.0), |sum, &(weight, pair)| sum + weight * term(pair));
        if self.points.is_empty() { sum } else { sum / self.weight }
    }

    fn covariance(&self) -> Matrix<F> {
        Matrix::new(|column, row| self.mean(|[x, y]| y.0[row] * x.0[column]))
    }

    /// The share of its points' rounding that the centre does not follow.
    fn freedom(&self) -> f64 {
        let shares = self.points.iter().map(|&(weight, _)| weight / self.weight);
        shares.fold(F::from(1.0), |rest, share| rest - share * share).rough().max(0.0)
    }

    /// The least and the most that a device may take for the rounding of a side's points.
    fn grains(&self, side: usize) -> [f64; 2] {
        [-8.0, 2.0].map(|doubt| {
            self.sizes(side)[2] * (self.freedom() + doubt * F::THAN.eps()).max(0.0).sqrt()
        })
    }

    /// The distance from the origin, the rms radius, and the least size that coordinates there can show.
    fn sizes(&self, side: usize) -> [f64; 3] {
        let distance = self.centres[side].length().rough();
        [
            distance,
            self.mean(|pair| pair[side].dot(pair[side])).sqrt().rough(),
            0.5 * F::THAN.eps() * distance,
        ]
    }

    fn fit(
        &self,
        call: PointsCall,
        previous: Option<&[f64]>,
        found: &[f64],
        errors: &mut [f64],
    ) -> bool {
        let [rotation, thin, free, orthogonality, scale, rms, values, places] = errors else {
            return false;
        };
        let (size, eps, h) = (call.point.size(), F::THAN.eps(), self.covariance());
        let unit = unit_for(h.rough().as_flattened());
        let reference = Reference::new(h.scale(unit.into()), size);
        let exact = reference.signed_values * F::from(unit.recip());
        let ([x_far, x, x_grain], [y_far, y, y_grain], s) =
            (self.sizes(0), self.sizes(1), exact.rough());
        let (gap, grains) =
            ((exact.0[size - 2] + exact.0[size - 1]).rough(), [0, 1].map(|side| self.grains(side)));
        let [least_noise, most_noise] =
            [0, 1].map(|end| 8.0 * eps * x * y + grains[0][end] * grains[1][end]);
        let r = Matrix::<F>::of(found, 4, 3, 1.0);
        let previous = previous.filter(|numbers| largest(numbers) > 0.0);
        let previous = previous.map_or(Matrix::identity(), |it| {
            Matrix::of(it, size, size, 1.0).with_unit_corner(size)
        });

        // A set is a line only if a side's width is within its rounding, or its twist within that of the sums.
        let [u, v] = reference.factors(size).map(|factor| factor.0[0]);
        let widths = [(0, v), (1, u)].map(|(side, axis)| {
            self.mean(|pair| pair[side].cross(axis).dot(pair[side].cross(axis))).sqrt().rough()
        });
        let (first, thin_unit) =
            (if size == 2 { gap } else { s[0] }, x * widths[1] + y * widths[0]);
        let twist_noise = 3.0 * eps * (thin_unit + eps * x * y);
        let is_no_line =
            gap > 3.0 * twist_noise && (0..2).all(|side| widths[side] > 1.5 * grains[side][1]);
        let is_a_line = gap <= 0.25 * twist_noise
            || (0..2).any(|side| widths[side] + 4.0 * eps * [x, y][side] <= 0.7 * grains[side][0]);
        if first > 2.0 * most_noise && (size == 2 || is_no_line) {
            let angle = (r - reference.rotation(size)).norm() / SQRT_2;
            *rotation = angle * gap / (x * y);
            if size == 3 && gap < THIN * s[0] {
                *thin = angle * gap / thin_unit;
            }
        } else if first <= 0.5 * least_noise {
            *free = (r - previous).norm() / SQRT_2;
        } else if size == 3 && is_a_line && first > 2.0 * most_noise {
            *free = twist::miss(r, previous, &reference) * (s[0] - s[1]) / (x * y);
        }
        *orthogonality = (r.transpose() * r - Matrix::identity()).norm();

        let gain = found[15];
        if call.fit.scale && x > 2.0 * grains[0][1] {
            *scale = over(
                (F::from(gain)
                    - (exact.0[0] + exact.0[1] + exact.0[2]) / self.mean(|[x, _]| x.dot(x)))
                .rough(),
                y / x,
            );
        }
        let moved = |v: Triple<F>| Triple::new(|row| r.transpose().0[row].dot(v)) * F::from(gain);
        let misfit = self.mean(|[x, y]| (y - moved(x)).dot(y - moved(x))).sqrt();
        let floor = x_grain * gain + y_grain;
        *rms = over((F::from(found[19]) - misfit).rough(), y.max(gain * x) + floor);
        let flushed = F::THAN.normal_range()[0] / eps;
        *values = over(
            (Triple::of(&found[16..], 1.0) - exact).largest(),
            (x + eps * x_far) * (y + eps * y_far) + flushed,
        );
        let place = |first: usize, right: Triple<F>, unit| {
            over((Triple::of(&found[first..], 1.0) - right).largest(), unit)
        };
        *places = largest(&[
            place(12, self.centres[1] - moved(self.centres[0]), y_far + y + gain * (x_far + x)),
            place(20, self.centres[0], x_far + x),
            place(24, self.centres[1], y_far + y),
            over((F::from(found[23]) - self.weight).rough(), self.weight.rough()),
        ]);
        r.determinant().rough() > 0.0 && (gain == 1.0 || (call.fit.scale && x > 0.5 * grains[0][0]))
    }

    fn plane(
        &self,
        size: usize,
        viewpoint: Option<&[f64]>,
        found: &[f64],
        errors: &mut [f64],
    ) -> bool {
        let [angle, thin, length, variances, centre] = errors else { return false };
        let ((values, vectors), [far, radius, grain]) =
            (eigenpairs(self.covariance()), self.sizes(0));
        let least = (0..size)
            .min_by(|&i, &j| (values.0[i] - values.0[j]).rough().total_cmp(&0.0))
            .unwrap_or(0);
        let (normal, exact, eps) =
            (Triple::<F>::of(found, 1.0), values.ascending(size), F::THAN.eps());
        let (w, gap) = (exact.rough(), (exact.0[1] - exact.0[0]).rough());
        let [least_noise, most_noise] = self
            .grains(0)
            .map(|grain| grain * grain + 16.0 * eps * eps * w[2] * f64::from(size == 3));
        if !found[0].is_nan() {
            let sine = normal.cross(vectors.0[least]).length().rough();
            *angle = over(sine * gap, radius * radius + eps * grain * grain);
            if size == 3 && w[0] + w[1] < THIN * w[2] {
                *thin = sine * gap / (radius * (w[0] + w[1]).sqrt());
            }
            *length = (normal.length() - 1.0.into()).rough().abs();
        }
        let flushed = F::THAN.normal_range()[0] / eps;
        *variances = over(
            (Triple::of(&found[8..], 1.0) - exact).largest(),
            (radius + eps * far).powi(2) + flushed,
        );
        *centre = over((Triple::of(&found[4..], 1.0) - self.centres[0]).largest(), far + radius);
        let sight = viewpoint
            .map_or(Triple::of(&SIGN_GUIDE, 1.0), |point| Triple::of(point, 1.0) - self.centres[0]);
        let slack = 4.0 * eps * (sight.length().rough() + viewpoint.map_or(0.0, |_| far + radius));
        let is_as_due = if found[0].is_nan() {
            w[1] <= 2.0 * most_noise
        } else {
            w[1] > 0.25 * least_noise && normal.dot(sight).rough() > -slack
        };
        is_as_due && found[8] >= 0.0 && found[8..8 + size].is_sorted()
    }
}
