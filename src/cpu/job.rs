//! A kernel with its slices, and the threads that run it.

use std::iter;
use std::sync::{Mutex, PoisonError};

use bytemuck::{NoUninit, Pod};
use fearless_simd::Level;
use rayon::prelude::*;

use super::element::Element;
use super::part::{Bytes, Part};
use super::slices::{self, Holds, Slice};
use super::verdict::Verdict;
use super::{driver, verify};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::kernel::bounds::{Bound, Bounds};
use crate::kernel::route::Route;
use crate::lanes::block::BLOCK;

/// The bytes that one thread takes at a time: they fit a core's own cache.
const GRAIN_BYTES: usize = 256 << 10;

/// Waking other threads costs about as much as this many grains of work.
const SERIAL_GRAINS: usize = 4;

/// A [`Kernel`] and the slices it reads and writes.
///
/// Slices are used in place. Their elements may be whole items (`glam::Mat3`, `[f32; 9]`), parts
/// of items (`f32`), your own structs, or unsigned integers that hold the raw bytes. Numbers of
/// another type than the port's are refused. All slices must hold the same number of items, which
/// may be zero.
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
    slices: Vec<Slice<'a>>,
    count: Option<usize>,
    pub(crate) route: Route,
}

impl<'a> Job<'a> {
    /// A job for `kernel`, with no slices yet.
    pub fn new(kernel: &'a Kernel) -> Self {
        Self { kernel, slices: Vec::new(), count: None, route: Route::Buffers }
    }

    /// Gives the kernel its next input.
    pub fn read<T: NoUninit>(mut self, input: &'a [T]) -> Self {
        let bytes = Bytes::Read(bytemuck::try_cast_slice(input).unwrap_or_default());
        self.slices.push(Slice { bytes, element: Element::of::<T>(), holds: Holds::NextInput });
        self
    }

    /// Gives the kernel its next output. Unless the port has a view, every byte is overwritten.
    pub fn write<T: Pod>(self, output: &'a mut [T]) -> Self {
        self.lend(output, Holds::NextOutput)
    }

    /// Gives the kernel one slice that holds all of its ports, each where its
    /// [`View`](crate::View) says.
    ///
    /// Ports that interleave must have one stride, and lie within it. Outputs cannot share a
    /// byte with each other, but one may replace an input that starts where it does.
    pub fn update<T: Pod>(self, slice: &'a mut [T]) -> Self {
        let all = (0..self.kernel.placements.len()).collect();
        self.lend(slice, Holds::Ports(Ok(all)))
    }

    /// As [`update`](Self::update), for the named `ports` alone. [`read`](Self::read) and
    /// [`write`](Self::write) pass over them.
    pub fn share<T: Pod>(self, ports: &[&str], slice: &'a mut [T]) -> Self {
        let ports = ports.iter().map(|name| self.kernel.port_named(name)).collect();
        self.lend(slice, Holds::Ports(ports))
    }

    /// Takes only the first `count` items of each port, so that slices may be longer.
    ///
    /// A view otherwise runs to the end of its slice. So say this where one port's items follow
    /// another's in the same slice.
    pub fn take(self, count: usize) -> Self {
        Self { count: Some(count), ..self }
    }

    fn lend<T: Pod>(mut self, slice: &'a mut [T], holds: Holds) -> Self {
        let bytes = Bytes::Written(bytemuck::try_cast_slice_mut(slice).unwrap_or_default());
        self.slices.push(Slice { bytes, element: Element::of::<T>(), holds });
        self
    }

    /// On a GPU, passes the texels of a pack or unpack kernel through an `Rgba8Unorm` texture of
    /// this width, tiled if it exceeds the device's limit. The results are the same. It has no
    /// effect on the CPU, on other kernels, or on texels that lie among other data.
    #[cfg(feature = "batch")]
    pub fn through_texture(self, width: u32) -> Self {
        Self { route: Route::Texture { uint: false, width: width.max(1), margin: 0 }, ..self }
    }

    /// Runs on the CPU, with its widest SIMD and on the current rayon pool.
    ///
    /// # Errors
    /// If the slices do not fit the kernel or each other. Nothing is written then.
    pub fn run(&mut self) -> Result<()> {
        let (grain, whole) = (self.grain(), self.whole()?);
        if whole.count <= grain * SERIAL_GRAINS {
            driver::run(Level::new(), whole);
            return Ok(());
        }
        let queue = Mutex::new(whole.split(grain));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || iter::from_fn(next).for_each(|part| driver::run(Level::new(), part));
        // The caller works too, which saves putting it to sleep and waking it.
        rayon::in_place_scope(|scope| {
            (1..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| work()));
            work();
        });
        Ok(())
    }

    /// As [`run`](Self::run), with the same results, on the calling thread alone.
    pub fn run_serial(&mut self) -> Result<()> {
        self.run_at(Level::new())
    }

    pub(crate) fn run_at(&mut self, level: Level) -> Result<()> {
        self.whole().map(|whole| driver::run(level, whole))
    }

    /// Judges the outputs as they stand against the reference, whatever device wrote them.
    ///
    /// # Errors
    /// As [`run`](Self::run); and if an output lies over an input, which a run destroys. Verify
    /// such a kernel with a job that reads a copy made beforehand.
    pub fn verify(&mut self, bounds: Bounds) -> Result<Verdict> {
        let (Bounds::Tight | Bounds::Hardware) = bounds;
        self.verify_within(&self.kernel.description.bounds())
    }

    pub(crate) fn verify_within(&mut self, bounds: &[Bound]) -> Result<Verdict> {
        let (grain, whole) = (self.grain(), self.whole()?);
        verify::check_inputs_survive(&whole)?;
        let empty = Verdict::new(bounds);
        let parts = Vec::from_iter(whole.split(grain)).into_par_iter();
        Ok(parts.map(|part| empty.clone().judge(&part)).reduce(|| empty.clone(), Verdict::then))
    }

    fn grain(&self) -> usize {
        (GRAIN_BYTES / self.kernel.traffic()).max(1).next_multiple_of(BLOCK)
    }

    /// All the items, once the slices are found to fit.
    pub(crate) fn whole(&mut self) -> Result<Part<'_>> {
        slices::resolve(self.kernel, &mut self.slices, self.count)
    }
}

impl std::fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let bytes: Vec<_> = self.slices.iter().map(|slice| slice.bytes.get().len()).collect();
        f.debug_struct("Job").field("kernel", self.kernel).field("bytes", &bytes).finish()
    }
}
