//! The matrix operations, for one matrix.

mod continuity;
mod functions;
mod planar;
pub mod reproducible;
mod single;

pub use continuity::Continuity;
pub use functions::*;
pub use planar::*;
pub use single::Matrix;
#[doc(hidden)]
pub use single::run_on_one;
