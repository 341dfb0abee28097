//! How many threads a call may use.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

const MOST: usize = 1024;

static SHARED: LazyLock<AtomicUsize> = LazyLock::new(|| {
    // OpenMP's may list a number for each level of nesting.
    let named =
        |name| std::env::var(name).ok()?.split(',').next()?.trim().parse::<NonZeroUsize>().ok();
    let count = named("RAYON_NUM_THREADS").or_else(|| named("OMP_NUM_THREADS"));
    count
        .or_else(|| std::thread::available_parallelism().ok())
        .map_or(1, usize::from)
        .min(MOST)
        .into()
});

thread_local! {
    static OWN: Cell<Option<usize>> = const { Cell::new(None) };
}

/// The most threads that a call on the CPU will use.
#[pyfunction]
pub fn get_num_threads() -> usize {
    OWN.get().unwrap_or_else(|| SHARED.load(Ordering::Relaxed))
}

/// Sets the most threads that a call on the CPU will use. With one, each caller computes its own work.
///
/// It starts as RAYON_NUM_THREADS, or else OMP_NUM_THREADS, or else the number of cores. Results do not depend on it.
#[pyfunction]
pub fn set_num_threads(n: i64) -> PyResult<()> {
    let count = usize::try_from(n).ok().filter(|count| (1..=MOST).contains(count));
    let count = count
        .ok_or_else(|| PyValueError::new_err(format!("n must be from 1 to {MOST}, not {n}")))?;
    SHARED.store(count, Ordering::Relaxed);
    Ok(())
}

/// For calls from this thread, until it is given None.
#[pyfunction]
pub fn set_own_threads(count: Option<usize>) {
    OWN.set(count.map(|count| count.clamp(1, MOST)));
}
