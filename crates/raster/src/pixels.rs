//! Texels from an image, however a lossless optimizer has stored them.

use std::io::{BufReader, Read, Seek, Write};

use anyhow::{Result, bail, ensure};
use tempfile::SpooledTempFile;

use super::picture::Picture;
use super::{Image, PngLayout};

/// A texel, and whether its pixel is transparent where that means a gap.
type Cell = ([u8; 4], bool);

type Cells = (Vec<[u8; 4]>, Vec<bool>);

/// A gap has the top code, whatever an optimizer has left under it.
const GRAY_GAP: Cell = ([u8::MAX, u8::MAX, 0, 0], true);

const TWO_BANDS: &str = "its alpha is a second band, and a gray16 image has one: save each by itself, or read two 8-bit bands with `--image rg8`";

/// Reads a row at a time.
pub(super) struct Pixels {
    pub picture: Picture,
    has_v_in_alpha: bool,
    /// Decoded pixels, of which the first `taken` have been read.
    ready: Cells,
    taken: usize,
    /// The upper half of a stacked image, which waits for the lower.
    high_bytes: BufReader<SpooledTempFile>,
    has_started: bool,
}

impl Pixels {
    pub fn new(
        picture: Picture,
        image: Image,
        is_described: bool,
        scratch: SpooledTempFile,
    ) -> Result<Self> {
        ensure!(
            !picture.is_16_bit || image == Image::Gray16,
            "it has 16-bit channels, but texels have 8-bit. If it is a height map, give `--image gray16` and its range"
        );
        let has_v_in_alpha = picture.has_two_bands && image == Image::Rg8 && !is_described;
        Ok(Self {
            picture,
            has_v_in_alpha,
            ready: Cells::default(),
            taken: 0,
            high_bytes: BufReader::new(scratch),
            has_started: false,
        })
    }

    /// The next `count` texels, and whether each is a gap for being transparent.
    pub fn read(&mut self, layout: &PngLayout, count: usize) -> Result<Cells> {
        if layout.is_stacked() && !std::mem::replace(&mut self.has_started, true) {
            for _ in 0..layout.height {
                let (texels, are_clear) = self.cells(layout.image, layout.width as usize)?;
                let bytes = texels
                    .into_iter()
                    .zip(are_clear)
                    .flat_map(|(texel, is_clear)| [texel[0], texel[1], is_clear.into()]);
                self.high_bytes.get_mut().write_all(&Vec::from_iter(bytes))?;
            }
            self.high_bytes.rewind()?;
        }
        let mut cells = self.cells(layout.image, count)?;
        if layout.is_stacked() {
            for (texel, is_clear) in cells.0.iter_mut().zip(&mut cells.1) {
                let mut high = [0; 3];
                self.high_bytes.read_exact(&mut high)?;
                (*texel, *is_clear) =
                    ([high[0], texel[0], high[1], texel[1]], *is_clear || high[2] != 0);
            }
        }
        Ok(cells)
    }

    fn cells(&mut self, image: Image, count: usize) -> Result<Cells> {
        let (mut texels, mut are_clear) = (Vec::with_capacity(count), Vec::with_capacity(count));
        while texels.len() < count {
            if self.taken == self.ready.0.len() {
                (self.ready, self.taken) = (self.decode(image)?, 0);
            }
            let end = self.ready.0.len().min(self.taken + count - texels.len());
            texels.extend_from_slice(&self.ready.0[self.taken..end]);
            are_clear.extend_from_slice(&self.ready.1[self.taken..end]);
            self.taken = end;
        }
        Ok((texels, are_clear))
    }

    fn decode(&mut self, image: Image) -> Result<Cells> {
        let (is_16_bit, has_v_in_alpha) = (self.picture.is_16_bit, self.has_v_in_alpha);
        let (rows, bytes) = self.picture.next_rows()?;
        // The commonest pixels have no gaps, and nothing that could be wrong.
        let plain = |fourth: u8| {
            Vec::from_iter(rows.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, fourth]))
        };
        let texels = match (bytes, image) {
            _ if is_16_bit => None,
            (4, Image::Rgba) => Some(rows.as_chunks().0.into()),
            (3, Image::TerrainRgb | Image::Terrarium) => Some(plain(0)),
            (3, Image::Opaque) => {
                Some(plain(0)).filter(|_| rows.iter().skip(2).step_by(3).all(|&blue| blue == 0))
            }
            (3, Image::Rgb24) => Some(plain(u8::MAX)),
            _ => None,
        };
        if let Some(texels) = texels {
            return Ok((texels, vec![false; rows.len() / bytes]));
        }
        let convert = |pixel: &[u8]| {
            let [r, g, b, a] = match *pixel {
                _ if is_16_bit => return gray16(pixel.as_chunks().0),
                [u, v] if has_v_in_alpha => [u, v, 0, u8::MAX],
                [_, 1..=254] if image == Image::Gray16 => bail!(TWO_BANDS),
                [gray, alpha] => [gray, gray, gray, alpha],
                [r, g, b] => [r, g, b, u8::MAX],
                _ => pixel.try_into()?,
            };
            let texel = match image {
                Image::Rgba => return Ok(([r, g, b, a], false)),
                Image::Gray16 if a == 0 => return Ok(GRAY_GAP),
                // The colour under a transparent pixel is anything. In a wind map, a faint one is a gap too.
                _ if a == 0 || (image == Image::Rg8 && a < u8::MAX) => return Ok(([0; 4], true)),
                Image::Rg8 => [r, g, 0, a],
                Image::Rgb24 => [r, g, b, u8::MAX],
                Image::TerrainRgb | Image::Terrarium => [r, g, b, 0],
                Image::Opaque if b == 0 => [r, g, 0, 0],
                // An optimizer keeps one byte if the two are always equal.
                Image::Gray16 if r == g && g == b => [r, g, 0, 0],
                _ => bail!("it has a pixel of ({r}, {g}, {b}), which no {image} image has"),
            };
            Ok((texel, false))
        };
        rows.chunks_exact(bytes).map(convert).collect()
    }
}

/// A pixel of 16-bit samples, which end with alpha. Painting programs save a grey as three equal ones.
fn gray16(samples: &[[u8; 2]]) -> Result<Cell> {
    match *samples {
        [.., [0, 0]] => Ok(GRAY_GAP),
        [_, alpha] if alpha != [u8::MAX; 2] => bail!(TWO_BANDS),
        [r, g, b, _] if r != g || g != b => bail!("it has colour, which no gray16 image has"),
        _ => Ok(([samples[0][0], samples[0][1], 0, 0], false)),
    }
}
