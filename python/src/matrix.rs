//! The catalogue's matrix operations, on arrays of floats.

use bytemuck::Pod;
use numpy::{Element, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sigmapack::internal::catalogue::{Options, matrix_kernel};
use sigmapack::linalg::Signs;
use sigmapack::{Arrangement, Job, Kernel, Scalar, TensorOrder, View};

use crate::exception;
use crate::process::Process;

type Arrays<'py> = Vec<Bound<'py, PyUntypedArray>>;

#[pyclass(frozen)]
pub struct MatrixKernel(Kernel);

#[pymethods]
impl MatrixKernel {
    /// `item` is the shape of an item of the input, which is one row if it is `packed`.
    #[new]
    fn new(
        name: &str,
        item: Vec<usize>,
        double: bool,
        signed: bool,
        rcond: Option<f64>,
        packed: Option<&str>,
    ) -> PyResult<Self> {
        let order: Option<TensorOrder> = packed.map(str::parse).transpose().map_err(exception)?;
        let extent = match (&item[..], order) {
            (&[rows, columns], None) => [rows, columns],
            (&[numbers], Some(order)) if 2 * numbers == order.size() * (order.size() + 1) => {
                [order.size(); 2]
            }
            _ => {
                return Err(PyValueError::new_err(format!(
                    "a has rows of {item:?}, which packed={:?} does not name",
                    packed.unwrap_or_default()
                )));
            }
        };
        let (usual, signs) = (
            Options::by_rows(extent, double),
            if signed { Signs::Signed } else { Signs::NonNegative },
        );
        let kernel =
            matrix_kernel(name, Options { signs, rcond: rcond.unwrap_or(usual.rcond), ..usual });
        let Some(order) = order else { return kernel.map(Self).map_err(exception) };
        let view = View::new(0, item[0] * if double { 8 } else { 4 })
            .arranged(Arrangement::Symmetric(order));
        kernel.and_then(|kernel| kernel.view("a", view)).map(Self).map_err(exception)
    }

    fn reproducible(&self) -> PyResult<Self> {
        self.0.clone().reproducible().map(Self).map_err(exception)
    }

    /// The shape of one item of each output.
    fn output_shapes(&self) -> Vec<Vec<usize>> {
        self.0.signature().outputs().iter().map(|port| port.shape().into()).collect()
    }

    /// The same, for a first input with these strides in numbers: of items, rows and columns. None
    /// if no view has them.
    fn strided(&self, strides: [isize; 3]) -> Option<Self> {
        let (port, [item, rows, columns]) = (self.0.signature().inputs()[0], strides);
        let arrangement = match (rows, columns) {
            (_, 1) if rows == port.shape()[1] as isize => Arrangement::RowMajor,
            (1, _) if columns == port.shape()[0] as isize => Arrangement::Packed,
            (4, 1) => Arrangement::RowMajorMat4Corner,
            (1, 4) => Arrangement::Mat4Corner,
            _ => return None,
        };
        let stride = usize::try_from(item).ok()? * if port.scalar() == Scalar::F64 { 8 } else { 4 };
        self.0.clone().view(port.name(), View::new(0, stride).arranged(arrangement)).ok().map(Self)
    }

    /// On contiguous arrays of the kernel's numbers. Tells whether any item came out as NaN.
    fn run(
        &self,
        python: Python<'_>,
        device: &str,
        inputs: Arrays<'_>,
        outputs: Arrays<'_>,
    ) -> PyResult<bool> {
        match self.0.signature().inputs()[0].scalar() {
            Scalar::F64 => self.run_in::<f64>(python, device, inputs, outputs),
            _ => self.run_in::<f32>(python, device, inputs, outputs),
        }
    }
}

impl MatrixKernel {
    fn run_in<T: Element + Pod + Into<f64>>(
        &self,
        python: Python<'_>,
        device: &str,
        inputs: Arrays<'_>,
        outputs: Arrays<'_>,
    ) -> PyResult<bool> {
        // All of an item's results are NaN or none are, so the shortest output tells.
        let ports = self.0.signature().outputs().iter().map(|port| port.shape().iter().product());
        let (numbers, shortest): (usize, _) = ports.zip(0..).min().unwrap_or((1, 0));
        let count = outputs.get(shortest).map_or(0, |output| output.len() / numbers);

        let inputs =
            inputs.iter().map(|array| Ok(array.cast::<PyArrayDyn<T>>()?.try_readonly()?));
        let inputs = inputs.collect::<PyResult<Vec<_>>>()?;
        let outputs =
            outputs.iter().map(|array| Ok(array.cast::<PyArrayDyn<T>>()?.try_readwrite()?));
        let mut outputs = outputs.collect::<PyResult<Vec<_>>>()?;
        let mut job = Job::new(&self.0).take(count);
        for input in &inputs {
            job = job.read(input.as_slice()?);
        }
        for output in &mut outputs {
            job = job.write(output.as_slice_mut()?);
        }
        let process = Process::current(python)?;
        python.detach(|| process.run(device, &self.0, count, &mut job))?;
        Ok(outputs[shortest]
            .as_slice()?
            .iter()
            .step_by(numbers)
            .any(|&number| number.into().is_nan()))
    }
}
