//! `normalize` and `length`.

use anyhow::{Result, bail, ensure};
use sigmapack::internal::catalogue::{length_kernel, normalize_kernel};
use sigmapack::internal::loss::{Spoiled, TURN_DEGREES};
use sigmapack::{Job, Kernel};

use super::units::Units;
use crate::args::{Files, Normalize, QFormat};
use crate::read::{Input, show_shape};
use crate::run::Run;
use crate::tell::warn;
use crate::write::{Array, Writer};

/// An input, as vectors of `size`.
struct Vectors {
    input: Input,
    leading: Vec<u64>,
    size: usize,
    units: Units,
}

pub fn normalize(args: &Normalize) -> Result<()> {
    let vectors = Vectors::open(&args.files, &args.format)?;
    let (units, speeds) = (vectors.units, args.speeds.as_deref().map(Input::open).transpose()?);
    let shared = match &speeds {
        Some(speeds) => check_speeds(speeds, &vectors.leading).map(|()| None)?,
        None => Some(units.speed(args.speed)?),
    };
    let kernel = normalize_kernel(vectors.size, units.bits, args.method, shared)?;
    if !vectors.input.is_integer()
        && speeds.as_ref().is_some_and(Input::is_integer)
        && units.one() > 1.0
    {
        note!(
            "warning: the vectors are in real units, but the speeds are integers, which are raw: \
             {} means 1. If they are in real units too, save them as floats",
            units.one()
        );
    }
    vectors.run(&args.files, &kernel, speeds)
}

pub fn length(files: &Files, format: &QFormat) -> Result<()> {
    let vectors = Vectors::open(files, format)?;
    let kernel = length_kernel(vectors.size, vectors.units.bits);
    vectors.run(files, &kernel, None)
}

impl Vectors {
    fn open(files: &Files, format: &QFormat) -> Result<Self> {
        let (units, input) = (Units::new(format)?, Input::open(&files.input)?);
        let [leading @ .., size @ (2 | 3)] = &input.shape[..] else {
            bail!(
                "{} has shape {}, but must be (..., 2) or (..., 3)",
                input.name,
                show_shape(&input.shape)
            );
        };
        Ok(Self { leading: leading.into(), size: *size as usize, input, units })
    }

    /// The results are raw if the input is, and otherwise floats that hold them exactly.
    fn run(self, files: &Files, kernel: &Kernel, mut speeds: Option<Input>) -> Result<()> {
        let Self { mut input, leading, size, units } = self;
        let port = &kernel.signature().outputs()[0];
        let raw = port.scalar();
        let scalar = if input.is_integer() { raw } else { units.float() };
        let origins: Vec<_> =
            [&input].into_iter().chain(&speeds).map(|input| &input.origin).collect();
        let mut writer =
            Writer::create(&files.output, &leading, scalar, vec![Array::of(port)], &origins)?;

        let mut run = Run::start(files, kernel, leading.iter().product())?;
        let [mut spoiled, mut stopped] = [Spoiled::default(); 2];
        for count in run.batches() {
            let vectors = units.read(&mut input, count, size, &mut spoiled)?;
            let each = speeds
                .as_mut()
                .map(|speeds| units.read(speeds, count, 1, &mut stopped))
                .transpose()?;
            let mut results = vec![0u8; count * kernel.output_sizes()[0]];
            let job = each.iter().fold(Job::new(kernel).read(&vectors), |job, each| job.read(each));
            run.process(job.write(&mut results))?;
            if !input.is_integer() {
                results = units.floats(raw, &results);
            }
            writer.append(&[&results])?;
        }
        run.finish("vectors")?;

        let step = units.one().recip();
        let remedy = format!(
            "the input is rounded to steps of {step} first, so scale it up or raise --frac-bits"
        );
        let place = |index| input.row(index * size as u64, size);
        warn(
            spoiled.zeroed,
            ["vector was rounded to zero", "vectors were rounded to zero"],
            place,
            &remedy,
        );
        // A length has no direction to lose.
        if !port.shape().is_empty() {
            let turned = ["vector was", "vectors were"]
                .map(|what| format!("{what} turned by over {TURN_DEGREES} degrees"));
            warn(spoiled.turned, [&turned[0], &turned[1]], place, &remedy);
        }
        if let Some(speeds) = &speeds {
            let what = ["speed was rounded to zero", "speeds were rounded to zero"];
            warn(stopped.zeroed, what, |index| speeds.row(index, 1), "raise --frac-bits");
        }
        writer.commit()
    }
}

/// Speeds have the vectors' leading shape, or are a flat list. Dimensions of one do not count.
fn check_speeds(speeds: &Input, leading: &[u64]) -> Result<()> {
    let squeeze = |shape: &[u64]| shape.iter().copied().filter(|&n| n != 1).collect::<Vec<_>>();
    let (shape, count) = (squeeze(&speeds.shape), leading.iter().product::<u64>());
    ensure!(
        shape == squeeze(leading) || shape == [count],
        "{} has shape {}, but must hold one speed for each of the {count} vectors: shape {}",
        speeds.name,
        show_shape(&speeds.shape),
        show_shape(leading)
    );
    Ok(())
}
