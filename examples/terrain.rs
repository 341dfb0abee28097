//! From a packed height map to a frame: it reads a file's bytes, makes the texture, and shades it.
//!
//! `cargo run --release --example terrain -- [FILE [KIND]]` writes `terrain.png`. Name the kind of someone else's
//! tile, such as `terrarium`. With no file it packs an island of its own.

mod common;

use common::{Gpu, Picture, Result, cover};
use sigmapack::raster::{self, Options};
use sigmapack::shader::Library;
use sigmapack::wgpu_31::{create_texture, wgpu};

fn draw(file: &[u8], options: &Options) -> Result<Picture> {
    let gpu = Gpu::open()?;
    let image = raster::read_texels(file, options)?;
    let heights = create_texture(&gpu.device, &gpu.queue, &image)?.create_view(&Default::default());
    let meaning = gpu.storage(&[image.raster()?]);

    let library = Library::Codec.only(&["sp_raster_sample"])?;
    let pipeline = gpu.covering(&[&library, include_str!("terrain.wgsl")]);
    let bindings = [wgpu::BindingResource::TextureView(&heights), meaning.as_entire_binding()];
    let group = gpu.group(&pipeline.get_bind_group_layout(0), &bindings);
    let frame = gpu.target(512, 512);
    gpu.submit(|encoder| {
        cover(encoder, &pipeline, &group, &frame.create_view(&Default::default()), 0)
    });
    gpu.picture(&frame)
}

/// In metres, with no data for the sea.
fn island() -> Result<Vec<u8>> {
    let height = |cell: usize| {
        let [x, y] = [cell % 256, cell / 256].map(|at| at as f32 / 128.0 - 1.0);
        let ridge = |n: i32| {
            let (along, across) = (2.4 * n as f32).sin_cos();
            (1.0 - (1.6f32.powi(n) * 2.0 * (along * x + across * y) + n as f32).sin().abs())
                / 1.7f32.powi(n)
        };
        let height = 1100.0 * (0..8).map(ridge).sum::<f32>() + 700.0 - 2600.0 * (x * x + y * y);
        if height < 0.0 { f32::NAN } else { height }
    };
    Ok(raster::write_png(
        &Vec::from_iter((0..256 * 256).map(height)),
        &[256, 256],
        &Options::new().step(0.1),
    )?
    .bytes)
}

fn main() -> Result {
    let mut arguments = std::env::args().skip(1);
    let file = arguments.next().map_or_else(island, |path| Ok(std::fs::read(path)?))?;
    let kind = arguments.next().map(|name| name.parse()).transpose()?;
    draw(&file, &kind.into_iter().fold(Options::new(), Options::image))?.save("terrain.png")
}

#[test]
fn the_island_lies_in_the_sea() -> Result {
    let pixels = draw(&island()?, &Options::new())?.pixels;
    let [corner, middle] = [0, 256 * 513].map(|at| pixels[at]);
    assert!(corner.z > 2.0 * corner.x && middle.x >= middle.z, "{corner} {middle}");
    Ok(())
}
