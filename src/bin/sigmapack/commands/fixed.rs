//! `normalize`, `length` and `move-toward`.

use std::path::Path;

use anyhow::{Result, ensure};
use sigmapack_arrays::messages::{counted, show_shape};
use sigmapack_arrays::vectors::{Plan, Speeds, Units, Work};

use crate::args::{Columns, MoveToward, Normalize, Vectors};
use crate::read::Input;
use crate::run::Run;
use crate::write::{Array, Writer};

pub fn normalize(args: &Normalize) -> Result<()> {
    let (speeds, each) = open_speeds(args.speed, args.speeds.as_deref(), &args.vectors.columns)?;
    run(&args.vectors, Work::Normalize(args.method, speeds), None, each)
}

pub fn length(vectors: &Vectors) -> Result<()> {
    run(vectors, Work::Length, None, None)
}

pub fn move_toward(args: &MoveToward) -> Result<()> {
    let (columns, speed) = (&args.vectors.columns, args.speed.unwrap_or_default());
    let (speeds, each) = open_speeds(speed, args.speeds.as_deref(), columns)?;
    let mut targets = Input::open(&args.targets, columns)?;
    targets.check_header()?;
    targets.origin.holds_more = true;
    run(&args.vectors, Work::MoveToward(targets.is_integer(), speeds), Some(targets), each)
}

fn open_speeds(
    one: f64,
    path: Option<&Path>,
    columns: &Columns,
) -> Result<(Speeds, Option<Input>)> {
    let each = path.map(|path| Input::beside(path, columns)).transpose()?;
    Ok((
        each.as_ref().map_or(Speeds::All(one), |it| Speeds::Each { are_raw: it.is_integer() }),
        each,
    ))
}

fn run(
    args: &Vectors,
    work: Work,
    mut targets: Option<Input>,
    mut speeds: Option<Input>,
) -> Result<()> {
    let (files, units) =
        (&args.files, Units::new(args.bits as i64, args.frac_bits.map(Into::into))?);
    let mut input = Input::open(&files.input, &args.columns)?;
    input.check_header()?;
    let (leading, size) = input.named(input.outline.vectors())?;
    speeds.iter().try_for_each(|speeds| check_speeds(speeds, &leading))?;
    if let Some(targets) = &targets {
        targets.check_items(&leading, &[size as u64], false)?;
        targets.check_order_of(&input)?;
    }
    let plan = Plan::new(size, input.is_integer(), units, work)?;
    let (port, count) = (plan.kernel.signature().outputs()[0], leading.iter().product());
    let origins = Vec::from_iter(
        [&input].into_iter().chain(&targets).chain(&speeds).map(|input| &input.origin),
    );
    let arrays = vec![Array::new(port.name(), port.shape())];
    let mut writer = Writer::create(&files.output, &leading, plan.scalar(), arrays, &origins)?;

    let mut run = if plan.uses_the_kernel() {
        Run::start(files, &plan.kernel, count)
    } else {
        Run::on_cpu(files, count)
    }?;
    let mut first = 0;
    for count in run.batches() {
        let each = speeds.as_mut().map(|speeds| {
            let raw = plan.raw_speeds(&speeds.read_exactly(count)?);
            speeds.locate(raw.map_err(Into::into), first, 1)
        });
        let goals = targets.as_mut().map(|targets| {
            let raw = plan.raw_vectors::<f64>(&targets.read_in_turn(count * size)?);
            targets.locate(raw.map_err(Into::into), first, size)
        });
        let (vectors, goals, each) =
            (input.read_exactly(count * size)?, goals.transpose()?, each.transpose()?);
        let (given, mut results) = (
            (&vectors[..], goals.as_deref(), each.as_deref()),
            vec![0; count * plan.result_bytes()],
        );
        input.locate(
            plan.run::<f64>(given, &mut results, files.verify, |job| run.process(job)),
            first,
            size,
        )?;
        writer.append(&[&results])?;
        first += count as u64;
    }
    let summary = run.finish(["vector", "vectors"])?;
    writer.commit()?;
    summary.tell(
        (files.verify && !plan.uses_the_kernel())
            .then(|| "verified: exact arithmetic decided each result".into()),
    );
    Ok(())
}

/// Speeds have the vectors' leading shape, or are a flat list. Dimensions of one do not count.
fn check_speeds(speeds: &Input, leading: &[u64]) -> Result<()> {
    let squeeze = |shape: &[u64]| shape.iter().copied().filter(|&n| n != 1).collect::<Vec<_>>();
    let (shape, count) = (squeeze(&speeds.outline.shape), leading.iter().product::<u64>());
    ensure!(
        shape == squeeze(leading) || shape == [count],
        "{} has shape {}, but must hold one speed for each of the {}: shape {}",
        speeds.name,
        show_shape(&speeds.outline.shape),
        counted(count, ["vector", "vectors"]),
        show_shape(leading)
    );
    Ok(())
}
