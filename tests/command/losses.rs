//! What is lost, cut or guessed is said, once, with its count and its place.

use std::io::Cursor;

use crate::shell::Shell;

#[test]
fn a_cut_singular_value_is_reported() {
    let shell = Shell::new();
    let shift = "1,0,1920,0,1,1080,0,0,1\n";
    shell.write("a.csv", ["2,0,0,0,1,0,0,0,1\n", shift, shift].concat());
    let ran = shell
        .ok("pinv a.csv -o -")
        .says("2 matrices lost a singular value to the cut-off, the first at line 2");
    assert_eq!(ran.says("lower --rcond").err.matches("warning").count(), 1);
    shell.ok("pinv a.csv -o - --rcond 0").never_says("warning");
    shell.ok("pinv deformation.npy -o -").never_says("warning");
}

#[test]
fn a_vector_that_rounding_spoils_is_reported() {
    let shell = Shell::new();
    shell.write("v.csv", "0,0\n3,4\n.003,.004\n.01,.02\n.02,.01\n");
    let ran = shell.ok("normalize v.csv -o -").says("1 vector was rounded to zero, at line 3");
    ran.says("2 vectors were turned by over 3 degrees, the first at line 4").says("--frac-bits");
    shell.ok("normalize v.csv -o - --frac-bits 12").never_says("warning");

    shell.save("raw.npy", "<i2", "(5,)", &[5i16; 5]);
    shell.ok("normalize v.csv -o - --speeds raw.npy").says("integers, which are raw: 64 means 1");
    shell.write("slow.csv", "1\n1\n1\n.001\n0\n");
    shell
        .ok("normalize v.csv -o - --speeds slow.csv")
        .says("1 speed was rounded to zero, at line 4");
}

#[test]
fn a_clipped_mountain_is_reported_and_counts_in_the_worst_error() {
    let shell = Shell::new();
    shell.save("peaks.npy", "<f4", "(3, 2)", &[852f32, 2047.5, 1.0, 2475.0, f32::NAN, 3751.0]);
    shell
        .ok("pack peaks.npy -o peaks.png")
        .says("worst error 1.7035e3, at the value 3751.0")
        .says("2 values were clipped, the first at row 1 (counting from 0), value 1: e4m11 holds -2047.5 to 2047.5")
        .says("1 value is NaN, at row 2 (counting from 0), value 0");
    shell.ok("pack deformation.npy -o fine.png").never_says("warning");
}

#[test]
fn doubles_are_rounded_once() {
    let shell = Shell::new();
    shell.save("a.npy", "<f8", "(2,)", &[1.0004882813f64, 2049.00001]);
    shell.write("a.csv", "1.0004882813,2049.00001\n");
    for input in ["a.npy", "a.csv"] {
        shell.ok(&format!("pack {input} -o a.png --format f16 --verify")).never_says("f32");
        shell.ok("unpack a.png -o back.npy");
        assert_eq!(shell.load::<f32>("back.npy").1, [1.0 + 1.0 / 1024.0, 2050.0]);
    }
}

#[test]
fn four_rows_of_four_may_be_a_transform() {
    let shell = Shell::new();
    shell.write("m.csv", "2,0,0,5\n0,2,0,6\n0,0,2,7\n0,0,0,1\n");
    assert_eq!(shell.ok("polar m.csv -o -").says("one 4x4 transform").out.lines().count(), 5);
    shell.write("m.csv", "2,0,0,5\n".repeat(5));
    shell.ok("polar m.csv -o -").never_says("warning");
}

#[test]
fn eigh_reads_nothing_of_the_upper_triangle() {
    let shell = Shell::new();
    for upper in ["nan", "1e39", "-inf"] {
        shell.write("a.csv", format!("1,{upper},0,2\n"));
        let ran = shell.ok("eigh a.csv -o - --verify").says("not symmetric").never_says("NaN or");
        assert!(ran.out.contains("\n1.0,2.0,"), "{}", ran.out);
    }
    shell.write("a.csv", "1e-50,1,0,2e-50\n");
    shell.fails(2, "eigh a.csv -o -").says("f32 cannot hold");
}

#[test]
fn what_a_png_does_not_say_is_not_assumed_in_silence() {
    let shell = Shell::new();
    for (color, has_alpha) in [(png::ColorType::Rgba, true), (png::ColorType::Rgb, false)] {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = png::Encoder::new(&mut file, 1, 1);
        encoder.set_color(color);
        encoder
            .write_header()
            .unwrap()
            .write_image_data(&[60, 0, 64, 0][..color.samples()])
            .unwrap();
        shell.write("bare.png", file.into_inner());
        let ran = shell.ok("unpack bare.png -o -").says("read as e4m11 pairs, of shape (1, 1, 2)");
        assert_eq!(ran.err.contains("no alpha"), !has_alpha);
    }
    shell.ok("pack deformation.npy -o own.png");
    shell.ok("unpack own.png -o back.npy").never_says("note");
}
