//! A kernel bound to its resources, ready to record.

use std::ops::Range;
use std::sync::Arc;

use super::passes::Passes;
use super::pipelines::{Pipeline, Pipelines, buffer_type};
use super::range::Ranges;
use super::wgpu;
use crate::error::{ErrorKind, Result};
use crate::kernel::Kernel;
use crate::points::Waves;
use crate::shader::interface::{Interface, Resource, Slot};
use crate::shader::launch::WORKGROUP;
use crate::shader::launch::{LAUNCH_WGSL, Launch};

const PREPARE_WGSL: &str = shader_text!("entry/prepare.wgsl");

/// A kernel bound to its buffers and textures. Make it once, and record it on every frame.
#[derive(Clone, Debug)]
pub struct Dispatch(Option<Bound>);

/// A kernel with passes has the first as its `step`.
#[derive(Clone, Debug)]
struct Bound {
    step: Step,
    grid: Grid,
    rest: Option<Passes>,
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
}

#[derive(Clone, Debug)]
enum Grid {
    Fixed([u32; 2], Arc<Ranges>),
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
        let Some(Bound { step: kernel, grid, rest }) = &self.0 else { return };
        match grid {
            Grid::Fixed([columns, rows], _) => {
                kernel.select(pass);
                pass.dispatch_workgroups(*columns, *rows, 1);
            }
            Grid::Indirect { prepare, launch } => {
                prepare.select(pass);
                pass.dispatch_workgroups(1, 1, 1);
                kernel.select(pass);
                match rest {
                    Some(_) => pass.dispatch_workgroups(1, 1, 1),
                    None => pass.dispatch_workgroups_indirect(launch, 0),
                }
            }
        }
        rest.iter().for_each(|rest| rest.record(pass, rest.count));
    }

    /// Adds the kernel to `pass` for these `items` alone, which may differ each time.
    ///
    /// The first call compiles a second form of the kernel. Later ones allocate nothing, and write to no
    /// buffer, so one pass may hold several ranges. This replaces bind groups 0 and 1.
    ///
    /// # Errors
    /// If the items are not among those that were bound, or their count is on the GPU; or if items share
    /// words or texels in pairs, and the range would part a pair. Nothing is recorded then.
    pub fn record_range(&self, pass: &mut wgpu::ComputePass<'_>, items: Range<u32>) -> Result<()> {
        match &self.0 {
            _ if items.start == items.end => Ok(()),
            Some(Bound { step, grid: Grid::Fixed(_, ranges), rest }) => {
                ranges.record(pass, &step.group, items.clone())?;
                rest.iter().for_each(|rest| rest.record(pass, items.end - items.start));
                Ok(())
            }
            Some(_) => Err(ErrorKind::Argument
                .because("a dispatch whose count is on the GPU cannot take a range")),
            None => Err(ErrorKind::Length
                .because(format!("{items:?} is not among the 0 items that were bound"))),
        }
    }
}

impl Step {
    pub fn select(&self, pass: &mut wgpu::ComputePass<'_>) {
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
        let mut launch = Launch {
            parameters: program.parameter_words(),
            group_items: (WORKGROUP * interface.items_per_invocation()) as u32,
            grid_limit: self.limits.max_compute_workgroups_per_dimension,
            ..launch
        };
        if !program.passes.is_empty() {
            (launch.parameters, launch.group_items) =
                (Waves::new(launch.count, launch.grid_limit).parameters(), u32::MAX);
        }
        if launch.grid()[1] > launch.grid_limit {
            return Err(ErrorKind::Limit.because(format!(
                "{}: {} items need more workgroups than this device allows: split the batch",
                kernel.id(),
                launch.count
            )));
        }
        let indirect = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT;
        let usage = if counts.is_some() { indirect } else { wgpu::BufferUsages::empty() };
        let uniform = self.uniform(bytemuck::bytes_of(&launch.words()), usage)?;
        let (step, interface, rest) = match &program.passes[..] {
            [] => (
                self.step(self.kernel(&kernel.id(), &program, &interface)?, &uniform, bound),
                interface,
                None,
            ),
            passes @ [first, ..] => {
                let rest =
                    self.passes(&kernel.id(), passes, &interface, &bound, &uniform, launch)?;
                (rest.first(), interface.of_pass(first).0, Some(rest))
            }
        };
        let grid = match counts {
            None => Grid::Fixed(launch.grid(), Ranges::new(self, kernel, interface, launch)),
            Some(counts) => {
                let counts = vec![wgpu::BindingResource::Buffer(counts)];
                let prepare = self.step(self.prepare(), &uniform, counts);
                Grid::Indirect { prepare, launch: uniform }
            }
        };
        Ok(Dispatch(Some(Bound { step, grid, rest })))
    }

    fn prepare(&self) -> Pipeline {
        let storage = |read_only| buffer_type(wgpu::BufferBindingType::Storage { read_only });
        self.compile(
            "prepare",
            [LAUNCH_WGSL, PREPARE_WGSL].concat(),
            &[false, true].map(storage),
            None,
        )
    }

    pub(super) fn step(
        &self,
        pipeline: Pipeline,
        launch: &wgpu::Buffer,
        resources: Vec<wgpu::BindingResource<'_>>,
    ) -> Step {
        let group =
            self.group(&pipeline.layout, [launch.as_entire_binding()].into_iter().chain(resources));
        Step { pipeline: pipeline.compute, group }
    }
}
