//! A matrix operation on a user's row-major array: its precision, what it refuses, and what it warns of.

use std::borrow::Cow;

use anyhow::{Result, bail};
use bytemuck::Pod;

use super::triangle::Triangle;
use sigmapack_cpu::linalg::{angle_about_z, in_space};
use sigmapack_cpu::{Job, Level, dispatch};
use sigmapack_gpu::kernel::placement::Placement;
use sigmapack_gpu::linalg::{Form, Layout, Method, Operation, Options, Rcond, Setting, Shape};
use sigmapack_gpu::{Arrangement, Kernel, TensorOrder, View};

use super::ambiguity::{Ambiguity, inside_out};
use super::directions::{put_scalar_first, put_scalar_last};
use super::messages::{Refusal, Tally, Warning};
use super::shapes::{Items, Reads};

/// The two types that matrices are computed in.
pub trait Float: Pod + Default + Into<f64> + Send + Sync {
    /// The nearest one.
    fn nearest(value: f64) -> Self;
}

impl Float for f32 {
    fn nearest(value: f64) -> Self {
        value as f32
    }
}

impl Float for f64 {
    fn nearest(value: f64) -> Self {
        value
    }
}

/// What the user asked for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub operation: Operation,
    /// The name and the text of each that was given.
    pub settings: &'a [(String, String)],
    /// For symmetric tensors that are rows of numbers.
    pub packed: Option<TensorOrder>,
    /// The half to read, of square matrices that need not be symmetric.
    pub triangle: Option<Triangle>,
    /// For a transform: 2 or 3.
    pub dim: Option<usize>,
    /// Whether quaternions are w, x, y, z.
    pub scalar_first: bool,
    /// Whether `f64` was named, or `f32`, if either was.
    pub is_double: Option<bool>,
    /// As `--device` has it.
    pub device: &'a str,
}

/// A request, settled for one input.
#[derive(Clone)]
pub struct Plan {
    pub operation: Operation,
    /// It takes the items as they are, unless they are [`in_the_plane`](Self::in_the_plane).
    pub kernel: Kernel,
    /// Whether it computes in `f64`.
    pub is_double: bool,
    /// Whether the items are 2D transforms, which the kernel takes as 3D ones.
    pub in_the_plane: bool,
    /// Whether the user's quaternions are w, x, y, z, which the kernel's are not.
    pub scalar_first: bool,
    extent: [usize; 2],
    numbers: usize,
    /// Whether the user chose `f32`, in whatever way.
    chose_single: bool,
    ambiguity: Option<Ambiguity>,
}

/// What became of the items so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Findings {
    /// The items so far.
    pub count: u64,
    not_finite: Tally,
    /// Too large for their type, or for a determinant too small.
    overflowed: Tally,
    undefined: Tally,
}

impl Request<'_> {
    pub fn reads(self) -> Reads {
        match self.operation.reads() {
            Form::Transform => Reads::Transforms,
            Form::Symmetric | Form::Tensor => Reads::Symmetric(self.packed),
            Form::Values => Reads::Values,
            _ => Reads::Squares,
        }
    }

    /// Precision follows the input, which `is_single` if `f32` holds its type, unless the user chose.
    ///
    /// # Errors
    /// If the choices do not go together, or with the items.
    pub fn plan(self, items: &Items, is_single: bool) -> Result<Plan> {
        let &Items { extent, numbers, .. } = items;
        let options = self.operation.options(Layout::Mat3, self.settings)?;
        let chose_single = chose_single(options.method, self.device, self.is_double)?;
        let is_double = self.is_double.unwrap_or(!chose_single && !is_single);

        let in_the_plane =
            self.reads() == Reads::Transforms && (extent[0] == 2 || self.dim == Some(2));
        match (self.dim, extent) {
            (None, _) | (Some(2), [2, _] | [3, 3]) | (Some(3), [3 | 4, _]) => {}
            (Some(dim @ (2 | 3)), [rows, columns]) => {
                bail!("`--dim {dim}` does not go with {rows}x{columns} matrices")
            }
            (Some(dim), _) => bail!("`--dim` is 2 or 3, and not {dim}"),
        }
        if self.packed.is_some() && self.triangle.is_some() {
            bail!("a packed tensor has one triangle, so `--packed` does not go with `--triangle`");
        }
        if self.scalar_first && !self.operation.has_quaternions() {
            bail!("`--scalar-first` is for quaternions, and {} has none", self.operation.name);
        }
        let layout = match (extent == [2, 2] && !in_the_plane, is_double) {
            (true, false) => Layout::Mat2RowMajor,
            (true, true) => Layout::DMat2RowMajor,
            (false, false) => Layout::Mat3RowMajor,
            (false, true) => Layout::DMat3RowMajor,
        };
        let shape = Shape::ALL.iter().find(|shape| shape.extent() == extent && !in_the_plane);
        let is_cut_unasked = self.operation.takes(Setting::Rcond) && options.rcond == Rcond::Auto;
        let mut kernel = self.operation.kernel(Options {
            // What that would cut in error is refused, one matrix at a time.
            rcond: if is_cut_unasked { options.method.usual_rcond() } else { options.rcond },
            shape: shape.copied().unwrap_or(Shape::Homogeneous),
            layout,
            ..options
        })?;
        if (self.operation.reads(), self.triangle) == (Form::Symmetric, Some(Triangle::Upper)) {
            kernel = kernel.view(
                "a",
                View::new(0, numbers * if is_double { 8 } else { 4 }).arranged(Arrangement::Packed),
            )?;
        }
        if let Some(order) = self.packed {
            let view = View::new(0, order.numbers() * if is_double { 8 } else { 4 });
            for (port, form) in self.operation.inputs.iter().chain(self.operation.outputs) {
                if matches!(form, Form::Symmetric | Form::Tensor) {
                    kernel = kernel.view(port, view.arranged(Arrangement::Symmetric(order)))?;
                }
            }
        }
        let ambiguity = match (self.reads(), options.method) {
            (Reads::Transforms, _) if extent == [3, 3] && self.dim.is_none() => {
                Some(Ambiguity::Dimension)
            }
            (_, Method::Reproducible) if is_cut_unasked => Some(Ambiguity::ReproducibleCut),
            (Reads::Symmetric(None), _) if self.triangle.is_none() => Some(Ambiguity::Asymmetry),
            _ => None,
        };
        Ok(Plan {
            operation: self.operation,
            kernel,
            is_double,
            in_the_plane,
            scalar_first: self.scalar_first && !in_the_plane,
            extent,
            numbers,
            chose_single,
            ambiguity,
        })
    }
}

/// Whether the user chose `f32`, in whatever way.
pub(crate) fn chose_single(method: Method, device: &str, is_double: Option<bool>) -> Result<bool> {
    let device = device.trim().to_lowercase();
    let needs_single = match method {
        Method::Direct => {
            (device != "auto" && device != "cpu").then(|| format!("`--device {device}`"))
        }
        other => Some(format!("`--method {other}`")),
    };
    if let (Some(true), Some(choice)) = (is_double, &needs_single) {
        bail!("{choice} computes in f32, so it does not go with `--precision f64`");
    }
    Ok(needs_single.is_some() || is_double == Some(false))
}

impl Plan {
    /// The shape of the items of each input, as the kernel takes them.
    pub fn inputs(&self) -> Vec<Vec<usize>> {
        let shape = |it: &Placement| {
            it.order().map_or_else(|| it.port.shape().into(), |order| vec![order.numbers()])
        };
        self.kernel.placements[..self.operation.inputs.len()].iter().map(shape).collect()
    }

    /// The name of each output, and the shape of its items.
    pub fn outputs(&self) -> Vec<(&'static str, Vec<usize>)> {
        let shape = |placement: &Placement| match (placement.port.shape(), placement.order()) {
            (_, Some(order)) => vec![order.numbers()],
            ([3], _) if self.in_the_plane => vec![2],
            _ if self.in_the_plane => Vec::new(),
            (shape, _) => shape.into(),
        };
        let placements = &self.kernel.placements[self.operation.inputs.len()..];
        placements.iter().map(|placement| (placement.port.name(), shape(placement))).collect()
    }

    /// Whether [`check`](Self::check) can refuse anything.
    pub fn may_refuse(&self) -> bool {
        self.ambiguity.is_some()
    }

    /// Refuses the first of `items` whose result would rest on a choice that the user has not made. Tells
    /// whether all may be run as they are, or else only their symmetric parts.
    ///
    /// # Errors
    /// If there is one.
    pub fn check<T: Float>(&self, items: &[T]) -> Result<bool, Refusal> {
        self.ambiguity.map_or(Ok(true), |it| it.check(items, self.extent[0]))
    }

    /// Fills `outputs` from `inputs`, by a job that `run` runs, and adds to the `findings`. Tells
    /// whether there is nothing to warn of.
    ///
    /// # Errors
    /// Those of `run`; or a [`Refusal`] if a result overflows a precision that the user did not choose.
    pub fn run<T: Float>(
        &self,
        inputs: &[&[T]],
        outputs: &mut [&mut [T]],
        findings: &mut Findings,
        run: impl FnOnce(Job<'_>) -> Result<()>,
    ) -> Result<bool> {
        let count = inputs[0].len() / self.numbers;
        if self.in_the_plane {
            self.run_in_the_plane(inputs[0], outputs, run)?;
        } else {
            self.run_in_space(inputs, outputs, run)?;
        }
        let first = findings.count;
        findings.count += count as u64;
        let inside_out = if self.is_a_strain() { self.inside_out(inputs[0]) } else { Vec::new() };
        let (mut suspects, inverted) =
            (inside_out.clone(), |item| inside_out.binary_search(&item).is_ok());
        for numbers in self.telling(outputs) {
            self.add_out_of_range(numbers, numbers.len() / count.max(1), &mut suspects);
        }
        suspects.sort_unstable();
        suspects.dedup();
        for (item, index) in suspects.iter().map(|&item| (item, first + item as u64)) {
            let of =
                |all: &'_ [T]| largest(&all[item * (all.len() / count)..][..all.len() / count]);
            let result = outputs.iter().fold(0f64, |most, all| largest(&[most, of(all)]));
            let is_finite = result.is_finite() || inputs.iter().all(|all| of(all).is_finite());
            findings.not_finite.add(index, !is_finite);
            findings.undefined.add(index, is_finite && (result.is_nan() || inverted(item)));
            findings.overflowed.add(
                index,
                is_finite && !result.is_nan() && !self.are_in_range(&[T::nearest(result)]),
            );
            if findings.overflowed.count > 0 && !self.chose_single {
                let remedy = if self.is_double {
                    "f64: rescale the data"
                } else {
                    "f32: use `--precision f64`"
                };
                bail!(Refusal {
                    index: item as u64,
                    cause: format!(
                        "a result is too {} for {remedy}",
                        if result > 1.0 { "large" } else { "small" }
                    )
                });
            }
        }
        Ok(suspects.is_empty())
    }

    /// Adds each item, of so many `numbers`, that has one out of range. Most runs of them have none.
    fn add_out_of_range<T: Float>(&self, all: &[T], numbers: usize, items: &mut Vec<usize>) {
        const RUN: usize = 64;
        dispatch!(Level::new(), _simd => for (first, run) in (0..).step_by(RUN).zip(all.chunks(RUN)) {
            if !self.are_in_range(run) {
                let lost = (first..).zip(run).filter(|(_, number)| !self.are_in_range(&[**number]));
                for (at, _) in lost {
                    if items.last().is_none_or(|&last| !(last * numbers..(last + 1) * numbers).contains(&at)) {
                        items.push(at / numbers);
                    }
                }
            }
        })
    }

    fn inside_out<T: Float>(&self, items: &[T]) -> Vec<usize> {
        let is_displacement = self.operation == Operation::LogStrainOfDisplacement;
        dispatch!(Level::new(), _simd => match self.numbers {
            4 => inside_out::<T, 4>(items, is_displacement),
            _ => inside_out::<T, 9>(items, is_displacement),
        })
    }

    /// Whether a finite result too may need a warning, which only [`run`](Self::run) finds.
    pub fn is_a_strain(&self) -> bool {
        self.operation.takes(Setting::Side)
    }

    pub fn is_all_finite<T: Float>(&self, outputs: &[&mut [T]]) -> bool {
        self.telling(outputs)
            .all(|numbers| dispatch!(Level::new(), _simd => self.are_in_range(numbers)))
    }

    /// NaN reaches every output, and a vector of values overflows before the matrices beside it.
    fn telling<'a, T>(&'a self, outputs: &'a [&mut [T]]) -> impl Iterator<Item = &'a [T]> {
        let ports = self.kernel.signature().outputs();
        let has_vector =
            self.operation.inputs.len() == 1 && ports.iter().any(|port| port.shape().len() == 1);
        outputs
            .iter()
            .zip(ports)
            .filter(move |(_, port)| !has_vector || port.shape().len() == 1)
            .map(|(numbers, _)| &**numbers)
    }

    /// A determinant that has underflowed is subnormal, since zero would say that the matrix is singular.
    #[inline(always)]
    fn are_in_range<T: Float>(&self, all: &[T]) -> bool {
        are_sound(all, self.operation != Operation::Det)
    }

    fn run_in_space<T: Float>(
        &self,
        inputs: &[&[T]],
        outputs: &mut [&mut [T]],
        run: impl FnOnce(Job<'_>) -> Result<()>,
    ) -> Result<()> {
        let is_turned = |(_, form): &(&str, Form)| self.scalar_first && *form == Form::Quaternion;
        let mut inputs = Vec::from_iter(inputs.iter().copied().map(Cow::Borrowed));
        for (input, _) in inputs.iter_mut().zip(self.operation.inputs).filter(|it| is_turned(it.1))
        {
            put_scalar_last(input.to_mut());
        }
        run(Job::on_arrays(&self.kernel, &inputs, outputs))?;
        for (output, _) in
            outputs.iter_mut().zip(self.operation.outputs).filter(|it| is_turned(it.1))
        {
            put_scalar_first(output);
        }
        Ok(())
    }

    /// As a 3D transform that leaves z alone, whose quaternion then gives the angle.
    fn run_in_the_plane<T: Float>(
        &self,
        items: &[T],
        outputs: &mut [&mut [T]],
        run: impl FnOnce(Job<'_>) -> Result<()>,
    ) -> Result<()> {
        let ([rows, columns], zero) = (self.extent, T::zeroed());
        let padded = |a: &[T]| {
            in_space(|row, column| match row < rows && column < columns {
                true => a[row * columns + column],
                false => T::nearest(f64::from(row == column)),
            })
        };
        let all = Vec::from_iter(items.chunks_exact(self.numbers).map(padded));
        let (mut moves, mut turns) = (vec![[zero; 3]; all.len()], vec![[zero; 4]; all.len()]);
        let ([translation, angle, scale, shear], mut scales) = (outputs, moves.clone()) else {
            bail!("a transform has four parts");
        };
        run(Job::new(&self.kernel)
            .read(&all)
            .write(&mut moves)
            .write(&mut turns)
            .write(&mut scales)
            .write(shear))?;
        for (at, turn) in turns.into_iter().enumerate() {
            translation[2 * at..][..2].copy_from_slice(&moves[at][..2]);
            scale[2 * at..][..2].copy_from_slice(&scales[at][..2]);
            angle[at] = T::nearest(angle_about_z(turn.map(T::into)));
        }
        Ok(())
    }
}

impl Findings {
    /// For the items from number `first` on.
    pub fn starting_at(first: u64) -> Self {
        Self { count: first, ..Self::default() }
    }

    /// Takes in those of the items that come `next`.
    pub fn extend(&mut self, next: Self) {
        self.count = next.count;
        self.not_finite.extend(next.not_finite);
        self.overflowed.extend(next.overflowed);
        self.undefined.extend(next.undefined);
    }

    /// Of the items that held NaN or infinity.
    pub fn of_the_input(&self) -> Option<Warning> {
        self.not_finite.warning(
            ["matrix holds NaN or infinity", "matrices hold NaN or infinity"],
            "its results are all NaN",
        )
    }

    /// Of the finite items that have no finite result.
    pub fn of_the_results(&self, operation: Operation) -> impl Iterator<Item = Warning> + use<> {
        let [what, consequence] = operation
            .undefined
            .unwrap_or(["out of range", "its results are NaN, so rescale the data"]);
        let undefined = self
            .undefined
            .warning([&format!("matrix is {what}"), &format!("matrices are {what}")], consequence);
        let overflowed = self.overflowed.warning(
            ["matrix overflows f32", "matrices overflow f32"],
            "a result is infinite, or a determinant has lost its digits, so rescale the data, or compute in f64",
        );
        undefined.into_iter().chain(overflowed)
    }
}

/// As integers, magnitudes keep their order and NaN is the greatest.
#[inline(always)]
pub(crate) fn largest<T: Float>(entries: &[T]) -> f64 {
    f64::from_bits(entries.iter().fold(0, |most, &entry| entry.into().abs().to_bits().max(most)))
}

pub fn are_finite<T: Float>(all: &[T]) -> bool {
    dispatch!(Level::new(), _simd => are_sound(all, true))
}

#[inline(always)]
fn are_sound<T: Float>(all: &[T], may_be_subnormal: bool) -> bool {
    match bytemuck::try_cast_slice::<_, f32>(all) {
        Ok(singles) if size_of::<T>() == 4 => singles
            .iter()
            .fold(true, |all, x| all & x.is_finite() & (may_be_subnormal | !x.is_subnormal())),
        _ => all
            .iter()
            .map(|&x| x.into())
            .fold(true, |all, x: f64| all & x.is_finite() & (may_be_subnormal | !x.is_subnormal())),
    }
}
