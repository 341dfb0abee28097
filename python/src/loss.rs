//! What is lost around a kernel, found as the command finds it. A tally is a count and an index.

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use sigmapack::internal::loss::{Spoiled, Tally, Unpackable};
use sigmapack::internal::narrow_for;

use crate::packing;

type Tallies = [(u64, u64); 2];

#[derive(FromPyObject)]
pub enum Floats<'py> {
    Single(PyReadonlyArray1<'py, f32>),
    Double(PyReadonlyArray1<'py, f64>),
}

fn tallies(both: [Tally; 2]) -> Tallies {
    both.map(|tally| (tally.count, tally.first))
}

#[pyfunction]
pub fn narrow(
    python: Python<'_>,
    format: &str,
    rounding: &str,
    values: PyReadonlyArray1<'_, f64>,
    mut narrowed: PyReadwriteArray1<'_, f32>,
) -> PyResult<()> {
    let (packing, values, narrowed) =
        (packing(format, rounding)?, values.as_slice()?, narrowed.as_slice_mut()?);
    python.detach(|| narrow_for(packing, values, narrowed));
    Ok(())
}

/// The clipped values, and the NaN.
#[pyfunction]
pub fn unpackable(python: Python<'_>, format: &str, values: Floats<'_>) -> PyResult<Tallies> {
    let (packing, mut found) = (packing(format, "nearest")?, Unpackable::default());
    match &values {
        Floats::Single(values) => {
            values.as_slice().map(|v| python.detach(|| found.add(packing, 0, v)))?
        }
        Floats::Double(values) => {
            values.as_slice().map(|v| python.detach(|| found.add(packing, 0, v)))?
        }
    }
    Ok(tallies([found.clipped, found.nan]))
}

/// The vectors that were zeroed, and those that were turned.
#[pyfunction]
pub fn spoiled(
    python: Python<'_>,
    size: usize,
    real: PyReadonlyArray1<'_, f64>,
    raw: PyReadonlyArray1<'_, i32>,
) -> PyResult<Tallies> {
    let (real, raw, mut found) = (real.as_slice()?, raw.as_slice()?, Spoiled::default());
    python.detach(|| found.add(size, 0, real, raw));
    Ok(tallies([found.zeroed, found.turned]))
}
