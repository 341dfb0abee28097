//! What the headless layer needs from a GPU, whichever wgpu drives it.

use std::pin::Pin;

use wgpu31::{WasmNotSend, WasmNotSendSync};

use sigmapack_cpu::Route;
use sigmapack_cpu::part::Part;
use sigmapack_gpu::{Result, Scalar};

/// One part of a job.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    pub part: &'a Part<'a>,
    pub route: Route,
    /// Whether to fill the outputs with `UNWRITTEN` first, so that an item left so cannot pass a check.
    pub marks_outputs: bool,
}

pub trait Executor: WasmNotSendSync {
    /// The most items of this kind of work that one part may hold.
    fn capacity(&self, work: &Work<'_>) -> usize;

    /// Uploads and submits at once. Only the waiting is left to the future.
    fn start(&self, work: &Work<'_>) -> Pending;

    /// Uploads, for runs with no transfer.
    #[cfg(not(target_family = "wasm"))]
    fn resident(&self, work: &Work<'_>) -> Result<Repeat<'_>>;

    /// In bytes.
    fn longest_list(&self) -> usize {
        usize::MAX
    }

    /// The driver's own copy of so many bytes between two buffers.
    #[cfg(not(target_family = "wasm"))]
    fn resident_copy(&self, bytes: u64) -> Result<Repeat<'_>>;

    /// Dispatches it once, and gives what each binding then holds.
    #[cfg(not(target_family = "wasm"))]
    fn run_shader(&self, _: &Shader<'_>) -> Result<Vec<Vec<u8>>> {
        Err(sigmapack_gpu::ErrorKind::Argument.because("this device runs nothing but kernels"))
    }
}

/// A caller's own compute shader.
pub struct Shader<'a> {
    pub wgsl: &'a str,
    pub entry_point: &'a str,
    pub workgroups: [u32; 3],
    /// The values of its `override` constants, by id, or else by name.
    pub constants: &'a [(&'a str, f64)],
    /// Each with its group and number, and its contents.
    pub bindings: Vec<((u32, u32), Bound, Vec<u8>)>,
}

#[derive(Clone, Copy)]
pub enum Bound {
    Buffer,
    Texture { format: &'static str, size: [u32; 2], is_storage: bool },
    Sampler { is_linear: bool },
}

/// The formats of its textures, each with the type of its channels, and how many there are.
pub const TEXEL_FORMATS: [(&str, Scalar, usize); 11] = [
    ("rgba8unorm", Scalar::U8, 4),
    ("rgba8uint", Scalar::U8, 4),
    ("r32float", Scalar::F32, 1),
    ("rg32float", Scalar::F32, 2),
    ("rgba32float", Scalar::F32, 4),
    ("r32uint", Scalar::U32, 1),
    ("rg32uint", Scalar::U32, 2),
    ("rgba32uint", Scalar::U32, 4),
    ("r32sint", Scalar::I32, 1),
    ("rg32sint", Scalar::I32, 2),
    ("rgba32sint", Scalar::I32, 4),
];

pub type Pending = Pin<Box<dyn Waiting>>;

/// Copies finished results into the part's outputs.
pub type Collect = Box<dyn Collector>;

/// Runs the kernel so many times, and waits.
#[cfg(not(target_family = "wasm"))]
pub type Repeat<'a> = Box<dyn Fn(u32) -> Result<()> + 'a>;

pub trait Waiting: Future<Output = Result<Collect>> + WasmNotSend {}
impl<T: Future<Output = Result<Collect>> + WasmNotSend> Waiting for T {}

pub trait Collector: FnOnce(&mut Part<'_>) -> Result<()> + WasmNotSend {}
impl<T: FnOnce(&mut Part<'_>) -> Result<()> + WasmNotSend> Collector for T {}
