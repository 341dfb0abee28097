use crate::shell::Shell;

/// What `tests/data/stored/version1.png` holds, as `u16,e4m11`.
const STORED: [f32; 5] = [54321.0, -0.75, 7.0, 2047.5, 1.0];

#[test]
fn a_field_becomes_its_own_texels_on_every_device() {
    let shell = Shell::new();
    let field = [1f32, -1.0, 1.0, 1.0].repeat(3);
    shell.save("field.npy", "<f4", "(2, 3, 2)", &field);
    for device in ["cpu", "gpu"] {
        shell.ok(&format!("pack field.npy -o field.png --strict --verify --device {device}"));
        assert_eq!(shell.texels("field.png"), ((3, 2), [168, 0, 40, 0, 168, 0, 168, 0].repeat(3)));
        shell.ok(&format!("unpack field.png -o back.npy --verify --device {device}"));
        assert_eq!(shell.load::<f32>("back.npy"), (vec![2, 3, 2], field.clone()));
    }
}

#[test]
fn any_shape_and_format_comes_back_with_no_flags() {
    let shell = Shell::new();
    for (shape, count) in [("()", 1), ("(0, 3, 2)", 0), ("(7,)", 7), ("(3, 333, 777)", 776_223)] {
        let values: Vec<_> = (0..count).map(|i| (i % 2047) as f32).collect();
        shell.save("in.npy", "<f4", shape, &values);
        shell.ok("pack in.npy -o packed.png --format f16,u16 --round truncate");
        shell.ok("unpack packed.png -o out.npy");
        assert!(shell.load::<f32>("out.npy") == shell.load("in.npy"), "{shape}");
    }
}

#[test]
fn a_version_1_png_opens_and_is_still_what_pack_writes() {
    let shell = Shell::new();
    shell.write("stored.png", include_bytes!("../data/stored/version1.png"));
    shell.ok("unpack stored.png -o out.npy");
    assert_eq!(shell.load::<f32>("out.npy"), (vec![5], STORED.into()));
    shell.ok("pack out.npy -o again.png --format u16,e4m11");
    assert_eq!(shell.texels("again.png"), shell.texels("stored.png"));
    let chunk = "tEXtsigmapack\0{\"version\":1,\"format\":\"u16,e4m11\",\"shape\":[5]";
    assert!(String::from_utf8_lossy(&shell.read("again.png")).contains(chunk));
    shell.fails(2, "unpack stored.png -o out.npy --format f16").says("holds u16,e4m11");
}

#[test]
fn other_programs_pngs_are_read() {
    let shell = Shell::new();
    shell.save_png([1, 1], png::ColorType::Rgb, None, &[168, 0, 168]);
    shell.ok("unpack other.png -o out.npy --format e4m11").says("no alpha");
    assert_eq!(shell.load::<f32>("out.npy"), (vec![1, 1, 2], vec![1.0, 1.0 + 255.0 / 2048.0]));
    shell.save_png([1, 1], png::ColorType::Grayscale, None, &[1]);
    shell.ok("unpack other.png -o out.npy --format u16");
    assert_eq!(shell.load::<f32>("out.npy").1, [257.0, 511.0]);

    let with_chunk = |text| shell.save_png([1, 1], png::ColorType::Rgba, Some(text), &[0, 9, 0, 0]);
    with_chunk(r#"{"version":1,"format":"u16","shape":[1],"added later":0}"#);
    assert_eq!(shell.ok("unpack other.png -o -").out, "values\n9.0\n");
    for (text, cause) in [
        (r#"{"version":4}"#, "version 4"),
        (r#"{"version":2,"image":"opaque","shape":[1,1]}"#, "no range"),
        (r#"{"version":1,"format":"u16","shape":[4,4,2]}"#, "cropped or resized"),
        ("{", "damaged"),
    ] {
        with_chunk(text);
        shell.fails(2, "unpack other.png -o out.npy").says(cause);
    }
}

#[test]
fn a_png_past_the_limit_is_refused_from_its_header() {
    let shell = Shell::new();
    let mut header = Vec::new();
    drop(png::Encoder::new(&mut header, 100_000, 100_000).write_header().unwrap());
    shell.write("huge.png", header);
    shell.fails(2, "unpack huge.png -o out.npy").says("past the limit");
}

#[test]
fn losses_are_reported_and_strict_refuses_them() {
    let shell = Shell::new();
    shell.save("in.npy", "<f4", "(5,)", &[1024.125, 5000.0, f32::NEG_INFINITY, f32::NAN, 0.5]);
    shell.fails(1, "pack in.npy -o out.png --format e4m11 --strict").says("1 value is NaN");
    assert!(!shell.path("out.png").exists());
    shell.ok("pack in.npy -o out.png --format e4m11").says("2 values were clipped");
    shell.ok("pack in.npy -o out.png --format f16").never_says("warning");
}
