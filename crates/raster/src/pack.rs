//! From an array to a PNG. All that can be refused is found before the first byte is written.

use anyhow::{Result, bail, ensure};

use super::survey::Survey;
use super::writer::Writer;
use super::{Coding, Container, Flags, Image, PngLayout, Sink};
use sigmapack_arrays::directions::{align, narrowed, put_scalar_last};
use sigmapack_arrays::messages::{Refusal, Tally, Warning, show_number};
use sigmapack_arrays::packing::Losses;
use sigmapack_cpu::Job;

/// The values that are read at a time. They fill whole items and whole texels.
const PIECE: u64 = 3 << 17;

/// What height maps commonly write for a gap, within the terrain images' range.
const HEIGHT_MARKERS: [f32; 5] = [-9999.0, -9999.9, 32767.0, 65535.0, 99999.0];

/// An array, which is read more than once.
pub trait Values {
    /// Its dimensions.
    fn shape(&self) -> Vec<u64>;

    /// `count` of its values in C order, from number `first`.
    ///
    /// # Errors
    /// If they cannot be read.
    fn read(&mut self, first: u64, count: usize) -> Result<Vec<f64>>;
}

/// An array that is known to fit its layout. The index of a [`Refusal`] is that of a value.
pub struct Packer<'a> {
    /// What will be written.
    pub layout: PngLayout,
    container: Container,
    source: Source<'a>,
}

/// What a file lost of its array.
pub struct Packed {
    /// The largest error of any value but NaN.
    pub worst_error: f64,
    /// Of the format or the range that the user named.
    pub warnings: Vec<Warning>,
    /// Whether a value was clipped or lost, or is NaN in a format.
    pub is_lossy: bool,
    /// Whether a value that was not clipped is further from its code's than a step explains.
    pub is_faulty: bool,
}

/// The values, with no data as NaN or as the fill.
struct Source<'a> {
    values: &'a mut dyn Values,
    flags: &'a Flags,
    count: u64,
}

impl<'a> Packer<'a> {
    /// Settles the layout.
    ///
    /// # Errors
    /// If the flags do not go together; or if values would be lost, and no flag says that they may be.
    pub fn new(values: &'a mut dyn Values, flags: &'a Flags, container: Container) -> Result<Self> {
        container.check_image(flags.image)?;
        let shape = values.shape();
        let mut source = Source { count: super::count_values(&shape)?, values, flags };
        source.check_nodata()?;
        let mut layout = flags.for_array(&shape, || {
            let mut survey = Survey::new(&shape);
            source.each(|first, values| {
                survey.add(first, values);
                Ok(())
            })?;
            Ok(survey)
        })?;
        flags.check_order(&layout)?;
        container.check_size(&layout)?;
        layout.seed = flags.seed;
        match layout.coding {
            Coding::Formats(packing) if flags.format.is_none() => {
                let mut losses = Losses::new(packing, &shape);
                source.each(|first, values| {
                    losses.add(first, values);
                    Ok(())
                })?;
                losses.refuse("`--range auto` or ")?;
            }
            Coding::Directions(format) => source.each(|first, values| {
                narrowed(format, values)
                    .map(drop)
                    .map_err(|it| Refusal { index: first + it.index, ..it }.into())
            })?,
            Coding::Scaled(_) if layout.per_texel == 2 && layout.has_gaps => {
                source.each(check_whole_gaps)?
            }
            Coding::Heights => source.each(|first, values| {
                (first..)
                    .zip(values)
                    .try_for_each(|(at, &value)| check_height(layout.image, flags, at, value))
            })?,
            _ => {}
        }
        if layout.image == Image::Rgba {
            layout.uses_alpha = Some(source.uses_alpha(&layout)?);
        }
        Ok(Self { layout, container, source })
    }

    /// Writes the image. `run` runs each job, if the coding has a kernel.
    ///
    /// # Errors
    /// Those of the values, of the file and of `run`.
    pub fn write(
        mut self,
        file: Sink,
        mut run: impl FnMut(Job<'_>) -> Result<()>,
    ) -> Result<Packed> {
        let (layout, mut clipped) = (&self.layout, Tally::default());
        let mut losses = match layout.coding {
            Coding::Formats(packing) => Some(Losses::new(packing, &layout.shape)),
            _ => None,
        };
        let (mut writer, mut worst_error, mut is_faulty) =
            (Writer::new(file, layout, self.container)?, 0f64, false);
        let all = layout.texels() * layout.per_texel as u64;
        for first in (0..all).step_by(PIECE as usize) {
            let mut values = self.source.read(first, PIECE)?;
            let texels = layout.encode(
                &values,
                (
                    first / layout.per_texel as u64,
                    PIECE.min(all - first) as usize / layout.per_texel,
                ),
                &mut run,
            )?;
            writer.append(&texels)?;
            losses.iter_mut().for_each(|losses| losses.add(first, &values));
            let stored = layout.decode(&texels, |mut job| Ok(job.run_serial()?))?;
            if let Coding::Directions(format) = layout.coding {
                align(format, &mut values, &stored);
            }
            for (at, (&value, stored)) in (first..).zip(values.iter().zip(stored)) {
                let error = (stored - value).abs();
                worst_error = worst_error.max(error);
                if let Some((range, allowed)) = layout.promise(at) {
                    clipped.add(at, !value.is_nan() && !range.contains(&value));
                    is_faulty |= stored.is_nan() != value.is_nan()
                        || (range.contains(&value) && error > allowed);
                }
            }
        }
        writer.finish(layout)?;
        let warnings = match &losses {
            Some(losses) => losses.warnings(),
            None => Vec::from_iter(layout.promise(clipped.first).and_then(|(range, _)| {
                let range = format!("the range is {:?} to {:?}", range.start(), range.end());
                clipped.warning(["value was clipped", "values were clipped"], range)
            })),
        };
        Ok(Packed {
            worst_error,
            is_lossy: !warnings.is_empty() || losses.is_some_and(|losses| losses.nan.count > 0),
            warnings,
            is_faulty,
        })
    }
}

impl Source<'_> {
    /// At most `count`, and none past the end.
    fn read(&mut self, first: u64, count: u64) -> Result<Vec<f64>> {
        let mut values = self
            .values
            .read(first.min(self.count), count.min(self.count.saturating_sub(first)) as usize)?;
        if self.flags.nodata.is_some() || self.flags.fill.is_some() {
            let gaps =
                values.iter_mut().filter(|value| value.is_nan() || self.flags.is_nodata(**value));
            gaps.for_each(|value| *value = self.flags.fill.unwrap_or(f64::NAN));
        }
        if self.flags.scalar_first {
            put_scalar_last(&mut values);
        }
        Ok(values)
    }

    fn each(&mut self, mut take: impl FnMut(u64, &[f64]) -> Result<()>) -> Result<()> {
        (0..self.count)
            .step_by(PIECE as usize)
            .try_for_each(|first| take(first, &self.read(first, PIECE)?))
    }

    /// Refuses a no-data value that is not there, where one is that prints like it.
    fn check_nodata(&mut self) -> Result<()> {
        let Some(nodata) = self.flags.nodata.filter(|nodata| nodata.abs() >= 1e6) else {
            return Ok(());
        };
        let mut alike = None;
        for first in (0..self.count).step_by(PIECE as usize) {
            let values = self.values.read(first, PIECE.min(self.count - first) as usize)?;
            if values.iter().any(|&value| self.flags.is_nodata(value)) {
                return Ok(());
            }
            alike = alike
                .or((first..).zip(values).find(|(_, value)| (value / nodata - 1.0).abs() < 0.005));
        }
        let Some((index, value)) = alike else { return Ok(()) };
        let (named, value) = (show_number(nodata), show_number(value));
        bail!(Refusal {
            index,
            cause: format!(
                "no value is {named}, but this one is {value}: name it with `--nodata {value}`"
            )
        })
    }

    /// Whether an image that lost its alpha would read wrongly. The first few values nearly always tell.
    fn uses_alpha(&mut self, layout: &PngLayout) -> Result<bool> {
        const GLANCE: u64 = 3 << 10;
        for first in (0..self.count).step_by(GLANCE as usize) {
            let values = self.read(first, GLANCE)?;
            let count = values.len() / layout.per_texel;
            let texels = layout.encode(
                &values[..count * layout.per_texel],
                (first / layout.per_texel as u64, count),
                |mut job| Ok(job.run_serial()?),
            )?;
            if texels.chunks_exact(4).any(|texel| texel[3] != u8::MAX) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// One alpha marks the gaps of both components.
fn check_whole_gaps(first: u64, values: &[f64]) -> Result<()> {
    let half = values.chunks_exact(2).position(|cell| cell[0].is_nan() != cell[1].is_nan());
    let Some(cell) = half else { return Ok(()) };
    let cause = "one component is missing, and rg8 would lose the other too: give `--fill`, or use `--image opaque`";
    bail!(Refusal { index: first + 2 * cell as u64, cause: cause.into() })
}

/// Maps draw every pixel of a terrain image as a height.
fn check_height(image: Image, flags: &Flags, index: u64, value: f64) -> Result<()> {
    let is_marker = flags.nodata.is_none()
        && flags.fill != Some(value)
        && HEIGHT_MARKERS.contains(&(value as f32));
    if image.heights().contains(&value) && !is_marker {
        return Ok(());
    }
    let (shown, (low, high)) = (show_number(value), image.heights().into_inner());
    let remedy = format!(
        "If it means no data, name it with `--nodata {shown}`, and a height for it with `--fill`"
    );
    ensure!(flags.fill != Some(value), "`--fill` must be from {low} to {high} for {image}");
    let cause = match value.is_nan() {
        true => format!(
            "{image} has no code for a gap, which a map would draw as a spike: name a height for it with `--fill`, or use `--image opaque`"
        ),
        false if is_marker => {
            format!("{shown} usually marks a gap. {remedy}. If it is a height, give `--nodata nan`")
        }
        false => {
            format!("{shown} is beyond the heights of {image}, which are {low} to {high}. {remedy}")
        }
    };
    bail!(Refusal { index, cause })
}
