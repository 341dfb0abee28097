//! The shading languages, and naga's way to each.

use std::fmt;
use std::str::FromStr;

use naga::back::{glsl, hlsl, msl};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Module, ResourceBinding, StorageAccess};

use crate::error::{Error, ErrorKind, Result, by_name};

/// A language to export to. It displays and parses as `wgsl`, `glsl-es`, `glsl`, `hlsl`, `msl`, `cpp`
/// or `godot`, and `unity` parses as HLSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// The source itself, with its comments.
    Wgsl,
    /// GLSL ES 3.00, as in WebGL 2.
    GlslEs,
    /// GLSL 3.30 and later.
    Glsl,
    /// HLSL for shader model 5.0 and later, as in Unity.
    Hlsl,
    /// The Metal Shading Language.
    Msl,
    /// A header for C++17, CUDA and HIP. Libraries alone have this form.
    Cpp,
    /// Godot 4's shading language. Libraries alone have this form.
    Godot,
}

impl Language {
    /// Every language.
    pub const ALL: &[Self] =
        &[Self::Wgsl, Self::GlslEs, Self::Glsl, Self::Hlsl, Self::Msl, Self::Cpp, Self::Godot];

    /// `wgsl` in this language. Each binding keeps its number.
    ///
    /// With an entry point that computes, what it does not use is left out. GLSL needs one of
    /// some stage, and has the lowest version that the stage allows. Workgroup memory is not cleared, as
    /// every kernel writes what it reads.
    #[doc(hidden)]
    pub fn write(self, wgsl: &str) -> Result<String> {
        let (mut module, mut info) = parse(wgsl)?;
        let computes =
            module.entry_points.iter().any(|entry| entry.stage == naga::ShaderStage::Compute);
        if computes {
            naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
            info = validate(&module)?;
        }
        match self {
            Self::Wgsl => Ok(wgsl.into()),
            Self::GlslEs => write_glsl(
                &module,
                &info,
                glsl::Version::new_gles(if computes { 310 } else { 300 }),
            ),
            Self::Glsl => {
                write_glsl(&module, &info, glsl::Version::Desktop(if computes { 430 } else { 330 }))
            }
            Self::Hlsl => write_hlsl(&module, &info)
                .map(|text| text.lines().filter_map(super::hlsl::mend).collect()),
            Self::Msl => write_msl(&module, &info),
            Self::Cpp | Self::Godot => Err(ErrorKind::Argument.because(format!(
                "a kernel has no form in {self}: export its library, and call the function"
            ))),
        }
    }
}

pub(super) fn parse(wgsl: &str) -> Result<(Module, ModuleInfo)> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(failed)?;
    validate(&module).map(|info| (module, info))
}

fn validate(module: &Module) -> Result<ModuleInfo> {
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(module).map_err(failed)
}

/// Each bound variable, and whether it is written.
fn bindings(module: &Module) -> impl Iterator<Item = (ResourceBinding, bool)> {
    module.global_variables.iter().filter_map(|(_, variable)| {
        let is_written = matches!(variable.space, AddressSpace::Storage { access } if access.contains(StorageAccess::STORE));
        Some((variable.binding?, is_written))
    })
}

fn write_glsl(module: &Module, info: &ModuleInfo, version: glsl::Version) -> Result<String> {
    let binding_map = bindings(module).map(|(at, _)| (at, at.binding as u8)).collect();
    let options = glsl::Options {
        version,
        binding_map,
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    let naga::EntryPoint { name, stage, .. } = &module.entry_points[0];
    let entry =
        glsl::PipelineOptions { shader_stage: *stage, entry_point: name.clone(), multiview: None };
    let mut text = String::new();
    glsl::Writer::new(&mut text, module, info, &options, &entry, Default::default())
        .and_then(|mut writer| writer.write())
        .map_err(failed)?;
    Ok(text)
}

fn write_hlsl(module: &Module, info: &ModuleInfo) -> Result<String> {
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V5_0,
        force_loop_bounding: false,
        restrict_indexing: false,
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &options, &Default::default())
        .write(module, info, None)
        .map_err(failed)?;
    Ok(text)
}

fn write_msl(module: &Module, info: &ModuleInfo) -> Result<String> {
    let target = |(at, mutable): (ResourceBinding, bool)| {
        (at, msl::BindTarget { buffer: Some(at.binding as u8), mutable, ..Default::default() })
    };
    let resources = msl::EntryPointResources {
        resources: bindings(module).map(target).collect(),
        sizes_buffer: Some(bindings(module).count() as u8),
        ..Default::default()
    };
    let per_entry_point_map =
        module.entry_points.iter().map(|entry| (entry.name.clone(), resources.clone())).collect();
    let options = msl::Options {
        per_entry_point_map,
        force_loop_bounding: false,
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    let (text, _) =
        msl::write_string(module, info, &options, &Default::default()).map_err(failed)?;
    Ok(super::msl::self_contained(&text, module))
}

fn failed(cause: impl fmt::Display) -> Error {
    ErrorKind::Shader.because(format!("cannot translate the shader: {cause}"))
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Wgsl => "wgsl",
            Self::GlslEs => "glsl-es",
            Self::Glsl => "glsl",
            Self::Hlsl => "hlsl",
            Self::Msl => "msl",
            Self::Cpp => "cpp",
            Self::Godot => "godot",
        })
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.trim().eq_ignore_ascii_case("unity") {
            true => Ok(Self::Hlsl),
            false => by_name("language", Self::ALL, name),
        }
    }
}
