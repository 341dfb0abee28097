//! Copies items between their view and a tight row of them. The order of their numbers is kept.

use crate::kernel::placement::Placement;

/// From `count` items at the start of `spread`.
pub(super) fn gather(placement: &Placement, count: usize, spread: &[u8], tight: &mut [u8]) {
    let strides = [placement.stride, placement.port.bytes()];
    for (index, run) in placement.runs().enumerate() {
        copy(run.len(), count, strides, &spread[run.start..], &mut tight[index * run.len()..]);
    }
}

/// To `count` items at the start of `spread`, whose other bytes are left alone.
pub(super) fn scatter(placement: &Placement, count: usize, tight: &[u8], spread: &mut [u8]) {
    let strides = [placement.port.bytes(), placement.stride];
    for (index, run) in placement.runs().enumerate() {
        copy(run.len(), count, strides, &tight[index * run.len()..], &mut spread[run.start..]);
    }
}

/// A length that is known when compiling takes a few moves, where any other takes a call.
fn copy(length: usize, count: usize, strides: [usize; 2], from: &[u8], to: &mut [u8]) {
    match length {
        _ if strides == [length; 2] => {
            to[..count * length].copy_from_slice(&from[..count * length])
        }
        2 => copy_each(2, count, strides, from, to),
        4 => copy_each(4, count, strides, from, to),
        6 => copy_each(6, count, strides, from, to),
        8 => copy_each(8, count, strides, from, to),
        _ => copy_each(length, count, strides, from, to),
    }
}

#[inline(always)]
fn copy_each(length: usize, count: usize, strides: [usize; 2], from: &[u8], to: &mut [u8]) {
    let Some(last) = count.checked_sub(1) else { return };
    // The last item may end before its stride does.
    let (from, last_from) = from.split_at(last * strides[0]);
    let (to, last_to) = to.split_at_mut(last * strides[1]);
    for (from, to) in from.chunks_exact(strides[0]).zip(to.chunks_exact_mut(strides[1])) {
        to[..length].copy_from_slice(&from[..length]);
    }
    last_to[..length].copy_from_slice(&last_from[..length]);
}
