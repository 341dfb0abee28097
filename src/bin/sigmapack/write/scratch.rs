//! Scratch folders, which a signal that ends the run removes too.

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
