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
pub(crate) struct Lookahead([Array; 4]);

/// Addresses, which are never read through. One past the array's end is harmless.
#[derive(Clone, Copy, Default)]
struct Array {
    next_block: usize,
    block_bytes: usize,
}

impl Lookahead {
    /// For up to four arrays, each with the bytes from one of its blocks to the next.
    pub fn new<'a>(arrays: impl Iterator<Item = (&'a [u8], usize)>) -> Self {
        let mut all = [Array::default(); 4];
        for (array, (bytes, block_bytes)) in all.iter_mut().zip(arrays) {
            *array = Array { next_block: bytes.as_ptr().addr() + block_bytes, block_bytes };
        }
        Self(all)
    }

    /// Moves on by a block.
    #[inline(always)]
    pub fn advance(&mut self) {
        for array in &mut self.0 {
            array.next_block += array.block_bytes;
        }
    }

    /// Asks for one of the next block's equal `parts`.
    #[inline(always)]
    pub fn fetch(&self, part: usize, parts: usize) {
        for array in &self.0 {
            let bytes = array.block_bytes / parts;
            for line in 0..bytes.div_ceil(LINE_BYTES) {
                prefetch(array.next_block + part * bytes + line * LINE_BYTES);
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
