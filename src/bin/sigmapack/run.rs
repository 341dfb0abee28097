//! One kernel over one input, a batch at a time: the device, progress and verification.

use std::io::{IsTerminal, stderr};
use std::time::Instant;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sigmapack::batch::{Device, Kind};
use sigmapack::{Job, Kernel, Verdict, Verify};
use sigmapack_arrays::messages::counted;

use crate::CheckFailed;
use crate::args::Files;

/// A batch on the CPU stays in cache from reading to writing.
const CPU_BATCH_BYTES: usize = 4 << 20;
/// What a small item takes with its copies in `f64`.
const LEAST_ITEM_BYTES: usize = 128;
/// A batch on a GPU is several parts, so that transfers overlap the work.
const GPU_BATCH_BYTES: usize = 48 << 20;

pub struct Run {
    device: Device,
    count: u64,
    batch: usize,
    verify: bool,
    verdict: Option<Verdict>,
    is_verbose: bool,
    started: Instant,
    bar: ProgressBar,
}

impl Run {
    pub fn start(files: &Files, kernel: &Kernel, count: u64) -> Result<Self> {
        let device = if files.device.eq_ignore_ascii_case("auto") {
            Device::auto(kernel, count)
        } else {
            Device::select(&files.device)?
        };
        let item: usize = kernel.input_sizes().iter().chain(&kernel.output_sizes()).sum();
        let batch = match device.info().kind {
            Kind::Cpu => CPU_BATCH_BYTES / item.max(LEAST_ITEM_BYTES),
            _ => GPU_BATCH_BYTES / item,
        };
        Ok(Self::new(device, count, batch.next_multiple_of(1024), files))
    }

    /// For work that has no kernel, and is done in `f64` whatever the device.
    pub fn on_cpu(files: &Files, count: u64) -> Result<Self> {
        if !["auto", "cpu"].contains(&files.device.to_lowercase().as_str()) {
            Device::select(&files.device)?;
        }
        Ok(Self::new(Device::cpu(), count, CPU_BATCH_BYTES / LEAST_ITEM_BYTES, files))
    }

    fn new(device: Device, count: u64, batch: usize, files: &Files) -> Self {
        let (verify, is_verbose) = (files.verify, files.verbose || stderr().is_terminal());
        Self {
            device,
            count,
            batch,
            verify,
            verdict: None,
            is_verbose,
            started: Instant::now(),
            bar: progress_bar(count),
        }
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
        self.device.run(&mut job)?;
        if self.verify {
            let next = job.verify()?;
            self.verdict = Some(match self.verdict.take() {
                Some(earlier) => earlier.then(next),
                None => next,
            });
        }
        Ok(())
    }

    /// It fails if verification did. `items` has the singular and the plural.
    pub fn finish(self, items: [&str; 2]) -> Result<Summary> {
        drop(self.bar);
        if let Some(verdict) = self.verdict.as_ref().filter(|verdict| !verdict.passed()) {
            note!("on {}, {verdict}", self.device.info());
            anyhow::bail!(CheckFailed("verification failed; nothing was saved"));
        }
        let (count, seconds) = (counted(self.count, items), self.started.elapsed().as_secs_f64());
        let work = (self.is_verbose || self.verify)
            .then(|| format!("{count} in {seconds:.3} s on {}", self.device.info()));
        Ok(Summary(
            work.into_iter()
                .chain(self.verdict.map(|verdict| format!("verified: {verdict}")))
                .collect(),
        ))
    }
}

/// The one line that a run prints. The work is in it only on a terminal, or on request.
#[must_use]
pub struct Summary(Vec<String>);

impl Summary {
    pub fn tell(mut self, remark: Option<String>) {
        self.0.extend(remark);
        if !self.0.is_empty() {
            note!("{}", self.0.join("; "));
        }
    }
}

/// It draws only on a terminal, and clears itself when dropped.
pub fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}%, {eta} left  {wide_msg}");
    ProgressBar::new(length)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear)
}
