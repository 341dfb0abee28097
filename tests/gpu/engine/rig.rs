//! Stands in for an engine: a device of its own, with the lowest limits and no feature.

use bytemuck::Pod;
use sigmapack::{ErrorKind, Result};
use wgpu::BufferUsages as Usage;
use wgpu::util::DeviceExt;

use super::layer::{Dispatch, Pipelines, wgpu};

pub struct Rig {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub pipelines: Pipelines,
}

impl Rig {
    pub fn new() -> Self {
        Self::with_limits(wgpu::Limits::downlevel_defaults())
    }

    pub fn with_limits(required_limits: wgpu::Limits) -> Self {
        Self::with(required_limits, wgpu::Features::empty())
    }

    pub fn with(required_limits: wgpu::Limits, required_features: wgpu::Features) -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::PRIMARY,
            flags: wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()));
        let adapter =
            adapter.expect("no GPU adapter: scripts/test installs Mesa's software drivers");
        let descriptor =
            wgpu::DeviceDescriptor { required_limits, required_features, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        Self { pipelines: Pipelines::new(&device), device, queue }
    }

    pub fn buffer<T: Pod>(&self, items: &[T]) -> wgpu::Buffer {
        self.buffer_for(Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST, items)
    }

    pub fn buffer_for<T: Pod>(&self, usage: Usage, items: &[T]) -> wgpu::Buffer {
        let contents = bytemuck::cast_slice(items);
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    }

    /// One frame, with all the dispatches in one pass.
    pub fn run(&self, dispatches: &[&Dispatch]) {
        self.frame(|pass| dispatches.iter().for_each(|dispatch| dispatch.record(pass)));
    }

    pub fn frame(&self, record: impl FnOnce(&mut wgpu::ComputePass<'_>)) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder.begin_compute_pass(&Default::default()));
        self.queue.submit([encoder.finish()]);
    }

    pub fn read<T: Pod>(&self, buffer: &wgpu::Buffer) -> Vec<T> {
        let copy =
            self.buffer_for(Usage::MAP_READ | Usage::COPY_DST, &vec![0u8; buffer.size() as usize]);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &copy, 0, buffer.size());
        self.queue.submit([encoder.finish()]);
        copy.map_async(wgpu::MapMode::Read, .., |result| result.unwrap());
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        bytemuck::pod_collect_to_vec(&super::mapped(copy.get_mapped_range(..))[..])
    }
}

pub fn at(buffer: &wgpu::Buffer, offset: u64) -> wgpu::BufferBinding<'_> {
    wgpu::BufferBinding { buffer, offset, size: None }
}

#[track_caller]
pub fn assert_refused(result: Result<Dispatch>, kind: ErrorKind, cause: &str) {
    let error = result.unwrap_err();
    assert!(
        error.kind() == kind && error.to_string().contains(cause),
        "{:?}: {error}",
        error.kind()
    );
}
