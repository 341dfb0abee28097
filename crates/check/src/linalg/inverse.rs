//! Measures of a pseudo-inverse.

use super::matrix::largest;
use super::reference::{Adjugate, Reference};
use super::subject::{Subject, range};
use super::wider::Wider;
use sigmapack_gpu::linalg::Rcond;

/// Devices may fall on either side of a threshold within this factor of it.
const DOUBT: f64 = 1.01;

/// The error over the condition; and where the true inverse is promised, that of its worst entry.
pub(super) fn judge<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let rcond = it.options.rcond;
    let exact = Adjugate::new(it.a, it.size);
    let margin = if it.is_direct { margin(it, &exact, rcond) } else { 0.0 };
    if margin < DOUBT {
        errors[0] = error_over_condition(it, rcond.share(F::THAN));
    }
    let entries = if margin > DOUBT.recip() { worst_entry(it, &exact) } else { return true };
    if margin >= DOUBT || entries < errors[0] {
        (errors[0], errors[1]) = (0.0, entries);
    }
    true
}

/// Of the plain inverse, which is NaN where a few roundings of each entry could make the matrix singular.
pub(super) fn judge_plain<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    /// Near that limit, the determinant has less than a digit.
    const WIDE_DOUBT: f64 = 1.5;
    let exact = Adjugate::new(it.a, it.size);
    let nearness = it.size as f64 * exact.scaled_condition() * 8.0 * F::THAN.eps();
    let s = exact.singular_values(it.singular_values().0[0]).rough();
    let is_within_reach =
        s[it.size - 1].abs() / s[0] > F::THAN.pick(1e-60, 1e-150) && it.slack() == 0.0;
    if it.is_nan() {
        return !(is_within_reach && nearness < WIDE_DOUBT.recip());
    }
    errors[0] = if is_within_reach { worst_entry(it, &exact) } else { 0.0 };
    nearness < WIDE_DOUBT || (!is_within_reach && exact.terms() < 1e-280)
}

/// Over the mean for a column of Σ |entry × cofactor|.
pub(super) fn judge_determinant<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let (exact, eps) = (Adjugate::new(it.a, it.size), F::THAN.eps());
    let at_scale = |x: f64| (0..it.size).fold(x, |x, _| x * it.unit);
    let entries = it.a.with_unit_corner(it.size).rough().map(|column| column.map(f64::abs));
    let product = |[i, j, k]: [usize; 3]| entries[0][i] * entries[1][j] * entries[2][k];
    let permanent: f64 = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]]
        .map(product)
        .iter()
        .sum();
    let ([least, most], terms) =
        (F::THAN.normal_range().map(at_scale), exact.terms() + eps * permanent);
    let error = (F::from(at_scale(it.outputs[0][0])) - exact.determinant).rough().abs() - least;
    if error > 0.0 && terms < 0.3 * most && it.slack() == 0.0 {
        errors[0] = error / terms;
    }
    it.outputs[0][0] != 0.0
        || exact.determinant.rough().abs() <= 8.0 * eps * terms
        || it.slack() > 0.0
}

/// The least factor by which the matrix passes the tests for an inverse.
fn margin<F: Wider>(it: &Subject<'_, F>, exact: &Adjugate<F>, rcond: Rcond) -> f64 {
    let (eps, determinant) = (F::THAN.eps(), exact.determinant.rough().abs());
    let [a, c] = [it.a, exact.cofactors].map(|m| largest(m.rough().as_flattened()));
    let least = determinant / a / c;
    let regular = (it.size as f64 * exact.scaled_condition() * 2048.0 * eps).recip();
    let margin = if let Rcond::Relative(share) = rcond {
        let s = exact.singular_values(it.singular_values().0[0]).rough();
        let kept = s[it.size - 1].abs() / s[0] / share.max(F::THAN.pick(1e-21, 1e-150));
        // The inverse of what may be cut is allowed as a pseudo-inverse too.
        if kept > 2.0 { regular } else { 0.0 }
    } else {
        let trace = (it.a.entry(0, 0) + it.a.entry(1, 1)).rough() / it.unit;
        let is_real = match it.size {
            _ if it.a.rough() != it.a.transpose().rough() => f64::INFINITY,
            3 => determinant / c * a / c / (8.0 * eps),
            _ if it.a.entry(0, 1).rough() == 0.0 => f64::INFINITY,
            _ => least.max((trace - 1.0).abs()) / (8.0 * eps),
        };
        // The trace is rounded, and is only a few roundings from one.
        let is_real = if it.size == 2 && (0.8..1.2).contains(&is_real) { 1.0 } else { is_real };
        regular.min(least / 2f64.powi(-50)).min(is_real)
    };
    match determinant > 0.0 {
        true if it.slack() > 0.0 => margin.min(1.0),
        true => margin,
        false => 0.0,
    }
}

/// Each error is over its own entry, and the scaled condition.
fn worst_entry<F: Wider>(it: &Subject<'_, F>, exact: &Adjugate<F>) -> f64 {
    let (found, right) = (it.matrix(0, it.unit.recip()), exact.inverse());
    let size = largest(right.rough().as_flattened());
    if size * it.unit > range(F::THAN)[1] || it.slack() > 0.0 {
        return 0.0;
    }
    // An entry may be flushed to zero, in the result or on the way.
    let flushed = F::THAN.normal_range()[0] / it.unit + size * F::THAN.pick(1e-24, 1e-150);
    let (errors, right) = ((found - right).rough(), right.rough());
    let each = errors.as_flattened().iter().zip(right.as_flattened()).map(|(error, right)| {
        if error.abs() <= flushed { 0.0 } else { (error.abs() - flushed) / right.abs() }
    });
    largest(&Vec::from_iter(each)) / exact.scaled_condition()
}

/// The relative error, over the condition number of what is kept.
fn error_over_condition<F: Wider>(it: &Subject<'_, F>, rcond: f64) -> f64 {
    let (pinv, reference) = (it.matrix(0, it.unit.recip()), Reference::new(it.a, it.size));
    let (eps, [least, most], slack) = (F::THAN.eps(), F::THAN.normal_range(), it.slack());
    let [x, y, z] = reference.signed_values.rough();
    let s = [x, y.abs(), z.abs(), 0.0];
    // A value within its own error bound of the cut-off may fall on either side.
    let (cutoff, doubt) = (rcond * s[0], 4.0 * eps * s[0] + slack);
    let rank_at = |cutoff: f64| (0..it.size).filter(|&i| s[i] > cutoff.max(0.0)).count();
    let error_at = |rank: usize| {
        if rank == 0 {
            return if pinv.norm() == 0.0 { 0.0 } else { f64::INFINITY };
        }
        // A cut between two close values leaves their vectors as uncertain as the gap is small.
        let condition = s[0] / s[rank - 1].min(2.0 * (s[rank - 1] - s[rank]));
        let exact = reference.pinv(rank);
        // Each of nine entries may be flushed to zero if it is subnormal.
        let error = (pinv - exact).norm() - 3.0 * least / it.unit;
        let is_huge = exact.norm() * it.unit > 0.999 * most || condition * eps > 0.25;
        let is_flushed = 4.0 * condition * slack > s[0];
        match pinv.norm().is_finite() {
            _ if is_flushed => 0.0,
            true => (error / exact.norm() / condition - slack / s[0]).max(0.0),
            false if is_huge && (rcond < 4.0 * eps || slack > 0.0) => 0.0,
            false => f64::INFINITY,
        }
    };
    (rank_at(cutoff + doubt)..=rank_at(cutoff - doubt)).map(error_at).fold(f64::INFINITY, f64::min)
}
