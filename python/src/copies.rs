//! Two copies that NumPy makes a number at a time.

use half::f16;
use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};
use numpy::{PyReadonlyArray1, PyReadwriteArray1};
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
    let gather = [gather_of::<1>, gather_of::<2>, gather_of::<4>, gather_of::<8>][size.ilog2() as usize];
    python.detach(|| gather(source, stride, &places, copy));
    Ok(())
}

/// A place at a time, over few enough items to stay in the nearest cache.
fn gather_of<const SIZE: usize>(source: &[u8], stride: usize, places: &[usize], copy: &mut [u8]) {
    const ITEMS: usize = 128;
    for (block, copy) in copy.as_chunks_mut::<SIZE>().0.chunks_mut(ITEMS * places.len()).enumerate() {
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
pub fn widen_halves(halves: PyReadonlyArray1<'_, u16>, mut singles: PyReadwriteArray1<'_, f32>) -> PyResult<()> {
    halves.as_slice()?.reinterpret_cast::<f16>().convert_to_f32_slice(singles.as_slice_mut()?);
    Ok(())
}
