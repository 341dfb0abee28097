//! The libraries in other shading languages, through naga.

use std::fmt;
use std::str::FromStr;

use naga::back::{glsl, hlsl, msl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::library::Library;
use crate::error::{Error, ErrorKind, Result, by_name};

/// naga writes GLSL only for an entry point. This one is cut off again.
const EMPTY_ENTRY: &str = "\n@fragment fn sp_main() {}";

/// A shading language. It displays and parses as `wgsl`, `glsl-es`, `glsl`, `hlsl` or `msl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// The source itself, with its comments.
    Wgsl,
    /// GLSL ES 3.00, as in WebGL 2.
    GlslEs,
    /// GLSL 3.30 and later.
    Glsl,
    /// HLSL for shader model 5.0 and later.
    Hlsl,
    /// The Metal Shading Language.
    Msl,
}

impl Language {
    /// Every language.
    pub const ALL: &[Self] = &[Self::Wgsl, Self::GlslEs, Self::Glsl, Self::Hlsl, Self::Msl];
}

impl Library {
    /// The library as text to include in a shader: the same names, no `#version` and no `main`.
    ///
    /// # Errors
    /// If naga cannot translate it.
    pub fn translate(self, language: Language) -> Result<String> {
        let body = match language {
            Language::Wgsl => return Ok(self.wgsl().into()),
            Language::GlslEs => self.glsl(glsl::Version::new_gles(300))?,
            Language::Glsl => self.glsl(glsl::Version::Desktop(330))?,
            Language::Hlsl => self.hlsl()?,
            Language::Msl => self.msl()?,
        };
        let version = env!("CARGO_PKG_VERSION");
        Ok(format!(
            "// sigmapack {version}, `{self}` as {language}. MIT OR Apache-2.0.\n\
             // Generated from the WGSL, where each function is documented.\n{}\n",
            // naga's helpers for division and the like would clash between two libraries.
            body.trim().replace("naga_", &format!("sp_impl_{self}_")),
        ))
    }

    fn module(self, entry: &str) -> Result<(naga::Module, ModuleInfo)> {
        let module =
            naga::front::wgsl::parse_str(&[self.wgsl(), entry].concat()).map_err(failed)?;
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
        let info = validator.validate(&module).map_err(failed)?;
        Ok((module, info))
    }

    fn glsl(self, version: glsl::Version) -> Result<String> {
        let (module, info) = self.module(EMPTY_ENTRY)?;
        let options = glsl::Options { version, ..Default::default() };
        let entry = glsl::PipelineOptions {
            shader_stage: naga::ShaderStage::Fragment,
            entry_point: "sp_main".into(),
            multiview: None,
        };
        let mut text = String::new();
        glsl::Writer::new(&mut text, &module, &info, &options, &entry, Default::default())
            .and_then(|mut writer| writer.write())
            .map_err(failed)?;
        let lines = text.lines().skip(1).take_while(|line| !line.starts_with("void main("));
        Ok(lines.collect::<Vec<_>>().join("\n"))
    }

    fn hlsl(self) -> Result<String> {
        let (module, info) = self.module("")?;
        let options = hlsl::Options {
            shader_model: hlsl::ShaderModel::V5_0,
            force_loop_bounding: false,
            ..Default::default()
        };
        let mut text = String::new();
        hlsl::Writer::new(&mut text, &options, &Default::default())
            .write(&module, &info, None)
            .map_err(failed)?;
        Ok(text)
    }

    fn msl(self) -> Result<String> {
        let (module, info) = self.module("")?;
        let options = msl::Options { force_loop_bounding: false, ..Default::default() };
        Ok(msl::write_string(&module, &info, &options, &Default::default()).map_err(failed)?.0)
    }
}

fn failed(cause: impl fmt::Display) -> Error {
    ErrorKind::Shader.because(format!("cannot translate the library: {cause}"))
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Wgsl => "wgsl",
            Self::GlslEs => "glsl-es",
            Self::Glsl => "glsl",
            Self::Hlsl => "hlsl",
            Self::Msl => "msl",
        })
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name("language", Self::ALL, name)
    }
}
