//! Puts one part of a job on the device, and brings its results back.

use std::sync::{Mutex, PoisonError};

use super::fragment::Shade;
use super::pipelines::texel_format;
use super::{Dispatch, Pipelines, Region, mapped, texture_descriptor, wgpu};
use crate::Result;
use crate::batch::executor::Work;
use crate::kernel::{BLOCK, Port, Scalar};
use crate::route::{POISON, Route};
use crate::shader::entry::Transfer;

/// Enough for the arrays of the parts in flight.
const SPARE_BUFFERS: usize = 12;

const TEXEL_BYTES: u32 = 4;
const FRAGMENT_WIDTH: u32 = 512;

pub(super) struct Stager {
    pub pipelines: Pipelines,
    pub queue: wgpu::Queue,
    /// Buffers to use again, oldest first: a fresh one costs more than most kernels do.
    spare: Mutex<Vec<wgpu::Buffer>>,
}

/// Work whose inputs are in the queue.
pub(super) struct Staged {
    pass: Pass,
    inputs: Vec<Array>,
    outputs: Vec<Array>,
}

enum Pass {
    Compute(Dispatch),
    Fragment(Shade),
}

enum Array {
    Buffer { buffer: wgpu::Buffer, bytes: u64 },
    Texels { texture: wgpu::Texture, margin: u32, size: wgpu::Extent3d },
}

impl Stager {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self { pipelines: Pipelines::new(device), queue: queue.clone(), spare: Mutex::default() }
    }

    /// The most items that the device's limits allow in one part.
    pub fn capacity(&self, work: &Work<'_>) -> usize {
        let sizes = [work.kernel.input_sizes(), work.kernel.output_sizes()].concat();
        let limits = &self.pipelines.limits;
        let bound = self.pipelines.binding_limit() / sizes.into_iter().max().unwrap_or(1) as u64;
        // Halved, as buffers are sized in powers of two.
        let allocated = limits.max_buffer_size / 2 / work.kernel.traffic() as u64;
        let drawn = self.fold(work.route).map_or(u64::MAX, |(width, margin)| {
            u64::from(width) * u64::from(limits.max_texture_dimension_2d - margin)
        });
        let dispatched = u64::from(limits.max_compute_workgroups_per_dimension)
            .pow(2)
            .saturating_mul(BLOCK as u64);
        // Even, so that the last item ends on a word.
        (bound.min(allocated).min(drawn).min(dispatched) & !1).max(1) as usize
    }

    /// The width and margin with which this route lays items out in a texture.
    fn fold(&self, route: Route) -> Option<(u32, u32)> {
        let (width, margin) = match route {
            Route::Buffers | Route::Forced { .. } => return None,
            Route::Texture { width, margin, .. } => (width, margin),
            Route::Fragment => (FRAGMENT_WIDTH, 0),
        };
        Some((width.min(self.pipelines.limits.max_texture_dimension_2d - margin), margin))
    }

    pub fn stage(&self, work: &Work<'_>) -> Result<Staged> {
        let (kernel, count) = (work.kernel, work.count as u32);
        let allocate = |ports: Vec<Port>, is_output| -> Vec<Array> {
            let array = |port: Port| match self.fold(work.route) {
                Some(fold) if port.scalar == Scalar::Channel => self.texels(work, fold, is_output),
                _ => self.storage((port.bytes() * work.count).next_multiple_of(4) as u64),
            };
            ports.into_iter().map(array).collect()
        };
        let inputs = allocate(kernel.0.inputs(), false);
        let outputs = allocate(kernel.0.outputs(), true);
        for (array, data) in inputs.iter().zip(work.inputs) {
            array.write(&self.queue, data);
        }
        for array in outputs.iter().filter(|_| work.poison) {
            array.write(&self.queue, &vec![POISON; array.rows().bytes * array.rows().count]);
        }

        let mut pipelines = self.pipelines.clone();
        if let Route::Forced { coalesced } = work.route {
            pipelines.transfer = if coalesced { Transfer::Coalesced } else { Transfer::Direct };
        }
        let pass = match (&inputs[0], &outputs[0]) {
            (Array::Texels { texture: source, .. }, Array::Texels { texture: target, .. }) => {
                Pass::Fragment(Shade::new(&pipelines.device, kernel, source, target))
            }
            (Array::Texels { texture, margin, size }, Array::Buffer { buffer, .. })
            | (Array::Buffer { buffer, .. }, Array::Texels { texture, margin, size }) => {
                let region = Region::new(texture, [*margin; 2], [size.width, size.height]);
                let pairs = buffer.as_entire_buffer_binding();
                Pass::Compute(pipelines.bind_texture(kernel, count, &pairs, region)?)
            }
            _ => {
                let [inputs, outputs] = [&inputs, &outputs]
                    .map(|arrays| arrays.iter().filter_map(Array::binding).collect::<Vec<_>>());
                Pass::Compute(pipelines.bind(kernel, count, &inputs, &outputs)?)
            }
        };
        Ok(Staged { pass, inputs, outputs })
    }

    fn storage(&self, bytes: u64) -> Array {
        use wgpu::BufferUsages as Usage;
        let buffer = self.buffer(bytes, Usage::STORAGE | Usage::COPY_DST | Usage::COPY_SRC);
        Array::Buffer { buffer, bytes }
    }

    fn texels(&self, work: &Work<'_>, (width, margin): (u32, u32), is_output: bool) -> Array {
        use wgpu::TextureUsages as Usage;
        let extent = |width, height| wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let size = extent(width, (work.count as u32).div_ceil(width));
        let usage = match (is_output, work.route) {
            (false, _) => Usage::TEXTURE_BINDING,
            (true, Route::Fragment) => Usage::RENDER_ATTACHMENT,
            (true, _) => Usage::STORAGE_BINDING,
        };
        let texture = self.pipelines.device.create_texture(&texture_descriptor(
            extent(size.width + margin, size.height + margin),
            texel_format(matches!(work.route, Route::Texture { uint: true, .. })),
            usage | Usage::COPY_DST | Usage::COPY_SRC,
        ));
        Array::Texels { texture, margin, size }
    }

    fn buffer(&self, bytes: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let size = bytes.next_power_of_two();
        let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        match spare.iter().position(|buffer| buffer.size() == size && buffer.usage() == usage) {
            Some(found) => spare.remove(found),
            None => self.pipelines.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("sigmapack"),
                size,
                usage,
                mapped_at_creation: false,
            }),
        }
    }

    /// Submits `repeats` runs of the kernel, and no transfer.
    #[cfg(all(feature = "conformance", not(target_family = "wasm")))]
    pub fn submit_resident(&self, staged: &Staged, repeats: u32) {
        let mut encoder = self.pipelines.device.create_command_encoder(&Default::default());
        (0..repeats).for_each(|_| staged.pass.record(&mut encoder));
        self.queue.submit([encoder.finish()]);
    }

    /// Submits the kernel, and a copy of its outputs into the buffer returned.
    pub fn submit(&self, staged: &Staged) -> wgpu::Buffer {
        let bytes = staged.outputs.iter().map(|array| array.rows().padded_bytes()).sum::<usize>();
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let readback = self.buffer(bytes as u64, usage);
        let mut encoder = self.pipelines.device.create_command_encoder(&Default::default());
        staged.pass.record(&mut encoder);
        let mut offset = 0;
        for array in &staged.outputs {
            array.copy(&mut encoder, &readback, offset);
            offset += array.rows().padded_bytes() as u64;
        }
        self.queue.submit([encoder.finish()]);
        readback
    }

    /// Empties a mapped `readback` into `outputs`, and keeps the buffers for the next part.
    pub fn collect(
        &self,
        staged: Staged,
        readback: wgpu::Buffer,
        outputs: &mut [&mut [u8]],
    ) -> Result<()> {
        let view = mapped(readback.get_mapped_range(..))?;
        let mut rest = &view[..];
        for (array, output) in staged.outputs.iter().zip(outputs) {
            let rows = array.rows();
            for (row, padded) in output.chunks_mut(rows.bytes).zip(rest.chunks(rows.stride)) {
                row.copy_from_slice(&padded[..row.len()]);
            }
            rest = &rest[rows.padded_bytes()..];
        }
        drop(view);
        readback.unmap();

        let arrays = staged.inputs.iter().chain(&staged.outputs).filter_map(Array::binding);
        let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        spare.extend(arrays.map(|binding| binding.buffer.clone()).chain([readback]));
        let surplus = spare.len().saturating_sub(SPARE_BUFFERS);
        spare.drain(..surplus);
        Ok(())
    }
}

impl Pass {
    fn record(&self, encoder: &mut wgpu::CommandEncoder) {
        match self {
            Self::Compute(dispatch) => {
                dispatch.record(&mut encoder.begin_compute_pass(&Default::default()));
            }
            Self::Fragment(shade) => shade.record(encoder),
        }
    }
}

/// How an array lies in the readback buffer. A buffer is one row.
struct Rows {
    bytes: usize,
    stride: usize,
    count: usize,
}

impl Rows {
    fn padded_bytes(&self) -> usize {
        self.stride * self.count
    }
}

impl Array {
    fn binding(&self) -> Option<wgpu::BufferBinding<'_>> {
        match self {
            Self::Buffer { buffer, .. } => Some(buffer.as_entire_buffer_binding()),
            Self::Texels { .. } => None,
        }
    }

    fn rows(&self) -> Rows {
        let (bytes, count) = match self {
            Self::Buffer { bytes, .. } => (*bytes as usize, 1),
            Self::Texels { size, .. } => {
                ((size.width * TEXEL_BYTES) as usize, size.height as usize)
            }
        };
        let stride = bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        Rows { bytes, stride, count }
    }

    /// Pads `data` with zeros to a whole word or row.
    fn write(&self, queue: &wgpu::Queue, data: &[u8]) {
        let rows = self.rows();
        let mut data = std::borrow::Cow::from(data);
        if data.len() < rows.bytes * rows.count {
            data.to_mut().resize(rows.bytes * rows.count, 0);
        }
        match self {
            Self::Buffer { buffer, .. } => queue.write_buffer(buffer, 0, &data),
            Self::Texels { texture, margin, size } => {
                queue.write_texture(corner(texture, *margin), &data, layout(0, rows.bytes), *size);
            }
        }
    }

    fn copy(&self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Buffer, offset: u64) {
        match self {
            Self::Buffer { buffer, bytes } => {
                encoder.copy_buffer_to_buffer(buffer, 0, target, offset, *bytes);
            }
            Self::Texels { texture, margin, size } => {
                let layout = layout(offset, self.rows().stride);
                let target = wgpu::TexelCopyBufferInfo { buffer: target, layout };
                encoder.copy_texture_to_buffer(corner(texture, *margin), target, *size);
            }
        }
    }
}

fn corner(texture: &wgpu::Texture, margin: u32) -> wgpu::TexelCopyTextureInfo<'_> {
    let origin = wgpu::Origin3d { x: margin, y: margin, z: 0 };
    wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() }
}

fn layout(offset: u64, stride: usize) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(stride as u32), rows_per_image: None }
}
