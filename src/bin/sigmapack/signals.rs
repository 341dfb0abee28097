//! Ends the run on a signal, and leaves no scratch folder.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::write::scratch::folders;

/// `timeout` sends its signal to the command, and then again to the command's group.
const ECHO: Duration = Duration::from_secs(1);

static STOP: OnceLock<Arc<AtomicBool>> = OnceLock::new();
static FIRST: OnceLock<(i32, Instant)> = OnceLock::new();

/// From now on the first signal only sets this flag. The caller saves its work, and calls [`end_if_received`].
pub fn put_off() -> Arc<AtomicBool> {
    STOP.get_or_init(Arc::default).clone()
}

pub fn end_if_received() {
    FIRST.get().inspect(|(signal, _)| end(*signal));
}

fn receive(signal: i32) {
    match STOP.get() {
        Some(stop) if FIRST.get_or_init(|| (signal, Instant::now())).1.elapsed() < ECHO => {
            stop.store(true, Ordering::Relaxed)
        }
        _ => end(signal),
    }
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
pub fn watch() -> Result<()> {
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
    let wait = move || {
        while let Ok(signal) = heeded.wait() {
            receive(signal as i32);
        }
    };
    let started = std::thread::Builder::new().stack_size(256 << 10).spawn(wait);
    started
        .map(drop)
        .or_else(|error| heeded.thread_unblock().map_err(Into::into).and(Err(error.into())))
}

#[cfg(not(unix))]
pub fn watch() -> Result<()> {
    const SIGINT: i32 = 2;
    Ok(ctrlc::set_handler(|| receive(SIGINT))?)
}
