//! Asks for memory ahead of its use.

const LINE_BYTES: usize = 64;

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
    /// Where each array's next block starts, and its size. Nothing is read through these, so one
    /// past an array's end is harmless.
    blocks: Vec<(usize, usize)>,
}

impl Lookahead {
    /// Takes each array with the bytes from one of its blocks to the next.
    pub fn new<'a>(arrays: impl Iterator<Item = (&'a [u8], usize)>) -> Self {
        let blocks = arrays.map(|(bytes, size)| (bytes.as_ptr().addr() + size, size)).collect();
        Self { blocks }
    }

    /// Moves on by a block.
    #[inline(always)]
    pub fn advance(&mut self) {
        for (start, size) in &mut self.blocks {
            *start += *size;
        }
    }

    /// Asks for one of the next block's equal `parts`.
    #[inline(always)]
    pub fn fetch(&self, part: usize, parts: usize) {
        for &(start, size) in &self.blocks {
            let mut address = start + size / parts * part;
            let end = address + size / parts;
            while address < end {
                prefetch(address);
                address += LINE_BYTES;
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
