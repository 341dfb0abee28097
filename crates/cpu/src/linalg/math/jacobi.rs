//! The Jacobi method of McAdams et al., operation for operation as in `shaders/linalg.wgsl`.
//!
//! Any change to the order of operations here must be made there too: the two agree to the bit.

use std::ops::IndexMut;

use super::algebra::{Square, Vector};
use super::block::{Block, Work};
use super::steps::{Factors, clamp_order};
use crate::lanes::{Lanes, Real, each};

/// 3 + √8: below this ratio of squares, the approximate half angle beats a fixed π/8.
const GAMMA: f64 = 5.828_427;
const COS_PI_OVER_8: f64 = 0.923_879_5;
const SIN_PI_OVER_8: f64 = 0.382_683_43;

/// 2^-60: a turn whose squared tangent is smaller is not made.
const NEGLIGIBLE: f64 = f32::from_bits(67 << 23) as f64;

/// The method, with its multiply-adds rounded once or twice.
pub(crate) struct Jacobi<const FUSED: bool>;

/// A symmetric matrix on its way to diagonal, and the rotation so far, as a quaternion.
#[derive(Clone, Copy)]
struct Sweep<T> {
    diagonal: [T; 3],
    /// `off[i]` is the entry in neither row nor column `i`.
    off: [T; 3],
    axis: [T; 3],
    w: T,
}

impl<T: Real> Sweep<T> {
    #[inline(always)]
    fn of(work: &Work<impl IndexMut<usize, Output = T> + Copy>, lane: usize) -> Self {
        let Square([diagonal, off, axis]) = work.b.at(lane);
        Self { diagonal: diagonal.0, off: off.0, axis: axis.0, w: work.s.at::<1>(lane)[0] }
    }

    #[inline(always)]
    fn save(self, work: &mut Work<impl IndexMut<usize, Output = T> + Copy>, lane: usize) {
        work.b.set(lane, Square([Vector(self.diagonal), Vector(self.off), Vector(self.axis)]));
        work.s.set(lane, Vector([self.w]));
    }
}

impl<const FUSED: bool> Jacobi<FUSED> {
    /// Leaves the signed SVD of the scaled matrices in the work. The sweep waits in `b` and `s`.
    pub fn factorize<T: Real>(block: &mut Block<'_, impl Lanes<Real = T>>) {
        block.each(|work, i| {
            let a = work.a.at::<3>(i);
            let diagonal = each!(k in 3 => Self::dot(a[k], a[k]));
            let off = each!(k in 3 => Self::dot(a[(k + 1) % 3], a[(k + 2) % 3]));
            Sweep { diagonal, off, axis: [T::of(0.0); 3], w: T::of(1.0) }.save(work, i);
        });
        for _ in 0..3 * block.options.sweeps {
            block.each(|work, i| {
                let Sweep { diagonal, off, .. } = Sweep::of(work, i);
                work.turn.set(i, Vector(Self::half_angle(diagonal[0] - diagonal[1], off[2])));
            });
            block.each(|work, i| {
                Self::conjugate(Sweep::of(work, i), work.turn.at(i).0).save(work, i)
            });
        }
        block.each(|work, i| work.set_factors(i, Self::factors(work.a.at(i), &Sweep::of(work, i))));
    }

    #[inline(always)]
    fn factors<T: Real>(a: Square<T, 3>, state: &Sweep<T>) -> Factors<T, 3> {
        let mut v = Self::rotation_of(state.axis, state.w);
        let rows = a.transpose();
        let mut b = Square(each!(i in 3 => Vector(each!(j in 3 => Self::dot(rows[j], v[i])))));
        Self::sort_pair(&mut b, &mut v, 0, 1);
        Self::sort_pair(&mut b, &mut v, 0, 2);
        Self::sort_pair(&mut b, &mut v, 1, 2);

        let mut r = b.transpose();
        let mut u = Square(each!(i in 3 => Vector(each!(j in 3 => T::of(f64::from(i == j))))));
        Self::eliminate(&mut r, &mut u, 0, 1);
        Self::eliminate(&mut r, &mut u, 0, 2);
        Self::eliminate(&mut r, &mut u, 1, 2);
        let s = clamp_order(Vector([r[0][0].abs(), r[1][1].abs(), r[2][2]]));
        Factors { u, s, vt: v.transpose() }
    }

    /// Shrinks the entry between x and y, then renames the axes so that the next pair is up.
    #[inline(always)]
    fn conjugate<T: Real>(
        Sweep { diagonal: d, off: o, axis, w }: Sweep<T>,
        half: [T; 2],
    ) -> Sweep<T> {
        let whole =
            [Self::mad(half[0], half[0], -(half[1] * half[1])), (half[0] + half[0]) * half[1]];
        let [xx, xy] = Self::turn(whole, d[0], o[2]);
        let [yx, yy] = Self::turn(whole, o[2], d[1]);
        let [dx, _] = Self::turn(whole, xx, yx);
        let [oz, dy] = Self::turn(whole, xy, yy);
        let [oy, ox] = Self::turn(whole, o[1], o[0]);
        let [x, y] = Self::turn(half, axis[0], axis[1]);
        let [z, w] = Self::turn(half, axis[2], w);
        Sweep { diagonal: [dy, d[2], dx], off: [oy, oz, ox], axis: [y, z, x], w }
    }

    /// The approximate Givens quaternion: a cosine and sine of half the angle.
    #[inline(always)]
    fn half_angle<T: Real>(gap: T, mixed: T) -> [T; 2] {
        let c = gap + gap;
        let (cc, ss) = (c * c, mixed * mixed);
        let exact = Vector([c, mixed]) * Self::inverse_sqrt(cc + ss);
        let fixed = Vector([T::of(COS_PI_OVER_8), T::of(SIN_PI_OVER_8)]);
        let turn = Vector::choose((ss * T::of(GAMMA)) < cc, exact, fixed);
        let threshold = (cc * T::of(NEGLIGIBLE)).max(T::tiny());
        Vector::choose(threshold < ss, turn, Vector::x_axis()).0
    }

    /// The matrix of a quaternion, which is normalized on the way.
    #[inline(always)]
    fn rotation_of<T: Real>(axis: [T; 3], w: T) -> Square<T, 3> {
        let unit = Self::inverse_sqrt(Self::mad(w, w, Self::dot(Vector(axis), Vector(axis))));
        let (q, w) = (Vector(axis) * unit, w * unit);
        let twice = each!(i in 3 => q[i] + q[i]);
        let mut columns = [q; 3];
        for i in 0..3 {
            let (j, k) = ((i + 1) % 3, (i + 2) % 3);
            let (along, across) =
                (Self::mad(w, w, q[i] * q[i]), Self::mad(q[j], q[j], q[k] * q[k]));
            columns[i].0[i] = along - across;
            columns[i].0[j] = Self::mad(twice[i], q[j], twice[k] * w);
            columns[j].0[i] = Self::mad(twice[i], q[j], -(twice[k] * w));
        }
        Square(columns)
    }

    /// Puts the longer of two columns first. Negating the other keeps V a rotation.
    #[inline(always)]
    fn sort_pair<T: Real>(b: &mut Square<T, 3>, v: &mut Square<T, 3>, p: usize, q: usize) {
        let swap = Self::dot(b[p], b[p]) < Self::dot(b[q], b[q]);
        for m in [b, v] {
            (m.0[p], m.0[q]) =
                (Vector::choose(swap, m[q], m[p]), Vector::choose(swap, -m[p], m[q]));
        }
    }

    /// One Givens rotation of rows `p` and `q` that zeroes column `p` in the latter.
    #[inline(always)]
    fn eliminate<T: Real>(rows: &mut Square<T, 3>, u: &mut Square<T, 3>, p: usize, q: usize) {
        let (pivot, below) = (rows[p][p], rows[q][p]);
        let square = Self::mad(pivot, pivot, below * below);
        let unit = Vector([pivot, below]) * Self::inverse_sqrt(square);
        let turn = Vector::choose(T::tiny() < square, unit, Vector::x_axis());
        for m in [rows, u] {
            for i in 0..3 {
                [m.0[p].0[i], m.0[q].0[i]] = Self::turn(turn.0, m[p][i], m[q][i]);
            }
        }
    }

    /// Three Newton steps from a guess made of the bit pattern.
    #[inline(always)]
    fn inverse_sqrt<T: Real>(x: T) -> T {
        let x = x.max(T::tiny());
        let half = T::of(0.5);
        let mut y = T::of_bits(0x5f37_5a82).sub_bits(x.halve_bits());
        for _ in 0..3 {
            y = Self::mad(y, Self::mad(-(x * half * y), y, half), y);
        }
        y
    }

    #[inline(always)]
    fn turn<T: Real>([cos, sin]: [T; 2], p: T, q: T) -> [T; 2] {
        [Self::mad(cos, p, sin * q), Self::mad(cos, q, -(sin * p))]
    }

    #[inline(always)]
    fn dot<T: Real>(a: Vector<T, 3>, b: Vector<T, 3>) -> T {
        Self::mad(a[2], b[2], Self::mad(a[1], b[1], a[0] * b[0]))
    }

    #[inline(always)]
    fn mad<T: Real>(a: T, b: T, c: T) -> T {
        if FUSED { a.fused_mul_add(b, c) } else { a * b + c }
    }
}
