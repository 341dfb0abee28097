//! Codes that vertex formats and texture formats read by themselves.

use sigmapack::ErrorKind;
use sigmapack::codec::{ByteOrder, Format, Packing};
use wgpu::TextureFormat as Texel;

use super::layer::{Region, wgpu};
use super::rig::{Rig, assert_refused, at};
use super::texture_descriptor;

/// The bytes of a row of texels.
fn row(rig: &Rig, from: wgpu::TexelCopyTextureInfo<'_>, width: u32) -> Vec<u8> {
    let (buffer, bytes) =
        (&rig.buffer(&[0u8; 256]), width * from.texture.format().block_copy_size(None).unwrap());
    let mut encoder = rig.device.create_command_encoder(&Default::default());
    let to = wgpu::TexelCopyBufferInfo { buffer, layout: Default::default() };
    encoder.copy_texture_to_buffer(from, to, wgpu::Extent3d { width, ..Default::default() });
    rig.queue.submit([encoder.finish()]);
    rig.read::<u8>(buffer)[..bytes as usize].into()
}

#[test]
fn vertex_formats_read_native_bytes() {
    let (rig, pair) = (Rig::new(), [0.3f32, 0.8]);
    let source = "
        struct Dot { @builtin(position) at: vec4f, @location(0) pair: vec2f }
        @vertex fn place(@location(0) pair: vec2f) -> Dot { return Dot(vec4f(0.0, 0.0, 0.0, 1.0), pair); }
        @fragment fn shade(it: Dot) -> @location(0) vec2u { return bitcast<vec2u>(it.pair); }";
    let module = &rig.device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    use wgpu::VertexFormat::{Float16x2, Snorm16x2, Unorm16x2};
    for (own, format) in
        [(Format::F16, Float16x2), (Format::Unorm16, Unorm16x2), (Format::Snorm16, Snorm16x2)]
    {
        let packing = Packing::new(own).with_byte_order(ByteOrder::Native);
        let vertices =
            rig.buffer_for(wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::VERTEX, &[0u32]);
        rig.run(&[&rig
            .pipelines
            .bind(
                &sigmapack::Kernel::pack(packing),
                1,
                &[at(&rig.buffer(&pair), 0)],
                &[at(&vertices, 0)],
            )
            .unwrap()]);

        let attributes = &[wgpu::VertexAttribute { format, offset: 0, shader_location: 0 }];
        let layout =
            wgpu::VertexBufferLayout { array_stride: 4, step_mode: Default::default(), attributes };
        #[allow(clippy::useless_conversion, reason = "later versions take an option")]
        let (buffers, targets) = (&[layout.into()], &[Some(Texel::Rg32Uint.into())]);
        let pipeline = rig.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::PointList,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let target = rig.device.create_texture(&wgpu::TextureDescriptor {
            format: Texel::Rg32Uint,
            usage,
            ..texture_descriptor(1, 1)
        });
        let view = &target.create_view(&Default::default());
        let attachment = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut encoder = rig.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(attachment)],
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.draw(0..1, 0..1);
        drop(pass);
        rig.queue.submit([encoder.finish()]);
        let drawn: glam::Vec2 = bytemuck::pod_read_unaligned(&row(&rig, target.as_image_copy(), 1));
        assert!(
            drawn.abs_diff_eq(packing.decode(packing.encode(pair)).into(), 2e-7),
            "{format:?}: {drawn}"
        );
    }
}

#[test]
fn every_texture_format_holds_its_codes_in_any_layer_and_level() {
    use wgpu::TextureDimension::{D2, D3};
    let features = wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES
        | wgpu::Features::TEXTURE_FORMAT_16BIT_NORM;
    let rig = Rig::with(wgpu::Limits::downlevel_defaults(), features);
    let formats = [
        (Format::E4m11, [Texel::R16Uint, Texel::Rg16Uint, Texel::Rgba16Uint]),
        (Format::F16, [Texel::R16Float, Texel::Rg16Float, Texel::Rgba16Float]),
        (Format::Unorm16, [Texel::R16Unorm, Texel::Rg16Unorm, Texel::Rgba16Unorm]),
        (Format::Snorm16, [Texel::R16Snorm, Texel::Rg16Snorm, Texel::Rgba16Snorm]),
    ];
    let all = formats
        .iter()
        .flat_map(|(own, formats)| formats.map(|format| (*own, format)))
        .chain([(Format::F16, Texel::R32Uint)]);
    for (turn, (own, format)) in all.enumerate() {
        let order = if turn % 2 == 0 { ByteOrder::Native } else { ByteOrder::Rgba };
        let (packing, dimension) =
            (Packing::new(own).with_byte_order(order), [D2, D3][turn / 2 % 2]);
        let size = wgpu::Extent3d { width: 14, height: 6, depth_or_array_layers: 4 };
        let usage = texture_descriptor(1, 1).usage | wgpu::TextureUsages::COPY_SRC;
        let texture = &rig.device.create_texture(&wgpu::TextureDescriptor {
            format,
            size,
            dimension,
            usage,
            mip_level_count: 2,
            ..texture_descriptor(1, 1)
        });
        let (region, codes) = (
            Region::from(texture).layer(1).mip_level(1),
            format.block_copy_size(None).unwrap() as usize / 2,
        );
        let values = Vec::from_iter((0..84u8).map(|at| f32::from(at) / 97.0 - 0.1));
        let (pairs, back) = (rig.buffer(&values), rig.buffer(&[9f32; 86]));
        rig.run(&[&rig.pipelines.bind_pack(packing, at(&pairs, 0), region).unwrap()]);
        rig.run(&[&rig.pipelines.bind_unpack(packing, region, at(&back, 0)).unwrap()]);

        let right =
            Vec::from_iter(values.iter().map(|&value| own.encode(value, packing.rounding())));
        let origin = wgpu::Origin3d { x: 0, y: 2, z: 1 };
        let last_row = row(
            &rig,
            wgpu::TexelCopyTextureInfo { mip_level: 1, origin, ..texture.as_image_copy() },
            7,
        );
        assert_eq!(
            last_row,
            bytemuck::cast_slice::<_, u8>(&right[14 * codes..21 * codes]),
            "{format:?}"
        );
        let back = rig.read::<f32>(&back);
        assert!(
            back.iter().zip(&right[..21 * codes]).all(|(&value, &code)| value == own.decode(code)),
            "{format:?}"
        );
        assert_eq!(back[(21 * codes).next_multiple_of(2)], 9.0);

        let refused =
            |packing, region: Region<'_>| rig.pipelines.bind_pack(packing, at(&pairs, 0), region);
        assert_refused(refused(packing, texture.into()), ErrorKind::Texture, "Region::layer");
        assert_refused(refused(packing, region.layer(4)), ErrorKind::Length, "no layer 4");
        assert_refused(refused(packing, region.mip_level(40)), ErrorKind::Length, "no mip level");
        if (3..12).contains(&turn) {
            assert_refused(
                refused(Packing::new(Format::Bf16), region),
                ErrorKind::Texture,
                "other values",
            );
        }
    }
}
