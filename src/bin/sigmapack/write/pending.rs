//! Output that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::scratch;
use crate::read::Origin;

/// Files written in a scratch folder beside their destination, and renamed into place at the end.
pub struct PendingOutput {
    pub files: Vec<File>,
    path: PathBuf,
    /// Where the one file is to be copied, if not renamed.
    stream: Option<File>,
    renames: Vec<(PathBuf, PathBuf)>,
    /// Each removes what is left in it when dropped.
    scratch: Vec<TempDir>,
}

impl PendingOutput {
    /// A stream, such as `-` or a pipe, cannot be replaced, so it gets its bytes at the end.
    pub fn file(path: &Path) -> Result<Self> {
        Self::create(path, |output| {
            if !is_stream(path) {
                return output.add_file(path);
            }
            output.stream = Some(if path == "-" {
                standard_output()
            } else {
                File::options().append(true).open(path)
            }?);
            output.files.push(tempfile::tempfile().context("cannot make a temporary file")?);
            Ok(())
        })
    }

    /// Other files in an existing folder are left alone.
    pub fn folder(path: &Path, names: &[String]) -> Result<Self> {
        Self::create(path, |output| {
            if path.is_dir() {
                return names
                    .iter()
                    .try_for_each(|name| output.add_file(&path.join(name)).context(name.clone()));
            }
            ensure!(!path.exists(), "it is a file, and its name has no extension");
            let folder = output.stand_in_for(follow_links(path.components().as_path())?)?;
            fs::create_dir(&folder)?;
            output.files = names
                .iter()
                .map(|name| File::create(folder.join(name)))
                .collect::<io::Result<_>>()?;
            Ok(())
        })
    }

    fn create(path: &Path, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<Self> {
        let mut output = Self {
            files: vec![],
            path: path.into(),
            stream: None,
            renames: vec![],
            scratch: vec![],
        };
        fill(&mut output).with_context(|| output.failure())?;
        Ok(output)
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        let target = follow_links(path)?;
        if let Ok(earlier) = fs::metadata(&target) {
            ensure!(!earlier.is_dir(), "it is a folder");
            ensure!(earlier.is_file(), "it is no plain file");
            // A rename would not ask.
            ensure!(!earlier.permissions().readonly(), "it is read-only");
            File::options().append(true).open(&target)?;
        }
        let stand_in = self.stand_in_for(target)?;
        self.files.push(File::create(stand_in)?);
        Ok(())
    }

    /// The path that becomes `target` at the end.
    fn stand_in_for(&mut self, target: PathBuf) -> Result<PathBuf> {
        let scratch = scratch::create_in(parent(&target))?;
        let stand_in = scratch.path().join("output");
        self.scratch.push(scratch);
        self.renames.push((stand_in.clone(), target));
        Ok(stand_in)
    }

    /// Refuses to replace an input, unless the output is that very file and nothing else is in it.
    pub fn spare(&self, inputs: &[&Origin]) -> Result<()> {
        let targets = self.renames.iter().filter_map(|(_, target)| target.canonicalize().ok());
        for target in targets {
            for input in inputs.iter().filter(|input| input.path.as_ref() == Some(&target)) {
                let failure = self.failure();
                ensure!(
                    !input.holds_more,
                    "{failure}: it is an input, and the other arrays, columns or speeds in it would be lost"
                );
                ensure!(
                    !self.path.is_dir(),
                    "{failure}: that would replace the input {}",
                    target.display()
                );
            }
        }
        Ok(())
    }

    /// Room for work, on the disk that the output is going to.
    pub fn nameless_file(&self) -> io::Result<File> {
        self.scratch.first().map_or_else(tempfile::tempfile, tempfile::tempfile_in)
    }

    /// The context for an error in writing.
    pub fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }

    /// Writes the whole of a single file.
    pub fn save(mut self, content: &[u8]) -> Result<()> {
        self.files[0].write_all(content).with_context(|| self.failure())?;
        self.commit()
    }

    /// Whether both would end up as one file.
    pub fn clashes_with(&self, other: &Path) -> bool {
        let whole = |path: &Path| Some(parent(path).canonicalize().ok()?.join(path.file_name()?));
        let other_target = follow_links(other).ok().and_then(|path| whole(&path));
        self.path == other || self.renames.iter().any(|(_, target)| whole(target) == other_target)
    }

    pub fn commit(mut self) -> Result<()> {
        if let Some(mut stream) = self.stream.take() {
            let file = &mut self.files[0];
            file.rewind()
                .and_then(|()| io::copy(file, &mut stream))
                .with_context(|| self.failure())?;
        }
        self.files.clear();
        let _uninterrupted = scratch::folders();
        for (stand_in, target) in &self.renames {
            let earlier = fs::metadata(target);
            earlier
                .map_or(Ok(()), |earlier| fs::set_permissions(stand_in, earlier.permissions()))
                .and_then(|()| fs::rename(stand_in, target))
                .with_context(|| self.failure())?;
        }
        Ok(())
    }
}

/// An open descriptor is one even if a file is behind it: its owner expects that very file written.
pub fn is_stream(path: &Path) -> bool {
    let descriptors = ["/dev/fd", "/dev/stdout", "/dev/stderr", "/proc/self/fd"];
    path == "-"
        || descriptors.iter().any(|start| path.starts_with(start))
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

pub fn is_standard_output(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].iter().any(|name| path == *name)
}

/// Where a write to `path` lands, whether or not anything is there yet. So a link stays a link.
fn follow_links(path: &Path) -> Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path = parent(&path).join(next);
    }
    bail!("its links go round in a circle")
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
