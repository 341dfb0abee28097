//! Raw numbers of either width, told apart by the length of their bytes.

use bytemuck::pod_read_unaligned as read;

/// In a sum with this, a smaller `f64` is rounded to a whole number, which is left in the low bits.
pub(super) const WHOLE: f64 = (3u64 << 51) as f64;

#[inline(always)]
pub fn widen(bytes: &[u8]) -> i32 {
    if bytes.len() == 2 { read::<i16>(bytes).into() } else { read(bytes) }
}

#[inline(always)]
pub fn narrow(number: u32, bytes: &mut [u8]) {
    match bytes.len() {
        2 => bytes.copy_from_slice(&(number as u16).to_ne_bytes()),
        _ => bytes.copy_from_slice(&number.to_ne_bytes()),
    }
}

/// The `N` numbers that fill `bytes`.
#[inline(always)]
pub fn vector<const N: usize>(bytes: &[u8]) -> [i32; N] {
    let width = bytes.len() / N;
    std::array::from_fn(|i| widen(&bytes[width * i..][..width]))
}
