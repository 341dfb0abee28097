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
pub(crate) mod cases32;
mod fix16;
mod kernel;
pub(crate) mod length;
mod normalize32;
mod reference;
#[cfg(test)]
mod tests;
mod twin;

use std::fmt;
use std::str::FromStr;

pub use fix16::Fix16;
pub use length::{length_vec2, length_vec3, length32_vec2, length32_vec3};
pub use normalize32::{Speed32, normalize32_vec2, normalize32_vec3};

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

impl Method {
    /// Every method.
    pub const ALL: &[Self] = &[Self::Nearest, Self::Truncate, Self::Sgdk];

    fn in_space(self) -> Result<Self> {
        match self {
            Self::Sgdk => Err(ErrorKind::Argument
                .because("the sgdk method is for 2D vectors: use nearest or truncate in 3D")),
            exact => Ok(exact),
        }
    }
}

/// Normalizes one 2D vector. For many, [`Kernel::normalize_vec2`](crate::Kernel::normalize_vec2)
/// is much faster.
pub fn normalize_vec2(vector: [i16; 2], speed: i16, method: Method) -> [i16; 2] {
    reference::normalize(method, vector, speed)
}

/// Normalizes one 3D vector.
///
/// # Errors
/// If `method` is [`Method::Sgdk`].
pub fn normalize_vec3(vector: [i16; 3], speed: i16, method: Method) -> Result<[i16; 3]> {
    Ok(reference::normalize(method.in_space()?, vector, speed))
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
