use sigmapack::ErrorKind;
use sigmapack::codec::Packing;
use sigmapack::shader::Library;
use wgpu::TextureFormat as Format;
use wgpu::TextureUsages as Usage;

use super::layer::{Region, wgpu};
use super::rig::{Rig, assert_refused, at};
use super::texture_descriptor;

const PACKING: Packing = Packing::new(sigmapack::codec::Format::E4m11);

#[test]
fn a_region_is_packed_and_the_rest_is_left() {
    let rig = Rig::new();
    for format in [Format::Rgba8Unorm, Format::Rgba8Uint] {
        let descriptor =
            wgpu::TextureDescriptor { format, mip_level_count: 2, ..texture_descriptor(65, 7) };
        let texture = rig.device.create_texture(&descriptor);
        let region = Region::new(&texture, [50, 2], [10, 3]);
        let patch: Vec<_> = (0..30).map(|i| [i as f32, -0.5]).collect();
        let (ground, pairs) = (rig.buffer(&[[9f32; 2]; 65 * 7]), rig.buffer(&patch));
        let (whole, part) = (rig.buffer(&[[0f32; 2]; 65 * 7]), rig.buffer(&[[0f32; 2]; 30]));
        rig.run(&[
            &rig.pipelines.bind_pack(PACKING, at(&ground, 0), &texture).unwrap(),
            &rig.pipelines.bind_pack(PACKING, at(&pairs, 0), region).unwrap(),
            &rig.pipelines.bind_unpack(PACKING, &texture, at(&whole, 0)).unwrap(),
            &rig.pipelines.bind_unpack(PACKING, region, at(&part, 0)).unwrap(),
        ]);
        let expected = (0..65 * 7).map(|i| match (i % 65, i / 65) {
            (x @ 50..60, y @ 2..5) => patch[10 * (y - 2) + x - 50],
            _ => [9.0; 2],
        });
        assert_eq!(rig.read::<[f32; 2]>(&whole), expected.collect::<Vec<_>>());
        assert_eq!(rig.read::<[f32; 2]>(&part), patch);
    }
}

#[test]
fn unfit_textures_are_refused_by_name() {
    let rig = Rig::new();
    let pairs = rig.buffer(&[[0f32; 2]; 16]);
    let sampled =
        wgpu::TextureDescriptor { usage: Usage::TEXTURE_BINDING, ..texture_descriptor(4, 4) };
    let unpack = |descriptor| {
        rig.pipelines.bind_unpack(PACKING, &rig.device.create_texture(&descriptor), at(&pairs, 0))
    };
    let with_format = |format| unpack(wgpu::TextureDescriptor { format, ..sampled.clone() });
    assert_refused(with_format(Format::Rgba8UnormSrgb), ErrorKind::Texture, "sRGB");
    assert_refused(with_format(Format::Bgra8Unorm), ErrorKind::Texture, "Bgra8Unorm");
    let usage = Usage::TEXTURE_BINDING | Usage::RENDER_ATTACHMENT;
    let multisampled = wgpu::TextureDescriptor { sample_count: 4, usage, ..sampled.clone() };
    assert_refused(unpack(multisampled), ErrorKind::Texture, "multisampled");
    let copied = wgpu::TextureDescriptor { usage: Usage::COPY_DST, ..sampled.clone() };
    assert_refused(unpack(copied), ErrorKind::Usage, "TEXTURE_BINDING");
    assert_refused(unpack(texture_descriptor(5, 4)), ErrorKind::Length, "`pairs`");

    let texture = rig.device.create_texture(&sampled);
    assert_refused(
        rig.pipelines.bind_pack(PACKING, at(&pairs, 0), &texture),
        ErrorKind::Usage,
        "STORAGE_BINDING",
    );
    let outside = Region::new(&texture, [u32::MAX, 0], [2, 2]);
    assert_refused(
        rig.pipelines.bind_unpack(PACKING, outside, at(&pairs, 0)),
        ErrorKind::Length,
        "too small",
    );
}

#[test]
fn bilinear_sampling_decodes_before_it_blends() {
    let rig = Rig::new();
    let texture = rig.device.create_texture(&texture_descriptor(2, 2));
    let corners = rig.buffer(&[[1f32, 0.0], [-1.0, 0.0], [1.0, 8.0], [-1.0, 8.0]]);
    let points =
        rig.buffer(&[[0.5f32, 0.5], [0.25, 0.75], [0.375, 0.625], [-3.0, 0.0], [1.0, 7.0]]);
    let own = "
        @group(0) @binding(0) var field: texture_2d<f32>;
        @group(0) @binding(1) var<storage, read_write> points: array<vec2f>;
        @compute @workgroup_size(5) fn main(@builtin(local_invocation_index) i: u32) {
            points[i] = sp_sample_bilinear(field, points[i], vec2u(SP_E4M11_FORMAT));
        }";
    let source = wgpu::ShaderSource::Wgsl([Library::Codec.wgsl(), own].concat().into());
    let pipeline = rig.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &rig
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let view = texture.create_view(&Default::default());
    let group = rig.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[
            wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(&view),
            },
            wgpu::BindGroupEntry { binding: 1, resource: points.as_entire_binding() },
        ],
    });
    rig.frame(|pass| {
        rig.pipelines.bind_pack(PACKING, at(&corners, 0), &texture).unwrap().record(pass);
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    });
    assert_eq!(
        rig.read::<[f32; 2]>(&points),
        [[0.0, 4.0], [1.0, 8.0], [0.5, 6.0], [1.0, 0.0], [-1.0, 8.0]]
    );
}
