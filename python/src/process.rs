//! The threads and devices that calls share. A fork copies neither, so each process has its own.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use sigmapack::batch::{Device, Kind};
use sigmapack::{Job, Kernel};

use crate::threads::get_num_threads;

/// Fewer items take less time than handing them to another thread.
const SERIAL_ITEMS: usize = 4096;

pub struct Process {
    id: u32,
    /// With its number of threads. It is made when it is first needed.
    pool: Mutex<Option<(usize, Arc<ThreadPool>)>>,
    devices: Mutex<HashMap<String, Device>>,
    is_forked: bool,
    /// Whether a driver was loaded here or in an ancestor, and whether it was in an ancestor.
    has_driver: AtomicBool,
    inherited_driver: bool,
}

impl Process {
    /// The lock is held only with the GIL, as a fork is, so no child inherits it locked.
    pub fn current(_: Python<'_>) -> PyResult<&'static Self> {
        static CURRENT: Mutex<Option<&'static Process>> = Mutex::new(None);
        let mut current = CURRENT.lock().unwrap_or_else(PoisonError::into_inner);
        let id = std::process::id();
        if let Some(process) = current.filter(|process| process.id == id) {
            return Ok(process);
        }
        let inherited_driver =
            current.is_some_and(|parent| parent.has_driver.load(Ordering::SeqCst));
        let is_forked = current.is_some();
        // Never dropped: a parent's would wait for threads that the child does not have.
        Ok(current.insert(Box::leak(Box::new(Self {
            id,
            pool: Mutex::default(),
            devices: Mutex::default(),
            is_forked,
            has_driver: inherited_driver.into(),
            inherited_driver,
        }))))
    }

    pub fn run(
        &self,
        device: &str,
        kernel: &Kernel,
        count: usize,
        mut job: Job<'_>,
    ) -> anyhow::Result<()> {
        Ok(match self.adapter(device, kernel, count)? {
            Some(device) => device.run(&mut job),
            None if Self::is_serial(count) => job.run_serial(),
            None => self.pool()?.install(|| job.run()),
        }?)
    }

    /// Whether the caller should compute so many items itself.
    pub fn is_serial(count: usize) -> bool {
        count <= SERIAL_ITEMS || get_num_threads() == 1
    }

    /// For work that uses rayon. With one thread each caller has its own, so that none waits for another.
    pub fn pool(&self) -> anyhow::Result<Arc<ThreadPool>> {
        let count = get_num_threads();
        let new = || ThreadPoolBuilder::new().num_threads(count).build().map(Arc::new);
        let new = || new().map_err(|error| PyRuntimeError::new_err(error.to_string()));
        let mut last = self.pool.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(match &*last {
            _ if count == 1 => new()?,
            Some((own, pool)) if *own == count => pool.clone(),
            _ => last.insert((count, new()?)).1.clone(),
        })
    }

    /// `None` stands for the CPU.
    pub fn adapter(
        &self,
        device: &str,
        kernel: &Kernel,
        count: usize,
    ) -> anyhow::Result<Option<Device>> {
        let [is_cpu, is_auto] = ["cpu", "auto"].map(|name| device.eq_ignore_ascii_case(name));
        if is_cpu || (is_auto && (self.is_forked || count <= SERIAL_ITEMS)) {
            return Ok(None);
        }
        let query = &*device.to_lowercase();
        if self.inherited_driver {
            anyhow::bail!(PyRuntimeError::new_err(
                "a GPU driver does not survive a fork: use device='cpu', or the 'spawn' start method",
            ));
        }
        // `auto` decides once for each kernel and size of batch.
        let key = if is_auto { format!("{} {}", kernel.id(), count.ilog2()) } else { query.into() };
        let known = || self.devices.lock().unwrap_or_else(PoisonError::into_inner);
        let found = known().get(&key).cloned();
        let device = match found {
            Some(device) => device,
            None if is_auto => self.pool()?.install(|| Device::auto(kernel, count as u64)),
            None => {
                self.has_driver.store(true, Ordering::SeqCst);
                Device::select(query)?
            }
        };
        let is_adapter = device.info().kind != Kind::Cpu;
        self.has_driver.fetch_or(is_adapter, Ordering::SeqCst);
        Ok(Some(known().entry(key).or_insert(device).clone()).filter(|_| is_adapter))
    }
}
