//! A kernel that takes several passes, and memory that they share.

use super::dispatch::Step;
use super::pipelines::Pipelines;
use super::wgpu;
use crate::error::Result;
use crate::kernel::call::Pass;
use crate::points::Waves;
use crate::shader::interface::Interface;
use crate::shader::launch::Launch;

#[derive(Clone, Debug)]
pub(super) struct Passes {
    /// Each with its workgroups.
    steps: Vec<(Step, u32)>,
    waves: Waves,
    pub count: u32,
}

impl Passes {
    pub fn first(&self) -> Step {
        self.steps[0].0.clone()
    }

    /// All that follow the first, for so many items.
    pub fn record(&self, pass: &mut wgpu::ComputePass<'_>, count: u32) {
        for (step, workgroups) in self.waves.order(count).skip(1).map(|at| &self.steps[at]) {
            step.select(pass);
            pass.dispatch_workgroups(*workgroups, 1, 1);
        }
    }
}

impl Pipelines {
    pub(super) fn passes(
        &self,
        id: &str,
        passes: &[Pass],
        interface: &Interface,
        bound: &[wgpu::BindingResource<'_>],
        uniform: &wgpu::Buffer,
        launch: Launch,
    ) -> Result<Passes> {
        let (waves, count) = (launch.waves(), launch.count);
        let scratch = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("sigmapack scratch"),
            size: waves.scratch_bytes(),
            usage: wgpu::BufferUsages::STORAGE,
            mapped_at_creation: false,
        });
        let step = |pass: &Pass| {
            let (own, used) = interface.of_pass(pass);
            let pipeline = self.on_interface(id, own.pass_shader(pass), &own)?;
            let resources =
                used.iter().map(|&at| bound[at].clone()).chain([scratch.as_entire_binding()]);
            Ok((self.step(pipeline, uniform, resources.collect()), waves.workgroups(pass.lanes)))
        };
        Ok(Passes { steps: passes.iter().map(step).collect::<Result<_>>()?, waves, count })
    }
}
