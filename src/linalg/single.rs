//! One matrix at a time.

use super::Signs;
use super::algebra::{Square, Vector, each};
use super::direct::{Direct, Work};
use super::kernel::Operation;
use super::operations::Results;
use super::steps::Factors;
use crate::lanes::Real;

/// A column-major matrix: `[f32; 4]` for 2×2, `[f32; 9]` for 3×3.
///
/// These are what glam's `to_cols_array` gives and `from_cols_array` takes, in any version.
pub trait Matrix: Copy + sealed::Operations<Self::Values> {
    /// One number for each column: `[f32; 2]` or `[f32; 3]`.
    type Values: Copy + std::fmt::Debug + PartialEq;
}

/// A singular value decomposition: the matrix is `u * diag(s) * vt`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Svd<M: Matrix> {
    /// The left singular vectors, as columns.
    pub u: M,
    /// The singular values, largest in size first.
    pub s: M::Values,
    /// The right singular vectors, as rows.
    pub vt: M,
}

/// A polar decomposition: the matrix is `r * p`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Polar<M> {
    /// The orthogonal factor.
    pub r: M,
    /// The stretch, which is exactly symmetric.
    pub p: M,
}

/// The eigendecomposition of a symmetric matrix, which is `v * diag(w) * vᵀ`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Eigen<M: Matrix> {
    /// The eigenvalues, ascending.
    pub w: M::Values,
    /// The eigenvectors, as the columns of a rotation.
    pub v: M,
}

impl<M: Matrix> Svd<M> {
    /// Multiplies the factors back together, after any edit of `s`.
    pub fn recompose(&self) -> M {
        M::recompose(self.u, self.s, self.vt)
    }

    /// The same decomposition in NumPy's convention: see [`Signs::NonNegative`].
    #[must_use]
    pub fn non_negative(&self) -> Self {
        let (u, s, vt) = M::non_negative(self.u, self.s, self.vt);
        Self { u, s, vt }
    }
}

/// The signed SVD: `u` and `vt` are rotations, and the last value has the determinant's sign.
pub fn svd<M: Matrix>(a: M) -> Svd<M> {
    let (u, s, vt) = a.svd();
    Svd { u, s, vt }
}

/// The signed singular values alone, at a lower cost than [`svd`].
pub fn singular_values<M: Matrix>(a: M) -> M::Values {
    a.singular_values()
}

/// The polar decomposition. If signed, `r` is the closest rotation; if not, `p` is positive
/// semidefinite.
pub fn polar<M: Matrix>(a: M, signs: Signs) -> Polar<M> {
    let [r, p] = a.polar(signs);
    Polar { r, p }
}

/// The rotation nearest to `a` in the Frobenius norm, or one of them where several are.
/// That of the zero matrix is the identity.
pub fn closest_rotation<M: Matrix>(a: M) -> M {
    a.polar(Signs::Signed)[0]
}

/// [`closest_rotation`] as a unit quaternion (x, y, z, w) with w ≥ 0. A 2×2 matrix turns about z.
pub fn closest_quat<M: Matrix>(a: M) -> [f32; 4] {
    a.closest_quat()
}

/// The eigendecomposition of the symmetric matrix with `a`'s lower triangle.
pub fn eigh<M: Matrix>(a: M) -> Eigen<M> {
    let (w, v) = a.eigh();
    Eigen { w, v }
}

/// The pseudo-inverse. Singular values of at most `rcond` times the largest count as zero;
/// [`DEFAULT_RCOND`](super::DEFAULT_RCOND) is the usual choice.
pub fn pinv<M: Matrix>(a: M, rcond: f32) -> M {
    a.pinv(rcond)
}

mod sealed {
    use super::Signs;

    pub trait Operations<V>: Sized {
        fn svd(self) -> (Self, V, Self);
        fn recompose(u: Self, s: V, vt: Self) -> Self;
        fn non_negative(u: Self, s: V, vt: Self) -> (Self, V, Self);
        fn singular_values(self) -> V;
        fn polar(self, signs: Signs) -> [Self; 2];
        fn closest_quat(self) -> [f32; 4];
        fn eigh(self) -> (V, Self);
        fn pinv(self, rcond: f32) -> Self;
    }
}

fn square<const N: usize>(words: &[f32]) -> Square<f32, N> {
    Square(each!(column in N => Vector(each!(row in N => words[column * N + row]))))
}

fn flat<const N: usize, const WORDS: usize>(matrix: Square<f32, N>) -> [f32; WORDS] {
    each!(i in WORDS => matrix[i / N][i % N])
}

/// Up to three outputs, each as its words.
struct Words([[f32; 9]; 3]);

impl<T: Real> Results<T> for Words {
    #[inline(always)]
    fn vector<const N: usize>(&mut self, _: usize, output: usize, vector: Vector<T, N>) {
        for word in 0..N {
            self.0[output][word] = vector[word].first();
        }
    }

    #[inline(always)]
    fn matrix<const N: usize>(&mut self, _: usize, output: usize, matrix: Square<T, N>) {
        for word in 0..N * N {
            self.0[output][word] = matrix[word / N][word % N].first();
        }
    }
}

/// One matrix is a chain of dependent operations, which fused multiply-adds shorten.
/// Its other lanes cost nothing.
#[cfg(target_arch = "x86_64")]
type Fast = crate::lanes::Wide<fearless_simd::Avx2>;
#[cfg(not(target_arch = "x86_64"))]
type Fast = f32;

impl Words {
    fn of<const N: usize>(operation: Operation, a: &[f32]) -> Self
    where
        Work<f32, N>: Direct,
        Work<Fast, N>: Direct,
    {
        let (a, mut words) = (square::<N>(a), Self([[0.0; 9]; 3]));
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
            use fearless_simd::{f32x8, prelude::*};
            avx2.vectorize(
                #[inline(always)]
                || {
                    let like: Fast = crate::lanes::Wide(f32x8::splat(avx2, 0.0));
                    let a = each!(i in N => Vector(each!(j in N => like.constant(a[i][j]))));
                    operation.compute(Square(a), &mut words);
                },
            );
            return words;
        }
        operation.compute(a, &mut words);
        words
    }

    #[inline(always)]
    fn get<const LENGTH: usize>(&self, output: usize) -> [f32; LENGTH] {
        each!(word in LENGTH => self.0[output][word])
    }
}

macro_rules! impl_matrix {
    ($n:literal) => {
        impl Matrix for [f32; $n * $n] {
            type Values = [f32; $n];
        }

        impl sealed::Operations<[f32; $n]> for [f32; $n * $n] {
            fn svd(self) -> (Self, [f32; $n], Self) {
                let words = Words::of::<$n>(Operation::Svd(Signs::Signed), &self);
                (words.get(0), words.get(1), words.get(2))
            }
            fn recompose(u: Self, s: [f32; $n], vt: Self) -> Self {
                flat(Factors { u: square(&u), s: Vector(s), vt: square(&vt) }.recompose())
            }
            fn non_negative(u: Self, s: [f32; $n], vt: Self) -> (Self, [f32; $n], Self) {
                let signed = Factors { u: square(&u), s: Vector(s), vt: square(&vt) };
                let Factors { u, s, .. } = signed.with_signs(Signs::NonNegative);
                (flat(u), s.0, vt)
            }
            fn singular_values(self) -> [f32; $n] {
                Words::of::<$n>(Operation::Values(Signs::Signed), &self).get(0)
            }
            fn polar(self, signs: Signs) -> [Self; 2] {
                let words = Words::of::<$n>(Operation::Polar(signs), &self);
                [words.get(0), words.get(1)]
            }
            fn closest_quat(self) -> [f32; 4] {
                Words::of::<$n>(Operation::Quat, &self).get(0)
            }
            fn eigh(self) -> ([f32; $n], Self) {
                let words = Words::of::<$n>(Operation::Eigh, &self);
                (words.get(0), words.get(1))
            }
            fn pinv(self, rcond: f32) -> Self {
                Words::of::<$n>(Operation::Pinv { rcond }, &self).get(0)
            }
        }
    };
}

impl_matrix!(2);
impl_matrix!(3);
