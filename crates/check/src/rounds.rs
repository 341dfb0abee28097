//! One batch of a case, as the trials that a device is to run: one, or the rounds of a search.
//!
//! Random inputs miss a kernel's worst case, where many roundings fall the same way. A search keeps
//! the worst inputs so far and moves a few of their numbers a little, which keeps most of those
//! roundings and tries the rest again. Fresh inputs join each round, so that it can leave a low hill.

use bytemuck::pod_read_unaligned as read;
use rayon::prelude::*;

use super::trial::Trial;
use super::verdict::Verdict;
use crate::case::Case;
use crate::random::Random;
use sigmapack_gpu::Result;
use sigmapack_gpu::Scalar;

const KEPT: usize = 128;

/// For each fresh input of a round.
const VARIATIONS: usize = 3;

/// A number moves by up to two to this power, in units in the last place.
const LONGEST_MOVE: u64 = 12;

/// The items that one thread judges at a time.
const GRAIN: usize = 256;

#[derive(Clone)]
pub struct Rounds<'a> {
    case: &'a Case,
    batch: u32,
    left: u32,
    random: Random,
    /// The items with the largest errors, worst first, each as its inputs one after another.
    worst: Vec<(f64, Vec<u8>)>,
    verdict: Option<Verdict>,
}

impl<'a> Rounds<'a> {
    pub fn new(case: &'a Case, batch: u32) -> Self {
        let left = case.search.map_or(1, |search| search.rounds);
        Self { case, batch, left, random: case.random(batch), worst: Vec::new(), verdict: None }
    }

    /// Run it, and give it to [`judge`](Self::judge).
    pub fn next_trial(&mut self) -> Option<Trial> {
        self.left = self.left.checked_sub(1)?;
        if self.case.search.is_none() {
            return Some(Trial::of(self.case, self.batch));
        }
        let mut inputs = self.case.draw(&mut self.random, self.batch);
        let ports = self.case.kernel.signature().inputs();
        let fresh = inputs[0].len() / ports[0].bytes();
        for (_, item) in self.worst.iter().cycle().take(VARIATIONS * fresh) {
            let mut varied = vary(item, ports[0].scalar(), &mut self.random).into_iter();
            for (input, port) in inputs.iter_mut().zip(ports) {
                input.extend(varied.by_ref().take(port.bytes()));
            }
        }
        Some(Trial::new(&self.case.kernel, inputs))
    }

    pub fn judge(&mut self, mut trial: Trial) -> Result<()> {
        let mut verdict = match self.case.search {
            Some(search) => self.keep_the_worst(&mut trial, search.measure)?,
            None if self.case.is_screened && passes_screen(self.case, &trial) => {
                let count = trial.arrays[0].len() / trial.kernel.placements[0].stride;
                Verdict { count: count as u64, ..Verdict::new(&self.case.bounds) }
            }
            None => trial.verdict(self.case)?,
        };
        if let Some(right) = self.case.hash {
            trial.check_hash(right, &mut verdict);
        }
        self.verdict = Some(match self.verdict.take() {
            Some(earlier) => earlier.then(verdict),
            None => verdict,
        });
        Ok(())
    }

    /// On every round so far.
    pub fn verdict(self) -> Verdict {
        self.verdict.unwrap_or_else(|| Verdict::new(&self.case.bounds))
    }

    fn keep_the_worst(&mut self, trial: &mut Trial, measure: usize) -> Result<Verdict> {
        let (empty, mut job) = (Verdict::new(&self.case.bounds), trial.job());
        let parts = Vec::from_iter(job.whole()?.split(GRAIN)).into_par_iter();
        let judged = parts.map(|part| {
            let mut errors = Vec::new();
            (
                empty.clone().judge_each(&*self.case.judge, &part, |all| errors.push(all[measure])),
                errors,
            )
        });
        let (verdicts, errors): (Vec<_>, Vec<_>) = judged.unzip();

        let least = self.worst.get(KEPT - 1).map_or(-1.0, |(error, _)| *error);
        let inputs = trial.arrays.iter().zip(self.case.kernel.signature().inputs());
        let item = |at: usize| {
            inputs.clone().flat_map(move |(all, port)| &all[at * port.bytes()..][..port.bytes()])
        };
        let better = errors.concat().into_iter().enumerate().filter(|(_, error)| *error > least);
        self.worst.extend(better.map(|(at, error)| (error, item(at).copied().collect())));
        self.worst.sort_by(|a, b| b.0.total_cmp(&a.0));
        // A move in a number that does not matter gives the same input again.
        self.worst.dedup_by_key(|(error, _)| *error);
        self.worst.truncate(KEPT);
        Ok(verdicts.into_iter().fold(empty, Verdict::then))
    }
}

fn passes_screen(case: &Case, Trial { kernel, arrays, .. }: &Trial) -> bool {
    let [inputs, outputs] =
        [0, 1].map(|port| arrays[port].par_chunks(16 * GRAIN * kernel.placements[port].stride));
    inputs.zip(outputs).all(|(input, output)| case.judge.screen(input, output))
}

/// `item` with one to three of its floats moved, by short steps as often as by long ones.
fn vary(item: &[u8], scalar: Scalar, random: &mut Random) -> Vec<u8> {
    let (mut varied, size) = (item.to_vec(), scalar.bytes());
    for _ in 0..=random.bits() % 3 {
        let number =
            &mut varied[size * (random.bits() % (item.len() / size) as u64) as usize..][..size];
        let step = (1 + random.bits() % (1 << (random.bits() % (LONGEST_MOVE + 1)))) as i32;
        let step = step * random.sign() as i32;
        if scalar == Scalar::F64 {
            let moved = f64::from_bits(read::<u64>(number).wrapping_add_signed(step.into()));
            if moved.is_normal() {
                number.copy_from_slice(&moved.to_ne_bytes());
            }
        } else {
            let moved = f32::from_bits(read::<u32>(number).wrapping_add_signed(step));
            if moved.is_normal() {
                number.copy_from_slice(&moved.to_ne_bytes());
            }
        }
    }
    varied
}
