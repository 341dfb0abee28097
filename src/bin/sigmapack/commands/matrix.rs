//! The catalogue's matrix operations.

use std::path::Path;

use anyhow::{Result, bail};
use sigmapack::catalogue::{Options, matrix_kernel};
use sigmapack::linalg::{DEFAULT_RCOND, Layout, Signs};
use sigmapack::{Job, Port};

use super::oddities::Oddities;
use crate::args::Files;
use crate::read::{Input, Matrices, show_shape};
use crate::run::Run;
use crate::write::{Array, Element, Writer};

/// An operation, with what its flags chose.
pub struct Request {
    pub name: &'static str,
    pub signs: Signs,
    pub rcond: f32,
    /// The one output to save, if not all are wanted.
    pub only: Option<&'static str>,
    pub is_symmetric: bool,
}

impl Request {
    pub fn new(name: &'static str) -> Self {
        Self { name, signs: Signs::Signed, rcond: DEFAULT_RCOND, only: None, is_symmetric: false }
    }

    pub fn run(self, files: &Files) -> Result<()> {
        let mut input = Input::open(&files.input)?;
        let (leading, size) = matrices(&input)?;
        let layout = if size == 3 { Layout::Mat3RowMajor } else { Layout::Mat2RowMajor };
        let kernel =
            matrix_kernel(self.name, Options { layout, signs: self.signs, rcond: self.rcond })?;
        let ports = kernel.signature().outputs();
        let is_wanted = |port: &Port| self.only.is_none_or(|only| only == port.name());
        let arrays = ports.iter().filter(|port| is_wanted(port)).map(Array::of).collect();
        let mut writer =
            Writer::create(&files.output, &leading, Element::F32, arrays, &[&input.origin])?;

        let mut run = Run::start(files, &kernel, leading.iter().product())?;
        let form = Matrices { size, is_lower_only: self.is_symmetric };
        let mut oddities = Oddities::new(form, layout, (self.name == "pinv").then_some(self.rcond));
        let (mut entries, mut results) = (Vec::new(), vec![Vec::<u8>::new(); ports.len()]);
        for count in run.batches() {
            input.read_matrices(count, form, &mut entries)?;
            oddities.inspect(&mut entries)?;
            let mut job = Job::new(&kernel).read(&entries);
            for (result, bytes) in results.iter_mut().zip(kernel.output_sizes()) {
                result.resize(count * bytes, 0);
                job = job.write(result);
            }
            run.process(job)?;
            let wanted = results.iter().zip(ports).filter(|(_, port)| is_wanted(port));
            writer.append(&wanted.map(|(result, _)| &result[..]).collect::<Vec<_>>())?;
        }
        run.finish("matrices")?;
        oddities.warn(&input);
        if self.only.is_some() {
            warn_of_stale_factors(&files.output);
        }
        writer.commit()
    }
}

fn warn_of_stale_factors(folder: &Path) {
    for stale in
        ["u.npy", "vt.npy"].map(|name| folder.join(name)).iter().filter(|path| path.exists())
    {
        note!(
            "warning: {} is from an earlier run, and may not go with the new s.npy",
            stale.display()
        );
    }
}

/// The input's leading dimensions, and the size of its matrices.
fn matrices(input: &Input) -> Result<(Vec<u64>, usize)> {
    let (name, shape) = (&input.name, show_shape(&input.shape));
    match &input.shape[..] {
        [leading @ .., 3, 3] => Ok((leading.into(), 3)),
        [leading @ .., 2, 2] => Ok((leading.into(), 2)),
        [_, .., 3 | 4, 4] | [_, .., 9, 9] => bail!(
            "{name} has shape {shape}, which could be matrices larger than 3x3. \
             If each row is one small matrix, reshape it to (..., 2, 2) or (..., 3, 3)"
        ),
        [leading @ .., entries @ (4 | 9)] => {
            let size = entries.isqrt() as usize;
            note!("note: each row of {entries} is read as a {size}x{size} matrix, row by row");
            if input.shape == [4, 4] {
                note!(
                    "warning: these 4 rows of 4 are taken for four 2x2 matrices. If they are one 4x4 \
                     transform, give its top left 3x3 instead, as one row of 9"
                );
            }
            Ok((leading.into(), size))
        }
        _ => bail!(
            "{name} has shape {shape}, but must be (..., 3, 3), (..., 2, 2), or rows of 9 or 4"
        ),
    }
}
