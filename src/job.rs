//! A kernel with its slices, and how it runs on the CPU.

use std::iter;
use std::sync::{Mutex, PoisonError};

use bytemuck::{NoUninit, Pod};
use fearless_simd::Level;
use rayon::prelude::*;

use crate::kernel::{BLOCK, Port};
use crate::verdict::Bound;
use crate::{Bounds, ErrorKind, Kernel, Result, Verdict};

/// The bytes that one thread takes at a time: they fit a core's own cache.
const GRAIN_BYTES: usize = 256 << 10;

/// Waking other threads costs about as much as this many grains of work.
const SERIAL_GRAINS: usize = 4;

/// A [`Kernel`] and the slices it reads and writes.
///
/// Slices are used in place. Their elements may be whole items (`glam::Mat3`, `[f32; 9]`) or
/// parts of items (`f32`), and all must hold the same number of items, which may be zero.
///
/// ```
/// use glam::{Mat3, Vec3};
/// use sigmapack::linalg::{Layout, Signs};
/// use sigmapack::{Bounds, Job, Kernel};
///
/// let matrices = [Mat3::from_diagonal(Vec3::new(1.0, -2.0, 4.0)); 100];
/// let (mut u, mut s, mut vt) = (matrices, [Vec3::ZERO; 100], matrices);
///
/// let kernel = Kernel::svd(Layout::Mat3, Signs::Signed);
/// let mut job = Job::new(&kernel).read(&matrices).write(&mut u).write(&mut s).write(&mut vt);
/// job.run()?;
/// assert!(job.verify(Bounds::Tight)?.passed());
/// assert!(s[99].abs_diff_eq(Vec3::new(4.0, 2.0, -1.0), 1e-6));
/// # Ok::<(), sigmapack::Error>(())
/// ```
#[must_use = "a job does nothing until it is run"]
pub struct Job<'a> {
    pub(crate) kernel: &'a Kernel,
    inputs: Vec<&'a [u8]>,
    outputs: Vec<&'a mut [u8]>,
    /// The element size of each input, then of each output.
    element_sizes: [Vec<usize>; 2],
    #[cfg(feature = "batch")]
    pub(crate) route: crate::route::Route,
}

/// A run of consecutive items of a job.
pub(crate) struct Part<'a> {
    pub start: usize,
    pub count: usize,
    pub inputs: Vec<&'a [u8]>,
    pub outputs: Vec<&'a mut [u8]>,
}

impl<'a> Job<'a> {
    /// A job for `kernel`, with no slices yet.
    pub fn new(kernel: &'a Kernel) -> Self {
        Self {
            kernel,
            inputs: Vec::new(),
            outputs: Vec::new(),
            element_sizes: Default::default(),
            #[cfg(feature = "batch")]
            route: crate::route::Route::Buffers,
        }
    }

    /// Gives the kernel its next input.
    pub fn read<T: NoUninit>(mut self, input: &'a [T]) -> Self {
        self.inputs.push(bytemuck::try_cast_slice(input).unwrap_or_default());
        self.element_sizes[0].push(size_of::<T>());
        self
    }

    /// Gives the kernel its next output. Every byte of it is overwritten.
    pub fn write<T: Pod>(mut self, output: &'a mut [T]) -> Self {
        self.outputs.push(bytemuck::try_cast_slice_mut(output).unwrap_or_default());
        self.element_sizes[1].push(size_of::<T>());
        self
    }

    /// On a GPU, passes the texels of a pack or unpack kernel through an `Rgba8Unorm` texture of
    /// this width, tiled if it exceeds the device's limit. The results are the same. It has no
    /// effect on the CPU or on other kernels.
    #[cfg(feature = "batch")]
    pub fn through_texture(self, width: u32) -> Self {
        let route = crate::route::Route::Texture { uint: false, width: width.max(1), margin: 0 };
        Self { route, ..self }
    }

    /// Runs on the CPU, with its widest SIMD and on the current rayon pool.
    ///
    /// # Errors
    /// If the slices do not fit the kernel or each other. Nothing is written then.
    pub fn run(&mut self) -> Result<()> {
        let (kernel, grain) = (self.kernel, self.grain());
        if self.count()? <= grain * SERIAL_GRAINS {
            return self.run_serial();
        }
        let queue = Mutex::new(self.parts(grain)?.into_iter());
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || iter::from_fn(next).for_each(|part| run_twin(Level::new(), kernel, part));
        // The caller works too, which saves putting it to sleep and waking it.
        rayon::in_place_scope(|scope| {
            (1..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| work()));
            work();
        });
        Ok(())
    }

    /// As [`run`](Self::run), with the same results, on the calling thread alone.
    pub fn run_serial(&mut self) -> Result<()> {
        let kernel = self.kernel;
        self.parts(usize::MAX)?.into_iter().for_each(|part| run_twin(Level::new(), kernel, part));
        Ok(())
    }

    /// Judges the outputs as they stand against the reference, whatever device wrote them.
    pub fn verify(&mut self, bounds: Bounds) -> Result<Verdict> {
        self.verify_within(&self.kernel.0.bounds(), bounds)
    }

    pub(crate) fn verify_within(&mut self, limits: &[Bound], bounds: Bounds) -> Result<Verdict> {
        let (kernel, grain) = (self.kernel, self.grain());
        let empty = Verdict::new(limits, bounds);
        let parts = self.parts(grain)?.into_par_iter();
        let verdicts = parts.map(|part| empty.clone().judge(kernel, &part));
        Ok(verdicts.reduce(|| empty.clone(), Verdict::then))
    }

    fn grain(&self) -> usize {
        (GRAIN_BYTES / self.kernel.traffic()).next_multiple_of(BLOCK)
    }

    /// The number of items, once all slices agree on it.
    pub(crate) fn count(&self) -> Result<usize> {
        self.kernel.check_array_counts(self.inputs.len(), self.outputs.len())?;
        let ports = [self.kernel.0.inputs(), self.kernel.0.outputs()].concat();
        let lengths =
            self.inputs.iter().map(|a| a.len()).chain(self.outputs.iter().map(|a| a.len()));
        let count = self.inputs[0].len() / ports[0].bytes();
        for ((port, length), element) in ports.iter().zip(lengths).zip(self.element_sizes.concat())
        {
            let (name, size) = (port.name, port.bytes());
            let cause = if !size.is_multiple_of(element) {
                format!("`{name}` has {element}-byte elements, but an item is {size} bytes")
            } else if !length.is_multiple_of(size) {
                format!("`{name}` is {length} bytes, which is no whole number of {size}-byte items")
            } else if length / size != count {
                format!(
                    "`{name}` holds {} items, but `{}` holds {count}",
                    length / size,
                    ports[0].name
                )
            } else {
                continue;
            };
            return Err(ErrorKind::Length.because(format!("{}: {cause}", self.kernel.id())));
        }
        Ok(count)
    }

    /// Cuts the job into parts of at most `limit` items. An empty job has none.
    pub(crate) fn parts(&mut self, limit: usize) -> Result<Vec<Part<'_>>> {
        let total = self.count()?;
        let mut rest = Part {
            start: 0,
            count: total,
            inputs: self.inputs.clone(),
            outputs: self.outputs.iter_mut().map(|output| &mut **output).collect(),
        };
        Ok((0..total.div_ceil(limit)).map(|_| rest.split_off_front(limit)).collect())
    }
}

impl std::fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Job").field("kernel", self.kernel).field("count", &self.count()).finish()
    }
}

impl<'a> Part<'a> {
    /// Removes and returns up to `limit` items. `self` must not be empty.
    fn split_off_front(&mut self, limit: usize) -> Part<'a> {
        let (total, count) = (self.count, limit.min(self.count));
        let inputs = self.inputs.iter_mut().map(|a| a.split_off(..a.len() / total * count));
        let outputs = self.outputs.iter_mut().map(|a| a.split_off_mut(..a.len() / total * count));
        let front = Part {
            start: self.start,
            count,
            inputs: inputs.flatten().collect(),
            outputs: outputs.flatten().collect(),
        };
        self.start += count;
        self.count -= count;
        front
    }
}

/// Runs whole blocks in place, and the items left over in one zero-padded block.
pub(crate) fn run_twin(level: Level, kernel: &Kernel, mut part: Part<'_>) {
    let mut whole = part.split_off_front(part.count - part.count % BLOCK);
    kernel.0.twin(level, &whole.inputs, &mut whole.outputs);
    if part.count == 0 {
        return;
    }
    let block = |port: &Port| vec![0; port.bytes() * BLOCK];
    let mut inputs: Vec<_> = kernel.0.inputs().iter().map(block).collect();
    let mut outputs: Vec<_> = kernel.0.outputs().iter().map(block).collect();
    for (padded, input) in inputs.iter_mut().zip(part.inputs) {
        padded[..input.len()].copy_from_slice(input);
    }
    kernel.0.twin(
        level,
        &inputs.iter().map(Vec::as_slice).collect::<Vec<_>>(),
        &mut outputs.iter_mut().map(Vec::as_mut_slice).collect::<Vec<_>>(),
    );
    for (padded, output) in outputs.iter().zip(part.outputs) {
        output.copy_from_slice(&padded[..output.len()]);
    }
}
