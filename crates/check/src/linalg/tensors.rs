//! Measures of the functions of tensors, by Jacobi iteration and series in wider numbers.

use glam::DMat3;
use sigmapack_gpu::linalg::{Operation, Options};

use super::families::{Source, corner};
use super::matrix::{Matrix, Triple, largest};
use super::reference::{Adjugate, eigenpairs};
use super::subject::{Subject, range, unit_for};
use super::wider::Wider;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Function {
    Sqrt,
    InvSqrt,
    Log,
    Exp,
    Clamp([f64; 2]),
}

/// Seven in eight are made definite, if they are not.
pub(super) fn definite(a: DMat3, source: &mut Source<'_>, _: &Options) -> Vec<f64> {
    let given = Vec::from_iter(corner(a, source.size));
    let (w, v) =
        eigenpairs(Matrix::<f64>::of(&given, source.size, source.size, 1.0).symmetric_part());
    if source.index % 8 == 7
        || w.0.iter().all(|&value| value >= 0.0)
        || !largest(&given).is_finite()
    {
        return given;
    }
    corner(
        DMat3::from_cols_array_2d(&v.with_values(Triple(w.0.map(f64::abs))).rough()),
        source.size,
    )
    .collect()
}

/// With a direction of the matrix's own size.
pub(super) fn definite_and_direction(
    a: DMat3,
    source: &mut Source<'_>,
    options: &Options,
) -> Vec<f64> {
    let given = definite(a, source, options);
    let d = source.gaussian() * (0.1 / unit_for(&given));
    given.into_iter().chain(corner(d, source.size)).collect()
}

impl Function {
    fn of<F>(it: &Subject<'_, F>) -> Self {
        use Operation::*;
        let all = [
            ([Sqrtm, SqrtmDerivative], Self::Sqrt),
            ([InvSqrtm, InvSqrtmDerivative], Self::InvSqrt),
            ([Logm, LogmDerivative], Self::Log),
            ([Expm, ExpmDerivative], Self::Exp),
            ([Clamp, ClampDerivative], Self::Clamp(it.options.limits)),
        ];
        all.into_iter()
            .find(|(operations, _)| operations.contains(&it.operation))
            .expect("it is one of these")
            .1
    }

    fn at<F: Wider>(self, x: F) -> F {
        match self {
            Self::Sqrt if x.rough() <= 0.0 => 0.0.into(),
            Self::Sqrt => x.sqrt(),
            Self::InvSqrt => F::from(1.0) / x.sqrt(),
            Self::Log => x.ln(),
            Self::Exp if x.rough() < -700.0 => 0.0.into(),
            Self::Exp => x.exp(),
            Self::Clamp([low, _]) if x.rough() < low => low.into(),
            Self::Clamp([_, high]) if x.rough() > high => high.into(),
            Self::Clamp(_) => x,
        }
    }

    /// Between two values, times `unit`. If they are too close, it is between two others around them.
    pub fn slope<F: Wider>(self, a: F, b: F, unit: f64) -> F {
        let step = F::THAN.pick(1e-5, 1e-10)
            * if self == Self::Exp { 1.0 } else { largest(&[a.rough(), b.rough()]) };
        let middle = (a + b) * 0.5.into();
        let is_close = (a - b).rough().abs() < step
            && (a.rough() == b.rough() || !matches!(self, Self::Clamp(_)));
        let [a, b] = if is_close { [middle + step.into(), middle - step.into()] } else { [a, b] };
        (self.at(a) - self.at(b)) / ((a - b) / unit.into())
    }
}

/// The symmetric part of the input, taken apart.
struct Spectrum<F> {
    function: Function,
    values: Triple<F>,
    vectors: Matrix<F>,
    /// The first entry, if the matrix is near that times the identity.
    shift: Option<F>,
    lowest: f64,
    highest: f64,
}

impl<F: Wider> Spectrum<F> {
    /// Where the function is not clearly defined and in range, it tells instead whether the rules are kept.
    fn of(it: &Subject<'_, F>) -> Result<Self, bool> {
        let (function, a, eps) = (Function::of(it), it.given(0).symmetric_part(), F::THAN.eps());
        let identity =
            Matrix::new(|column, row| F::from(f64::from(column == row && row < it.size)));
        let (first, rest) = (a.entry(0, 0), a - identity.scale(a.entry(0, 0)));
        let reach = if function == Function::Exp { 0.124 } else { 0.124 * first.rough() };
        let shift = (largest(rest.rough().as_flattened()) < reach).then_some(first);
        let (offsets, vectors) = eigenpairs(if shift.is_some() { rest } else { a });
        let values = Triple::new(|i| offsets.0[i.min(it.size - 1)] + shift.unwrap_or(0.0.into()));
        let [lowest, _, highest] = values.ascending(3).rough();
        let (noise, top) =
            (8.0 * eps * largest(&[lowest, highest]), F::THAN.normal_range()[1].ln());
        let stored_noise = noise / eps * f64::from(f32::EPSILON);
        match function {
            _ if it.slack() > 0.0 || it.magnitude() > range(F::THAN)[1] => Err(true),
            Function::Sqrt if lowest < -0.25 * stored_noise => {
                Err(it.is_nan() || lowest > -2.0 * stored_noise)
            }
            Function::InvSqrt | Function::Log if lowest <= noise => {
                Err(it.is_nan() || (lowest > -noise && may_be_definite(it, it.given(0))))
            }
            Function::Exp if highest + noise > 0.9 * top => {
                Err(highest - noise < top || it.outputs[0][0] == f64::INFINITY)
            }
            _ if it.is_nan() => Err(false),
            _ => Ok(Self { function, values, vectors, shift, lowest, highest }),
        }
    }

    /// The factor by which the function magnifies an error in the values, beside themselves.
    fn condition(&self) -> f64 {
        let size = largest(&[self.lowest, self.highest]);
        match self.function {
            Function::Exp => size.max(1.0),
            Function::Clamp(limits) => {
                let distances = self
                    .values
                    .rough()
                    .into_iter()
                    .flat_map(|value| limits.map(|limit| (value - limit).abs()));
                (size / distances.fold(f64::INFINITY, f64::min)).max(1.0)
            }
            _ => self.highest / self.lowest.max(0.0),
        }
    }
}

/// False for a symmetric matrix whose determinant is not positive. The symmetric part of any other is rounded.
fn may_be_definite<F: Wider>(it: &Subject<'_, F>, m: Matrix<F>) -> bool {
    let scaled = m.scale(unit_for(m.rough().as_flattened()).into());
    m.rough() != m.transpose().rough() || Adjugate::new(scaled, it.size).determinant.rough() > 0.0
}

/// What is left of the `error` once each of nine entries may have been flushed to zero, over its `unit`.
pub(super) fn ratio<F: Wider>(error: Matrix<F>, unit: f64) -> f64 {
    let error = error.norm() - 9.0 * F::THAN.normal_range()[0];
    if error <= 0.0 || unit.is_infinite() { 0.0 } else { error / unit }
}

pub(super) fn is_symmetric<F: Wider>(it: &Subject<'_, F>) -> bool {
    it.factor(0).rough() == it.factor(0).transpose().rough()
}

pub(super) fn value<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let spectrum = match Spectrum::of(it) {
        Ok(spectrum) => spectrum,
        Err(is_kept) => return is_kept,
    };
    let Spectrum { function, values, vectors, .. } = spectrum;
    let with = |base: F| {
        vectors.with_values(Triple::new(|i| {
            if i < it.size { function.at(values.0[i]) - base } else { 0.0.into() }
        }))
    };
    let (right, eps) = (with(0.0.into()), F::THAN.eps());
    let error = it.factor(0) - right;
    errors[0] = ratio(
        error,
        match function {
            Function::Sqrt => right.norm() * spectrum.condition().min(eps.recip()).sqrt(),
            Function::Log => right.norm() + spectrum.condition(),
            Function::Clamp(_) => right.norm().max(it.given(0).norm()),
            _ => right.norm() * spectrum.condition(),
        },
    );
    if let (Some(shift), [_, small_strain]) = (spectrum.shift, errors) {
        // The reference's own rounding is about eps² of the function.
        let floor = eps * (right.norm() + f64::from(function == Function::Log));
        let off_diagonal =
            Matrix::new(
                |column, row| if column == row { 0.0.into() } else { error.entry(column, row) },
            );
        *small_strain = match function {
            Function::Log => ratio(error, right.norm() + 8.0 * floor),
            _ => ratio(off_diagonal, with(function.at(shift)).norm() + 8.0 * floor),
        };
    }
    let has_a_floor =
        matches!(function, Function::Clamp([low, _]) if low > 1e-6 * eps * eps * it.magnitude());
    is_symmetric(it) && (!has_a_floor || may_be_definite(it, it.factor(0)))
}

pub(super) fn derivative<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let spectrum = match Spectrum::of(it) {
        Ok(spectrum)
            if spectrum.condition() * F::THAN.eps() < 0.01 && spectrum.values.largest() > 0.0 =>
        {
            spectrum
        }
        Ok(_) => return true,
        Err(is_kept) => return is_kept,
    };
    let (Spectrum { function, values, vectors, .. }, d) = (&spectrum, it.given(it.size * it.size));
    let unit = unit_for(d.rough().as_flattened());
    let slopes =
        Matrix::new(|column, row| function.slope(values.0[column], values.0[row], unit.recip()));
    let m = vectors.transpose() * d.symmetric_part().scale(unit.into()) * *vectors;
    let right = *vectors
        * Matrix::new(|column, row| m.entry(column, row) * slopes.entry(column, row))
        * vectors.transpose();
    let steepest = if matches!(function, Function::Clamp(_)) {
        unit.recip()
    } else {
        largest(slopes.rough().as_flattened())
    };
    errors[0] = ratio(it.factor(0) - right, spectrum.condition() * (d.norm() * unit) * steepest);
    is_symmetric(it)
}
