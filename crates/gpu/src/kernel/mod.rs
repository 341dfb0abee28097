//! What a kernel is: a call, its ports, and where their items lie. Nothing here runs one.

pub mod bounds;
pub mod call;
pub mod order;
pub mod placement;
pub mod sharing;
pub mod signature;
pub mod view;

use std::sync::Arc;

use bounds::Bound;
use call::{Call, Program};
use placement::Placement;
use signature::{Scalar, Signature};
use view::{Arrangement, View};

use crate::error::{Error, ErrorKind, Result};
use crate::linalg::Form;

/// One computation, applied to each item of a batch.
///
/// A kernel holds no data and no device. Run it on slices with a `Job`, or record
/// it on your own buffers with the `Pipelines` of a `wgpu_*` module. Each constructor lists the
/// ports that its kernel reads and writes, in the order that both expect. A port's items are
/// tightly packed, unless it has a [`view`](Self::view).
#[derive(Clone)]
pub struct Kernel {
    shared: Arc<(Call, Signature)>,
    /// One for each port.
    #[doc(hidden)]
    pub placements: Vec<Placement>,
}

impl Kernel {
    /// The kernel's name, such as `svd/mat3/direct`. Its conformance cases start with it.
    pub fn id(&self) -> String {
        match self.call() {
            Call::Matrix(call) => call.id(),
            Call::Codec(call) => call.id(),
            Call::Fixed(call) => call.id(),
            Call::Points(call) => call.id(),
            Call::Shader { id, .. } => id.clone(),
        }
    }

    /// The name, type and shape of each port.
    pub fn signature(&self) -> &Signature {
        &self.shared.1
    }

    /// The size in bytes of one item of each input. For a port with a view, it is the stride.
    pub fn input_sizes(&self) -> Vec<usize> {
        self.strides().take(self.signature().inputs().len()).collect()
    }

    /// The size in bytes of one item of each output. For a port with a view, it is the stride.
    pub fn output_sizes(&self) -> Vec<usize> {
        self.strides().skip(self.signature().inputs().len()).collect()
    }

    /// Puts the items of `port` where `view` says.
    ///
    /// # Errors
    /// If there is no such port, the offset or the stride is no multiple of 4, or an item does
    /// not fit the stride or its struct; or if the port cannot have such a view.
    pub fn view(mut self, port: &str, view: View) -> Result<Self> {
        let port = self.port_named(port)?;
        let placed = self.placements[port].through(view);
        self.placements[port] = placed.map_err(|error| self.blame(port, error.kind(), error))?;
        let is_symmetric = |at: usize| matches!(self.call(), Call::Matrix(call) if call.operation.outputs[at].1 == Form::Tensor);
        let output = port.checked_sub(self.signature().inputs().len());
        if self.placements[port].order().is_some() && output.is_some_and(|at| !is_symmetric(at)) {
            return Err(self.blame(
                port,
                ErrorKind::Argument,
                "is an output that need not be symmetric, so it cannot be a packed tensor",
            ));
        }
        Ok(self)
    }

    /// Puts the first input and the first output both at `view`. Given one
    /// array for the two, it replaces each item with its result.
    ///
    /// # Errors
    /// If [`view`](Self::view) would refuse it for either port.
    pub fn in_place(self, view: View) -> Result<Self> {
        let (input, output) =
            (self.signature().inputs()[0].name, self.signature().outputs()[0].name);
        self.view(input, view)?.view(output, view)
    }

    /// The errors that the kernel is held to on every device, and how much of each is allowed.
    pub fn bounds(&self) -> Vec<Bound> {
        match self.call() {
            Call::Matrix(call) => call.bounds(),
            Call::Codec(call) => call.bounds(),
            Call::Points(call) => call.bounds(),
            Call::Fixed(_) | Call::Shader { .. } => vec![Bound::EXACT],
        }
    }

    fn strides(&self) -> impl Iterator<Item = usize> {
        self.placements.iter().map(|placement| placement.stride)
    }
}

/// For sigmapack's own crates.
#[doc(hidden)]
impl Kernel {
    pub fn new(call: Call, signature: Signature) -> Self {
        Self { shared: Arc::new((call, signature)), placements: Vec::new() }
            .preset(Arrangement::Packed)
    }

    /// With each port in an array of its own, which it fills.
    pub fn preset(self, arrangement: Arrangement) -> Self {
        let ports = self.signature().ports.iter();
        Self {
            placements: ports.map(|&port| Placement::preset(port, arrangement)).collect(),
            ..self
        }
    }

    /// The same ports and views, with another call.
    pub fn calling(&self, call: Call) -> Self {
        Self { shared: Arc::new((call, self.signature().clone())), ..self.clone() }
    }

    pub fn call(&self) -> &Call {
        &self.shared.0
    }

    pub fn program(&self) -> Program {
        match self.call() {
            Call::Matrix(call) => call.program(self.signature()),
            Call::Codec(call) => call.program(),
            Call::Fixed(call) => call.program(),
            Call::Points(call) => call.program(),
            Call::Shader { program, .. } => program.clone(),
        }
    }

    /// The bytes read and written for one item.
    pub fn traffic(&self) -> usize {
        self.placements
            .iter()
            .filter(|p| !p.port.is_list)
            .map(|p| if p.is_dense() { p.stride } else { p.bytes() })
            .sum()
    }

    pub fn port_named(&self, name: &str) -> Result<usize> {
        self.signature().ports.iter().position(|port| port.name == name).ok_or_else(|| {
            let cause = format!("{} has no port `{name}`: it is {}", self.id(), self.signature());
            ErrorKind::Argument.because(cause)
        })
    }

    /// An error whose `cause` continues a sentence that starts with the port's name.
    pub fn blame(&self, port: usize, kind: ErrorKind, cause: impl std::fmt::Display) -> Error {
        kind.because(format!("{}: `{}` {cause}", self.id(), self.signature().ports[port].name))
    }

    pub fn is_for_the_cpu_alone(&self) -> bool {
        self.signature().ports.iter().any(|port| port.scalar == Scalar::F64)
    }

    /// Refuses `f64`, which a GPU could only narrow.
    pub fn check_suits_a_gpu(&self) -> Result<()> {
        if !self.is_for_the_cpu_alone() {
            return Ok(());
        }
        let cause =
            format!("{} computes in f64, which WGSL does not have: use the CPU, or f32", self.id());
        Err(ErrorKind::Argument.because(cause))
    }

    /// Checks that `count` items fit each plane of a planar view.
    pub fn check_capacity(&self, port: usize, count: usize) -> Result<()> {
        let capacity = self.placements[port].capacity();
        if count <= capacity {
            return Ok(());
        }
        let cause = format!("has planes of {capacity} numbers, too short for {count} items");
        Err(self.blame(port, ErrorKind::Length, cause))
    }

    pub fn check_array_counts(&self, inputs: usize, outputs: usize) -> Result<()> {
        for (verb, ports, given) in [
            ("reads", self.signature().inputs(), inputs),
            ("writes", self.signature().outputs(), outputs),
        ] {
            if ports.len() != given {
                let names: Vec<_> = ports.iter().map(|port| port.name).collect();
                return Err(ErrorKind::Argument.because(format!(
                    "{} {verb} {} array(s) ({}), but was given {given}",
                    self.id(),
                    names.len(),
                    names.join(", "),
                )));
            }
        }
        Ok(())
    }
}

impl std::fmt::Debug for Kernel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Kernel").field(&self.id()).finish()
    }
}
