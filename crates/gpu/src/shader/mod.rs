//! The function libraries as text, for your own shaders.
//!
//! ```
//! use sigmapack_gpu::shader::Library;
//!
//! let own = "fn rotation(f: mat3x3f) -> mat3x3f { return sp_mat3_closest_rotation(f); }";
//! let source = [Library::Linalg.wgsl(), own].concat();
//! ```

mod access;
#[doc(hidden)]
pub mod entry;
#[cfg(feature = "translate")]
mod export;
#[cfg(feature = "translate")]
mod hlsl;
#[doc(hidden)]
pub mod interface;
#[cfg(feature = "translate")]
mod language;
#[doc(hidden)]
pub mod launch;
mod library;
#[cfg(feature = "translate")]
mod msl;
#[cfg(feature = "translate")]
mod names;
#[cfg(feature = "translate")]
mod plain;
#[doc(hidden)]
pub mod reach;
#[doc(hidden)]
pub mod texels;
#[cfg(feature = "translate")]
mod translate;

#[cfg(feature = "translate")]
#[doc(hidden)]
pub use export::passes_json;
#[cfg(feature = "translate")]
pub use language::Language;
pub use library::{CODEC_ES_100, Library};
