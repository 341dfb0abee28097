//! `normalize` and `length`.

use anyhow::{Result, ensure};
use sigmapack::fixed::Method;
use sigmapack_arrays::messages::{counted, show_shape};
use sigmapack_arrays::vectors::{Plan, Speeds, Units};

use crate::args::{Normalize, Vectors};
use crate::read::Input;
use crate::run::Run;
use crate::write::{Array, Writer};

pub fn normalize(args: &Normalize) -> Result<()> {
    let Some(path) = &args.speeds else {
        return run(&args.vectors, Some((args.method, Speeds::All(args.speed))), None);
    };
    let speeds = Input::beside(path, &args.vectors.columns)?;
    run(
        &args.vectors,
        Some((args.method, Speeds::Each { are_raw: speeds.is_integer() })),
        Some(speeds),
    )
}

pub fn length(vectors: &Vectors) -> Result<()> {
    run(vectors, None, None)
}

fn run(
    args: &Vectors,
    normalize: Option<(Method, Speeds)>,
    mut speeds: Option<Input>,
) -> Result<()> {
    let (files, units) =
        (&args.files, Units::new(args.bits as i64, args.frac_bits.map(Into::into))?);
    let mut input = Input::open(&files.input, &args.columns)?;
    input.check_header()?;
    let (leading, size) = input.named(input.outline.vectors())?;
    speeds.iter().try_for_each(|speeds| check_speeds(speeds, &leading))?;
    let plan = Plan::new(size, input.is_integer(), units, normalize)?;
    let (port, count) = (plan.kernel.signature().outputs()[0], leading.iter().product());
    let origins = Vec::from_iter([&input].into_iter().chain(&speeds).map(|input| &input.origin));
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
        let (vectors, each) = (input.read_exactly(count * size)?, each.transpose()?);
        let results = plan.run(&vectors, each.as_deref(), files.verify, |job| run.process(job));
        writer.append(&[&input.locate(results, first, size)?])?;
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
