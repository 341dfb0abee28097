//! Kernels on bytes. Shapes, types and conventions are the business of the Python half.

mod process;

use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use sigmapack::catalogue::{Options, matrix_kernel};
use sigmapack::codec::Packing;
use sigmapack::fixed::Speed;
use sigmapack::linalg::{Layout, Signs};
use sigmapack::{ErrorKind, Job};

use process::Process;

#[pyclass(frozen)]
struct Kernel(sigmapack::Kernel);

#[pymethods]
impl Kernel {
    #[staticmethod]
    fn matrix(name: &str, size: usize, signed: bool, rcond: f32) -> PyResult<Self> {
        let layout = if size == 3 { Layout::Mat3RowMajor } else { Layout::Mat2RowMajor };
        let signs = if signed { Signs::Signed } else { Signs::NonNegative };
        matrix_kernel(name, Options { layout, signs, rcond }).map(Self).map_err(exception)
    }

    /// The shape of one item of each output.
    fn output_shapes(&self) -> Vec<Vec<usize>> {
        self.0.signature().outputs().iter().map(|port| port.shape().into()).collect()
    }

    #[staticmethod]
    fn pack(format: &str, rounding: &str) -> PyResult<Self> {
        let packing: Packing = format.parse().map_err(exception)?;
        Ok(Self(sigmapack::Kernel::pack(
            packing.with_rounding(rounding.parse().map_err(exception)?),
        )))
    }

    #[staticmethod]
    fn unpack(format: &str) -> PyResult<Self> {
        Ok(Self(sigmapack::Kernel::unpack(format.parse().map_err(exception)?)))
    }

    #[staticmethod]
    fn normalize(size: usize, method: &str, speed: Option<i16>) -> PyResult<Self> {
        let (method, speed) =
            (method.parse().map_err(exception)?, speed.map_or(Speed::Each, Speed::All));
        match size {
            2 => Ok(Self(sigmapack::Kernel::normalize_vec2(method, speed))),
            _ => sigmapack::Kernel::normalize_vec3(method, speed).map(Self).map_err(exception),
        }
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

fn exception(error: sigmapack::Error) -> PyErr {
    match error.kind() {
        ErrorKind::Device => PyRuntimeError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

#[pymodule(gil_used = true)]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("DEFAULT_RCOND", sigmapack::linalg::DEFAULT_RCOND)?;
    module.add_class::<Kernel>()
}
