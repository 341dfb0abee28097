//! One kernel over one input, a batch at a time: the device, progress, rate and verification.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sigmapack::batch::{Device, Kind};
use sigmapack::loss::Tally;
use sigmapack::report::printable;
use sigmapack::{Job, Kernel, Verdict};

use crate::CheckFailed;
use crate::args::Files;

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
        Ok(Self {
            device,
            count,
            batch: (bytes / item).next_multiple_of(1024),
            verify: files.verify,
            verdict: None,
            computing: Duration::ZERO,
            bar: progress_bar(count),
        })
    }

    /// For work that has no kernel, and is done in `f64` whatever the device.
    pub fn on_cpu(files: &Files, count: u64) -> Result<Self> {
        if !["auto", "cpu"].contains(&files.device.to_lowercase().as_str()) {
            Device::select(&files.device)?;
            note!("note: a fitted range or a terrain image is converted in f64, on the CPU");
        }
        let (device, batch) = (Device::cpu(), CPU_BATCH_BYTES / 32);
        Ok(Self {
            device,
            count,
            batch,
            verify: false,
            verdict: None,
            computing: Duration::ZERO,
            bar: progress_bar(count),
        })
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

/// It draws only on a terminal, and clears itself when dropped.
pub fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}%, {eta} left  {wide_msg}");
    ProgressBar::new(length)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}

/// Tells of a loss, if there was one. `what` follows the count, for one item and for several, and
/// `place` says where an item is.
pub fn warn(tally: Tally, what: [&str; 2], place: impl Fn(u64) -> String, consequence: &str) {
    match tally.count {
        0 => {}
        1 => note!("warning: 1 {}, at {}: {consequence}", what[0], place(tally.first)),
        count => note!(
            "warning: {count} {}, the first at {}: {consequence}",
            what[1],
            place(tally.first)
        ),
    }
}
