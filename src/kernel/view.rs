//! Where a caller says that a port's items lie.

use super::order::TensorOrder;

/// Where a port's items lie in a slice or a buffer: a field of a struct, say.
///
/// Give it to [`Kernel::view`](crate::Kernel::view) or
/// [`Kernel::in_place`](crate::Kernel::in_place). A view names only the bytes of its numbers. All
/// others stay as they were, the padding of a matrix or vector included.
///
/// ```
/// use std::mem::offset_of;
///
/// use glam::{Mat4, Vec3};
/// use sigmapack::linalg::Layout;
/// use sigmapack::{Arrangement, Job, Kernel, View};
///
/// #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(C)]
/// struct Instance {
///     color: [f32; 4],
///     transform: Mat4,
/// }
///
/// let pose = Mat4::from_translation(Vec3::X) * Mat4::from_rotation_y(0.5);
/// let transform = pose * Mat4::from_scale(Vec3::new(1.0, 2.0, 3.0));
/// let mut instances = [Instance { color: [1.0; 4], transform }; 100];
///
/// let field = View::field::<Instance>(offset_of!(Instance, transform));
/// let unscale = Kernel::closest_rotation(Layout::Mat3).in_place(field.arranged(Arrangement::Mat4Corner))?;
/// Job::new(&unscale).update(&mut instances).run()?;
/// assert!(instances[99].transform.abs_diff_eq(pose, 1e-6));
/// # Ok::<(), sigmapack::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View {
    pub(super) offset: usize,
    pub(super) spacing: Spacing,
    pub(super) arrangement: Option<Arrangement>,
}

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Spacing {
    Items(usize),
    /// As `Items`, where an item must end within its struct.
    Structs(usize),
    Planes(usize),
}

/// Where each entry of a matrix lies within its item. A vector's numbers always follow each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Arrangement {
    /// Column after column: glam's `Mat3` and `Mat2`.
    Packed,
    /// A column every four numbers: glam's `Mat3A`, WGSL's `mat3x3f`.
    Padded,
    /// Row after row, as in NumPy.
    RowMajor,
    /// The top left corner of a column-major 4×4 matrix: glam's `Mat4`, WGSL's `mat4x4f`.
    Mat4Corner,
    /// The top left corner of a row-major 4×4 matrix.
    RowMajorMat4Corner,
    /// A symmetric matrix as its six distinct entries, or three in 2D. It is for inputs alone.
    Symmetric(TensorOrder),
}

impl View {
    /// Items every `stride` bytes, from byte `offset`. Both must be multiples of 4.
    pub const fn new(offset: usize, stride: usize) -> Self {
        Self { offset, spacing: Spacing::Items(stride), arrangement: None }
    }

    /// The field of each `T` that `offset_of!` finds at `offset`.
    pub const fn field<T>(offset: usize) -> Self {
        Self { offset, spacing: Spacing::Structs(size_of::<T>()), arrangement: None }
    }

    /// Each number of an item in an array of its own, as SIMD code keeps them. These planes start
    /// every `pitch` bytes from byte `offset`, in the order that an item has its numbers.
    ///
    /// A CPU needs no transposition for it, and a GPU merges its accesses unaided. Ports of 8-bit or
    /// 16-bit numbers cannot have it.
    ///
    /// ```
    /// use sigmapack::linalg::Layout;
    /// use sigmapack::{Job, Kernel, View};
    ///
    /// let mut planes = [0f32, 2.0, -3.0, 0.0].map(|entry| [entry; 1000]);
    /// let view = View::planar(0, size_of_val(&planes[0]));
    /// Job::new(&Kernel::closest_rotation(Layout::Mat2).in_place(view)?).update(&mut planes).run()?;
    /// assert_eq!(planes.map(|plane| plane[999]), [0.0, 1.0, -1.0, 0.0]);
    /// # Ok::<(), sigmapack::Error>(())
    /// ```
    pub const fn planar(offset: usize, pitch: usize) -> Self {
        Self { offset, spacing: Spacing::Planes(pitch), arrangement: None }
    }

    /// The same items, with their matrices arranged so, and not as the kernel's layout has them.
    #[must_use]
    pub const fn arranged(self, arrangement: Arrangement) -> Self {
        Self { arrangement: Some(arrangement), ..self }
    }
}

impl Arrangement {
    pub(crate) const fn is_row_major(self) -> bool {
        matches!(self, Self::RowMajor | Self::RowMajorMat4Corner)
    }

    pub(super) const fn is_corner(self) -> bool {
        matches!(self, Self::Mat4Corner | Self::RowMajorMat4Corner)
    }

    pub(super) const fn is_padded(self) -> bool {
        self.is_corner() || matches!(self, Self::Padded)
    }
}
