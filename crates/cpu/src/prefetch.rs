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
pub fn fetch_ahead(bytes: &[u8], distance: usize) {
    prefetch(bytes.as_ptr().addr() + distance);
}

/// Fetches the next block of some arrays, a little at each pause while this one is computed.
///
/// Left alone, a block's loads and stores come in one burst and memory idles between bursts.
#[derive(Default)]
pub struct Lookahead {
    /// Where each piece of the second block starts, and the bytes to the same piece of the next.
    /// Nothing is read through these, so one past an array's end is harmless.
    pieces: Vec<(usize, usize)>,
    blocks_done: usize,
    /// The pieces for each pause, if there are as many pauses as in the first block.
    share: usize,
    pauses: usize,
}

impl Lookahead {
    /// Takes each array with the bytes from one of its blocks to the next.
    pub(crate) fn new<'a>(arrays: impl Iterator<Item = (&'a [u8], usize)>) -> Self {
        let pieces = arrays.flat_map(|(bytes, size)| {
            (0..size)
                .step_by(PIECE_LINES * LINE_BYTES)
                .map(move |at| (bytes.as_ptr().addr() + size + at, size))
        });
        Self { pieces: pieces.collect(), ..Self::default() }
    }

    /// Moves on by a block.
    pub(crate) fn advance(&mut self) {
        let pauses = std::mem::take(&mut self.pauses).max(1);
        if self.share * pauses < self.pieces.len() {
            self.share = self.pieces.len().div_ceil(pauses);
        }
        self.blocks_done += 1;
    }

    #[inline(never)]
    pub(crate) fn pause(&mut self) {
        let done = self.pauses * self.share;
        self.pauses += 1;
        for &(start, size) in
            self.pieces.get(done..self.pieces.len().min(done + self.share)).unwrap_or_default()
        {
            for line in 0..PIECE_LINES {
                prefetch(start.wrapping_add(self.blocks_done * size + line * LINE_BYTES));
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
