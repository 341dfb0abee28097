//! Numbers of a port's type, as bytes and as text.

use std::fmt::Write;

use npyz::{AutoSerialize, DType};
use sigmapack::Scalar;

/// The bytes of `values`, in one of the two floats.
pub fn float_bytes(float: Scalar, values: impl Iterator<Item = f64>) -> Vec<u8> {
    match float {
        Scalar::F64 => values.flat_map(f64::to_ne_bytes).collect(),
        _ => values.flat_map(|value| (value as f32).to_ne_bytes()).collect(),
    }
}

pub(super) fn dtype(scalar: Scalar) -> DType {
    match scalar {
        Scalar::F32 => f32::default_dtype(),
        Scalar::F64 => f64::default_dtype(),
        Scalar::I16 => i16::default_dtype(),
        Scalar::U16 => u16::default_dtype(),
        Scalar::I32 => i32::default_dtype(),
        Scalar::U32 => u32::default_dtype(),
        _ => unreachable!("texels go to a PNG"),
    }
}

/// Appends the shortest text that reads back as `cell`.
pub(super) fn append(text: &mut String, scalar: Scalar, cell: &[u8]) {
    let (start, value) = (text.len(), scalar.value(cell));
    let _ = match scalar {
        Scalar::F32 => write!(text, "{:?}", value as f32),
        Scalar::F64 => write!(text, "{value:?}"),
        _ => write!(text, "{}", value as i64),
    };
    // Readers parse to f64 and round again, which takes 7.038531e-26 to its neighbour.
    if let (Scalar::F32, Ok(parsed)) = (scalar, text[start..].parse::<f64>())
        && value.is_finite()
        && parsed as f32 != value as f32
    {
        text.replace_range(start.., &format!("{value:?}"));
    }
}
