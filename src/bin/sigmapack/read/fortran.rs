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
    for mut number in 0..tiles.iter().product() {
        let mut ranges = Vec::new();
        for axis in 0..shape.len() {
            let first = number % tiles[axis] * tile[axis];
            ranges.push(first..shape[axis].min(first + tile[axis]));
            number /= tiles[axis];
        }
        let mut bytes = Vec::new();
        for run in offsets(&ranges, shape, &fortran, &fortran).chunk_by(|a, b| a + 1 == *b) {
            source.seek(SeekFrom::Start(start + run[0] * size as u64))?;
            let end = bytes.len();
            bytes.resize(end + run.len() * size, 0);
            source.read_exact(&mut bytes[end..])?;
        }
        let extent = Vec::from_iter(ranges.iter().map(|range| range.end - range.start));
        let within =
            offsets(&Vec::from_iter(extent.iter().map(|&n| 0..n)), &extent, &fortran, &c_order);
        let mut numbers = &[picked::<1>, picked::<2>, picked::<4>, picked::<8>]
            [size.ilog2() as usize](&bytes, &within)[..];
        for run in offsets(&ranges, shape, &c_order, &c_order).chunk_by(|a, b| a + 1 == *b) {
            target.seek(SeekFrom::Start(run[0] * size as u64))?;
            target.write_all(numbers.split_off(..run.len() * size).unwrap_or_default())?;
        }
    }
    target.rewind()?;
    Ok(target)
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
