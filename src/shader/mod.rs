//! The function libraries as text, for your own shaders.
//!
//! ```
//! use sigmapack::shader::Library;
//!
//! let own = "fn rotation(f: mat3x3f) -> mat3x3f { return sp_mat3_closest_rotation(f); }";
//! let source = [Library::Linalg.wgsl(), own].concat();
//! ```

pub(crate) mod entry;
pub(crate) mod launch;
pub(crate) mod library;
#[cfg(feature = "translate")]
mod translate;

pub use library::Library;
#[cfg(feature = "translate")]
pub use translate::Language;
