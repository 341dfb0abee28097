//! Fits of sets of points.

use numpy::{
    Element, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use sigmapack::Job;
use sigmapack_arrays::matrices::Float;
use sigmapack_arrays::messages::Tally;
use sigmapack_arrays::points::{
    self, Arrays, Field, Numbers, Plan, Request, Selection, whole_numbers,
};

use crate::messages::{Argument, raised};
use crate::process::Process;

type Array<'py> = Bound<'py, PyUntypedArray>;

/// A piece's list of sets then takes 5 MB.
const MOST_SETS: usize = 1 << 18;

#[pyfunction]
pub fn fit_fields(is_plane: bool, size: usize) -> Vec<Field> {
    points::fields(is_plane, size)
}

#[pyclass(frozen)]
pub struct PointsPlan {
    plan: Plan,
    device: String,
}

fn shape_of(array: &Array<'_>) -> Vec<u64> {
    array.shape().iter().map(|&length| length as u64).collect()
}

fn whole(name: &str, array: &PyReadonlyArrayDyn<'_, i64>) -> PyResult<Vec<u32>> {
    let numbers = array.as_slice()?;
    let (mut narrowed, mut all) = (vec![0; numbers.len()], 0);
    for (narrow, &number) in narrowed.iter_mut().zip(numbers) {
        (*narrow, all) = (number as u32, all | number.wrapping_add(1));
    }
    match all >> 32 {
        0 => Ok(narrowed),
        _ => whole_numbers(name, numbers.iter().map(|&number| number as f64)).map_err(raised),
    }
}

fn nearest<T: Element + Float>(
    cloud: &Bound<'_, PyArrayDyn<T>>,
    count: u64,
) -> PyResult<Selection> {
    let (shape, held, process) =
        (shape_of(cloud.as_untyped()), cloud.try_readonly()?, Process::current(cloud.py())?);
    let numbers = held.as_slice()?;
    cloud
        .py()
        .detach(|| process.pool()?.install(|| points::nearest(numbers, &shape, count)))
        .map_err(raised)
}

#[pymethods]
impl PointsPlan {
    /// The lists are the sources, any targets and any weights. Sets are chosen by indices, lengths or `nearest`.
    #[new]
    fn new(
        lists: [Option<Array<'_>>; 3],
        chosen: (
            Option<PyReadonlyArrayDyn<'_, i64>>,
            Option<PyReadonlyArrayDyn<'_, i64>>,
            Option<u64>,
        ),
        scale: bool,
        precision: (Option<bool>, bool),
        device: String,
    ) -> PyResult<Self> {
        let selection = match (chosen, &lists[0]) {
            ((.., Some(count)), Some(cloud)) => match cloud.cast::<PyArrayDyn<f32>>() {
                Ok(singles) => nearest(singles, count)?,
                Err(_) => nearest(cloud.cast::<PyArrayDyn<f64>>()?, count)?,
            },
            ((indices, lengths, _), _) => Selection {
                indices: indices
                    .map(|it| {
                        PyResult::Ok((whole("an index list", &it)?, shape_of(it.as_untyped())))
                    })
                    .transpose()?,
                lengths: lengths.map(|it| whole("lengths", &it)).transpose()?,
            },
        };
        let names = [if lists[1].is_some() { "source" } else { "points" }, "target", "weights"];
        let shapes = lists.each_ref().map(|list| list.as_ref().map(shape_of));
        let lists = [0, 1, 2].map(|at| Some((names[at], shapes[at].as_deref()?)));
        let request = Request { lists, selection, scale, is_double: precision.0, device: &device };
        Ok(Self { plan: request.plan(precision.1).map_err(raised)?, device })
    }

    #[getter]
    fn leading(&self) -> Vec<u64> {
        self.plan.leading.clone()
    }

    #[getter]
    fn is_double(&self) -> bool {
        self.plan.is_double
    }

    /// Gives a record for each set. `guides` has a previous rotation or a viewpoint for each.
    fn run<'py>(
        &self,
        python: Python<'py>,
        lists: [Option<Array<'py>>; 3],
        guides: Option<PyReadonlyArrayDyn<'py, f64>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let guides = guides.as_ref().map(|it| it.as_slice()).transpose()?;
        if self.plan.is_double {
            self.run_in::<f64>(python, &lists, guides)
        } else {
            self.run_in::<f32>(python, &lists, guides)
        }
    }
}

impl PointsPlan {
    fn run_in<'py, T: Element + Float>(
        &self,
        python: Python<'py>,
        lists: &[Option<Array<'py>>; 3],
        guides: Option<&[f64]>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (plan, argument) = (&self.plan, Argument("sets", &self.plan.leading));
        let (mut ready, mut wide) = ([const { None }; 3], [const { None }; 3]);
        for (at, list) in lists.iter().enumerate() {
            let Some(list) = list else { continue };
            match list.cast::<PyArrayDyn<T>>() {
                Ok(own) => ready[at] = Some(own.try_readonly()?),
                Err(_) => wide[at] = Some(list.cast::<PyArrayDyn<f64>>()?.try_readonly()?),
            }
        }
        let mut numbers = [None; 3];
        for at in 0..3 {
            let own = ready[at].as_ref().map(|it| it.as_slice().map(Numbers::Ready));
            numbers[at] =
                own.or(wide[at].as_ref().map(|it| it.as_slice().map(Numbers::Wide))).transpose()?;
        }
        // NumPy raises if it has no memory, where the binding would panic.
        let shape = Vec::from_iter(plan.leading.iter().copied().chain([plan.numbers() as u64]));
        let array = python
            .import(pyo3::intern!(python, "numpy"))?
            .call_method1(pyo3::intern!(python, "empty"), (shape, T::get_dtype(python)))?;
        let mut held = array.cast::<PyArrayDyn<T>>()?.try_readwrite()?;
        let (process, records, mut undefined) =
            (Process::current(python)?, held.as_slice_mut()?, Tally::default());
        let run_all = || {
            let kernel = plan.kernel(numbers[2].is_some(), guides.is_some())?;
            plan.pieces(MOST_SETS, usize::MAX).try_for_each(|piece| {
                let of_sets = |length: usize| piece.sets.start * length..piece.sets.end * length;
                let lists = [0, 1, 2].map(|at| {
                    let range = piece.rows[at].start * plan.row_lengths()[at]
                        ..piece.rows[at].end * plan.row_lengths()[at];
                    numbers[at].map(|list| match list {
                        Numbers::Ready(all) => Numbers::Ready(&all[range]),
                        Numbers::Wide(all) => Numbers::Wide(&all[range]),
                    })
                });
                let arrays = Arrays {
                    lists,
                    guides: guides.map(|all| &all[of_sets(all.len() / plan.count())]),
                };
                let work = piece.sets.len() * (plan.members() / 16).max(1);
                let run = |job: Job<'_>| process.run(&self.device, &kernel, work, job);
                plan.run(
                    &kernel,
                    &piece,
                    &arrays,
                    (&mut records[of_sets(plan.numbers())], &mut undefined),
                    run,
                )
            })
        };
        python.detach(run_all).map_err(|error| argument.raised(0, error))?;
        drop(held);
        Ok(array)
    }
}
