//! Rigid fits and planes, for sets of points.
//!
//! An item is one set. Its port `sets` holds two `u32`: where the set starts, and its length. That range
//! is of the points themselves, or with `indices`, of a list of indices into them. The points, the
//! indices and the weights are lists, which may have any length and a [`View`](crate::View).
//!
//! A set gives NaN if it reaches past a list, or holds a negative weight, or a point that is not finite
//! and has weight. A `Job` refuses an index that is out of range.

mod kernels;
mod wgsl;

use bytemuck::{Pod, Zeroable};
#[doc(hidden)]
pub use {
    kernels::{PointsCall, Viewpoint},
    wgsl::{SOLVE_WGSL, Waves},
};

/// The type of a point. Those that start with `D` hold `f64`, and are for the CPU alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Point {
    /// Three `f32`.
    Vec3,
    /// Two `f32`. Results are given in space, with z as zero.
    Vec2,
    /// Three `f64`.
    DVec3,
    /// Two `f64`.
    DVec2,
}

/// The choices of [`Kernel::fit`](crate::Kernel::fit).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FitOptions {
    /// Whether sets are ranges of the list `indices`.
    pub indices: bool,
    /// Whether the list `weights` has one for each point.
    pub weights: bool,
    /// Whether to find a scale too.
    pub scale: bool,
    /// Whether each set has a `previous` rotation. Where many fit equally well, the result is the nearest
    /// to that, and not to the identity.
    pub previous: bool,
}

/// The choices of [`Kernel::fit_plane`](crate::Kernel::fit_plane).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlaneOptions {
    /// Whether sets are ranges of the list `indices`.
    pub indices: bool,
    /// Whether normals face the first point of the list `viewpoint`.
    pub viewpoint: bool,
}

/// The port `sets` for `count` sets of one `length`, each after the last.
pub fn equal_sets(count: u32, length: u32) -> Vec<[u32; 2]> {
    (0..count).map(|set| [set.saturating_mul(length), length]).collect()
}

macro_rules! results {
    ($fit:ident, $plane:ident, $number:ty) => {
        /// A target is near `scale * rotation * source + translation`. In `f32` it lies as WGSL's `SpFit`.
        ///
        /// A set with no weight has the previous rotation, a scale of one, and zero for the rest.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
        #[repr(C)]
        pub struct $fit {
            /// Three columns, each with a zero after it. It is never a mirror.
            pub rotation: [[$number; 4]; 3],
            /// Far from the origin it has few digits left. The two centres have more.
            pub translation: [$number; 3],
            /// One, unless it was asked for and the source is more than a point.
            pub scale: $number,
            /// The signed singular values of the sets' covariance. If the last two sum to nearly zero, the
            /// twist was free.
            pub values: [$number; 3],
            /// The root of the weighted mean of the squared distances that remain.
            pub rms: $number,
            /// The weighted mean of the source.
            pub source_centre: [$number; 3],
            /// The sum of the weights.
            pub weight: $number,
            /// The weighted mean of the target.
            pub target_centre: [$number; 3],
            padding: $number,
        }

        /// The best plane through a set, or in 2D the best line. In `f32` it lies as WGSL's `SpPlane`.
        ///
        /// An empty set gives NaN.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
        #[repr(C)]
        pub struct $plane {
            /// A unit vector, or NaN for a set that is a line or a point to within its rounding.
            pub normal: [$number; 3],
            after_normal: $number,
            /// The mean of the points.
            pub centre: [$number; 3],
            after_centre: $number,
            /// Along the normal, and then ascending. In 2D the last is zero.
            pub variances: [$number; 3],
            after_variances: $number,
        }
    };
}
results!(RigidFit, Plane, f32);
results!(DRigidFit, DPlane, f64);
