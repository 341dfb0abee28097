//! The text chunk with which a PNG describes itself.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::survey::Survey;
use super::{Coding, Flags, Image, PngLayout};
use sigmapack_arrays::messages::show_shape;
use sigmapack_gpu::codec::Format;

pub(super) const KEYWORD: &str = "sigmapack";

/// Version 1 is RGBA, in the first five formats. Version 3 has directions, rg8 and rgb24, and all else
/// is version 2. An older reader refuses a version that it does not know.
const NEWEST: u32 = 3;

#[derive(Default, Serialize, Deserialize)]
struct Chunk {
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<String>,
    shape: Option<Vec<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<Vec<[f64; 2]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<Vec<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uses_alpha: Option<bool>,
    /// Of the texels, in eight hexadecimal digits. A reader that does not know it loses only the check.
    crc32: Option<String>,
}

impl PngLayout {
    /// Its length does not depend on the `checksum`.
    pub(super) fn chunk(&self, checksum: u32) -> Result<String> {
        let mut chunk = Chunk {
            version: 2,
            shape: Some(self.shape.clone()),
            uses_alpha: self.uses_alpha,
            crc32: Some(format!("{checksum:08x}")),
            ..Chunk::default()
        };
        match self.coding {
            Coding::Formats(packing) => {
                chunk.format = Some(packing.to_string());
                chunk.version = if packing.formats().contains(&Format::Snorm16) { 2 } else { 1 };
            }
            Coding::Directions(format) => {
                (chunk.version, chunk.format) = (3, Some(format.to_string()))
            }
            Coding::Heights | Coding::Fitted(_) | Coding::Scaled(_) => {
                chunk.image = Some(self.image.to_string())
            }
        }
        if let Some(scales) = self.scales() {
            let scales = &scales[..if scales[0] == scales[1] { 1 } else { 2 }];
            chunk.version = if self.image.scaled_up_to().is_some() { 3 } else { 2 };
            chunk.range = Some(scales.iter().map(|scale| [scale.low, scale.high]).collect());
            chunk.step = Some(scales.iter().map(|scale| scale.step).collect());
        }
        Ok(serde_json::to_string(&chunk)?)
    }

    /// For an image of so many `pixels`.
    pub(super) fn from_chunk(text: &str, pixels: (u32, u32)) -> Result<Self> {
        let damaged = || format!("its `{KEYWORD}` text chunk is damaged");
        let version =
            serde_json::from_str::<serde_json::Value>(text).with_context(damaged)?["version"]
                .as_u64()
                .with_context(damaged)?;
        ensure!(
            (1..=NEWEST.into()).contains(&version),
            "it is in format version {version}, and this sigmapack reads up to version {NEWEST}"
        );
        let layout = serde_json::from_str(text)
            .map_err(Into::into)
            .and_then(Chunk::layout)
            .with_context(damaged)?;
        ensure!(
            layout.pixels() == pixels,
            "it is {}x{}, but shape {} was packed as {}x{}: was it cropped or resized?",
            pixels.0,
            pixels.1,
            show_shape(&layout.shape),
            layout.pixels().0,
            layout.pixels().1
        );
        Ok(layout)
    }
}

impl Chunk {
    fn layout(self) -> Result<PngLayout> {
        let image: Option<Image> = self.image.map(|name| name.parse()).transpose()?;
        let has_range = self.range.as_ref().is_some_and(|range| !range.is_empty());
        ensure!(
            self.format.is_some() || has_range || image.is_some_and(Image::is_terrain),
            "it has no format and no range"
        );
        let format = self.format.map(|names| names.parse()).transpose()?;
        let flags = Flags {
            format,
            image: Some(image.unwrap_or_default()),
            range: self.range,
            step: self.step.unwrap_or_default(),
            ..Flags::default()
        };
        let shape = self.shape.context("it has no shape")?;
        let layout = flags.for_array(&shape, || Ok(Survey::new(&shape)))?;
        Ok(PngLayout {
            uses_alpha: self.uses_alpha.filter(|_| layout.image == Image::Rgba),
            checksum: self.crc32.map(|digits| u32::from_str_radix(&digits, 16)).transpose()?,
            ..layout
        })
    }
}
