//! 16-bit number formats, two to an RGBA8 texel; and [`Direction`]s and rotations in few bits.
//!
//! R and G hold the first code's high and low byte, B and A the second's. Every device gives the
//! same bytes, and they never change between releases. `docs/codecs.md` has the bit layouts.
//!
//! ```
//! # use sigmapack_gpu as sigmapack;
//! use sigmapack::codec::{Format, Packing};
//!
//! const PACKING: Packing = Packing::new(Format::E4m11);
//! assert_eq!(PACKING.encode([1.0, -1.0]), [168, 0, 40, 0]);
//! assert_eq!(PACKING.decode([168, 0, 40, 0]), [1.0, -1.0]);
//! ```

mod direction;
mod fit;
mod image;
mod kernels;
#[doc(hidden)]
pub mod single;
mod stochastic;

use std::fmt;
use std::str::FromStr;

pub use direction::Direction;
pub use fit::Fit;
pub use image::{Meaning, PackedImage, Raster};
pub use stochastic::noise;
#[doc(hidden)]
pub use {kernels::CodecCall, stochastic::Noise};

use crate::error::{Error, Result, by_name};

/// A 16-bit format. It displays and parses as its name in lower case.
///
/// A format with no infinity saturates, and one with no NaN turns it into zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Format {
    /// Felix Woitzel's float: up to ±2047.5, and twice as precise as `F16` from 1/16 up.
    #[default]
    E4m11,
    /// IEEE 754 half precision: up to ±65504, with infinity and NaN.
    F16,
    /// The upper half of an `f32`: all its range, with 8 significant bits.
    Bf16,
    /// 0 to 1 in 65,535 equal steps.
    Unorm16,
    /// The whole numbers 0 to 65,535.
    U16,
    /// −1 to 1 in steps of 1 / 32,767, as a two's complement integer. −1, 0 and 1 are exact.
    Snorm16,
}

/// How a value between two codes is encoded. It displays and parses as its name in lower case.
///
/// Stochastic rounding needs noise too: see [`Kernel::stochastic`](crate::Kernel::stochastic).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// To the nearer code, ties to even.
    #[default]
    Nearest,
    /// Toward zero, as the 2012 e4m11 shader does. Sums that are stored repeatedly drift.
    Truncate,
}

/// The order of each code's two bytes. It displays and parses as `rgba` or `native`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ByteOrder {
    /// The high byte first, for the channels of an RGBA8 texture or a PNG.
    #[default]
    Rgba,
    /// The low byte first, as vertex formats and WGSL's `unpack2x16float` read them.
    Native,
}

/// The format of each half of a texel, the order of their bytes, and the rounding used to encode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Packing {
    formats: [Format; 2],
    rounding: Rounding,
    byte_order: ByteOrder,
    integers: bool,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] =
        &[Self::E4m11, Self::F16, Self::Bf16, Self::Unorm16, Self::U16, Self::Snorm16];

    /// The lowest and highest finite values that the format holds.
    pub const fn range(self) -> std::ops::RangeInclusive<f32> {
        let (lowest, highest) = match self {
            Self::E4m11 => (0x7fff, 0xffff),
            Self::F16 => (0xfbff, 0x7bff),
            Self::Bf16 => (0xff7f, 0x7f7f),
            Self::Unorm16 | Self::U16 => (0, 0xffff),
            Self::Snorm16 => (0x8001, 0x7fff),
        };
        self.decode(lowest)..=self.decode(highest)
    }
}

impl Rounding {
    /// Every rounding.
    pub const ALL: &[Self] = &[Self::Nearest, Self::Truncate];
}

impl ByteOrder {
    /// The bytes of a code.
    pub const fn bytes(self, code: u16) -> [u8; 2] {
        if matches!(self, Self::Rgba) { code.to_be_bytes() } else { code.to_le_bytes() }
    }

    /// The code in two bytes.
    pub const fn code(self, bytes: [u8; 2]) -> u16 {
        if matches!(self, Self::Rgba) {
            u16::from_be_bytes(bytes)
        } else {
            u16::from_le_bytes(bytes)
        }
    }
}

impl Packing {
    /// Both halves in `format`, rounded to nearest.
    pub const fn new(format: Format) -> Self {
        Self::mixed(format, format)
    }

    /// Each half in its own format, rounded to nearest.
    pub const fn mixed(first: Format, second: Format) -> Self {
        Self {
            formats: [first, second],
            rounding: Rounding::Nearest,
            byte_order: ByteOrder::Rgba,
            integers: false,
        }
    }

    /// Sets the rounding that is used to encode.
    #[must_use]
    pub const fn with_rounding(self, rounding: Rounding) -> Self {
        Self { rounding, ..self }
    }

    /// Sets the order of each code's two bytes.
    #[must_use]
    pub const fn with_byte_order(self, byte_order: ByteOrder) -> Self {
        Self { byte_order, ..self }
    }

    /// Makes a kernel read or write a `u32`, and not an `f32`, for each half that
    /// is [`Format::U16`]. One above 65,535 saturates.
    #[must_use]
    pub const fn with_integers(self) -> Self {
        Self { integers: true, ..self }
    }

    /// Whether a kernel takes each half as a `u32`.
    pub const fn integers(self) -> [bool; 2] {
        let [first, second] = self.formats;
        [
            self.integers && matches!(first, Format::U16),
            self.integers && matches!(second, Format::U16),
        ]
    }

    /// The order of each code's bytes.
    pub const fn byte_order(self) -> ByteOrder {
        self.byte_order
    }

    /// The formats of the first and second half.
    pub const fn formats(self) -> [Format; 2] {
        self.formats
    }

    /// The rounding used to encode.
    pub const fn rounding(self) -> Rounding {
        self.rounding
    }

    /// The R, G, B and A bytes of a pair.
    pub const fn encode(self, pair: [f32; 2]) -> [u8; 4] {
        let [r, g] = self.byte_order.bytes(self.formats[0].encode(pair[0], self.rounding));
        let [b, a] = self.byte_order.bytes(self.formats[1].encode(pair[1], self.rounding));
        [r, g, b, a]
    }

    /// The pair in a texel.
    pub const fn decode(self, [r, g, b, a]: [u8; 4]) -> [f32; 2] {
        [
            self.formats[0].decode(self.byte_order.code([r, g])),
            self.formats[1].decode(self.byte_order.code([b, a])),
        ]
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::E4m11 => "e4m11",
            Self::F16 => "f16",
            Self::Bf16 => "bf16",
            Self::Unorm16 => "unorm16",
            Self::U16 => "u16",
            Self::Snorm16 => "snorm16",
        })
    }
}

impl fmt::Display for Rounding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Nearest => "nearest",
            Self::Truncate => "truncate",
        })
    }
}

impl fmt::Display for ByteOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["rgba", "native"][*self as usize])
    }
}

impl FromStr for ByteOrder {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name("byte order", &[Self::Rgba, Self::Native], name)
    }
}

/// The formats alone: `e4m11`, or `u16,e4m11` if they differ.
impl fmt::Display for Packing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.formats {
            [first, second] if first == second => write!(f, "{first}"),
            [first, second] => write!(f, "{first},{second}"),
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name("format", Self::ALL, name)
    }
}

impl FromStr for Rounding {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name("rounding", Self::ALL, name)
    }
}

/// One format, or two with a comma between them. Rounds to nearest.
impl FromStr for Packing {
    type Err = Error;

    fn from_str(names: &str) -> Result<Self> {
        let (first, second) = names.split_once(',').unwrap_or((names, names));
        Ok(Self::mixed(first.parse()?, second.parse()?))
    }
}
