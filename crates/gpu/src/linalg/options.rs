//! What a caller can choose of a matrix operation.

use super::Precision;
use crate::kernel::view::Arrangement;

/// Which singular values a pseudo-inverse counts as zero. A number converts to [`Rcond::Relative`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Rcond {
    /// None, if the matrix is clearly not singular, whatever the scale of its rows and columns.
    /// Otherwise those of at most 1e-6 of the largest, or 2e-15 in `f64`.
    #[default]
    Auto,
    /// The values of at most this share of the largest, as in NumPy.
    Relative(f64),
}

/// The usual choice: the true inverse wherever there clearly is one.
pub const DEFAULT_RCOND: Rcond = Rcond::Auto;

impl From<f64> for Rcond {
    fn from(share: f64) -> Self {
        Self::Relative(share)
    }
}

impl From<f32> for Rcond {
    fn from(share: f32) -> Self {
        Self::Relative(share.into())
    }
}

impl Rcond {
    /// The share of the largest value up to which an SVD's values are cut.
    #[doc(hidden)]
    #[inline]
    pub const fn share(self, precision: Precision) -> f64 {
        match self {
            Self::Auto => precision.pick(1e-6f32, 2e-15) as f64,
            Self::Relative(share) => share,
        }
    }
}

/// Vectors whose sign is free point along this. Simple data gives none that lies across it.
#[expect(
    clippy::approx_constant,
    reason = "any direction that no tidy vector is normal to will do"
)]
pub const SIGN_GUIDE: [f64; 3] = [1.0, 0.739_085_1, 0.318_309_9];

/// The usual number of sweeps for the Jacobi method. More gain nothing.
pub const DEFAULT_SWEEPS: u32 = 6;

/// The size and precision of a batch's matrices, and how they lie in each port that has no
/// [`View`](crate::View). Those that start with `D` hold `f64`, and run on the CPU alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// 16 bytes, column-major: glam's `Mat2`, WGSL's `mat2x2f`. Values take 8 bytes.
    Mat2,
    /// 36 bytes, column-major: glam's `Mat3`. Values take 12 bytes.
    Mat3,
    /// 48 bytes, each column padded: glam's `Mat3A`, WGSL's `mat3x3f`. Values take 16 bytes, as
    /// `Vec3A` and `vec3f` do. Padding is ignored when read and written as zero.
    Mat3A,
    /// 16 bytes, row-major, as in NumPy. Values take 8 bytes.
    Mat2RowMajor,
    /// 36 bytes, row-major, as in NumPy. Values take 12 bytes.
    Mat3RowMajor,
    /// 32 bytes, column-major: glam's `DMat2`. Values take 16 bytes.
    DMat2,
    /// 72 bytes, column-major: glam's `DMat3`. Values take 24 bytes.
    DMat3,
    /// 32 bytes, row-major, as in NumPy. Values take 16 bytes.
    DMat2RowMajor,
    /// 72 bytes, row-major, as in NumPy. Values take 24 bytes.
    DMat3RowMajor,
}

impl Layout {
    /// Every layout.
    pub const ALL: &[Self] = &[
        Self::Mat2,
        Self::Mat3,
        Self::Mat3A,
        Self::Mat2RowMajor,
        Self::Mat3RowMajor,
        Self::DMat2,
        Self::DMat3,
        Self::DMat2RowMajor,
        Self::DMat3RowMajor,
    ];

    /// Its name in a kernel's id, its size, and how it arranges a matrix.
    pub(super) const fn parts(self) -> (&'static str, usize, Arrangement) {
        match self {
            Self::Mat2 => ("mat2", 2, Arrangement::Packed),
            Self::Mat3 => ("mat3", 3, Arrangement::Packed),
            Self::Mat3A => ("mat3a", 3, Arrangement::Padded),
            Self::Mat2RowMajor => ("mat2-rows", 2, Arrangement::RowMajor),
            Self::Mat3RowMajor => ("mat3-rows", 3, Arrangement::RowMajor),
            Self::DMat2 => ("dmat2", 2, Arrangement::Packed),
            Self::DMat3 => ("dmat3", 3, Arrangement::Packed),
            Self::DMat2RowMajor => ("dmat2-rows", 2, Arrangement::RowMajor),
            Self::DMat3RowMajor => ("dmat3-rows", 3, Arrangement::RowMajor),
        }
    }

    /// The number of rows of a matrix, which is also that of its columns.
    #[inline]
    pub const fn size(self) -> usize {
        self.parts().1
    }

    #[doc(hidden)]
    pub const fn precision(self) -> Precision {
        match self {
            Self::DMat2 | Self::DMat3 | Self::DMat2RowMajor | Self::DMat3RowMajor => {
                Precision::Double
            }
            _ => Precision::Single,
        }
    }
}

/// How much of a 4×4 transform is stored. The [`Layout`] gives its order, padding and precision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// 3×3, with no translation: glam's `Mat3`.
    Linear,
    /// Three rows of four: glam's `Affine3`, or with `Layout::Mat3A` its `Affine3A`.
    Affine,
    /// 4×4: glam's `Mat4`.
    Homogeneous,
}

impl Shape {
    /// Every shape.
    pub const ALL: &[Self] = &[Self::Linear, Self::Affine, Self::Homogeneous];

    /// The rows and the columns that are stored.
    pub const fn extent(self) -> [usize; 2] {
        match self {
            Self::Linear => [3, 3],
            Self::Affine => [3, 4],
            Self::Homogeneous => [4, 4],
        }
    }
}

/// Where the sign of a negative determinant goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Signs {
    /// To the last singular value: U, V and R are rotations. Simulators want this.
    Signed,
    /// To U, and so to R, which may reflect: no value is negative, as in NumPy and SciPy.
    NonNegative,
}

/// The frame in which a strain is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The frame of the body at rest: the logarithm of U in F = R U.
    Right,
    /// The frame of the deformed body: the logarithm of V in F = V R.
    Left,
}

/// How the CPU rounds the multiply-adds of the Jacobi method. A GPU does as its `fma` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fma {
    /// Each is rounded once.
    Fused,
    /// Each is rounded after the product, and again after the sum.
    Unfused,
}
