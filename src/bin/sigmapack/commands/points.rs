//! Fits of sets of points. Any set may index any point, so the arrays are read whole.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use sigmapack_arrays::matrices::Float;
use sigmapack_arrays::messages::Refusal;
use sigmapack_arrays::points::{Arrays, Plan, Request, whole_numbers};

use crate::args::{Fit, FitPlane, Precision, Sets};
use crate::read::Input;
use crate::run::Run;
use crate::write::{Array, Writer};

struct Inputs<'a> {
    sources: Input,
    targets: Option<Input>,
    indices: Option<Input>,
    lengths: Option<Input>,
    weights: Option<Input>,
    previous: Option<Input>,
    viewpoint: Option<&'a [f64]>,
}

pub fn fit(args: &Fit) -> Result<()> {
    let targets = Some(points(&args.target, &args.sets)?);
    let (weights, previous) =
        (beside(&args.weights, &args.sets)?, beside(&args.previous, &args.sets)?);
    Inputs { targets, weights, previous, ..Inputs::open(&args.sets, &args.indices)? }
        .run(&args.sets, args.scale)
}

pub fn fit_plane(args: &FitPlane) -> Result<()> {
    Inputs { viewpoint: args.viewpoint.as_deref(), ..Inputs::open(&args.sets, &args.neighbours)? }
        .run(&args.sets, false)
}

fn points(path: &std::path::Path, sets: &Sets) -> Result<Input> {
    let mut input = Input::open(path, &sets.columns)?;
    input.check_header()?;
    input.named(input.outline.vectors())?;
    input.origin.holds_more = true;
    Ok(input)
}

fn beside(path: &Option<PathBuf>, sets: &Sets) -> Result<Option<Input>> {
    path.as_ref().map(|path| Input::beside(path, &sets.columns)).transpose()
}

fn whole(input: &mut Option<Input>) -> Result<Option<Vec<u32>>> {
    let Some(input) = input else { return Ok(None) };
    let numbers = input.read_in_turn::<f64>(input.numbers() as usize)?;
    whole_numbers(&input.name, numbers.into_iter()).map(Some)
}

impl Inputs<'_> {
    fn open(sets: &Sets, indices: &Option<PathBuf>) -> Result<Self> {
        let (sources, indices, lengths) = (
            points(&sets.files.input, sets)?,
            beside(indices, sets)?,
            beside(&sets.lengths, sets)?,
        );
        Ok(Self {
            sources,
            indices,
            lengths,
            targets: None,
            weights: None,
            previous: None,
            viewpoint: None,
        })
    }

    fn run(mut self, sets: &Sets, scale: bool) -> Result<()> {
        let lengths = whole(&mut self.lengths)?;
        let both = || [&self.sources].into_iter().chain(&self.targets);
        let shape = both()
            .map(|input| &input.outline.shape)
            .max_by_key(|shape| shape.len())
            .cloned()
            .unwrap_or_default();
        let request = Request {
            is_plane: self.targets.is_none(),
            scale,
            points: &shape,
            indices: self.indices.as_ref().map(|indices| &indices.outline.shape[..]),
            lengths: lengths.as_deref(),
            is_double: sets.precision.map(|precision| precision == Precision::F64),
            device: &sets.files.device,
        };
        let plan = request.plan(both().all(Input::is_single))?;
        let (leading, set) = shape.split_at(shape.len() - 2);
        if let Some(targets) = &self.targets {
            let [own, theirs] = [&self.sources, targets].map(|input| &input.outline);
            let [from, to] =
                [own, theirs].map(|it| it.shape.iter().rev().nth(1).copied().unwrap_or(1));
            ensure!(
                from == to,
                "{} has {from} points in a set, and {} has {to}: points are paired row by row, so the sets must have one shape",
                self.sources.name,
                targets.name
            );
            if let (Some(own), Some(theirs)) = (&own.header, &theirs.header) {
                targets.named(own.check_matches(theirs))?;
            }
        }
        both().try_for_each(|points| points.check_shape(leading, set))?;
        self.weights.iter().try_for_each(|weights| weights.check_shape(leading, &set[..1]))?;
        self.previous
            .iter()
            .try_for_each(|previous| previous.check_items(&plan.leading, &[set[1]; 2]))?;
        let run = if plan.is_double { Self::run_in::<f64> } else { Self::run_in::<f32> };
        run(self, sets, &plan, shape.iter().product::<u64>() as usize, set[1] as usize)
    }

    fn run_in<T: Float>(
        mut self,
        Sets { files, .. }: &Sets,
        plan: &Plan,
        numbers: usize,
        size: usize,
    ) -> Result<()> {
        let read = |input: &mut Option<Input>, count| {
            input.as_mut().map(|it| it.read_in_turn::<T>(count)).transpose()
        };
        let (indices, sources) = (whole(&mut self.indices)?, self.sources.read_in_turn(numbers)?);
        let (targets, weights) =
            (read(&mut self.targets, numbers)?, read(&mut self.weights, numbers / size)?);
        let previous = read(&mut self.previous, plan.count() * size * size)?;
        let viewpoint = self
            .viewpoint
            .map(|point| Vec::from_iter(point.iter().map(|&number| T::nearest(number))));
        let arrays = Arrays {
            indices: indices.as_deref(),
            sources: &sources,
            targets: targets.as_deref(),
            weights: weights.as_deref(),
            previous: previous.as_deref(),
            viewpoint: viewpoint.as_deref(),
        };

        let (kernel, fields) = (plan.kernel(&arrays)?, plan.fields());
        let others = [&self.targets, &self.indices, &self.lengths, &self.weights, &self.previous];
        let origins = Vec::from_iter(
            others.into_iter().flatten().chain([&self.sources]).map(|input| &input.origin),
        );
        let outputs = fields.iter().map(|(name, shape, ..)| Array::new(name, shape)).collect();
        let scalar = kernel.signature().outputs()[0].scalar();
        let mut writer = Writer::create(&files.output, &plan.leading, scalar, outputs, &origins)?;

        let mut run = Run::start(files, &kernel, plan.count() as u64)?;
        let mut records = vec![T::zeroed(); plan.count() * plan.numbers()];
        let warning =
            plan.run(&arrays, &mut records, |job| run.process(job)).map_err(|error| match error
                .downcast()
            {
                Ok(Refusal { index, cause }) => anyhow::anyhow!("set {index}: {cause}"),
                Err(other) => other,
            })?;
        for piece in records.chunks(4096 * plan.numbers()) {
            let columns = fields.iter().map(|(_, shape, first, steps)| {
                let place = |at: usize| {
                    first
                        + if let [down, across] = steps[..] {
                            at / size * down + at % size * across
                        } else {
                            at
                        }
                };
                let places = Vec::from_iter((0..shape.iter().product()).map(place));
                Vec::from_iter(
                    piece
                        .chunks(plan.numbers())
                        .flat_map(|record| places.iter().map(|&at| record[at])),
                )
            });
            let columns = Vec::from_iter(columns);
            writer.append(&Vec::from_iter(
                columns.iter().map(|column| bytemuck::cast_slice(column)),
            ))?;
        }
        let summary = run.finish(["set", "sets"])?;
        writer.commit()?;
        summary.tell(None);
        if let Some(warning) = warning {
            note!("warning: {}", warning.at(&format!("set {}", warning.tally.first)));
        }
        Ok(())
    }
}
