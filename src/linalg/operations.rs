//! Each operation from its input to its results: scale, decompose, combine, scale back.

use super::Signs;
use super::algebra::{Square, Vector, each};
use super::direct::Direct;
use super::steps::{Factors, Scale, TINY, quaternion_of, scale_of};
use crate::lanes::Real;

impl<T: Real, const N: usize> Factors<T, N> {
    /// The factors of the matrix as it was before `scale`.
    #[inline(always)]
    pub fn unscale(self, scale: Scale<T>) -> Self {
        Self {
            u: self.u.or_bits(scale.poison),
            s: (self.s * scale.undo).or_bits(scale.poison),
            vt: self.vt.or_bits(scale.poison),
        }
    }

    /// Converts signed factors to the given convention.
    #[inline(always)]
    pub fn with_signs(mut self, signs: Signs) -> Self {
        if signs == Signs::NonNegative {
            self.u.0[N - 1] = self.u[N - 1].times_sign(self.s[N - 1]);
            self.s.0[N - 1] = self.s[N - 1].abs();
        }
        self
    }

    #[inline(always)]
    pub fn recompose(self) -> Square<T, N> {
        self.u.scale_columns(self.s) * self.vt
    }
}

impl<T: Real, const N: usize> Square<T, N>
where
    Self: Direct<T, N>,
{
    #[inline(always)]
    pub fn svd(self, signs: Signs) -> Factors<T, N> {
        let scale = scale_of(self);
        self.scale(scale.apply).factors().with_signs(signs).unscale(scale)
    }

    #[inline(always)]
    pub fn singular_values(self, signs: Signs) -> Vector<T, N> {
        let scale = scale_of(self);
        let mut s = self.scale(scale.apply).values();
        if signs == Signs::NonNegative {
            s.0[N - 1] = s[N - 1].abs();
        }
        (s * scale.undo).or_bits(scale.poison)
    }

    /// R and P.
    #[inline(always)]
    pub fn polar(self, signs: Signs) -> [Self; 2] {
        let scale = scale_of(self);
        let a = self.scale(scale.apply);
        let Factors { u, vt, .. } = a.factors().with_signs(signs);
        let r = (u * vt).reorthogonalize();
        let product = r.transpose() * a;
        let half = scale.undo.constant(0.5);
        let p =
            Self(each!(i in N => Vector(each!(j in N => (product[i][j] + product[j][i]) * half))));
        [r.or_bits(scale.poison), p.scale(scale.undo).or_bits(scale.poison)]
    }

    #[inline(always)]
    pub fn closest_rotation(self) -> Self {
        self.polar(Signs::Signed)[0]
    }

    #[inline(always)]
    pub fn closest_quat(self) -> Vector<T, 4> {
        let scale = scale_of(self);
        let Factors { u, vt, .. } = self.scale(scale.apply).factors();
        quaternion_of((u * vt).in_space()).or_bits(scale.poison)
    }

    /// Eigenvalues, ascending, and eigenvectors.
    #[inline(always)]
    pub fn eigh(self) -> (Vector<T, N>, Self) {
        let symmetric = self.mirror_lower();
        let scale = Scale { poison: scale_of(self).poison, ..scale_of(symmetric) };
        let (negated, v) = symmetric.scale(-scale.apply).eigen_descending();
        let w = Vector(each!(i in N => (scale.undo.constant(0.0) - negated[i]) * scale.undo));
        (w.or_bits(scale.poison), v.or_bits(scale.poison))
    }

    #[inline(always)]
    pub fn pinv(self, rcond: f32) -> Self {
        let scale = scale_of(self);
        let Factors { u, s, vt } = self.scale(scale.apply).factors();
        let (zero, one) = (s[0].constant(0.0), s[0].constant(1.0));
        let cutoff = (s[0] * s[0].constant(rcond)).max(s[0].constant(TINY));
        let s = Vector(each!(i in N => T::choose(cutoff.less_than(s[i].abs()), one / s[i], zero)));
        Factors { u, s, vt }.recompose().transpose().scale(scale.apply).or_bits(scale.poison)
    }

    /// One Newton step towards the nearest orthogonal matrix: R + R (I − RᵀR) / 2.
    #[inline(always)]
    fn reorthogonalize(self) -> Self {
        let half = self[0][0].constant(0.5);
        let defect = Self(each!(i in N => Vector(each!(j in N => {
            half.constant(if i == j { 1.0 } else { 0.0 }) - self[i].dot(self[j])
        }))));
        let correction = self * defect.mirror_lower();
        Self(each!(i in N => correction[i].mul_add(half, self[i])))
    }
}
