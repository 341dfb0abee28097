//! Runs a caller's own compute shader once.

use std::collections::BTreeMap;

use wgpu::util::{BufferInitDescriptor, DeviceExt, TextureDataOrder};

use super::{mapped, texture_descriptor, wgpu};
use crate::executor::{Bound, Shader, TEXEL_FORMATS};
use sigmapack_gpu::Result;

/// In the order of their names.
const FORMATS: [wgpu::TextureFormat; TEXEL_FORMATS.len()] = {
    use wgpu::TextureFormat::*;
    [
        Rgba8Unorm,
        Rgba8Uint,
        R32Float,
        Rg32Float,
        Rgba32Float,
        R32Uint,
        Rg32Uint,
        Rgba32Uint,
        R32Sint,
        Rg32Sint,
        Rgba32Sint,
    ]
};

enum Resource {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

/// A copy of a binding, with the bytes in a row and those from one row to the next.
pub(super) struct Readback(wgpu::Buffer, [usize; 2]);

pub(super) fn submit(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    shader: &Shader<'_>,
) -> Vec<Readback> {
    let source = wgpu::ShaderSource::Wgsl(shader.wgsl.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(shader.entry_point),
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: Some(shader.entry_point),
        compilation_options: wgpu::PipelineCompilationOptions {
            constants: shader.constants,
            ..Default::default()
        },
        cache: None,
    });
    let resources = Vec::from_iter(
        shader.bindings.iter().map(|(_, bound, bytes)| create(device, queue, *bound, bytes)),
    );
    let mut groups = BTreeMap::<u32, Vec<_>>::new();
    for (&((group, binding), ..), resource) in shader.bindings.iter().zip(&resources) {
        let resource = match resource {
            Resource::Buffer(buffer) => buffer.as_entire_binding(),
            Resource::Texture(view) => wgpu::BindingResource::TextureView(view),
            Resource::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        };
        groups.entry(group).or_default().push(wgpu::BindGroupEntry { binding, resource });
    }

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    for (&group, entries) in &groups {
        let layout = &pipeline.get_bind_group_layout(group);
        pass.set_bind_group(
            group,
            &device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
            &[],
        );
    }
    pass.dispatch_workgroups(shader.workgroups[0], shader.workgroups[1], shader.workgroups[2]);
    drop(pass);
    let lengths = shader.bindings.iter().map(|(.., bytes)| bytes.len());
    let readbacks = resources
        .iter()
        .zip(lengths)
        .map(|(resource, length)| copy(device, &mut encoder, resource, length));
    let readbacks = readbacks.collect();
    queue.submit([encoder.finish()]);
    readbacks
}

fn create(device: &wgpu::Device, queue: &wgpu::Queue, bound: Bound, contents: &[u8]) -> Resource {
    use wgpu::{BufferUsages, FilterMode, TextureUsages};
    match bound {
        Bound::Buffer => {
            let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_SRC;
            Resource::Buffer(device.create_buffer_init(&BufferInitDescriptor {
                label: None,
                contents,
                usage,
            }))
        }
        Bound::Texture { format, size: [width, height], is_storage } => {
            let format =
                FORMATS[TEXEL_FORMATS.iter().position(|known| known.0 == format).unwrap_or(0)];
            let usage = if is_storage {
                TextureUsages::STORAGE_BINDING
            } else {
                TextureUsages::TEXTURE_BINDING
            };
            let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
            let descriptor = texture_descriptor(size, format, usage | TextureUsages::COPY_SRC);
            let texture = device.create_texture_with_data(
                queue,
                &descriptor,
                TextureDataOrder::LayerMajor,
                contents,
            );
            Resource::Texture(texture.create_view(&Default::default()))
        }
        Bound::Sampler { is_linear } => {
            let filter = if is_linear { FilterMode::Linear } else { FilterMode::Nearest };
            Resource::Sampler(device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            }))
        }
    }
}

fn copy(
    device: &wgpu::Device,
    encoder: &mut wgpu::CommandEncoder,
    resource: &Resource,
    length: usize,
) -> Readback {
    let rows = if let Resource::Texture(view) = resource {
        view.texture().height().max(1) as usize
    } else {
        1
    };
    let pitch =
        (length / rows).max(1).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
    let (size, usage) =
        ((rows * pitch) as u64, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    });
    match resource {
        Resource::Buffer(from) => encoder.copy_buffer_to_buffer(from, 0, &buffer, 0, from.size()),
        Resource::Texture(view) => {
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(pitch as u32),
                ..Default::default()
            };
            let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            encoder.copy_texture_to_buffer(
                view.texture().as_image_copy(),
                to,
                view.texture().size(),
            );
        }
        Resource::Sampler(_) => {}
    }
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
    Readback(buffer, [length / rows, pitch])
}

impl Readback {
    /// Once the device has finished.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        let Self(buffer, [row, pitch]) = self;
        Ok(mapped(buffer.get_mapped_range(..))?
            .chunks(*pitch)
            .flat_map(|line| &line[..*row])
            .copied()
            .collect())
    }
}
