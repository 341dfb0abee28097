//! Decompositions of 2×2 and 3×3 matrices, and of transforms.
//!
//! The functions here take one `f32` matrix. For a batch, or `f64`, make a [`Kernel`](crate::Kernel) of the same
//! name, which is some ten times as fast for each.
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
//! - In `f64` those two limits are 1e-290 and 1e300.
//! - A matrix that holds NaN or infinity gives NaN in every result.
//!
//! The last bits of results may differ between devices and between releases, unless they are from
//! the [`reproducible`] method. So may the signs of the signed SVD's vectors. Those of [`eigh`], and
//! of the SVD in NumPy's convention, follow one rule on every device.

#[doc(inline)]
pub use sigmapack_cpu::linalg::*;
#[doc(inline)]
pub use sigmapack_gpu::linalg::{
    DEFAULT_RCOND, DEFAULT_SWEEPS, Fma, Layout, Rcond, Shape, Side, Signs,
};
