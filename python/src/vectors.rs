//! Normalization and length.

use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use sigmapack::Job;
use sigmapack_arrays::vectors::{Plan, Speeds, Units};

use crate::messages::{Argument, raised};
use crate::process::Process;
use crate::{Names, outline};

#[pyclass(frozen)]
pub struct VectorPlan {
    plan: Plan,
    leading: Vec<u64>,
    size: usize,
}

#[pymethods]
impl VectorPlan {
    /// To normalize by a method, with a speed for all or else one for each, which may be raw.
    #[new]
    fn new(
        shape: Vec<u64>,
        names: Names,
        are_raw: bool,
        units: (i64, Option<i64>),
        normalize: Option<(String, Option<f64>, bool)>,
    ) -> PyResult<Self> {
        let units = Units::new(units.0, units.1).map_err(raised)?;
        let (leading, size) =
            outline(shape, names).vectors().map_err(|error| raised(error.context("vectors")))?;
        let normalize = normalize.map(|(method, speed, are_raw)| {
            method
                .parse()
                .map(|method| (method, speed.map_or(Speeds::Each { are_raw }, Speeds::All)))
        });
        let plan = Plan::new(size, are_raw, units, normalize.transpose().map_err(raised)?);
        Ok(Self { plan: plan.map_err(raised)?, leading, size })
    }

    /// The bytes of the results for a piece that starts at vector number `first`.
    fn run<'py>(
        &self,
        python: Python<'py>,
        device: &str,
        first: u64,
        vectors: PyReadonlyArray1<'_, f64>,
        speeds: Option<PyReadonlyArray1<'_, f64>>,
    ) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let (process, vectors) = (Process::current(python)?, vectors.as_slice()?);
        let speeds = speeds.as_ref().map(|speeds| speeds.as_slice()).transpose()?;
        let speeds = speeds.map(|speeds| self.plan.raw_speeds(speeds)).transpose();
        let speeds =
            speeds.map_err(|refusal| Argument("speed", &self.leading).raised(first, refusal))?;
        let results = python.detach(|| {
            process.adapter(device, &self.plan.kernel, 0)?;
            let run = |job: Job<'_>| {
                process.run(device, &self.plan.kernel, vectors.len() / self.size, job)
            };
            self.plan.run(vectors, speeds.as_deref(), false, run)
        });
        Ok(PyArray1::from_vec(
            python,
            results.map_err(|error| Argument("vectors", &self.leading).raised(first, error))?,
        ))
    }

    /// On the bytes of integers that have the kernel's own width.
    fn run_raw(
        &self,
        python: Python<'_>,
        device: &str,
        inputs: Vec<PyReadonlyArray1<'_, u8>>,
        mut output: PyReadwriteArray1<'_, u8>,
    ) -> PyResult<()> {
        let (process, kernel, output) =
            (Process::current(python)?, &self.plan.kernel, output.as_slice_mut()?);
        let count = output.len() / kernel.output_sizes()[0];
        let job = inputs.iter().try_fold(Job::new(kernel), |job, input| {
            input.as_slice().map(|input| job.read(input))
        })?;
        python.detach(|| process.run(device, kernel, count, job.write(output))).map_err(raised)
    }
}
