//! Kernels on bytes. Shapes, types and conventions are the business of the Python half.

mod loss;
mod matrix;
mod png;
mod process;

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use sigmapack::codec::Packing;
use sigmapack::internal::catalogue::{length_kernel, normalize_kernel};
use sigmapack::{ErrorKind, Job};

use process::Process;

#[pyclass(frozen)]
struct Kernel(sigmapack::Kernel);

#[pymethods]
impl Kernel {
    #[staticmethod]
    fn pack(format: &str, rounding: &str) -> PyResult<Self> {
        Ok(Self(sigmapack::Kernel::pack(packing(format, rounding)?)))
    }

    #[staticmethod]
    fn unpack(format: &str) -> PyResult<Self> {
        Ok(Self(sigmapack::Kernel::unpack(format.parse().map_err(exception)?)))
    }

    #[staticmethod]
    fn normalize(size: usize, bits: u8, method: &str, speed: Option<i32>) -> PyResult<Self> {
        let method = method.parse().map_err(exception)?;
        normalize_kernel(size, bits, method, speed).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn length(size: usize, bits: u8) -> Self {
        Self(length_kernel(size, bits))
    }

    fn run(
        &self,
        python: Python<'_>,
        device: &str,
        inputs: Vec<PyReadonlyArray1<'_, u8>>,
        mut outputs: Vec<PyReadwriteArray1<'_, u8>>,
    ) -> PyResult<()> {
        let mut job = Job::new(&self.0);
        for input in &inputs {
            job = job.read(input.as_slice()?);
        }
        for output in &mut outputs {
            job = job.write(output.as_slice_mut()?);
        }
        let bytes = inputs.first().map_or(0, |input| input.as_array().len());
        let process = Process::current(python)?;
        python.detach(|| process.run(device, &self.0, bytes / self.0.input_sizes()[0], &mut job))
    }
}

fn packing(format: &str, rounding: &str) -> PyResult<Packing> {
    let packing: Packing = format.parse().map_err(exception)?;
    Ok(packing.with_rounding(rounding.parse().map_err(exception)?))
}

fn exception(error: sigmapack::Error) -> PyErr {
    match error.kind() {
        ErrorKind::Device => PyRuntimeError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

#[pymodule(gil_used = true)]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("USUAL_ORDERS", sigmapack::internal::USUAL_ORDERS)?;
    module.add("NOT_AFFINE", sigmapack::internal::loss::NOT_AFFINE)?;
    module.add("TURN_DEGREES", sigmapack::internal::loss::TURN_DEGREES)?;
    module.add_function(wrap_pyfunction!(loss::narrow, module)?)?;
    module.add_function(wrap_pyfunction!(loss::unpackable, module)?)?;
    module.add_function(wrap_pyfunction!(loss::spoiled, module)?)?;
    module.add_class::<png::Png>()?;
    module.add_class::<matrix::MatrixKernel>()?;
    module.add_class::<Kernel>()
}
