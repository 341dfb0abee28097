//! Binds kernels to buffers, and turns what wgpu would panic on into errors.

use std::num::NonZeroU64;
use std::ops::Range;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use super::dispatch::{Attachments, Dispatch};
use super::pipelines::Pipelines;
use super::wgpu;
use crate::error::{ErrorKind, Result};
use crate::kernel::{Kernel, sharing};
use crate::shader::interface::Resource;
use crate::shader::launch::Launch;

impl Pipelines {
    /// Binds `kernel` to `count` items in each of `inputs` and `outputs`.
    ///
    /// Each port starts at its binding's offset, to which its [`View`](crate::View) adds. Nothing
    /// past the last item is written. Ports that interleave in one buffer must have one stride and lie
    /// within it, and outputs cannot share a byte. To work in place, give the same binding twice.
    ///
    /// # Errors
    /// If a buffer lacks `STORAGE` usage, a binding's offset is no multiple of the device's
    /// `min_storage_buffer_offset_alignment`, a binding is too short for `count` items (rounded
    /// up to whole 32-bit words), ports overlap against that rule, or a device limit is passed.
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

    /// Binds `kernel` to its buffers, for a count that an earlier pass leaves on the GPU.
    ///
    /// Each time that the dispatch runs, it reads the `u32` at byte `count_offset` of
    /// `count_buffer`, and processes that many items but never more than `capacity`.
    ///
    /// # Errors
    /// If [`bind`](Self::bind) would refuse `capacity` items; if `count_buffer` lacks `STORAGE` usage or
    /// `count_offset` is not at one of its words; or if the adapter lacks wgpu's
    /// `INDIRECT_EXECUTION` downlevel flag.
    pub fn bind_indirect(
        &self,
        kernel: &Kernel,
        capacity: u32,
        inputs: &[wgpu::BufferBinding<'_>],
        outputs: &[wgpu::BufferBinding<'_>],
        count_buffer: &wgpu::Buffer,
        count_offset: u64,
    ) -> Result<Dispatch> {
        self.check_indirect_execution()?;
        let ports = self.attach_buffers(kernel, capacity, inputs, outputs)?;
        let name = format!("{}: the count", kernel.id());
        if !count_offset.is_multiple_of(4) {
            return Err(ErrorKind::Offset
                .because(format!("{name} is at byte {count_offset}, which is no multiple of 4")));
        }
        let lead = count_offset % self.alignment();
        let counts =
            wgpu::BufferBinding { buffer: count_buffer, offset: count_offset - lead, size: None };
        self.check_binding(&name, &counts, lead + 4)?;
        let counts = wgpu::BufferBinding { size: NonZeroU64::new(lead + 4), ..counts };
        let launch = Launch { count: capacity, count_word: lead as u32 / 4, ..Launch::default() };
        self.dispatch(kernel, launch, ports, Some(counts))
    }

    /// A device does not tell its downlevel flags, but without this one it refuses such a buffer.
    fn check_indirect_execution(&self) -> Result<()> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let (label, usage) = (Some("sigmapack probe"), wgpu::BufferUsages::INDIRECT);
        let _probe = self.device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: 4,
            usage,
            mapped_at_creation: false,
        });
        // Only a browser answers later, and its WebGPU always has the flag.
        match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(Some(_)) => Err(ErrorKind::Limit.because(
                "a count on the GPU needs the downlevel flag INDIRECT_EXECUTION, which this adapter lacks: use `bind`",
            )),
            _ => Ok(()),
        }
    }

    fn attach_buffers<'a>(
        &self,
        kernel: &Kernel,
        count: u32,
        inputs: &[wgpu::BufferBinding<'a>],
        outputs: &[wgpu::BufferBinding<'a>],
    ) -> Result<Attachments<'a>> {
        kernel.check_suits_a_gpu()?;
        kernel.check_array_counts(inputs.len(), outputs.len())?;
        let given: Vec<_> = inputs.iter().chain(outputs).collect();
        let mut attachments = Attachments::default();
        for (port, binding) in given.iter().enumerate() {
            // wgpu allows a buffer one kind of use in a dispatch, whatever the ranges are.
            let is_written = outputs.iter().any(|output| output.buffer == binding.buffer);
            let shares = |other: &usize| {
                *other == port || (is_written && given[*other].buffer == binding.buffer)
            };
            let ports: Vec<_> =
                (0..given.len()).filter(shares).map(|port| (port, given[port])).collect();
            if ports[0].0 == port {
                self.attach_buffer(kernel, count, &ports, &mut attachments)?;
            }
        }
        Ok(attachments)
    }

    /// For `ports` of one buffer. Writable bindings must not alias, so those that would are joined.
    pub(super) fn attach_buffer<'a>(
        &self,
        kernel: &Kernel,
        count: u32,
        ports: &[(usize, &wgpu::BufferBinding<'a>)],
        attachments: &mut Attachments<'a>,
    ) -> Result<()> {
        let name = |port: usize| {
            let (name, size) = (kernel.placements[port].port.name, kernel.placements[port].stride);
            format!("{}: `{name}` ({count} items of {size} bytes)", kernel.id())
        };
        let mut ranges = Vec::new();
        for &(port, binding) in ports {
            let placement = kernel.placements[port];
            // A list fills its binding, and must hold something.
            let own = if placement.port.is_list {
                placement.count_in(available(binding)).max(1)
            } else {
                count as usize
            };
            kernel.check_capacity(port, own)?;
            self.check_binding(&name(port), binding, placement.end(own))?;
            if count > 0 {
                let Range { start, end } = placement.extent(own);
                ranges.push((port, binding.offset + start..binding.offset + end));
            }
        }
        sharing::check(kernel, &ranges)?;

        let is_written = ports.iter().any(|&(port, _)| kernel.signature().is_output(port));
        let bindable = |(port, bytes): &(usize, Range<u64>)| {
            (*port, bytes.start - bytes.start % self.alignment()..bytes.end.next_multiple_of(4))
        };
        for cluster in sharing::cluster(ranges.iter().map(bindable).collect()) {
            let list = cluster.ports.iter().find(|&&port| kernel.placements[port].port.is_list);
            if let (Some(&list), [_, _, ..]) = (list, &cluster.ports[..]) {
                let cause = "is a list in a buffer that is written, so it needs an aligned range of its own";
                return Err(kernel.blame(list, ErrorKind::Overlap, cause));
            }
            let (offset, size, limit) = (
                cluster.bytes.start,
                cluster.bytes.end - cluster.bytes.start,
                self.binding_limit(),
            );
            if size > limit {
                return Err(ErrorKind::Limit.because(format!(
                    "{} needs {size} bytes, but this device binds at most {limit}: split the batch",
                    name(cluster.ports[0])
                )));
            }
            let members = ranges.iter().filter(|(port, _)| cluster.ports.contains(port));
            let binding = wgpu::BufferBinding {
                buffer: ports[0].1.buffer,
                offset,
                size: NonZeroU64::new(size),
            };
            attachments.add(
                kernel,
                members.map(|(port, bytes)| (*port, (bytes.start - offset) as usize)),
                if is_written { Resource::Buffer } else { Resource::ReadOnlyBuffer },
                wgpu::BindingResource::Buffer(binding),
            );
        }
        Ok(())
    }

    /// The most bytes in one binding. Shaders count them in 32 bits.
    #[allow(clippy::useless_conversion, reason = "the limit's type varies with the version")]
    #[doc(hidden)]
    pub fn binding_limit(&self) -> u64 {
        u64::from(self.limits.max_storage_buffer_binding_size).min(u32::MAX.into())
    }

    fn alignment(&self) -> u64 {
        self.limits.min_storage_buffer_offset_alignment.into()
    }

    /// Checks that a shader can reach the whole words up to byte `end` of `binding`.
    fn check_binding(&self, name: &str, binding: &wgpu::BufferBinding<'_>, end: u64) -> Result<()> {
        let &wgpu::BufferBinding { buffer, offset, .. } = binding;
        let (alignment, available) = (self.alignment(), available(binding));
        let needed = end.checked_next_multiple_of(4).unwrap_or(end);
        let (kind, cause) = if !buffer.usage().contains(wgpu::BufferUsages::STORAGE) {
            (ErrorKind::Usage, "is in a buffer that lacks STORAGE usage".to_owned())
        } else if !offset.is_multiple_of(alignment) {
            let cause =
                format!("is at byte {offset}, but this device needs a multiple of {alignment}");
            (ErrorKind::Offset, format!("{cause}: a view may start at any multiple of 4"))
        } else if available < needed {
            (ErrorKind::Length, format!("needs {needed} bytes, but its binding has {available}"))
        } else {
            return Ok(());
        };
        Err(kind.because(format!("{name} {cause}")))
    }
}

fn available(&wgpu::BufferBinding { buffer, offset, size }: &wgpu::BufferBinding<'_>) -> u64 {
    let rest = buffer.size().saturating_sub(offset);
    size.map_or(rest, |size| size.get().min(rest))
}
