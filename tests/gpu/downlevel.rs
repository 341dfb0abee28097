//! A device that lacks a downlevel flag. Mesa makes one on request.

use sigmapack::linalg::Layout;
use sigmapack::wgpu_31::{Pipelines, wgpu};
use sigmapack::{ErrorKind, Kernel};

#[test]
#[ignore = "it needs Mesa's GL with less than it can do, as .ci/run sets up"]
fn a_count_on_the_gpu_is_refused_without_indirect_execution() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::GL,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let flags = adapter.get_downlevel_capabilities().flags;
    assert!(!flags.contains(wgpu::DownlevelFlags::INDIRECT_EXECUTION));
    let descriptor =
        wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, _queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();

    let [matrices, counts] = [(); 2].map(|()| {
        let usage = wgpu::BufferUsages::STORAGE;
        device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 36,
            usage,
            mapped_at_creation: false,
        })
    });
    let (kernel, both) =
        (Kernel::closest_rotation(Layout::Mat3), [matrices.as_entire_buffer_binding()]);
    let error =
        Pipelines::new(&device).bind_indirect(&kernel, 1, &both, &both, &counts, 0).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Limit && error.to_string().contains("INDIRECT_EXECUTION"),
        "{error}"
    );
}
