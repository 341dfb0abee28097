//! Matrices whose result would rest on a choice that the user has not made.

use sigmapack_cpu::{Level, dispatch, linalg};
use sigmapack_gpu::linalg::Signs;

use crate::matrices::{Float, largest};
use crate::messages::{Refusal, show_number};

/// What may be the matter with an item.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ambiguity {
    Asymmetry,
    Dimension,
    ReproducibleCut,
}

impl Ambiguity {
    /// Refuses the first of these square `items` that it is the matter with. False if some are
    /// asymmetric by rounding.
    pub(crate) fn check<T: Float>(self, all: &[T], size: usize) -> Result<bool, Refusal> {
        let mut items = all.chunks_exact(size * size);
        let (index, cause) = match self {
            Self::Asymmetry => return check_symmetry(all, size),
            Self::Dimension => (
                items.position(may_be_affine),
                "this 3x3 matrix could be a 2D transform with a translation, or a sheared 3D one: choose `--dim 2` \
                 or `--dim 3`. In 2D the translation is the last column",
            ),
            Self::ReproducibleCut => (
                items.position(if size == 2 {
                    is_cut_in_error::<T, 4>
                } else {
                    is_cut_in_error::<T, 9>
                }),
                "this matrix has an inverse, but the reproducible method would cut its least singular value: use \
                 the direct method, or name the cut-off with `--rcond`",
            ),
        };
        index.map_or(Ok(true), |index| Err(Refusal { index: index as u64, cause: cause.into() }))
    }
}

/// Tells whether all of these square `items` are exactly symmetric.
///
/// Two mirrored entries may differ by 2⁻⁸ of the largest of the four in their rows and columns, which is
/// what `f32` leaves of a difference such as a stress less its pressure. A large entry elsewhere hides
/// nothing but its own rounding.
///
/// # Errors
/// At the first that differs from its transpose by more.
pub fn check_symmetry<T: Float>(items: &[T], size: usize) -> Result<bool, Refusal> {
    // NaN that faces NaN, as under a mask, is as symmetric as can be.
    let are_same = |a: T, b: T| (a.into() == b.into()) | (a.into().is_nan() & b.into().is_nan());
    let is_exact = |a: &[T]| {
        are_same(a[1], a[size]) & (size == 2 || are_same(a[2], a[6]) & are_same(a[5], a[7]))
    };
    if size == 3 && items.len() > 256 && dispatch!(Level::new(), _simd => are_mirrored(items)) {
        return Ok(true);
    }
    let mut are_exact = true;
    for (index, a) in (0..).zip(items.chunks_exact(size * size)).filter(|(_, a)| !is_exact(a)) {
        are_exact = false;
        let entry = |row: usize, column: usize| a[row * size + column].into();
        for (row, column) in [(1, 0), (2, 0), (2, 1)].into_iter().filter(|&(row, _)| row < size) {
            let (lower, upper) = (entry(row, column), entry(column, row));
            let reach = largest(&[lower, upper, entry(row, row), entry(column, column)]);
            let excess = (lower - upper).abs() - reach / 256.0;
            let is_rounding = excess <= 0.0 || excess <= f64::from(f32::EPSILON) * largest(a);
            // A lower triangle that is not finite gives NaN whatever the upper holds.
            let is_lost = || !(0..size).all(|i| (0..=i).all(|j| entry(i, j).is_finite()));
            if !(is_rounding || is_lost()) {
                let cause = format!(
                    "the matrix is not symmetric, as {} faces {}: name the half to read with `--triangle lower` or \
                     `--triangle upper`",
                    show_number(upper),
                    show_number(lower)
                );
                return Err(Refusal { index, cause });
            }
        }
    }
    Ok(are_exact)
}

/// Whether 3×3 matrices have the same bits as their transposes. Mirrored entries are two or four apart, so it compares
/// all numbers with those, and masks the rest out.
#[inline(always)]
fn are_mirrored<T: Float>(items: &[T]) -> bool {
    const WORDS: usize = 9 * 16;
    let (words, width): (&[u32], _) = (bytemuck::cast_slice(items), size_of::<T>() / 4);
    let [near, far] = [&[1, 5][..], &[2]].map(|entries| {
        std::array::from_fn::<u32, { 2 * WORDS }, _>(|at| {
            if entries.contains(&(at / width % 9)) { u32::MAX } else { 0 }
        })
    });
    let run = |first: usize| {
        let [own, two, four] = [0, 2, 4].map(|by| &words[(first + by * width).min(words.len())..]);
        let nears =
            own.iter().zip(two).zip(&near).fold(0, |all, ((a, b), mask)| all | (a ^ b) & mask);
        own.iter().zip(four).zip(&far).fold(nears, |all, ((a, b), mask)| all | (a ^ b) & mask) == 0
    };
    let mut are_all = true;
    for first in (0..words.len()).step_by(2 * WORDS) {
        are_all &= run(first);
    }
    are_all
}

/// The places of the deformation gradients, of `K` numbers each, whose determinants are negative. That of a displacement
/// lacks the identity.
#[inline(always)]
pub(crate) fn inside_out<T: Float, const K: usize>(
    items: &[T],
    is_displacement: bool,
) -> Vec<usize> {
    let (items, mut are_so) = (items.as_chunks::<K>().0, vec![false; items.len() / K]);
    for (is_so, item) in are_so.iter_mut().zip(items) {
        let mut a = [0.0; K];
        for at in 0..K {
            a[at] = item[at].into() + f64::from(is_displacement & (at % (K.isqrt() + 1) == 0));
        }
        // Products of `f32` cannot leave the range.
        if size_of::<T>() == 8 {
            let scale = 1.0 / largest(&a);
            a.iter_mut().for_each(|entry| *entry *= scale);
        }
        *is_so = determinant(&a) < 0.0;
    }
    if are_so.contains(&true) {
        (0..are_so.len()).filter(|&at| are_so[at]).collect()
    } else {
        Vec::new()
    }
}

/// Of a 2×2 or 3×3 matrix.
#[inline(always)]
fn determinant(a: &[f64]) -> f64 {
    match *a {
        [a, b, c, d, e, f, g, h, i] => {
            g * (b * f - c * e) + h * (c * d - a * f) + i * (a * e - b * d)
        }
        _ => a[0] * a[3] - a[1] * a[2],
    }
}

/// Whether a 3×3 matrix, or its transpose, is a 2D transform that translates.
fn may_be_affine<T: Float>(a: &[T]) -> bool {
    /// More than rounding explains, of what a 2D reading would move.
    const SLACK: f64 = 1e-5;
    let (column, row) = (largest(&[a[2], a[5]]), largest(&[a[6], a[7]]));
    (a[8].into() - 1.0).abs() <= 0.1 * SLACK
        && row.min(column) <= 0.1 * SLACK
        && row.max(column) > SLACK
        && !is_a_printed_yaw(a, row.max(column))
}

/// Whether it is a turn about z that was printed with few digits, and whose `tilt` is one unit of the
/// last. The last row and the last column of a rotation are equally long, but where it is turned off the
/// axes, one of them may round to zero.
fn is_a_printed_yaw<T: Float>(a: &[T], tilt: f64) -> bool {
    let [xx, xy, yx, yy] = [0, 1, 3, 4].map(|at| a[at].into());
    let Some(unit) = [1e-3, 1e-4, 1e-5].into_iter().find(|unit| (tilt / unit - 1.0).abs() < 1e-6)
    else {
        return false;
    };
    let is_printed = |entry: f64| (entry / unit - (entry / unit).round()).abs() < 0.01;
    let strays = [xx - yy, xy + yx, xx.hypot(yx) - 1.0];
    largest(&strays) < 2.0 * unit
        && [xx, xy, yx, yy].into_iter().all(|entry| entry != 0.0 && is_printed(entry))
}

/// Whether the reproducible pseudo-inverse loses a value of a matrix that has an inverse.
fn is_cut_in_error<T: Float, const K: usize>(a: &[T]) -> bool
where
    [f32; K]: linalg::Matrix<Values: AsRef<[f32]>>,
{
    let size = K.isqrt();
    let columns: [f32; K] = std::array::from_fn(|at| a[at % size * size + at / size].into() as f32);
    // Most matrices are far from the cut-off, and need no SVD to show it.
    if determinant(&columns.map(f64::from)).abs() > 1e-4 * largest(a).powi(size as i32)
        || !linalg::is_invertible(columns)
    {
        return false;
    }
    let s = linalg::reproducible::svd(columns, Signs::NonNegative).s;
    s.as_ref()[size - 1] <= 1e-6 * s.as_ref()[0]
}
