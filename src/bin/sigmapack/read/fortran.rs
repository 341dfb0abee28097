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
            (&source).take((run.len() * size) as u64).read_to_end(&mut bytes)?;
        }
        let extent = Vec::from_iter(ranges.iter().map(|range| range.end - range.start));
        let mut within =
            offsets(&Vec::from_iter(extent.iter().map(|&n| 0..n)), &extent, &fortran, &c_order)
                .into_iter();
        for run in offsets(&ranges, shape, &c_order, &c_order).chunk_by(|a, b| a + 1 == *b) {
            let mut numbers = Vec::with_capacity(run.len() * size);
            for at in within.by_ref().take(run.len()) {
                numbers.extend_from_slice(
                    bytes.chunks(size).nth(at as usize).ok_or(io::ErrorKind::UnexpectedEof)?,
                );
            }
            target.seek(SeekFrom::Start(run[0] * size as u64))?;
            target.write_all(&numbers)?;
        }
    }
    target.rewind()?;
    Ok(target)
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
        starts
            .iter()
            .flat_map(|start| ranges[axis].clone().map(move |at| start + at * stride))
            .collect()
    })
}
