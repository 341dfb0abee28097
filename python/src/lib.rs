//! Kernels on flat arrays. Strides, types and NumPy's conventions are the business of the Python half.

mod codec;
mod copies;
mod fit_gradient;
mod matrix;
mod messages;
mod png;
mod points;
mod process;
mod threads;
mod vectors;

use pyo3::prelude::*;
use sigmapack_arrays::header::Header;
use sigmapack_arrays::shapes::Outline;

/// A table's column names, and whether the user chose them.
type Names = Option<(Vec<String>, bool)>;

fn outline(shape: Vec<u64>, names: Names) -> Outline {
    let header = names.map(|(names, is_chosen)| Header { names, is_chosen });
    Outline { shape, header, group_rows: None }
}

/// The index of each of the `chosen` among `width` columns, which may have `names`.
#[pyfunction]
fn find_columns(
    name: &str,
    chosen: Vec<String>,
    names: Option<Vec<String>>,
    width: usize,
) -> PyResult<Vec<usize>> {
    let found = Header::find(&chosen, names.as_deref(), width);
    found.map_err(|error| messages::raised(error.context(name.to_owned())))
}

/// Refuses an array that holds no vectors, or whose names say that it holds something else.
#[pyfunction]
fn check_vectors(name: &str, shape: Vec<u64>, names: Names) -> PyResult<()> {
    outline(shape, names)
        .vectors()
        .map(drop)
        .map_err(|error| messages::raised(error.context(name.to_owned())))
}

/// Refuses a second table whose columns are those of the first in another order.
#[pyfunction]
fn check_same_order(name: &str, first: Names, second: Names) -> PyResult<()> {
    let [first, second] = [first, second].map(|names| outline(Vec::new(), names).header);
    let checked = first.zip(second).map_or(Ok(()), |(first, second)| first.check_matches(&second));
    checked.map_err(|error| messages::raised(error.context(name.to_owned())))
}

#[pyfunction]
fn manifest() -> String {
    sigmapack::manifest::json()
}

#[pymodule(gil_used = true)]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(find_columns, module)?)?;
    module.add_function(wrap_pyfunction!(check_vectors, module)?)?;
    module.add_function(wrap_pyfunction!(check_same_order, module)?)?;
    module.add_function(wrap_pyfunction!(manifest, module)?)?;
    module.add_function(wrap_pyfunction!(copies::gather, module)?)?;
    module.add_function(wrap_pyfunction!(copies::widen_halves, module)?)?;
    module.add_function(wrap_pyfunction!(threads::get_num_threads, module)?)?;
    module.add_function(wrap_pyfunction!(threads::set_num_threads, module)?)?;
    module.add_function(wrap_pyfunction!(threads::set_own_threads, module)?)?;
    module.add_function(wrap_pyfunction!(codec::unpack, module)?)?;
    module.add_function(wrap_pyfunction!(codec::direction, module)?)?;
    module.add_function(wrap_pyfunction!(codec::make_continuous, module)?)?;
    module.add_function(wrap_pyfunction!(codec::pack_directions, module)?)?;
    module.add_function(wrap_pyfunction!(matrix::number_settings, module)?)?;
    module.add_function(wrap_pyfunction!(matrix::reads_values, module)?)?;
    module.add_function(wrap_pyfunction!(matrix::tensor_order, module)?)?;
    module.add_class::<codec::Packer>()?;
    module.add_class::<matrix::Findings>()?;
    module.add_class::<matrix::MatrixPlan>()?;
    module.add_class::<png::Png>()?;
    module.add_class::<points::PointsPlan>()?;
    module.add_function(wrap_pyfunction!(points::fit_fields, module)?)?;
    module.add_function(wrap_pyfunction!(fit_gradient::fit_moments, module)?)?;
    module.add_function(wrap_pyfunction!(fit_gradient::map_points, module)?)?;
    module.add_class::<vectors::VectorPlan>()
}
