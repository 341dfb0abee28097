//! Output appears whole or not at all.

#![cfg(unix)]

use std::io::Read;
use std::process::{Command, Stdio};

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
        let ran = shell.fails(2, &format!("svd late.npy -o {output}")).says("row 299999");
        assert_eq!(
            (ran.err.matches("computed in f32").count(), shell.read(output)),
            (1, EARLIER.into())
        );
    }
    shell.fails(2, "svd late.npy -o folder/");
    assert_eq!(shell.listing(), ["deformation.npy", "late.npy", "out.csv", "out.npz"]);
}

#[test]
fn a_full_disk_leaves_the_earlier_output() {
    let shell = Shell::new();
    for (command, output) in [("svd", "out.npz"), ("pack", "out.png")] {
        shell.write(output, EARLIER);
        // With its signal ignored, a limit on file size fails a write as a full disk does.
        let script = format!(
            "trap '' XFSZ; ulimit -f 16; exec \"$0\" {command} deformation.npy -o {output}"
        );
        let mut limited = Command::new("sh");
        limited.args(["-c", &script, env!("CARGO_BIN_EXE_sigmapack")]).current_dir(shell.path(""));
        Ran::of(&mut limited).exited(2).says("cannot write out.");
        assert_eq!(shell.read(output), EARLIER);
    }
    assert_eq!(shell.listing(), ["deformation.npy", "out.npz", "out.png"]);
}

#[test]
fn ctrl_c_leaves_the_earlier_output_and_no_litter() {
    let shell = Shell::new();
    shell.write("out.json", EARLIER);
    let mut long = shell.command("conform --device cpu --exhaustive --json out.json");
    let mut child = long.stderr(Stdio::piped()).spawn().unwrap();
    // It names the device after it has begun its output.
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    assert_eq!(shell.listing().len(), 3);
    Ran::of(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())])).exited(0);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!((shell.listing().len(), shell.read("out.json")), (2, EARLIER.into()));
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
