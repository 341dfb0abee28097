//! Drives each device from a thread that can be left behind, since a driver may never return.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use cpu_time::ProcessTime;

use super::profile::Finding;
use super::progress::Progress;
use super::report::Report;
use super::runner::{self, Station};
use super::suite::Suite;
use crate::trial::Trial;
use sigmapack_batch::{Adapter, Device, Info, Kind};
use sigmapack_cpu::Route;
use sigmapack_gpu::{Error, ErrorKind, Result};

/// How often a wait looks up, for a stop or a hang.
const TICK: Duration = Duration::from_millis(50);

/// A device that computes on this machine's processor may use so many time limits of it for one answer.
const PATIENCE: u32 = 10;

type Opener = Box<dyn FnOnce() -> Result<Device> + Send>;
type Task = Box<dyn FnOnce(&Result<Device>) + Send>;

impl Suite {
    /// Runs each case that applies to `device`, then profiles it. The CPU skips the cases that
    /// are about textures and transfers.
    ///
    /// A device that is lost fails its cases. One that exceeds the time limit fails that case and
    /// the rest, and the thread that waits for it is left behind.
    pub fn run(&self, device: &Device, progress: impl FnMut(Progress<'_>)) -> Report {
        let lent = device.clone();
        let station = Supervised::new(self, device.info(), Box::new(|| Ok(lent)));
        pollster::block_on(runner::run(self, &mut [station], progress)).remove(0)
    }

    /// Opens `adapter` and runs as [`run`](Self::run) does. If it does not open, every case fails.
    pub fn open_and_run(&self, adapter: &Adapter, progress: impl FnMut(Progress<'_>)) -> Report {
        self.open_and_run_all(&[Some(adapter.clone())], progress).remove(0)
    }

    /// Opens several adapters, and gives a report for each. `None` stands for the CPU.
    ///
    /// This is faster than a run for each, because they share their inputs and references.
    pub fn open_and_run_all(
        &self,
        adapters: &[Option<Adapter>],
        progress: impl FnMut(Progress<'_>),
    ) -> Vec<Report> {
        let station = |adapter: &Option<Adapter>| match adapter.clone() {
            Some(own) => Supervised::new(self, &own.info().clone(), Box::new(move || own.open())),
            None => Supervised::new(self, Device::cpu().info(), Box::new(|| Ok(Device::cpu()))),
        };
        let mut stations = Vec::from_iter(adapters.iter().map(station));
        pollster::block_on(runner::run(self, &mut stations, progress))
    }
}

struct Supervised<'a> {
    suite: &'a Suite,
    info: Info,
    /// An error once it is left behind.
    thread: Result<(Sender<Task>, JoinHandle<()>)>,
}

impl<'a> Supervised<'a> {
    fn new(suite: &'a Suite, info: &Info, open: Opener) -> Self {
        let (sender, tasks) = mpsc::channel::<Task>();
        let serve = move || {
            let device = std::cell::LazyCell::new(open);
            tasks.into_iter().for_each(|task| task(&device));
        };
        let thread = std::thread::Builder::new().spawn(serve);
        let thread = thread.map_err(|error| ErrorKind::Device.because(error.to_string()));
        Self { suite, info: info.clone(), thread: thread.map(|thread| (sender, thread)) }
    }

    fn ask<T: Send + 'static>(
        &mut self,
        question: impl FnOnce(&Device) -> T + Send + 'static,
    ) -> Result<T> {
        let (tasks, _) = self.thread.as_ref().map_err(Error::clone)?;
        let (sender, answer) = mpsc::channel();
        _ = tasks.send(Box::new(move |device| {
            drop(sender.send(device.as_ref().map(question).map_err(Error::clone)))
        }));
        let mut silence = Silence::new(self.info.kind);
        let error = loop {
            let cause = match answer.recv_timeout(TICK) {
                Ok(Ok(answer)) => return Ok(answer),
                Ok(Err(unopened)) => break unopened,
                Err(RecvTimeoutError::Disconnected) => "the driver's thread panicked".into(),
                Err(_) if self.suite.is_stopped() => "the run was stopped".into(),
                Err(_) if silence.outlasts(self.suite.time_limit) => {
                    format!("the device hung: no answer in {:?}", self.suite.time_limit)
                }
                Err(_) => continue,
            };
            break ErrorKind::Device.because(cause);
        };
        self.thread = Err(error.clone());
        Err(error)
    }
}

impl Station for Supervised<'_> {
    fn info(&self) -> &Info {
        &self.info
    }

    async fn execute(&mut self, trial: Trial, route: Route) -> Result<Trial> {
        self.ask(move |mut device| pollster::block_on(Station::execute(&mut device, trial, route)))?
    }

    async fn probe(&mut self) -> Vec<Finding> {
        self.ask(|mut device| pollster::block_on(device.probe())).unwrap_or_default()
    }

    fn failure(&self) -> Option<Error> {
        self.thread.as_ref().err().cloned()
    }
}

/// A driver must not still be closing while the process exits.
impl Drop for Supervised<'_> {
    fn drop(&mut self) {
        let closed = Err(ErrorKind::Device.because("it is closed"));
        if let Ok((tasks, thread)) = std::mem::replace(&mut self.thread, closed) {
            drop(tasks);
            let mut silence = Silence::new(self.info.kind);
            while !thread.is_finished() && !silence.outlasts(self.suite.time_limit) {
                std::thread::park_timeout(TICK);
            }
        }
    }
}

/// Tells a device that is slow from one that hangs. While the process computes, a software adapter is at
/// work, however little of a loaded machine it gets.
struct Silence {
    ticks: u32,
    /// For such a device: the processor time at the start, and when work was last seen.
    work: Option<[ProcessTime; 2]>,
}

impl Silence {
    fn new(kind: Kind) -> Self {
        let now =
            ProcessTime::try_now().ok().filter(|_| matches!(kind, Kind::Software | Kind::Cpu));
        Self { ticks: 0, work: now.map(|now| [now; 2]) }
    }

    /// Call it once in each tick. Those are counted, since the clock runs on while a process is suspended.
    fn outlasts(&mut self, limit: Duration) -> bool {
        self.ticks += 1;
        if let (Some([start, seen]), Ok(now)) = (&mut self.work, ProcessTime::try_now()) {
            if now.duration_since(*start) > limit.saturating_mul(PATIENCE) {
                return true;
            }
            // The ticks themselves take some.
            if now.duration_since(*seen) > TICK * self.ticks / 200 + TICK / 10 {
                (*seen, self.ticks) = (now, 0);
            }
        }
        TICK * self.ticks >= limit
    }
}
