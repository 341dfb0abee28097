//! Measures of the logarithmic strain, and of its derivatives.

use glam::DMat3;
use sigmapack_gpu::linalg::{Operation, Options, Side};

use super::families::{Source, corner};
use super::matrix::{Matrix, Triple};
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
