//! Compiles kernels for one device, once each.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::range::Digits;
use super::{check_alive, mapped, textures, wgpu};
use crate::error::{ErrorKind, Result};
use crate::kernel::call::Program;
use crate::shader::entry::Transfer;
use crate::shader::interface::{Interface, Resource};
use crate::shader::launch::WORKGROUP;

/// Binds kernels to your buffers and textures, on your device.
///
/// Binding checks its arguments, compiles the kernel if this is its first use, and returns a
/// [`Dispatch`](super::dispatch::Dispatch) to record on every frame. Nothing here submits, polls, reads
/// back or writes to a queue, and no optional feature or raised limit is needed.
///
/// Clones share one cache.
///
/// ```
/// # use sigmapack_gpu as sigmapack;
/// use sigmapack::Kernel;
/// use sigmapack::linalg::Layout;
/// use sigmapack::wgpu_31::{Dispatch, Pipelines, wgpu};
///
/// /// Once, as the level loads.
/// fn load(device: &wgpu::Device, [a, r]: [&wgpu::Buffer; 2], count: u32) -> sigmapack::Result<Dispatch> {
///     let (a, r) = (a.as_entire_buffer_binding(), r.as_entire_buffer_binding());
///     Pipelines::new(device).bind(&Kernel::closest_rotation(Layout::Mat3A), count, &[a], &[r])
/// }
///
/// /// On every frame.
/// fn draw(rotations: &Dispatch, encoder: &mut wgpu::CommandEncoder) {
///     rotations.record(&mut encoder.begin_compute_pass(&Default::default()));
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Pipelines {
    pub(super) device: wgpu::Device,
    pub(super) limits: wgpu::Limits,
    transfer: Transfer,
    by_source: Arc<Mutex<HashMap<String, Pipeline>>>,
    pub(super) digits: Arc<OnceLock<Digits>>,
}

#[derive(Clone, Debug)]
pub(super) struct Pipeline {
    pub compute: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
}

impl Pipelines {
    /// Makes an empty cache for `device`. Nothing is compiled yet.
    pub fn new(device: &wgpu::Device) -> Self {
        let software = device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        Self {
            device: device.clone(),
            limits: device.limits(),
            transfer: if software { Transfer::Uncoalesced } else { Transfer::Coalesced },
            by_source: Arc::default(),
            digits: Arc::default(),
        }
    }

    /// Chooses the form of the kernels that are bound from now on.
    ///
    /// The coalesced form passes packed 3×3 matrices through workgroup memory, so that a GPU can
    /// merge its accesses. It is the default on hardware, and `sigmapack bench` times both. Results
    /// are held to the same bounds, and other layouts and views have one form: their columns are wide
    /// loads already, or a tile would move bytes that are not the kernel's.
    #[must_use]
    pub fn coalesced(self, coalesced: bool) -> Self {
        Self {
            transfer: if coalesced { Transfer::Coalesced } else { Transfer::Uncoalesced },
            ..self
        }
    }

    /// How many pipelines have been compiled so far. If it grows during a frame, that frame has stalled.
    pub fn compiled(&self) -> usize {
        self.by_source.lock().unwrap_or_else(PoisonError::into_inner).len()
    }

    /// The pipeline that runs `program` on `interface`.
    pub(super) fn kernel(
        &self,
        id: &str,
        program: &Program,
        interface: &Interface,
    ) -> Result<Pipeline> {
        let fits =
            interface.workgroup_bytes() <= self.limits.max_compute_workgroup_storage_size as usize;
        let transfer = if fits { self.transfer } else { Transfer::Uncoalesced };
        self.on_interface(id, interface.shader(program, transfer), interface)
    }

    pub(super) fn on_interface(
        &self,
        id: &str,
        source: String,
        interface: &Interface,
    ) -> Result<Pipeline> {
        self.check_limits(id, &interface.resources)?;
        let resources = interface.resources.iter().copied().map(binding_type);
        let bindings: Vec<_> =
            [buffer_type(wgpu::BufferBindingType::Uniform)].into_iter().chain(resources).collect();
        let second = if interface.is_ranged { Some(&self.digits()?.layout) } else { None };
        Ok(self.compile(id, source, &bindings, second))
    }

    fn check_limits(&self, id: &str, resources: &[Resource]) -> Result<()> {
        let using = |wanted: fn(&&Resource) -> bool| resources.iter().filter(wanted).count();
        let buffers =
            using(|r| matches!(r, Resource::Buffer | Resource::ReadOnlyBuffer | Resource::Scratch));
        let textures = using(|r| matches!(r, Resource::Texture(texels) if texels.is_written));
        let limits = &self.limits;
        for (what, needed, allowed) in [
            ("invocations in a workgroup", WORKGROUP, limits.max_compute_invocations_per_workgroup),
            ("invocations in a workgroup's row", WORKGROUP, limits.max_compute_workgroup_size_x),
            ("workgroups in a dispatch", 1, limits.max_compute_workgroups_per_dimension),
            ("storage buffers", buffers, limits.max_storage_buffers_per_shader_stage),
            ("storage textures", textures, limits.max_storage_textures_per_shader_stage),
        ] {
            if needed > allowed as usize {
                return Err(ErrorKind::Limit.because(format!(
                    "{id} needs {needed} {what}, but the device's limits allow {allowed}"
                )));
            }
        }
        Ok(())
    }

    pub(super) fn compile(
        &self,
        label: &str,
        source: String,
        bindings: &[wgpu::BindingType],
        second_group: Option<&wgpu::BindGroupLayout>,
    ) -> Pipeline {
        let mut cache = self.by_source.lock().unwrap_or_else(PoisonError::into_inner);
        cache
            .entry(source)
            .or_insert_with_key(|source| self.create(label, source, bindings, second_group))
            .clone()
    }

    pub(super) fn layout(&self, bindings: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
        let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty,
            count: None,
        };
        let entries = &Vec::from_iter((0..).zip(bindings).map(entry));
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("sigmapack"),
            entries,
        })
    }

    pub(super) fn group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries = &Vec::from_iter(
            (0..)
                .zip(resources)
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }),
        );
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("sigmapack"),
            layout,
            entries,
        })
    }

    /// A uniform buffer, with any `other` usage.
    pub(super) fn uniform(
        &self,
        contents: &[u8],
        other: wgpu::BufferUsages,
    ) -> Result<wgpu::Buffer> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("sigmapack"),
            size: contents.len() as u64,
            usage: wgpu::BufferUsages::UNIFORM | other,
            mapped_at_creation: true,
        });
        check_alive(&self.device)?;
        mapped(buffer.get_mapped_range_mut(..))?.copy_from_slice(contents);
        buffer.unmap();
        Ok(buffer)
    }

    fn create(
        &self,
        label: &str,
        source: &str,
        bindings: &[wgpu::BindingType],
        second_group: Option<&wgpu::BindGroupLayout>,
    ) -> Pipeline {
        let (device, label) = (&self.device, Some(label));
        let layout = self.layout(bindings);
        let compute = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &[Some(&layout), second_group]
                    [..1 + usize::from(second_group.is_some())],
                immediate_size: 0,
            })),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            }),
            entry_point: Some("sp_main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                // Staged words are written before any result depends on them.
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Pipeline { compute, layout }
    }
}

pub(super) fn buffer_type(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

fn binding_type(resource: Resource) -> wgpu::BindingType {
    match resource {
        Resource::Texture(texels) => textures::binding_type(texels),
        _ => buffer_type(wgpu::BufferBindingType::Storage {
            read_only: resource == Resource::ReadOnlyBuffer,
        }),
    }
}
