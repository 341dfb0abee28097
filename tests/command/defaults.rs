//! A default gives the right answer, or refuses, writes nothing, and names the choice to make.

use crate::shell::Shell;

#[test]
fn precision_follows_the_input_unless_f32_is_chosen() {
    let shell = Shell::new();
    shell.gives("svd --values-only", "1.00000001,0,0,1", &[1.00000001, 1.0], 1e-15);
    let moved = [4500000.123, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0];
    shell.gives("decompose", "1,0,0,4500000.123,0,1,0,0,0,0,1,0", &moved, 1e-15);
    shell.save("whole.npy", "<i4", "(2, 2)", &[16777217, 0, 0, 1]);
    shell.save("single.npy", "<f4", "(2, 2)", &[2f32, 0.0, 0.0, 1.0]);
    shell.save("half.npy", "<f2", "(2, 2)", &[0x4000u16, 0, 0, 0x3c00]);
    shell.ok("svd whole.npy -o s.npy --values-only");
    assert_eq!(shell.load::<f64>("s.npy").1, [16777217.0, 1.0]);
    for chosen in [
        "single.npy",
        "half.npy",
        "whole.npy --precision f32",
        "whole.npy --device gpu",
        "whole.npy --method reproducible",
    ] {
        assert_eq!(shell.ok(&format!("svd {chosen} -o s.npy --values-only")).err, "");
        assert_eq!(shell.load::<f32>("s.npy").1[1], 1.0);
    }
    shell.refuses("svd", "1e-400,0,0,1e-400", "f64 cannot hold 1e-400");
    shell.refuses("svd --precision f64 --device gpu", "1,0,0,1", "`--device gpu` computes in f32");
    shell.refuses("svd --precision f32", "1e39,0,0,1", "f32 cannot hold");
    shell.save("huge.npy", "<f4", "(2, 2)", &[3e38f32; 4]);
    shell.fails(2, "svd huge.npy -o -").says("--precision f64");
}

#[test]
fn a_matrix_with_an_inverse_gets_it_however_it_is_scaled() {
    let (shell, shift) = (Shell::new(), "1,0,1920,0,1,1080,0,0,1");
    for pinv in ["pinv --verify", "pinv --precision f32 --verify", "pinv --device gpu --verify"] {
        shell.gives(pinv, shift, &[1.0, 0.0, -1920.0, 0.0, 1.0, -1080.0, 0.0, 0.0, 1.0], 1e-6);
        shell.gives(
            pinv,
            "1e4,0,0,0,1,0,0,0,1e-4",
            &[1e-4, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1e4],
            1e-6,
        );
        shell.gives(pinv, "1,2,2,4", &[0.04, 0.08, 0.08, 0.16], 1e-6);
        let right =
            [2.94117647e-9, -0.176470588, 0.0588235294, -1.76470588e-9, 0.705882353, -0.235294118];
        shell.gives(
            &format!("{pinv} --rcond 0"),
            "4e8,1e8,0,1,2,1,0,1,3",
            &[&right[..], &[5.88235294e-10, -0.235294118, 0.411764706]].concat(),
            1e-5,
        );
    }
    shell.gives("pinv", "1e7,0,0,1e-7", &[1e-7, 0.0, 0.0, 1e7], 1e-15);
    shell.gives("pinv", "1e9,0,0,1e-9", &[1e-9, 0.0, 0.0, 0.0], 1e-15);
    shell.gives("inv", "1e9,0,0,1e-9", &[1e-9, 0.0, 0.0, 1e9], 1e-15);
    shell.gives("pinv --rcond 1e-6", "1e4,0,0,1e-4", &[1e-4, 0.0, 0.0, 0.0], 1e-15);
    shell.refuses("pinv --method reproducible", shift, "--rcond");
    shell.gives("pinv --method reproducible", "1,2,2,4", &[0.04, 0.08, 0.08, 0.16], 1e-6);
}

#[test]
fn small_values_are_accurate_beside_themselves() {
    let shell = Shell::new();
    for flags in ["--precision f32", "--device gpu", ""] {
        let svd = format!("svd --values-only {flags}");
        shell.gives(
            &svd,
            "1e4,2e4,3e4,4,5,7,1e-4,-2e-4,1e-4",
            &[37416.58, 1.581139, 2.366432e-4],
            1e-5,
        );
        shell.gives(&svd, "1e20,0,0,0,1,0,0,0,.5", &[1e20, 1.0, 0.5], 1e-6);
        let all = shell.numbers(&format!("svd --signed {flags}"), "3e8,1e8,2e8,1,4,2,2,-1,3");
        assert!((all[10] - 3.830332).abs() < 1e-5 && (all[11] - 1.744374).abs() < 1e-5, "{all:?}");
    }
    let right = [374165738.6774, 1.581138830084, 2.36643191324e-8];
    shell.gives("svd --values-only", "1e8,2e8,3e8,4,5,7,1e-8,-2e-8,1e-8", &right, 1e-10);
}

#[test]
fn vectors_have_the_same_signs_on_every_device() {
    let shell = Shell::new();
    for (command, a) in
        [("eigh", "2,1,0,1,2,1,0,1,2"), ("svd", "2,1,0,-1,3,1,0,1,-5"), ("eigh", "2,1,1,2")]
    {
        let [cpu, gpu] =
            ["cpu", "gpu"].map(|device| shell.numbers(&format!("{command} --device {device}"), a));
        assert!(cpu.iter().zip(&gpu).all(|(a, b)| (a - b).abs() < 1e-5), "{cpu:?} {gpu:?}");
    }
}

#[test]
fn a_real_vector_keeps_its_exact_direction() {
    let shell = Shell::new();
    for vector in ["0.001,0.002", "0.01,0.02", "1000,2000", "1e-300,2e-300", "1e300,2e300"] {
        shell.gives("normalize --verify", vector, &[0.453125, 0.890625], 0.0);
    }
    shell.gives("normalize --speed 100", "0.1,0.2", &[44.71875, 89.4375], 0.0);
    shell.gives("length", "0.023,0.023,0.023", &[0.046875], 0.0);
    shell.refuses("normalize --speed 0.005", "3,4", "--frac-bits");
    shell.save("raw.npy", "<i2", "(1,)", &[5i16]);
    shell.refuses("normalize --speeds raw.npy", "3,4", "Give the speeds as floats");
    assert!(shell.ok("normalize --help").out.contains("overshoot"));
}

#[test]
fn an_ambiguous_shape_must_be_named() {
    let (shell, eye) = (Shell::new(), "1,0,0,0\n0,1,0,0\n0,0,1,0\n0,0,0,1\n");
    for table in [eye, &eye[..24], &format!("{eye}\n{eye}"), &eye.repeat(2)] {
        shell.refuses("polar", table, "--shape 2x2");
        assert_eq!(
            shell.numbers("svd --values-only --shape 2x2", table).len(),
            table.matches(',').count() / 3 * 2
        );
    }
    shell.save("nine.npy", "<f4", "(9, 9)", &[0f32; 81]);
    shell.fails(2, "svd nine.npy -o -").says("--shape 3x3");
    shell.gives(
        "svd --values-only --shape 2x2",
        "2,0\n0,1\n4,0\n0,3",
        &[2.0, 1.0, 4.0, 3.0],
        1e-15,
    );
}

#[test]
fn a_3x3_transform_that_may_be_2d_needs_its_dimension() {
    let (shell, quarter) = (Shell::new(), std::f64::consts::FRAC_PI_2);
    for table in ["1,0,5\n0,1,7\n0,0,1", "1,0,0\n0,1,0\n5,7,1"] {
        shell.refuses("decompose", table, "`--dim 2`");
        assert_eq!(shell.numbers("decompose --dim 3", table).len(), 11);
    }
    assert_eq!(shell.numbers("decompose", "0,-1,0\n1,0,0\n0,0,1").len(), 11);
    shell.gives(
        "decompose --dim 2",
        "0,-2,10\n3,0,20\n0,0,1",
        &[10.0, 20.0, quarter, 3.0, 2.0, 0.0],
        1e-14,
    );
    shell.gives(
        "decompose --device gpu",
        "-4,0,10\n0,3,20",
        &[10.0, 20.0, 0.0, -4.0, 3.0, 0.0],
        1e-6,
    );
    assert!(shell.numbers("decompose", "1e5,0,0,0\n0,1,1,0\n0,0,1,0\n0,0,0,1")[10] > 0.3);
}

#[test]
fn half_of_an_asymmetric_matrix_is_read_only_by_name() {
    let shell = Shell::new();
    for table in ["2,1\n0,2", "1e6,0,0\n0,1,50\n0,0,1", "1,nan,0,2"] {
        shell.refuses("eigh", table, "--triangle lower");
    }
    shell.gives("eigh --values-only --triangle upper", "2,1\n0,2", &[1.0, 3.0], 1e-15);
    shell.gives("eigh --values-only --triangle lower --verify", "2,nan\n0,2", &[2.0, 2.0], 1e-15);
    shell.gives("eigh --values-only", "2,1.001\n0.999,2", &[1.0, 3.0], 1e-15);
}

#[test]
fn a_header_is_used_or_refused() {
    let shell = Shell::new();
    for table in [
        "time,x,y\n10,3,4",
        "x y speed\n3 4 10",
        "# time x y\n10 3 4",
        "id,y,z,x\n1,4,0,3",
        "name,X,Y\nA,3,4",
        "day,x,y\n2026-01-31,3,4",
    ] {
        shell.refuses("length", table, "--columns");
        shell.gives("length --columns x,y", table, &[5.0], 0.0);
    }
    shell.gives("normalize --columns y,x --speed 5", "x,y\n3,4", &[4.0, 3.0], 0.0);
    shell.gives(
        "length --columns x,y,z",
        "x y z r g b\n3 4 12 200 90 10\n2 3 6 15 15 15\n",
        &[13.0, 7.0],
        0.0,
    );
    shell.gives(
        "pinv --columns m00,m01,m10,m11",
        "m00,m10,m01,m11\n1,0,2,1",
        &[1.0, -2.0, 0.0, 1.0],
        1e-15,
    );
    for (command, table, remedy) in [
        ("svd", "id,x,y,z\n1,3,4,0", "--columns"),
        ("svd", "q0,q1,q2,q3\n0,0,0,1", "--columns"),
        (
            "decompose",
            "w0,w1,w2,v00,v01,v02,v10,v11,v12,v20,v21,v22\n1,2,3,1,0,0,0,1,0,0,0,1",
            "--columns",
        ),
        (
            "eigh --packed xx,xy,xz,yy,yz,zz",
            "xx,yy,zz,xy,xz,yz\n1,2,3,0,0,0",
            "--packed xx,yy,zz,xy,xz,yz",
        ),
        ("eigh", "xx,yy,xy\n1,2,0\n3,4,0\n5,6,0", "--packed xx,yy,xy"),
        ("pinv", "m00,m10,m01,m11\n1,0,2,1", "--columns m00,m01,m10,m11"),
        ("pack --range auto", "time,u,v\n1700000000,3,4", "--columns"),
        ("pack --range auto", "x,y,z\n0,0,0\n500000,4000000,12.3", "--columns"),
        ("length --columns x,y", "name,x,y\nA,3,4\nTotal,3,4", "labelled as a total"),
        ("normalize", "0,1\n3,4", "--no-header"),
        ("length --columns x,w", "x,y\n3,4", "no column \"w\""),
    ] {
        shell.refuses(command, table, remedy);
    }
    shell.gives("length --no-header", "0,1\n3,4", &[1.0, 5.0], 0.0);
    shell.gives("length --columns 0,1", "0,1\n3,4", &[5.0], 0.0);
}

#[test]
fn an_output_never_takes_the_place_of_what_it_was_not_made_from() {
    let shell = Shell::new();
    for (name, table) in [
        ("v.csv", "3,4\n"),
        ("s.csv", "5\n"),
        ("t.csv", "time,x,y\n1,3,4\n"),
        ("i.csv", ",x,y\n1,3,4\n"),
    ] {
        shell.write(name, table);
    }
    for arguments in
        ["v.csv --speeds s.csv -o s.csv", "t.csv --columns x,y -o t.csv", "i.csv -o i.csv"]
    {
        shell.fails(2, &format!("normalize {arguments}")).says("would be lost");
    }
    assert_eq!(shell.read("s.csv"), b"5\n");
}

#[test]
fn a_plain_run_says_at_most_one_line() {
    let shell = Shell::new();
    shell.write("a.csv", "a,b,c,d\n2,0,0,1\n");
    assert_eq!(shell.ok("svd a.csv -o s.npz").err, "");
    for arguments in
        ["svd a.csv -o s.npz --verify", "pack a.csv -o a.png", "decompose deformation.npy -o d.npz"]
    {
        assert_eq!(shell.ok(arguments).err.lines().count(), 1, "{arguments}");
    }
    shell.ok("svd a.csv -o s.npz -v").says("1 matrix in");
}
