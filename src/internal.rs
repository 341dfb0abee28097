//! What the command, the Python module and the conformance page take from this crate beyond its API.
//! It may change in any release. Nothing else in the crate is hidden.

pub use crate::codec::narrow::narrow_for;
pub use crate::kernel::signature::{scalar_bytes, scalar_value};
#[cfg(feature = "translate")]
pub use crate::shader::export::kernel_source;

pub mod catalogue {
    pub use crate::catalogue::*;
}

#[cfg(feature = "conformance")]
pub mod conformance {
    pub use crate::conformance::pattern::select;
    pub use crate::conformance::suite::run_until;
}

#[cfg(feature = "raster")]
pub mod files {
    pub use crate::files::*;
}

#[cfg(feature = "raster")]
pub mod raster {
    pub use crate::raster::*;
}

#[cfg(feature = "report")]
pub mod report {
    pub use crate::report::*;
}
