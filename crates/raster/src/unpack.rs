//! From a PNG to its array. What neither the file nor the flags say is refused, and never guessed.

use anyhow::{Result, bail, ensure};

use super::picture::Picture;
use super::pixels::Pixels;
use super::{Coding, Flags, Image, PngLayout, Stored};
use sigmapack_arrays::directions::{FormatName, put_scalar_first};
use sigmapack_cpu::Job;

/// No terrain is beyond these heights, on any planet that has been mapped.
const TERRAIN: std::ops::RangeInclusive<f64> = -20_000.0..=100_000.0;

/// Reads a piece at a time.
pub struct Unpacker {
    /// What it holds.
    pub layout: PngLayout,
    /// What follows from the flags that the user gave.
    pub warning: Option<String>,
    pixels: Pixels,
    flags: Flags,
    is_described: bool,
    /// The texels so far, and what they have shown.
    count: u64,
    checksum: crc32fast::Hasher,
    has_alpha: bool,
    has_top_code: bool,
    second_codes: Option<[u16; 2]>,
    /// The heights, and those that only the other terrain image makes sense of.
    heights: [u64; 2],
}

impl Unpacker {
    /// `flags` are for an image that does not describe itself. If it does, they must agree.
    ///
    /// # Errors
    /// If it is damaged, past the limits, not described, or not what the flags say.
    pub fn open(file: &Stored, flags: &Flags) -> Result<Self> {
        let mut picture = Picture::open(file)?;
        let text = picture.text.take();
        let layout = match &text {
            Some(text) => PngLayout::from_chunk(text, picture.size)?,
            None => undescribed(&picture, flags)?,
        };
        ensure!(flags.fill.is_none_or(f64::is_finite), "`--fill` must be a finite number");
        ensure!(
            text.is_none() || agree(flags, &layout),
            "the PNG says that it holds {}: leave out the options, which say otherwise",
            match layout.coding {
                Coding::Formats(packing) => packing.to_string(),
                _ => format!("`{}`", layout.flags()),
            }
        );
        flags.check_order(&layout)?;
        let pixels = Pixels::new(picture, layout.image, text.is_some(), file.scratch())?;
        let lacks_alpha = layout.image == Image::Rgba
            && !pixels.picture.has_alpha
            && layout.uses_alpha != Some(false);
        ensure!(!(lacks_alpha && layout.uses_alpha == Some(true)), LOST_ALPHA);
        ensure!(
            !lacks_alpha || flags.name_a_coding(),
            "it has no alpha, which holds the low byte of every second value. If an optimizer dropped that for being \
             255 throughout, say so with `--image rgba`"
        );
        let warning = "the PNG has no alpha, so the low byte of every second value is read as 255";
        Ok(Self {
            layout,
            warning: lacks_alpha.then(|| warning.into()),
            pixels,
            flags: flags.clone(),
            is_described: text.is_some(),
            count: 0,
            checksum: crc32fast::Hasher::new(),
            has_alpha: false,
            has_top_code: false,
            second_codes: None,
            heights: [0; 2],
        })
    }

    /// The values in the next `count` texels. `run` runs the job, if the coding has a kernel. If not,
    /// and they are to be `checked`, the inner error says that they would not pack to the same pixels.
    ///
    /// # Errors
    /// Those of `run`; or if it is damaged, or its pixels are not those of such an image.
    pub fn read(
        &mut self,
        count: usize,
        checked: bool,
        run: impl FnOnce(Job<'_>) -> Result<()>,
    ) -> Result<Result<Vec<f64>>> {
        let (texels, is_clear) = self.pixels.read(&self.layout, count)?;
        let mut values = self.layout.decode(texels.as_flattened(), run)?;
        if checked && let Err(failure) = self.layout.verify(&values, texels.as_flattened()) {
            return Ok(Err(failure));
        }
        let first = self.count * self.layout.per_texel as u64;
        self.take_in(&texels, &is_clear, &mut values);
        values
            .truncate(self.layout.values().saturating_sub(first).min(values.len() as u64) as usize);
        if self.flags.scalar_first {
            put_scalar_first(&mut values);
        }
        Ok(Ok(values))
    }

    /// The next `count` texels, and their values with any padding.
    pub(super) fn read_texels(
        &mut self,
        count: usize,
        run: impl FnOnce(Job<'_>) -> Result<()>,
    ) -> Result<(Vec<[u8; 4]>, Vec<f64>)> {
        let (texels, is_clear) = self.pixels.read(&self.layout, count)?;
        let mut values = self.layout.decode(texels.as_flattened(), run)?;
        self.take_in(&texels, &is_clear, &mut values);
        Ok((texels, values))
    }

    /// Marks or fills the gaps among the `values`, and notes what the texels show.
    fn take_in(&mut self, texels: &[[u8; 4]], is_clear: &[bool], values: &mut [f64]) {
        self.checksum.update(texels.as_flattened());
        self.count += texels.len() as u64;
        self.has_alpha |= texels.iter().fold(false, |any, texel| any | (texel[3] != u8::MAX));
        // Most pieces have no gap to mark, and no height to doubt.
        let is_plain_terrain = |&[r, ..]: &[u8; 4], value: &f64| (r != 0) & TERRAIN.contains(value);
        let is_terrain = !self.is_described
            && self.layout.image.is_terrain()
            && texels.iter().zip(&*values).fold(true, |all, (a, b)| all & is_plain_terrain(a, b));
        if (self.is_described || is_terrain)
            && self.flags.nodata.or(self.flags.fill).is_none()
            && !is_clear.contains(&true)
        {
            return self.heights[0] += u64::from(is_terrain) * texels.len() as u64;
        }
        let cells = values.chunks_exact_mut(self.layout.per_texel);
        for ((&texel, &is_clear), cell) in texels.iter().zip(is_clear).zip(cells) {
            // Terrarium's own mark of a gap. Older files of ours have heights there.
            let is_black =
                self.layout.image == Image::Terrarium && texel[0] == 0 && !self.is_described;
            for (half, value) in cell.iter_mut().enumerate() {
                if is_clear || is_black || self.is_nodata(half, *value) {
                    *value = f64::NAN;
                }
            }
            self.note(texel, cell, is_clear);
            cell.iter_mut()
                .filter(|value| value.is_nan())
                .for_each(|gap| *gap = self.flags.fill.unwrap_or(f64::NAN));
        }
    }

    /// Checks the checksums that follow the last row, and what only the whole image shows.
    ///
    /// # Errors
    /// If they are wrong, or the values cannot be trusted.
    pub fn finish(self) -> Result<()> {
        self.pixels.picture.finish()?;
        ensure!(self.has_alpha || self.layout.uses_alpha != Some(true), LOST_ALPHA);
        ensure!(
            self.layout.checksum.is_none_or(|right| right == self.checksum.finalize()),
            "its pixels have changed since it was packed, as they do if an optimizer clears the colour of transparent \
             ones: go back to the file that `pack` wrote. If you edited it on purpose, strip its metadata, and give \
             `{}`",
            self.layout.flags()
        );
        if self.is_described {
            return Ok(());
        }
        let (image, [heights, of_the_other]) = (self.layout.image, self.heights);
        ensure!(
            2 * of_the_other <= heights,
            "as {image} it has heights that no terrain has: read it with `--image {}`",
            image.other_terrain()
        );
        let (Coding::Fitted(fits), []) = (self.layout.coding, &self.flags.step[..]) else {
            return Ok(());
        };
        let steps = Vec::from_iter(
            fits[..self.layout.per_texel].iter().map(|fit| format!("{:?}", fit.step())),
        )
        .join(",");
        ensure!(
            image != Image::Rgba || self.second_codes.is_some_and(|[low, high]| low < high),
            "its blue and alpha never vary, so it may be an 8-bit wind map, with u in red and v in green, which \
             `--image rg8` reads, or have one code in a pixel, which `--image opaque` reads. If it does hold two 16-bit codes, say so with `--step {steps}`"
        );
        ensure!(
            !self.has_top_code || fits.iter().all(|fit| fit.step() == 1.0 || fit.has_nodata()),
            "it has one of the two top codes, and either may be the top of the range: give `--nodata nan` if the last is \
             kept for gaps, as `pack` keeps it, and otherwise `--step {steps}`"
        );
        Ok(())
    }

    fn is_nodata(&self, half: usize, value: f64) -> bool {
        let is_near = |nodata: f64| {
            self.layout.promise(half as u64).is_some_and(|(_, step)| (value - nodata).abs() < step)
        };
        self.flags.nodata.is_some_and(|nodata| self.flags.is_nodata(value) || is_near(nodata))
    }

    fn note(&mut self, texel @ [r, g, b, a]: [u8; 4], cell: &[f64], is_clear: bool) {
        if self.is_described || is_clear {
            return;
        }
        let second = u16::from_be_bytes([b, a]);
        let [low, high] = self.second_codes.unwrap_or([second; 2]);
        self.second_codes = Some([low.min(second), high.max(second)]);
        self.has_top_code |= texel
            .chunks(2)
            .zip(cell)
            .any(|(code, value)| code >= &[0xff, 0xfe][..] && !value.is_nan());
        if self.layout.image.is_terrain() && !cell[0].is_nan() {
            let other =
                self.layout.image.other_terrain().height_of(u32::from_be_bytes([0, r, g, b]));
            self.heights[0] += 1;
            self.heights[1] += u64::from(!TERRAIN.contains(&cell[0]) && TERRAIN.contains(&other));
        }
    }
}

const LOST_ALPHA: &str = "it has lost its alpha, which held the low byte of every second value: go back to the file \
    that `pack` wrote. `--image opaque` makes one that needs no alpha";

/// As `pack` does, it leaves the top code for gaps if there are any and no step says otherwise.
fn undescribed(picture: &Picture, flags: &Flags) -> Result<PngLayout> {
    let ranges = flags.range.as_deref().unwrap_or_default();
    // An optimizer may make a grey of ours, and the flags that `pack` printed have a step.
    if picture.is_gray && !picture.is_16_bit && !ranges.is_empty() && flags.step.is_empty() {
        match flags.image.unwrap_or_default() {
            Image::Rgba => bail!(
                "it is grey, so it holds no two 16-bit codes: read two 8-bit bands with `--image rg8`, and one with \
                 `--image gray16`"
            ),
            Image::Rg8 if !picture.has_two_bands => {
                bail!("it has one band, and a wind map has two: read it with `--image gray16`")
            }
            _ => {}
        }
    }
    let is_outside =
        |nodata: &f64| !ranges.iter().any(|&[low, high]| (low..=high).contains(nodata));
    let is_marked =
        picture.marks_the_top_code && ranges.iter().any(|[low, high]| high - low != 65535.0);
    let has_gaps = !ranges.is_empty()
        && flags.step.is_empty()
        && (is_marked || flags.nodata.is_some_and(|v| is_outside(&v)));
    let (width, height) = picture.size;
    Flags { nodata: has_gaps.then_some(f64::NAN), fill: None, ..flags.clone() }
        .for_image(width, height)
}

/// Whether each flag that was given says what the layout does.
fn agree(flags: &Flags, layout: &PngLayout) -> bool {
    let is_the_image = flags.image.is_none_or(|image| image == layout.image);
    let ranges = flags.range.as_deref().unwrap_or_default();
    is_the_image
        && match (layout.scales(), layout.coding) {
            (Some(scales), _) => {
                flags.format.is_none()
                    && ranges
                        .iter()
                        .cycle()
                        .zip(scales)
                        .all(|(&range, it)| range == [it.low, it.high])
                    && flags.step.iter().cycle().zip(scales).all(|(&step, it)| it.step == step)
            }
            (None, coding) => {
                let is_the_format = |named| match named {
                    FormatName::Pairs(formats) => {
                        matches!(coding, Coding::Formats(own) if own.formats() == formats)
                    }
                    FormatName::Direction(format) => coding == Coding::Directions(format),
                };
                flags.range.is_none()
                    && flags.step.is_empty()
                    && flags.format.is_none_or(is_the_format)
            }
        }
}
