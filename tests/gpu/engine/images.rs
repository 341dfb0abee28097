//! From a file's bytes to what a shader reads.

use sigmapack::codec::Direction;
use sigmapack::raster::{self, Image, Meaning, Options, PackedImage};
use sigmapack::shader::Library;
use sigmapack::{ErrorKind, Kernel};

use super::layer::{create_texture, wgpu};
use super::rig::{Rig, at};

const LOAD: &str = "
    @group(0) @binding(0) var texels: texture_2d<f32>;
    @group(0) @binding(1) var<uniform> raster: SpRaster;
    @group(0) @binding(2) var<storage, read_write> cells: array<SpCell>;
    @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) at: vec3u) {
        let size = vec2u(sp_raster_size(texels, raster));
        if at.y < size.y { cells[at.y * size.x + at.x] = sp_raster_load(texels, vec2i(at.xy), raster); }
    }";

/// Two numbers for each cell, and NaN for a gap.
fn on_the_gpu(rig: &Rig, image: &PackedImage) -> Vec<f32> {
    let texture = create_texture(&rig.device, &rig.queue, image).unwrap();
    let output = rig.buffer(&vec![[0f32; 4]; image.texels.len()]);
    let kernel = match image.meaning {
        Meaning::Pairs(packing) => Kernel::unpack(packing),
        Meaning::Directions(format) => Kernel::unpack_direction(format),
        _ => {
            load(rig, image, &texture, &output);
            let value = |value: f32, coverage: f32| if coverage == 1.0 { value } else { f32::NAN };
            return rig
                .read(&output)
                .into_iter()
                .flat_map(|[x, y, a, b]: [f32; 4]| [value(x, a), value(y, b)])
                .collect();
        }
    };
    rig.run(&[&rig.pipelines.bind_texture(&kernel, at(&output, 0), &texture).unwrap()]);
    rig.read(&output)
}

fn load(rig: &Rig, image: &PackedImage, texture: &wgpu::Texture, output: &wgpu::Buffer) {
    let source =
        wgpu::ShaderSource::Wgsl((Library::Codec.only(&["sp_raster_load"]).unwrap() + LOAD).into());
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
    let uniform = rig.buffer_for(wgpu::BufferUsages::UNIFORM, &[image.raster().unwrap()]);
    let resources = [
        wgpu::BindingResource::TextureView(&view),
        uniform.as_entire_binding(),
        output.as_entire_binding(),
    ];
    let entries = Vec::from_iter(
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }),
    );
    let layout = &pipeline.get_bind_group_layout(0);
    let group = rig.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    });
    rig.frame(|pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(image.width, image.height, 1);
    });
}

#[test]
fn a_shader_reads_every_kind_of_image_as_the_cpu_does() {
    let stored =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/stored")).unwrap();
    let paths =
        stored.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "png");
    let mut files =
        Vec::from_iter(paths.map(|path| (std::fs::read(path).unwrap(), Options::new())));
    assert!(files.len() > 12);
    let values = [5.0, 20.0, 7.25, 20.0, f64::NAN, f64::NAN, 0.0, 63.0, 9.0, 1.0, 20.0, 20.0];
    for &image in Image::ALL {
        let is_terrain = matches!(image, Image::Terrarium | Image::TerrainRgb);
        let shape: &[_] =
            if matches!(image, Image::Rgba | Image::Rg8) { &[2, 3, 2] } else { &[3, 4] };
        let (plain, gap) = (Options::new().image(image), Options::new().image(image).nodata(20.0));
        if is_terrain {
            files.push((raster::write_webp(&values, shape, &plain.fill(1.0)).unwrap().bytes, gap));
        } else {
            files.push((
                raster::write_png(&values, shape, &plain.clone().step(0.25)).unwrap().bytes,
                gap.clone(),
            ));
            let whole = plain.range(0.0..=65535.0 / 4.0).fill(3.0);
            files.extend(
                (image != Image::Rg8)
                    .then(|| (raster::write_png(&values, shape, &whole).unwrap().bytes, gap)),
            );
        }
    }
    let turns = raster::write_png(
        &[0.0, 0.6, 0.0, 0.8],
        &[1, 4],
        &Options::new().direction(Direction::Quat10),
    );
    files.push((turns.unwrap().bytes, Options::new()));

    let rig = Rig::new();
    for (file, options) in files {
        let (mut right, image) = (
            raster::read_values(&file, &options).unwrap(),
            raster::read_texels(&file, &options).unwrap(),
        );
        let is_one = image.raster().is_ok_and(|it| ![0, 2, 7].contains(&it.image));
        // A wind map has one mark for both components.
        if image.raster().is_ok_and(|it| it.image == 7) {
            let gaps = right.values.chunks_mut(2).filter(|cell| cell.iter().any(|it| it.is_nan()));
            gaps.for_each(|cell| cell.fill(f64::NAN));
        }
        let found = on_the_gpu(&rig, &image).into_iter().step_by(1 + usize::from(is_one));
        let size = right.values.iter().fold(1f64, |most, value| most.max(value.abs()));
        assert!(found.len() >= right.values.len());
        for (found, right) in found.map(f64::from).zip(right.values) {
            let is_same = found == right || (found.is_nan() && right.is_nan());
            assert!(
                is_same || (found - right).abs() <= 1e-6 * size,
                "{found} for {right} in {:?}",
                image.meaning
            );
        }
    }
}

#[test]
fn an_image_that_no_texture_holds_is_an_error() {
    let (rig, meaning) = (Rig::new(), Meaning::Pairs(Default::default()));
    for (width, texels, kind) in
        [(5000, 5000, ErrorKind::Limit), (2, 1, ErrorKind::Length), (0, 0, ErrorKind::Length)]
    {
        let image = PackedImage { width, height: 1, texels: vec![[0; 4]; texels], meaning };
        assert_eq!(create_texture(&rig.device, &rig.queue, &image).unwrap_err().kind(), kind);
    }
}
