//! The fixed-point operations.

use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use sigmapack::Job;
use sigmapack_arrays::vectors::{Plan, Speeds, Units, Work};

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
    /// To normalize by a `method`, to move toward targets, or else to measure. The `speed` is one for all, or
    /// else there is one for each, which may be raw.
    #[new]
    #[pyo3(signature = (shape, names, are_raw, units, method=None, targets_are_raw=None, speed=(None, false)))]
    fn new(
        shape: Vec<u64>,
        names: Names,
        are_raw: bool,
        units: (i64, Option<i64>),
        method: Option<&str>,
        targets_are_raw: Option<bool>,
        speed: (Option<f64>, bool),
    ) -> PyResult<Self> {
        let units = Units::new(units.0, units.1).map_err(raised)?;
        let (leading, size) =
            outline(shape, names).vectors().map_err(|error| raised(error.context("vectors")))?;
        let speeds = speed.0.map_or(Speeds::Each { are_raw: speed.1 }, Speeds::All);
        let work = match (method, targets_are_raw) {
            (Some(method), _) => Work::Normalize(method.parse().map_err(raised)?, speeds),
            (_, Some(are_raw)) => Work::MoveToward(are_raw, speeds),
            _ => Work::Length,
        };
        let plan = Plan::new(size, are_raw, units, work);
        Ok(Self { plan: plan.map_err(raised)?, leading, size })
    }

    /// The bytes of the results for a piece that starts at vector number `first`.
    fn run<'py>(
        &self,
        python: Python<'py>,
        device: &str,
        first: u64,
        vectors: PyReadonlyArray1<'_, f64>,
        targets: Option<PyReadonlyArray1<'_, f64>>,
        speeds: Option<PyReadonlyArray1<'_, f64>>,
    ) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let (process, vectors) = (Process::current(python)?, vectors.as_slice()?);
        let speeds = speeds.as_ref().map(|speeds| speeds.as_slice()).transpose()?;
        let speeds = speeds.map(|speeds| self.plan.raw_speeds(speeds)).transpose();
        let speeds =
            speeds.map_err(|refusal| Argument("speed", &self.leading).raised(first, refusal))?;
        let targets = targets.as_ref().map(|targets| targets.as_slice()).transpose()?;
        let targets = targets.map(|targets| self.plan.raw_vectors(targets)).transpose();
        let targets =
            targets.map_err(|refusal| Argument("target", &self.leading).raised(first, refusal))?;
        let results = python.detach(|| {
            process.adapter(device, &self.plan.kernel, 0)?;
            let run = |job: Job<'_>| {
                process.run(device, &self.plan.kernel, vectors.len() / self.size, job)
            };
            self.plan.run(vectors, targets.as_deref(), speeds.as_deref(), false, run)
        });
        Ok(PyArray1::from_vec(
            python,
            results.map_err(|error| {
                Argument(if targets.is_some() { "position" } else { "vectors" }, &self.leading)
                    .raised(first, error)
            })?,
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
