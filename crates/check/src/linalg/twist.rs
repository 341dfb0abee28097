//! Where many rotations are equally close, which is the right one.

use glam::{DMat3, DQuat, DVec3};
use sigmapack_gpu::linalg::Options;

use super::families::{Family, Source, corner};
use super::matrix::{Matrix, Triple};
use super::reference::Reference;
use super::subject::{Subject, excess_square, range};
use super::wider::Wider;
use crate::random::Random;

/// In space, a line. In the plane, a mirror.
pub(super) const FREE_TWISTS: &[Family] = &[("free-twist", |source| {
    let values = DVec3::new(1.0, if source.size == 2 { -1.0 } else { 0.0 }, 0.0);
    let [u, v] = [(); 2].map(|()| DMat3::from_quat(any_turn(source.random, source.size)));
    u * DMat3::from_diagonal(values) * v
})];

pub(crate) fn any_turn(random: &mut Random, size: usize) -> DQuat {
    let [x, y, z, w] = [(); 4].map(|()| random.gaussian());
    let tilt = f64::from(size == 3);
    DQuat::from_xyzw(x * tilt, y * tilt, z, w).normalize()
}

/// With a previous rotation, which at times is all zeros.
pub(super) fn item<const IS_QUAT: bool>(
    a: DMat3,
    source: &mut Source<'_>,
    _: &Options,
) -> Vec<f64> {
    let (size, turn) = (source.size, any_turn(source.random, source.size));
    let previous = if IS_QUAT {
        turn.to_array().into()
    } else {
        Vec::from_iter(corner(DMat3::from_quat(turn), size))
    };
    let is_kept = f64::from(!source.index.is_multiple_of(16));
    corner(a, size).chain(previous.into_iter().map(|number| number * is_kept)).collect()
}

/// How far `r` is from `previous` followed by the shortest turn that takes the first right vector to the
/// first left one, in units of that turn's sensitivity.
pub(crate) fn miss<F: Wider>(r: Matrix<F>, previous: Matrix<F>, reference: &Reference<F>) -> f64 {
    let [to, from] = reference.factors(3).map(|factor| factor.0[0]);
    let from = Triple::new(|row| previous.transpose().0[row].dot(from)).unit();
    let (axis, both) = (from.cross(to), from.dot(to) + 1.0.into());
    let turned =
        previous.0.map(|v| v + axis.cross(v) + axis.cross(axis.cross(v)) * (F::from(1.0) / both));
    if both.rough() < 1e-4 { 0.0 } else { (r - Matrix(turned)).norm() * both.rough().sqrt() / 2.0 }
}

/// Whether `r` is the right one, if rounding alone could explain what would fix the twist.
pub(super) fn is_least<F: Wider>(it: &Subject<'_, F>, r: Matrix<F>) -> bool {
    let (reference, eps, size) = (Reference::new(it.a, it.size), F::THAN.eps(), it.size);
    let ([low, high], s) = (range(F::THAN), reference.signed_values.0);
    let is_in_range = it.magnitude() == 0.0 || (low..high).contains(&it.magnitude());
    if !it.is_direct
        || !is_in_range
        || (s[size - 2] + s[size - 1]).rough() > 0.5 * eps * s[0].rough()
    {
        return true;
    }
    let previous = match &it.inputs[size * size..] {
        given if given.iter().all(|&number| number == 0.0) => Matrix::identity(),
        q if it.operation.quaternion().is_some() && excess_square::<F>(q).abs() > 2.0 * eps => {
            return true;
        }
        q if it.operation.quaternion().is_some() => Matrix::of_quaternion(q),
        _ => it.given(size * size).with_unit_corner(size),
    };
    match size {
        // A search moves its entries too.
        _ if it.orthogonality(previous) > 2.0 * eps => true,
        // Rounding decides whether a mirror's two least values are equal.
        3 if s[1].rough() > eps * s[0].rough() => true,
        3 if s[0].rough() > 0.0 => miss(r, previous, &reference) <= 12.0 * eps,
        _ => (r.with_unit_corner(size) - previous).norm() <= 12.0 * eps,
    }
}
