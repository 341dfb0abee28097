//! The function libraries as text, for your own shaders.
//!
//! ```
//! use sigmapack_gpu::shader::Library;
//!
//! let own = "fn rotation(f: mat3x3f) -> mat3x3f { return sp_mat3_closest_rotation(f); }";
//! let source = [Library::Linalg.wgsl(), own].concat();
//! ```

mod access;
pub mod entry;
#[cfg(feature = "translate")]
mod export;
#[cfg(feature = "translate")]
mod hlsl;
pub mod interface;
#[cfg(feature = "translate")]
mod language;
pub mod launch;
mod library;
#[cfg(feature = "translate")]
mod msl;
#[cfg(feature = "translate")]
mod names;
#[cfg(feature = "translate")]
mod plain;
pub mod reach;
pub mod texels;
#[cfg(feature = "translate")]
mod translate;

#[cfg(feature = "translate")]
#[doc(hidden)]
pub use export::passes_json;
#[cfg(feature = "translate")]
pub use language::Language;
pub use library::{CODEC_ES_100, Library};
