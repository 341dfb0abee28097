//! The function libraries as text, for your own shaders.
//!
//! ```
//! use sigmapack::shader::Library;
//!
//! let own = "fn rotation(f: mat3x3f) -> mat3x3f { return sp_mat3_closest_rotation(f); }";
//! let source = [Library::Linalg.wgsl(), own].concat();
//! ```

mod access;
pub(crate) mod entry;
#[cfg(feature = "translate")]
pub(crate) mod export;
pub(crate) mod interface;
#[cfg(feature = "translate")]
mod language;
pub(crate) mod launch;
pub(crate) mod library;
#[cfg(all(test, feature = "batch"))]
mod tests;
#[cfg(feature = "translate")]
mod translate;

#[cfg(feature = "translate")]
pub use language::Language;
pub use library::Library;
