//! The function libraries' text.

use std::fmt;
use std::str::FromStr;

use super::reach::{declares, reached};
use crate::error::{Error, ErrorKind, Result, by_name};

/// `e4m11` for WebGL 1, in GLSL ES 1.00.
pub const CODEC_ES_100: &str = shader_text!("codec_es100.glsl");

/// A file of shader functions. It displays and parses as `linalg`, `codec` or `fixed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Library {
    /// SVD, polar and eigen decompositions, inverses, functions of tensors, and their derivatives.
    Linalg,
    /// 16-bit formats in RGBA8 texels, rasters, and directions.
    Codec,
    /// Normalization, lengths, steering and arithmetic in fixed point.
    Fixed,
}

impl Library {
    /// Every library.
    pub const ALL: &[Self] = &[Self::Linalg, Self::Codec, Self::Fixed];

    /// Plain WGSL with no bindings, entry points or directives. Every name starts with `sp_`,
    /// `Sp` or `SP_`, so libraries can be joined to each other and to your code.
    pub const fn wgsl(self) -> &'static str {
        match self {
            Self::Linalg => shader_text!(
                "linalg/numbers.wgsl",
                "linalg/svd.wgsl",
                "linalg/rotation.wgsl",
                "linalg/eigen.wgsl",
                "linalg/inverse.wgsl",
                "linalg/transform.wgsl",
                "linalg/tensors.wgsl",
                "linalg/strain.wgsl",
                "linalg/gradients.wgsl",
                "linalg/points.wgsl",
                "linalg/jacobi.wgsl",
                "linalg/reproducible.wgsl",
            ),
            Self::Codec => shader_text!(
                "codec.wgsl",
                "codec_raster.wgsl",
                "codec_directions.wgsl",
                "codec_stochastic.wgsl"
            ),
            Self::Fixed => shader_text!("fixed.wgsl", "fixed_steering.wgsl"),
        }
    }

    /// The part of [`wgsl`](Self::wgsl) that these functions, structs or constants need. It compiles in a
    /// fraction of the time.
    ///
    /// # Errors
    /// If the library lacks one of the `names`.
    pub fn only(self, names: &[&str]) -> Result<String> {
        let Some(name) = names.iter().find(|name| !declares(self.wgsl(), name)) else {
            return Ok(reached(self.wgsl(), names));
        };
        let hint = match Self::ALL.iter().find(|other| declares(other.wgsl(), name)) {
            Some(other) => format!("that is in {other}"),
            None => "give whole WGSL names, such as sp_mat3_svd".into(),
        };
        Err(ErrorKind::Argument.because(format!("{self} has no {name:?}: {hint}")))
    }
}

impl fmt::Display for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Linalg => "linalg",
            Self::Codec => "codec",
            Self::Fixed => "fixed",
        })
    }
}

impl FromStr for Library {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name("library", Self::ALL, name)
    }
}
