//! The length of a vector, correctly rounded. It is unsigned, so that it always fits.

use super::raw::{WHOLE, narrow, widen};

/// The twin, as a loop that the compiler turns into lanes. An `f64` leaves two candidates, n and
/// n + 1, whose midpoint's square is n² + n + ¼.
#[inline(always)]
pub(super) fn lengths<const N: usize, const BYTES: usize>(vectors: &[u8], lengths: &mut [u8]) {
    let vectors = vectors.as_chunks::<BYTES>().0.as_chunks::<N>().0;
    for (vector, length) in vectors.iter().zip(lengths.as_chunks_mut::<BYTES>().0) {
        let (mut rough, mut square) = (0.0, 0);
        for component in vector {
            let component = widen(component);
            rough += f64::from(component) * f64::from(component);
            square += (i64::from(component) * i64::from(component)) as u64;
        }
        let n = u64::from((rough.sqrt() - 0.5 + WHOLE).to_bits() as u32);
        narrow(n as u32 + u32::from(n * n + n < square), length);
    }
}
