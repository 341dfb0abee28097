//! Packed PNGs, on the command's own code.

use std::fs::File;
use std::path::PathBuf;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sigmapack::internal::raster::{Coding, Flags, Losses, PngReader, PngWriter, Survey};

use crate::{exception, packing};

/// The texels that are converted at a time.
const PIECE: u64 = 1 << 17;

/// The keywords of one call.
#[pyclass(frozen)]
pub struct Png(Flags);

/// A count and the first index.
type Tally = (u64, u64);

#[pymethods]
impl Png {
    #[new]
    fn new(
        format: Option<(String, String)>,
        image: Option<&str>,
        range: Option<Vec<[f64; 2]>>,
        step: Vec<f64>,
        nodata: Option<f64>,
    ) -> PyResult<Self> {
        let format = format.map(|(format, rounding)| packing(&format, &rounding)).transpose()?;
        let image = image.map(str::parse).transpose().map_err(exception)?;
        Ok(Self(Flags { format, image, range, step, nodata }))
    }

    /// `piece(first, count)` gives that many values as `float64`. Returns the flags that decode the
    /// file, what was clipped and the limits that it met, and the NaN that others will not see as such.
    fn write(
        &self,
        python: Python<'_>,
        path: PathBuf,
        shape: Vec<u64>,
        piece: Py<PyAny>,
    ) -> PyResult<(String, Tally, String, Tally)> {
        let values = |first: u64, count: u64| {
            let mut values = Python::attach(|python| -> PyResult<Vec<f64>> {
                let array = piece.bind(python).call1((first, count))?;
                Ok(array.extract::<PyReadonlyArray1<'_, f64>>()?.as_slice()?.to_vec())
            })?;
            self.0.mark_nodata(&mut values);
            anyhow::Ok(values)
        };
        let survey = || {
            let mut survey = Survey::default();
            for first in (0..shape.iter().product()).step_by(PIECE as usize) {
                survey.add(&values(first, PIECE)?);
            }
            Ok(survey)
        };
        let write = || {
            let (sheet, mut losses) = (self.0.for_array(&shape, survey)?, Losses::default());
            let (mut writer, each) =
                (PngWriter::new(File::create(path)?, &sheet)?, sheet.per_texel as u64);
            for first in (0..sheet.texels()).step_by(PIECE as usize) {
                let (count, values) = (
                    PIECE.min(sheet.texels() - first) as usize,
                    values(each * first, each * PIECE)?,
                );
                writer.append(&sheet.encode(
                    (each * first, &values),
                    count,
                    &mut losses,
                    |mut job| Ok(job.run_serial()?),
                )?)?;
            }
            writer.finish()?;
            let (clipped, nan) = (losses.unpackable.clipped, losses.unpackable.nan);
            let nan = if matches!(sheet.coding, Coding::Fitted(_)) {
                (0, 0)
            } else {
                (nan.count, nan.first)
            };
            Ok((sheet.flags(), (clipped.count, clipped.first), sheet.limits(clipped.first), nan))
        };
        python.detach(write).map_err(raised)
    }

    /// Calls `start(shape, needs_f64)`, and then `take(first, values)` for each piece. Returns the guesses.
    fn read(
        &self,
        python: Python<'_>,
        path: PathBuf,
        start: Bound<'_, PyAny>,
        take: Bound<'_, PyAny>,
    ) -> PyResult<Vec<String>> {
        let mut png =
            python.detach(|| PngReader::open(&File::open(path)?, &self.0)).map_err(raised)?;
        let (sheet, mut guesses) = (png.sheet.clone(), std::mem::take(&mut png.guesses));
        start.call1((&sheet.shape, sheet.needs_f64()))?;
        for first in (0..sheet.texels()).step_by(PIECE as usize) {
            let next = || {
                sheet.decode(&png.read(PIECE.min(sheet.texels() - first) as usize)?, |mut job| {
                    Ok(job.run_serial()?)
                })
            };
            take.call1((
                first * sheet.per_texel as u64,
                PyArray1::from_vec(python, python.detach(next).map_err(raised)?),
            ))?;
        }
        guesses.extend(png.finish().map_err(raised)?);
        Ok(guesses)
    }
}

/// Python's own exception, an `OSError` for the system's, or else a `ValueError`.
fn raised(error: anyhow::Error) -> PyErr {
    let error = match error.downcast::<PyErr>() {
        Ok(own) => return own,
        Err(error) => error,
    };
    match error.root_cause().downcast_ref::<std::io::Error>().and_then(std::io::Error::raw_os_error)
    {
        Some(code) => std::io::Error::from_raw_os_error(code).into(),
        None => PyValueError::new_err(format!("{error:#}")),
    }
}
