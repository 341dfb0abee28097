//! Where a caller says that a port's items lie.

use super::order::TensorOrder;

/// Where a port's items lie in a slice or a buffer: a field of a struct, say.
///
/// Give it to [`Kernel::view`](crate::Kernel::view) or
/// [`Kernel::in_place`](crate::Kernel::in_place). A view names only the bytes of its numbers. All
/// others stay as they were, the padding of a matrix or vector included.
///
/// Ports that interleave must have one stride and lie within it. Two outputs cannot share a byte, and an output
/// may lie over an input only if they start at the same byte. A port that breaks these rules is named in an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View {
    pub(super) offset: usize,
    pub(super) spacing: Spacing,
    pub(super) arrangement: Option<Arrangement>,
    /// The size of the field, if its type is known.
    pub(super) field_bytes: Option<usize>,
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
    /// A symmetric matrix as its six distinct entries, or three in 2D. An output can have it only if it is
    /// always symmetric, as the functions of tensors are.
    Symmetric(TensorOrder),
}

impl View {
    /// Items every `stride` bytes, from byte `offset`. Both must be multiples of 4.
    pub const fn new(offset: usize, stride: usize) -> Self {
        Self { offset, spacing: Spacing::Items(stride), arrangement: None, field_bytes: None }
    }

    /// The field of each `T` that `offset_of!` finds at `offset`. [`field!`](crate::field) checks its size too.
    pub const fn field<T>(offset: usize) -> Self {
        Self {
            offset,
            spacing: Spacing::Structs(size_of::<T>()),
            arrangement: None,
            field_bytes: None,
        }
    }

    /// What `field!` calls. The function only tells the two types.
    #[doc(hidden)]
    pub const fn typed_field<T, Field>(offset: usize, _: fn(&T) -> *const Field) -> Self {
        Self { field_bytes: Some(size_of::<Field>()), ..Self::field::<T>(offset) }
    }

    /// Each number of an item in an array of its own, as SIMD code keeps them. These planes start
    /// every `pitch` bytes from byte `offset`, in the order that an item has its numbers.
    ///
    /// A CPU needs no transposition for it, and a GPU merges its accesses unaided. Ports of 8-bit or
    /// 16-bit numbers cannot have it.
    pub const fn planar(offset: usize, pitch: usize) -> Self {
        Self { offset, spacing: Spacing::Planes(pitch), arrangement: None, field_bytes: None }
    }

    /// Says how each matrix lies in its item, if that is not as the kernel's layout has it.
    #[must_use]
    pub const fn arranged(self, arrangement: Arrangement) -> Self {
        Self { arrangement: Some(arrangement), ..self }
    }
}

/// The [`View`] of a struct's field, as in `field!(Splat, covariance)`. It may be a constant.
///
/// It knows the field's type, so a port whose items have another size is an error, and never reads the fields beside it.
#[macro_export]
macro_rules! field {
    ($record:ty, $($field:tt).+) => {
        $crate::View::typed_field(::core::mem::offset_of!($record, $($field).+), |it: &$record| &raw const it.$($field).+)
    };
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
