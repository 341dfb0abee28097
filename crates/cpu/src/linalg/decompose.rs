//! The twin of `decompose`.

use std::ops::IndexMut;

use sigmapack_gpu::linalg::Shape;

use super::math::algebra::{Square, Vector};
use super::math::block::{Block, Work};
use super::math::steps::{largest_power, quotient, root, scale_for};
use super::math::transform::{Columns, Parts, scaled_columns, unmirrored};
use crate::lanes::{Lanes, Real, each};

/// In an affine matrix's last row, the most that the others may be of w.
const STRAY: f64 = 1e-6;

/// The sizes that w may have.
const W_RANGE: [f64; 2] = [1e-30, 1e30];

/// The linear part waits in `a`, and then its unit columns do. The mark is 1 / |w|.
#[inline(always)]
pub(super) fn decompose<T: Real>(block: &mut Block<'_, impl Lanes<Real = T>>) {
    match block.options.shape {
        Shape::Linear => block.map(|a, work, i| affine(work, i, a, Vector([T::of(0.0); 3]))),
        Shape::Affine => block.map(|(a, translation), work, i| affine(work, i, a, translation)),
        _ => block.map(|columns, work, i| homogeneous(work, i, columns)),
    }
    block.each(|work, i| {
        let squares = work.s.at::<3>(i);
        work.turn.set(i, Vector(each!(k in 3 => T::of(1.0) / root(squares[k]).max(T::tiny()))));
        work.s.set(i, Vector(each!(k in 3 => root(squares[k]) * work.aside.0[0].0[k][i])));
    });
    block.each(|work, i| {
        let (b, Columns { lengths, cosines, flatness }) =
            unmirrored(work.a.at::<3>(i).scale_columns(work.turn.at(i)), work.s.at(i));
        work.a.set(i, b);
        work.aside.0[0].set(i, lengths);
        work.aside.0[1].set(i, cosines);
        work.aside.0[2].0[0][i] = flatness;
    });
    if block.any(|work, i| !columns(work, i).is_rigid()) {
        block.each(|work, i| work.a.set(i, work.a.at::<3>(i).scale(T::of(top::<T>()))));
        block.find_rotation::<3>(false);
        block.each(|work, i| {
            work.b.set(i, work.rotation::<3>(i));
            work.a.set(i, work.a.at::<3>(i).scale(T::of(top::<T>().recip())));
        });
        block.map(|(), work, i| parts(work, i, Some(work.b.at(i))));
    } else {
        block.map(|(), work, i| parts(work, i, None));
    }
}

/// The method takes its matrices at this scale.
const fn top<T: Real>() -> f64 {
    (2u64 << T::PRECISION.mantissa_bits()) as f64
}

/// Gives the translation.
#[inline(always)]
fn affine<T: Real>(
    work: &mut Work<impl IndexMut<usize, Output = T>>,
    i: usize,
    a: Square<T, 3>,
    translation: Vector<T, 3>,
) -> Vector<T, 3> {
    (work.nan_bits[i], work.mark[i]) = (scale_for(largest_power(translation)).nan_bits, T::of(1.0));
    scale_columns(work, i, a);
    translation
}

/// Likewise, with w divided out.
#[inline(always)]
fn homogeneous<T: Real>(
    work: &mut Work<impl IndexMut<usize, Output = T>>,
    i: usize,
    columns: [(Vector<T, 3>, T); 4],
) -> Vector<T, 3> {
    let ((translation, w), infinity) = (columns[3], T::of(f64::INFINITY));
    let in_range = T::choose(w.abs() < T::of(W_RANGE[0]), infinity, w.abs());
    let allowed = T::choose(in_range < T::of(W_RANGE[1]), w.abs() * T::of(STRAY), -infinity);
    let is_affine = (columns[0].1.abs() < allowed)
        & (columns[1].1.abs() < allowed)
        & (columns[2].1.abs() < allowed);
    let inverse = quotient(T::of(1.0), w);
    work.nan_bits[i] =
        scale_for(T::choose(is_affine, largest_power(translation), infinity)).nan_bits;
    work.mark[i] = inverse.abs();
    scale_columns(work, i, Square(each!(k in 3 => columns[k].0.times_sign(w))));
    translation * inverse
}

/// Their squares wait in `s`, and what undoes their scales aside.
#[inline(always)]
fn scale_columns<T: Real>(
    work: &mut Work<impl IndexMut<usize, Output = T>>,
    i: usize,
    a: Square<T, 3>,
) {
    let (scaled, undo, nan_bits) = scaled_columns(a);
    work.nan_bits[i] = work.nan_bits[i].or_bits(nan_bits);
    work.a.set(i, scaled);
    work.s.set(i, Vector(each!(k in 3 => scaled[k].dot(scaled[k]))));
    work.aside.0[0].set(i, undo);
}

#[inline(always)]
fn columns<T: Real>(work: &Work<impl IndexMut<usize, Output = T>>, i: usize) -> Columns<T> {
    let Square([lengths, cosines, flatness]) = work.aside.at::<3>(i);
    Columns { lengths, cosines, flatness: flatness[0] }
}

#[inline(always)]
fn parts<T: Real>(
    work: &Work<impl IndexMut<usize, Output = T>>,
    i: usize,
    closest: Option<Square<T, 3>>,
) -> (Vector<T, 4>, Vector<T, 3>, T) {
    let Parts { rotation, scale, shear } = columns(work, i).parts(work.a.at(i), closest);
    (rotation, scale * work.mark[i], shear)
}
