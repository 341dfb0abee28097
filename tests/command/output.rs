//! Output appears whole or not at all.

#![cfg(unix)]

use std::process::Stdio;

use crate::shell::{Ran, Shell};

const EARLIER: &[u8] = b"an earlier result";

#[test]
fn an_error_late_in_the_input_leaves_the_earlier_output() {
    let shell = Shell::new();
    let mut values = vec![1f64; 4 * 300_000];
    values[4 * 299_999] = 1e200;
    shell.save("late.npy", "<f8", "(300000, 2, 2)", &values);
    for output in ["out.npz", "out.csv"] {
        shell.write(output, EARLIER);
        let ran =
            shell.fails(2, &format!("svd late.npy -o {output} --precision f32")).says("row 299999");
        assert_eq!((ran.err.lines().count(), shell.read(output)), (1, EARLIER.into()));
    }
    shell.fails(2, "svd late.npy -o folder/ --precision f32");
    assert_eq!(shell.listing(), ["deformation.npy", "late.npy", "out.csv", "out.npz"]);
}

#[test]
fn a_full_disk_leaves_the_earlier_output() {
    let shell = Shell::new();
    for (command, output) in [("svd", "out.npz"), ("det", "out.npz"), ("pack", "out.png")] {
        shell.write(output, EARLIER);
        // A limit on file size fails a write as a full disk does.
        let limited = format!("ulimit -f 16; exec $S {command} deformation.npy -o {output}");
        let ran = shell.script(&limited).exited(2).says("cannot write out.");
        assert!(ran.err.starts_with("error: ") && ran.err.lines().count() == 1, "{}", ran.err);
        assert_eq!(shell.read(output), EARLIER);
    }
    assert_eq!(shell.listing(), ["deformation.npy", "out.npz", "out.png"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_leaves_the_earlier_output_and_no_litter() {
    let shell = Shell::new();
    shell.write("out.json", EARLIER);
    // Lower signals are delivered first, so an ignored one has passed by when the last ends it.
    for (ignored, signals, status) in [
        ("", "HUP", 129),
        ("", "TERM", 143),
        ("", "INT", 130),
        ("", "QUIT", 131),
        ("HUP,INT", "HUP INT TERM", 143),
    ] {
        // The tests themselves may have been started with some ignored.
        let env = format!("env --default-signal --ignore-signal={ignored}");
        let mut long = shell.sh(&format!("exec {env} $S bench --device cpu --json out.json"));
        let mut child = long.stdout(Stdio::null()).spawn().unwrap();
        // Its scratch folder appears.
        while shell.listing().len() < 3 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        shell.script(&format!("for s in {signals}; do kill -$s {}; done", child.id())).exited(0);
        assert_eq!(child.wait().unwrap().code(), Some(status), "{signals}");
        assert_eq!((shell.listing().len(), shell.read("out.json")), (2, EARLIER.into()));
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let shell = Shell::new();
    for arguments in
        ["svd deformation.npy -o -", "pack deformation.npy -o -", "shader linalg", "adapters"]
    {
        let (_, closed) = std::io::pipe().unwrap();
        let ran = Ran::of(shell.command(arguments).stdout(closed)).exited(0);
        assert!(!ran.err.contains("pipe") && !ran.err.contains('\x1b'), "{}", ran.err);
    }
}

#[test]
fn a_link_stays_a_link_and_a_folder_keeps_its_other_files() {
    let shell = Shell::new();
    shell.write("real.npy", EARLIER);
    std::os::unix::fs::symlink("real.npy", shell.path("link.npy")).unwrap();
    shell.ok("pinv deformation.npy -o link.npy");
    assert!(shell.path("link.npy").is_symlink() && shell.load::<f32>("real.npy").0 == [4096, 3, 3]);
    shell.ok("polar deformation.npy -o .");
    assert_eq!(shell.listing(), ["deformation.npy", "link.npy", "p.npy", "r.npy", "real.npy"]);
}

#[test]
fn an_input_is_replaced_only_if_it_is_all_that_the_output_names() {
    let shell = Shell::new();
    shell.ok("polar deformation.npy -o x.npz");
    shell.ok("svd deformation.npy -o d/");
    let before = ["x.npz", "d/u.npy"].map(|name| shell.read(name));
    shell.fails(2, "svd x.npz:p -o ./x.npz").says("would be lost");
    shell.fails(2, "svd d/u.npy -o d/").says("would replace the input");
    shell.script("exec $S svd - -o d < d/u.npy").exited(2).says("would replace the input");
    assert!(["x.npz", "d/u.npy"].map(|name| shell.read(name)) == before);
    shell.ok("pinv d/u.npy -o d/u.npy");
    shell.ok("pinv d/u.npy -o d/");
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let shell = Shell::new();
    shell
        .script("mkdir d; echo keep > o.csv; echo keep > d/vt.npy; chmod 444 o.csv d/vt.npy")
        .exited(0);
    for (output, kept) in [("o.csv", "o.csv"), ("d/", "d/vt.npy")] {
        shell.fails(2, &format!("svd deformation.npy -o {output}")).says("read-only");
        assert_eq!(shell.read(kept), b"keep\n");
    }
    assert!(!shell.path("d/u.npy").exists());
}

#[test]
fn a_link_to_nothing_is_written_through() {
    let shell = Shell::new();
    shell
        .script("mkdir d; ln -s t.csv o.csv; ln -s ../t.npy d/s.npy; ln -s e f; ln -s loop loop")
        .exited(0);
    for output in ["o.csv", "d/", "f/"] {
        shell.ok(&format!("svd deformation.npy -o {output}"));
    }
    assert!(["o.csv", "d/s.npy", "f"].iter().all(|link| shell.path(link).is_symlink()));
    assert!(
        shell.read("t.csv").starts_with(b"u00,") && shell.read("t.npy") == shell.read("e/s.npy")
    );
    shell.fails(2, "svd deformation.npy -o loop").says("circle");
}

#[test]
fn no_new_result_is_left_beside_old_ones_that_went_with_its_name() {
    let shell = Shell::new();
    for command in ["svd --values-only", "svd --values-only", "svd", "svd", "polar", "det"] {
        shell.ok(&format!("{command} deformation.npy -o d/")).never_says("warning");
    }
    shell.write("other.csv", "1,2,3,4");
    let earlier = shell.read("d/s.npy");
    shell
        .fails(2, "svd other.csv --values-only -o d/")
        .says("u.npy and vt.npy from an earlier run");
    shell.fails(2, "rotation other.csv -o d").says("p.npy");
    assert_eq!(shell.read("d/s.npy"), earlier);
}

#[test]
fn a_descriptor_takes_a_table_whatever_is_behind_it() {
    let shell = Shell::new();
    shell.script("echo first > o.csv; exec $S svd deformation.npy -o /dev/fd/1 >> o.csv").exited(0);
    assert!(shell.read("o.csv").starts_with(b"first\nu00,"));
}

#[test]
fn a_closed_pipe_is_a_failure_if_a_verdict_or_a_named_output_is_lost() {
    let shell = Shell::new();
    for arguments in ["svd deformation.npy -o - --verify", "pack deformation.npy -o - --strict"] {
        let (_, closed) = std::io::pipe().unwrap();
        Ran::of(shell.command(arguments).stdout(closed)).exited(2).says("pipe");
    }
    let early = "mkfifo o.csv; head -c 1 o.csv > /dev/null & exec $S svd deformation.npy -o o.csv";
    shell.script(early).exited(2).says("cannot write o.csv");
}

#[cfg(target_os = "linux")]
#[test]
fn limits_on_memory_are_errors_and_no_crashes() {
    let shell = Shell::new();
    let threads = "ulimit -v 200000; RAYON_NUM_THREADS=2000 exec $S svd deformation.npy -o o.npz";
    shell.script(threads).exited(2).says("RAYON_NUM_THREADS");

    shell.write("long.csv", "1,".repeat(25_000_000));
    shell.write("wide.csv", "1,".repeat(8_000_000));
    shell.save::<f64>("empty.npy", "<f8", "(0, 10000000000)", &[]);
    shell.ok("pack empty.npy -o empty.png");
    shell.save::<f32>("sets.npy", "<f4", "(1000000000, 0, 3)", &[]);
    shell.save::<i32>("rows.npy", "<i4", "(1000000000, 0)", &[]);
    shell.write("points.csv", "0,0,0\n1,0,0\n0,1,0");
    for (arguments, cause) in [
        ("svd long.csv -o -", "line 1 is longer than the limit"),
        ("svd wide.csv -o -", "line 1 has more than the limit"),
        ("fit-plane sets.npy -o o.npz", "limit of 2^20"),
        ("fit sets.npy sets.npy -o o.npz", "limit of 2^20"),
        ("fit-plane points.csv --neighbours rows.npy -o o.npz", "limit of 2^20"),
        ("unpack empty.png -o empty.csv", "10000000000 columns is past the limit"),
    ] {
        let capped = format!("ulimit -v 1000000; RAYON_NUM_THREADS=2 exec $S {arguments}");
        shell.script(&capped).exited(2).says(cause);
    }
}
