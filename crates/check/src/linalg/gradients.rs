//! Measures of the factors' derivatives. Each is solved from the equations that define the factors,
//! and each gradient is found as that derivative's adjoint, an entry at a time.

use glam::DMat3;
use sigmapack_gpu::linalg::{Options, Signs};

use super::families::{Source, corner};
use super::matrix::{Matrix, Triple, largest};
use super::reference::{Reference, eigenpairs};
use super::rotation::turning;
use super::subject::{Subject, range, unit_for};
use super::wider::Wider;

/// A matrix or its factors, and then Gaussian numbers for the other inputs, which have `length` numbers in all.
fn filled(mut given: Vec<f64>, source: &mut Source<'_>, length: usize) -> Vec<f64> {
    given.resize_with(length, || source.random.gaussian());
    if source.index % 61 == 60 {
        given[length - 2] = f64::INFINITY;
    }
    given
}

fn entries(m: Matrix<f64>, size: usize) -> Vec<f64> {
    corner(DMat3::from_cols_array_2d(&m.rough()), size).collect()
}

pub(super) fn polar_item<const PORTS: usize>(
    a: DMat3,
    source: &mut Source<'_>,
    _: &Options,
) -> Vec<f64> {
    filled(corner(a, source.size).collect(), source, PORTS * source.size.pow(2))
}

/// In both conventions.
pub(super) fn svd_item<const IS_GRADIENT: bool>(
    a: DMat3,
    source: &mut Source<'_>,
    _: &Options,
) -> Vec<f64> {
    let (size, given) = (source.size, Vec::from_iter(corner(a, source.size)));
    let reference = Reference::new(Matrix::<f64>::of(&given, size, size, unit_for(&given)), size);
    let (mut s, [u, v]) =
        (reference.signed_values * unit_for(&given).recip(), reference.factors(size));
    let signs = Triple(s.0.map(|value| if source.index % 4 < 2 { value.signum() } else { 1.0 }));
    s = Triple::new(|i| s.0[i] * signs.0[i]);
    let factors =
        [&entries(u.scale_columns(signs), size), &s.0[..size], &entries(v.transpose(), size)]
            .concat();
    let rest = if IS_GRADIENT { factors.len() } else { size * size };
    filled(factors, source, 2 * size * size + size + rest)
}

pub(super) fn eigh_item<const IS_GRADIENT: bool>(
    a: DMat3,
    source: &mut Source<'_>,
    _: &Options,
) -> Vec<f64> {
    let size = source.size;
    let (w, v) = eigenpairs(
        Matrix::<f64>::of(&Vec::from_iter(corner(a, size)), size, size, 1.0).symmetric_part(),
    );
    filled(
        [&w.0[..size], &entries(v, size)].concat(),
        source,
        2 * size * size + size + if IS_GRADIENT { size } else { 0 },
    )
}

/// The change in each of up to three factors. Values lie on a diagonal.
type Changes<F> = [Matrix<F>; 3];

/// `forward` is the true derivative, and `gains` the unit of each factor's error for a direction of one.
/// The other inputs start at number `first`, and `are_values` tells which factors are no matrices.
fn compare<F: Wider>(
    it: &Subject<'_, F>,
    first: usize,
    are_values: &[bool],
    gains: [f64; 3],
    forward: impl Fn(Matrix<F>) -> Changes<F>,
) -> f64 {
    let size = it.size;
    let read = |numbers: &[f64], is_values: bool| match is_values {
        true => Matrix::identity().scale_columns(Triple::of(&numbers[..size], 1.0)),
        false => Matrix::<F>::of(numbers, size, size, 1.0),
    };
    // A gradient has one output, and a derivative one for each factor.
    if it.outputs.len() > 1 {
        let (d, right) = (it.given(first), forward(it.given(first)));
        let error = |(at, &is_values): (usize, &bool)| {
            (read(it.outputs[at], is_values) - right[at]).norm() / d.norm() / gains[at]
        };
        return largest(&Vec::from_iter(are_values.iter().enumerate().map(error)));
    }
    let mut rest = &it.inputs[first..];
    let by = Vec::from_iter(are_values.iter().flat_map(|&is_values| {
        Some(read(rest.split_off(..if is_values { size } else { size * size })?, is_values))
    }));
    let right = Matrix::new(|column, row| {
        let changes = forward(Matrix::new(|c, r| {
            f64::from([c, r] == [column, row] && column.max(row) < size).into()
        }));
        by.iter().zip(changes).fold(F::from(0.0), |sum, (by, change)| sum + by.inner(change))
    });
    (it.factor(0) - right).norm()
        / by.iter().zip(gains).map(|(by, gain)| by.norm() * gain).sum::<f64>()
}

/// Whether a `gap` between values is so wide that no device may take it for a tie, and all are in range.
fn is_clear<F: Wider>(gap: f64, largest: f64) -> bool {
    let [low, high] = range(F::THAN);
    gap > 84.0 * F::THAN.eps() * largest && (low..high * 1e-6).contains(&largest)
}

pub(super) fn polar<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let (size, reference) = (it.size, Reference::new(it.a, it.size));
    let ([u, v], signed) = (reference.factors(size), reference.signed_values.rough());
    let signs = Triple::new(|i| {
        F::from(if it.signs == Signs::Signed || signed[i] >= 0.0 { 1.0 } else { -1.0 })
    });
    let (r, s) = (
        u.scale_columns(signs) * v.transpose(),
        it.singular_values().rough().map(|value| value / it.unit),
    );
    let gap = s[size - 2] + s[size - 1];
    if is_clear::<F>(gap, s[0]) && (it.signs == Signs::Signed || is_clear::<F>(s[size - 1], s[0])) {
        let gains = [
            4.0 * (s[0] / gap) / gap,
            2.0 * s[0] / gap * ((s[size - 2] - s[size - 1]) / gap).max(1.0),
            0.0,
        ];
        errors[0] = compare(it, size * size, &[false; 2], gains, |d| {
            let dr = turning(it.a, r, d, size);
            [
                dr.scale(it.unit.into()),
                (dr.transpose() * it.a + r.transpose() * d).symmetric_part(),
                d,
            ]
        });
    }
    true
}

/// The least difference between two of the values, and with `sums`, the least sum too.
fn least_gap(values: &[f64], sums: bool) -> f64 {
    let pairs = (0..values.len()).flat_map(|i| (0..i).map(move |j| (values[i], values[j])));
    pairs
        .map(|(a, b)| if sums { (a.abs() - b.abs()).abs() } else { (a - b).abs() })
        .fold(f64::INFINITY, f64::min)
}

/// Uᵀ dA V = Uᵀ dU S + dS + S dVᵀ V, where the first and the last factor are skew.
pub(super) fn svd<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let (size, area) = (it.size, it.size * it.size);
    let (u, values, vt) = (it.given(0), &it.inputs[area..area + size], it.given(area + size));
    let (gap, top, unit) = (least_gap(values, true), largest(values), unit_for(values));
    if is_clear::<F>(gap, top) {
        let s = Triple::<F>::of(values, unit).0;
        errors[0] = compare(
            it,
            2 * area + size,
            &[false, true, false],
            [top / gap / gap, 1.0, top / gap / gap],
            |d| {
                let m = u.transpose() * d * vt.transpose();
                let spin = |m: Matrix<F>| {
                    Matrix::new(|j, i| match i != j && i.max(j) < size {
                        true => {
                            (s[j] * m.entry(j, i) + s[i] * m.entry(i, j))
                                / (s[j] * s[j] - s[i] * s[i])
                                * unit.into()
                        }
                        false => 0.0.into(),
                    })
                };
                [
                    u * spin(m),
                    Matrix::identity().scale_columns(m.diagonal()),
                    spin(m.transpose()).transpose() * vt,
                ]
            },
        );
    }
    true
}

/// Vᵀ dA V = Vᵀ dV W + dW − W Vᵀ dV.
pub(super) fn eigh<F: Wider>(it: &Subject<'_, F>, errors: &mut [f64]) -> bool {
    let (size, values, v) = (it.size, &it.inputs[..it.size], it.given(it.size));
    let (gap, top) = (least_gap(values, false), largest(values));
    if is_clear::<F>(gap, top) {
        errors[0] =
            compare(it, size * size + size, &[true, false], [1.0, top / gap / gap, 0.0], |d| {
                let m = v.transpose() * d.symmetric_part() * v;
                let spin = Matrix::new(|j, i| {
                    if i != j && i.max(j) < size {
                        m.entry(j, i) / (F::from(values[j]) - values[i].into())
                    } else {
                        0.0.into()
                    }
                });
                [Matrix::identity().scale_columns(m.diagonal()), v * spin, d]
            });
    }
    true
}
