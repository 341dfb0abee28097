//! The matrix operations, on arrays of floats.

use numpy::{Element, PyArrayDyn, PyArrayMethods, PyUntypedArray};
use pyo3::prelude::*;
use sigmapack::TensorOrder;
use sigmapack::{Arrangement, Job, Kernel, View};
use sigmapack_arrays::matrices::{self, Float, Plan, Request};
use sigmapack_arrays::shapes::Items;
use sigmapack_arrays::triangle::{Triangle, symmetrize};
use sigmapack_gpu::linalg::{Form, Kind, Operation};

use crate::messages::{Argument, raised};
use crate::process::Process;
use crate::{Names, outline};

type Array<'py> = Bound<'py, PyUntypedArray>;

/// The keywords of one call.
#[derive(FromPyObject)]
struct Choices {
    name: String,
    settings: Vec<(String, Option<Value>)>,
    packed: Option<String>,
    triangle: Option<String>,
    shape: Option<String>,
    dim: Option<usize>,
    scalar_first: bool,
    is_double: Option<bool>,
    device: String,
}

#[derive(FromPyObject)]
enum Value {
    Flag(bool),
    Word(String),
    Number(f64),
}

impl Choices {
    fn plan(
        &self,
        shape: Vec<u64>,
        names: Names,
        is_single: bool,
    ) -> anyhow::Result<(Plan, Items)> {
        let text = |(name, value): &(String, Option<Value>)| {
            value.as_ref().map(|value| match value {
                Value::Flag(holds) => (name.clone(), holds.to_string()),
                Value::Word(word) => (name.clone(), word.clone()),
                Value::Number(number) => (name.clone(), format!("{number:e}")),
            })
        };
        let request = Request {
            operation: Operation::named(&self.name)?,
            settings: &Vec::from_iter(self.settings.iter().filter_map(text)),
            packed: self.packed.as_deref().map(str::parse).transpose()?,
            triangle: self.triangle.as_deref().map(str::parse).transpose()?,
            dim: self.dim,
            scalar_first: self.scalar_first,
            is_double: self.is_double,
            device: &self.device,
        };
        let extent = self.shape.as_deref().map(str::parse).transpose()?;
        let items = outline(shape, names)
            .matrices(request.reads(), extent, false)
            .map_err(|error| error.context("a"))?;
        Ok((request.plan(&items, is_single)?, items))
    }
}

/// What became of the items of one call so far.
#[pyclass]
#[derive(Default)]
pub struct Findings(matrices::Findings);

#[pymethods]
impl Findings {
    #[new]
    fn new() -> Self {
        Self::default()
    }
}

#[pyclass(frozen)]
pub struct MatrixPlan {
    plan: Plan,
    device: String,
    /// The dimensions that count the items.
    #[pyo3(get)]
    leading: Vec<u64>,
    /// The shape of one, as the kernel takes it.
    #[pyo3(get)]
    item: Vec<usize>,
    #[pyo3(get)]
    is_double: bool,
    /// Whether `check` can refuse anything.
    #[pyo3(get)]
    may_refuse: bool,
    /// Whether the kernel takes the items as they are.
    #[pyo3(get)]
    is_plain: bool,
    /// Whether its kernel reads one triangle alone, though NaN in the other would spoil its results.
    #[pyo3(get)]
    reads_one_half: bool,
    triangle: Option<Triangle>,
}

#[pymethods]
impl MatrixPlan {
    #[new]
    fn new(choices: Choices, shape: Vec<u64>, names: Names, is_single: bool) -> PyResult<Self> {
        let (plan, items) = choices.plan(shape, names, is_single).map_err(raised)?;
        Ok(Self {
            item: if plan.inputs()[0].len() == 1 {
                vec![items.numbers]
            } else {
                items.extent.into()
            },
            leading: items.leading,
            reads_one_half: choices.packed.is_none() && plan.operation.reads() == Form::Symmetric,
            triangle: choices.triangle.and_then(|name| name.parse().ok()),
            device: choices.device,
            is_double: plan.is_double,
            may_refuse: plan.may_refuse(),
            is_plain: !plan.in_the_plane && !plan.scalar_first,
            plan,
        })
    }

    /// The shape of one item of each input, as the kernel has them.
    fn input_shapes(&self) -> Vec<Vec<usize>> {
        self.plan.inputs()
    }

    /// The shape of one item of each output.
    fn output_shapes(&self) -> Vec<Vec<usize>> {
        self.plan.outputs().into_iter().map(|(_, shape)| shape).collect()
    }

    /// Refuses a piece, which starts at item number `first`, if a choice must be made for it. Tells
    /// whether it is as symmetric as it should be.
    fn check(&self, first: u64, items: Array<'_>) -> PyResult<bool> {
        let checked = match self.is_double {
            true => self.plan.check(items.cast::<PyArrayDyn<f64>>()?.try_readonly()?.as_slice()?),
            false => self.plan.check(items.cast::<PyArrayDyn<f32>>()?.try_readonly()?.as_slice()?),
        };
        checked.map_err(|refusal| Argument("a", &self.leading).raised(first, refusal))
    }

    /// In place, from the half that was named, or else from both.
    fn symmetrize(&self, items: Array<'_>) -> PyResult<()> {
        match items.cast::<PyArrayDyn<f64>>() {
            Ok(doubles) => {
                symmetrize(doubles.try_readwrite()?.as_slice_mut()?, self.item[0], self.triangle)
            }
            Err(_) => symmetrize(
                items.cast::<PyArrayDyn<f32>>()?.try_readwrite()?.as_slice_mut()?,
                self.item[0],
                self.triangle,
            ),
        }
        Ok(())
    }

    /// On the next piece, in contiguous arrays. With no `findings`, results that are not finite pass.
    fn run(
        &self,
        inputs: Vec<Array<'_>>,
        outputs: Vec<Array<'_>>,
        findings: Option<&mut Findings>,
    ) -> PyResult<bool> {
        self.dispatch(
            &self.plan.kernel,
            &inputs,
            &outputs,
            findings.map_or(Look::ForAnyLoss, Look::AtEach),
        )
    }

    /// On contiguous arrays, with no look at the results.
    fn run_blindly(&self, inputs: Vec<Array<'_>>, outputs: Vec<Array<'_>>) -> PyResult<()> {
        self.dispatch(&self.plan.kernel, &inputs, &outputs, Look::Never).map(drop)
    }

    /// On memory in which the first input has these strides in numbers: of items, rows and columns.
    /// None if no view has them.
    fn run_strided(
        &self,
        strides: [isize; 3],
        input: Array<'_>,
        outputs: Vec<Array<'_>>,
    ) -> PyResult<Option<bool>> {
        self.strided(strides)
            .filter(|_| !self.plan.is_a_strain() && self.triangle != Some(Triangle::Upper))
            .map(|kernel| self.dispatch(&kernel, &[input], &outputs, Look::ForAnyLoss))
            .transpose()
    }

    fn warnings(&self, findings: &Findings) -> Vec<String> {
        Argument("a", &self.leading).warnings(findings.0.of_the_results(self.plan.operation))
    }
}

/// How closely the results are looked at.
enum Look<'a> {
    Never,
    ForAnyLoss,
    AtEach(&'a mut Findings),
}

impl MatrixPlan {
    fn strided(&self, [item, rows, columns]: [isize; 3]) -> Option<Kernel> {
        let port = self.plan.kernel.signature().inputs()[0];
        let arrangement = match (rows, columns) {
            (_, 1) if rows == port.shape()[1] as isize => Arrangement::RowMajor,
            (1, _) if columns == port.shape()[0] as isize => Arrangement::Packed,
            (4, 1) => Arrangement::RowMajorMat4Corner,
            (1, 4) => Arrangement::Mat4Corner,
            _ => return None,
        };
        let stride = usize::try_from(item).ok()? * if self.is_double { 8 } else { 4 };
        self.plan.kernel.clone().view(port.name(), View::new(0, stride).arranged(arrangement)).ok()
    }

    /// Tells whether every result is finite.
    fn dispatch(
        &self,
        kernel: &Kernel,
        inputs: &[Array<'_>],
        outputs: &[Array<'_>],
        look: Look<'_>,
    ) -> PyResult<bool> {
        let run = if self.is_double { Self::run_in::<f64> } else { Self::run_in::<f32> };
        run(self, kernel, inputs, outputs, look)
    }

    fn run_in<T: Element + Float>(
        &self,
        kernel: &Kernel,
        inputs: &[Array<'_>],
        outputs: &[Array<'_>],
        look: Look<'_>,
    ) -> PyResult<bool> {
        let python = inputs[0].py();
        let inputs =
            inputs.iter().map(|array| Ok(array.cast::<PyArrayDyn<T>>()?.try_readonly()?));
        let outputs =
            outputs.iter().map(|array| Ok(array.cast::<PyArrayDyn<T>>()?.try_readwrite()?));
        let (inputs, mut outputs) =
            (inputs.collect::<PyResult<Vec<_>>>()?, outputs.collect::<PyResult<Vec<_>>>()?);
        let inputs = inputs.iter().map(|input| input.as_slice()).collect::<Result<Vec<_>, _>>()?;
        let mut outputs = outputs
            .iter_mut()
            .map(|output| output.as_slice_mut())
            .collect::<Result<Vec<_>, _>>()?;

        let count = outputs[0].len() / self.plan.outputs()[0].1.iter().product::<usize>();
        let (process, first) = (
            Process::current(python)?,
            if let Look::AtEach(findings) = &look { findings.0.count } else { 0 },
        );
        let run = |job: Job<'_>| process.run(&self.device, kernel, count, job);
        let is_finite = python.detach(|| match look {
            Look::AtEach(findings) => self.plan.run(&inputs, &mut outputs, &mut findings.0, run),
            _ => {
                let job =
                    inputs.iter().fold(Job::new(kernel).take(count), |job, input| job.read(input));
                run(outputs.iter_mut().fold(job, |job, output| job.write(output)))?;
                Ok(matches!(look, Look::Never) || self.plan.is_all_finite(&outputs))
            }
        });
        is_finite.map_err(|error| Argument("a", &self.leading).raised(first, error))
    }
}

/// The names of an operation's settings that are numbers.
#[pyfunction]
pub fn number_settings(name: &str) -> PyResult<Vec<&'static str>> {
    let operation = Operation::named(name).map_err(raised)?;
    Ok(operation
        .settings()
        .filter(|it| matches!(it.kind(operation), Kind::Number))
        .map(|it| it.name())
        .collect())
}

/// Whether an operation's first input is a vector of values, and no matrix.
#[pyfunction]
pub fn reads_values(name: &str) -> PyResult<bool> {
    Ok(Operation::named(name).map_err(raised)?.reads() == Form::Values)
}

/// The place of each entry of a matrix among its packed numbers.
#[pyfunction]
pub fn tensor_order(packed: &str) -> PyResult<Vec<usize>> {
    let order: TensorOrder = packed.parse().map_err(|error: sigmapack::Error| raised(error))?;
    Ok((0..order.size().pow(2))
        .map(|at| order.position(at / order.size(), at % order.size()))
        .collect())
}
