//! From what a user asked for to a sheet, and back.

use anyhow::{Context, Result, bail, ensure};

use super::{Coding, Image, Sheet, show_shape};
use crate::codec::{Fit, Packing};

/// The command's flags and Python's keywords. Each list has one entry, or one for each component.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// With its rounding.
    pub format: Option<Packing>,
    /// RGBA, unless it is given.
    pub image: Option<Image>,
    /// Empty for `auto`.
    pub range: Option<Vec<[f64; 2]>>,
    /// Empty for as fine as the range allows.
    pub step: Vec<f64>,
    /// A value that means no data, as NaN does.
    pub nodata: Option<f64>,
}

/// What a fitted range must know of the data, at even and at odd places.
#[derive(Clone, Copy, Debug, Default)]
pub struct Survey {
    extents: [Option<[f64; 2]>; 2],
    has_nan: bool,
}

impl Survey {
    /// Takes in the next values, from an even place.
    pub fn add(&mut self, values: &[f64]) {
        for (at, &value) in values.iter().enumerate() {
            self.has_nan |= value.is_nan();
            if value.is_finite() {
                self.extents[at % 2] = join(self.extents[at % 2], Some([value; 2]));
            }
        }
    }
}

fn join(a: Option<[f64; 2]>, b: Option<[f64; 2]>) -> Option<[f64; 2]> {
    a.zip(b).map(|(a, b)| [a[0].min(b[0]), a[1].max(b[1])]).or(a).or(b)
}

impl Flags {
    /// Makes NaN of the no-data value, and tells whether there was any. A file of `f32` has it rounded.
    pub fn mark_nodata(&self, values: &mut [f64]) -> bool {
        let Some(nodata) = self.nodata else { return false };
        let missing = values.iter_mut().filter(|value| {
            **value == nodata
                || **value == f64::from(nodata as f32)
                || (nodata.is_nan() && value.is_nan())
        });
        missing.map(|value| *value = f64::NAN).count() > 0
    }

    /// The sheet for an array. `survey` is called if the data must be seen first.
    ///
    /// # Errors
    /// If the flags do not go together, or with the shape or the data.
    pub fn for_array(
        &self,
        shape: &[u64],
        survey: impl FnOnce() -> Result<Survey>,
    ) -> Result<Sheet> {
        let image = self.image.unwrap_or_default();
        let mut sheet = Sheet::new(shape, image, Coding::Heights)?;
        sheet.coding = match self.unfitted()? {
            Some(coding) => coding,
            None => {
                let components =
                    if sheet.per_texel == 2 && shape.last() == Some(&2) { 2 } else { 1 };
                ensure!(
                    self.components() <= components,
                    "shape {} has one component, so it takes one range and one step",
                    show_shape(shape)
                );
                let mut survey = survey()?;
                if components == 1 {
                    survey.extents = [join(survey.extents[0], survey.extents[1]); 2];
                }
                Coding::Fitted([self.fit(0, &survey)?, self.fit(1, &survey)?])
            }
        };
        Ok(sheet)
    }

    /// The sheet for an image of so many pixels, from these flags alone.
    pub(super) fn for_image(&self, width: u32, height: u32) -> Result<Sheet> {
        let (image, [width, height]) =
            (self.image.unwrap_or_default(), [width, height].map(u64::from));
        ensure!(
            self.unfitted()?.is_some()
                || self.range.as_ref().is_some_and(|range| !range.is_empty()),
            "it does not say what its codes mean: give its range, as LO:HI. 0:65535 gives the codes themselves"
        );
        let shape = match (image, self.components()) {
            (Image::Rgba, _) => vec![height, width, 2],
            (Image::Opaque, 2) if height % 2 == 1 => {
                bail!("two components are stacked in an even number of rows, and it has {height}")
            }
            (Image::Opaque, 2) => vec![height / 2, width, 2],
            _ => vec![height, width],
        };
        self.for_array(&shape, || Ok(Survey::default()))
    }

    fn components(&self) -> usize {
        self.range.as_ref().map_or(0, Vec::len).max(self.step.len())
    }

    /// The coding, unless it is a fitted range.
    fn unfitted(&self) -> Result<Option<Coding>> {
        let (image, has_range) =
            (self.image.unwrap_or_default(), self.range.is_some() || !self.step.is_empty());
        ensure!(
            self.components() <= 2,
            "a texel has two components, so it takes at most two ranges and two steps"
        );
        if image == Image::Rgba && !has_range && self.nodata.is_none() {
            return Ok(Some(Coding::Formats(self.format.unwrap_or_default())));
        }
        ensure!(
            self.format.is_none(),
            "a format and its rounding do not go with a range, a step, a no-data value or an image other than rgba, which fit the codes to the data"
        );
        ensure!(!(image.is_terrain() && has_range), "{image} has a range and a step of its own");
        Ok(image.is_terrain().then_some(Coding::Heights))
    }

    fn fit(&self, half: usize, survey: &Survey) -> Result<Fit> {
        let step = self.step.get(half).or(self.step.first()).copied();
        let fit = match self.range.as_ref().and_then(|range| range.get(half).or(range.first())) {
            Some(&[low, high]) => Fit::new(low, high)?,
            None => {
                let [low, high] = survey.extents[half].unwrap_or_default();
                // On a multiple of the step, so that values on that grid stay as they are.
                let multiple = |step: f64| {
                    // A quotient gives -25.7 where a product would give -25.700000000000003.
                    let steps = (low / step).floor();
                    if step < 1.0 { steps / step.recip() } else { steps * step }
                };
                let start = step.filter(|step| step.is_normal()).map_or(low, multiple).min(low);
                Fit::new(start, high).context(
                    "the data cannot be fitted: if an end of it means no data, name that value",
                )?
            }
        };
        let has_gaps = survey.has_nan || self.nodata.is_some();
        let Some(step) = step else { return Ok(if has_gaps { fit.with_nodata() } else { fit }) };
        let fit = fit.with_step(step)?;
        ensure!(
            !has_gaps || fit.has_nodata(),
            "steps of {step:?} leave no code for missing values: the step must be at least {:?}",
            fit.with_nodata().step()
        );
        Ok(fit)
    }
}

impl Sheet {
    /// The flags with which `unpack` reads its pixels, once an optimizer has stripped the text chunk.
    pub fn flags(&self) -> String {
        match self.coding {
            Coding::Formats(packing) => format!("--format {packing}"),
            Coding::Heights => format!("--image {}", self.image),
            Coding::Fitted(fits) => {
                let each = |text: fn(&Fit) -> String| {
                    Vec::from_iter(fits[..self.per_texel].iter().map(text)).join(",")
                };
                let range =
                    each(|fit| format!("{:?}:{:?}", fit.range().start(), fit.range().end()));
                format!(
                    "--image {} --range={range} --step {}",
                    self.image,
                    each(|fit| format!("{:?}", fit.step()))
                )
            }
        }
    }
}
