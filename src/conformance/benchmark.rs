//! Times each kernel beside a copy of the same bytes.

use std::time::{Duration, Instant};

use super::copy::Copy;
use crate::batch::Device;
use crate::batch::executor::Work;
use crate::case::{Arrays, bytes};
use crate::codec::{Format, Packing};
use crate::fixed::{Method, Speed};
use crate::kernel::Scalar;
use crate::linalg::{DEFAULT_RCOND, DEFAULT_SWEEPS, Fma, Layout, Signs};
use crate::random::Random;
use crate::route::Route;
use crate::{Kernel, Result, Verdict};

/// The bytes that one run moves: several times the cache of a CPU or a GPU.
const TRAFFIC: usize = 192 << 20;

const SAMPLES: usize = 5;

/// A resident sample lasts about this long, which dwarfs a submission's latency. The clock is the
/// host's, as some drivers' timestamps are wrong.
const SAMPLE_TIME: Duration = Duration::from_millis(50);

/// The reference is slow, so it judges one run of items in this many.
const JUDGED_ONE_IN: usize = 32;

/// The median time for one item, in nanoseconds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Times {
    /// Of the kernel.
    pub kernel: f64,
    /// Of a kernel that only copies the same bytes, timed in turn with it.
    pub copy: f64,
}

/// One kernel's speed on one device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timing {
    /// The kernel's id.
    pub id: String,
    /// The items in each run.
    pub items: usize,
    /// The bytes read and written for each.
    pub item_bytes: usize,
    /// With the data already on the device.
    pub resident: Times,
    /// From main memory and back. The CPU has no such trip.
    pub round_trip: Option<Times>,
    /// A sample of the outputs against the reference.
    pub verdict: Verdict,
}

/// Times each kernel whose id contains `filter`, as the iterator reaches it: a few seconds each.
pub fn benchmark(device: &Device, filter: &str) -> impl Iterator<Item = Result<Timing>> {
    let chosen = kernels().into_iter().filter(move |kernel| kernel.id().contains(filter));
    chosen.map(|kernel| time(device, &kernel))
}

fn kernels() -> Vec<Kernel> {
    let mut all = Vec::new();
    for layout in [Layout::Mat3, Layout::Mat2] {
        all.push(Kernel::svd(layout, Signs::Signed));
        all.extend(Kernel::svd_jacobi(layout, Signs::Signed, DEFAULT_SWEEPS, Fma::Fused));
        all.extend([Kernel::singular_values, Kernel::polar].map(|new| new(layout, Signs::Signed)));
        all.extend(
            [Kernel::closest_rotation, Kernel::closest_quat, Kernel::eigh].map(|new| new(layout)),
        );
        all.extend(Kernel::pinv(layout, DEFAULT_RCOND));
    }
    for &format in Format::ALL {
        all.extend([Kernel::pack, Kernel::unpack].map(|new| new(Packing::new(format))));
    }
    for &method in Method::ALL {
        all.push(Kernel::normalize_vec2(method, Speed::All(64)));
        all.extend(Kernel::normalize_vec3(method, Speed::All(64)));
    }
    all
}

fn time(device: &Device, kernel: &Kernel) -> Result<Timing> {
    let work = Work { kernel, route: Route::Buffers, poison: false, count: 0, inputs: &[] };
    let capacity = device.executor.as_ref().map_or(usize::MAX, |gpu| gpu.capacity(&work));
    let items = capacity.min(TRAFFIC / kernel.traffic());
    let mut arrays = Arrays::new(kernel, vec![varied_input(kernel, items)]);
    let copy = Kernel::new(Copy(kernel.clone()));

    // The kernel runs last, so that the outputs are its own.
    let from_memory = in_turn(items, |is_copy| {
        device.run(&mut arrays.job(if is_copy { &copy } else { kernel }))
    })?;
    let mut verdict = Verdict::new(&kernel.0.bounds(), device.bounds());
    let empty = verdict.clone();
    for part in arrays.job(kernel).parts(1024)?.iter().rev().step_by(JUDGED_ONE_IN) {
        verdict = verdict.then(empty.clone().judge(kernel, part));
    }

    let (resident, round_trip) = match &device.executor {
        None => (from_memory, None),
        Some(gpu) => {
            let work = Work { count: items, inputs: &[&arrays.inputs[0]], ..work };
            let runs = [gpu.resident(&work)?, gpu.resident(&Work { kernel: &copy, ..work })?];
            runs[0](1)?;
            let once = seconds(|| runs[0](1))?;
            let repeats = (SAMPLE_TIME.as_secs_f64() / once).clamp(1.0, 1000.0) as u32;
            let times =
                in_turn(items * repeats as usize, |is_copy| runs[usize::from(is_copy)](repeats))?;
            (times, Some(from_memory))
        }
    };
    Ok(Timing {
        id: kernel.id(),
        items,
        item_bytes: kernel.traffic(),
        resident,
        round_trip,
        verdict,
    })
}

/// Floats from -1 to 1, or any bits.
fn varied_input(kernel: &Kernel, items: usize) -> Vec<u8> {
    let (port, mut random) = (kernel.0.inputs()[0], Random::new(0));
    let word = |_| match (port.scalar, random.bits() as u32) {
        (Scalar::F32, bits) => (bits as i32 as f32 / i32::MAX as f32).to_bits(),
        (_, bits) => bits,
    };
    let mut input = bytes(&(0..(port.bytes() * items).div_ceil(4)).map(word).collect::<Vec<_>>());
    input.truncate(port.bytes() * items);
    input
}

/// Alternates the copy and the kernel, so that both meet the same noise. One round warms up.
fn in_turn(items: usize, mut run: impl FnMut(bool) -> Result<()>) -> Result<Times> {
    let mut round = || Ok([seconds(|| run(true))?, seconds(|| run(false))?]);
    round()?;
    let rounds = (0..SAMPLES).map(|_| round()).collect::<Result<Vec<_>>>()?;
    let [copy, kernel] = [0, 1].map(|side| {
        let mut samples: Vec<_> = rounds.iter().map(|round| round[side]).collect();
        samples.sort_by(f64::total_cmp);
        samples[SAMPLES / 2] * 1e9 / items as f64
    });
    Ok(Times { kernel, copy })
}

fn seconds(run: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    run().map(|()| start.elapsed().as_secs_f64())
}
