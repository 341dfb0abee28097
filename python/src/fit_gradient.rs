//! The two passes over the points that carry a fit's gradient back to them, for sets (count, n, 3) with n > 0.

use numpy::ndarray::Array3;
use numpy::{
    Element, IntoPyArray, PyArray3, PyArrayMethods, PyReadonlyArray3, PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use sigmapack_arrays::matrices::Float;

type Any<'py> = Bound<'py, PyAny>;

fn less<T: Float>(point: &[T; 3], origin: &[f64; 3]) -> [f64; 3] {
    [0, 1, 2].map(|axis| point[axis].into() - origin[axis])
}

/// Five rows for each set: the three of its covariance, and the centres of its sources and of its targets.
#[pyfunction]
pub fn fit_moments<'py>(sources: &Any<'py>, targets: &Any<'py>) -> PyResult<Any<'py>> {
    fn of<'py, T: Element + Float>(sources: &Any<'py>, targets: &Any<'py>) -> PyResult<Any<'py>> {
        let [x, y] = [
            sources.cast::<PyArray3<T>>()?.try_readonly()?,
            targets.cast::<PyArray3<T>>()?.try_readonly()?,
        ];
        let [count, length] = [x.shape()[0], x.shape()[1]];
        let sets = x
            .as_slice()?
            .as_chunks::<3>()
            .0
            .chunks(length)
            .zip(y.as_slice()?.as_chunks::<3>().0.chunks(length));
        let moments = Vec::from_iter(sets.map(|(x, y)| {
            let (origins, mut sums) = ([x[0], y[0]].map(|point| point.map(T::into)), [[0.0; 3]; 5]);
            for (p, q) in x.iter().zip(y) {
                let (p, q) = (less(p, &origins[0]), less(q, &origins[1]));
                let terms =
                    [p.map(|it| it * q[0]), p.map(|it| it * q[1]), p.map(|it| it * q[2]), p, q];
                sums.as_flattened_mut()
                    .iter_mut()
                    .zip(terms.as_flattened())
                    .for_each(|(sum, term)| *sum += term);
            }
            let means = sums.map(|row| row.map(|sum| sum / length as f64));
            let finish = |row: usize, axis: usize| {
                if row < 3 { -means[4][row] * means[3][axis] } else { origins[row - 3][axis] }
            };
            [0, 1, 2, 3, 4].map(|row| [0, 1, 2].map(|axis| means[row][axis] + finish(row, axis)))
        }));
        Ok(Array3::from_shape_fn([count, 5, 3], |(set, row, axis)| moments[set][row][axis])
            .into_pyarray(sources.py())
            .into_any())
    }
    if sources.is_instance_of::<PyArray3<f32>>() {
        of::<f32>(sources, targets)
    } else {
        of::<f64>(sources, targets)
    }
}

/// Writes `(points - centre) @ matrix + offset`. The `maps` have five rows for each set: matrix, centre and offset.
#[pyfunction]
pub fn map_points(
    points: &Any<'_>,
    maps: PyReadonlyArray3<'_, f64>,
    out: &Any<'_>,
) -> PyResult<()> {
    fn of<T: Element + Float>(points: &Any<'_>, maps: &[f64], out: &Any<'_>) -> PyResult<()> {
        let (points, mut out) = (
            points.cast::<PyArray3<T>>()?.try_readonly()?,
            out.cast::<PyArray3<T>>()?.try_readwrite()?,
        );
        let length = points.shape()[1];
        let sets = points
            .as_slice()?
            .as_chunks::<3>()
            .0
            .chunks(length)
            .zip(out.as_slice_mut()?.as_chunks_mut::<3>().0.chunks_mut(length));
        for ((points, out), [x, y, z, centre, offset]) in
            sets.zip(maps.as_chunks::<3>().0.as_chunks::<5>().0)
        {
            for (point, out) in points.iter().zip(out) {
                let p = less(point, centre);
                *out = [0, 1, 2].map(|axis| {
                    T::nearest(p[0] * x[axis] + p[1] * y[axis] + p[2] * z[axis] + offset[axis])
                });
            }
        }
        Ok(())
    }
    let run = if points.is_instance_of::<PyArray3<f32>>() { of::<f32> } else { of::<f64> };
    run(points, maps.as_slice()?, out)
}
