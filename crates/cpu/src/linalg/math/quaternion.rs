//! Between rotation matrices and unit quaternions (x, y, z, w).

use super::algebra::{Square, Vector};
use crate::lanes::{Real, each};

/// The quaternion, with w ≥ 0, of the rotation closest to `r`, which is within √eps of one.
#[inline(always)]
pub(crate) fn quaternion_of<T: Real>(r: Square<T, 3>) -> Vector<T, 4> {
    let one = T::of(1.0);
    let (xx, yy, zz) = (r[0][0], r[1][1], r[2][2]);
    let (xy, xz, yz) = (r[0][1] + r[1][0], r[0][2] + r[2][0], r[1][2] + r[2][1]);
    let (xw, yw, zw) = (r[1][2] - r[2][1], r[2][0] - r[0][2], r[0][1] - r[1][0]);
    let x = Vector([one - zz + (xx - yy), xy, xz, xw]);
    let y = Vector([xy, one - zz - (xx - yy), yz, yw]);
    let z = Vector([xz, yz, one + zz - (xx + yy), zw]);
    let w = Vector([xw, yw, zw, one + zz + (xx + yy)]);
    let x_or_y = Vector::choose(yy < xx, x, y);
    let z_or_w = Vector::choose((xx + yy).is_negative(), z, w);
    let q = (Square([x, y, z, w]) * Vector::choose(zz.is_negative(), x_or_y, z_or_w)).normalize();
    q.times_sign(q[3])
}

#[inline(always)]
pub(crate) fn rotation_of<T: Real>(q: Vector<T, 4>) -> Square<T, 3> {
    let twice = each!(i in 4 => q[i] + q[i]);
    Square(each!(column in 3 => Vector(each!(row in 3 => {
        let (next, last) = ((column + 1) % 3, (column + 2) % 3);
        if row == column {
            (-twice[next]).mul_add(q[next], (-twice[last]).mul_add(q[last], T::of(1.0)))
        } else {
            let turn = if row == next { twice[3] * q[last] } else { -(twice[3] * q[next]) };
            twice[row].mul_add(q[column], turn)
        }
    }))))
}
