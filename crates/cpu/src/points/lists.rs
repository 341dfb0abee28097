//! The lists that sets index into.

use std::ops::Range;

use bytemuck::{Pod, pod_read_unaligned as read};
use sigmapack_gpu::kernel::call::Call;
use sigmapack_gpu::{ErrorKind, Kernel, Result};

use crate::part::Part;

/// An index that no list has.
pub(super) const NOWHERE: usize = u32::MAX as usize;

#[derive(Clone, Copy)]
pub(super) struct List<'a> {
    pub bytes: &'a [u8],
    pub stride: usize,
    length: usize,
}

impl List<'_> {
    #[inline(always)]
    pub fn get<T: Pod>(self, index: usize) -> Option<T> {
        // Neither factor has over 32 bits, so this cannot overflow.
        let start = index as u64 * u64::from(self.stride as u32);
        let last = self.bytes.len().checked_sub(size_of::<T>())?;
        (start <= last as u64).then(|| read(&self.bytes[start as usize..][..size_of::<T>()]))
    }

    /// Of these indices, the first that is not below `limit`.
    fn stray(self, mut members: Range<usize>, limit: usize) -> Option<u32> {
        members.find_map(|at| self.get::<u32>(at).filter(|&index| index as usize >= limit))
    }

    fn has_strays(self, limit: usize) -> bool {
        match (self.stride, u32::try_from(limit)) {
            (4, Ok(limit)) => self
                .bytes
                .as_chunks::<4>()
                .0
                .iter()
                .fold(false, |any, at| any | (read::<u32>(at) >= limit)),
            _ => self.stray(0..self.length, limit).is_some(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Lists<'a> {
    pub indices: Option<List<'a>>,
    pub points: [List<'a>; 2],
    pub weights: Option<List<'a>>,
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

    /// How many all the lists have.
    pub fn points(&self) -> usize {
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

    /// For a set that reaches past the lists, it is one member that does.
    pub fn members(&self, set: [u32; 2]) -> Range<usize> {
        self.range(set).unwrap_or(NOWHERE - 1..NOWHERE)
    }

    /// The sources and targets that lie after this set's, if sets take them in order.
    pub fn after(&self, set: [u32; 2]) -> [&'a [u8]; 2] {
        let end = self.range(set).filter(|_| self.indices.is_none()).map(|range| range.end);
        self.points
            .map(|list| end.and_then(|end| list.bytes.get(end * list.stride..)).unwrap_or_default())
    }
}

/// The start and the length of each set.
fn sets_of(part: &Part<'_>, count: usize) -> impl Iterator<Item = [u32; 2]> {
    let columns = (count > 0)
        .then(|| [0, 4].map(|byte| part.column(0, part.kernel.placements[0].locate(byte))));
    let set = move |item| Some(columns?.map(|column| read(&part.at(column, item)[..4])));
    (0..count).filter_map(set)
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
    let with_strays = lists.indices.filter(|list| list.has_strays(points));
    for (item, set @ [first, count]) in sets_of(part, part.count).enumerate() {
        let Some(range) = lists.range(set) else {
            return refuse(
                ErrorKind::Length,
                format!("set {item} has {count} members from {first}, which is past their end"),
            );
        };
        if let Some(index) = with_strays.and_then(|list| list.stray(range, points)) {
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
        sets_of(self, count).map(|[_, length]| length)
    }
}
