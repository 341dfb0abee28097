//! Chooses between the CPU and a GPU, for data that starts and ends in main memory.

use std::time::Instant;

use super::adapter::Adapter;
use super::device::Device;
use super::info::Kind;
use sigmapack_cpu::Job;
use sigmapack_gpu::Arrangement;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::Port;

/// Loading a driver, opening a device and compiling one kernel.
const GPU_START_SECONDS: f64 = 0.3;

/// Inputs and outputs each cross the bus once and are copied once by the CPU. The kernel's own
/// time on a GPU is nothing beside that.
const TRANSFER_BYTES_PER_SECOND: f64 = 8e9;

/// Fewer items cannot repay the start, however slow the CPU is.
const FEWEST_GPU_ITEMS: u64 = 1 << 20;

const PROBE_ITEMS: usize = 2048;

impl Device {
    /// The device expected to finish `count` items of `kernel` first. It is never a software
    /// adapter.
    ///
    /// A GPU is taken to need 0.3 s to start and then to move 8 GB/s. The CPU's rate is measured
    /// on the spot, in well under a millisecond. The twins mostly outrun a bus, so expect the CPU
    /// unless it has few cores and the batch is large.
    pub fn auto(kernel: &Kernel, count: u64) -> Self {
        let cpu = |reason| Self { reason: Some(reason), ..Self::cpu() };
        if kernel.is_for_the_cpu_alone() {
            return cpu("WGSL has no f64");
        }
        let threads = rayon::current_num_threads() as f64;
        // Whole records cross the bus, with all that lies between the fields.
        let bytes = kernel
            .placements
            .iter()
            .map(|placement| placement.stride * placement.strips())
            .fold(0, usize::saturating_add);
        if count < FEWEST_GPU_ITEMS || !repays(count, bytes, probe(kernel) / threads) {
            return cpu("a GPU would not repay the transfer");
        }
        let adapters = pollster::block_on(Adapter::find_sparingly("gpu")).unwrap_or_default();
        let hardware = adapters.iter().filter(|adapter| adapter.info().kind < Kind::Software);
        let opened = hardware.filter_map(|adapter| adapter.open().ok()).next();
        opened.unwrap_or_else(|| cpu("no hardware GPU was found"))
    }
}

fn repays(count: u64, item_bytes: usize, cpu_item_seconds: f64) -> bool {
    let saved = cpu_item_seconds - item_bytes as f64 / TRANSFER_BYTES_PER_SECOND;
    saved * count as f64 > GPU_START_SECONDS
}

/// The seconds that one thread takes for one item. The data has little bearing on that.
fn probe(kernel: &Kernel) -> f64 {
    let kernel = kernel.clone().preset(Arrangement::Packed);
    let array = |port: &Port| vec![0x3fu8; port.bytes() * PROBE_ITEMS];
    let [inputs, mut outputs] = [kernel.signature().inputs(), kernel.signature().outputs()]
        .map(|ports| Vec::from_iter(ports.iter().map(array)));
    let mut job = Job::on_arrays::<u8>(&kernel, &inputs, &mut outputs);
    let times = (0..3).filter_map(|_| {
        let start = Instant::now();
        job.run_serial().ok().map(|()| start.elapsed())
    });
    times.min().unwrap_or_default().as_secs_f64() / PROBE_ITEMS as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use sigmapack_gpu::linalg::{Layout, Signs};

    #[test]
    fn a_gpu_must_win_back_its_start_and_its_transfers() {
        assert!(repays(100_000_000, 120, 25e-9));
        assert!(!repays(10_000_000, 120, 25e-9));
        assert!(!repays(u64::MAX, 120, 14e-9));
    }

    #[test]
    fn auto_never_takes_a_software_adapter() {
        let kernel = Kernel::svd(Layout::Mat3, Signs::Signed);
        assert_eq!(Device::auto(&kernel, 1000).info().kind, Kind::Cpu);
        assert_ne!(Device::auto(&kernel, u64::MAX).info().kind, Kind::Software);
    }
}
