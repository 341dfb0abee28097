//! The lists that sets index into.

use std::ops::Range;

use bytemuck::{Pod, pod_read_unaligned as read};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4};
use sigmapack_gpu::kernel::call::Call;
use sigmapack_gpu::points::Point;
use sigmapack_gpu::{ErrorKind, Kernel, Result};

use super::sums::Pair;
use crate::part::Part;

#[derive(Clone, Copy)]
struct List<'a> {
    bytes: &'a [u8],
    stride: usize,
    length: usize,
}

impl List<'_> {
    #[inline(always)]
    fn at<T: Pod>(self, index: usize) -> T {
        read(&self.bytes[index * self.stride..index * self.stride + size_of::<T>()])
    }
}

#[derive(Clone, Copy)]
pub(super) struct Lists<'a> {
    indices: Option<List<'a>>,
    points: [List<'a>; 2],
    weights: Option<List<'a>>,
}

/// Of a set's sources and of its targets: their weighted sums, and their largest coordinates in size.
pub(super) struct Totals {
    pub weight: f64,
    pub sums: [[f64; 4]; 2],
    pub sizes: [[f64; 4]; 2],
}

impl<'a> Lists<'a> {
    /// `bytes` gives those of each port.
    pub fn new(kernel: &Kernel, bytes: impl Fn(usize) -> &'a [u8]) -> Self {
        let list = |name: &str| {
            let port = kernel.signature().inputs().iter().position(|port| port.name() == name)?;
            let (placement, bytes) = (kernel.placements[port], bytes(port));
            let length = (bytes.len() + placement.stride - placement.bytes()) / placement.stride;
            Some(List { bytes, stride: placement.stride, length })
        };
        let points = ["sources", "targets"]
            .map(|name| list(name).or(list("points")).expect("there are points"));
        Self { indices: list("indices"), points, weights: list("weights") }
    }

    fn points(&self) -> usize {
        self.points
            .iter()
            .chain(&self.weights)
            .fold(usize::MAX, |least, list| least.min(list.length))
    }

    fn range(&self, [first, count]: [u32; 2]) -> Option<Range<usize>> {
        let end = (first as usize).checked_add(count as usize)?;
        (end <= self.indices.map_or(self.points(), |list| list.length))
            .then_some(first as usize..end)
    }

    /// The bytes of a set's sources and targets, if they lie together.
    pub fn bytes_of(&self, set: [u32; 2]) -> [&'a [u8]; 2] {
        let range = self.range(set).filter(|_| self.indices.is_none()).unwrap_or_default();
        self.points.map(|list| {
            list.bytes.get(range.start * list.stride..range.end * list.stride).unwrap_or_default()
        })
    }

    /// Adds the set's points that have weight to `pairs`. None if an index or a weight is bad.
    pub fn gather(
        &self,
        level: Level,
        point: Point,
        set: [u32; 2],
        pairs: &mut Vec<Pair>,
    ) -> Option<Totals> {
        let (range, start) = (self.range(set)?, pairs.len());
        pairs.resize(start + range.len(), Pair::default());
        let room = &mut pairs[start..];
        dispatch!(level, simd => match point {
            Point::Vec3 => self.gather_as::<_, f32, 3>(simd, range, room),
            Point::Vec2 => self.gather_as::<_, f32, 2>(simd, range, room),
            Point::DVec3 => self.gather_as::<_, f64, 3>(simd, range, room),
            _ => self.gather_as::<_, f64, 2>(simd, range, room),
        })
    }

    #[inline(always)]
    fn gather_as<S: Simd, T: Pod + Into<f64>, const N: usize>(
        &self,
        simd: S,
        range: Range<usize>,
        pairs: &mut [Pair],
    ) -> Option<Totals> {
        let (Self { indices, points, weights }, length, zero) =
            (*self, self.points(), f64x4::splat(simd, 0.0));
        let (mut total, mut sums, mut sizes) = (0.0, [zero; 2], [zero; 2]);
        for (at, pair) in range.zip(pairs) {
            let index = indices.map_or(at, |list| list.at::<u32>(at) as usize);
            if index >= length {
                return None;
            }
            let weight = weights.map_or(1.0, |list| list.at::<T>(index).into());
            if weight < 0.0 {
                return None;
            } else if weight == 0.0 {
                continue;
            }
            for side in 0..2 {
                let p: [T; N] = points[side].at(index);
                let p = f64x4::simd_from(
                    simd,
                    [p[0].into(), p[1].into(), if N == 3 { p[N - 1].into() } else { 0.0 }, 0.0],
                );
                (sums[side], sizes[side]) =
                    (p.mul_add(weight, sums[side]), sizes[side].max(p.abs()));
                pair[side] = p.into();
            }
            (pair[0][3], total) = (weight, total + weight);
        }
        Some(Totals { weight: total, sums: sums.map(Into::into), sizes: sizes.map(Into::into) })
    }
}

fn set_of(part: &Part<'_>, item: usize) -> [u32; 2] {
    [0, 4].map(|byte| {
        read(&part.at(part.column(0, part.kernel.placements[0].locate(byte)), item)[..4])
    })
}

/// Refuses lists of points that differ in length, and a set that reaches past them.
pub(crate) fn check(part: &Part<'_>) -> Result<()> {
    let kernel = &part.kernel;
    if !matches!(kernel.call(), Call::Points(_)) || part.count == 0 {
        return Ok(());
    }
    let lists = Lists::new(kernel, |port| part.at(part.column(port, (0, 0)), 0));
    let (points, refuse) = (lists.points(), |kind: ErrorKind, cause| {
        Err(kind.because(format!("{}: {cause}", kernel.id())))
    });
    if let Some(longer) =
        lists.points.iter().chain(&lists.weights).find(|list| list.length > points)
    {
        return refuse(
            ErrorKind::Length,
            format!("one list has {} points or weights, and another has {points}", longer.length),
        );
    }
    let is_stray = |list: List<'_>, at: &usize| list.at::<u32>(*at) as usize >= points;
    let any_strays = lists.indices.filter(|&list| (0..list.length).any(|at| is_stray(list, &at)));
    for item in 0..part.count {
        let set @ [first, count] = set_of(part, item);
        let Some(mut range) = lists.range(set) else {
            return refuse(
                ErrorKind::Length,
                format!("set {item} has {count} members from {first}, which is past their end"),
            );
        };
        if let Some(index) =
            any_strays.and_then(|list| Some(list.at::<u32>(range.find(|at| is_stray(list, at))?)))
        {
            return refuse(
                ErrorKind::Argument,
                format!("set {item} has the index {index}, but there are {points} points"),
            );
        }
    }
    Ok(())
}

impl Part<'_> {
    /// The length of each set, if its items are sets of points.
    pub fn set_lengths(&self) -> impl Iterator<Item = u32> {
        let count = if matches!(self.kernel.call(), Call::Points(_)) { self.count } else { 0 };
        (0..count).map(|item| set_of(self, item)[1])
    }
}
