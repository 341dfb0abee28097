//! Copies items between their view and a tight row of them. The order of their numbers is kept.

use super::part::Part;

/// From `count` items of a port, starting with number `first`.
pub(super) fn gather(part: &Part<'_>, port: usize, first: usize, count: usize, tight: &mut [u8]) {
    let placement = part.kernel.placements[port];
    let (length, strides) = (placement.run_bytes(), [placement.stride, placement.bytes()]);
    for (index, run) in placement.runs().enumerate() {
        copy(
            length,
            count,
            strides,
            part.at(part.column(port, run), first),
            &mut tight[index * length..],
        );
    }
}

/// To the same, whose other bytes are left alone.
pub(super) fn scatter(part: &mut Part<'_>, port: usize, first: usize, count: usize, tight: &[u8]) {
    let placement = part.kernel.placements[port];
    let (length, strides) = (placement.run_bytes(), [placement.bytes(), placement.stride]);
    for (index, run) in placement.runs().enumerate() {
        copy(
            length,
            count,
            strides,
            &tight[index * length..],
            part.at_mut(part.column(port, run), first),
        );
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
