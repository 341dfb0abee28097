//! The catalogue's matrix operations.

use std::path::Path;

use anyhow::Result;
use sigmapack::internal::catalogue::{Options, matrix_kernel};
use sigmapack::linalg::Signs;
use sigmapack::{Arrangement, Job, Port, View};

use super::oddities::Oddities;
use super::shapes::Reads;
use crate::args::{Files, Matrices, MatrixMethod, Precision};
use crate::read::{Float, Input};
use crate::run::Run;
use crate::write::{Array, Writer};

/// An operation, with what its flags chose.
pub struct Request {
    pub name: &'static str,
    pub method: MatrixMethod,
    pub reads: Reads,
    pub signs: Signs,
    pub rcond: Option<f64>,
    /// The one output to save, if not all are wanted.
    pub only: Option<&'static str>,
}

impl Request {
    pub fn new(name: &'static str) -> Self {
        Self::by(MatrixMethod::Direct, name)
    }

    pub fn by(method: MatrixMethod, name: &'static str) -> Self {
        Self { name, method, reads: Reads::Squares, signs: Signs::Signed, rcond: None, only: None }
    }

    pub fn run(self, Matrices { files, precision }: &Matrices) -> Result<()> {
        match precision {
            Precision::F32 => self.run_in::<f32>(files),
            Precision::F64 => self.run_in::<f64>(files),
        }
    }

    fn run_in<T: Float>(self, files: &Files) -> Result<()> {
        let mut input = Input::open(&files.input)?;
        let (leading, items) = self.reads.find(&input)?;
        let usual = Options::by_rows(items.extent, size_of::<T>() == 8);
        let options =
            Options { signs: self.signs, rcond: self.rcond.unwrap_or(usual.rcond), ..usual };
        let mut kernel = matrix_kernel(self.name, options)?;
        if self.method == MatrixMethod::Reproducible {
            kernel = kernel.reproducible()?;
        }
        if let Reads::Symmetric(Some(order)) = self.reads {
            let view = View::new(0, items.numbers * size_of::<T>());
            kernel = kernel.view("a", view.arranged(Arrangement::Symmetric(order)))?;
        }
        let ports = kernel.signature().outputs();
        let is_wanted = |port: &Port| self.only.is_none_or(|only| only == port.name());
        let arrays = ports.iter().filter(|port| is_wanted(port)).map(Array::of).collect();
        let mut writer =
            Writer::create(&files.output, &leading, ports[0].scalar(), arrays, &[&input.origin])?;

        let mut run = Run::start(files, &kernel, leading.iter().product())?;
        let mut oddities = Oddities::new(items, (self.name == "pinv").then_some(options));
        let (mut entries, mut results) = (Vec::<T>::new(), vec![Vec::<T>::new(); ports.len()]);
        for count in run.batches() {
            T::read(&mut input, count, items, &mut entries)?;
            oddities.inspect(&mut entries)?;
            let mut job = Job::new(&kernel).read(&entries);
            for (result, bytes) in results.iter_mut().zip(kernel.output_sizes()) {
                result.resize(count * bytes / size_of::<T>(), T::zeroed());
                job = job.write(result);
            }
            run.process(job)?;
            if let (Reads::Transforms, Some(shears)) = (self.reads, results.last()) {
                oddities.inspect_transforms(&entries, shears);
            }
            let wanted = results.iter().zip(ports).filter(|(_, port)| is_wanted(port));
            writer.append(
                &wanted.map(|(result, _)| bytemuck::cast_slice(result)).collect::<Vec<_>>(),
            )?;
        }
        run.finish("matrices")?;
        oddities.warn::<T>(&input);
        if let Some(only) = self.only {
            warn_of_stale_factors(&files.output, only);
        }
        writer.commit()
    }
}

fn warn_of_stale_factors(folder: &Path, written: &str) {
    let factors: &[_] = if written == "w" { &["v.npy"] } else { &["u.npy", "vt.npy"] };
    for stale in factors.iter().map(|name| folder.join(name)).filter(|path| path.exists()) {
        note!(
            "warning: {} is from an earlier run, and may not go with the new {written}.npy",
            stale.display()
        );
    }
}
