//! Runs jobs, a part at a time.

use std::fmt;
use std::sync::Arc;

use super::executor::{Executor, Work};
use super::info::Info;
use sigmapack_cpu::Job;
use sigmapack_cpu::part::Region;
use sigmapack_cpu::points::Dense;
use sigmapack_gpu::Result;
use sigmapack_gpu::shader::launch::WORKGROUP;

/// The bytes that one part moves: enough to hide a submission's latency, and few enough that a
/// driver's watchdog never fires.
const PART_BYTES: usize = 16 << 20;

/// Somewhere to run a [`Job`]: the CPU, or an opened adapter.
///
/// It displays as what it is and, after [`auto`](Self::auto), why it was chosen. Clones share
/// their compiled kernels, and any number of threads may run jobs at once.
#[derive(Clone)]
pub struct Device {
    pub(super) info: Info,
    pub(super) reason: Option<&'static str>,
    #[doc(hidden)]
    pub executor: Option<Arc<dyn Executor>>,
}

impl Device {
    /// The SIMD twins, on the current rayon pool.
    pub fn cpu() -> Self {
        Self { info: Info::cpu(), reason: None, executor: None }
    }

    #[doc(hidden)]
    pub fn with_executor(info: Info, executor: impl Executor + 'static) -> Self {
        Self { info, reason: None, executor: Some(Arc::new(executor)) }
    }

    /// What it is.
    pub fn info(&self) -> &Info {
        &self.info
    }

    /// Runs `job` to its end. On an adapter it goes in parts that fit the device's limits, each
    /// uploaded while the one before it runs.
    ///
    /// # Errors
    /// If the slices do not fit the kernel, or it needs `f64` of an adapter, and then nothing is written; or if the device fails
    /// or is lost, and then the outputs are incomplete.
    #[cfg(not(target_family = "wasm"))]
    pub fn run(&self, job: &mut Job<'_>) -> Result<()> {
        pollster::block_on(self.run_async(job))
    }

    /// Runs `job` to its end, yielding while the GPU works. On the CPU it never yields.
    pub async fn run_async(&self, job: &mut Job<'_>) -> Result<()> {
        self.execute(job, false).await
    }

    #[doc(hidden)]
    pub async fn execute(&self, job: &mut Job<'_>, marks_outputs: bool) -> Result<()> {
        let Some(executor) = &self.executor else { return job.run() };
        job.kernel().check_suits_a_gpu()?;
        let (route, mut whole) = (job.route(), job.whole()?);
        if whole.count == 0 {
            return Ok(());
        }
        let item_bytes: usize = whole.regions.iter().map(Region::record_bytes).sum();
        let capacity = executor.capacity(&Work { part: &whole, route, marks_outputs });
        let longest_list = whole
            .regions
            .iter()
            .filter(|it| it.is_list)
            .map(|list| list.strips[0].get().len())
            .max();
        // Each part would upload the lists again. If there must be several, each gets only its own points.
        if longest_list.is_some_and(|bytes| {
            bytes > executor.longest_list() || (whole.count / 2 > capacity && bytes > PART_BYTES)
        }) {
            while whole.count > 0 {
                let mut dense = Dense::new(&whole, executor.longest_list())?;
                Box::pin(self.execute(&mut dense.job(), marks_outputs)).await?;
                dense.finish(&mut whole);
            }
            return Ok(());
        }
        let preferred = (PART_BYTES / item_bytes).max(1).next_multiple_of(2 * WORKGROUP);
        let limit = if longest_list.is_some() { capacity } else { preferred.min(capacity) };
        let mut running = None;
        while whole.count > 0 {
            let part = whole.split_off_front(limit);
            let started = executor.start(&Work { part: &part, route, marks_outputs });
            if let Some((earlier, mut part)) = running.replace((started, part)) {
                earlier.await?(&mut part)?;
            }
        }
        let Some((last, mut part)) = running else { return Ok(()) };
        last.await?(&mut part)
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.info, self.info.kind)?;
        self.reason.map_or(Ok(()), |reason| write!(f, "; {reason}"))
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&self.info).finish()
    }
}
