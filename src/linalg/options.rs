//! What a caller can choose of a matrix operation.

use crate::kernel::view::Arrangement;

/// The usual relative cut-off for a pseudo-inverse: about eight times the precision of `f32`.
pub const DEFAULT_RCOND: f32 = 1e-6;

/// The usual number of sweeps for the Jacobi method. More gain nothing.
pub const DEFAULT_SWEEPS: u32 = 6;

/// The size of a batch's matrices, and how they lie in each port that has no
/// [`View`](crate::View).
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
}

impl Layout {
    /// Its name in a kernel's id, its size, and how it arranges a matrix.
    pub(super) const fn parts(self) -> (&'static str, usize, Arrangement) {
        match self {
            Self::Mat2 => ("mat2", 2, Arrangement::Packed),
            Self::Mat3 => ("mat3", 3, Arrangement::Packed),
            Self::Mat3A => ("mat3a", 3, Arrangement::Padded),
            Self::Mat2RowMajor => ("mat2-rows", 2, Arrangement::RowMajor),
            Self::Mat3RowMajor => ("mat3-rows", 3, Arrangement::RowMajor),
        }
    }

    /// Rows, and columns.
    pub(super) const fn size(self) -> usize {
        self.parts().1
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

/// How the CPU rounds the multiply-adds of the Jacobi method. A GPU does as its `fma` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fma {
    /// Once.
    Fused,
    /// After the product, and again after the sum.
    Unfused,
}

/// The choices that the command and Python offer. Each operation takes those that it has.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Of every port.
    pub layout: Layout,
    /// For the SVD, the values and the polar decomposition.
    pub signs: Signs,
    /// For the pseudo-inverse.
    pub rcond: f32,
}

impl Options {
    /// The usual ones.
    pub const fn new(layout: Layout) -> Self {
        Self { layout, signs: Signs::Signed, rcond: DEFAULT_RCOND }
    }
}
