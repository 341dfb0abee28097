use crate::shell::Shell;

#[test]
fn integers_are_raw_and_floats_are_real_units() {
    let shell = Shell::new();
    shell.save("raw.npy", "<i8", "(1, 2, 2)", &[12800i64, 12800, 0, -1]);
    shell.save("real.npy", "<f8", "(3,)", &[2.0, -3.0, 6.0]);
    for device in ["cpu", "gpu"] {
        shell.ok(&format!("normalize raw.npy -o out.npy --verify --device {device}"));
        assert_eq!(shell.load::<i16>("out.npy"), (vec![1, 2, 2], vec![45, 45, 0, -64]));
        shell.ok(&format!(
            "normalize real.npy -o out.npy --speed -1.75 --frac-bits 2 --device {device}"
        ));
        assert_eq!(shell.load::<f32>("out.npy"), (vec![3], vec![-0.5, 0.75, -1.5]));
    }
    shell.ok("normalize raw.npy -o out.npy --method sgdk");
    assert_eq!(shell.load::<i16>("out.npy").1, [-577, -577, 0, -64]);
    shell.fails(2, "normalize real.npy -o out.npy --method sgdk");
}

#[test]
fn speeds_are_read_as_the_input_is() {
    let shell = Shell::new();
    shell.save("raw.npy", "<i2", "(2, 2)", &[3i16, 4, 3, 4]);
    shell.save("speeds.npy", "|u1", "(2,)", &[10u8, 5]);
    shell.write("speeds.csv", "speed\n10\n5\n");
    shell.ok("normalize raw.npy -o out.npy --speeds speeds.npy");
    assert_eq!(shell.load::<i16>("out.npy").1, [6, 8, 3, 4]);
    shell.ok("normalize raw.npy -o out.npy --speeds speeds.csv");
    assert_eq!(shell.load::<i16>("out.npy").1, [384, 512, 192, 256]);
    shell
        .fails(2, "normalize raw.npy -o out.npy --speeds raw.npy")
        .says("one speed for each of the 2");
}

#[test]
fn what_does_not_fit_is_an_error_and_never_wraps() {
    let shell = Shell::new();
    shell.save("raw.npy", "<u2", "(2, 2)", &[1u16, 2, 3, 40000]);
    shell
        .fails(2, "normalize raw.npy -o out.npy")
        .says("row 1")
        .says("40000")
        .says("-32768 to 32767");
    shell.refuses(
        "length",
        "x,y\n1,2\n1024,0\n",
        "line 3 of in.csv: a length of 1024.0 does not fit",
    );
    shell.refuses("normalize", "1,nan\n", "holds NaN");
    shell.fails(2, "normalize in.csv -o out.npy --speed 600").says("`--speed`: 600");
}

#[test]
fn both_commands_have_32_bits() {
    let shell = Shell::new();
    shell.save("raw.npy", "<i4", "(2, 3)", &[3 << 16, 4 << 16, 0, i32::MIN, i32::MIN, i32::MIN]);
    shell.write("real.csv", "30000,-0.5\n");
    for device in ["cpu", "gpu"] {
        let flags = format!("-o out.npy --bits 32 --verify --device {device}");
        shell.ok(&format!("normalize raw.npy {flags}"));
        assert_eq!(shell.load::<i32>("out.npy").1, [39322, 52429, 0, -37837, -37837, -37837]);
        shell.ok(&format!("length raw.npy {flags}"));
        assert_eq!(shell.load::<u32>("out.npy"), (vec![2], vec![327_680, 3_719_550_787]));
        shell.ok(&format!("normalize real.csv --speed 30000 --method truncate {flags}"));
        assert_eq!(shell.load::<f64>("out.npy").1, [30000.0 - 1.0 / 65536.0, -0.5 + 1.0 / 65536.0]);
    }
    shell.fails(2, "length real.csv -o out.npy").says("try `--bits 32`");
    shell.fails(2, "length real.csv -o out.npy --bits 32 --frac-bits 32").says("0 to 31");
    shell.fails(2, "normalize real.csv -o out.npy --bits 32 --method sgdk").says("16 bits");
    shell.save("short.npy", "<i2", "(3,)", &[i16::MIN; 3]);
    shell.ok("length short.npy -o out.npy");
    assert_eq!(shell.load::<u16>("out.npy"), (vec![], vec![56756]));
}
