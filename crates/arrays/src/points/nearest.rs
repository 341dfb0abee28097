//! The nearest neighbours of each point of a cloud.

use std::num::NonZero;

use anyhow::{Result, anyhow, bail, ensure};
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rayon::prelude::*;

use super::Selection;
use crate::matrices::Float;
use crate::messages::show_shape;

/// The `count` nearest to each point, with itself among them. A point that is not finite has none.
pub fn nearest<T: Float>(numbers: &[T], shape: &[u64], count: u64) -> Result<Selection> {
    let &[points, size @ (2 | 3)] = shape else {
        bail!(
            "`--nearest` takes one list of points, (m, 3) or (m, 2), and these have shape {}",
            show_shape(shape)
        );
    };
    ensure!(count >= size, "`--nearest` is {count}, and a normal needs at least {size} points");
    let count = count.min(points).max(1);
    ensure!(
        points.saturating_mul(count) < u32::MAX.into(),
        "there are 2^32 neighbours or more: split the cloud"
    );
    let point =
        |p: &[T]| [0, 1, 2].map(|axis| p.get(axis).map_or(0.0, |&number| number.into() + 0.0));
    let mut cloud = Vec::from_iter(
        numbers
            .chunks(size as usize)
            .map(point)
            .zip(0..)
            .filter(|(p, _)| p.iter().all(|it| it.is_finite())),
    );
    normalize_and_sort(&mut cloud);

    // The tree has each place once, since it could not split many points at one place.
    let repeats = Vec::from_iter(cloud.chunk_by(|(p, _), (q, _)| p == q));
    let places = Vec::from_iter(repeats.iter().map(|same| same[0].0));
    let mut indices = vec![u32::MAX; (points * count) as usize];
    if let Some(wanted) = NonZero::new(places.len().min(count as usize)) {
        let tree = ImmutableKdTree::<f64, 3>::new_from_slice(&places)
            .map_err(|error| anyhow!("cannot sort the points: {error:?}"))?;
        let mut rows = Vec::from_iter(indices.chunks_mut(count as usize).map(Some));
        let mut work = Vec::from_iter(
            cloud.iter().filter_map(|(place, index)| Some((place, rows[*index as usize].take()?))),
        );
        work.par_iter_mut().with_min_len(256).for_each(|(place, row)| {
            let found = tree.query(place).nearest_n::<SquaredEuclidean<f64>>(wanted).execute();
            let members = found.iter().flat_map(|near| repeats[near.item as usize]);
            row.iter_mut().zip(members).for_each(|(to, &(_, index))| *to = index);
        });
    }
    Ok(Selection { indices: Some((indices, vec![points, count])), lengths: None })
}

/// Scales by a power of two, so that no squared distance overflows. In Morton's order, one search warms the cache
/// for the next.
fn normalize_and_sort(cloud: &mut [([f64; 3], u32)]) {
    let largest =
        cloud.iter().flat_map(|(p, _)| p).fold(f64::MIN_POSITIVE, |most, it| most.max(it.abs()));
    let unit = f64::from_bits(largest.to_bits() >> 52 << 52);
    cloud.iter_mut().flat_map(|(p, _)| p).for_each(|number| *number /= unit);
    let ends = |pick: fn(f64, f64) -> f64| {
        [0, 1, 2].map(|axis| cloud.iter().map(|(p, _)| p[axis]).fold(f64::NAN, pick))
    };
    let (low, high) = (ends(f64::min), ends(f64::max));
    let gain = 1023.0 / (0..3).map(|axis| high[axis] - low[axis]).fold(0.0, f64::max);
    let spread = |bits: u32| {
        [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)]
            .iter()
            .fold(bits, |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    let code = |p: &[f64; 3]| {
        (0..3).map(|axis| spread(((p[axis] - low[axis]) * gain) as u32) << axis).sum::<u32>()
    };
    cloud.sort_by_cached_key(|(p, _)| (code(p), p.map(f64::to_bits)));
}
