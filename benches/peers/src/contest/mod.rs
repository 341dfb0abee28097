//! The contenders on the CPU.

pub mod codec;
mod directions;
pub mod normalize;
pub mod others;
pub mod packed;
pub mod svd;
mod variants;

use std::hint::black_box;
use std::time::{Duration, Instant};

const SAMPLE_TIME: Duration = Duration::from_millis(40);

pub trait Contender {
    /// Does the work once, and returns the number of items.
    fn run(&mut self) -> usize;

    /// Of the last run, in the unit that its family states.
    fn worst_error(&self) -> f64;

    /// One sample of the nanoseconds for an item, after a run that warms the cache.
    fn sample(&mut self) -> f64 {
        let each = self.run();
        let (start, mut items) = (Instant::now(), 0);
        while start.elapsed() < SAMPLE_TIME {
            // The clock takes as long as a small batch.
            for _ in 0..(1000 / each).max(1) {
                items += self.run();
            }
        }
        start.elapsed().as_secs_f64() * 1e9 / items as f64
    }
}

/// A function from a slice to outputs that are already allocated.
struct Slices<I, O> {
    input: Vec<I>,
    output: O,
    run: fn(&[I], &mut O),
    worst_error: fn(&[I], &O) -> f64,
}

impl<I, O> Contender for Slices<I, O> {
    fn run(&mut self) -> usize {
        (self.run)(black_box(&self.input), black_box(&mut self.output));
        self.input.len()
    }

    fn worst_error(&self) -> f64 {
        (self.worst_error)(&self.input, &self.output)
    }
}

pub fn by_name(name: &str) -> Option<Box<dyn Contender>> {
    [
        svd::by_name,
        packed::by_name,
        others::by_name,
        codec::by_name,
        directions::by_name,
        normalize::by_name,
        variants::by_name,
    ]
    .iter()
    .find_map(|find| find(name))
}

/// The worst of the first measure of the job's results.
pub fn first_error(mut job: sigmapack::Job<'_>) -> f64 {
    let verdict = sigmapack::Verify::verify(&mut job);
    verdict.unwrap().measures[0].worst
}

/// The same numbers from -1 to 1 for every contender.
pub fn uniform() -> impl FnMut() -> f32 {
    let mut state = 1u64;
    move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 32) as i32 as f32 / i32::MAX as f32
    }
}

/// The largest error, where a NaN is the worst of all.
pub fn worst(errors: impl Iterator<Item = f64>) -> f64 {
    errors.map(|error| if error.is_nan() { f64::INFINITY } else { error }).fold(0.0, f64::max)
}
