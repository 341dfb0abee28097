//! Records a part of what was bound.
//!
//! A pass can carry no number to a shader, short of an optional feature, and a write to a buffer would
//! reach every dispatch of its submission. But it can carry offsets. So the range travels as the
//! offsets of its digits in a table.

use std::num::NonZeroU64;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::pipelines::Pipelines;
use super::wgpu;
use crate::error::{ErrorKind, Result};
use crate::kernel::Kernel;
use crate::shader::interface::Interface;
use crate::shader::launch::Launch;

const DIGIT_BITS: u32 = 10;

/// Three for the start, and three for the end.
const DIGITS: usize = 6;

/// The table, which all of a device's kernels share.
#[derive(Debug)]
pub(super) struct Digits {
    pub layout: wgpu::BindGroupLayout,
    group: wgpu::BindGroup,
}

pub(super) struct Ranges {
    pipelines: Pipelines,
    kernel: Kernel,
    interface: Interface,
    launch: Launch,
    pipeline: OnceLock<Result<wgpu::ComputePipeline>>,
}

impl Pipelines {
    pub(super) fn digits(&self) -> Result<&Digits> {
        if let Some(digits) = self.digits.get() {
            return Ok(digits);
        }
        if (self.limits.max_dynamic_uniform_buffers_per_pipeline_layout as usize) < DIGITS {
            let cause = format!(
                "a range needs {DIGITS} dynamic uniform buffers, and the device's limits allow fewer"
            );
            return Err(ErrorKind::Limit.because(cause));
        }
        let words = self.limits.min_uniform_buffer_offset_alignment / 4;
        let table = Vec::from_iter((0..words << DIGIT_BITS).map(|word| word / words));
        let buffer = &self.uniform(bytemuck::cast_slice(&table), wgpu::BufferUsages::empty())?;
        let (ty, size) = (wgpu::BufferBindingType::Uniform, NonZeroU64::new(16));
        let layout = self.layout(
            &[wgpu::BindingType::Buffer { ty, has_dynamic_offset: true, min_binding_size: size };
                DIGITS],
        );
        let digit =
            |_| wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size });
        let group = self.group(&layout, (0..DIGITS).map(digit));
        Ok(self.digits.get_or_init(|| Digits { layout, group }))
    }
}

impl Ranges {
    pub fn new(
        pipelines: &Pipelines,
        kernel: &Kernel,
        interface: Interface,
        launch: Launch,
    ) -> Arc<Self> {
        let (pipelines, kernel, interface) =
            (pipelines.clone(), kernel.clone(), Interface { is_ranged: true, ..interface });
        Arc::new(Self { pipelines, kernel, interface, launch, pipeline: OnceLock::new() })
    }

    /// Compiles the form that takes a range, once.
    pub fn prepare(&self) -> Result<&wgpu::ComputePipeline> {
        let Self { pipelines, kernel, interface, .. } = self;
        let compile = || {
            let (id, program) = (kernel.id(), kernel.program());
            // Of several passes, only the first needs to know the range.
            let pipeline = match program.passes.first() {
                Some(first) => pipelines.on_interface(&id, interface.pass_shader(first), interface),
                None => pipelines.kernel(&id, &program, interface),
            };
            Ok(pipeline?.compute)
        };
        self.pipeline.get_or_init(compile).as_ref().map_err(Clone::clone)
    }

    pub fn record(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        group: &wgpu::BindGroup,
        items: Range<u32>,
    ) -> Result<()> {
        let (Self { pipelines, kernel, interface, launch, .. }, Range { start, end }) =
            (self, items.clone());
        let (count, pair) = (
            launch.count.min((1 << (3 * DIGIT_BITS)) - 1),
            interface.items_per_invocation() as u32,
        );
        if start > end || end > count {
            return Err(ErrorKind::Length.because(format!(
                "{}: {items:?} is not among the {count} items that were bound",
                kernel.id()
            )));
        }
        if !interface.can_part_pairs() && (start % pair != 0 || (end % pair != 0 && end < count)) {
            let cause = format!(
                "{}: two items share each texel, so {items:?} must start and end at even numbers",
                kernel.id()
            );
            return Err(ErrorKind::Offset.because(cause));
        }
        let (pipeline, digits) = (self.prepare()?, pipelines.digits()?);
        let offsets: [u32; DIGITS] = std::array::from_fn(|at| {
            let digit = ([start, end][at / 3] >> (at as u32 % 3 * DIGIT_BITS)) % (1 << DIGIT_BITS);
            digit * pipelines.limits.min_uniform_buffer_offset_alignment
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[]);
        pass.set_bind_group(1, &digits.group, &offsets);
        let (groups, columns) =
            ((end - (start - start % pair)).div_ceil(launch.group_items), launch.grid()[0]);
        pass.dispatch_workgroups(groups.min(columns), groups.div_ceil(columns), 1);
        Ok(())
    }
}

impl std::fmt::Debug for Ranges {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.kernel.fmt(f)
    }
}
