//! The rule for ports that lie in one slice or buffer.
//!
//! Items are independent only if none writes what another reads or writes. So ports that reach
//! over the same bytes, with an output among them, must be fields of one record. An output may
//! share bytes only with an input that starts where it does.

use std::ops::Range;

use super::Kernel;
use crate::error::{ErrorKind, Result};

/// Some ports, and the bytes that they reach over.
pub struct Cluster {
    pub bytes: Range<u64>,
    /// In the order of their first bytes.
    pub ports: Vec<usize>,
}

/// Joins the ports whose ranges cross. The clusters are disjoint, and in order.
pub fn cluster(mut ranges: Vec<(usize, Range<u64>)>) -> Vec<Cluster> {
    ranges.sort_by_key(|(_, bytes)| bytes.start);
    let mut clusters: Vec<Cluster> = Vec::new();
    for (port, bytes) in ranges {
        match clusters.last_mut() {
            Some(last) if bytes.start < last.bytes.end => {
                last.bytes.end = last.bytes.end.max(bytes.end);
                last.ports.push(port);
            }
            _ => clusters.push(Cluster { bytes, ports: vec![port] }),
        }
    }
    clusters
}

/// Clusters the ports of one array, given the bytes that each reaches over, and applies the rule.
pub fn check(kernel: &Kernel, ranges: &[(usize, Range<u64>)]) -> Result<Vec<Cluster>> {
    let clusters = cluster(ranges.to_vec());
    for Cluster { ports, .. } in &clusters {
        if !ports.iter().any(|&port| kernel.signature().is_output(port)) {
            continue;
        }
        let members = ranges.iter().filter(|(port, _)| ports.contains(port));
        for (position, later) in members.clone().enumerate() {
            for earlier in members.clone().take(position) {
                if let Some(rule) = broken_rule(kernel, [earlier, later]) {
                    let other = kernel.placements[earlier.0].port.name;
                    let (own, others) = (&later.1, &earlier.1);
                    let cause =
                        format!("(bytes {own:?}) overlaps `{other}` (bytes {others:?}): {rule}");
                    return Err(kernel.blame(later.0, ErrorKind::Overlap, cause));
                }
            }
        }
    }
    Ok(clusters)
}

fn broken_rule(kernel: &Kernel, pair: [&(usize, Range<u64>); 2]) -> Option<&'static str> {
    let [a, b] = pair.map(|(port, _)| kernel.placements[*port]);
    let [a_start, b_start] = pair.map(|(_, bytes)| bytes.start);
    let outputs = pair.iter().filter(|(port, _)| kernel.signature().is_output(*port)).count();
    if a.port.is_list || b.port.is_list {
        return Some("every item may read all of a list, so no output can lie among it");
    }
    if a.plane_pitch.is_some() || b.plane_pitch.is_some() {
        let replaces = (a_start, a.plane_pitch) == (b_start, b.plane_pitch) && outputs < 2;
        return (!replaces)
            .then_some("planes may be shared only with an input that has the same view");
    }
    let record = (a_start + a.span() as u64).max(b_start + b.span() as u64) - a_start.min(b_start);
    if a.stride != b.stride || record > a.stride as u64 {
        return Some("ports that interleave must have one stride, and lie within it");
    }
    let shift = |run: Range<usize>, start: u64| start + run.start as u64..start + run.end as u64;
    let meet = a.owned().map(|run| shift(run, a_start)).any(|first| {
        b.owned()
            .map(|run| shift(run, b_start))
            .any(|second| first.start < second.end && second.start < first.end)
    });
    match outputs {
        2 if meet => Some("two outputs cannot share a byte"),
        1 if meet && a_start != b_start => {
            Some("an output may lie over an input only from its start")
        }
        _ => None,
    }
}
