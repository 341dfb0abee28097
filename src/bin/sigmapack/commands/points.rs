//! Fits of sets of points, a piece at a time. Any set may index any point of its row, so rows are read whole.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use sigmapack_arrays::matrices::Float;
use sigmapack_arrays::messages::{Refusal, Tally};
use sigmapack_arrays::points::{self, Arrays, Numbers, Plan, Request, Selection, whole_numbers};

use crate::args::{Columns, Fit, FitPlane, Precision, Sets};
use crate::read::Input;
use crate::run::Run;
use crate::write::{Array, Writer};

/// In a piece.
const MOST_SETS: usize = 1 << 16;
const MOST_POINTS: usize = 1 << 18;

struct Inputs<'a> {
    sets: &'a Sets,
    sources: Input,
    targets: Option<Input>,
    indices: &'a Option<PathBuf>,
    nearest: Option<u64>,
    /// A previous rotation or a viewpoint for each set.
    guides: &'a Option<PathBuf>,
    viewpoint: Option<&'a [f64]>,
    scale: bool,
}

pub fn fit(args: &Fit) -> Result<()> {
    let (sets, targets) = (&args.sets, Some(open_points(&args.target, &args.sets)?));
    let (sources, indices, guides) =
        (open_points(&sets.files.input, sets)?, &args.indices, &args.previous);
    Inputs {
        sets,
        sources,
        targets,
        indices,
        nearest: None,
        guides,
        viewpoint: None,
        scale: args.scale,
    }
    .run()
}

pub fn fit_plane(args: &FitPlane) -> Result<()> {
    let FitPlane { sets, neighbours: indices, nearest, viewpoint, viewpoints: guides } = args;
    let (sources, viewpoint) = (open_points(&sets.files.input, sets)?, viewpoint.as_deref());
    Inputs {
        sets,
        sources,
        targets: None,
        indices,
        nearest: *nearest,
        guides,
        viewpoint,
        scale: false,
    }
    .run()
}

fn open_points(path: &Path, Sets { columns, .. }: &Sets) -> Result<Input> {
    let mut input = Input::open(
        path,
        &Columns { columns: columns.columns.clone(), are_points: true, ..*columns },
    )?;
    input.check_header()?;
    input.named(input.outline.vectors())?;
    input.origin.holds_more = true;
    Ok(input)
}

fn whole(input: &mut Input) -> Result<Vec<u32>> {
    let mut all = Vec::new();
    while all.len() < input.numbers() as usize {
        let numbers = input.read_exactly((input.numbers() as usize - all.len()).min(1 << 16))?;
        all.extend(whole_numbers(&input.name, numbers.into_iter())?);
    }
    Ok(all)
}

fn described(input: &Input) -> (&str, &[u64]) {
    (&input.name, &input.outline.shape)
}

/// A table has only two dimensions, so its weights may also be a column, or have their sets in one list.
fn shape_of_weights(weights: &Input, cells: &[u64], points: u64) -> Result<Vec<u64>> {
    let (own, wanted) = (&weights.outline.shape, [cells, &[points]].concat());
    if own.last() == Some(&points)
        && points::broadcast(own, &wanted).is_some_and(|both| both == wanted)
    {
        return Ok(own.clone());
    }
    weights.check_shape(cells, &[points])?;
    let holds_all = |first: &usize| wanted[*first..].iter().product::<u64>() == weights.numbers();
    Ok(wanted[(0..wanted.len()).rfind(holds_all).unwrap_or(0)..].into())
}

impl Inputs<'_> {
    fn run(mut self) -> Result<()> {
        let sets = self.sets;
        let (cells, points, size) =
            points::cells(described(&self.sources), self.targets.as_ref().map(described))?;
        self.targets.iter().try_for_each(|targets| targets.check_order_of(&self.sources))?;
        let beside = |path: &Option<PathBuf>, rows| {
            path.as_ref()
                .map(|path| Input::beside_rows(path, &sets.columns, rows, false))
                .transpose()
        };
        let (mut indices, mut lengths) =
            (beside(self.indices, Some(points))?, beside(&sets.lengths, None)?);
        let weights = sets
            .weights
            .as_ref()
            .map(|path| Input::beside_rows(path, &sets.columns, Some(points), true))
            .transpose()?;
        let weights_shape =
            weights.as_ref().map(|it| shape_of_weights(it, &cells, points)).transpose()?;
        let selection = match self.nearest {
            Some(count) => points::nearest(
                &self.sources.read_in_turn::<f64>(self.sources.numbers() as usize)?,
                &self.sources.outline.shape,
                count,
            )?,
            None => Selection {
                indices: indices
                    .as_mut()
                    .map(|it| anyhow::Ok((whole(it)?, it.outline.shape.clone())))
                    .transpose()?,
                lengths: lengths.as_mut().map(whole).transpose()?,
            },
        };
        let request = Request {
            lists: [
                Some(described(&self.sources)),
                self.targets.as_ref().map(described),
                weights.as_ref().map(|it| &*it.name).zip(weights_shape.as_deref()),
            ],
            selection,
            scale: self.scale,
            is_double: sets.precision.map(|precision| precision == Precision::F64),
            device: &sets.files.device,
        };
        let plan =
            request.plan(self.targets.iter().chain([&self.sources]).all(Input::is_single))?;
        let guides = beside(self.guides, Some(plan.count() as u64))?;
        guides.iter().try_for_each(|it| {
            it.check_items(&plan.leading, &[size; 2][usize::from(plan.is_plane)..], false)
        })?;
        ensure!(
            self.viewpoint.is_none_or(|it| it.len() == plan.size),
            "the viewpoint must be {size} finite numbers"
        );

        let inputs = [&self.targets, &indices, &lengths, &weights, &guides]
            .into_iter()
            .flatten()
            .chain([&self.sources]);
        let outputs = points::fields(plan.is_plane, plan.size)
            .iter()
            .map(|(name, shape, _)| Array::new(name, shape))
            .collect();
        let scalar = plan.kernel(false, false)?.signature().outputs()[0].scalar();
        let writer = Writer::create(
            &sets.files.output,
            &plan.leading,
            scalar,
            outputs,
            &Vec::from_iter(inputs.map(|it| &it.origin)),
        )?;
        let stream = if plan.is_double { stream::<f64> } else { stream::<f32> };
        stream(
            sets,
            &plan,
            [Some(self.sources), self.targets, weights],
            (guides, self.viewpoint),
            writer,
        )
    }
}

/// The rows of a list that were read last.
struct Window<T> {
    input: Input,
    held: Range<usize>,
    ready: Vec<T>,
    wide: Vec<f64>,
}

impl<T: Float> Window<T> {
    fn show(&mut self, wanted: Range<usize>) -> Result<Numbers<'_, T>> {
        let is_ready = self.input.is_single() || size_of::<T>() == 8;
        if wanted.start < self.held.start || self.held.end < wanted.end {
            self.input.seek(wanted.start as u64)?;
            (self.held, self.ready, self.wide) = (wanted.clone(), Vec::new(), Vec::new());
            if is_ready {
                self.ready = self.input.read_in_turn(wanted.len())?;
            } else {
                self.wide = self.input.read_in_turn(wanted.len())?;
            }
        }
        let part = wanted.start - self.held.start..wanted.end - self.held.start;
        Ok(if is_ready {
            Numbers::Ready(&self.ready[part])
        } else {
            Numbers::Wide(&self.wide[part])
        })
    }
}

fn stream<T: Float>(
    sets: &Sets,
    plan: &Plan,
    lists: [Option<Input>; 3],
    (mut guides, viewpoint): (Option<Input>, Option<&[f64]>),
    mut writer: Writer,
) -> Result<()> {
    let kernel = plan.kernel(lists[2].is_some(), guides.is_some() || viewpoint.is_some())?;
    let mut windows = lists.map(|list| {
        list.map(|input| Window::<T> { input, held: 0..0, ready: Vec::new(), wide: Vec::new() })
    });
    let (mut run, mut undefined) =
        (Run::start(&sets.files, &kernel, plan.count() as u64)?, Tally::default());
    for piece in plan.pieces(MOST_SETS, MOST_POINTS) {
        let (count, mut lists) = (piece.sets.len(), [None; 3]);
        for (at, (window, length)) in windows.iter_mut().zip(plan.row_lengths()).enumerate() {
            lists[at] = window
                .as_mut()
                .map(|it| it.show(piece.rows[at].start * length..piece.rows[at].end * length))
                .transpose()?;
        }
        let guides = guides.as_mut().map(|it| {
            it.read_in_turn::<f64>(count * plan.size.pow(if plan.is_plane { 1 } else { 2 }))
        });
        let guides = guides.transpose()?.or(viewpoint.map(|point| point.repeat(count)));
        let (arrays, mut records) = (
            Arrays { lists, guides: guides.as_deref() },
            vec![T::zeroed(); count * plan.numbers()],
        );
        plan.run(&kernel, &piece, &arrays, (&mut records, &mut undefined), |job| run.process(job))
            .map_err(|error| match error.downcast() {
                Ok(Refusal { index, cause }) => anyhow::anyhow!("set {index}: {cause}"),
                Err(other) => other,
            })?;
        let columns = Vec::from_iter(points::fields(plan.is_plane, plan.size).iter().map(
            |(_, shape, first)| {
                let place = |at: usize| {
                    first
                        + if shape.len() == 2 { at / plan.size + 4 * (at % plan.size) } else { at }
                };
                let places = Vec::from_iter((0..shape.iter().product()).map(place));
                Vec::from_iter(
                    records
                        .chunks(plan.numbers())
                        .flat_map(|record| places.iter().map(|&at| record[at])),
                )
            },
        ));
        writer
            .append(&Vec::from_iter(columns.iter().map(|column| bytemuck::cast_slice(column))))?;
    }
    let summary = run.finish(["set", "sets"])?;
    writer.commit()?;
    summary.tell(None);
    if let Some(warning) = plan.warning(undefined) {
        note!("warning: {}", warning.at(&format!("set {}", warning.tally.first)));
    }
    Ok(())
}
