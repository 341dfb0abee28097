//! A kernel with its slices, and the threads that run it.

use std::cell::Cell;
use std::sync::{Mutex, PoisonError};
use std::{iter, ptr};

use bytemuck::{NoUninit, Pod};
use fearless_simd::Level;
use sigmapack_gpu::{ErrorKind, Kernel, Result};

use crate::element::Element;
use crate::part::{Bytes, Part};
use crate::slices::{self, Holds, Slice};
use crate::twin::Twin;
use crate::{Route, driver, one_by_one, points};

/// Waking other threads costs about as much as this many grains of work.
const SERIAL_GRAINS: usize = 4;

/// A [`Kernel`] and the slices it reads and writes.
///
/// Slices are used in place. Their elements may be whole items (`glam::Mat3`, `[f32; 9]`), parts
/// of items (`f32`), your own structs, or `u8` for the raw bytes. Numbers of
/// another type than the port's are refused. All slices must hold the same number of items, which
/// may be zero.
#[must_use = "a job does nothing until it is run"]
pub struct Job<'a> {
    kernel: &'a Kernel,
    slices: Vec<Slice<'a>>,
    count: Option<usize>,
    route: Route,
    checks_indices: bool,
}

impl<'a> Job<'a> {
    /// A job for `kernel`, with no slices yet.
    pub fn new(kernel: &'a Kernel) -> Self {
        Self {
            kernel,
            slices: Vec::with_capacity(kernel.placements.len()),
            count: None,
            route: Route::Buffers,
            checks_indices: true,
        }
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
    /// [`View`](sigmapack_gpu::View) says.
    ///
    /// Ports that interleave must have one stride, and lie within it. Outputs cannot share a
    /// byte with each other, but one may replace an input that starts where it does.
    pub fn update<T: Pod>(self, slice: &'a mut [T]) -> Self {
        let all = (0..self.kernel.placements.len()).collect();
        self.lend(slice, Holds::Ports(Ok(all)))
    }

    /// Gives the kernel one slice for the named `ports`, which may be inputs and outputs. [`read`](Self::read) and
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
    pub fn through_texture(self, width: u32) -> Self {
        let has_texels = self.kernel.port_named("texels").is_ok();
        let route = if has_texels {
            Route::Texture { uint: false, width: width.max(1), margin: 0 }
        } else {
            self.route
        };
        Self { route, ..self }
    }

    /// Runs on the CPU, with its widest SIMD and on the current rayon pool.
    ///
    /// # Errors
    /// If the slices do not fit the kernel or each other. Nothing is written then.
    pub fn run(&mut self) -> Result<()> {
        self.run_on(usize::MAX)
    }

    /// Runs on the calling thread alone, with the same results as [`run`](Self::run).
    pub fn run_serial(&mut self) -> Result<()> {
        self.run_on(1)
    }

    #[doc(hidden)]
    pub fn run_on(&mut self, threads: usize) -> Result<()> {
        thread_local! {
            /// A matrix twin's memory takes longer to clear than a small job takes to run.
            static LAST: Cell<Option<(Kernel, Twin<'static>)>> = const { Cell::new(None) };
        }
        if self.count.is_none() && one_by_one::run(self.kernel, &mut self.slices) {
            return Ok(());
        }
        let (kernel, level) = (self.kernel, Level::new());
        let last = LAST
            .try_with(Cell::take)
            .ok()
            .flatten()
            .filter(|(last, _)| ptr::eq(last.call(), kernel.call()));
        let Some((owner, mut own)) =
            last.or_else(|| Some((kernel.clone(), Twin::of(kernel, level)?)))
        else {
            return Err(ErrorKind::Argument
                .because(format!("the CPU cannot run {}, which is a shader", kernel.id())));
        };
        self.share_out(level, threads, &mut own, &|level| Twin::of(kernel, level))?;
        _ = LAST.try_with(|last| last.set(Some((owner, own))));
        Ok(())
    }

    /// The calling thread has its `own` twin, and each other one makes a `twin`.
    fn share_out<'t>(
        &mut self,
        level: Level,
        threads: usize,
        own: &mut Twin<'_>,
        twin: &(dyn Fn(Level) -> Option<Twin<'t>> + Sync),
    ) -> Result<()> {
        let whole = self.whole()?;
        let grain = whole.grain();
        if let Twin::Points(fitter) = own {
            fitter.join = (threads > 1).then_some(|first, second| _ = rayon::join(first, second));
        }
        if threads == 1 || whole.count <= grain * SERIAL_GRAINS {
            driver::run(level, whole, own);
            return Ok(());
        }
        let queue = Mutex::new(whole.split(grain));
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = |twin: &mut Twin<'_>| {
            iter::from_fn(next).for_each(|part| driver::run(level, part, twin))
        };
        // The caller works too, which saves putting it to sleep and waking it.
        rayon::in_place_scope(|scope| {
            (1..rayon::current_num_threads().min(threads))
                .for_each(|_| scope.spawn(|_| twin(level).iter_mut().for_each(work)));
            work(own);
        });
        Ok(())
    }
}

/// For sigmapack's own crates.
#[doc(hidden)]
impl<'a> Job<'a> {
    /// With an array for each port, in order.
    pub fn on_arrays<T: Pod>(
        kernel: &'a Kernel,
        inputs: &'a [impl AsRef<[T]>],
        outputs: &'a mut [impl AsMut<[T]>],
    ) -> Self {
        let job = inputs.iter().fold(Self::new(kernel), |job, input| job.read(input.as_ref()));
        outputs.iter_mut().fold(job, |job, output| job.write(output.as_mut()))
    }

    /// With the `twin` of an instruction set, on at most so many `threads`.
    pub fn run_with<'t>(
        &mut self,
        level: Level,
        threads: usize,
        twin: &(dyn Fn(Level) -> Option<Twin<'t>> + Sync),
    ) -> Result<()> {
        let mut own =
            twin(level).ok_or_else(|| ErrorKind::Argument.because("there is no such twin"))?;
        self.share_out(level, threads, &mut own, twin)
    }

    /// On this thread, for a program that is to hold no code for others.
    pub fn run_with_own(&mut self, twin: &mut Twin<'_>) -> Result<()> {
        self.whole().map(|whole| driver::run(Level::new(), whole, twin))
    }

    pub fn by(self, route: Route) -> Self {
        Self { route, ..self }
    }

    /// Lets a bad index reach the kernel, as it would in an engine's buffer.
    pub fn unchecked(self) -> Self {
        Self { checks_indices: false, ..self }
    }

    pub fn route(&self) -> Route {
        self.route
    }

    pub fn kernel(&self) -> &'a Kernel {
        self.kernel
    }

    /// All the items, once the slices are found to fit.
    pub fn whole(&mut self) -> Result<Part<'_>> {
        let whole = slices::resolve(self.kernel, &mut self.slices, self.count)?;
        if self.checks_indices {
            points::check(&whole)?;
        }
        Ok(whole)
    }
}

impl std::fmt::Debug for Job<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let bytes: Vec<_> = self.slices.iter().map(|slice| slice.bytes.get().len()).collect();
        f.debug_struct("Job").field("kernel", self.kernel).field("bytes", &bytes).finish()
    }
}
