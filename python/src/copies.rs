//! Two copies that NumPy makes a number at a time.

use half::f16;
use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};
use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// Fills `copy` with items that are a `stride` apart in `source`. Each has numbers of `size` bytes at these `places`.
#[pyfunction]
pub fn gather(
    source: PyReadonlyArray1<'_, u8>,
    stride: usize,
    places: Vec<usize>,
    size: usize,
    mut copy: PyReadwriteArray1<'_, u8>,
) -> PyResult<()> {
    let (python, source, copy) = (source.py(), source.as_slice()?, copy.as_slice_mut()?);
    // Numbers that follow each other move as one.
    let is_dense = (0..).zip(&places).all(|(at, &place)| place == at * size);
    let (gather, places) = match gather_by(size * places.len()) {
        Some(whole) if is_dense => (whole, &places[..1]),
        _ => (
            gather_by(size).ok_or_else(|| PyValueError::new_err("no number has that size"))?,
            &places[..],
        ),
    };
    python.detach(|| gather(source, stride, places, copy));
    Ok(())
}

type Gather = fn(&[u8], usize, &[usize], &mut [u8]);

fn gather_by(size: usize) -> Option<Gather> {
    macro_rules! among {
        ($($size:literal)*) => {
            match size {
                $($size => Some(gather_of::<$size>),)*
                _ => None,
            }
        };
    }
    among!(1 2 4 6 8 12 16 24 32 36 72)
}

/// A place at a time, over few enough items to stay in the nearest cache.
fn gather_of<const SIZE: usize>(source: &[u8], stride: usize, places: &[usize], copy: &mut [u8]) {
    const ITEMS: usize = 128;
    for (block, copy) in copy.as_chunks_mut::<SIZE>().0.chunks_mut(ITEMS * places.len()).enumerate()
    {
        for (number, place) in places.iter().enumerate() {
            let mut at = block * ITEMS * stride + place;
            for item in copy.chunks_exact_mut(places.len()) {
                item[number].copy_from_slice(&source[at..at + SIZE]);
                at += stride;
            }
        }
    }
}

#[pyfunction]
pub fn widen_halves(
    halves: PyReadonlyArray1<'_, u16>,
    mut singles: PyReadwriteArray1<'_, f32>,
) -> PyResult<()> {
    halves.as_slice()?.reinterpret_cast::<f16>().convert_to_f32_slice(singles.as_slice_mut()?);
    Ok(())
}
