//! Output that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::scratch;

/// Files written in a scratch folder beside their destination, and renamed into place at the end.
pub struct Draft {
    pub files: Vec<File>,
    path: PathBuf,
    renames: Vec<(PathBuf, PathBuf)>,
    /// Removes what is left in it when dropped.
    scratch: Option<TempDir>,
}

impl Draft {
    /// A stream, such as `-` or a pipe, cannot be replaced and is written as it goes.
    pub fn file(path: &Path) -> Result<Self> {
        let create = || {
            ensure!(!path.is_dir(), "it is a folder");
            if is_stream(path) {
                let file = if path == "-" { standard_output()? } else { File::create(path)? };
                return Ok(Self {
                    files: vec![file],
                    path: path.into(),
                    renames: vec![],
                    scratch: None,
                });
            }
            // Following a link keeps it a link.
            let target = path.canonicalize().unwrap_or(path.into());
            let scratch = scratch::create_in(parent(&target))?;
            let draft = scratch.path().join("output");
            Ok(Self {
                files: vec![File::create(&draft)?],
                path: path.into(),
                renames: vec![(draft, target)],
                scratch: Some(scratch),
            })
        };
        create().with_context(|| failure(path))
    }

    /// Other files in an existing folder are left alone.
    pub fn folder(path: &Path, names: &[String]) -> Result<Self> {
        let create = || {
            ensure!(path.is_dir() || !path.exists(), "it is a file, and its name has no extension");
            let scratch = scratch::create_in(if path.is_dir() { path } else { parent(path) })?;
            let draft = scratch.path().join("output");
            fs::create_dir(&draft)?;
            let files = names.iter().map(|name| File::create(draft.join(name)));
            let files = files.collect::<io::Result<_>>()?;
            let renames: Vec<_> = if path.is_dir() {
                names.iter().map(|name| (draft.join(name), path.join(name))).collect()
            } else {
                vec![(draft, path.into())]
            };
            for (_, target) in &renames {
                ensure!(!target.is_dir(), "{} is a folder", target.display());
            }
            Ok(Self { files, path: path.into(), renames, scratch: Some(scratch) })
        };
        create().with_context(|| failure(path))
    }

    /// Room for work, on the disk that the output is going to.
    pub fn nameless_file(&self) -> io::Result<File> {
        self.scratch.as_ref().map_or_else(tempfile::tempfile, tempfile::tempfile_in)
    }

    /// The context for an error in writing.
    pub fn failure(&self) -> String {
        failure(&self.path)
    }

    /// Writes the whole of a single file.
    pub fn save(mut self, content: &[u8]) -> Result<()> {
        self.files[0].write_all(content).with_context(|| self.failure())?;
        self.commit()
    }

    pub fn commit(mut self) -> Result<()> {
        self.files.clear();
        let _uninterrupted = scratch::folders();
        for (draft, target) in &self.renames {
            let earlier = fs::metadata(target);
            earlier
                .map_or(Ok(()), |earlier| fs::set_permissions(draft, earlier.permissions()))
                .and_then(|()| fs::rename(draft, target))
                .with_context(|| self.failure())?;
        }
        Ok(())
    }
}

pub fn is_stream(path: &Path) -> bool {
    path == "-" || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

fn failure(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != "").unwrap_or(".".as_ref())
}

fn standard_output() -> io::Result<File> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    handle.map(File::from)
}
