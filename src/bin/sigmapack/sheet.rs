//! How an array lies in a PNG, and the text chunk that says so.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sigmapack::codec::Packing;

use crate::read::{count_values, show_shape};

/// The text chunk's keyword.
pub const KEYWORD: &str = "sigmapack";
const VERSION: u32 = 1;

const MOST_TEXELS: u64 = 1 << 30;
const MOST_COLUMNS: u64 = 1 << 24;

/// The array's values fill the texels in order, two to each, and zeros fill the rest.
pub struct Sheet {
    pub width: u32,
    pub height: u32,
    pub shape: Vec<u64>,
    pub packing: Packing,
}

#[derive(Serialize, Deserialize)]
struct Chunk {
    version: u32,
    #[serde(default)]
    format: String,
    shape: Option<Vec<u64>>,
}

impl Sheet {
    /// A field of pairs keeps its own width and height. Any other array becomes a near square.
    pub fn for_shape(shape: &[u64], packing: Packing) -> Result<Self> {
        let (width, height) = match *shape {
            [height, width, 2] if height * width > 0 => (width, height),
            _ => {
                let texels = shape.iter().product::<u64>().div_ceil(2).max(1);
                let width = (texels - 1).isqrt() + 1;
                (width, texels.div_ceil(width))
            }
        };
        check_size(width, height)?;
        Ok(Self { width: width as u32, height: height as u32, shape: shape.into(), packing })
    }

    /// Without a `chunk`, the image is a field of pairs in `fallback`.
    pub fn for_image(
        width: u32,
        height: u32,
        chunk: Option<&str>,
        fallback: Packing,
    ) -> Result<Self> {
        let Some(text) = chunk else {
            let shape = vec![height.into(), width.into(), 2];
            return Ok(Self { width, height, shape, packing: fallback });
        };
        let damaged = || format!("its `{KEYWORD}` text chunk is damaged");
        let chunk: Chunk = serde_json::from_str(text).with_context(damaged)?;
        ensure!(
            chunk.version == VERSION,
            "it is in format version {}, and this sigmapack reads version {VERSION}",
            chunk.version
        );
        let shape = chunk.shape.with_context(damaged)?;
        count_values(&shape).with_context(damaged)?;
        let sheet = Self::for_shape(&shape, chunk.format.parse().with_context(damaged)?)?;
        ensure!(
            (sheet.width, sheet.height) == (width, height),
            "it is {width}x{height}, but shape {} was packed as {}x{}: was it cropped or resized?",
            show_shape(&shape),
            sheet.width,
            sheet.height
        );
        Ok(sheet)
    }

    pub fn chunk(&self) -> Result<String> {
        let (format, shape) = (self.packing.to_string(), Some(self.shape.clone()));
        Ok(serde_json::to_string(&Chunk { version: VERSION, format, shape })?)
    }

    pub fn texels(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    pub fn values(&self) -> u64 {
        self.shape.iter().product()
    }
}

pub fn check_size(width: u64, height: u64) -> Result<()> {
    ensure!(
        width <= MOST_COLUMNS && width.saturating_mul(height) <= MOST_TEXELS,
        "{width}x{height} texels is past the limit for a PNG: 2^30 in all, and 2^24 in a row"
    );
    Ok(())
}
