use glam::{Mat3, Vec3};

use crate::shell::Shell;

#[test]
fn the_main_job_rebuilds_its_input_on_the_cpu_and_on_an_adapter() {
    let shell = Shell::new();
    for device in ["auto", "gpu", "CPU"] {
        let ran = shell.ok(&format!("svd deformation.npy -o svd/ --verify --device {device}"));
        let ran = ran.says("4096 matrices").says("residual");
        assert_eq!(ran.err.contains("on CPU"), device != "gpu");
        let [a, u, s, vt] = ["deformation", "svd/u", "svd/s", "svd/vt"]
            .map(|n| shell.load::<f32>(&format!("{n}.npy")));
        assert_eq!((u.0, s.0), (vec![4096, 3, 3], vec![4096, 3]));
        for i in 0..4096 {
            // Rows read as columns give each matrix's transpose, so the product is reversed.
            let [a, u, vt] = [&a.1, &u.1, &vt.1].map(|all| Mat3::from_cols_slice(&all[9 * i..]));
            assert!(
                (vt * Mat3::from_diagonal(Vec3::from_slice(&s.1[3 * i..])) * u)
                    .abs_diff_eq(a, 2e-6)
            );
        }
    }
}

#[test]
fn every_command_verifies() {
    let shell = Shell::new();
    for command in [
        "svd --signed",
        "svd --values-only",
        "svd --method jacobi",
        "polar",
        "polar --signed",
        "eigh --triangle lower",
        "pinv --rcond 0.5",
        "rotation",
        "rotation --quat",
        "decompose --dim 3",
        "eigh --values-only --triangle upper",
        "svd --precision f64",
        "decompose --dim 3 --precision f64",
    ] {
        shell
            .ok(&format!("{command} deformation.npy -o out.npz --verify"))
            .says("all 4096 items pass");
    }
    shell.ok("svd deformation.npy -o s.npy --method jacobi --values-only");
    assert_eq!(shell.load::<f32>("s.npy").0, [4096, 3]);
}

#[test]
fn without_a_driver_the_cpu_does_the_job() {
    let shell = Shell::new();
    shell.without_drivers("svd deformation.npy -o svd.npz -v").exited(0).says("on CPU");
    shell
        .without_drivers("svd deformation.npy -o svd.npz --device gpu")
        .exited(2)
        .says("mesa-vulkan-drivers");
    assert!(shell.without_drivers("adapters").exited(0).says("no GPU adapter").out.contains("CPU"));
}

#[test]
fn odd_matrices_are_counted_in_warnings() {
    let shell = Shell::new();
    shell.write("odd.csv", "nan,0,0,1\n2,0,0,1\n1,inf,0,1\n3e38,3e38,0,0\n");
    let ran = shell
        .ok("svd odd.csv -o - --values-only --precision f32 --shape 2x2")
        .says("2 matrices hold NaN")
        .says("1 matrix overflows f32, at line 4");
    assert!(ran.out.starts_with("s0,s1\nNaN,NaN\n2.0,1.0\nNaN,NaN\n"), "{}", ran.out);
    shell.write("skew.csv", "1,2,2,1\n1,2,3,1\n");
    shell.fails(2, "eigh skew.csv -o -").says("line 2 of skew.csv: the matrix is not symmetric");
}

#[test]
fn leading_dimensions_are_kept() {
    let shell = Shell::new();
    for (shape, count, kept) in [
        ("(3, 3)", 9, &[3][..]),
        ("(0, 3, 3)", 0, &[0, 3]),
        ("(2, 5, 2, 2)", 40, &[2, 5, 2]),
        ("(7, 9)", 63, &[7, 3]),
        ("(4,)", 4, &[2]),
    ] {
        shell.save("a.npy", "<f4", shape, &vec![1f32; count]);
        shell.ok("svd a.npy -o s.npy --values-only --verify");
        assert_eq!(shell.load::<f32>("s.npy").0, kept);
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let shell = Shell::new();
    let refused = |cause| shell.fails(2, "svd a.npy -o out.npz --precision f32").says(cause);
    refused("cannot read a.npy");
    shell.save("a.npy", "<f4", "(2, 4, 4)", &[0f32; 32]);
    refused("could be 4x4 matrices");
    shell.save("a.npy", "<f4", "(5,)", &[0f32; 5]);
    refused("shape (5,)");
    shell.save("a.npy", "<c8", "(2, 2)", &[0f32; 8]);
    refused("<c8");
    shell.save("a.npy", "<f4", "(999999999999, 3, 3)", &[0f32; 9]);
    refused("truncated");
    shell.save("a.npy", "<f4", "(4611686018427387904, 0, 4, 3)", &[0f32; 0]);
    refused("past the limits");
    shell.save("a.npy", "<f8", "(2, 4)", &[1.0, 0.0, 0.0, 1e-300, 0.0, 1e300, 0.0, 0.0]);
    refused(
        "row 1 (counting from 0) of a.npy: f32 cannot hold a matrix whose largest entry is 1e300",
    );
    shell.save("a.npy", "<f8", "(2, 2)", &[1e-60; 4]);
    refused("largest entry is 1e-60");
    assert!(!shell.path("out.npz").exists());
    shell.fails(2, "svd deformation.npy -o out.npy").says("write a .npz");
}

#[test]
fn an_npz_gives_its_one_array_or_the_one_named() {
    let shell = Shell::new();
    shell.ok("svd deformation.npy -o svd.npz");
    shell.fails(2, "pinv svd.npz -o inverse.npz").says(r#"["u", "s", "vt"]"#);
    shell.fails(2, "pinv svd.npz:v -o inverse.npz").says("no array `v`");
    shell.ok("pinv svd.npz:vt -o inverse.npz");
    shell.ok("svd inverse.npz -o s.npy --values-only");
    assert!(shell.load::<f32>("s.npy").1.iter().all(|s| (s - 1.0).abs() < 2e-6));
}

#[test]
fn each_command_has_an_example_in_its_help() {
    let shell = Shell::new();
    let (help, completions) = (shell.ok("--help").out, shell.ok("completions bash").out);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<_> =
        listed.map_while(|line| line.split_whitespace().next()).filter(|n| *n != "help").collect();
    assert!(names.len() > 20 && names.contains(&"conform"));
    for name in names {
        let help = shell.ok(&format!("{name} --help")).out;
        assert!(help.split("Example:").nth(1).unwrap().contains(&format!("sigmapack {name}")));
        assert!(completions.contains(name));
    }
    assert!(shell.ok("shader codec --lang hlsl").out.contains("uint sp_e4m11_encode(float"));
}

#[test]
fn a_sound_npy_that_is_not_read_is_not_called_damaged() {
    let shell = Shell::new();
    for (dtype, shape, cause) in [
        ("<f16", "(2, 2)", "long doubles"),
        ("<f4", "(4L, 4L)", "Python 2"),
        ("=f4", "(4, 4)", "byte order"),
        ("f4", "(4, 4)", "byte order"),
    ] {
        shell.save("a.npy", dtype, shape, &[0f32; 16]);
        shell.fails(2, "svd a.npy -o -").says(cause).never_says("damaged");
    }
}

#[test]
fn a_device_is_named_as_the_docs_name_it_and_never_by_nothing() {
    let shell = Shell::new();
    shell.fails(2, "svd deformation.npy -o - --device=").says("empty");
    let is_there = shell.ok("adapters").out.contains("on vulkan (llvmpipe");
    let ran =
        shell.fails(if is_there { 0 } else { 2 }, "svd deformation.npy -o - -v --device lavapipe");
    ran.says(if is_there { "on vulkan (llvmpipe" } else { "no adapter matches" });
}

#[test]
fn the_reproducible_method_writes_one_table_on_every_device() {
    let shell = Shell::new();
    shell.write("a.csv", "0.1,2,-3,0.4,5e-9,6,7,-0.8,9\n1,0,0,0,1,0,0,0,1\n");
    for command in [
        "svd",
        "svd --values-only",
        "polar",
        "rotation --quat",
        "eigh --values-only --triangle lower",
        "pinv",
    ] {
        let [cpu, gpu] = ["cpu", "gpu"].map(|device| {
            let ran = shell.ok(&format!(
                "{command} a.csv -o - --method reproducible --verify --device {device}"
            ));
            ran.says("wrong bits: none").out
        });
        assert_eq!(cpu, gpu, "{command}");
    }
    shell.fails(2, "polar a.csv -o - --method reproducible --precision f64").says("in f32");
}

#[test]
fn a_derivative_takes_a_file_for_each_input() {
    let shell = Shell::new();
    for (name, text) in [("a", "4,0,0,9"), ("d", "1,5,5,0"), ("w", "4,9"), ("v", "1,0,0,1")] {
        shell.write(&format!("{name}.csv"), text);
    }
    let last_line = |line: &str| shell.ok(line).out.lines().last().unwrap().replace("-0.0", "0.0");
    assert_eq!(last_line("derivative sqrt a.csv d.csv -o - --verify"), "0.25,1.0,1.0,0.0");
    assert_eq!(
        last_line("derivative eigh w.csv v.csv d.csv -o - --verify"),
        "1.0,0.0,0.0,1.0,-1.0,0.0"
    );
    assert_eq!(last_line("gradient eigh w.csv v.csv w.csv v.csv -o - --verify"), "4.0,0.0,0.0,9.0");
    shell.fails(2, "derivative sqrt a.csv w.csv -o -").says("w.csv has shape");
}
