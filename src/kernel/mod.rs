//! What a kernel is: a signature, a view of each port, three forms and their bounds. Nothing here
//! runs one.

pub(crate) mod bounds;
pub(crate) mod case;
pub(crate) mod description;
mod handle;
pub(crate) mod order;
pub(crate) mod placement;
pub(crate) mod route;
pub(crate) mod sharing;
pub(crate) mod signature;
pub(crate) mod view;

pub use handle::Kernel;
