//! No value is clipped, flattened or guessed unless a flag says so.

use png::ColorType;

use crate::shell::Shell;

impl Shell {
    /// What `unpack` makes of a table that was packed with `flags`, and what `pack` said.
    fn round_trip(&self, flags: &str, table: &str) -> (String, String) {
        self.write("in.csv", table);
        let said = self.ok(&format!("pack in.csv -o p.png {flags}")).err;
        (self.unpacked("p.png"), said)
    }

    fn unpacked(&self, arguments: &str) -> String {
        Vec::from_iter(self.ok(&format!("unpack {arguments} -o -")).out.lines().skip(1)).join(";")
    }

    fn pixels(&self, name: &str) -> Vec<u8> {
        self.texels(name).1
    }
}

#[test]
fn the_default_format_refuses_what_a_named_one_loses_with_a_warning() {
    let shell = Shell::new();
    for (table, stored, warning) in [
        ("3000,1", "2047.5,1.0", "1 value was clipped, at line 1 of in.csv, value 1"),
        ("-inf,inf", "-2047.5,2047.5", "2 values were clipped, the first at"),
        ("nan,1", "0.0,1.0", "1 value is NaN"),
        ("1e-6,2e-6", "0.0,0.0", "2 values became zero"),
    ] {
        shell.refuses("pack", table, "--format");
        shell.refuses("pack --round truncate", table, "--format");
        let (found, said) = shell.round_trip("--format e4m11", table);
        assert!(found == stored && said.contains(warning), "{found} {said}");
        shell.fails(1, "pack in.csv -o strict.png --format e4m11 --strict");
    }
    let one_is_tiny = format!("0,1e-9,-2047.5{}", "\n0,1,1".repeat(200));
    assert!(shell.round_trip("", &one_is_tiny).0.starts_with("0.0,0.0,-2047.5;0.0,1.0,1.0"));
}

#[test]
fn a_fill_value_never_flattens_the_range() {
    let shell = Shell::new();
    for table in [
        "1.5\n2.5\n9.96921e36",
        "1.5\n2.5\n1e20",
        "0.21\n0.25\n0.28\n-9999",
        "0.21\n0.25\n0.28\n-32768",
    ] {
        let fill = table.lines().last().unwrap();
        shell.refuses("pack --range auto", table, "--nodata");
        let found = shell.round_trip(&format!("--nodata={fill}"), table).0;
        assert!(found.starts_with(&table[..3]) && found.ends_with(";NaN"), "{found}");
    }
    shell.refuses("pack --nodata 9.97e36", "1.5\n2.5\n9.96921e36", "--nodata 9.96921e36");
    shell.refuses("pack --range auto", "1\n2\ninf", "inf");
    shell.refuses("pack --range auto", "1e39\n2e39", "from 1e39 to 2e39");
    shell.refuses("pack --range auto", "1e-45\n2e-45", "rescale");
}

#[test]
fn a_gap_in_terrain_needs_a_height() {
    let shell = Shell::new();
    for image in ["terrain-rgb", "terrarium"] {
        for gap in ["nan", "9.96921e36", "-32768", "-9999"] {
            let (pack, table) = (format!("pack --image {image}"), format!("120,{gap},130"));
            shell.refuses(&pack, &table, "--fill");
            shell.refuses(&format!("{pack} --nodata={gap}"), &table, "--fill");
            assert_eq!(
                shell.round_trip(&format!("--image {image} --nodata={gap} --fill 0"), &table).0,
                "120.0,0.0,130.0"
            );
        }
    }
    shell.round_trip("--image terrain-rgb --fill 0", "120,nan,130");
    assert_eq!(shell.pixels("p.png"), [1, 139, 80, 1, 134, 160, 1, 139, 180]);
    shell.round_trip("--image gray16", "1,2,nan");
    assert!(shell.read("p.png").windows(6).any(|bytes| bytes == b"tRNS\xff\xff"));
}

#[test]
fn other_peoples_gaps_are_gaps() {
    let shell = Shell::new();
    shell.save_png([2, 1], ColorType::Rgb, None, &[0, 0, 0, 128, 5, 0]);
    assert_eq!(shell.unpacked("other.png --image terrarium"), "NaN,5.0");
    assert_eq!(shell.unpacked("other.png --image terrarium --fill 0"), "0.0,5.0");
    assert_eq!(shell.unpacked("other.png --image terrarium --nodata 5"), "NaN,NaN");
    shell.save_png([2, 1], ColorType::Rgba, None, &[7, 7, 7, 0, 1, 244, 0, 255]);
    assert_eq!(shell.unpacked("other.png --image opaque --range 0:65535"), "NaN,500.0");
}

#[test]
fn what_a_png_does_not_say_is_never_guessed() {
    let shell = Shell::new();
    let lost_alpha = r#"{"version":1,"format":"f16","shape":[2],"uses_alpha":true}"#;
    for (pixel, chunk, flags, remedy) in [
        (&[60, 0, 64, 0][..], None, "", "--format e4m11"),
        (&[255, 0, 0, 255], None, "--range=-20:20,-10:10", "8-bit wind map"),
        (&[60, 0, 64], Some(lost_alpha), "", "lost its alpha"),
        (&[1, 134, 160], None, "--image terrarium", "--image terrain-rgb"),
        (&[128, 100, 0], None, "--image terrain-rgb", "--image terrarium"),
        (&[255, 255, 0], None, "--image opaque --range 0:10", "--nodata nan"),
    ] {
        shell.save_png(
            [1, 1],
            if pixel.len() == 4 { ColorType::Rgba } else { ColorType::Rgb },
            chunk,
            pixel,
        );
        shell.fails(2, &format!("unpack other.png -o out.npy {flags}")).says(remedy);
        assert!(!shell.path("out.npy").exists());
    }
    assert_eq!(shell.unpacked("other.png --image opaque --range 0:10 --nodata nan"), "NaN");
    shell.write("tile.webp", b"RIFF\0\0\0\0WEBPVP8L");
    shell.fails(2, "unpack tile.webp -o - --image terrarium").says("damaged WebP");
}

#[test]
fn doubles_are_rounded_once() {
    let shell = Shell::new();
    assert_eq!(
        shell.round_trip("--format f16 --verify", "1.0004882813,2049.00001").0,
        "1.0009766,2050.0"
    );
}
