//! The 16-bit formats.

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use sigmapack::codec::Packing;
use sigmapack::{Job, Kernel};
use sigmapack_files::narrow::narrow_for;
use sigmapack_files::packing::Losses;

use crate::process::Process;
use crate::words::{Argument, raised};

#[derive(FromPyObject)]
pub enum Floats<'py> {
    Single(PyReadonlyArray1<'py, f32>),
    Double(PyReadonlyArray1<'py, f64>),
}

/// Packs one array, a piece at a time.
#[pyclass]
pub struct Packer {
    packing: Packing,
    is_named: bool,
    losses: Losses,
    count: u64,
}

#[pymethods]
impl Packer {
    #[new]
    fn new(format: Option<&str>, rounding: &str) -> PyResult<Self> {
        let packing: Packing =
            format.map(str::parse).transpose().map_err(raised)?.unwrap_or_default();
        let packing = packing.with_rounding(rounding.parse().map_err(raised)?);
        Ok(Self { packing, is_named: format.is_some(), losses: Losses::default(), count: 0 })
    }

    fn pack(
        &mut self,
        python: Python<'_>,
        device: &str,
        values: Floats<'_>,
        mut texels: PyReadwriteArray1<'_, u8>,
    ) -> PyResult<()> {
        let (process, texels) = (Process::current(python)?, texels.as_slice_mut()?);
        let (kernel, count) = (Kernel::pack(self.packing), texels.len() / 4);
        let mut run = |floats: &[f32]| {
            process.run(device, &kernel, count, Job::new(&kernel).read(floats).write(texels))
        };
        let first = self.count;
        self.count += 2 * count as u64;
        match &values {
            Floats::Single(values) => {
                let values = values.as_slice()?;
                python.detach(|| {
                    self.losses.add(self.packing, first, values);
                    run(values)
                })
            }
            Floats::Double(values) => {
                let (values, mut narrowed) = (values.as_slice()?, vec![0.0; 2 * count]);
                python.detach(|| {
                    self.losses.add(self.packing, first, values);
                    narrow_for(self.packing, values, &mut narrowed);
                    run(&narrowed)
                })
            }
        }
        .map_err(raised)
    }

    /// The warnings of an array of this shape. What was lost to a format that nobody named is refused.
    fn finish(&self, shape: Vec<u64>) -> PyResult<Vec<String>> {
        let pairs = Argument("pairs", &shape);
        if !self.is_named {
            self.losses.refuse("").map_err(|refusal| pairs.raised(0, refusal))?;
        }
        Ok(pairs.warnings(self.losses.warnings(self.packing)))
    }
}

#[pyfunction]
pub fn unpack(
    python: Python<'_>,
    device: &str,
    format: &str,
    texels: PyReadonlyArray1<'_, u8>,
    mut values: PyReadwriteArray1<'_, f32>,
) -> PyResult<()> {
    let (kernel, process) =
        (Kernel::unpack(format.parse().map_err(raised)?), Process::current(python)?);
    let (texels, values) = (texels.as_slice()?, values.as_slice_mut()?);
    let job = Job::new(&kernel).read(texels).write(values);
    python.detach(|| process.run(device, &kernel, texels.len() / 4, job)).map_err(raised)
}
