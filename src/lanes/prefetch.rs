//! Asks for memory ahead of its use.

const LINE_BYTES: usize = 64;

/// What one word of each item of a block takes.
const PIECE_LINES: usize = 4;

/// Asks for the bytes that a loop over slices of this length will reach in a while.
#[inline(always)]
pub(crate) fn fetch_beyond(bytes: &[u8]) {
    const STEPS_AHEAD: usize = 48;
    for line in 0..bytes.len().div_ceil(LINE_BYTES) {
        prefetch(bytes.as_ptr().addr() + STEPS_AHEAD * bytes.len() + line * LINE_BYTES);
    }
}

/// Asks for the line that lies `distance` bytes past the start of `bytes`.
#[inline(always)]
pub(crate) fn fetch_ahead(bytes: &[u8], distance: usize) {
    prefetch(bytes.as_ptr().addr() + distance);
}

/// Fetches the next block of some arrays, a little at a time, while this one is computed.
///
/// Left alone, a block's loads and stores come in one burst and memory idles between bursts.
pub(crate) struct Lookahead {
    /// Where each piece of the first block starts, and the bytes to the same piece of the next.
    /// Nothing is read through these, so one past an array's end is harmless.
    pieces: Vec<(usize, usize)>,
    next_block: usize,
}

impl Lookahead {
    /// Takes each array with the bytes from one of its blocks to the next.
    pub fn new<'a>(arrays: impl Iterator<Item = (&'a [u8], usize)>) -> Self {
        let pieces = arrays.flat_map(|(bytes, size)| {
            (0..size)
                .step_by(PIECE_LINES * LINE_BYTES)
                .map(move |at| (bytes.as_ptr().addr() + at, size))
        });
        Self { pieces: pieces.collect(), next_block: 1 }
    }

    /// Moves on by a block.
    #[inline(always)]
    pub fn advance(&mut self) {
        self.next_block += 1;
    }

    /// Asks for one of the next block's equal `parts`.
    #[inline(always)]
    pub fn fetch(&self, part: usize, parts: usize) {
        let count = self.pieces.len();
        for &(start, size) in &self.pieces[count * part / parts..count * (part + 1) / parts] {
            for line in 0..PIECE_LINES {
                prefetch(start.wrapping_add(size * self.next_block + line * LINE_BYTES));
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch(address: usize) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    fearless_simd::kernel!(
        #[inline(always)]
        fn hint(_sse2: Sse2, address: usize) {
            _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address));
        }
    );
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        hint(sse2, address);
    }
}

/// Other architectures have no stable hint.
#[cfg(not(target_arch = "x86_64"))]
fn prefetch(_: usize) {}
