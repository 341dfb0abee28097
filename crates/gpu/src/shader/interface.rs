//! What a kernel is bound to, and where each port lies there.

use crate::kernel::Kernel;
use crate::kernel::placement::Placement;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    ReadOnlyBuffer,
    Buffer,
    SampledTexture { uint: bool },
    StorageTexture { uint: bool },
}

/// The launch is at binding 0, and the resources follow it.
#[derive(Default)]
pub struct Interface {
    pub resources: Vec<Resource>,
    pub slots: Vec<Slot>,
}

/// A port, whose offset counts from the start of its resource.
#[derive(Clone, Copy)]
pub struct Slot {
    pub placement: Placement,
    pub resource: usize,
    pub is_output: bool,
}

impl Interface {
    /// Each port in a buffer of its own.
    pub fn apart(kernel: &Kernel) -> Self {
        let slot = |(port, &placement)| Slot {
            placement,
            resource: port,
            is_output: kernel.signature().is_output(port),
        };
        let slots: Vec<_> = kernel.placements.iter().enumerate().map(slot).collect();
        let resource =
            |slot: &Slot| if slot.is_output { Resource::Buffer } else { Resource::ReadOnlyBuffer };
        Self { resources: slots.iter().map(resource).collect(), slots }
    }

    /// Items that end inside a word go in pairs, so that no two invocations write one word.
    pub fn items_per_invocation(&self) -> usize {
        if self.slots.iter().all(|slot| slot.placement.stride.is_multiple_of(4)) { 1 } else { 2 }
    }
}
