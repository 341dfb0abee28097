//! A named, seeded input for a kernel. Each operation lists its own; conformance and tests run them.

use std::sync::Arc;

use bytemuck::NoUninit;

use sigmapack_cpu::Route;
use sigmapack_gpu::kernel::bounds::Bound;
use sigmapack_gpu::{Arrangement, Kernel, TensorOrder, View};

use crate::judge::{Judge, judge_of};
use crate::random::Random;

/// An exhaustive case visits its 2^32 inputs in this many batches.
const EXHAUSTIVE_BATCHES: u32 = 1 << 10;

type Generator = dyn Fn(&mut Random, u32) -> Vec<Vec<u8>> + Send + Sync;

#[derive(Clone)]
pub struct Case {
    pub id: String,
    pub kernel: Kernel,
    pub judge: Arc<dyn Judge>,
    pub route: Route,
    pub bounds: Vec<Bound>,
    pub batches: u32,
    /// Whether all ports lie in one array.
    pub is_shared: bool,
    /// Whether its kernel may screen a batch before it is judged.
    pub is_screened: bool,
    pub search: Option<Search>,
    /// The [`hash`] that its outputs must have, one after another.
    pub hash: Option<u64>,
    /// Any but zero draws other inputs.
    pub salt: u32,
    generator: Arc<Generator>,
}

/// Makes each batch a climb, from its inputs toward the worst for the device under test.
#[derive(Clone, Copy)]
pub struct Search {
    /// Which of the bounds to press on.
    pub measure: usize,
    pub rounds: u32,
}

impl Case {
    /// One batch: `inputs` gives the packed, column-major items of each of the kernel's inputs.
    pub fn new(
        kernel: &Kernel,
        name: &str,
        inputs: impl Fn(&mut Random) -> Vec<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            id: format!("{}/{name}", kernel.id()),
            kernel: kernel.clone(),
            judge: judge_of(kernel),
            route: Route::Buffers,
            bounds: kernel.bounds(),
            batches: 1,
            is_shared: false,
            is_screened: false,
            search: None,
            hash: None,
            salt: 0,
            generator: Arc::new(move |random, _| inputs(random)),
        }
    }

    /// Every 32-bit word in turn, as the kernel's one input.
    pub fn exhaustive(kernel: &Kernel) -> Self {
        let size = u32::MAX / EXHAUSTIVE_BATCHES + 1;
        let words = move |batch: u32| {
            let mut words = vec![[0; 4]; size as usize];
            (0..size)
                .zip(&mut words)
                .for_each(|(at, word)| *word = (batch * size + at).to_ne_bytes());
            words.into_flattened()
        };
        Self {
            batches: EXHAUSTIVE_BATCHES,
            is_screened: true,
            generator: Arc::new(move |_, batch| vec![words(batch)]),
            ..Self::new(kernel, "exhaustive", |_| Vec::new())
        }
    }

    pub fn by(self, route: Route) -> Self {
        Self { route, ..self }
    }

    /// The same inputs with every port in one record: `strided`, and `in-place`, where the first
    /// output replaces the first input. Between them they use every arrangement.
    pub fn in_records(&self) -> [Self; 2] {
        use Arrangement::{Mat4Corner, Packed, Padded, RowMajor, RowMajorMat4Corner};
        let signature = self.kernel.signature();
        // A 4×4 matrix, and a gap.
        let field = 17 * signature.ports[0].scalar().bytes().max(4);
        let stride = 8 + field * signature.ports.len();
        [
            ("strided", [RowMajorMat4Corner, Padded, Packed, RowMajor]),
            ("in-place", [Packed, Mat4Corner, RowMajor, RowMajorMat4Corner]),
        ]
        .map(|(name, arrangements)| {
            let mut kernel = self.kernel.clone();
            for (port, placement) in kernel.placements.iter_mut().enumerate() {
                let replaces = name == "in-place" && port == signature.inputs().len();
                let view = View::new(8 + field * if replaces { 0 } else { port }, stride);
                let placed = placement.through(view.arranged(arrangements[port % 4]));
                *placement = placed.expect("a field has room for any item");
            }
            Self { id: format!("{}/{name}", kernel.id()), kernel, is_shared: true, ..self.clone() }
        })
    }

    /// The same inputs, of at most `capacity` items, with every port in one array of planes: `planar`,
    /// and `planar-in-place`. A port of short numbers takes one plane for all of them.
    pub fn in_planes(&self, capacity: usize) -> [Self; 2] {
        /// Those of a 4×4 matrix, and a gap.
        const PLANES: usize = 17;
        let (signature, pitch) = (
            self.kernel.signature(),
            capacity * self.kernel.placements[0].port.scalar().bytes().max(4),
        );
        [("planar", Arrangement::Packed), ("planar-in-place", Arrangement::RowMajorMat4Corner)].map(
            |(name, arrangement)| {
                let mut kernel = self.kernel.clone();
                for (port, placement) in kernel.placements.iter_mut().enumerate() {
                    let is_output = signature.is_output(port);
                    let replaces = name != "planar" && port == signature.inputs().len();
                    let offset = 4 + PLANES * pitch * if replaces { 0 } else { port };
                    let view = match placement.port.scalar().bytes() {
                        ..4 => View::new(offset, 4),
                        _ if is_output => View::planar(offset, pitch).arranged(arrangement),
                        _ => View::planar(offset, pitch),
                    };
                    *placement = placement.through(view).expect("a plane has room for any number");
                }
                Self {
                    id: format!("{}/{name}", kernel.id()),
                    kernel,
                    is_shared: true,
                    ..self.clone()
                }
            },
        )
    }

    /// The same inputs, with each symmetric port packed.
    pub fn in_tensors(&self, order: &str) -> Self {
        let (order, mut kernel) =
            (order.parse::<TensorOrder>().expect("it is an order"), self.kernel.clone());
        for port in &self.kernel.signature().ports {
            let view = View::new(0, order.numbers() * port.scalar().bytes())
                .arranged(Arrangement::Symmetric(order));
            kernel = kernel.clone().view(port.name(), view).unwrap_or(kernel);
        }
        assert!(kernel.placements[0].order().is_some());
        Self { id: format!("{}/packed-tensors", kernel.id()), kernel, ..self.clone() }
    }

    /// The same case on just these `inputs`.
    pub fn on(&self, inputs: Vec<Vec<u8>>) -> Self {
        let generator = Arc::new(move |_: &mut Random, _| inputs.clone());
        Self { generator, search: None, batches: 1, hash: None, ..self.clone() }
    }

    /// From the FNV-1a hash of the id, so that adding a case changes no other's inputs.
    pub fn seed(&self) -> u32 {
        let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        self.id.bytes().fold(0x811c_9dc5, mix) ^ self.salt.wrapping_mul(0x9e37_79b1)
    }

    pub fn random(&self, batch: u32) -> Random {
        Random::new(u64::from(batch) << 32 | u64::from(self.seed()))
    }

    pub fn inputs(&self, batch: u32) -> Vec<Vec<u8>> {
        self.draw(&mut self.random(batch), batch)
    }

    pub fn draw(&self, random: &mut Random, batch: u32) -> Vec<Vec<u8>> {
        (self.generator)(random, batch)
    }
}

pub fn bytes<T: NoUninit>(items: &[T]) -> Vec<u8> {
    bytemuck::cast_slice(items).to_vec()
}

/// FNV-1a.
pub fn hash<'a>(bytes: impl Iterator<Item = &'a u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
