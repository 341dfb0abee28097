//! The fixed-point operations.

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use sigmapack::Job;
use sigmapack_arrays::matrices::Float;
use sigmapack_arrays::vectors::{Plan, Speeds, Units, Work};

use crate::codec::Floats;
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

    /// Fills the bytes of the `results` for a piece that starts at vector number `first`.
    fn run(
        &self,
        device: &str,
        first: u64,
        vectors: Floats<'_>,
        targets: Option<Floats<'_>>,
        speeds: Option<PyReadonlyArray1<'_, f64>>,
        mut results: PyReadwriteArray1<'_, u8>,
    ) -> PyResult<()> {
        let (python, named) = (results.py(), |name| Argument(name, &self.leading));
        let speeds = speeds.as_ref().map(|speeds| speeds.as_slice()).transpose()?;
        let speeds = speeds.map(|speeds| self.plan.raw_speeds(speeds)).transpose();
        let speeds = speeds.map_err(|refusal| named("speed").raised(first, refusal))?;
        let targets = match &targets {
            Some(Floats::Single(all)) => Some(self.plan.raw_vectors(all.as_slice()?)),
            Some(Floats::Double(all)) => Some(self.plan.raw_vectors(all.as_slice()?)),
            None => None,
        };
        let targets =
            targets.transpose().map_err(|refusal| named("target").raised(first, refusal))?;
        let (others, results) = ((targets.as_deref(), speeds.as_deref()), results.as_slice_mut()?);
        let process = Process::current(python)?;
        match &vectors {
            Floats::Single(all) => {
                self.run_on(python, process, device, all.as_slice()?, others, results)
            }
            Floats::Double(all) => {
                self.run_on(python, process, device, all.as_slice()?, others, results)
            }
        }
        .map_err(|error| {
            named(if targets.is_some() { "position" } else { "vectors" }).raised(first, error)
        })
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

impl VectorPlan {
    fn run_on<T: Float>(
        &self,
        python: Python<'_>,
        process: &Process,
        device: &str,
        vectors: &[T],
        (targets, speeds): (Option<&[u8]>, Option<&[i32]>),
        results: &mut [u8],
    ) -> anyhow::Result<()> {
        python.detach(|| {
            process.adapter(device, &self.plan.kernel, 0)?;
            let run = |job: Job<'_>| {
                process.run(device, &self.plan.kernel, vectors.len() / self.size, job)
            };
            self.plan.run((vectors, targets, speeds), results, false, run)
        })
    }
}
