//! Judges a part's outputs item by item.

use std::borrow::Cow;

use rayon::prelude::*;
use sigmapack_cpu::Job;
use sigmapack_cpu::part::Part;
use sigmapack_gpu::kernel::bounds::Bound;
use sigmapack_gpu::kernel::placement::Placement;
use sigmapack_gpu::{ErrorKind, Result};

use crate::judge::{Judge, judge_of};
use crate::verdict::{Failure, Measure, Verdict};

/// Checks a [`Job`] against the reference.
pub trait Verify {
    /// Judges the outputs as they stand, whatever device wrote them.
    ///
    /// # Errors
    /// If the slices do not fit the kernel; and if an output lies over an input, which a run
    /// destroys. Verify such a kernel with a job that reads a copy made beforehand.
    fn verify(&mut self) -> Result<Verdict>;
}

impl Verify for Job<'_> {
    fn verify(&mut self) -> Result<Verdict> {
        verify(self, &*judge_of(self.kernel()), &self.kernel().bounds())
    }
}

pub(crate) fn verify(job: &mut Job<'_>, judge: &dyn Judge, bounds: &[Bound]) -> Result<Verdict> {
    let (whole, empty) = (job.whole()?, Verdict::new(bounds));
    let grain = whole.grain();
    check_inputs_survive(&whole)?;
    let parts = Vec::from_iter(whole.split(grain)).into_par_iter();
    Ok(parts
        .map(|part| empty.clone().judge_each(judge, &part, |_| {}))
        .reduce(|| empty.clone(), Verdict::then))
}

fn check_inputs_survive(whole: &Part<'_>) -> Result<()> {
    let (kernel, first_output) = (&whole.kernel, whole.kernel.signature().inputs().len());
    let start = |port: usize| (whole.region_of[port], kernel.placements[port].offset);
    for output in (first_output..kernel.placements.len()).filter(|_| whole.count > 0) {
        if let Some(input) = (0..first_output).find(|&input| start(input) == start(output)) {
            let input = kernel.placements[input].port.name();
            let cause = format!("replaces `{input}`: to verify it, read `{input}` from a copy");
            return Err(kernel.blame(output, ErrorKind::Overlap, cause));
        }
    }
    Ok(())
}

impl Verdict {
    /// Fills an empty verdict, and shows each item's errors to `watch`.
    pub(crate) fn judge_each(
        mut self,
        judge: &dyn Judge,
        part: &Part<'_>,
        mut watch: impl FnMut(&[f64]),
    ) -> Self {
        let (kernel, first_output) = (&part.kernel, part.kernel.signature().inputs().len());
        let arrays: Vec<_> = (0..kernel.placements.len()).map(|port| packed(part, port)).collect();
        let mut item = vec![&[][..]; arrays.len()];
        let mut errors = vec![0.0; self.measures.len()];
        let padding = (first_output..arrays.len())
            .flat_map(|port| kernel.placements[port].padding().map(move |bytes| (port, bytes)))
            .collect::<Vec<_>>();
        for index in 0..part.count {
            for ((item, array), port) in item.iter_mut().zip(&arrays).zip(&kernel.signature().ports)
            {
                *item = if port.is_list() {
                    array
                } else {
                    &array[index * port.bytes()..][..port.bytes()]
                };
            }
            let (inputs, outputs) = item.split_at(first_output);
            let own = judge.of_item(part.first + index);
            let judge = own.as_deref().unwrap_or(judge);
            judge.judge(inputs, outputs, &mut errors);
            let mut padding = padding.iter().flat_map(|(port, bytes)| {
                &part.at(part.column(*port, (0, 0)), index)[bytes.clone()]
            });
            if let (true, Some(rules)) = (padding.any(|&byte| byte != 0), errors.last_mut()) {
                *rules = 1.0;
            }
            let excess = self.record(&mut errors);
            if excess > self.failure.as_ref().map_or(0.0, |worst| worst.excess) {
                self.failure = Some(Failure {
                    index: index as u64,
                    input: show(part, 0..first_output, index),
                    output: show(part, first_output..arrays.len(), index),
                    allowed: self.allowed(part, index, judge.expected(inputs), &errors),
                    excess,
                });
            }
            watch(&errors);
            errors.fill(0.0);
        }
        self.count = part.count as u64;
        self
    }

    /// Takes in one item's errors. Returns the worst over its bound, or zero if all are within.
    fn record(&mut self, errors: &mut [f64]) -> f64 {
        let mut excess = 0.0;
        for (measure, error) in self.measures.iter_mut().zip(errors) {
            if error.is_nan() {
                *error = f64::INFINITY;
            }
            measure.worst = measure.worst.max(*error);
            if *error > measure.bound {
                excess = f64::max(excess, *error / measure.bound);
            }
        }
        self.failed += u64::from(excess > 0.0);
        excess
    }

    fn allowed(
        &self,
        part: &Part<'_>,
        index: usize,
        expected: Option<Vec<u8>>,
        errors: &[f64],
    ) -> String {
        let broken = self.measures.iter().zip(errors).filter(|(m, error)| **error > m.bound);
        let mut lines: Vec<_> =
            broken.map(|(m, &worst)| Measure { worst, ..m.clone() }.to_string()).collect();
        let mut rest = expected.as_deref().unwrap_or_default();
        for port in part.kernel.signature().inputs().len()..part.kernel.placements.len() {
            let placement = part.kernel.placements[port];
            let Some(right) = rest.split_off(..placement.port.bytes()) else { break };
            let (found, right, own) =
                (held(part, port, index), as_held(&placement, right), placement.port);
            let numbers =
                found.chunks(own.scalar().bytes()).zip(right.chunks(own.scalar().bytes()));
            let wrong = numbers.enumerate().filter(|(_, (found, right))| found != right);
            let wrong = Vec::from_iter(wrong.map(|(at, _)| format!("{}[{at}]", own.name())));
            if !wrong.is_empty() {
                lines.push(format!(
                    "the reference gives {}, which differs at {}",
                    own.show(&right),
                    wrong.join(", ")
                ));
            }
        }
        lines.join("; ")
    }
}

/// A port's items as a judge takes them. The driver has no part in this, so its faults show.
fn packed<'a>(part: &'a Part<'_>, port: usize) -> Cow<'a, [u8]> {
    let placement = part.kernel.placements[port];
    if placement.is_packed() || placement.port.is_list() {
        return part.at(part.column(port, (0, 0)), 0).into();
    }
    let places =
        (0..placement.port.bytes()).map(|at| part.at(part.column(port, placement.locate(at)), 0));
    let places: Vec<_> = places.collect();
    let item = |item: usize| places.iter().map(move |bytes| bytes[item * placement.stride]);
    (0..part.count).flat_map(item).collect()
}

/// An item's numbers, in the order that the caller holds them.
fn held(part: &Part<'_>, port: usize, index: usize) -> Vec<u8> {
    let placement = part.kernel.placements[port];
    let runs = placement
        .runs()
        .map(|run| &part.at(part.column(port, run), index)[..placement.run_bytes()]);
    Vec::from_iter(runs).concat()
}

/// A `packed` item in that order, with zeros for padding.
fn as_held(placement: &Placement, packed: &[u8]) -> Vec<u8> {
    let places = placement.runs().flat_map(|(strip, first)| {
        (first..first + placement.run_bytes()).map(move |at| (strip, at))
    });
    let source = |place| (0..packed.len()).find(|&at| placement.locate(at) == place);
    places.map(|place| source(place).map_or(0, |at| packed[at])).collect()
}

fn show(part: &Part<'_>, ports: std::ops::Range<usize>, index: usize) -> String {
    let one = |port: usize| part.kernel.placements[port].port.show(&held(part, port, index));
    ports
        .filter(|&port| !part.kernel.placements[port].port.is_list())
        .map(one)
        .collect::<Vec<_>>()
        .join("; ")
}
