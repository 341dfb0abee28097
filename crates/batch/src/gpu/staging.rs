//! Puts one part of a job on the device, and brings its results back.

use std::sync::{Mutex, PoisonError};

use super::array::Array;
use super::fragment::Shade;
use super::{Dispatch, Pipelines, Region, mapped, texture_descriptor, wgpu};
use crate::executor::Work;
use sigmapack_cpu::Route;
use sigmapack_cpu::UNWRITTEN;
use sigmapack_cpu::part::{self, Part};
use sigmapack_gpu::Result;
use sigmapack_gpu::Scalar;
use sigmapack_gpu::shader::launch::WORKGROUP;

/// Enough for the arrays of the parts in flight.
const SPARE_BUFFERS: usize = 12;

pub(super) struct Stager {
    pipelines: Pipelines,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    limits: wgpu::Limits,
    /// Buffers to use again, oldest first: a fresh one costs more than most kernels do.
    spare: Mutex<Vec<wgpu::Buffer>>,
}

/// Work whose inputs are in the queue.
pub(super) struct Staged {
    pass: Pass,
    /// One for each region, and whether it is written.
    arrays: Vec<(Array, bool)>,
}

enum Pass {
    Compute(Dispatch),
    Fragment(Shade),
}

impl Stager {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            pipelines: Pipelines::new(device),
            device: device.clone(),
            queue: queue.clone(),
            limits: device.limits(),
            spare: Mutex::default(),
        }
    }

    /// The most items that the device's limits allow in one part.
    pub fn capacity(&self, work: &Work<'_>) -> usize {
        // Each plane is given a power of two.
        let room = |region: &part::Region<'_>| region.record_bytes() * region.strips.len().min(2);
        let strides = work.part.regions.iter().map(|region| room(region) as u64);
        let limits = &self.limits;
        let bound = self.pipelines.binding_limit() / strides.clone().max().unwrap_or(1);
        // Halved, as buffers are sized in powers of two.
        let allocated = limits.max_buffer_size / 2 / strides.sum::<u64>().max(1);
        let drawn = self.fold(work.route).map_or(u64::MAX, |(width, margin)| {
            u64::from(width) * u64::from(limits.max_texture_dimension_2d - margin)
        });
        let dispatched = u64::from(limits.max_compute_workgroups_per_dimension)
            .pow(2)
            .saturating_mul(WORKGROUP as u64);
        // Even, so that the last item ends on a word.
        (bound.min(allocated).min(drawn).min(dispatched) & !1).max(1) as usize
    }

    /// Buffers are sized in powers of two.
    pub fn longest_list(&self) -> usize {
        self.pipelines.binding_limit().min(1 << self.limits.max_buffer_size.ilog2()) as usize
    }

    /// The width and margin with which this route lays items out in a texture.
    fn fold(&self, route: Route) -> Option<(u32, u32)> {
        let (width, margin) = route.fold()?;
        Some((width.min(self.limits.max_texture_dimension_2d - margin), margin))
    }

    pub fn stage(&self, work: &Work<'_>) -> Result<Staged> {
        let (part, count) = (work.part, work.part.count as u32);
        let (mut kernel, first_output) =
            (part.kernel.clone().after(part.first as u64), part.kernel.signature().inputs().len());
        let mut arrays = Vec::new();
        for (index, region) in part.regions.iter().enumerate() {
            let (bytes, is_written) =
                (region.strips[0].get().len().next_multiple_of(4), region.is_written());
            let mut ports = kernel.signature().ports.iter().zip(&part.region_of);
            let has_texels =
                ports.any(|(port, home)| *home == index && port.scalar() == Scalar::U8);
            let array = match self.fold(work.route) {
                Some(fold) if has_texels && region.is_filled => self.texels(work, fold, is_written),
                _ => self.storage(bytes, region.strips.len()),
            };
            // What no output names must come back as it went.
            if !(is_written && region.is_filled) {
                array.write(&self.queue, region.strips.iter().map(part::Bytes::get));
            } else if work.marks_outputs {
                let marks = vec![UNWRITTEN; bytes];
                array.write(&self.queue, region.strips.iter().map(|_| &marks[..]));
            }
            arrays.push((array, is_written));
        }

        let pipelines = match work.route {
            Route::Forced { coalesced } => self.pipelines.clone().coalesced(coalesced),
            _ => self.pipelines.clone(),
        };
        let ports: Vec<_> = part.region_of.iter().map(|&home| &arrays[home].0).collect();
        for (placement, array) in kernel.placements.iter_mut().zip(&ports) {
            if let (Some(own), Array::Buffer { pitch, .. }) = (&mut placement.plane_pitch, array) {
                *own = *pitch;
            }
        }
        let kernel = &kernel;
        let pass = match (ports[0], ports[first_output]) {
            (Array::Texels { texture: source, .. }, Array::Texels { texture: target, .. }) => {
                Pass::Fragment(Shade::new(&self.device, kernel, source, target))
            }
            (Array::Texels { texture, margin, size }, Array::Buffer { buffer, .. })
            | (Array::Buffer { buffer, .. }, Array::Texels { texture, margin, size }) => {
                let region = Region::new(texture, [*margin; 2], [size.width, size.height]);
                let pairs = buffer.as_entire_buffer_binding();
                Pass::Compute(pipelines.bind_texels(kernel, count, &pairs, region)?)
            }
            _ => {
                let bindings: Vec<_> = ports.iter().filter_map(|array| array.binding()).collect();
                let (inputs, outputs) = bindings.split_at(first_output);
                Pass::Compute(pipelines.bind(kernel, count, inputs, outputs)?)
            }
        };
        Ok(Staged { pass, arrays })
    }

    pub fn storage_buffer(&self, bytes: u64) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usage;
        self.buffer(bytes, Usage::STORAGE | Usage::COPY_DST | Usage::COPY_SRC)
    }

    /// The pitch is compiled into the shader, so it takes few values.
    fn storage(&self, bytes: usize, strips: usize) -> Array {
        let pitch = bytes.next_power_of_two();
        let buffer = self.storage_buffer(((strips - 1) * pitch + bytes) as u64);
        Array::Buffer { buffer, bytes, strips, pitch }
    }

    fn texels(&self, work: &Work<'_>, (width, margin): (u32, u32), is_output: bool) -> Array {
        use wgpu::TextureUsages as Usage;
        let extent = |width, height| wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let size = extent(width, (work.part.count as u32).div_ceil(width));
        let usage = match (is_output, work.route) {
            (false, _) => Usage::TEXTURE_BINDING,
            (true, Route::Fragment) => Usage::RENDER_ATTACHMENT,
            (true, _) => Usage::STORAGE_BINDING,
        };
        let texture = self.device.create_texture(&texture_descriptor(
            extent(size.width + margin, size.height + margin),
            if matches!(work.route, Route::Texture { uint: true, .. }) {
                wgpu::TextureFormat::Rgba8Uint
            } else {
                wgpu::TextureFormat::Rgba8Unorm
            },
            usage | Usage::COPY_DST | Usage::COPY_SRC,
        ));
        Array::Texels { texture, margin, size }
    }

    fn buffer(&self, bytes: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let size = bytes.next_power_of_two();
        let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        match spare.iter().position(|buffer| buffer.size() == size && buffer.usage() == usage) {
            Some(found) => spare.remove(found),
            None => self.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("sigmapack"),
                size,
                usage,
                mapped_at_creation: false,
            }),
        }
    }

    /// Submits `repeats` runs of the kernel, and no transfer.
    #[cfg(not(target_family = "wasm"))]
    pub fn submit_resident(&self, staged: &Staged, repeats: u32) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        (0..repeats).for_each(|_| staged.pass.record(&mut encoder));
        self.queue.submit([encoder.finish()]);
    }

    /// Submits the kernel, and a copy of its outputs into the buffer returned.
    pub fn submit(&self, staged: &Staged) -> wgpu::Buffer {
        let bytes = staged.written().map(|array| array.rows().padded_bytes()).sum::<usize>();
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let readback = self.buffer(bytes as u64, usage);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        staged.pass.record(&mut encoder);
        let mut offset = 0;
        for array in staged.written() {
            array.copy(&mut encoder, &readback, offset);
            offset += array.rows().padded_bytes() as u64;
        }
        self.queue.submit([encoder.finish()]);
        readback
    }

    /// Empties a mapped `readback` into `part`, and keeps the buffers for the next part.
    pub fn collect(
        &self,
        staged: Staged,
        readback: wgpu::Buffer,
        part: &mut Part<'_>,
    ) -> Result<()> {
        let view = mapped(readback.get_mapped_range(..))?;
        let mut rest = &view[..];
        let regions = part.regions.iter_mut().filter(|region| region.is_written());
        for (array, region) in staged.written().zip(regions) {
            let rows = array.rows();
            let own =
                region.strips.iter_mut().flat_map(|strip| strip.get_mut().chunks_mut(rows.bytes));
            for (row, padded) in own.zip(rest.chunks(rows.stride)) {
                row.copy_from_slice(&padded[..row.len()]);
            }
            rest = &rest[rows.padded_bytes()..];
        }
        drop(view);
        readback.unmap();

        let arrays = staged.arrays.iter().filter_map(|(array, _)| array.binding());
        let mut spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        spare.extend(arrays.map(|binding| binding.buffer.clone()).chain([readback]));
        let surplus = spare.len().saturating_sub(SPARE_BUFFERS);
        spare.drain(..surplus);
        Ok(())
    }
}

impl Staged {
    fn written(&self) -> impl Iterator<Item = &Array> {
        self.arrays.iter().filter(|(_, is_written)| *is_written).map(|(array, _)| array)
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
