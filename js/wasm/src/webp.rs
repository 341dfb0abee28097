//! Lossless WebP.

use std::io::Cursor;

use image_webp::WebPDecoder;

use crate::{answer, resize};

/// From the file in slot 1 to RGBA pixels in slot 2. Gives their width.
#[unsafe(no_mangle)]
extern "C" fn decode() -> isize {
    answer(|[_, file, pixels, ..]| {
        let damaged = |_| "it is a damaged WebP";
        let mut decoder = WebPDecoder::new(Cursor::new(&file[..])).map_err(damaged)?;
        if decoder.is_lossy() || decoder.is_animated() {
            return Err(
                "it is a lossy WebP or an animated one: get it as a PNG or a lossless WebP".into(),
            );
        }
        let (width, height) = decoder.dimensions();
        let (count, channels) =
            (width as usize * height as usize, 3 + usize::from(decoder.has_alpha()));
        resize(pixels, 4 * count)?;
        decoder.read_image(&mut pixels[..channels * count]).map_err(damaged)?;
        for at in (0..count).rev().filter(|_| channels == 3) {
            pixels.copy_within(3 * at..3 * at + 3, 4 * at);
            pixels[4 * at + 3] = u8::MAX;
        }
        Ok(width as usize)
    })
}
