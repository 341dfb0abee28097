//! The matrix twins, and their forms for one matrix.

mod decompose;
mod dispatch;
mod functions;
mod math;
pub mod reproducible;
mod single;
mod twins;

#[doc(hidden)]
pub use dispatch::one_on;
pub(crate) use dispatch::{one, twin};
pub use functions::*;
pub use single::Matrix;
