//! Packed PNGs, on the command's own code.

use std::fs::File;
use std::path::PathBuf;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use sigmapack::Job;
use sigmapack_arrays::packing::rounding_and_seed;
use sigmapack_raster::{Container, Flags, Packer, Stored, Unpacker, Values};

use crate::messages::{Argument, raised, with_keywords};
use crate::{Names, outline};

/// The texels that are read at a time.
const PIECE: u64 = 1 << 13;

/// The keywords of one call.
#[pyclass(frozen)]
pub struct Png(Flags);

/// An array's shape, and a function of `first` and `count` that gives so many values as `float64`.
struct Pieces(Vec<u64>, Py<PyAny>);

impl Values for Pieces {
    fn shape(&self) -> Vec<u64> {
        self.0.clone()
    }

    fn read(&mut self, first: u64, count: usize) -> anyhow::Result<Vec<f64>> {
        Ok(Python::attach(|python| -> PyResult<Vec<f64>> {
            let array = self.1.bind(python).call1((first, count))?;
            Ok(array.extract::<PyReadonlyArray1<'_, f64>>()?.as_slice()?.to_vec())
        })?)
    }
}

#[pymethods]
impl Png {
    #[new]
    #[expect(clippy::too_many_arguments, reason = "they are the keywords")]
    fn new(
        format: Option<&str>,
        rounding: (Option<&str>, Option<u32>),
        image: Option<&str>,
        range: Option<Vec<[f64; 2]>>,
        step: Vec<f64>,
        nodata: Option<f64>,
        fill: Option<f64>,
        scalar_first: bool,
    ) -> PyResult<Self> {
        let format = format.map(str::parse).transpose().map_err(raised)?;
        let (rounding, seed) = rounding_and_seed(rounding.0, rounding.1).map_err(raised)?;
        let image = image.map(str::parse).transpose().map_err(raised)?;
        Ok(Self(Flags { format, rounding, seed, image, range, step, nodata, fill, scalar_first }))
    }

    /// Returns the flags that decode the file, and the warnings.
    fn write(
        &self,
        python: Python<'_>,
        path: PathBuf,
        extension: &str,
        shape: Vec<u64>,
        names: Names,
        piece: Py<PyAny>,
    ) -> PyResult<(String, Vec<String>)> {
        let (values, mut pieces) = (Argument("values", &shape), Pieces(shape.clone(), piece));
        let write = || {
            self.0.check_header(outline(shape.clone(), names).header.as_ref())?;
            let packer = Packer::new(
                &mut pieces,
                &self.0,
                Container::named(extension).unwrap_or(Container::Png),
            )?;
            let flags = packer.layout.flags();
            anyhow::Ok((
                flags,
                values.warnings(packer.write(File::create(path)?.into(), run)?.warnings),
            ))
        };
        python.detach(write).map_err(|error| values.raised(0, error))
    }

    /// Calls `start(shape, needs_f64)`, and then `take(first, values)` for each piece. Returns the warnings.
    fn read(
        &self,
        python: Python<'_>,
        path: PathBuf,
        start: Bound<'_, PyAny>,
        take: Bound<'_, PyAny>,
    ) -> PyResult<Vec<String>> {
        let mut png = python
            .detach(|| Unpacker::open(&Stored::File(File::open(path)?), &self.0))
            .map_err(raised)?;
        let (layout, warning) = (png.layout.clone(), png.warning.take());
        start.call1((&layout.shape, layout.needs_f64()))?;
        for first in (0..layout.texels()).step_by(PIECE as usize) {
            let values = python
                .detach(|| png.read(PIECE.min(layout.texels() - first) as usize, false, run)?);
            take.call1((
                first * layout.per_texel as u64,
                PyArray1::from_vec(python, values.map_err(raised)?),
            ))?;
        }
        png.finish().map_err(raised)?;
        Ok(warning.iter().map(|warning| with_keywords(warning)).collect())
    }
}

fn run(mut job: Job<'_>) -> anyhow::Result<()> {
    Ok(job.run_serial()?)
}
