//! Normalization, lengths and steering in 16- and 32-bit fixed point, with the same bits on every machine.
//!
//! Vectors and speeds are raw `i16` or `i32`. The result is in the speed's units, so any Q format works.
//! The zero vector gives zero, and a negative speed the opposite direction.

mod arithmetic;
mod fix16;
mod kernels;

use std::fmt;
use std::str::FromStr;

pub use arithmetic::{Components, Raw, divide, multiply};
pub use fix16::Fix16;
#[doc(hidden)]
pub use kernels::{FixedCall, FixedOperation};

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
    /// negative speed negates the result. A speed of zero gives what the original does, and +2^15 wraps.
    Sgdk,
}

/// Where a kernel gets its speeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Speed<T = i16> {
    /// One raw speed for the whole batch.
    All(T),
    /// One for each vector, from a second input.
    Each,
}

impl<T: Into<i32>> Speed<T> {
    fn widened(self) -> Speed<i32> {
        if let Self::All(speed) = self { Speed::All(speed.into()) } else { Speed::Each }
    }
}

impl Method {
    /// Every method.
    pub const ALL: &[Self] = &[Self::Nearest, Self::Truncate, Self::Sgdk];

    /// Refuses vectors that it is not for.
    #[doc(hidden)]
    pub fn check(self, size: usize, bits: u8) -> Result<Self> {
        let cause = match (self, size, bits) {
            (Self::Sgdk, _, 32) => "the sgdk method is for 16 bits: use nearest or truncate in 32",
            (Self::Sgdk, 3, _) => {
                "the sgdk method is for 2D vectors: use nearest or truncate in 3D"
            }
            _ => return Ok(self),
        };
        Err(ErrorKind::Argument.because(cause))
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
