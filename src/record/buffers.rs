//! Binds kernels to buffers, and turns what wgpu would panic on into errors.

use std::num::NonZeroU64;
use std::ops::Range;

use super::dispatch::Attachment;
use super::{Dispatch, Pipelines, wgpu};
use crate::kernel::Port;
use crate::shader::entry::{Resource, Slot};
use crate::shader::launch::Launch;
use crate::{ErrorKind, Kernel, Result};

impl Pipelines {
    /// Binds `kernel` to `count` items in each of `inputs` and `outputs`.
    ///
    /// Items start at each binding's offset, and nothing past the last one is written. Arrays may
    /// share a buffer.
    ///
    /// # Errors
    /// If a buffer lacks `STORAGE` usage, an offset is no multiple of the device's
    /// `min_storage_buffer_offset_alignment`, a binding is too short for `count` items (rounded
    /// up to whole 32-bit words), an output overlaps another array, or a device limit is passed.
    pub fn bind(
        &self,
        kernel: &Kernel,
        count: u32,
        inputs: &[wgpu::BufferBinding<'_>],
        outputs: &[wgpu::BufferBinding<'_>],
    ) -> Result<Dispatch> {
        let ports = self.attach_buffers(kernel, count, inputs, outputs)?;
        self.dispatch(kernel, Launch { count, ..Launch::default() }, ports, None)
    }

    /// As [`bind`](Self::bind), for a count that an earlier pass leaves on the GPU.
    ///
    /// Each time that the dispatch runs, it reads the `u32` at byte `count_offset` of
    /// `count_buffer`, and processes that many items but never more than `capacity`.
    ///
    /// # Errors
    /// As `bind` with `capacity` items; and if `count_buffer` lacks `STORAGE` usage or
    /// `count_offset` is not at one of its words.
    pub fn bind_indirect(
        &self,
        kernel: &Kernel,
        capacity: u32,
        inputs: &[wgpu::BufferBinding<'_>],
        outputs: &[wgpu::BufferBinding<'_>],
        count_buffer: &wgpu::Buffer,
        count_offset: u64,
    ) -> Result<Dispatch> {
        let ports = self.attach_buffers(kernel, capacity, inputs, outputs)?;
        let name = format!("{}: the count", kernel.id());
        if !count_offset.is_multiple_of(4) {
            return Err(ErrorKind::Offset
                .because(format!("{name} is at byte {count_offset}, which is no multiple of 4")));
        }
        let lead = count_offset % u64::from(self.limits.min_storage_buffer_offset_alignment);
        let counts =
            wgpu::BufferBinding { buffer: count_buffer, offset: count_offset - lead, size: None };
        let counts = self.narrow(&name, &counts, lead + 4)?;
        let launch = Launch { count: capacity, count_word: lead as u32 / 4, ..Launch::default() };
        self.dispatch(kernel, launch, ports, Some(counts))
    }

    fn attach_buffers<'a>(
        &self,
        kernel: &Kernel,
        count: u32,
        inputs: &[wgpu::BufferBinding<'a>],
        outputs: &[wgpu::BufferBinding<'a>],
    ) -> Result<Vec<Attachment<'a>>> {
        kernel.check_array_counts(inputs.len(), outputs.len())?;
        let ports = [kernel.0.inputs(), kernel.0.outputs()].concat();
        let mut arrays: Vec<(Slot, wgpu::BufferBinding<'a>)> = Vec::new();
        for (index, (port, given)) in ports.iter().zip(inputs.iter().chain(outputs)).enumerate() {
            let binding = self.items(kernel, port, given, count)?;
            // wgpu allows a buffer one kind of use in a dispatch, whatever the ranges are.
            let written = outputs.iter().any(|output| output.buffer == binding.buffer);
            let resource = if written { Resource::Buffer } else { Resource::ReadOnlyBuffer };
            let clash = arrays.iter().find(|(_, other)| written && overlap(&binding, other));
            if let Some((slot, other)) = clash {
                return Err(ErrorKind::Overlap.because(format!(
                    "{}: `{}` (bytes {:?}) overlaps `{}` (bytes {:?}) in a buffer that is written",
                    kernel.id(),
                    port.name,
                    span(&binding),
                    slot.port.name,
                    span(other),
                )));
            }
            let is_output = index >= inputs.len();
            arrays.push((Slot { port: *port, resource, is_output }, binding));
        }
        Ok(arrays.into_iter().map(|(slot, b)| (slot, wgpu::BindingResource::Buffer(b))).collect())
    }

    /// The part of `binding` that holds `count` items.
    pub(super) fn items<'a>(
        &self,
        kernel: &Kernel,
        port: &Port,
        binding: &wgpu::BufferBinding<'a>,
        count: u32,
    ) -> Result<wgpu::BufferBinding<'a>> {
        let size = port.bytes() as u64;
        let name = format!("{}: `{}` ({count} items of {size} bytes)", kernel.id(), port.name);
        self.narrow(&name, binding, (size * u64::from(count)).next_multiple_of(4))
    }

    /// The most bytes in one array. Shaders count them in 32 bits.
    #[allow(clippy::useless_conversion, reason = "the limit's type varies with the version")]
    pub(super) fn binding_limit(&self) -> u64 {
        u64::from(self.limits.max_storage_buffer_binding_size).min(u32::MAX.into())
    }

    fn narrow<'a>(
        &self,
        name: &str,
        binding: &wgpu::BufferBinding<'a>,
        needed: u64,
    ) -> Result<wgpu::BufferBinding<'a>> {
        let &wgpu::BufferBinding { buffer, offset, size } = binding;
        let alignment = u64::from(self.limits.min_storage_buffer_offset_alignment);
        let rest = buffer.size().saturating_sub(offset);
        let available = size.map_or(rest, |size| size.get().min(rest));
        let limit = self.binding_limit();
        let (kind, cause) = if !buffer.usage().contains(wgpu::BufferUsages::STORAGE) {
            (ErrorKind::Usage, "is in a buffer that lacks STORAGE usage".to_owned())
        } else if !offset.is_multiple_of(alignment) {
            let cause =
                format!("is at byte {offset}, but this device needs a multiple of {alignment}");
            (ErrorKind::Offset, cause)
        } else if available < needed {
            (ErrorKind::Length, format!("needs {needed} bytes, but its binding has {available}"))
        } else if needed > limit {
            let cause = format!(
                "needs {needed} bytes, but this device binds at most {limit}: split the batch"
            );
            (ErrorKind::Limit, cause)
        } else {
            return Ok(wgpu::BufferBinding { buffer, offset, size: NonZeroU64::new(needed) });
        };
        Err(kind.because(format!("{name} {cause}")))
    }
}

/// The bytes of a narrowed binding, which has no size only if it is empty.
fn span(binding: &wgpu::BufferBinding<'_>) -> Range<u64> {
    binding.offset..binding.offset + binding.size.map_or(0, NonZeroU64::get)
}

fn overlap(a: &wgpu::BufferBinding<'_>, b: &wgpu::BufferBinding<'_>) -> bool {
    a.buffer == b.buffer && span(a).start < span(b).end && span(b).start < span(a).end
}
