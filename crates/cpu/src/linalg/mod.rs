//! The matrix twins, and their forms for one matrix.

mod decompose;
mod dispatch;
mod functions;
mod gradients;
pub(crate) mod math;
pub mod reproducible;
mod single;
mod tensors;
mod twins;

pub(crate) use dispatch::{one, twin};
#[doc(hidden)]
pub use dispatch::{one_on, one_unfused};
pub use functions::*;
pub use single::Matrix;
