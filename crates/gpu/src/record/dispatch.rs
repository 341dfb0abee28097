//! A kernel bound to its resources, ready to record.

use super::pipelines::{Pipeline, Pipelines, buffer_type};
use super::{mapped, wgpu};
use crate::error::{ErrorKind, Result};
use crate::kernel::Kernel;
use crate::shader::interface::{Interface, Resource, Slot};
use crate::shader::launch::WORKGROUP;
use crate::shader::launch::{LAUNCH_WGSL, Launch};

const PREPARE_WGSL: &str = shader_text!("entry/prepare.wgsl");

/// A kernel bound to its buffers and textures. Make it once, and record it on every frame.
#[derive(Clone, Debug)]
pub struct Dispatch(Option<(Step, Grid)>);

#[derive(Clone, Debug)]
struct Step {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
}

#[derive(Clone, Debug)]
enum Grid {
    Fixed([u32; 2]),
    /// `prepare` turns a count on the GPU into the workgroups at the start of `launch`.
    Indirect {
        prepare: Step,
        launch: wgpu::Buffer,
    },
}

impl Dispatch {
    /// Adds the kernel to `pass`. It allocates nothing.
    ///
    /// This replaces the pass's pipeline and its bind group 0, so set yours again afterwards.
    pub fn record(&self, pass: &mut wgpu::ComputePass<'_>) {
        let Some((kernel, grid)) = &self.0 else { return };
        match grid {
            Grid::Fixed([columns, rows]) => {
                kernel.select(pass);
                pass.dispatch_workgroups(*columns, *rows, 1);
            }
            Grid::Indirect { prepare, launch } => {
                prepare.select(pass);
                pass.dispatch_workgroups(1, 1, 1);
                kernel.select(pass);
                pass.dispatch_workgroups_indirect(launch, 0);
            }
        }
    }
}

impl Step {
    fn select(&self, pass: &mut wgpu::ComputePass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
    }
}

/// A kernel's ports and what they are bound to, already checked.
#[derive(Default)]
pub(super) struct Attachments<'a> {
    interface: Interface,
    bound: Vec<wgpu::BindingResource<'a>>,
}

impl<'a> Attachments<'a> {
    /// Adds a resource, and its `ports`, each with its offset there.
    pub fn add(
        &mut self,
        kernel: &Kernel,
        ports: impl IntoIterator<Item = (usize, usize)>,
        kind: Resource,
        bound: wgpu::BindingResource<'a>,
    ) {
        for (port, offset) in ports {
            let (mut placement, is_output) =
                (kernel.placements[port], kernel.signature().is_output(port));
            placement.offset = offset;
            self.interface.slots.push(Slot { placement, resource: self.bound.len(), is_output });
        }
        self.interface.resources.push(kind);
        self.bound.push(bound);
    }
}

impl Pipelines {
    /// `launch` gives the count and any region. With `counts`, the count is a capacity, and the
    /// true one is the word of that range which `launch` names.
    pub(super) fn dispatch(
        &self,
        kernel: &Kernel,
        launch: Launch,
        Attachments { interface, bound }: Attachments<'_>,
        counts: Option<wgpu::BufferBinding<'_>>,
    ) -> Result<Dispatch> {
        if launch.count == 0 {
            return Ok(Dispatch(None));
        }
        let program = kernel.program();
        let pipeline = self.kernel(&kernel.id(), &program, &interface)?;
        let launch = Launch {
            parameters: program.parameter_words(),
            group_items: (WORKGROUP * interface.items_per_invocation()) as u32,
            grid_limit: self.limits.max_compute_workgroups_per_dimension,
            ..launch
        };
        if launch.grid()[1] > launch.grid_limit {
            return Err(ErrorKind::Limit.because(format!(
                "{}: {} items need more workgroups than this device allows: split the batch",
                kernel.id(),
                launch.count
            )));
        }
        let uniform = self.launch_buffer(&launch, counts.is_some())?;
        let step = self.step(pipeline, &uniform, bound);
        let grid = match counts {
            None => Grid::Fixed(launch.grid()),
            Some(counts) => {
                let counts = vec![wgpu::BindingResource::Buffer(counts)];
                let prepare = self.step(self.prepare(), &uniform, counts);
                Grid::Indirect { prepare, launch: uniform }
            }
        };
        Ok(Dispatch(Some((step, grid))))
    }

    fn prepare(&self) -> Pipeline {
        let storage = |read_only| buffer_type(wgpu::BufferBindingType::Storage { read_only });
        self.compile("prepare", [LAUNCH_WGSL, PREPARE_WGSL].concat(), &[false, true].map(storage))
    }

    fn launch_buffer(&self, launch: &Launch, indirect: bool) -> Result<wgpu::Buffer> {
        use wgpu::BufferUsages as Usage;
        let words = launch.words();
        let written = if indirect { Usage::STORAGE | Usage::INDIRECT } else { Usage::empty() };
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("sigmapack launch"),
            size: size_of_val(&words) as u64,
            usage: Usage::UNIFORM | written,
            mapped_at_creation: true,
        });
        mapped(buffer.get_mapped_range_mut(..))?.copy_from_slice(bytemuck::bytes_of(&words));
        buffer.unmap();
        Ok(buffer)
    }

    fn step(
        &self,
        pipeline: Pipeline,
        launch: &wgpu::Buffer,
        resources: Vec<wgpu::BindingResource<'_>>,
    ) -> Step {
        let entries: Vec<_> = (0..)
            .zip([launch.as_entire_binding()].into_iter().chain(resources))
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("sigmapack"),
            layout: &pipeline.layout,
            entries: &entries,
        });
        Step { pipeline: pipeline.compute, group }
    }
}
