//! `speed * v / |v|` and `|v|` in 16- and 32-bit fixed point, with the same bits on every machine.
//!
//! Vectors and speeds are raw `i16` or `i32`. The result is in the speed's units, so any Q format works.
//! The zero vector gives zero.
//!
//! ```
//! use sigmapack::fixed::{self, Fix16, Method, Speed};
//! use sigmapack::{Job, Kernel};
//!
//! assert_eq!(fixed::normalize_vec2([12800, 12800], Fix16::ONE.to_bits(), Method::Nearest), [45, 45]);
//!
//! let (offsets, mut steps) = ([[3i16, -4]; 1000], [[0i16; 2]; 1000]);
//! let kernel = Kernel::normalize_vec2(Method::Nearest, Speed::All(640));
//! Job::new(&kernel).read(&offsets).write(&mut steps).run()?;
//! assert_eq!(Fix16::from_bits(steps[0][1]).to_string(), "-8");
//! # Ok::<(), sigmapack::Error>(())
//! ```

pub(crate) mod cases;
mod fix16;
mod length;
mod normalize;
mod raw;
mod reference;
#[cfg(test)]
mod tests;
mod twin;
mod twin32;

use std::fmt;
use std::str::FromStr;

pub use fix16::Fix16;
pub use length::{length_vec2, length_vec3, length32_vec2, length32_vec3};
pub use normalize::{normalize_vec2, normalize_vec3, normalize32_vec2, normalize32_vec3};

use crate::error::{Error, ErrorKind, Result, by_name};

/// How to normalize. It displays and parses as its name in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Each component correctly rounded; +2^15, or +2^31, saturates. The result may be a little
    /// longer than the speed.
    #[default]
    Nearest,
    /// Each component rounded toward zero, so never longer than the speed.
    Truncate,
    /// A log-space routine on SGDK's `fix16`, bit for bit as on a Mega Drive. 2D and 16 bits only. It is far
    /// from exact, and often has the wrong sign: use it only to reproduce a game.
    ///
    /// Off the axes, where the original is undefined, a component of −32768 has size 32768 and a
    /// negative speed negates the result.
    Sgdk,
}

/// Where a kernel gets its speeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Speed {
    /// One raw speed for the whole batch.
    All(i16),
    /// One `i16` for each vector, from a second input.
    Each,
}

/// Where a 32-bit kernel gets its speeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Speed32 {
    /// One raw speed for the whole batch.
    All(i32),
    /// One `i32` for each vector, from a second input.
    Each,
}

impl Speed {
    fn shared(self) -> Option<i32> {
        if let Self::All(speed) = self { Some(speed.into()) } else { None }
    }
}

impl Speed32 {
    fn shared(self) -> Option<i32> {
        if let Self::All(speed) = self { Some(speed) } else { None }
    }
}

impl Method {
    /// Every method.
    pub const ALL: &[Self] = &[Self::Nearest, Self::Truncate, Self::Sgdk];

    fn in_space(self) -> Result<Self> {
        self.exact("the sgdk method is for 2D vectors: use nearest or truncate in 3D")
    }

    fn in_32_bits(self) -> Result<Self> {
        self.exact("the sgdk method is for 16 bits: use nearest or truncate in 32")
    }

    fn exact(self, refusal: &str) -> Result<Self> {
        if self == Self::Sgdk { Err(ErrorKind::Argument.because(refusal)) } else { Ok(self) }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Nearest => "nearest",
            Self::Truncate => "truncate",
            Self::Sgdk => "sgdk",
        })
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name("method", Self::ALL, name)
    }
}
