//! The public face of a kernel.

use std::sync::Arc;

use super::description::Description;
use super::placement::Placement;
use super::signature::{Scalar, Signature};
use super::view::{Arrangement, View};
use crate::error::{Error, ErrorKind, Result};

/// One computation, applied to each item of a batch.
///
/// A kernel holds no data and no device. Run it on slices with a [`Job`](crate::Job), or record
/// it on your own buffers with the `Pipelines` of a `wgpu_*` module. Each constructor lists the
/// ports that its kernel reads and writes, in the order that both expect. A port's items are
/// tightly packed, unless it has a [`view`](Self::view).
#[derive(Clone)]
pub struct Kernel {
    pub(crate) description: Arc<dyn Description>,
    signature: Arc<Signature>,
    /// One for each port.
    pub(crate) placements: Vec<Placement>,
}

impl Kernel {
    pub(crate) fn new(description: impl Description + 'static) -> Self {
        let (signature, placements) = (Arc::new(description.signature()), Vec::new());
        Self { description: Arc::new(description), signature, placements }
            .preset(Arrangement::Packed)
    }

    /// With each port in an array of its own, which it fills.
    pub(crate) fn preset(self, arrangement: Arrangement) -> Self {
        let ports = self.signature.ports.iter();
        Self {
            placements: ports.map(|&port| Placement::preset(port, arrangement)).collect(),
            ..self
        }
    }

    /// The kernel's name, such as `svd/mat3/direct`. Its conformance cases start with it.
    pub fn id(&self) -> String {
        self.description.id()
    }

    /// The name, type and shape of each port.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// The size in bytes of one item of each input. For a port with a view, it is the stride.
    pub fn input_sizes(&self) -> Vec<usize> {
        self.strides().take(self.signature.inputs().len()).collect()
    }

    /// The same for each output.
    pub fn output_sizes(&self) -> Vec<usize> {
        self.strides().skip(self.signature.inputs().len()).collect()
    }

    /// The same kernel, with the items of `port` where `view` says.
    ///
    /// # Errors
    /// If there is no such port, the offset or the stride is no multiple of 4, or an item does
    /// not fit the stride or its struct; or if the port cannot have such a view.
    pub fn view(mut self, port: &str, view: View) -> Result<Self> {
        let port = self.port_named(port)?;
        let placed = self.placements[port].through(view);
        self.placements[port] = placed.map_err(|error| self.blame(port, error.kind(), error))?;
        if self.signature.is_output(port) && self.placements[port].order().is_some() {
            return Err(self.blame(
                port,
                ErrorKind::Argument,
                "is an output, which cannot be a packed tensor",
            ));
        }
        Ok(self)
    }

    /// The same kernel, with its first input and its first output both at `view`. Given one
    /// array for the two, it replaces each item with its result.
    ///
    /// # Errors
    /// As [`view`](Self::view).
    pub fn in_place(self, view: View) -> Result<Self> {
        let (input, output) = (self.signature.inputs()[0].name, self.signature.outputs()[0].name);
        self.view(input, view)?.view(output, view)
    }

    fn strides(&self) -> impl Iterator<Item = usize> {
        self.placements.iter().map(|placement| placement.stride)
    }

    /// The bytes read and written for one item.
    pub(crate) fn traffic(&self) -> usize {
        self.placements.iter().map(|p| if p.is_dense() { p.stride } else { p.bytes() }).sum()
    }

    pub(crate) fn port_named(&self, name: &str) -> Result<usize> {
        self.signature.ports.iter().position(|port| port.name == name).ok_or_else(|| {
            let cause = format!("{} has no port `{name}`: it is {}", self.id(), self.signature);
            ErrorKind::Argument.because(cause)
        })
    }

    /// An error whose `cause` continues a sentence that starts with the port's name.
    pub(crate) fn blame(
        &self,
        port: usize,
        kind: ErrorKind,
        cause: impl std::fmt::Display,
    ) -> Error {
        kind.because(format!("{}: `{}` {cause}", self.id(), self.signature.ports[port].name))
    }

    pub(crate) fn is_for_the_cpu_alone(&self) -> bool {
        self.placements[0].port.scalar == Scalar::F64
    }

    /// Refuses `f64`, which a GPU could only narrow.
    pub(crate) fn check_suits_a_gpu(&self) -> Result<()> {
        if !self.is_for_the_cpu_alone() {
            return Ok(());
        }
        let cause =
            format!("{} computes in f64, which WGSL does not have: use the CPU, or f32", self.id());
        Err(ErrorKind::Argument.because(cause))
    }

    /// Checks that `count` items fit each plane of a planar view.
    pub(crate) fn check_capacity(&self, port: usize, count: usize) -> Result<()> {
        let capacity = self.placements[port].capacity();
        if count <= capacity {
            return Ok(());
        }
        let cause = format!("has planes of {capacity} numbers, too short for {count} items");
        Err(self.blame(port, ErrorKind::Length, cause))
    }

    pub(crate) fn check_array_counts(&self, inputs: usize, outputs: usize) -> Result<()> {
        for (verb, ports, given) in [
            ("reads", self.signature.inputs(), inputs),
            ("writes", self.signature.outputs(), outputs),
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
