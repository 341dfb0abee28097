//! Memory for one run of a kernel under test: its inputs in their views, and marks elsewhere.

use super::verdict::{Failure, Measure, Verdict};
use crate::case::{Case, hash};
use crate::random::Random;
use crate::verify::verify;
use sigmapack_cpu::{Job, UNWRITTEN};
use sigmapack_gpu::Kernel;
use sigmapack_gpu::Result;
use sigmapack_gpu::kernel::placement::Placement;

#[derive(Clone)]
pub struct Trial {
    pub kernel: Kernel,
    /// One for each port, or one for all.
    pub arrays: Vec<Vec<u8>>,
    /// With one for all: the number of items, and the array before the run.
    before: Option<(usize, Vec<u8>)>,
}

impl Trial {
    /// Each port in an array of its own. `inputs` are packed and column-major.
    pub fn new(kernel: &Kernel, inputs: Vec<Vec<u8>>) -> Self {
        let count = inputs[0].len() / kernel.placements[0].port.bytes();
        let mut inputs = inputs.into_iter();
        let array = |placement: &Placement| match inputs.next() {
            Some(items) if placement.is_packed() && placement.offset == 0 => items,
            items => {
                let members = items.as_ref().filter(|_| placement.port.is_list());
                let count = members.map_or(count, |list| list.len() / placement.port.bytes());
                let mut array = vec![UNWRITTEN; placement.end(count) as usize];
                place(placement, &items.unwrap_or_default(), &mut array);
                array
            }
        };
        Self {
            kernel: kernel.clone(),
            arrays: kernel.placements.iter().map(array).collect(),
            before: None,
        }
    }

    pub fn of(case: &Case, batch: u32) -> Self {
        let (kernel, inputs) = (&case.kernel, case.inputs(batch));
        if !case.is_shared {
            return Self::new(kernel, inputs);
        }
        // Noise between the fields shows a write even of what lay in another gap.
        let (first, mut random) = (kernel.placements[0], Random::new(0));
        let count = inputs[0].len() / first.port.bytes();
        let end = kernel.placements.iter().map(|placement| placement.end(count)).max();
        let length = (end.unwrap_or(0) as usize).next_multiple_of(first.stride);
        let mut records: Vec<_> = (0..length).map(|_| random.bits() as u8).collect();
        for output in &kernel.placements[inputs.len()..] {
            place(output, &vec![UNWRITTEN; count * output.port.bytes()], &mut records);
        }
        kernel
            .placements
            .iter()
            .zip(&inputs)
            .for_each(|(input, items)| place(input, items, &mut records));
        Self {
            kernel: kernel.clone(),
            before: Some((count, records.clone())),
            arrays: vec![records],
        }
    }

    pub fn job(&mut self) -> Job<'_> {
        if let Some((count, _)) = self.before {
            return Job::new(&self.kernel).unchecked().update(&mut self.arrays[0]).take(count);
        }
        let (inputs, outputs) = self.arrays.split_at_mut(self.kernel.signature().inputs().len());
        Job::on_arrays::<u8>(&self.kernel, inputs, outputs).unchecked()
    }

    /// After the run. In a shared array, the bytes that no output names must be as they were.
    pub fn verdict(&mut self, case: &Case) -> Result<Verdict> {
        let verify = |mut job: Job<'_>| verify(&mut job, &*case.judge, &case.bounds);
        let Some((count, before)) = &self.before else { return verify(self.job()) };
        let (signature, after) = (self.kernel.signature(), &mut self.arrays[0]);
        let outputs: Vec<_> = signature.outputs().iter().map(|port| port.name()).collect();
        let job = signature.inputs().iter().fold(Job::new(&self.kernel), |job, _| job.read(before));
        let mut verdict = verify(job.share(&outputs, after).take(*count))?;

        let mut unnamed = after.clone();
        for output in &self.kernel.placements[signature.inputs().len()..] {
            for run in output.owned() {
                for at in (0..*count).map(|item| output.offset + item * output.stride) {
                    unnamed[at..][run.clone()].copy_from_slice(&before[at..][run.clone()]);
                }
            }
        }
        let stray = unnamed.iter().zip(before).position(|(after, before)| after != before);
        let worst = f64::from(stray.is_some());
        verdict.measures.push(Measure { name: "stray writes", unit: "", worst, bound: 0.0 });
        if let Some(at) = stray {
            verdict.failed = verdict.failed.max(1);
            verdict.failure = Some(Failure {
                index: (at / self.kernel.placements[0].stride % count) as u64,
                input: format!("byte {at} of the array = {:#04x}", before[at]),
                output: format!("{:#04x}", after[at]),
                allowed: "no change, as no output names that byte".into(),
                excess: f64::INFINITY,
            });
        }
        Ok(verdict)
    }

    /// Adds to the verdict whether the outputs have the `right` hash.
    pub fn check_hash(&self, right: u64, verdict: &mut Verdict) {
        let found = hash(self.arrays[self.kernel.signature().inputs().len()..].iter().flatten());
        let worst = f64::from(found != right);
        verdict.measures.push(Measure { name: "wrong hash", unit: "", worst, bound: 0.0 });
        if found != right && verdict.passed() {
            verdict.failed = 1;
            verdict.failure = Some(Failure {
                index: 0,
                input: "all of the case's items".into(),
                output: format!("results with the hash {found:#018x}"),
                allowed: format!("{right:#018x}, which they have on every machine"),
                excess: f64::INFINITY,
            });
        }
    }
}

fn place(placement: &Placement, packed: &[u8], array: &mut [u8]) {
    let places: Vec<_> = (0..placement.port.bytes()).map(|at| placement.place(at)).collect();
    for (item, bytes) in packed.chunks(places.len()).enumerate() {
        let item = &mut array[placement.offset + item * placement.stride..];
        places.iter().zip(bytes).for_each(|(&place, &byte)| item[place] = byte);
    }
}
