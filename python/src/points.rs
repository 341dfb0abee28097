//! Fits of sets of points.

use numpy::{Element, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::prelude::*;
use sigmapack::Job;
use sigmapack_arrays::matrices::Float;
use sigmapack_arrays::points::{Arrays, Field, Plan, Request, whole_numbers};

use crate::messages::{Argument, raised};
use crate::process::Process;

type Array<'py> = Bound<'py, PyUntypedArray>;

#[pyclass(frozen)]
pub struct PointsPlan {
    plan: Plan,
    indices: Option<Vec<u32>>,
    device: String,
}

#[pymethods]
impl PointsPlan {
    #[new]
    fn new(
        kind: (bool, bool),
        points: Vec<u64>,
        lists: [Option<PyReadonlyArrayDyn<'_, i64>>; 2],
        precision: (Option<bool>, bool),
        device: String,
    ) -> PyResult<Self> {
        let ((is_plane, scale), [indices, lengths], (is_double, is_single)) =
            (kind, lists, precision);
        let whole = |name, array: &PyReadonlyArrayDyn<'_, i64>| {
            let numbers = array.as_slice()?;
            let (mut narrowed, mut all) = (vec![0; numbers.len()], 0);
            for (narrow, &number) in narrowed.iter_mut().zip(numbers) {
                (*narrow, all) = (number as u32, all | number);
            }
            match all >> 32 {
                0 => Ok(narrowed),
                _ => {
                    whole_numbers(name, numbers.iter().map(|&number| number as f64)).map_err(raised)
                }
            }
        };
        let shape = indices
            .as_ref()
            .map(|it| Vec::from_iter(it.as_array().shape().iter().map(|&n| n as u64)));
        let lengths = lengths.map(|lengths| whole("lengths", &lengths)).transpose()?;
        let (lengths, points) = (lengths.as_deref(), &points);
        let request = Request {
            is_plane,
            scale,
            points,
            indices: shape.as_deref(),
            lengths,
            is_double,
            device: &device,
        };
        let indices = indices.map(|indices| whole("an index list", &indices)).transpose()?;
        Ok(Self { plan: request.plan(is_single).map_err(raised)?, indices, device })
    }

    /// Whether the records are of `f64`, their shape, and the outputs in them.
    fn records(&self) -> (bool, Vec<u64>, Vec<Field>) {
        (
            self.plan.is_double,
            [&self.plan.leading[..], &[self.plan.numbers() as u64]].concat(),
            self.plan.fields(),
        )
    }

    /// The inputs are the sources, the targets, the weights, the previous rotations and the viewpoint.
    fn run(&self, inputs: [Option<Array<'_>>; 5], records: Array<'_>) -> PyResult<()> {
        if self.plan.is_double {
            self.run_in::<f64>(&inputs, &records)
        } else {
            self.run_in::<f32>(&inputs, &records)
        }
    }
}

impl PointsPlan {
    fn run_in<T: Element + Float>(
        &self,
        inputs: &[Option<Array<'_>>; 5],
        records: &Array<'_>,
    ) -> PyResult<()> {
        let (python, mut records) =
            (records.py(), records.cast::<PyArrayDyn<T>>()?.try_readwrite()?);
        let mut held = [const { None }; 5];
        for (held, input) in held.iter_mut().zip(inputs) {
            if let Some(input) = input {
                *held = Some(input.cast::<PyArrayDyn<T>>()?.try_readonly()?);
            }
        }
        let slice = |at: usize| held[at].as_ref().map(|array| array.as_slice()).transpose();
        let arrays = Arrays {
            indices: self.indices.as_deref(),
            sources: slice(0)?.unwrap_or_default(),
            targets: slice(1)?,
            weights: slice(2)?,
            previous: slice(3)?,
            viewpoint: slice(4)?,
        };
        let (process, records) = (Process::current(python)?, records.as_slice_mut()?);
        let count = self.plan.count().max(arrays.sources.len() / 9);
        let run = |job: Job<'_>| process.run(&self.device, job.kernel(), count, job);
        let done = python.detach(|| self.plan.run(&arrays, records, run).map(drop));
        done.map_err(|error| Argument("sets", &self.plan.leading).raised(0, error))
    }
}
