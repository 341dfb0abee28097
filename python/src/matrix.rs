//! The matrix operations, on arrays of floats.

use numpy::{Element, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use rayon::prelude::*;
use sigmapack::TensorOrder;
use sigmapack::batch::Device;
use sigmapack::{Arrangement, Job, Kernel, View};
use sigmapack_arrays::matrices::{self, Float, Plan, Request};
use sigmapack_arrays::messages::Refusal;
use sigmapack_arrays::shapes::Items;
use sigmapack_arrays::triangle::{Triangle, symmetrize};
use sigmapack_gpu::linalg::{Form, Kind, Operation};

use crate::messages::{Argument, raised};
use crate::process::Process;
use crate::{Names, outline};

/// The items that one thread takes at a time on the CPU. All their ports fit in its cache.
const BLOCK: usize = 2048;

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
    /// Of each output.
    shapes: Vec<Vec<usize>>,
}

#[pymethods]
impl MatrixPlan {
    #[new]
    fn new(choices: Choices, shape: Vec<u64>, names: Names, is_single: bool) -> PyResult<Self> {
        let (plan, items) = choices.plan(shape, names, is_single).map_err(raised)?;
        let whole = |(_, item): (_, Vec<usize>)| {
            items.leading.iter().map(|&it| it as usize).chain(item).collect()
        };
        Ok(Self {
            shapes: plan.outputs().into_iter().map(whole).collect(),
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
        let is_as_it_lies =
            self.triangle.is_none_or(|it| it == Triangle::Lower && self.reads_one_half);
        self.strided(strides)
            .filter(|_| is_as_it_lies && !self.plan.is_a_strain() && !self.may_refuse)
            .map(|kernel| self.dispatch(&kernel, &[input], &outputs, Look::Strided))
            .transpose()
    }

    /// The results for an array that the kernel can take as it is, in new ones. None if it cannot, or
    /// there is anything to tell. This spares a small call most of its time.
    fn run_whole<'py>(&self, a: Array<'py>) -> PyResult<Option<Vec<Array<'py>>>> {
        if self.is_double { self.run_whole_in::<f64>(a) } else { self.run_whole_in::<f32>(a) }
    }

    fn warnings(&self, findings: &Findings) -> Vec<String> {
        Argument("a", &self.leading).warnings(findings.0.of_the_results(self.plan.operation))
    }
}

/// How closely the results are looked at.
enum Look<'a> {
    Never,
    ForAnyLoss,
    /// Likewise, and the first input lies as the kernel's view says.
    Strided,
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

        let (process, rank) = (Process::current(python)?, self.leading.len());
        let count = outputs[0].len() / self.shapes[0][rank..].iter().product::<usize>();
        let first = if let Look::AtEach(findings) = &look { findings.0.count } else { 0 };
        let all = || {
            if matches!(look, Look::Strided) {
                let job = Job::new(kernel).take(count).read(inputs[0]);
                process.run(
                    &self.device,
                    kernel,
                    count,
                    outputs.iter_mut().fold(job, |job, it| job.write(it)),
                )?;
                return Ok((self.plan.is_all_finite(&outputs), Vec::new()));
            }
            let adapter = process.adapter(&self.device, kernel, count)?;
            let blocks = Block::split(
                &inputs,
                &mut outputs,
                count,
                if adapter.is_some() { count } else { BLOCK },
            );
            let run = |block: Block<'_, T>| {
                let (start, mut findings) =
                    (block.first, matrices::Findings::starting_at(first + block.first));
                let is_clean = self.run_block(block, &look, &mut findings, adapter.as_ref());
                is_clean.map(|is_clean| (is_clean, findings)).map_err(|error| after(start, error))
            };
            let results: anyhow::Result<Vec<_>> =
                match Process::is_serial(count) || blocks.len() == 1 {
                    true => blocks.into_iter().map(run).collect(),
                    false => process
                        .pool()?
                        .install(|| Vec::from_par_iter(blocks.into_par_iter().map(run)))
                        .into_iter()
                        .collect(),
                };
            let (are_clean, findings): (Vec<_>, Vec<_>) = results?.into_iter().unzip();
            anyhow::Ok((!are_clean.contains(&false), findings))
        };
        let (is_clean, found) = python
            .detach(all)
            .map_err(|error| Argument("a", &self.leading).raised(first, error))?;
        if let Look::AtEach(findings) = look {
            found.into_iter().for_each(|next| findings.0.extend(next));
        }
        Ok(is_clean)
    }

    fn run_whole_in<'py, T: Element + Float>(
        &self,
        a: Array<'py>,
    ) -> PyResult<Option<Vec<Array<'py>>>> {
        let is_small = |a: &&Bound<'py, PyArrayDyn<T>>| a.is_c_contiguous() && a.len() <= 1024;
        let Some(a) = a.cast::<PyArrayDyn<T>>().ok().filter(is_small) else { return Ok(None) };
        let given = a.try_readonly()?;
        let (Ok(given), "auto" | "cpu") = (given.as_slice(), &*self.device) else {
            return Ok(None);
        };
        let arrays = Vec::from_iter(
            self.shapes.iter().map(|shape| PyArrayDyn::<T>::zeros(a.py(), &shape[..], false)),
        );
        let mut results = Vec::from_iter(arrays.iter().map(|array| array.readwrite()));
        let outputs = results.iter_mut().map(|it| it.as_slice_mut()).collect::<Result<_, _>>()?;
        let (block, look) = (
            Block { first: 0, inputs: vec![given], outputs },
            Look::AtEach(&mut Findings::default()),
        );
        let is_clean = self.run_block(block, &look, &mut Default::default(), None).unwrap_or(false);
        Ok(is_clean.then(|| arrays.iter().map(|array| array.as_untyped().clone()).collect()))
    }

    /// Looks at the items, runs them and looks at the results, all while they are in the cache.
    fn run_block<T: Float>(
        &self,
        Block { inputs, mut outputs, .. }: Block<'_, T>,
        look: &Look<'_>,
        findings: &mut matrices::Findings,
        adapter: Option<&Device>,
    ) -> anyhow::Result<bool> {
        let is_exact = !matches!(look, Look::AtEach(_)) || self.plan.check(inputs[0])?;
        let is_mirrored = match self.triangle {
            // NaN in the unread half must not matter.
            Some(_) => !self.reads_one_half || !matrices::are_finite(inputs[0]),
            None => self.reads_one_half && !is_exact,
        };
        let (mut mirrored, mut inputs) = (Vec::new(), inputs);
        if is_mirrored {
            mirrored.extend_from_slice(inputs[0]);
            symmetrize(&mut mirrored, self.item[0], self.triangle);
            inputs[0] = &mirrored;
        }
        let run = |mut job: Job<'_>| match adapter {
            Some(adapter) => Ok(adapter.run(&mut job)?),
            None => Ok(job.run_serial()?),
        };
        if let Look::AtEach(_) = look {
            return self.plan.run(&inputs, &mut outputs, findings, run);
        }
        run(Job::on_arrays(&self.plan.kernel, &inputs, &mut outputs))?;
        Ok(matches!(look, Look::Never) || self.plan.is_all_finite(&outputs))
    }
}

/// The same items of every port.
struct Block<'a, T> {
    first: u64,
    inputs: Vec<&'a [T]>,
    outputs: Vec<&'a mut [T]>,
}

impl<'a, T> Block<'a, T> {
    fn split(
        inputs: &[&'a [T]],
        outputs: &'a mut [&mut [T]],
        count: usize,
        most: usize,
    ) -> Vec<Self> {
        let empty =
            |first: usize| Self { first: first as u64, inputs: Vec::new(), outputs: Vec::new() };
        let mut blocks = Vec::from_iter((0..count).step_by(most.max(1)).map(empty));
        let length = |all: &[T]| (all.len() / count.max(1) * most).max(1);
        for input in inputs {
            blocks
                .iter_mut()
                .zip(input.chunks(length(input)))
                .for_each(|(block, own)| block.inputs.push(own));
        }
        for output in outputs {
            let length = length(output);
            blocks
                .iter_mut()
                .zip(output.chunks_mut(length))
                .for_each(|(block, own)| block.outputs.push(own));
        }
        blocks
    }
}

/// An error of the items from number `first` on, as one of all.
fn after(first: u64, mut error: anyhow::Error) -> anyhow::Error {
    if let Some(refusal) = error.downcast_mut::<Refusal>() {
        refusal.index += first;
    }
    error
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
