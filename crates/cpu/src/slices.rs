//! Matches a job's slices to its kernel's ports, and refuses those that do not fit.

use crate::element::Element;
use crate::part::{Bytes, Part, Region};
use sigmapack_gpu::Kernel;
use sigmapack_gpu::kernel::placement::Placement;
use sigmapack_gpu::kernel::sharing::{self, Cluster};
use sigmapack_gpu::{ErrorKind, Result};

pub(super) struct Slice<'a> {
    pub bytes: Bytes<'a>,
    pub element: Element,
    pub holds: Holds,
}

pub(super) enum Holds {
    NextInput,
    NextOutput,
    /// A builder cannot fail, so an unknown name waits here.
    Ports(Result<Vec<usize>>),
}

/// `limit` is the count, if the caller gave one.
pub(super) fn resolve<'a>(
    kernel: &Kernel,
    slices: &'a mut [Slice<'_>],
    limit: Option<usize>,
) -> Result<Part<'a>> {
    let slice_of = assign(kernel, slices)?;
    check_types(kernel, slices, &slice_of)?;
    let length = |port: usize| slices[slice_of[port]].bytes.get().len();
    let count = limit.map_or_else(|| common_count(kernel, length), Ok)?;
    // A list fills its slice, and must hold something for any item to index.
    let count_of = |port: usize| match kernel.placements[port] {
        list if list.port.is_list() && count > 0 => list.count_in(length(port) as u64).max(1),
        _ => count,
    };
    let counts = Vec::from_iter((0..slice_of.len()).map(count_of));
    for ((port, placement), &count) in kernel.placements.iter().enumerate().zip(&counts) {
        kernel.check_capacity(port, count)?;
        let (end, length) = (placement.end(count), length(port));
        if end > length as u64 {
            let cause = format!("needs {end} bytes for {count} items, but its slice has {length}");
            return Err(kernel.blame(port, ErrorKind::Length, cause));
        }
    }

    let mut whole = Part {
        kernel: kernel.clone(),
        first: 0,
        count,
        regions: Vec::new(),
        region_of: slice_of.clone(),
    };
    for (at, slice) in slices.iter_mut().enumerate().filter(|_| count > 0) {
        let ports = (0..slice_of.len()).filter(|&port| slice_of[port] == at);
        let ranges: Vec<_> =
            ports.map(|port| (port, kernel.placements[port].extent(counts[port]))).collect();
        let (mut rest, mut passed) = (slice.bytes.reborrow(), 0);
        for cluster in sharing::check(kernel, &ranges)? {
            rest.split_off_front((cluster.bytes.start - passed) as usize);
            passed = cluster.bytes.end;
            add_regions(
                &mut whole,
                rest.split_off_front((passed - cluster.bytes.start) as usize),
                &cluster,
                &counts,
            );
        }
    }
    Ok(whole)
}

/// The slice of each port.
fn assign(kernel: &Kernel, slices: &[Slice<'_>]) -> Result<Vec<usize>> {
    let signature = kernel.signature();
    let mut slice_of = vec![None; signature.ports.len()];
    let mut given = [0, 0];
    for (at, slice) in slices.iter().enumerate() {
        match &slice.holds {
            Holds::NextInput => given[0] += 1,
            Holds::NextOutput => given[1] += 1,
            Holds::Ports(ports) => {
                for &port in ports.as_ref().map_err(Clone::clone)? {
                    given[usize::from(signature.is_output(port))] += 1;
                    if slice_of[port].replace(at).is_some() {
                        return Err(kernel.blame(port, ErrorKind::Argument, "is given twice"));
                    }
                }
            }
        }
    }
    kernel.check_array_counts(given[0], given[1])?;
    let having =
        |wanted: fn(&Holds) -> bool| (0..slices.len()).filter(move |&i| wanted(&slices[i].holds));
    let mut in_order =
        having(|h| matches!(h, Holds::NextInput)).chain(having(|h| matches!(h, Holds::NextOutput)));
    Ok(slice_of.into_iter().filter_map(|at| at.or_else(|| in_order.next())).collect())
}

fn check_types(kernel: &Kernel, slices: &[Slice<'_>], slice_of: &[usize]) -> Result<()> {
    for (port, placement) in kernel.placements.iter().enumerate() {
        let (element, stride) = (slices[slice_of[port]].element, placement.stride);
        // Ports of different types may share a slice of either.
        let mut neighbours =
            kernel.placements.iter().zip(slice_of).filter(|(_, at)| **at == slice_of[port]);
        if !neighbours.any(|(neighbour, _)| element.suits(neighbour.port.scalar())) {
            let (wanted, found) =
                (placement.port.scalar(), element.number().unwrap_or(element.name));
            let cause = format!("holds {wanted}, but its slice holds {found}");
            return Err(kernel.blame(port, ErrorKind::Argument, cause));
        }
        if placement.plane_pitch.is_none() && !stride.is_multiple_of(element.bytes) {
            let cause =
                format!("has {}-byte elements, but an item is {stride} bytes", element.bytes);
            return Err(kernel.blame(port, ErrorKind::Length, cause));
        }
    }
    Ok(())
}

/// The items that start within each port's slice, if all agree.
fn common_count(kernel: &Kernel, length: impl Fn(usize) -> usize) -> Result<usize> {
    let mut common = None;
    for (port, placement) in
        kernel.placements.iter().enumerate().filter(|(_, placement)| !placement.port.is_list())
    {
        let (length, offset, stride) = (length(port), placement.offset, placement.stride);
        // The last plane is the one to run out.
        let offset =
            offset.saturating_add((placement.strips() - 1) * placement.plane_pitch.unwrap_or(0));
        let count = length.saturating_sub(offset).div_ceil(stride).min(placement.capacity());
        let cause = if count == 0 && length > 0 {
            format!("starts at byte {offset}, past the end of its {length} bytes")
        } else if placement.end(count) > length as u64 {
            format!(
                "has {length} bytes, which end inside item {} of {stride}-byte items",
                count - 1
            )
        } else if *common.get_or_insert(count) != count {
            let first = kernel.placements[0].port.name();
            format!("holds {count} items, but `{first}` holds {}", common.unwrap_or(0))
        } else {
            continue;
        };
        return Err(kernel.blame(port, ErrorKind::Length, cause));
    }
    Ok(common.unwrap_or(0))
}

/// Ports among which one is written share a region. Others may have any strides, and get one each.
fn add_regions<'a>(whole: &mut Part<'a>, bytes: Bytes<'a>, cluster: &Cluster, counts: &[usize]) {
    let Part { kernel, count, regions, region_of, .. } = whole;
    let (start, first) = (cluster.bytes.start as usize, kernel.placements[cluster.ports[0]]);
    if cluster.ports.iter().any(|&port| kernel.signature().is_output(port)) {
        for &port in &cluster.ports {
            kernel.placements[port].offset -= start;
            region_of[port] = regions.len();
        }
        let is_filled = cluster.ports.len() == 1 && first.fills_its_strips();
        return regions.push(region(bytes, &first, *count, is_filled));
    }
    let bytes = bytes.into_read();
    for &port in &cluster.ports {
        let placement = &mut kernel.placements[port];
        let own = &bytes[placement.offset - start..placement.end(counts[port]) as usize - start];
        (placement.offset, region_of[port]) = (0, regions.len());
        regions.push(region(Bytes::Read(own), placement, *count, placement.fills_its_strips()));
    }
}

/// Planes are cut apart, so that threads can each take a piece of every one.
fn region<'a>(mut bytes: Bytes<'a>, like: &Placement, count: usize, is_filled: bool) -> Region<'a> {
    let (stride, mut strips) = (like.stride, Vec::new());
    while let Some(pitch) = like.plane_pitch.filter(|_| bytes.get().len() > count * stride) {
        strips.push(bytes.split_off_front(pitch).split_off_front(count * stride));
    }
    strips.push(bytes);
    Region { strips, stride, is_filled, is_list: like.port.is_list() }
}
