//! The 16-bit formats.

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;
use sigmapack::codec::{Direction, Packing};
use sigmapack::{Job, Kernel};
use sigmapack_arrays::directions::{
    FormatName, Tracks, check_scalar_first, narrowed, put_scalar_first, put_scalar_last,
};
use sigmapack_arrays::narrow::narrow_for;
use sigmapack_arrays::packing::{Losses, rounding_and_seed};
use sigmapack_raster::Flags;

use crate::messages::{Argument, raised};
use crate::process::Process;
use crate::{Names, outline};

#[derive(FromPyObject)]
pub enum Floats<'py> {
    Single(PyReadonlyArray1<'py, f32>),
    Double(PyReadonlyArray1<'py, f64>),
}

/// Packs one array, a piece at a time.
#[pyclass]
pub struct Packer {
    packing: Packing,
    /// For stochastic rounding.
    seed: Option<u32>,
    is_named: bool,
    losses: Losses,
    shape: Vec<u64>,
    count: u64,
}

#[pymethods]
impl Packer {
    #[new]
    fn new(
        format: Option<&str>,
        rounding: &str,
        seed: Option<u32>,
        byte_order: &str,
        shape: Vec<u64>,
    ) -> PyResult<Self> {
        let packing = packing_of(format.unwrap_or("e4m11"), byte_order)?;
        let (rounding, seed) = rounding_and_seed(Some(rounding), seed).map_err(raised)?;
        let packing = packing.with_rounding(rounding.unwrap_or_default());
        Ok(Self {
            packing,
            seed,
            is_named: format.is_some(),
            losses: Losses::new(packing, &shape),
            shape,
            count: 0,
        })
    }

    fn pack(
        &mut self,
        python: Python<'_>,
        device: &str,
        values: Floats<'_>,
        mut texels: PyReadwriteArray1<'_, u8>,
    ) -> PyResult<()> {
        let (process, texels) = (Process::current(python)?, texels.as_slice_mut()?);
        let kernel = self.seed.into_iter().try_fold(Kernel::pack(self.packing), Kernel::stochastic);
        let (kernel, count) = (kernel.map_err(raised)?, texels.len() / 4);
        let is_serial = Process::is_serial(count) && ["auto", "cpu"].contains(&device);
        // On one thread, a piece stays in the cache from the look at it to its encoding.
        let piece = if is_serial { 1 << 12 } else { 1 << 20 };
        let run = |first: u64, floats: &[f32], texels: &mut [u8]| {
            let kernel = kernel.clone().after(first / 2);
            process.run(
                device,
                &kernel,
                floats.len() / 2,
                Job::new(&kernel).read(floats).write(texels),
            )
        };
        let mut pieces = (self.count..).step_by(2 * piece).zip(texels.chunks_mut(4 * piece));
        self.count += 2 * count as u64;
        process.adapter(device, &kernel, 0).map_err(raised)?;
        match &values {
            Floats::Single(values) => {
                let values = values.as_slice()?.chunks(2 * piece);
                python.detach(|| {
                    pieces.zip(values).try_for_each(|((first, texels), values)| {
                        self.losses.add(first, values);
                        run(first, values, texels)
                    })
                })
            }
            Floats::Double(values) => {
                let (values, mut narrowed) =
                    (values.as_slice()?.chunks(2 * piece), vec![0.0; 2 * count.min(piece)]);
                python.detach(|| {
                    pieces.by_ref().zip(values).try_for_each(|((first, texels), values)| {
                        self.losses.add(first, values);
                        narrow_for(self.packing, self.seed.is_some(), values, &mut narrowed);
                        run(first, &narrowed[..values.len()], texels)
                    })
                })
            }
        }
        .map_err(raised)
    }

    /// The warnings. What was lost to a format that nobody named is refused.
    fn finish(&self) -> PyResult<Vec<String>> {
        let pairs = Argument("pairs", &self.shape);
        if !self.is_named {
            self.losses.refuse("").map_err(|refusal| pairs.raised(0, refusal))?;
        }
        Ok(pairs.warnings(self.losses.warnings()))
    }
}

#[pyfunction]
pub fn unpack(
    python: Python<'_>,
    device: &str,
    format: &str,
    byte_order: &str,
    scalar_first: bool,
    texels: PyReadonlyArray1<'_, u8>,
    mut values: PyReadwriteArray1<'_, f32>,
) -> PyResult<()> {
    let kernel = match format.parse() {
        Ok(direction) => Kernel::unpack_direction(direction),
        Err(_) => Kernel::unpack(packing_of(format, byte_order)?),
    };
    let process = Process::current(python)?;
    let (texels, values) = (texels.as_slice()?, values.as_slice_mut()?);
    let job = Job::new(&kernel).read(texels).write(values);
    python.detach(|| process.run(device, &kernel, texels.len() / 4, job)).map_err(raised)?;
    if scalar_first {
        put_scalar_first(values);
    }
    Ok(())
}

fn packing_of(format: &str, byte_order: &str) -> PyResult<Packing> {
    Ok(format
        .parse::<Packing>()
        .map_err(raised)?
        .with_byte_order(byte_order.parse().map_err(raised)?))
}

/// The numbers and the bytes of an item, if `format` is one for directions. One that is unknown is refused.
#[pyfunction]
pub fn direction(format: &str, scalar_first: bool) -> PyResult<Option<[usize; 2]>> {
    let format = match format.parse().map_err(raised)? {
        FormatName::Direction(format) => Some(format),
        FormatName::Pairs(_) => None,
    };
    check_scalar_first(scalar_first, format).map_err(raised)?;
    Ok(format.map(|format| [format.numbers(), format.bytes()]))
}

/// One piece of an array. `whole` has that array's shape and names, and the number of the piece's first item.
#[pyfunction]
pub fn pack_directions(
    device: &str,
    format: &str,
    scalar_first: bool,
    whole: (Vec<u64>, Names, u64),
    values: Floats<'_>,
    mut codes: PyReadwriteArray1<'_, u8>,
) -> PyResult<()> {
    let (shape, names, first) = whole;
    let (format, python): (Direction, _) = (format.parse().map_err(raised)?, codes.py());
    let flags =
        Flags { format: Some(FormatName::Direction(format)), scalar_first, ..Flags::default() };
    flags.check_header(outline(shape.clone(), names).header.as_ref()).map_err(raised)?;
    let narrow = match &values {
        Floats::Single(values) => narrowed(format, values.as_slice()?),
        Floats::Double(values) => narrowed(format, values.as_slice()?),
    };
    let mut narrow = narrow.map_err(|refusal| {
        Argument("pairs", &shape).raised(first * format.numbers() as u64, refusal)
    })?;
    if scalar_first {
        put_scalar_last(narrow.to_mut());
    }
    let (kernel, process, codes) =
        (Kernel::pack_direction(format), Process::current(python)?, codes.as_slice_mut()?);
    let job = Job::new(&kernel).read(&narrow[..]).write(codes);
    python
        .detach(|| process.run(device, &kernel, narrow.len() / format.numbers(), job))
        .map_err(raised)
}

#[derive(FromPyObject)]
pub enum Rotations<'py> {
    Single(PyReadwriteArray1<'py, f32>),
    Double(PyReadwriteArray1<'py, f64>),
}

/// In place, for rotations of so many `numbers`.
#[pyfunction]
pub fn make_continuous(
    mut rotations: Rotations<'_>,
    leading: Vec<u64>,
    numbers: usize,
) -> PyResult<()> {
    match &mut rotations {
        Rotations::Single(all) => Tracks::new(&leading).smooth(all.as_slice_mut()?, numbers),
        Rotations::Double(all) => Tracks::new(&leading).smooth(all.as_slice_mut()?, numbers),
    }
    Ok(())
}
