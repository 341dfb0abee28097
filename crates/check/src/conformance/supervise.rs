//! Runs the suite on a thread that can be left behind, since a driver may never return.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};

use super::report::Report;
use super::suite::{Suite, run_cases};
use super::tally::{Event, Progress, Tally};
use sigmapack_batch::{Adapter, Device, Info};
use sigmapack_gpu::{ErrorKind, Result};

impl Suite {
    /// Runs each case that applies to `device`, then profiles it. The CPU skips the cases that
    /// are about textures and transfers.
    ///
    /// A device that is lost fails its cases. One that exceeds the time limit fails that case and
    /// the rest, and the thread that waits for it is left behind.
    pub fn run(&self, device: &Device, progress: impl FnMut(Progress<'_>)) -> Report {
        let lent = device.clone();
        self.supervise(device.info(), || Ok(lent), progress)
    }

    /// Opens `adapter` and runs as [`run`](Self::run). If it does not open, every case fails.
    pub fn open_and_run(&self, adapter: &Adapter, progress: impl FnMut(Progress<'_>)) -> Report {
        let lent = adapter.clone();
        self.supervise(adapter.info(), move || lent.open(), progress)
    }

    fn supervise(
        &self,
        info: &Info,
        open: impl FnOnce() -> Result<Device> + Send + 'static,
        progress: impl FnMut(Progress<'_>),
    ) -> Report {
        let cases = self.cases_for(info);
        let mut tally = Tally::new(info, &cases, progress);
        let (sender, events) = mpsc::channel();
        let queued = cases.clone();
        let worker = std::thread::spawn(move || {
            let tell = |event| match sender.send(event) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            };
            open().map(|device| pollster::block_on(run_cases(&queued, &device, tell)))
        });
        let cause = loop {
            match events.recv_timeout(self.time_limit) {
                Ok(event) => tally.record(event),
                Err(RecvTimeoutError::Timeout) => {
                    let cause = format!("the device hung: no answer in {:?}", self.time_limit);
                    break ErrorKind::Device.because(cause);
                }
                Err(RecvTimeoutError::Disconnected) => match worker.join() {
                    Ok(Ok(_)) => return tally.report,
                    Ok(Err(unopened)) => break unopened,
                    Err(_) => break ErrorKind::Device.because("the driver's thread panicked"),
                },
            }
        };
        while !tally.pending.is_empty() {
            tally.record(Event::Batch(Err(cause.clone())));
        }
        tally.report
    }
}
