//! Text tables. `normalize --frac-bits 0` at speed 5 turns (1.5, 2) and (-8, 6) into a known result.

use std::fs::File;

use crate::shell::{Ran, Shell};

const COMMAND: &str = "normalize table.csv -o - --speed 5";
const RESULT: &str = "normalized0,normalized1\n3.0,4.0\n-4.0,3.0\n";

#[test]
fn ordinary_files_give_the_clean_files_result() {
    let shell = Shell::new();
    for table in [
        "1.5,2\n-8,6\n",
        "\u{feff}x,y\r\n1.5,2\r\n\r\n-8,6",
        "1.5,2\r-8,6\r",
        "# x y\n1.500000000000000000e+00 2.0e+00\n  -8   6  # last\n",
        "x\ty\n1.5\t2\n-8\t6\n",
        "sep=;\nx;y\n1,5;2\n\u{2212}8;6\n;\n",
        "\"x, in m\",\"y\"\n\"1.5\",\"2\"\n\"-8\",\"+6\"\n",
        "Offsets, as of May\n\nx,y,\n1.5, 2,\n-8, 6,\n,,\n",
        "2024 survey\nx,y\n1.5,2\n-8,6\n",
        ",x,y\n0,1.5,2\n1,-8,6\n",
        ",0,1\n0,1.5,2\n1,-8,6\n",
        ",x,y\n,1.5,2\n,-8,6\n",
        "#,#\n1.5,2\n-8,6\n",
    ] {
        shell.write("table.csv", table);
        assert_eq!(Ran::of(&mut shell.command(COMMAND)).out, RESULT, "{table:?}");
    }
    let utf16 = "\u{feff}x\ty\r\n1.5\t2\r\n-8\t6\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    shell.write("table.csv", utf16.collect::<Vec<_>>());
    assert_eq!(shell.ok(COMMAND).says("line 1 is read as a header").out, RESULT);
    let piped = File::open(shell.path("table.csv")).unwrap();
    assert_eq!(Ran::of(shell.command("normalize - -o - --speed 5").stdin(piped)).out, RESULT);
}

#[test]
fn broken_or_ambiguous_files_name_the_line_and_the_cause() {
    let shell = Shell::new();
    for (table, cause) in [
        ("1,2\n\n# gap\n3\n", "line 4: it has 1 values, but line 1 has 2"),
        ("1,2,3\n4,,6\n", "line 2: column 2: the cell is empty"),
        ("x,y,z\n,2,3\n,5,6\n", "line 2: column 1: the cell is empty"),
        ("1,2\n3,4\ntotal,6\n", "line 3: column 1: \"total\" is not a plain number"),
        ("l,2\n3,4\n", "line 1: column 1"),
        ("1,2\n#N/A,4\n", "line 2: column 1: \"#N/A\""),
        ("1,2\n#####,4\n", "line 2: column 1"),
        ("NA,NA\n1,2\n", "line 1: column 1"),
        ("1,234;2\n3;4\n", "line 1: the comma in \"1,234\" could mark decimals or thousands"),
        ("1,5;2\n3.25;4\n", "line 1 has \"1,5\" and line 2 has \"3.25\""),
        ("1,2\n\"3,4\n5,6\n", "line 2"),
        ("1,1e999\n", "f32 cannot hold 1e999"),
        ("# nothing\n", "no rows"),
    ] {
        shell.write("table.csv", table);
        assert_eq!(shell.fails(2, COMMAND).says(cause).out, "", "{table:?}");
    }
}

#[test]
fn written_floats_read_back_to_the_bit() {
    let shell = Shell::new();
    shell.ok("pinv deformation.npy -o inverse.npy");
    shell.ok("pinv deformation.npy -o inverse.tsv");
    shell.ok("svd inverse.npy -o from-npy.npz");
    shell.ok("svd inverse.tsv -o from-tsv.npz");
    assert!(shell.read("from-npy.npz") == shell.read("from-tsv.npz"));
}
