//! A shader as its driver gets it: naga's translation, with the options that wgpu gives naga.

use anyhow::Result;
use naga::back::pipeline_constants::process_overrides;
use naga::back::{glsl, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::ModuleInfo;
use naga::{Module, ShaderStage};
use sigmapack_batch::Info;
use sigmapack_gpu::shader::Language;

use crate::conformance::types::validate;

type Writer = fn(&Module, &ModuleInfo, &Info) -> Result<Vec<u8>>;

/// Each file's extension and contents. A browser and the CPU have none.
pub(super) fn translations(wgsl: &str, device: &Info) -> Result<Vec<(String, Vec<u8>)>> {
    let whole = |language: Language, extension: &str| {
        Ok(vec![(extension.into(), language.write(wgsl)?.into())])
    };
    let (write, extension): (Writer, _) = match &*device.backend {
        "vulkan" => (spirv, "spv"),
        "gl" => (gl, "glsl"),
        "dx12" => return whole(Language::Hlsl, "hlsl"),
        "metal" => return whole(Language::Msl, "metal"),
        _ => return Ok(Vec::new()),
    };
    let (module, info) = validate(wgsl)?;
    let translate = |entry: &naga::EntryPoint| {
        let (module, info) = process_overrides(
            &module,
            &info,
            Some((entry.stage, &entry.name)),
            &Default::default(),
        )?;
        let stage = match entry.stage {
            ShaderStage::Vertex => "vert.",
            ShaderStage::Fragment => "frag.",
            _ => "",
        };
        Ok(([stage, extension].concat(), write(&module, &info, device)?))
    };
    module.entry_points.iter().map(translate).collect()
}

fn spirv(module: &Module, info: &ModuleInfo, device: &Info) -> Result<Vec<u8>> {
    let unless_robust =
        if device.is_robust { BoundsCheckPolicy::Unchecked } else { BoundsCheckPolicy::Restrict };
    let options = spv::Options {
        lang_version: (1, [0, 3, 5, 6][version(device).1.min(3) as usize]),
        flags: spv::WriterFlags::LABEL_VARYINGS | spv::WriterFlags::FORCE_POINT_SIZE,
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            buffer: unless_robust,
            image_load: unless_robust,
            binding_array: BoundsCheckPolicy::Unchecked,
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        ..Default::default()
    };
    let naga::EntryPoint { name, stage, .. } = &module.entry_points[0];
    let entry = spv::PipelineOptions { shader_stage: *stage, entry_point: name.clone() };
    Ok(bytemuck::cast_slice(&spv::write_vec(module, info, &options, Some(&entry))?).into())
}

fn gl(module: &Module, info: &ModuleInfo, device: &Info) -> Result<Vec<u8>> {
    let (major, minor) = version(device);
    let (number, is_embedded) = (
        100 * major + 10 * minor,
        device.api_version.as_ref().is_some_and(|it| it.starts_with("ES")),
    );
    // Uniforms, buffers and textures are each numbered from zero.
    let mut kinds = Vec::new();
    let bound = module
        .global_variables
        .iter()
        .filter_map(|(_, it)| Some((it.binding?, std::mem::discriminant(&it.space))));
    let mut bound = Vec::from_iter(bound);
    bound.sort_by_key(|(place, _)| *place);
    let slot = |(place, kind)| {
        kinds.push(kind);
        (place, kinds.iter().filter(|&&other| other == kind).count() as u8 - 1)
    };
    let options = glsl::Options {
        version: if is_embedded {
            glsl::Version::new_gles(number)
        } else {
            glsl::Version::Desktop(number.min(450))
        },
        writer_flags: glsl::WriterFlags::ADJUST_COORDINATE_SPACE
            | glsl::WriterFlags::FORCE_POINT_SIZE,
        binding_map: bound.into_iter().map(slot).collect(),
        zero_initialize_workgroup_memory: false,
    };
    let image_load = if is_embedded {
        BoundsCheckPolicy::Unchecked
    } else {
        BoundsCheckPolicy::ReadZeroSkipWrite
    };
    let naga::EntryPoint { name, stage, .. } = &module.entry_points[0];
    let entry =
        glsl::PipelineOptions { shader_stage: *stage, entry_point: name.clone(), multiview: None };
    let mut text = String::new();
    glsl::Writer::new(
        &mut text,
        module,
        info,
        &options,
        &entry,
        BoundsCheckPolicies { image_load, ..Default::default() },
    )?
    .write()?;
    Ok(text.into())
}

/// The first two numbers of the API's.
fn version(device: &Info) -> (u16, u16) {
    let text = device.api_version.as_deref().unwrap_or_default();
    let mut numbers = text.split([' ', '.']).filter_map(|part| part.parse().ok());
    (numbers.next().unwrap_or(1), numbers.next().unwrap_or(0))
}
