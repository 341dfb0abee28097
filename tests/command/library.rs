//! `sigmapack::raster` writes and reads what the command does, and speaks of Rust's options.

use sigmapack::ErrorKind;
use sigmapack::codec::Format;
use sigmapack::raster::{self, Image, Options};

use crate::shell::Shell;

#[test]
fn its_files_are_the_commands() {
    let (shell, values) = (Shell::new(), [1.5, -2.0, 300.25, 0.1, 7.0, 8.0]);
    shell.write("in.csv", "1.5,-2,300.25\n0.1,7,8\n");
    for (flags, options) in [
        ("", Options::new()),
        (
            "--format bf16 --round stochastic --seed 9",
            Options::new().format(Format::Bf16).stochastic(9),
        ),
        ("--image gray16 --range auto", Options::new().image(Image::Gray16).auto_range()),
    ] {
        shell.ok(format!("pack in.csv -o out.png {flags}").trim());
        assert!(
            raster::write_png(&values, &[2, 3], &options).unwrap().bytes == shell.read("out.png"),
            "{flags}"
        );
    }
    shell.ok("pack in.csv -o out.webp --image terrarium");
    let tile = Options::new().image(Image::Terrarium);
    assert!(raster::write_webp(&values, &[2, 3], &tile).unwrap().bytes == shell.read("out.webp"));
    assert_eq!(
        raster::read_values(&shell.read("out.webp"), &tile).unwrap().values[..3],
        values[..3]
    );
}

#[test]
fn its_errors_name_options_and_no_flags() {
    let (none, tile) = (Options::new(), Options::new().image(Image::TerrainRgb));
    let webp = raster::write_webp(&[0f32, 1000.0], &[1, 2], &tile).unwrap().bytes;
    let png = raster::write_png(
        &[0f32, 1.0],
        &[1, 1, 2],
        &none.clone().ranges([0.0..=2.0, -1.0..=1.0]).step(0.5),
    )
    .unwrap()
    .bytes;
    for (error, remedy) in [
        (raster::read_values(&webp, &none).unwrap_err(), "`.image(Image::TerrainRgb)`"),
        (
            raster::read_texels(&png, &tile).unwrap_err(),
            "`.image(Image::Rgba).ranges([0.0..=2.0, -1.0..=1.0]).steps([0.5, 0.5])`",
        ),
        (raster::read_texels(&png, &none.clone().fill(0.0)).unwrap_err(), "`.fill(…)`"),
        (raster::read_values(&png[..60], &none).unwrap_err(), ""),
        (raster::write_png(&[1.0, 5e3], &[2], &none).unwrap_err(), "value 1: 5000.0 is beyond"),
        (
            raster::write_png(&[5e3], &[1], &none).unwrap_err(),
            "`.auto_range()` or `.format(Format::F16)`",
        ),
        (raster::write_png(&[-9999.0], &[1, 1], &tile).unwrap_err(), "`.nodata(f64::NAN)`"),
        (raster::write_webp(&[0.0], &[1, 1], &none).unwrap_err(), "`.image(Image::Terrarium)`"),
        (raster::write_webp(&[0.0; 16384], &[1, 16384], &tile).unwrap_err(), "16,383"),
    ] {
        let text = error.to_string();
        assert!(
            error.kind() == ErrorKind::Image && text.contains(remedy) && !text.contains("--"),
            "{text}"
        );
    }
    assert_eq!(raster::write_png(&[0.0], &[2], &none).unwrap_err().kind(), ErrorKind::Length);
    let clipped = raster::write_png(&[9.0], &[1], &none.format(Format::Unorm16)).unwrap();
    assert!(clipped.worst_error == 8.0 && clipped.warnings[0].contains("clipped"));
}
