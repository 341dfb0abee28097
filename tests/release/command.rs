use std::process::Command;

use serde_json::Value;

use crate::fnv;

/// The exit status and the standard output of a command in `folder`.
fn run(folder: &tempfile::TempDir, arguments: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sigmapack"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("a.csv", "0,2,4,0\n"),
        ("b.csv", "a,b,c,d,e,f,g,h,i\n0,2,0,4,0,0,0,0,1\n"),
        ("s.csv", "2,1,1,2\n"),
        ("v.csv", "x,y\n1.5,2\n-8,6.1\n"),
        ("speeds.csv", "5\n10\n"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

#[test]
fn matrix_commands_keep_their_flags_columns_and_conventions() {
    let folder = folder();
    for (arguments, columns, first) in [
        ("svd a.csv", "u00,u01,u10,u11,s0,s1,vt00,vt01,vt10,vt11", &[][..]),
        ("svd a.csv --values-only --device cpu", "s0,s1", &[4.0, 2.0]),
        ("svd a.csv --values-only --signed --device gpu", "s0,s1", &[4.0, -2.0]),
        ("svd b.csv --values-only --method jacobi", "s0,s1,s2", &[4.0, 2.0, 1.0]),
        (
            "polar a.csv",
            "r00,r01,r10,r11,p00,p01,p10,p11",
            &[0.0, 1.0, 1.0, 0.0, 4.0, 0.0, 0.0, 2.0],
        ),
        ("polar a.csv --signed", "r00,r01,r10,r11,p00,p01,p10,p11", &[0.0, -1.0, 1.0, 0.0]),
        ("eigh s.csv", "w0,w1,v00,v01,v10,v11", &[1.0, 3.0]),
        ("pinv a.csv", "pinv00,pinv01,pinv10,pinv11", &[0.0, 0.25, 0.5, 0.0]),
        ("pinv a.csv --rcond 0.6", "pinv00,pinv01,pinv10,pinv11", &[0.0, 0.25, 0.0, 0.0]),
    ] {
        let (status, table) = run(&folder, &format!("{arguments} -o - --verify"));
        let (header, row) = table.trim().split_once('\n').unwrap();
        assert_eq!((status, header), (0, columns), "{arguments}");
        let mut pairs = row.split(',').zip(first);
        assert!(
            pairs.all(|(cell, right)| (cell.parse::<f64>().unwrap() - right).abs() < 1e-5),
            "{row}"
        );
    }
}

#[test]
fn files_go_from_one_command_to_the_next() {
    let folder = folder();
    for arguments in
        ["polar b.csv -o p.npz", "svd p.npz:p -o parts/", "pinv parts/u.npy --output i.tsv"]
    {
        assert_eq!(run(&folder, arguments).0, 0, "{arguments}");
    }
    assert_eq!(run(&folder, "pack v.csv -o v.png --format u16,e4m11 --round truncate").0, 0);
    assert_eq!(run(&folder, "unpack v.png -o -").1, "values0,values1\n1.0,2.0\n0.0,6.0996094\n");
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version1.png");
    std::fs::copy(stored, folder.path().join("stored.png")).unwrap();
    assert_eq!(fnv(run(&folder, "unpack stored.png -o -").1.as_bytes()), 0x2456_ba8f_4618_c149);
}

#[test]
fn normalize_keeps_its_flags_and_its_digits() {
    let folder = folder();
    for (flags, rows) in [
        ("--speed 1", "0.59375,0.796875\n-0.796875,0.609375\n"),
        ("--speeds speeds.csv --method truncate --frac-bits 2", "3.0,4.0\n-7.75,6.0\n"),
    ] {
        let table = run(&folder, &format!("normalize v.csv -o - {flags}")).1;
        assert_eq!(table, format!("normalized0,normalized1\n{rows}"));
    }
}

#[test]
fn exit_statuses_keep_their_meanings() {
    let folder = folder();
    for (arguments, status) in [
        ("adapters", 0),
        ("completions bash", 0),
        ("shader fixed --lang hlsl", 0),
        ("conform --exhaustive --list", 0),
        ("pack v.csv -o v.png --format unorm16 --strict", 1),
        ("svd missing.npy -o -", 2),
        ("svd a.csv -o - --method jacobi", 2),
        ("bench --device cpu --filter abacus --json b.json", 2),
    ] {
        assert_eq!(run(&folder, arguments).0, status, "{arguments}");
    }
}

#[test]
fn a_report_keeps_its_keys() {
    let folder = folder();
    let flags = "--device cpu --time-limit 300 --json r.json --junit r.xml --html r.html";
    assert_eq!(run(&folder, &format!("conform --filter eigh/mat2/gaussian {flags}")).0, 0);
    let text = std::fs::read(folder.path().join("r.json")).unwrap();
    let report: Value = serde_json::from_slice(&text).unwrap();
    let (device, case) = (&report["devices"][0], &report["devices"][0]["cases"][0]);
    assert!(
        report["report"] == "conformance" && report["passed"] == true && device["kind"] == "cpu"
    );
    assert!(
        case["id"] == "eigh/mat2/gaussian"
            && case["failed_items"] == 0
            && case["failure"].is_null()
    );
    assert!(case["measures"][0]["name"] == "residual" && case["measures"][0]["worst"].is_f64());
}
