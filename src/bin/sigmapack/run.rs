//! One kernel over one input, a batch at a time: the device, progress, rate and verification.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressBar;
use sigmapack::batch::{Device, Kind};
use sigmapack::internal::report::printable;
use sigmapack::{Job, Kernel, Verdict};

use crate::CheckFailed;
use crate::args::Files;
use crate::tell::progress_bar;

/// A batch on the CPU stays in cache from reading to writing.
const CPU_BATCH_BYTES: usize = 4 << 20;
/// A batch on a GPU is several parts, so that transfers overlap the work.
const GPU_BATCH_BYTES: usize = 48 << 20;

pub struct Run {
    device: Device,
    count: u64,
    batch: usize,
    verify: bool,
    verdict: Option<Verdict>,
    computing: Duration,
    bar: ProgressBar,
}

impl Run {
    pub fn start(files: &Files, kernel: &Kernel, count: u64) -> Result<Self> {
        let device = if files.device.eq_ignore_ascii_case("auto") {
            Device::auto(kernel, count)
        } else {
            Device::select(&files.device)?
        };
        note!("device: {}", printable(&device));
        let bytes = if device.info().kind == Kind::Cpu { CPU_BATCH_BYTES } else { GPU_BATCH_BYTES };
        let item: usize = kernel.input_sizes().iter().chain(&kernel.output_sizes()).sum();
        Ok(Self::new(device, count, (bytes / item).next_multiple_of(1024), files.verify))
    }

    /// For work that has no kernel, and is done in `f64` whatever the device.
    pub fn on_cpu(files: &Files, count: u64) -> Result<Self> {
        if !["auto", "cpu"].contains(&files.device.to_lowercase().as_str()) {
            Device::select(&files.device)?;
            note!("note: a fitted range or a terrain image is converted in f64, on the CPU");
        }
        Ok(Self::new(Device::cpu(), count, CPU_BATCH_BYTES / 32, false))
    }

    fn new(device: Device, count: u64, batch: usize, verify: bool) -> Self {
        let (computing, bar) = (Duration::ZERO, progress_bar(count));
        Self { device, count, batch, verify, verdict: None, computing, bar }
    }

    /// The number of items in each batch. Taking one moves the progress bar.
    pub fn batches(&self) -> impl Iterator<Item = usize> + use<> {
        let (count, batch) = (self.count, self.batch);
        let bar = self.bar.downgrade();
        let show = move |start: &u64| bar.upgrade().iter().for_each(|bar| bar.set_position(*start));
        (0..count)
            .step_by(batch)
            .inspect(show)
            .map(move |start| (count - start).min(batch as u64) as usize)
    }

    pub fn process(&mut self, mut job: Job<'_>) -> Result<()> {
        let start = Instant::now();
        self.device.run(&mut job)?;
        self.computing += start.elapsed();
        if self.verify {
            let next = job.verify(self.device.bounds())?;
            self.verdict = Some(match self.verdict.take() {
                Some(earlier) => earlier.then(next),
                None => next,
            });
        }
        Ok(())
    }

    /// Reports on the run. It fails if verification did.
    pub fn finish(self, items: &str) -> Result<()> {
        drop(self.bar);
        let (count, seconds) = (self.count, self.computing.as_secs_f64());
        let millions = if count == 0 { 0.0 } else { count as f64 / seconds / 1e6 };
        if millions.is_finite() {
            note!("{count} {items} in {:.2} ms: {millions:.3} million a second", seconds * 1e3);
        }
        let Some(verdict) = self.verdict else { return Ok(()) };
        note!("verified: {verdict}");
        anyhow::ensure!(verdict.passed(), CheckFailed("verification failed; nothing was saved"));
        Ok(())
    }
}
