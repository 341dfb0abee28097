//! Measures of the logarithmic strain, of other functions of singular values, and of their derivatives.

use glam::DMat3;
use sigmapack_gpu::linalg::{Operation, Options, Side};

use super::families::{Source, corner};
use super::matrix::{Matrix, Triple, largest};
use super::reference::{Reference, eigenpairs};
use super::subject::{Subject, range, unit_for};
use super::tensors::{Function, is_symmetric, ratio};
use super::wider::Wider;

/// F − I, for half of them.
pub(super) fn displacement(a: DMat3, source: &mut Source<'_>, _: &Options) -> Vec<f64> {
    let small = source.gaussian() * source.random.decades(-20.0, -1.0);
    corner(if source.index.is_multiple_of(2) { a - DMat3::IDENTITY } else { small }, source.size)
        .collect()
}

pub(super) fn value<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let (given, is_displacement, eps) =
        (it.given(0), it.operation == Operation::LogStrainOfDisplacement, F::THAN.eps());
    let g = if it.options.side == Side::Left { given.transpose() } else { given };
    let within = |value: &dyn Fn(usize) -> F| {
        Triple::new(|i| if i < it.size { value(i) } else { 0.0.into() })
    };
    if is_displacement && it.magnitude() < 0.0625 {
        let (w, v) = eigenpairs(g + g.transpose() + g.transpose() * g);
        // ½ log(1 + w) is the inverse hyperbolic tangent of this.
        let ratios = w.0.map(|w| w / (w + 2.0.into()));
        let series = |t: F| {
            (0..40).rev().fold(F::from(0.0), |sum, n| {
                sum * t * t + F::from(1.0) / f64::from(2 * n + 1).into()
            }) * t
        };
        let right = v.with_values(within(&|i| series(ratios[i])));
        errors[0] = if it.slack() > 0.0 {
            0.0
        } else {
            ratio(it.factor(0) - right, right.norm() + g.norm().powi(2))
        };
        return is_symmetric(it);
    }
    let f = g + Matrix::new(|column, row| {
        F::from(f64::from(is_displacement && column == row && row < it.size))
    });
    let unit = unit_for(f.rough().as_flattened());
    let reference = Reference::new(f.scale(unit.into()), it.size);
    let s = reference.signed_values.0.map(|value| value.abs() / unit.into());
    let condition = s[0].rough().max(f64::from(is_displacement)) / s[it.size - 1].rough();
    if condition * eps < 0.01
        && s[it.size - 1].rough() > range(F::THAN)[0]
        && s[0].rough() < range(F::THAN)[1]
    {
        let right = reference.factors(it.size)[1].with_values(within(&|i| s[i].ln()));
        errors[0] = ratio(it.factor(0) - right, right.norm() + condition);
    }
    it.is_nan() || (is_symmetric(it) && s[0].rough() > 0.0)
}

/// Of the derivative or the gradient, by the chain rule through FᵀF, whose condition wider numbers can afford.
pub(super) fn slope<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let (reference, [low, high]) = (Reference::new(it.a, it.size), range(F::THAN));
    let (s, v) = (
        Triple::new(|i| reference.signed_values.0[i.min(it.size - 1)].abs()),
        reference.factors(it.size)[1],
    );
    let (least, condition) = (s.rough()[2], s.rough()[0] / s.rough()[2]);
    if !(condition * F::THAN.eps() < 0.01 && least / it.unit > low && it.magnitude() < high) {
        return true;
    }
    let of_the_log = |d: Matrix<F>| {
        let m = v.transpose() * d.symmetric_part() * v;
        let slope = |i: usize, j: usize| Function::Log.slope(s.0[i] * s.0[i], s.0[j] * s.0[j], 1.0);
        v * Matrix::new(|column, row| m.entry(column, row) * slope(column, row)) * v.transpose()
    };
    let (d, is_forward) =
        (it.given(it.size * it.size), it.operation == Operation::LogStrainDerivative);
    let right = if is_forward { of_the_log(it.a.transpose() * d) } else { it.a * of_the_log(d) };
    errors[0] =
        ratio(it.factor(0) - right.scale(it.unit.into()), condition * d.norm() / least * it.unit);
    !it.is_nan() && (!is_forward || is_symmetric(it))
}

/// For each pair of values, what multiplies the symmetric part of a direction, or the skew part.
struct Secant<F> {
    slope: F,
    /// The unit of its error.
    condition: f64,
}

/// The derivative of U diag(f) Vᵀ along `d`, and the unit of its error. `secant` takes a pair, and −1 for
/// their difference or 1 for their sum.
fn mapped_change<F: Wider>(
    [u, vt, jacobian, d]: [Matrix<F>; 4],
    size: usize,
    secant: impl Fn(usize, usize, f64) -> Secant<F>,
) -> (Matrix<F>, f64) {
    let (m, rows) = (u.transpose() * d * vt.transpose(), jacobian.transpose());
    let mut core = Matrix::identity().scale_columns(Triple::new(|i| rows.0[i].dot(m.diagonal())));
    let mut condition = jacobian.norm();
    for (i, j) in (0..size).flat_map(|j| (0..j).map(move |i| (i, j))) {
        for side in [-1.0, 1.0] {
            let (found, sign) = (secant(i, j, side), F::from(-side));
            let part = (m.entry(j, i) + sign * m.entry(i, j)) * found.slope * 0.5.into();
            core.0[j].0[i] = core.entry(j, i) + part;
            core.0[i].0[j] = core.entry(i, j) + part * sign;
            condition = largest(&[condition, found.condition, found.slope.rough()]);
        }
    }
    (u * core * vt, condition * d.norm())
}

/// The exact factors of a matrix, and its values before and after a clamp.
struct Clamped<F> {
    factors: [Matrix<F>; 2],
    given: Triple<F>,
    held: Triple<F>,
    limits: [f64; 2],
}

impl<F: Wider> Clamped<F> {
    /// None where nothing is promised.
    fn of(it: &Subject<'_, F>) -> Option<Self> {
        let ([low, high], reference) = (it.options.limits, Reference::new(it.a, it.size));
        let limits = [low.max(-high.abs()), high].map(|limit| F::THAN.round(limit));
        let given = reference.signed_values * it.unit.recip().into();
        let held = Triple::new(|i| match given.0[i].rough() {
            _ if i == it.size => 0.0.into(),
            value if value < limits[0] => limits[0].into(),
            value if value > limits[1] => limits[1].into(),
            _ => given.0[i],
        });
        (it.slack() == 0.0 && it.magnitude() < 0.1 * range(F::THAN)[1]).then(|| Self {
            factors: reference.factors(it.size),
            given,
            held,
            limits,
        })
    }

    /// Of the least sum of two values, on which the rotation rests.
    fn least_sum(&self, size: usize) -> f64 {
        (self.given.0[size - 2] + self.given.0[size - 1]).rough()
    }
}

pub(super) fn clamp<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let Some(right) = Clamped::of(it) else { return true };
    let (Clamped { factors: [u, v], given, held, limits }, size) = (&right, it.size);
    let (found, top) = (it.factor(0), largest(&[given.largest(), held.largest()]));
    let unit = unit_for(&[top]);
    let sizes = |values: Triple<F>| Triple(values.0.map(F::abs)).ascending(size);
    let values = Reference::new(found.scale(unit.into()), size).signed_values;
    let error = (sizes(values) - sizes(*held * unit.into())).largest();
    errors[1] = if error == 0.0 { 0.0 } else { error / (top * unit) };
    let (sum, noise) = (right.least_sum(size), 64.0 * F::THAN.eps() * top);
    if sum > noise {
        let turning = (held.0[size - 2] + held.0[size - 1]).rough().abs() / sum;
        let error = found - u.scale_columns(*held) * v.transpose();
        errors[0] = ratio(error, top.max(given.largest() * turning));
    }
    let is_within =
        given.rough()[..size].iter().all(|s| limits[0] + noise < *s && *s < limits[1] - noise);
    !it.is_nan()
        && (!is_within || found.rough() == it.given(0).rough())
        && (limits[0] <= noise || values.0[size - 1].rough() > 0.0)
}

pub(super) fn clamp_slope<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let Some(right) = Clamped::of(it) else { return true };
    let (Clamped { factors: [u, v], given, held, limits }, size) = (&right, it.size);
    let distances = given.rough().map(|s| (s - limits[0]).abs().min((s - limits[1]).abs()));
    let (top, nearest) =
        (given.largest(), distances[..size].iter().fold(right.least_sum(size), |a, &b| a.min(b)));
    if nearest <= 100.0 * F::THAN.eps() * top || held.largest() > 1e6 * top {
        return !it.is_nan() || held.largest() > 1e6 * top;
    }
    let free =
        Triple::new(|i| f64::from(i < size && held.0[i].rough() == given.0[i].rough()).into());
    let secant = |i: usize, j: usize, side: f64| {
        let [rise, run] = [held, given].map(|it| it.0[i] + it.0[j] * side.into());
        Secant { slope: if run.rough() == 0.0 { free.0[i] } else { rise / run }, condition: 1.0 }
    };
    let matrices =
        [*u, v.transpose(), Matrix::identity().scale_columns(free), it.given(size * size)];
    let (change, unit) = mapped_change(matrices, size, secant);
    errors[0] = ratio(it.factor(0) - change, unit * (top / nearest).max(1.0));
    true
}

/// An SVD, a function of its values whose Jacobian is not symmetric, and a direction. One in three jumps where
/// two values cancel, as a rotation does.
pub(super) fn material(a: DMat3, source: &mut Source<'_>, options: &Options) -> Vec<f64> {
    let (size, mut given) = (source.size, super::gradients::svd_item::<false>(a, source, options));
    let s = Vec::from_iter(given[size * size..][..size].iter().map(|&s| source.precision.round(s)));
    let top = largest(&s).max(f64::MIN_POSITIVE);
    let (t, offset) = (|i: usize| s[i] / top, f64::from(source.index.is_multiple_of(3)));
    let sum: f64 = (0..size).map(|i| t(i).powi(4)).sum();
    let f = (0..size).map(|i| top * (t(i).powi(3) + t(i) * sum + offset));
    let slope = |i: usize, j: usize| {
        f64::from(i == j) * (3.0 * t(i).powi(2) + sum) + 4.0 * t(i) * t(j).powi(3)
    };
    let jacobian = (0..size * size).map(|at| slope(at % size, at / size));
    let d = given.split_off(2 * size * size + size);
    given.into_iter().chain(f).chain(jacobian).chain(d).collect()
}

/// The function is known only by its rounded values. So a secant is held to the mean of the tangents where that
/// explains them to within their rounding, and elsewhere to their quotient.
pub(super) fn map_slope<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let (size, area, eps) = (it.size, it.size * it.size, F::THAN.eps());
    let [s, f] = [area, 2 * area + size].map(|at| Triple::<F>::of(&it.inputs[at..][..size], 1.0));
    let matrices = [0, area + size, 2 * (area + size), 3 * area + 2 * size].map(|at| it.given(at));
    let (jacobian, [low, high]) = (matrices[2], range(F::THAN));
    if ![s, f].iter().all(|it| (low * 1e6..high * 1e-6).contains(&it.largest())) {
        return true;
    }
    let terms = |i: usize| {
        (0..size).map(|j| (jacobian.entry(j, i) * s.0[j]).rough().abs()).sum::<f64>()
            + f.0[i].rough().abs()
    };
    let secant = |i: usize, j: usize, side: f64| {
        let [rise, run] = [f, s].map(|it| it.0[i] + it.0[j] * side.into());
        let mixed = (jacobian.entry(i, j) + jacobian.entry(j, i)) * side.into();
        let mean = (jacobian.entry(i, i) + jacobian.entry(j, j) + mixed) * 0.5.into();
        let (miss, noise) = ((rise - mean * run).rough().abs(), eps * (terms(i) + terms(j)));
        let (gap, near) =
            (run.rough().abs(), 2.0 * eps.sqrt() * (s.0[i].abs() + s.0[j].abs()).rough());
        let cutoff = low.max(f64::from(side > 0.0) * 17.0 * eps * s.largest());
        match miss {
            _ if miss <= 2.0 * noise => Secant { slope: mean, condition: 0.0 },
            _ if gap <= cutoff => Secant { slope: mean, condition: f64::INFINITY },
            _ if gap <= near && miss <= 300.0 * noise => {
                Secant { slope: mean, condition: miss / gap / eps }
            }
            _ => Secant { slope: rise / run, condition: noise / gap / eps },
        }
    };
    let (change, unit) = mapped_change(matrices, size, secant);
    errors[0] = ratio(it.factor(0) - change, unit);
    !it.is_nan()
}
