//! A named, seeded input for a kernel. Each family lists its own; conformance and tests run them.

use std::sync::Arc;

use bytemuck::NoUninit;

use crate::random::Random;
use crate::route::{POISON, Route};
use crate::verdict::Bound;
use crate::{Job, Kernel};

/// An exhaustive case visits its 2^32 inputs in this many batches.
const EXHAUSTIVE_BATCHES: u32 = 1 << 10;

type Generator = dyn Fn(&mut Random, u32) -> Vec<Vec<u8>> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Case {
    pub id: String,
    pub kernel: Kernel,
    pub route: Route,
    pub bounds: Vec<Bound>,
    pub batches: u32,
    generator: Arc<Generator>,
}

/// A kernel's arrays for one batch.
pub(crate) struct Arrays {
    pub inputs: Vec<Vec<u8>>,
    pub outputs: Vec<Vec<u8>>,
}

impl Case {
    /// One batch: `inputs` gives the bytes of each of the kernel's inputs.
    pub fn new(
        kernel: &Kernel,
        name: &str,
        inputs: impl Fn(&mut Random) -> Vec<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            id: format!("{}/{name}", kernel.id()),
            kernel: kernel.clone(),
            route: Route::Buffers,
            bounds: kernel.0.bounds(),
            batches: 1,
            generator: Arc::new(move |random, _| inputs(random)),
        }
    }

    /// Every 32-bit word in turn, as the kernel's one input.
    pub fn exhaustive(kernel: &Kernel) -> Self {
        let size = u32::MAX / EXHAUSTIVE_BATCHES + 1;
        let words = move |batch| (0..size).map(|word| batch * size + word).collect::<Vec<_>>();
        Self {
            batches: EXHAUSTIVE_BATCHES,
            generator: Arc::new(move |_, batch| vec![bytes(&words(batch))]),
            ..Self::new(kernel, "exhaustive", |_| Vec::new())
        }
    }

    pub fn by(self, route: Route) -> Self {
        Self { route, ..self }
    }

    /// The FNV-1a hash of the id, so that adding a case changes no other's inputs.
    pub fn seed(&self) -> u32 {
        self.id
            .bytes()
            .fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    }

    pub fn arrays(&self, batch: u32) -> Arrays {
        let mut random = Random::new(u64::from(batch) << 32 | u64::from(self.seed()));
        Arrays::new(&self.kernel, (self.generator)(&mut random, batch))
    }
}

impl Arrays {
    /// The inputs, with poisoned outputs to match.
    pub fn new(kernel: &Kernel, inputs: Vec<Vec<u8>>) -> Self {
        let count = inputs[0].len() / kernel.input_sizes()[0];
        let outputs = kernel.output_sizes().iter().map(|size| vec![POISON; size * count]).collect();
        Self { inputs, outputs }
    }

    pub fn job<'a>(&'a mut self, kernel: &'a Kernel) -> Job<'a> {
        let job = self.inputs.iter().fold(Job::new(kernel), |job, input| job.read(input));
        self.outputs.iter_mut().fold(job, |job, output| job.write(output))
    }
}

/// Every case but the exhaustive ones.
pub(crate) fn quick() -> Vec<Case> {
    [crate::linalg::cases::all(), crate::codec::cases::all(), crate::fixed::cases::all()].concat()
}

pub(crate) fn bytes<T: NoUninit>(items: &[T]) -> Vec<u8> {
    bytemuck::cast_slice(items).to_vec()
}
