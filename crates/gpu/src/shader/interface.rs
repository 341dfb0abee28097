//! What a kernel is bound to, and where each port lies there.

use super::texels::Texels;
use crate::kernel::Kernel;
use crate::kernel::call::Pass;
use crate::kernel::placement::Placement;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    ReadOnlyBuffer,
    Buffer,
    Texture(Texels),
    /// What the passes of one kernel share.
    Scratch,
}

/// The launch is at binding 0, and the resources follow it.
#[derive(Clone, Default)]
pub struct Interface {
    pub resources: Vec<Resource>,
    pub slots: Vec<Slot>,
    /// Whether bind group 1 gives the range of items, and not the launch.
    pub is_ranged: bool,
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
        Self { resources: slots.iter().map(resource).collect(), slots, is_ranged: false }
    }

    /// What a pass needs of it, with the scratch memory last; and the places here of its other resources.
    pub fn of_pass(&self, pass: &Pass) -> (Self, Vec<usize>) {
        let mut slots = Vec::from_iter(
            self.slots
                .iter()
                .copied()
                .filter(|slot| pass.ports.contains(&slot.placement.port.name)),
        );
        let used = Vec::from_iter(
            (0..self.resources.len()).filter(|&at| slots.iter().any(|slot| slot.resource == at)),
        );
        slots
            .iter_mut()
            .for_each(|slot| slot.resource = used.partition_point(|&at| at < slot.resource));
        let resources =
            used.iter().map(|&at| self.resources[at]).chain([Resource::Scratch]).collect();
        (Self { resources, slots, is_ranged: self.is_ranged }, used)
    }

    /// Half a word of a buffer can be kept as it is, but half a texel cannot.
    pub fn can_part_pairs(&self) -> bool {
        !self
            .resources
            .iter()
            .any(|it| matches!(it, Resource::Texture(texels) if texels.bytes() > 4))
    }

    /// Items that end inside a word or a texel go in pairs, so that no two invocations write one.
    pub fn items_per_invocation(&self) -> usize {
        let is_whole = |slot: &Slot| match self.resources[slot.resource] {
            Resource::Texture(texels) => texels.bytes() <= 4,
            _ => slot.placement.stride.is_multiple_of(4),
        };
        if self.slots.iter().all(is_whole) { 1 } else { 2 }
    }
}
