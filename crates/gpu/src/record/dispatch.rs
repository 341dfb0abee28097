//! A kernel bound to its resources, ready to record.

use std::ops::Range;
use std::sync::Arc;

use super::passes::Passes;
use super::pipelines::{Pipeline, Pipelines, buffer_type};
use super::range::Ranges;
use super::wgpu;
use crate::error::{ErrorKind, Result};
use crate::kernel::Kernel;
use crate::shader::interface::{Interface, Resource, Slot};
use crate::shader::launch::{LAUNCH_WGSL, Launch};

const HAS_NO_RANGE: &str = "a dispatch whose count is on the GPU cannot take a range";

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
    kernel: Kernel,
    launch: wgpu::Buffer,
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
}

#[derive(Clone, Debug)]
enum Grid {
    Fixed([u32; 2], Arc<Ranges>),
    /// This step turns a count on the GPU into the workgroups at the start of the launch.
    Indirect(Step),
}

impl Dispatch {
    /// Adds the kernel to `pass`. It allocates nothing.
    ///
    /// This replaces the pass's pipeline and its bind group 0, so set yours again afterwards.
    pub fn record(&self, pass: &mut wgpu::ComputePass<'_>) {
        let Some(Bound { step: kernel, grid, rest, launch, .. }) = &self.0 else { return };
        match grid {
            Grid::Fixed([columns, rows], _) => {
                kernel.select(pass);
                pass.dispatch_workgroups(*columns, *rows, 1);
            }
            Grid::Indirect(prepare) => {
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
    /// It needs a second form of the kernel, which the first call compiles unless
    /// [`prepare_ranges`](Self::prepare_ranges) has. Then it allocates nothing, and writes to no buffer, so one pass may hold several
    /// ranges. This replaces bind groups 0 and 1.
    ///
    /// # Errors
    /// If the items are not among those that were bound, or their count is on the GPU; or if the range
    /// would part two items that share a texel. Nothing is recorded then.
    pub fn record_range(&self, pass: &mut wgpu::ComputePass<'_>, items: Range<u32>) -> Result<()> {
        match &self.0 {
            _ if items.start == items.end => Ok(()),
            Some(Bound { step, grid: Grid::Fixed(_, ranges), rest, .. }) => {
                ranges.record(pass, &step.group, items.clone())?;
                rest.iter().for_each(|rest| rest.record(pass, items.end - items.start));
                Ok(())
            }
            Some(_) => Err(ErrorKind::Argument.because(HAS_NO_RANGE)),
            None => Err(ErrorKind::Length
                .because(format!("{items:?} is not among the 0 items that were bound"))),
        }
    }

    /// Compiles what [`record_range`](Self::record_range) needs, so that no frame has to.
    ///
    /// # Errors
    /// If the count is on the GPU, or the device's limits allow no ranges.
    pub fn prepare_ranges(&self) -> Result<()> {
        match self.0.as_ref().map(|bound| &bound.grid) {
            Some(Grid::Fixed(_, ranges)) => ranges.prepare().map(drop),
            Some(Grid::Indirect(_)) => Err(ErrorKind::Argument.because(HAS_NO_RANGE)),
            None => Ok(()),
        }
    }

    /// Gives this dispatch and its clones the numbers of `kernel`: its fitted ranges, seed, speed, limits or cut-off.
    /// Nothing is compiled or bound. As with any write to `queue`, they hold from the start of its next submission.
    ///
    /// # Errors
    /// If `kernel` differs in anything else from the one that was bound.
    pub fn update(&self, queue: &wgpu::Queue, kernel: &Kernel) -> Result<()> {
        let Some(Bound { kernel: own, launch, .. }) = &self.0 else { return Ok(()) };
        let program = kernel.program();
        if own.placements != kernel.placements || own.program().source != program.source {
            let cause = format!(
                "{} has another shader or other views than {}: bind it",
                kernel.id(),
                own.id()
            );
            return Err(ErrorKind::Argument.because(cause));
        }
        for ((_, word), place) in program.parameters.iter().zip(Launch::PARAMETERS) {
            queue.write_buffer(launch, place, &word.to_ne_bytes());
        }
        if !program.data.is_empty() {
            queue.write_buffer(launch, Launch::BYTES, bytemuck::cast_slice(&program.data));
        }
        Ok(())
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
        let grid_limit = self.limits.max_compute_workgroups_per_dimension;
        let launch = Launch { grid_limit, ..launch }.of(&program, &interface);
        if launch.grid()[1] > launch.grid_limit {
            return Err(ErrorKind::Limit.because(format!(
                "{}: {} items need more workgroups than this device allows: split the batch",
                kernel.id(),
                launch.count
            )));
        }
        let indirect = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT;
        let usage = if counts.is_some() { indirect } else { wgpu::BufferUsages::empty() };
        let uniform =
            self.uniform(&launch.contents(&program), usage | wgpu::BufferUsages::COPY_DST)?;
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
                Grid::Indirect(self.step(self.prepare(), &uniform, counts))
            }
        };
        Ok(Dispatch(Some(Bound { step, grid, rest, kernel: kernel.clone(), launch: uniform })))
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
