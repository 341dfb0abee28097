//! `normalize`.

use anyhow::{Context, Result, bail, ensure};
use sigmapack::fixed::Speed;
use sigmapack::loss::{Spoiled, TURN_DEGREES};
use sigmapack::{Job, Kernel};

use crate::args::Normalize;
use crate::read::{Input, show_shape};
use crate::run::{Run, warn};
use crate::write::{Array, Element, Writer};

pub fn run(args: &Normalize) -> Result<()> {
    let (files, real) = (&args.files, Units { frac_bits: args.frac_bits });
    let mut input = Input::open(&files.input)?;
    let (leading, size) = match &input.shape[..] {
        [leading @ .., size @ (2 | 3)] => (leading.to_vec(), *size as usize),
        shape => bail!(
            "{} has shape {}, but must be (..., 2) or (..., 3)",
            input.name,
            show_shape(shape)
        ),
    };
    let mut speeds = args.speeds.as_deref().map(Input::open).transpose()?;
    let speed = match &speeds {
        Some(speeds) => check_speeds(speeds, &leading).map(|()| Speed::Each)?,
        None => Speed::All(real.speed(args.speed)?),
    };
    let kernel = match size {
        2 => Kernel::normalize_vec2(args.method, speed),
        _ => Kernel::normalize_vec3(args.method, speed)?,
    };
    let element = if input.is_integer() { Element::I16 } else { Element::F32 };
    let array = Array::of(&kernel.signature().outputs()[0]);
    let origins: Vec<_> = [&input].into_iter().chain(&speeds).map(|input| &input.origin).collect();
    let mut writer = Writer::create(&files.output, &leading, element, vec![array], &origins)?;
    if !input.is_integer() && speeds.as_ref().is_some_and(Input::is_integer) && args.frac_bits > 0 {
        note!(
            "warning: the vectors are in real units, but the speeds are integers, which are raw: \
             {} means 1. If they are in real units too, save them as floats",
            real.one()
        );
    }

    let mut run = Run::start(files, &kernel, leading.iter().product())?;
    let [mut spoiled, mut stopped] = [Spoiled::default(); 2];
    for count in run.batches() {
        let vectors = real.read(&mut input, count, size, &mut spoiled)?;
        let each =
            speeds.as_mut().map(|speeds| real.read(speeds, count, 1, &mut stopped)).transpose()?;
        let mut results = vec![0i16; count * size];
        let job = each.iter().fold(Job::new(&kernel).read(&vectors), |job, each| job.read(each));
        run.process(job.write(&mut results))?;
        if input.is_integer() {
            writer.append(&[bytemuck::cast_slice(&results)])?;
        } else {
            let floats: Vec<_> = results.iter().map(|&raw| real.value(raw) as f32).collect();
            writer.append(&[bytemuck::cast_slice(&floats)])?;
        }
    }
    run.finish("vectors")?;

    let remedy = format!(
        "the input is rounded to steps of {} first, so scale it up or raise --frac-bits",
        real.value(1)
    );
    let place = |index| input.row(index * size as u64, size);
    warn(
        spoiled.zeroed,
        ["vector was rounded to zero", "vectors were rounded to zero"],
        place,
        &remedy,
    );
    let turned = ["vector was", "vectors were"]
        .map(|what| format!("{what} turned by over {TURN_DEGREES} degrees"));
    warn(spoiled.turned, [&turned[0], &turned[1]], place, &remedy);
    if let Some(speeds) = &speeds {
        let what = ["speed was rounded to zero", "speeds were rounded to zero"];
        warn(stopped.zeroed, what, |index| speeds.row(index, 1), "raise --frac-bits");
    }
    writer.commit()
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

/// A Q format.
#[derive(Clone, Copy)]
struct Units {
    frac_bits: u8,
}

impl Units {
    fn one(self) -> f64 {
        f64::from(1u32 << self.frac_bits)
    }

    fn value(self, raw: i16) -> f64 {
        f64::from(raw) / self.one()
    }

    fn raw(self, value: f64) -> Result<i16> {
        let raw = (value * self.one()).round_ties_even();
        ensure!(
            (i16::MIN.into()..=i16::MAX.into()).contains(&raw),
            "{value} does not fit 16 bits, whose range is {} to {}{}",
            self.value(i16::MIN),
            self.value(i16::MAX),
            if self.frac_bits > 0 {
                format!(" with --frac-bits {}", self.frac_bits)
            } else {
                String::new()
            }
        );
        Ok(raw as i16)
    }

    fn speed(self, speed: f64) -> Result<i16> {
        let raw = self.raw(speed).context("--speed")?;
        if self.value(raw) != speed {
            note!("note: --speed {speed} is rounded to {}", self.value(raw));
        }
        Ok(raw)
    }

    /// The next `count` rows of `size`: raw if the file holds integers, and otherwise converted.
    fn read(
        self,
        input: &mut Input,
        count: usize,
        size: usize,
        spoiled: &mut Spoiled,
    ) -> Result<Vec<i16>> {
        let units = if input.is_integer() { Self { frac_bits: 0 } } else { self };
        let (start, values) = (input.position(), input.read_exactly(count * size)?);
        let convert = |(at, value)| units.raw(value).with_context(|| input.place(at, size));
        let raw = (start..).zip(values.iter().copied()).map(convert).collect::<Result<Vec<_>>>()?;
        if !input.is_integer() {
            spoiled.add(size, start / size as u64, &values, &raw);
        }
        Ok(raw)
    }
}
