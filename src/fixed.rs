//! Normalization, lengths and steering in 16- and 32-bit fixed point, with the same bits on every machine.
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

#[doc(inline)]
pub use sigmapack_cpu::fixed::*;
#[doc(inline)]
pub use sigmapack_gpu::fixed::{Components, Fix16, Method, Raw, Speed, divide, multiply};
