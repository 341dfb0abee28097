//! The types of number that are written.

use std::fmt::Write;

use bytemuck::pod_read_unaligned as read;
use npyz::{AutoSerialize, DType};
use sigmapack::Scalar;

#[derive(Clone, Copy)]
pub enum Element {
    F32,
    F64,
    I16,
    U16,
    I32,
    U32,
}

impl Element {
    /// Of a port that holds numbers, and not texels.
    pub fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::F64 => Self::F64,
            Scalar::I16 => Self::I16,
            Scalar::U16 => Self::U16,
            Scalar::I32 => Self::I32,
            Scalar::U32 => Self::U32,
            _ => Self::F32,
        }
    }

    pub fn bytes(self) -> usize {
        match self {
            Self::I16 | Self::U16 => 2,
            Self::F32 | Self::I32 | Self::U32 => 4,
            Self::F64 => 8,
        }
    }

    pub fn value(self, cell: &[u8]) -> f64 {
        match self {
            Self::F32 => read::<f32>(cell).into(),
            Self::F64 => read(cell),
            Self::I16 => read::<i16>(cell).into(),
            Self::U16 => read::<u16>(cell).into(),
            Self::I32 => read::<i32>(cell).into(),
            Self::U32 => read::<u32>(cell).into(),
        }
    }

    /// The bytes of `values`, for one of the two floats.
    pub fn floats(self, values: impl Iterator<Item = f64>) -> Vec<u8> {
        match self {
            Self::F64 => values.flat_map(f64::to_ne_bytes).collect(),
            _ => values.flat_map(|value| (value as f32).to_ne_bytes()).collect(),
        }
    }

    pub(super) fn dtype(self) -> DType {
        match self {
            Self::F32 => f32::default_dtype(),
            Self::F64 => f64::default_dtype(),
            Self::I16 => i16::default_dtype(),
            Self::U16 => u16::default_dtype(),
            Self::I32 => i32::default_dtype(),
            Self::U32 => u32::default_dtype(),
        }
    }

    /// Appends the shortest text that reads back as `cell`.
    pub(super) fn write(self, text: &mut String, cell: &[u8]) {
        let (start, value) = (text.len(), self.value(cell));
        let _ = match self {
            Self::F32 => write!(text, "{:?}", value as f32),
            Self::F64 => write!(text, "{value:?}"),
            _ => write!(text, "{}", value as i64),
        };
        // Readers parse to f64 and round again, which takes 7.038531e-26 to its neighbour.
        if let (Self::F32, Ok(parsed)) = (self, text[start..].parse::<f64>())
            && value.is_finite()
            && parsed as f32 != value as f32
        {
            text.replace_range(start.., &format!("{value:?}"));
        }
    }
}
