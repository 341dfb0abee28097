//! Whole kernels, used as their comments say.

use std::process::Command;

use sigmapack::wgpu_31::wgpu;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::shell::{Ran, Shell};

#[test]
fn a_kernel_runs_as_its_comment_says() {
    let text = Shell::new().ok("shader --kernel pinv/mat2-rows").out;
    for line in [
        "// binding 0: 64 bytes of uniform u32",
        "//   byte 28: the bits of rcond as an f32",
        "// binding 1: `a`, read, 16 bytes an item, a row every 8",
        "// binding 2: `pinv`, written, 16 bytes an item",
        "ceil(count / 64) workgroups of 64 x 1 x 1",
    ] {
        assert!(text.contains(line), "no {line:?}");
    }

    let instance = wgpu::Instance::default();
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let buffer = |usage, contents: &[u8]| {
        device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    };
    use wgpu::BufferUsages as Usage;
    let (mut launch, a) = ([0u32; 16], [[0f32, 2.0, 4.0, 0.0]; 70]);
    (launch[0], launch[3], launch[7]) = (2, 70, 0.6f32.to_bits());
    let [input, output] =
        [(); 2].map(|()| buffer(Usage::STORAGE | Usage::COPY_SRC, bytemuck::cast_slice(&a)));
    let launch = buffer(Usage::UNIFORM, bytemuck::cast_slice(&launch));
    let readback = buffer(Usage::MAP_READ | Usage::COPY_DST, &[0; 16]);

    let source = wgpu::ShaderSource::Wgsl(text.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let entries = [(0, &launch), (1, &input), (2, &output)]
        .map(|(binding, b)| wgpu::BindGroupEntry { binding, resource: b.as_entire_binding() });
    let layout = &pipeline.get_bind_group_layout(0);
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(
        0,
        &device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        }),
        &[],
    );
    pass.dispatch_workgroups(2, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&output, 69 * 16, &readback, 0, 16);
    encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., Result::unwrap);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let last: [f32; 4] = bytemuck::pod_read_unaligned(&readback.get_mapped_range(..).unwrap());
    assert!(
        last.iter().zip([0.0, 0.25, 0.0, 0.0]).all(|(got, right)| (got - right).abs() < 1e-6),
        "{last:?}"
    );
}

#[test]
fn glslang_compiles_kernels() {
    let shell = Shell::new();
    for id in [
        "svd/mat3/direct",
        "polar-non-negative/mat2",
        "unpack/u16,e4m11",
        "normalize/vec3/nearest/speeds",
    ] {
        // Its HLSL has no cast to an array. Microsoft's compilers get these in scripts/test-all.
        for language in ["glsl", "glsl-es"] {
            shell.write(
                "kernel.comp",
                shell.ok(&format!("shader --kernel {id} --lang {language}")).out,
            );
            let mut glslang = Command::new("glslangValidator");
            let ran = Ran::of(glslang.arg("kernel.comp").current_dir(shell.path("")));
            assert_eq!(ran.code, Some(0), "{id} as {language}: {}", ran.out);
        }
        let metal = shell.ok(&format!("shader --kernel {id} --lang msl")).out;
        assert!(metal.contains("kernel void sp_main(") && metal.contains("[[buffer(2)]]"));
    }
}

#[test]
fn workgroup_memory_is_neither_cleared_nor_left_to_the_host() {
    let shell = Shell::new();
    for language in ["msl", "glsl", "hlsl"] {
        let text =
            shell.ok(&format!("shader --kernel svd/mat3/direct --coalesced --lang {language}")).out;
        assert!(text.contains("sp_tile[") || text.contains("sp_tile.inner["), "{language}");
        assert!(!text.contains("sp_tile = ") && !text.contains(", threadgroup "), "{language}");
    }
    shell.ok("shader --kernel pinv/mat3/reproducible");
}

#[test]
fn a_kernel_must_be_named_whole() {
    let shell = Shell::new();
    for id in ["svd", "svd/mat3/direct/gaussian", "fragment/f16/nearest/encode"] {
        shell.fails(2, &format!("shader --kernel {id}")).says("no compute kernel has the id");
    }
    shell.fails(2, "shader");
    shell.fails(2, "shader --kernel eigh/mat3 --lang cpp").says("export its library");
    assert!(shell.ok("shader --lang unity").out.contains("SpMat3Svd sp_svd(float3x3 a)"));
    shell.fails(2, "shader linalg --kernel svd/mat3/direct");
}
