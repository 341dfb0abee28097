//! From what a user asked for to a layout, and back.

use anyhow::{Result, bail, ensure};

use super::survey::Survey;
use super::{Coding, Image, PngLayout, Scale};
use sigmapack_arrays::directions::{FormatName, check_scalar_first};
use sigmapack_arrays::header::Header;
use sigmapack_arrays::messages::{show_number, show_shape};
use sigmapack_arrays::shapes::MOST_COMPONENTS;
use sigmapack_gpu::codec::{Fit, Packing, Rounding};

/// The command's flags and Python's keywords. Each list has one entry, or one for each component.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub format: Option<FormatName>,
    /// For a format.
    pub rounding: Option<Rounding>,
    /// For stochastic rounding, of a format or of a range.
    pub seed: Option<u32>,
    /// RGBA, unless it is given.
    pub image: Option<Image>,
    /// Empty for `auto`.
    pub range: Option<Vec<[f64; 2]>>,
    /// Empty for as fine as the range allows.
    pub step: Vec<f64>,
    /// A value that means no data, as NaN does.
    pub nodata: Option<f64>,
    /// What stands in for no data.
    pub fill: Option<f64>,
    /// Whether the array's quaternions are w, x, y, z. The codes are the same either way.
    pub scalar_first: bool,
}

impl Flags {
    /// Whether `value` is the one for no data. A file of `f32` has that rounded.
    pub(super) fn is_nodata(&self, value: f64) -> bool {
        self.nodata.is_some_and(|nodata| value == nodata || value == f64::from(nodata as f32))
    }

    /// Refuses a table whose header shows that its columns cannot share the range that they would.
    ///
    /// # Errors
    /// If it does, or the flags do not go together.
    pub fn check_header(&self, header: Option<&Header>) -> Result<()> {
        if let (Some(FormatName::Direction(_)), Some(header)) = (self.format, header) {
            return header.check_quaternion(self.scalar_first);
        }
        let is_shared = |header: &&Header| header.names.len() > 2 && self.is_automatic();
        let is_fitted = self.unfitted()?.is_none();
        header.filter(is_shared).filter(|_| is_fitted).map_or(Ok(()), Header::check_alike)
    }

    /// Refuses an order of quaternions for an image that has none.
    pub(super) fn check_order(&self, layout: &PngLayout) -> Result<()> {
        let format =
            if let Coding::Directions(format) = layout.coding { Some(format) } else { None };
        check_scalar_first(self.scalar_first, format)
    }

    /// Whether any says how codes are to be read.
    pub(super) fn name_a_coding(&self) -> bool {
        self.format.is_some() || self.image.is_some() || self.has_range()
    }

    /// Whether the data is to give the range.
    pub(super) fn is_automatic(&self) -> bool {
        self.range.as_ref().is_none_or(Vec::is_empty)
    }

    fn has_range(&self) -> bool {
        self.range.is_some() || !self.step.is_empty()
    }

    /// The layout for an array. `survey` is called if the data must be seen first.
    pub(super) fn for_array(
        &self,
        shape: &[u64],
        survey: impl FnOnce() -> Result<Survey>,
    ) -> Result<PngLayout> {
        if let Some(Coding::Directions(format)) = self.unfitted()? {
            return PngLayout::of_directions(shape, format);
        }
        if let Some(coding) = self.unfitted()? {
            return PngLayout::new(shape, self.image.unwrap_or_default(), coding);
        }
        let image =
            self.image.unwrap_or(if is_a_grid(shape) { Image::Opaque } else { Image::Rgba });
        let mut layout = PngLayout::new(shape, image, Coding::Heights)?;
        let is_pairs = layout.per_texel == 2 && shape.last() == Some(&2);
        ensure!(
            is_pairs || self.components() < 2,
            "shape {} has one component, so it takes one range and one step",
            show_shape(shape)
        );
        let survey = survey()?;
        let fit = |half: usize| self.fit(half, &survey, is_pairs.then_some(half));
        let scale = |half: usize, top| self.scale(half, &survey, is_pairs.then_some(half), top);
        layout.coding = match layout.image.scaled_up_to() {
            Some(top) => Coding::Scaled([scale(0, top)?, scale(1, top)?]),
            None => Coding::Fitted([fit(0)?, fit(1)?]),
        };
        let may_be_a_table = self.image.is_none_or(|image| image == Image::Rgba);
        if self.is_automatic() && self.step.is_empty() && may_be_a_table && !is_pairs {
            survey.check_columns()?;
        }
        layout.has_gaps = survey.gaps.count > 0;
        Ok(layout)
    }

    /// The layout for an image of so many pixels, from these flags alone.
    pub(super) fn for_image(&self, width: u32, height: u32) -> Result<PngLayout> {
        let (image, [width, height]) =
            (self.image.unwrap_or_default(), [width, height].map(u64::from));
        ensure!(
            self.format.is_some() || image != Image::Rgba || self.has_range(),
            "it does not say what its pixels mean. If `pack` wrote it, give the options that were printed then, such \
             as `--format e4m11`. For a terrain tile, give `--image terrarium` or `--image terrain-rgb`, and for an 8-bit \
             wind map, `--image rg8` and its ranges"
        );
        ensure!(
            self.unfitted()?.is_some() || !self.is_automatic(),
            "it does not say what its codes mean: give its range, as `--range LO:HI`. 0:{} gives the codes themselves",
            image.scaled_up_to().unwrap_or(0xffff)
        );
        if let Some(FormatName::Direction(format)) = self.format {
            let (bytes, numbers) = (format.bytes() as u64, format.numbers() as u64);
            ensure!((4 * width).is_multiple_of(bytes), "its rows do not hold whole {format} codes");
            return PngLayout::of_directions(&[height, 4 * width / bytes, numbers], format);
        }
        let shape = match (image, self.components()) {
            (Image::Rgba | Image::Rg8, _) => vec![height, width, 2],
            (Image::Opaque, 2) if height % 2 == 1 => {
                bail!("two components are stacked in an even number of rows, and it has {height}")
            }
            (Image::Opaque, 2) => vec![height / 2, width, 2],
            _ => vec![height, width],
        };
        let mut step = self.step.clone();
        if let ([], Some(ranges), None) = (&step[..], &self.range, image.scaled_up_to()) {
            // Other people spread a range over every code, but for any that is kept for gaps.
            for &[low, high] in ranges {
                let fit = Fit::new(low, high)?;
                step.push(if self.nodata.is_some() { fit.with_nodata() } else { fit }.step());
            }
        }
        Self { image: Some(image), step, ..self.clone() }
            .for_array(&shape, || Ok(Survey::new(&shape)))
    }

    fn components(&self) -> usize {
        self.range.as_ref().map_or(0, Vec::len).max(self.step.len())
    }

    /// The coding, unless it is a fitted range.
    pub(super) fn unfitted(&self) -> Result<Option<Coding>> {
        let image = self.image.unwrap_or_default();
        ensure!(
            self.components() <= 2,
            "a texel has two components, so it takes at most two ranges and two steps"
        );
        ensure!(self.fill.is_none_or(f64::is_finite), "`--fill` must be a finite number");
        let is_named = self.format.is_some() || self.rounding.is_some();
        if image == Image::Rgba
            && !self.has_range()
            && (self.nodata.is_none() || (is_named && self.fill.is_some()))
        {
            let [first, second] = match self.format {
                Some(FormatName::Direction(format)) => {
                    let is_plain =
                        self.rounding.is_none() && self.seed.is_none() && self.fill.is_none();
                    ensure!(
                        is_plain,
                        "{format} takes the nearest code, and has no rounding or fill"
                    );
                    return Ok(Some(Coding::Directions(format)));
                }
                Some(FormatName::Pairs(formats)) => formats,
                None => Default::default(),
            };
            return Ok(Some(Coding::Formats(
                Packing::mixed(first, second).with_rounding(self.rounding.unwrap_or_default()),
            )));
        }
        ensure!(
            !is_named,
            "a format and its rounding do not go with a range, a step, a no-data value or an image other than rgba, which fit the codes to the data"
        );
        ensure!(
            !(image.is_terrain() && self.has_range()),
            "{image} has a range and a step of its own"
        );
        ensure!(!(image.is_terrain() && self.seed.is_some()), "{image} has a rounding of its own");
        Ok(image.is_terrain().then_some(Coding::Heights))
    }

    /// The range of one half of a texel, as a fit over every code, and its step if that is named.
    fn range_and_step(
        &self,
        half: usize,
        survey: &Survey,
        component: Option<usize>,
    ) -> Result<(Fit, Option<f64>)> {
        let step = self.step.get(half).or(self.step.first()).copied();
        let fit = match self.range.as_ref().and_then(|range| range.get(half).or(range.first())) {
            Some(&[low, high]) => Fit::new(low, high)?,
            None => automatic_fit(survey, component, step, self.image.unwrap_or_default())?,
        };
        Ok((fit, step))
    }

    fn scale(
        &self,
        half: usize,
        survey: &Survey,
        component: Option<usize>,
        top: u32,
    ) -> Result<Scale> {
        let (fit, step) = self.range_and_step(half, survey, component)?;
        Scale::new(fit.range(), step, top)
    }

    fn fit(&self, half: usize, survey: &Survey, component: Option<usize>) -> Result<Fit> {
        let (fit, step) = self.range_and_step(half, survey, component)?;
        let has_gaps = survey.gaps.count > 0 || (self.nodata.is_some() && self.fill.is_none());
        let Some(step) = step else {
            return match self.is_automatic() {
                true => Ok(if has_gaps { fit.with_nodata() } else { fit }),
                false => named_fit(fit, survey.ends(component).range(), survey.gaps.count > 0),
            };
        };
        let fit = fit.with_step(step).or_else(|error| match self.is_automatic() {
            true => survey.ends(component).check_for_strays(Image::Rgba).and(Err(error.into())),
            false => Err(error.into()),
        })?;
        ensure!(
            !has_gaps || fit.has_nodata(),
            "steps of {step:?} leave no code for missing values: the step must be at least {:?}",
            fit.with_nodata().step()
        );
        Ok(fit)
    }
}

/// Whether it is one value for each cell of (H, W). A narrow table that no texture could hold is not.
fn is_a_grid(shape: &[u64]) -> bool {
    const LONGEST_SIDE: u64 = 1 << 14;
    let (&[height, width] | &[height, width, 1] | &[1, height, width]) = shape else {
        return false;
    };
    let (short, long) = (height.min(width), height.max(width));
    shape.last() != Some(&2)
        && short > 0
        && (long <= LONGEST_SIDE || short > MOST_COMPONENTS as u64)
}

/// A named range has one step, with gaps or without, so that its tiles agree. It leaves the top code for
/// gaps, unless it was named for a round step over every code, as 0:65535 is.
fn named_fit(whole: Fit, data: Option<[f64; 2]>, has_gaps: bool) -> Result<Fit> {
    let (step, (low, high)) = (whole.step(), whole.range().into_inner());
    let rounded = [format!("{step:.3e}").parse()?, step.log2().round().exp2()];
    if low == high || rounded.iter().all(|round| (step / round - 1.0).abs() > 1e-12) {
        return Ok(whole.with_nodata());
    }
    if !has_gaps {
        return Ok(whole);
    }
    ensure!(
        data.is_none_or(|[_, highest]| whole.encode(highest) < u16::MAX),
        "{low:?}:{high:?} takes every code in steps of {step:?}, and the data has both gaps and the top code: name a \
         wider range for all tiles, or give `--fill`"
    );
    // Half a step short, the range keeps every value that has a lower code than the top one.
    Ok(Fit::new(low, high - 0.500_001 * step)?.with_step(step)?)
}

fn automatic_fit(
    survey: &Survey,
    component: Option<usize>,
    step: Option<f64>,
    image: Image,
) -> Result<Fit> {
    let ends = survey.ends(component);
    survey.check_finite()?;
    if step.is_none() {
        ends.check_for_strays(image)?;
    }
    let [low, high] = ends.range().unwrap_or_default();
    // On a multiple of the step, so that values on that grid stay as they are.
    let multiple = |step: f64| {
        // A quotient gives -25.7 where a product would give -25.700000000000003.
        let steps = (low / step).floor();
        if step < 1.0 { steps / step.recip() } else { steps * step }
    };
    let start = step.filter(|step| step.is_normal()).map_or(low, multiple).min(low);
    let data = format!("the data runs from {} to {}", show_number(low), show_number(high));
    let Ok(fit) = Fit::new(start, high) else {
        bail!(
            "{data}, and a range must be within ±1e37: rescale it, or if an end means no data, name that with `--nodata`"
        );
    };
    ensure!(
        step.is_some() || low == high || high - low > 1024.0 * fit.step(),
        "{data}, and no step is finer than {:.0e}: rescale it",
        fit.step()
    );
    Ok(fit)
}

impl PngLayout {
    /// The flags with which `unpack` reads its pixels, once an optimizer has stripped the text chunk.
    pub fn flags(&self) -> String {
        match self.coding {
            Coding::Formats(packing) => format!("--format {packing}"),
            Coding::Directions(format) => format!("--format {format}"),
            Coding::Heights => format!("--image {}", self.image),
            Coding::Fitted(_) | Coding::Scaled(_) => {
                let scales = self.scales().into_iter().flatten().take(self.per_texel);
                let each =
                    |text: fn(Scale) -> String| Vec::from_iter(scales.clone().map(text)).join(",");
                let range = each(|scale| format!("{:?}:{:?}", scale.low, scale.high));
                let step = each(|scale| format!("{:?}", scale.step));
                format!("--image {} --range={range} --step {step}", self.image)
            }
        }
    }
}
