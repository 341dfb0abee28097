//! Scratch folders, which a signal that ends the run removes too.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};
use tempfile::TempDir;

/// The folders to remove on a signal. Holding the lock puts off that removal.
pub fn folders() -> MutexGuard<'static, Vec<PathBuf>> {
    static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn create_in(folder: &Path) -> Result<TempDir> {
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    let mut folders = folders();
    let scratch = tempfile::Builder::new().prefix(".sigmapack-").tempdir_in(folder)?;
    folders.push(scratch.path().into());
    Ok(scratch)
}

/// Exits with the status that a shell reports for a command that `signal` ended.
fn end(signal: i32) -> ! {
    let folders = folders();
    folders.iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
    // `std::process::exit` would run a driver's destructors under the threads that still use it.
    signal_hook::low_level::exit(128 + signal);
}

/// Call it before any other thread starts, so that all inherit the blocked signals.
#[cfg(unix)]
pub fn watch_signals() -> Result<()> {
    use nix::sys::signal::SigSet;
    use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    // Linux delivers an ignored signal to a thread that waits for it. Other systems discard it.
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0);
    let heeded = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter();
    let heeded: SigSet = heeded.filter(|&signal| ignored >> (signal as u32 - 1) & 1 == 0).collect();

    // With its signal blocked, a limit on file size fails a write as a full disk does.
    (heeded | SIGXFSZ).thread_block()?;
    let wait = move || heeded.wait().map(|signal| end(signal as i32));
    let started = std::thread::Builder::new().stack_size(256 << 10).spawn(wait);
    started
        .map(drop)
        .or_else(|error| heeded.thread_unblock().map_err(Into::into).and(Err(error.into())))
}

#[cfg(not(unix))]
pub fn watch_signals() -> Result<()> {
    const SIGINT: i32 = 2;
    Ok(ctrlc::set_handler(|| end(SIGINT))?)
}
