//! Each operation from its input to its results: scale, decompose, combine, scale back.

use super::Signs;
use super::algebra::{Square, Vector, each};
use super::direct::{Direct, Work};
use super::kernel::Operation;
use super::steps::{Factors, Scale, TINY, quaternion_of, scale_of};
use crate::lanes::Real;

/// Where results go. `item` counts within the batch, and `output` the kernel's output arrays.
pub(super) trait Results<T> {
    fn vector<const N: usize>(&mut self, item: usize, output: usize, vector: Vector<T, N>);
    fn matrix<const N: usize>(&mut self, item: usize, output: usize, matrix: Square<T, N>);
}

impl Operation {
    /// Makes `a` ready to decompose.
    #[inline(always)]
    pub fn prepare<T: Real, const N: usize>(self, a: Square<T, N>, work: &mut Work<T, N>) {
        work.scale = scale_of(a);
        if let Self::Eigh = self {
            let symmetric = a.mirror_lower();
            work.scale = Scale { poison: work.scale.poison, ..scale_of(symmetric) };
            // The steps put the largest first, and the largest of −A is the smallest of A.
            work.a = symmetric.scale(-work.scale.apply);
        } else {
            work.a = a.scale(work.scale.apply);
        }
    }

    /// Decomposes by the direct method.
    #[inline(always)]
    pub fn decompose<W: Direct>(self, batch: &mut [W], meanwhile: impl Fn(usize) + Copy) {
        match self {
            Self::Values(_) => W::find_values(batch, meanwhile),
            Self::Eigh => W::diagonalize(batch, meanwhile),
            _ => W::factorize(batch, meanwhile),
        }
    }

    /// Makes the results of the decomposed `item`.
    #[inline(always)]
    pub fn finish<T: Real, const N: usize>(
        self,
        work: &Work<T, N>,
        item: usize,
        results: &mut impl Results<T>,
    ) {
        let (Scale { apply, undo, poison }, signs) = (work.scale, self.signs());
        match self {
            Self::Svd(_) | Self::Jacobi { .. } => {
                let Factors { u, s, vt } = work.factors.with_signs(signs);
                results.matrix(item, 0, u.or_bits(poison));
                results.vector(item, 1, (s * undo).or_bits(poison));
                results.matrix(item, 2, vt.or_bits(poison));
            }
            Self::Values(_) => {
                results.vector(item, 0, (work.factors.with_signs(signs).s * undo).or_bits(poison));
            }
            Self::Polar(_) | Self::Rotation => {
                let Factors { u, vt, .. } = work.factors.with_signs(signs);
                let r = (u * vt).reorthogonalize();
                results.matrix(item, 0, r.or_bits(poison));
                if let Self::Polar(_) = self {
                    let p = (r.transpose() * work.a).symmetric_part();
                    results.matrix(item, 1, p.scale(undo).or_bits(poison));
                }
            }
            Self::Quat => {
                let rotation = (work.factors.u * work.factors.vt).in_space();
                results.vector(item, 0, quaternion_of(rotation).or_bits(poison));
            }
            Self::Eigh => {
                let w = Vector(each!(i in N => (undo.constant(0.0) - work.factors.s[i]) * undo));
                results.vector(item, 0, w.or_bits(poison));
                results.matrix(item, 1, work.factors.u.or_bits(poison));
            }
            Self::Pinv { rcond } => {
                let inverse = work.factors.invert_values(rcond).recompose().transpose();
                results.matrix(item, 0, inverse.scale(apply).or_bits(poison));
            }
        }
    }

    /// All three steps on one matrix.
    #[inline(always)]
    pub fn compute<T: Real, const N: usize>(self, a: Square<T, N>, results: &mut impl Results<T>)
    where
        Work<T, N>: Direct,
    {
        let mut batch = [Work::new(a)];
        self.prepare(a, &mut batch[0]);
        self.decompose(&mut batch, |_| {});
        self.finish(&batch[0], 0, results);
    }
}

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

    #[inline(always)]
    fn invert_values(self, rcond: f32) -> Self {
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
    fn symmetric_part(self) -> Self {
        let half = self[0][0].constant(0.5);
        Self(each!(i in N => Vector(each!(j in N => (self[i][j] + self[j][i]) * half))))
    }

    /// The same transform of space: a 2×2 matrix leaves z alone.
    #[inline(always)]
    fn in_space(self) -> Square<T, 3> {
        Square(each!(i in 3 => Vector(each!(j in 3 => {
            if i < N && j < N { self[i][j] } else { self[0][0].constant(f32::from(i == j)) }
        }))))
    }
}
