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
        "Offsets\n1.5,2\n-8,6\n",
        "2024 survey\nx,y\n1.5,2\n-8,6\n",
        ",x,y\n0,1.5,2\n1,-8,6\n",
        ",0,1\n0,1.5,2\n1,-8,6\n",
        ",x,y\n,1.5,2\n,-8,6\n",
        "#,#\n1.5,2\n-8,6\n",
        "#x,y\n#1,1\n1.5,2 #first\n#frame 2\n####\n\t\n-8,6,# last\n",
        "Offsets,\n,\nx,y\n1.5,2\n-8,6\n",
        "5\" of rain\n\"x\n(m)\",\"y \"\"#2\"\"\"\n1.5,2\n-8,6\n",
        "x (m)   y (m)\n1.5 2\n-8 6\n",
        "Unnamed: 0,x,y\n0,1.5,2\n1,-8,6\n",
        ",Unnamed: 0,x,y\n0,7,1.5,2\n1,9,-8,6\n",
        ",x,y\nfirst,1.5,2\nlast,-8,6\n",
        "\"x\" \"y\"\n\"1\" 1.5 2\n\"b\" -8 6\n",
    ] {
        shell.write("table.csv", table);
        assert_eq!(Ran::of(&mut shell.command(COMMAND)).out, RESULT, "{table:?}");
    }
    let utf16 = "\u{feff}x\ty\r\n1.5\t2\r\n-8\t6\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    shell.write("table.csv", utf16.collect::<Vec<_>>());
    assert_eq!(shell.ok(COMMAND).out, RESULT);
    let piped = File::open(shell.path("table.csv")).unwrap();
    assert_eq!(Ran::of(shell.command("normalize - -o - --speed 5").stdin(piped)).out, RESULT);
}

#[test]
fn broken_or_ambiguous_files_name_the_line_and_the_cause() {
    let shell = Shell::new();
    for (table, cause) in [
        ("1,2\n\n# gap\n3\n", "line 4: it has 1 value, but line 1 has 2"),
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
        ("1,1e999\n", "f64 cannot hold 1e999"),
        ("# nothing\n", "no rows"),
        ("3,4\n,\n6,8", "line 2: every cell is empty"),
        ("3\t4\n\t\n6\t8", "line 2: every cell is empty"),
        ("3,4\n\"\",\"\"\n6,8", "line 2: every cell is empty"),
        ("x,y\n,\n6,8", "line 2: every cell is empty"),
        ("speed\n\"\"\n6", "line 2: every cell is empty"),
        ("3,1.#INF00", "line 1: column 2: \"1.#INF00\""),
        ("3,4\n-1.#IND00,1.#QNAN", "line 2: column 1"),
        ("x,y\nn/a,n/a\n3,4", "line 2: column 1: \"n/a\""),
        ("x,y\n-,-\n3,4", "line 2: column 1"),
        ("x,y\n<NA>,<NA>\n3,4", "line 2: column 1"),
        ("x,y\nmissing,missing\n3,4", "line 2: it is text, and so is the header on line 1"),
        ("#N/A no data\n3,4", "line 1: column 1"),
        ("np.float32(1),np.float32(0)\n", "line 1: it is text, and no row of numbers follows"),
        ("np.float32(1),np.float32(0)\nnp.float32(1),np.float32(0)\n", "line 2: it is text"),
        ("a,\"b\n1,0", "line 1: a quote is never closed"),
        ("x,y,z\n3,4,", "line 2: column 3: the cell is empty"),
        (",x,y,z\n1,3,4,", "line 2: column 4: the cell is empty"),
        ("x,y\n1,3,4", "line 2: it has 3 values, but the header on line 1 has 2 names"),
        ("x,y,z\n3,4", "has 3 names"),
        ("x y\n1 3 4", "has 2 names"),
        ("l 2\n3 4", "may be a broken row"),
        ("height\n1,5\n2,25\n3,5\n", "line 1: it is ambiguous"),
        ("Height (m)\r\n-1,5\r\n", "decimal commas"),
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
    shell.ok("svd inverse.tsv -o from-tsv.npz --precision f32");
    assert!(shell.read("from-npy.npz") == shell.read("from-tsv.npz"));
}

#[test]
fn a_spreadsheets_error_is_never_a_comment() {
    let shell = Shell::new();
    for error in ["#ERROR!", "#CALC!", "#NV", "#WERT!", "#N/D", "#n/a", "##", "#¡DIV/0!", "#ИМЯ?"]
    {
        for (table, line) in
            [("3,4\n$,1", 2), ("3 4\n$ $", 2), ("$;1\n3;4", 1), ("$,$\n3,4", 1), ("3,4,$", 1)]
        {
            shell.write("table.csv", table.replace('$', error));
            shell.fails(2, COMMAND).says(&format!("line {line}: column"));
        }
    }
}

#[test]
fn empty_rows_at_the_end_hold_nothing() {
    let shell = Shell::new();
    shell.gives("length", "3,4\n,\n,\n", &[5.0], 0.0);
    shell.gives("length", "x,y\n", &[], 0.0);
    shell.gives("length", "sep=,\n3,4\n", &[5.0], 0.0);
}

#[test]
fn a_long_table_is_read_in_little_memory() {
    let shell = Shell::new();
    shell.write("long.csv", "3,4\n".repeat(3_000_000));
    // The numbers alone are 48 MB.
    shell.script("ulimit -d 40000; RAYON_NUM_THREADS=1 $S length long.csv -o out.npy").exited(0);
    assert!(shell.load::<f32>("out.npy").1 == vec![5.0; 3_000_000]);
}

#[test]
fn a_number_too_small_for_f64_is_no_zero() {
    let shell = Shell::new();
    shell.refuses("svd", "1e-400,2,0,0\n", "line 1: column 1: f64 cannot hold");
    shell.gives("svd --values-only", "0,2,0.0e-400,0\n0e5,0,0,0\n", &[2.0, 0.0, 0.0, 0.0], 0.0);
}

#[test]
fn names_with_commas_in_brackets_need_no_quotes() {
    let shell = Shell::new();
    shell.gives("inv", "F[1,1],F[1,2],F[2,1],F[2,2]\n1,2,0,1", &[1.0, -2.0, 0.0, 1.0], 0.0);
    shell.refuses("inv", "F(1,1),F(2,1),F(1,2),F(2,2)\n1,0,2,1", "row by row");
}

#[test]
fn a_known_kind_of_file_is_refused_by_its_name() {
    let shell = Shell::new();
    let nifti = [&[0x5c, 1][..], &[0; 342], b"n+1\0"].concat();
    for (name, content, kind) in [
        ("c.pcd", &b"VERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nDATA ascii\n0 0 0\n"[..], "a PCD"),
        ("c.txt", b"# .PCD v0.7\nFIELDS x y z\n0 0 0\n", "a PCD"),
        ("c.pcd", b"# .PCD v0.7\n0 0 0\n", "a PCD"),
        ("p.pdb", b"ATOM      1  N   MET A   1      27.340  24.430   2.614\nEND\n", "a PDB"),
        ("v.img", &nifti, "a NIfTI"),
        ("t.csv.gz", b"\x1f\x8b\x08\0", "by gzip"),
        ("g.asc", b"NCOLS 3\nNROWS 1\ncellsize 50\n10.5 11 -9999\n", "an ESRI ASCII grid"),
        ("c.pts", b"2\n0 0 0\n4 0 3\n", "a PTS"),
        ("m.xyz", b"1\nwater\nO 0 0 0\n", "an XYZ molecule"),
        ("land.r16", b"\0\x80\0\x80", "a raw height map"),
    ] {
        shell.write(name, content);
        let ran = shell.fails(2, &format!("fit-plane {name} -o -"));
        ran.says(kind).says("which is not read").never_says("with #").never_says("name the others");
    }
    for name in ["plain.xyz", "plain.asc", "plain.pts"] {
        shell.write(name, "3 4 12\n");
        assert_eq!(shell.ok(&format!("length {name} -o -")).out.lines().last(), Some("13.0"));
    }
}
