//! Puts an array that is in Fortran order into C order, a tile at a time.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

/// A tile has runs of about this many numbers in either order.
const RUN: u64 = 512;

/// From the array at the place where `source` stands, whose numbers have `size` bytes, to a nameless file.
pub fn to_c_order(mut source: File, shape: &[u64], size: usize) -> io::Result<File> {
    let (start, mut target) = (source.stream_position()?, tempfile::tempfile()?);
    let c_order = Vec::from_iter(0..shape.len());
    let fortran = Vec::from_iter(c_order.iter().rev().copied());
    let mut tile = vec![1; shape.len()];
    for order in [&c_order, &fortran] {
        let mut room = RUN;
        for &axis in order {
            tile[axis] = room.min(shape[axis]).max(tile[axis]);
            room = room.div_ceil(shape[axis]);
        }
    }
    // A few short last dimensions leave room for a longer first.
    let others: u64 = tile.iter().skip(1).product();
    if let Some(first) = tile.first_mut() {
        *first = (RUN * RUN / 8 / others).min(shape[0]).max(*first);
    }
    let tiles = Vec::from_iter(shape.iter().zip(&tile).map(|(all, each)| all.div_ceil(*each)));
    // The last tile's extent, and the place in it of each number in C order.
    let (mut extent, mut within) = (Vec::new(), vec![0]);
    for mut number in 0..tiles.iter().product() {
        let mut ranges = Vec::new();
        for axis in 0..shape.len() {
            let first = number % tiles[axis] * tile[axis];
            ranges.push(first..shape[axis].min(first + tile[axis]));
            number /= tiles[axis];
        }
        let mut bytes = Vec::new();
        for (first, length) in runs(&ranges, shape, &fortran) {
            source.seek(SeekFrom::Start(start + first * size as u64))?;
            let end = bytes.len();
            bytes.resize(end + length * size, 0);
            source.read_exact(&mut bytes[end..])?;
        }
        let own = Vec::from_iter(ranges.iter().map(|range| range.end - range.start));
        if own != extent {
            within = offsets(&Vec::from_iter(own.iter().map(|&n| 0..n)), &own, &fortran, &c_order);
            extent = own;
        }
        let pick = [picked::<1>, picked::<2>, picked::<4>, picked::<8>][size.ilog2() as usize];
        let mut numbers = &pick(&bytes, &within)[..];
        for (first, length) in runs(&ranges, shape, &c_order) {
            target.seek(SeekFrom::Start(first * size as u64))?;
            target.write_all(numbers.split_off(..length * size).unwrap_or_default())?;
        }
    }
    target.rewind()?;
    Ok(target)
}

/// The start and the length of each unbroken run of the numbers in `ranges`, in an array that is stored in this `order`.
fn runs(
    ranges: &[std::ops::Range<u64>],
    shape: &[u64],
    order: &[usize],
) -> impl Iterator<Item = (u64, usize)> + use<> {
    let (mut starts, mut length) = (ranges.to_vec(), 1);
    for &axis in order.iter().rev() {
        let own = ranges[axis].end - ranges[axis].start;
        (starts[axis].end, length) = (ranges[axis].start + 1, length * own as usize);
        if own < shape[axis] {
            break;
        }
    }
    offsets(&starts, shape, order, order).into_iter().map(move |start| (start, length))
}

fn picked<const SIZE: usize>(bytes: &[u8], places: &[u64]) -> Vec<u8> {
    let numbers = bytes.as_chunks::<SIZE>().0;
    Vec::from_iter(places.iter().map(|&at| numbers[at as usize])).into_flattened()
}

/// Where the numbers in `ranges` lie in an array that is `stored` in one order, as they are `visited` in
/// another. An order lists the axes, from the slowest.
fn offsets(
    ranges: &[std::ops::Range<u64>],
    shape: &[u64],
    stored: &[usize],
    visited: &[usize],
) -> Vec<u64> {
    visited.iter().fold(vec![0], |starts, &axis| {
        let stride: u64 = stored
            .iter()
            .rev()
            .take_while(|&&other| other != axis)
            .map(|&other| shape[other])
            .product();
        let mut all =
            Vec::with_capacity(starts.len() * (ranges[axis].end - ranges[axis].start) as usize);
        starts
            .iter()
            .for_each(|start| all.extend(ranges[axis].clone().map(|at| start + at * stride)));
        all
    })
}
