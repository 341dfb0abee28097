//! Decompositions of 2×2 and 3×3 `f32` matrices.
//!
//! The functions here take one matrix. For a batch, make a [`Kernel`](crate::Kernel) of the same
//! name, which is some twenty times as fast for each.
//!
//! ```
//! use glam::{Mat3, Quat, Vec3};
//! use sigmapack::linalg;
//!
//! let turn = Quat::from_rotation_y(0.5);
//! let a = Mat3::from_quat(turn) * Mat3::from_diagonal(Vec3::new(3.0, 2.0, 1.0));
//!
//! let svd = linalg::svd(a.to_cols_array());
//! assert!(Vec3::from_array(svd.s).abs_diff_eq(Vec3::new(3.0, 2.0, 1.0), 1e-6));
//! assert!(Mat3::from_cols_array(&svd.recompose()).abs_diff_eq(a, 1e-5));
//! assert!(Quat::from_array(linalg::closest_quat(a.to_cols_array())).abs_diff_eq(turn, 1e-6));
//! ```
//!
//! # Range and special values
//!
//! These hold for every operation, on every device.
//!
//! - A matrix whose largest entry is between 1e-30 and 1e37 in size, or zero, gives finite
//!   results within the bounds of `docs/accuracy.md`.
//! - Below 1e-30 results stay finite and in order, and rotations stay rotations, but subnormal
//!   entries and results may count as zero. A pseudo-inverse may overflow.
//! - Above 1e37 a value or an entry of P may overflow to infinity. Rotations stay right.
//! - A matrix that holds NaN or infinity gives NaN in every result.
//!
//! The last bits of results may differ between devices and between releases.

#![expect(clippy::needless_range_loop, reason = "indices are the notation of linear algebra")]

mod algebra;
#[cfg(any(test, feature = "conformance"))]
pub(crate) mod cases;
mod direct;
#[cfg(any(test, feature = "conformance"))]
pub(crate) mod families;
mod jacobi;
mod judge;
mod kernel;
mod memory;
#[cfg(test)]
mod noisy;
mod operations;
mod reference;
mod single;
mod steps;
#[cfg(test)]
mod tests;
mod twin;

pub use single::{
    Eigen, Matrix, Polar, Svd, closest_quat, closest_rotation, eigh, pinv, polar, singular_values,
    svd,
};

/// The usual relative cut-off for a pseudo-inverse: about eight times the precision of `f32`.
pub const DEFAULT_RCOND: f32 = 1e-6;

/// The usual number of sweeps for the Jacobi method. More gain nothing.
pub const DEFAULT_SWEEPS: u32 = 6;

/// How the matrices of a batch lie in memory. A kernel writes the layout that it reads.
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
    const fn is_row_major(self) -> bool {
        matches!(self, Self::Mat2RowMajor | Self::Mat3RowMajor)
    }

    /// Rows, and columns.
    #[inline(always)]
    const fn size(self) -> usize {
        if matches!(self, Self::Mat2 | Self::Mat2RowMajor) { 2 } else { 3 }
    }

    /// Words in a column, or in the values of one matrix.
    #[inline(always)]
    const fn vector_words(self) -> usize {
        if matches!(self, Self::Mat3A) { 4 } else { self.size() }
    }

    const fn words(self) -> usize {
        self.size() * self.vector_words()
    }

    #[inline(always)]
    const fn word_of(self, column: usize, row: usize) -> usize {
        match self {
            Self::Mat2RowMajor | Self::Mat3RowMajor => row * self.size() + column,
            _ => column * self.vector_words() + row,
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

/// How the CPU rounds the multiply-adds of the Jacobi method. A GPU does as its `fma` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fma {
    /// Once.
    Fused,
    /// After the product, and again after the sum.
    Unfused,
}
