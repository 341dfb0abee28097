//! The `sigmapack` command. Data goes to standard output, and all else to standard error.

/// Tells the user something on standard error. If that is closed, the work still goes on.
///
/// Text from a file or a driver may be in it, so nothing is left that a terminal would obey.
macro_rules! note {
    ($($text:tt)*) => {{
        use std::io::Write as _;
        if !cfg!(test) {
            for line in format!($($text)*).split('\n') {
                let _ = writeln!(std::io::stderr(), "{}", sigmapack_check::report::printable(line));
            }
        }
    }};
}

mod args;
mod commands;
mod read;
mod run;
mod signals;
mod write;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// The work ran, and a check on it failed. Every other error is one of usage, input or environment.
#[derive(Debug)]
struct CheckFailed(&'static str);

impl std::fmt::Display for CheckFailed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for CheckFailed {}

fn main() -> ExitCode {
    if let Err(error) = signals::watch() {
        note!("warning: Ctrl-C would leave a scratch folder behind: {error}");
    }
    let command = args::Command::parse();
    let may_be_cut_short = command.may_be_cut_short();
    let Err(error) = commands::run(command) else { return ExitCode::SUCCESS };
    if may_be_cut_short && is_closed_pipe(&error) {
        return ExitCode::SUCCESS;
    }
    note!("error: {error:#}");
    ExitCode::from(if error.is::<CheckFailed>() { 1 } else { 2 })
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = error.root_cause().downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
