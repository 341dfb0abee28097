//! Marbling: a fragment shader keeps a field of displacements in two plain RGBA8 textures.
//!
//! `cargo run --release --example flow_field` writes the stripes it has stirred to `flow_field.png`.

mod common;

use common::{Gpu, Picture, Result, cover};
use glam::{Vec2, vec2};
use sigmapack::codec::{Format, Packing};
use sigmapack::shader::Library;
use sigmapack::wgpu_31::{Pipelines, wgpu};

const WIDTH: u32 = 768;
const HEIGHT: u32 = 256;
const STEPS: usize = 100;
const INKS: [[u8; 3]; 4] = [[22, 48, 92], [240, 232, 214], [214, 96, 62], [86, 156, 176]];

fn main() -> Result {
    let gpu = Gpu::open()?;
    // A new texture's bytes are zero, and those decode to zero.
    let textures = [(); 2].map(|()| gpu.target(WIDTH, HEIGHT));
    let pipeline = gpu.covering(&[Library::Codec.wgsl(), include_str!("flow_field.wgsl")]);
    let views = textures.each_ref().map(|texture| texture.create_view(&Default::default()));
    let layout = pipeline.get_bind_group_layout(0);
    let sources =
        views.each_ref().map(|v| gpu.group(&layout, &[wgpu::BindingResource::TextureView(v)]));

    let field = gpu.storage(&vec![Vec2::ZERO; (WIDTH * HEIGHT) as usize]);
    let (e4m11, pairs) = (Packing::new(Format::E4m11), field.as_entire_buffer_binding());
    let unpack = Pipelines::new(&gpu.device).bind_unpack(e4m11, &textures[STEPS % 2], pairs)?;
    gpu.submit(|encoder| {
        for step in 0..STEPS {
            cover(encoder, &pipeline, &sources[step % 2], &views[(step + 1) % 2], step as u32);
        }
        unpack.record(&mut encoder.begin_compute_pass(&Default::default()));
    });

    let mut picture = Picture::new(WIDTH as usize, HEIGHT as usize);
    for (index, moved) in (0..).zip(gpu.read::<Vec2>(&field)?) {
        let at = vec2((index % WIDTH) as f32, (index / WIDTH) as f32);
        let stripe = (at - moved).y.max(0.0) / 24.0;
        picture.blend(at, INKS[stripe as usize % 4], 1.0);
        picture.blend(at, INKS[(stripe as usize + 1) % 4], stripe.fract().powi(8));
    }
    picture.save("flow_field.png")
}
