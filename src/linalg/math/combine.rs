//! From factors to other results.

use super::algebra::{Square, Vector};
use super::steps::{Factors, TINY};
use crate::lanes::{Real, each};
use crate::linalg::options::Signs;

impl<T: Real, const N: usize> Factors<T, N> {
    /// Converts signed factors to the given convention.
    #[inline(always)]
    pub fn with_signs(mut self, signs: Signs) -> Self {
        let last = self.s[N - 1];
        let flip = last.and_bits(last.constant(if signs == Signs::Signed { 0.0 } else { -0.0 }));
        self.u.0[N - 1] = Vector(each!(row in N => self.u[N - 1][row].xor_bits(flip)));
        self.s.0[N - 1] = last.xor_bits(flip);
        self
    }

    #[inline(always)]
    pub fn recompose(self) -> Square<T, N> {
        self.u.scale_columns(self.s) * self.vt
    }

    /// The closest orthogonal matrix. U Vᵀ carries the errors of both factors, so it is mended.
    #[inline(always)]
    pub fn orthogonal_part(self) -> Square<T, N> {
        (self.u * self.vt).reorthogonalize()
    }

    #[inline(always)]
    pub fn invert_values(self, rcond: f32) -> Self {
        let s = self.s;
        let (zero, one) = (s[0].constant(0.0), s[0].constant(1.0));
        let cutoff = (s[0] * s[0].constant(rcond)).max(s[0].constant(TINY));
        let s = Vector(each!(i in N => T::choose(cutoff.less_than(s[i].abs()), one / s[i], zero)));
        Self { s, ..self }
    }
}

impl<T: Real, const N: usize> Square<T, N> {
    /// One Newton step towards the nearest orthogonal matrix: R + R (I − RᵀR) / 2.
    #[inline(always)]
    fn reorthogonalize(self) -> Self {
        let half = self[0][0].constant(0.5);
        let defect = Self(each!(i in N => Vector(each!(j in N => {
            half.constant(f32::from(i == j)) - self[i].dot(self[j])
        }))));
        let correction = self * defect.mirror_lower();
        Self(each!(i in N => correction[i].mul_add(half, self[i])))
    }

    #[inline(always)]
    pub fn symmetric_part(self) -> Self {
        let half = self[0][0].constant(0.5);
        Self(each!(i in N => Vector(each!(j in N => (self[i][j] + self[j][i]) * half))))
    }

    /// The same transform of space: a 2×2 matrix leaves z alone.
    #[inline(always)]
    pub fn in_space(self) -> Square<T, 3> {
        Square(each!(i in 3 => Vector(each!(j in 3 => {
            if i < N && j < N { self[i][j] } else { self[0][0].constant(f32::from(i == j)) }
        }))))
    }
}
