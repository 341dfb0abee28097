//! Times each kernel beside a copy of the same bytes.

use std::time::{Duration, Instant};

use super::copy::{SET_LENGTH, copy_of, copy_twin, memcpy};
use crate::case::bytes;
use crate::catalogue::timed_kernels;
use crate::judge::judge_of;
use crate::random::Random;
use crate::trial::Trial;
use crate::verdict::Verdict;
use sigmapack_batch::Device;
use sigmapack_batch::executor::{Repeat, Work};
use sigmapack_cpu::Level;
use sigmapack_cpu::Route;
use sigmapack_cpu::part::Part;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::Result;
use sigmapack_gpu::kernel::call::Call;
use sigmapack_gpu::linalg::Form;
use sigmapack_gpu::points::equal_sets;
use sigmapack_gpu::shader::interface::Interface;
use sigmapack_gpu::{Port, Scalar};

/// The bytes that one run moves: several times the cache of a CPU or a GPU.
const TRAFFIC: usize = 192 << 20;

/// A list is bound whole, and every device binds this many bytes.
const LONGEST_LIST: usize = 128 << 20;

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
    /// Of the fastest copy of as many bytes, on as many threads, timed in turn with it.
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
    /// The resident time in the uncoalesced form and in the coalesced one, timed in turn, for a
    /// kernel that has both on this device.
    pub forms: Option<[f64; 2]>,
    /// From main memory and back. The CPU has no such trip.
    pub round_trip: Option<Times>,
    /// A sample of the outputs against the reference.
    pub verdict: Verdict,
}

/// Times each kernel whose id contains `filter`, as the iterator reaches it: a few seconds each.
pub fn benchmark(device: &Device, filter: &str) -> impl Iterator<Item = Result<Timing>> {
    let kernels = timed_kernels().into_iter();
    let runs = |kernel: &Kernel| device.executor.is_none() || !kernel.is_for_the_cpu_alone();
    let chosen = kernels.filter(runs).filter(move |kernel| kernel.id().contains(filter));
    chosen.map(|kernel| time(device, &kernel))
}

fn time(device: &Device, kernel: &Kernel) -> Result<Timing> {
    let item_bytes = kernel.traffic() + SET_LENGTH * listed_bytes(kernel);
    let mut items = TRAFFIC / item_bytes;
    if let Some(gpu) = &device.executor {
        let mut one = Trial::new(kernel, varied_inputs(kernel, 1));
        items = items.min(gpu.capacity(&plain(&one.job().whole()?)));
        items = items.min(LONGEST_LIST / (SET_LENGTH * listed_bytes(kernel)).max(1));
    }
    let mut trial = Trial::new(kernel, varied_inputs(kernel, items));
    let copy = copy_of(kernel);

    // A plain copy reads half of the traffic and writes the other half.
    let half = (items * item_bytes / 2).next_multiple_of(4);
    let is_cpu = device.executor.is_none();
    let [from, mut to] = [1, 2].map(|byte| vec![byte; if is_cpu { half } else { 0 }]);

    // The kernel runs last, so that the outputs are its own.
    let [like, plain_copy, own] = in_turn(items, |side| {
        if side == 1 && is_cpu {
            memcpy(&from, &mut to);
            return Ok(());
        }
        trial.kernel = [&copy, &copy, kernel][side].clone();
        if side == 0 && is_cpu {
            trial.job().run_with(Level::new(), usize::MAX, &|level| copy_twin(kernel, level))
        } else {
            device.run(&mut trial.job())
        }
    })?;
    let from_memory = Times { kernel: own, copy: like.min(plain_copy) };
    let mut job = trial.job();
    let empty = Verdict::new(&kernel.bounds());
    let judge = judge_of(kernel);
    let parts: Vec<_> = job.whole()?.split(1024).collect();
    let judged = parts
        .iter()
        .rev()
        .step_by(JUDGED_ONE_IN)
        .map(|part| empty.clone().judge_each(&*judge, part, |_| {}));
    let verdict = judged.fold(empty.clone(), Verdict::then);

    let timing = Timing {
        id: kernel.id(),
        items,
        item_bytes,
        resident: from_memory,
        forms: None,
        round_trip: None,
        verdict,
    };
    let Some(gpu) = &device.executor else { return Ok(timing) };

    let mut part = job.whole()?;
    let in_form = |part: &Part<'_>, coalesced| {
        gpu.resident(&Work { route: Route::Forced { coalesced }, ..plain(part) })
    };
    let has_forms =
        Interface::apart(kernel).workgroup_bytes() > 0 && kernel.program().passes.is_empty();
    let forms = match has_forms {
        true => Some(resident(items, [in_form(&part, false)?, in_form(&part, true)?])?),
        false => None,
    };
    let own = gpu.resident(&plain(&part))?;
    part.kernel = copy;
    let [own, copies @ ..] = resident(
        items,
        [own, in_form(&part, false)?, in_form(&part, true)?, gpu.resident_copy(half as u64)?],
    )?;
    let resident = Times { kernel: own, copy: copies.into_iter().fold(f64::INFINITY, f64::min) };
    Ok(Timing { resident, forms, round_trip: Some(from_memory), ..timing })
}

fn resident<const N: usize>(items: usize, runs: [Repeat<'_>; N]) -> Result<[f64; N]> {
    runs[0](1)?;
    let repeats = (SAMPLE_TIME.as_secs_f64() / seconds(|| runs[0](1))?).clamp(1.0, 1000.0) as u32;
    in_turn(items * repeats as usize, |side| runs[side](repeats))
}

fn listed_bytes(kernel: &Kernel) -> usize {
    kernel.signature().inputs().iter().filter(|port| port.is_list()).map(Port::bytes).sum()
}

fn plain<'a>(part: &'a Part<'a>) -> Work<'a> {
    Work { part, route: Route::Buffers, marks_outputs: false }
}

/// Floats from -1 to 1, or any bits. A 4×4 matrix is affine, and a tensor definite.
fn varied_inputs(kernel: &Kernel, items: usize) -> Vec<Vec<u8>> {
    let mut random = Random::new(0);
    let is_tensor =
        matches!(kernel.call(), Call::Matrix(call) if call.operation.reads() == Form::Tensor);
    let lift = if is_tensor { 3.0 } else { 0.0 };
    let input = |port: &Port| {
        if matches!(kernel.call(), Call::Points(_)) && port.scalar() == Scalar::U32 {
            return bytes(&equal_sets(items as u32, SET_LENGTH as u32));
        }
        let mut input = vec![0; port.bytes() * items * if port.is_list() { SET_LENGTH } else { 1 }];
        for (at, number) in input.chunks_mut(port.scalar().bytes()).enumerate() {
            let is_last_row = port.shape() == [4, 4] && at % 4 == 3;
            let on_diagonal =
                matches!(*port.shape(), [n, _] if (at % (n * n)).is_multiple_of(n + 1));
            let float = if is_last_row {
                f64::from(at % 16 == 15)
            } else {
                random.uniform(-1.0, 1.0) + if on_diagonal { lift } else { 0.0 }
            };
            match port.scalar() {
                Scalar::F32 => number.copy_from_slice(&(float as f32).to_ne_bytes()),
                Scalar::F64 => number.copy_from_slice(&float.to_ne_bytes()),
                // The last byte of a `quat16` code holds its scale.
                _ if port.bytes() == 8 && port.scalar() == Scalar::U8 && at % 8 == 7 => {
                    number[0] = 0x7f
                }
                _ => number.fill_with(|| random.bits() as u8),
            }
        }
        input
    };
    kernel.signature().inputs().iter().map(input).collect()
}

/// The median nanoseconds for an item, for each of `N` sides. They alternate, so that all meet the
/// same noise. One round warms up.
fn in_turn<const N: usize>(
    items: usize,
    mut run: impl FnMut(usize) -> Result<()>,
) -> Result<[f64; N]> {
    let mut samples = [[0.0; 1 + SAMPLES]; N];
    for round in 0..=SAMPLES {
        for (side, samples) in samples.iter_mut().enumerate() {
            samples[round] = seconds(|| run(side))?;
        }
    }
    Ok(samples.map(|[_, mut samples @ ..]| {
        samples.sort_by(f64::total_cmp);
        samples[SAMPLES / 2] * 1e9 / items as f64
    }))
}

fn seconds(run: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    run().map(|()| start.elapsed().as_secs_f64())
}
