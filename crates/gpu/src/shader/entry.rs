//! Writes the entry point around a kernel's `sp_process`.

use super::access::{Access, Path, Words};
use super::interface::{Interface, Resource, Slot};
use super::launch::{LAUNCH_WGSL, WORKGROUP};
use super::reach::reached;
use crate::kernel::call::{Lanes, Pass, Program};

/// Follows a program that has `sp_shade`, in place of a compute entry point.
pub const FRAGMENT_WGSL: &str = shader_text!("entry/fragment.wgsl");

/// The codec library's functions as steps for `sp_shade`.
pub const SHADE_WGSL: &str = shader_text!("entry/codec_fragment.wgsl");

/// How items travel between buffers and invocations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Transfer {
    /// Each invocation touches its own item.
    Uncoalesced,
    /// Packed 3×3 matrices and their values pass through one tile of workgroup memory, a port at a
    /// time, so that a GPU can merge the accesses of neighbouring invocations.
    Coalesced,
}

impl Interface {
    /// What the coalesced form needs. If that is nothing, the two forms are one.
    pub fn workgroup_bytes(&self) -> usize {
        let staged = self.accesses().filter(|access| self.gains_by_a_tile(access));
        staged.map(|access| 4 * WORKGROUP * access.words).max().unwrap_or(0)
    }

    /// One or two words an invocation are near enough to each other already.
    fn gains_by_a_tile(&self, access: &Access) -> bool {
        let is_spread = access.path == Path::Words && access.words > 2;
        is_spread && access.slot.placement.is_dense() && self.items_per_invocation() == 1
    }

    /// Whether it holds nothing but whole `vec4`s of its ports.
    fn is_wide(&self, resource: usize) -> bool {
        let mut slots = self.slots.iter().filter(|slot| slot.resource == resource);
        slots.all(|slot| {
            !slot.placement.port.is_list
                && self.items_per_invocation() == 1
                && slot.placement.is_dense()
                && (slot.placement.offset | slot.placement.stride) % 16 == 0
        })
    }

    fn accesses(&self) -> impl Iterator<Item = Access> {
        self.slots.iter().filter(|slot| !slot.placement.port.is_list).map(|&slot| Access {
            slot,
            name: slot.placement.port.name,
            resource: self.resources[slot.resource],
            words: slot.placement.stride * self.items_per_invocation() / 4,
            path: if self.is_wide(slot.resource) { Path::Wide } else { Path::Words },
        })
    }

    /// A whole compute shader, with the entry point `sp_main`.
    pub fn shader(&self, program: &Program, transfer: Transfer) -> String {
        let items = self.items_per_invocation();
        let tile_words =
            if transfer == Transfer::Coalesced { self.workgroup_bytes() / 4 } else { 0 };
        let (staged, unstaged): (Vec<_>, Vec<_>) =
            self.accesses().partition(|access| tile_words > 0 && self.gains_by_a_tile(access));
        let tile = if tile_words > 0 {
            format!("var<workgroup> sp_tile: array<u32, {tile_words}>;\n")
        } else {
            String::new()
        };
        let (fetch, flush, [start, end]) =
            (staging(&staged, false), staging(&staged, true), self.range());
        let statements = format!(
            "let sp_end = {end};\n\
             let sp_first = {start} / {items}u + (sp_cell.y * sp_launch.grid.x + sp_cell.x) * {WORKGROUP}u;\n\
             let sp_index = sp_first + sp_lane;\n\
             let sp_has_item = sp_index * {items}u < sp_end;\n\
             {fetch}if sp_has_item {{\n{}}}\n{flush}",
            self.body(&unstaged, "sp_process();\n"),
        );
        self.around(&program.source, program.data.len(), &tile, &statements)
    }

    /// The shader of one pass, on the interface that [`of_pass`](Self::of_pass) gives.
    pub fn pass_shader(&self, pass: &Pass) -> String {
        let [start, end] = self.range();
        let statements = match pass.lanes {
            Lanes::Items => format!(
                "let sp_slot = sp_cell.x * {WORKGROUP}u + sp_lane;\n\
                 let sp_index = sp_scratch.first + sp_slot;\n\
                 if sp_slot < sp_wave() && sp_index < sp_scratch.end {{\n{}}}\n",
                self.body(&Vec::from_iter(self.accesses()), "sp_process(sp_slot);\n"),
            ),
            Lanes::OneWorkgroup | Lanes::Workgroups => {
                format!("sp_process(sp_cell.x, sp_lane, vec2u({start}, {end}));\n")
            }
        };
        self.around(&pass.source, 0, "", &statements)
    }

    /// The first item, and the one after the last.
    fn range(&self) -> [&'static str; 2] {
        if self.is_ranged {
            ["sp_range_start()", "sp_range_end()"]
        } else {
            ["0u", "sp_launch.count"]
        }
    }

    fn around(&self, source: &str, data: usize, tile: &str, statements: &str) -> String {
        let mut declarations: String = (0..self.resources.len()).map(|i| self.declare(i)).collect();
        declarations
            .extend(self.accesses().map(|access| access.declare(self.items_per_invocation())));
        declarations.extend(self.slots.iter().filter(|slot| slot.placement.port.is_list).map(list));
        let range = if self.is_ranged { shader_text!("entry/range.wgsl") } else { "" };
        let more =
            if data > 0 { format!("    data: array<vec4u, {data}>,\n") } else { String::new() };
        let launch = LAUNCH_WGSL.replace('}', &(more + "}"));
        let whole = format!(
            "{source}\n{launch}\n\
             var<private> sp_item: u32;\n\
             @group(0) @binding(0) var<uniform> sp_launch: SpLaunch;\n\
             {declarations}{tile}{range}\n\
             @compute @workgroup_size({WORKGROUP})\n\
             fn sp_main(@builtin(workgroup_id) sp_cell: vec3u, @builtin(local_invocation_index) sp_lane: u32) {{\n\
             {statements}}}\n",
        );
        reached(&whole, &[])
    }

    /// Processes the invocation's items by a `call`, and moves those of the `unstaged` ports.
    fn body(&self, unstaged: &[Access], call: &str) -> String {
        let items = self.items_per_invocation();
        let process = |item| {
            let keep = |port: &Access| format!("sp_{0}{item} = {0};\n", port.name);
            let kept = each(&Vec::from_iter(self.accesses()), true, keep);
            let index = format!("sp_item = {items}u * sp_index + {item}u;\n");
            index + &each(unstaged, false, |port| port.load(item)) + call + &kept
        };
        let store = |words| each(unstaged, true, |port| port.store(items, words));
        let first = process(0) + &store(Words::OfFirst);
        if items == 1 {
            return first;
        }
        let (both, alone) = (process(1) + &store(Words::OfSecond), store(Words::EndingFirst));
        let pair =
            format!("{first}if 2u * sp_index + 1u < sp_end {{\n{both}}} else {{\n{alone}}}\n");
        if !self.is_ranged || !self.can_part_pairs() {
            return pair;
        }
        let second = process(1) + &store(Words::StartingSecond);
        format!("if sp_range_start() <= 2u * sp_index {{\n{pair}}} else {{\n{second}}}\n")
    }

    fn declare(&self, resource: usize) -> String {
        let array = if self.is_wide(resource) { "array<vec4u>" } else { "array<u32>" };
        let (space, kind) = match self.resources[resource] {
            Resource::ReadOnlyBuffer => ("<storage, read>", array.into()),
            Resource::Buffer => ("<storage, read_write>", array.into()),
            Resource::Texture(texels) => ("", texels.wgsl_type()),
            Resource::Scratch => {
                return format!(
                    "@group(0) @binding({}) var<storage, read_write> sp_scratch: SpScratch;\n",
                    resource + 1
                );
            }
        };
        format!("@group(0) @binding({}) var{space} sp_bound{resource}: {kind};\n", resource + 1)
    }
}

/// The functions that read a list, whose numbers are of 32 bits. Its binding ends where it does.
fn list(&Slot { placement, resource, .. }: &Slot) -> String {
    let (name, bytes, [start, stride, span]) = (
        placement.port.name,
        placement.port.bytes(),
        [placement.offset, placement.stride, placement.span()].map(|n| n / 4),
    );
    let words = (0..bytes)
        .step_by(4)
        .map(|at| format!("sp_bound{resource}[sp_at + {}u]", placement.place(at) / 4));
    format!(
        "fn {name}_length() -> u32 {{ return (arrayLength(&sp_bound{resource}) - {start}u - {span}u) / {stride}u + 1u; }}\n\
         fn {name}(index: u32) -> array<u32, {}> {{\n\
         let sp_at = {start}u + min(index, {name}_length() - 1u) * {stride}u;\n\
         return array({});\n}}\n",
        bytes / 4,
        Vec::from_iter(words).join(", "),
    )
}

/// Moves the inputs or the outputs among `ports`. The last workgroup may be short of items, and
/// is not staged, so that no other needs to test each word against the count.
fn staging(ports: &[Access], outputs: bool) -> String {
    let whole = each(ports, outputs, |port| port.through_tile());
    if whole.is_empty() {
        return whole;
    }
    let last =
        each(
            ports,
            outputs,
            |port| if outputs { port.store(1, Words::OfFirst) } else { port.load(0) },
        );
    format!("if sp_first + {WORKGROUP}u <= sp_end {{\n{whole}}} else if sp_has_item {{\n{last}}}\n")
}

/// The text for each of the inputs among `ports`, or each of the outputs.
fn each(ports: &[Access], outputs: bool, text: impl Fn(&Access) -> String) -> String {
    ports.iter().filter(|port| port.slot.is_output == outputs).map(text).collect()
}
