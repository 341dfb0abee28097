//! From factors to other results.

use sigmapack_gpu::linalg::{SIGN_GUIDE, Signs};

use super::algebra::{Square, Vector};
use super::steps::Factors;
use crate::lanes::{Real, each};

impl<T: Real, const N: usize> Factors<T, N> {
    /// U of these signed factors, in the given convention.
    #[inline(always)]
    pub fn left(&self, signs: Signs) -> Square<T, N> {
        let flip = self.flip(signs);
        Square(
            each!(i in N => Vector(each!(j in N => if i == N - 1 { self.u[i][j].xor_bits(flip) } else { self.u[i][j] }))),
        )
    }

    /// The values, likewise.
    #[inline(always)]
    pub fn values(&self, signs: Signs) -> Vector<T, N> {
        Vector(
            each!(i in N => if i == N - 1 { self.s[i].xor_bits(self.flip(signs)) } else { self.s[i] }),
        )
    }

    /// The same SVD in NumPy's convention, with the signs of its vectors settled.
    #[inline(always)]
    pub fn non_negative(self) -> Self {
        let (u, v) = (self.left(Signs::NonNegative), self.vt.transpose());
        let signs = v.canonical_signs();
        let vt = v.times_signs(signs).transpose();
        Self { u: u.times_signs(signs), s: self.values(Signs::NonNegative), vt }
    }

    /// The sign bit that moves from the last value to U.
    #[inline(always)]
    fn flip(&self, signs: Signs) -> T {
        self.s[N - 1].sign_bit().and_bits(T::of(if signs == Signs::Signed { 0.0 } else { -0.0 }))
    }

    #[inline(always)]
    pub fn recompose(self) -> Square<T, N> {
        self.u.scale_columns(self.s) * self.vt
    }

    #[inline(always)]
    pub fn invert_values(self, rcond: T) -> Self {
        let s = self.s;
        let (zero, one) = (T::of(0.0), T::of(1.0));
        let cutoff = (s[0] * rcond).max(T::tiny());
        let s = Vector(each!(i in N => T::choose(cutoff < s[i].abs(), one / s[i], zero)));
        Self { s, ..self }
    }

    /// How U Vᵀ changes as the matrix moves along `d`, times `factor`. A pair of values whose sum
    /// is at most `cutoff` adds nothing.
    #[inline(always)]
    pub fn turn_along(self, d: Square<T, N>, factor: T, cutoff: T) -> Square<T, N> {
        let Self { u, s, vt } = self;
        let (m, zero) = (u.transpose() * d * vt.transpose(), T::of(0.0));
        let mut k = Square([Vector([zero; N]); N]);
        for i in 1..N {
            for j in 0..i {
                let sum = s[i] + s[j];
                k.0[j].0[i] = (m[j][i] - m[i][j]) * T::choose(cutoff < sum, factor / sum, zero);
                k.0[i].0[j] = -k[j][i];
            }
        }
        u * k * vt
    }
}

impl<T: Real, const N: usize> Square<T, N> {
    /// The sign for each column of a rotation that turns the first and the last towards
    /// [`SIGN_GUIDE`], and leaves it a rotation. The middle one belongs to any pair of equal values.
    #[inline(always)]
    pub fn canonical_signs(self) -> Vector<T, N> {
        let guide = Vector(each!(i in N => T::of(SIGN_GUIDE[i])));
        let first = self[0].dot(guide);
        let last = if N == 2 { first } else { self[N - 1].dot(guide) };
        Vector(each!(i in N => match i {
            0 => first,
            _ if i == N - 1 => last,
            _ => first.xor_bits(last),
        }))
    }

    #[inline(always)]
    pub fn times_signs(self, signs: Vector<T, N>) -> Self {
        Self(each!(i in N => self[i].times_sign(signs[i])))
    }

    /// One Newton step towards the nearest orthogonal matrix: R + R (I − RᵀR) / 2.
    #[inline(always)]
    pub fn reorthogonalize(self) -> Self {
        let half = T::of(0.5);
        let defect = Self(each!(i in N => Vector(each!(j in N => {
            T::of(f64::from(i == j)) - self[i].dot(self[j])
        }))));
        let correction = self * defect.mirror_lower();
        Self(each!(i in N => correction[i].mul_add(half, self[i])))
    }

    #[inline(always)]
    pub fn symmetric_part(self) -> Self {
        let half = T::of(0.5);
        Self(
            each!(i in N => Vector(each!(j in N => if i == j { self[i][j] } else { (self[i][j] + self[j][i]) * half }))),
        )
    }

    #[inline(always)]
    pub fn plus_identity(self, amount: T) -> Self {
        Self(
            each!(i in N => Vector(each!(j in N => if i == j { self[i][j] + amount } else { self[i][j] }))),
        )
    }

    /// Itself, unless it is all zeros.
    #[inline(always)]
    pub fn or_identity(self) -> Self {
        self.plus_identity(T::choose(T::of(0.0) < self.largest(), T::of(0.0), T::of(1.0)))
    }

    /// The symmetric matrix with these columns as the vectors of `values`.
    #[inline(always)]
    pub fn with_values(self, values: Vector<T, N>) -> Self {
        (self.scale_columns(values) * self.transpose()).mirror_lower()
    }

    /// The same transform in `M` dimensions, which leaves any new axis alone.
    #[inline(always)]
    pub fn resized<const M: usize>(self) -> Square<T, M> {
        Square(each!(i in M => Vector(each!(j in M => {
            if i < N && j < N { self[i][j] } else { T::of(f64::from(i == j)) }
        }))))
    }
}
