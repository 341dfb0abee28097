//! An exported shader has no clamped indices to fall back on.

use sigmapack_gpu::wgpu_31::wgpu;
use sigmapack_gpu::wgpu_31::wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::catalogue::quick_cases;
use sigmapack_gpu::shader::entry::Transfer;
use sigmapack_gpu::shader::interface::Interface;
use sigmapack_gpu::shader::launch::Launch;
use sigmapack_gpu::shader::launch::WORKGROUP;

const CHECK: &str = "
    @group(0) @binding(9) var<storage, read_write> strays: atomic<u32>;
    fn checked(length: u32, index: u32) -> u32 {
        if index >= length { atomicAdd(&strays, 1u); }
        return index;
    }";

/// `shader`, counting each index that is past the end of its array.
fn with_checks(shader: &str) -> String {
    let mut pieces = shader.split("sp_bound");
    let start = pieces.next().unwrap().to_owned();
    let check = |piece: &str| match (piece.split_at(1), piece.find(']')) {
        ((binding, rest), Some(end)) if rest.starts_with('[') => {
            let (index, after) = (&piece[2..end], &piece[end..]);
            format!("sp_bound{binding}[checked(arrayLength(&sp_bound{binding}), {index}){after}")
        }
        _ => format!("sp_bound{piece}"),
    };
    start + &pieces.map(check).collect::<String>() + CHECK
}

#[test]
fn no_entry_point_reads_or_writes_out_of_bounds() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::PRIMARY,
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    let storage = |bytes: usize| {
        buffer(&vec![0; bytes], wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC)
    };

    let shapes = [
        "svd/mat3/direct/one",
        "eigh/mat3a/non-finite",
        "polar/mat2/strided",
        "decompose/mat3/4x4/rigid",
        "closest-quat/mat3/planar",
        "pack/u16/nearest/buffer",
        "length/vec3/edges",
    ];
    let cases = quick_cases().into_iter().filter(|case| {
        shapes.contains(&&case.id[..])
            || ["speeds/edges", "speeds/strided"]
                .iter()
                .any(|end| case.id.ends_with(&format!("nearest/{end}")))
    });
    let kernels: Vec<_> = cases.map(|case| case.kernel).collect();
    assert_eq!(kernels.len(), 14);
    for (kernel, transfer) in
        kernels.iter().flat_map(|k| [(k, Transfer::Uncoalesced), (k, Transfer::Coalesced)])
    {
        let interface = Interface::apart(kernel);
        let source = with_checks(&interface.shader(&kernel.program(), transfer));
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        // The last arrays are one item short, which shows that a stray would be seen.
        for (count, held) in [(1, 1), (2, 2), (63, 63), (65, 65), (129, 129), (129, 128)] {
            let group_items = (WORKGROUP * interface.items_per_invocation()) as u32;
            let launch = Launch { count, group_items, grid_limit: 2, ..Launch::default() };
            let mut buffers =
                vec![buffer(bytemuck::bytes_of(&launch.words()), wgpu::BufferUsages::UNIFORM)];
            buffers.extend(
                kernel.placements.iter().map(|p| storage(p.end(held).next_multiple_of(4) as usize)),
            );
            let strays = storage(4);
            let bindings = (0..).zip(&buffers).chain([(9, &strays)]);
            let entries: Vec<_> = bindings
                .map(|(binding, b)| wgpu::BindGroupEntry {
                    binding,
                    resource: b.as_entire_binding(),
                })
                .collect();
            let layout = &pipeline.get_bind_group_layout(0);
            let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries: &entries,
            });

            let readback =
                buffer(&[0; 4], wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
            let mut encoder = device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(launch.grid()[0], launch.grid()[1], 1);
            drop(pass);
            encoder.copy_buffer_to_buffer(&strays, 0, &readback, 0, 4);
            encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., Result::unwrap);
            queue.submit([encoder.finish()]);
            device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            let strayed = readback.get_mapped_range(..).unwrap()[..] != [0; 4];
            assert_eq!(strayed, held < count as usize, "{kernel:?}, {transfer:?}, {count} items");
        }
    }
}
