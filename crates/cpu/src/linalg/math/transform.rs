//! Takes the linear part of a transform apart. `shaders/linalg.wgsl` says why each step is as it is.

use super::algebra::{Square, Vector};
use super::quaternion::{quaternion_of, rotation_of};
use super::steps::{Scale, largest_power, root, scale_for};
use crate::lanes::{Real, each};

/// What is set aside of a matrix when its columns are brought to unit length.
#[derive(Clone, Copy)]
pub(crate) struct Columns<T: Real> {
    /// Their lengths. The first is negative for a mirror.
    pub lengths: Vector<T, 3>,
    /// Between each two of them, in the order yz, zx, xy.
    pub cosines: Vector<T, 3>,
    /// How far they are from a rotation, in second order.
    pub flatness: T,
}

pub(crate) struct Parts<T> {
    pub rotation: Vector<T, 4>,
    pub scale: Vector<T, 3>,
    pub shear: T,
}

/// Each column at a scale of its own, what undoes each, and the bits of any NaN.
#[inline(always)]
pub(crate) fn scaled_columns<T: Real>(a: Square<T, 3>) -> (Square<T, 3>, Vector<T, 3>, T) {
    let powers = each!(i in 3 => largest_power(a[i]));
    let Scale { nan_bits, .. } = scale_for(powers[0].max(powers[1]).max(powers[2]));
    let scales = each!(i in 3 => scale_for(powers[i]));
    (
        Square(each!(i in 3 => a[i] * scales[i].apply)),
        Vector(each!(i in 3 => scales[i].undo)),
        nan_bits,
    )
}

/// Takes any mirror out of the unit columns `b`, and tells what is set aside.
#[inline(always)]
pub(crate) fn unmirrored<T: Real>(
    mut b: Square<T, 3>,
    mut lengths: Vector<T, 3>,
) -> (Square<T, 3>, Columns<T>) {
    let eps = T::PRECISION.eps();
    let volume = b[0].dot(b[1].cross(b[2]));
    let side = volume + T::of(8.0 * eps);
    (b.0[0], lengths.0[0]) = (b[0].times_sign(side), lengths[0].times_sign(side));
    let cosines = Vector(each!(i in 3 => b[(i + 1) % 3].dot(b[(i + 2) % 3])));
    let flatness = (T::of(0.5) - volume.abs()).max(cosines.dot(cosines));
    (b, Columns { lengths, cosines, flatness })
}

impl<T: Real> Columns<T> {
    /// Whether they are so nearly a rotation that it takes no SVD to find the closest.
    #[inline(always)]
    pub fn is_rigid(self) -> bool {
        self.flatness < T::of(T::PRECISION.eps() / 8.0)
    }

    /// `b` is the unit columns, and `closest` their closest rotation, unless all lanes are rigid.
    #[inline(always)]
    pub fn parts(self, b: Square<T, 3>, closest: Option<Square<T, 3>>) -> Parts<T> {
        let (Self { lengths, cosines, .. }, is_rigid) = (self, self.is_rigid());
        let mut rough = b;
        if let Some(closest) = closest {
            rough = Square(each!(i in 3 => Vector::choose(is_rigid, b[i], closest[i])));
        }
        let rotation = quaternion_of(rough);
        let quarters = each!(i in 3 => cosines[i] * cosines[i] * T::of(0.25));
        let mut losses = Vector(each!(i in 3 => quarters[(i + 1) % 3] + quarters[(i + 2) % 3]));
        let mut scale = lengths;
        if closest.is_some() {
            let r = rotation_of(rotation);
            for i in 0..3 {
                let along = r[i].dot(b[i]);
                let lost = r[i].mul_add(-along, b[i]);
                scale.0[i] = T::choose(is_rigid, lengths[i], lengths[i] * along);
                losses.0[i] = T::choose(is_rigid, losses[i], lost.dot(lost));
            }
        }
        Parts { rotation, scale, shear: root(losses[0].max(losses[1]).max(losses[2])) }
    }
}
