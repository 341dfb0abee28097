//! Writes the entry point around a kernel's `sp_process`: bindings, loads, stores and bounds.
//!
//! It is unrolled here because naga would put a counter in each loop and clamp each index.

use std::collections::BTreeMap;

use super::launch::LAUNCH_WGSL;
use crate::kernel::Kernel;
use crate::kernel::placement::Placement;
use crate::lanes::block::BLOCK;

/// How items travel between buffers and invocations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Transfer {
    /// Each invocation touches its own item: best on software adapters.
    Direct,
    /// Dense ports go through workgroup memory, so that neighbouring invocations touch
    /// neighbouring words and a GPU can merge their accesses.
    Coalesced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Resource {
    ReadOnlyBuffer,
    Buffer,
    SampledTexture { uint: bool },
    StorageTexture { uint: bool },
}

/// What a kernel is bound to. The launch is at binding 0, and the resources follow it.
#[derive(Default)]
pub(crate) struct Interface {
    pub resources: Vec<Resource>,
    pub slots: Vec<Slot>,
}

/// A port, whose offset counts from the start of its resource.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub placement: Placement,
    pub resource: usize,
    pub is_output: bool,
}

impl Interface {
    /// Each port in a buffer of its own.
    #[cfg_attr(not(any(test, feature = "translate")), allow(dead_code))]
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

    /// What the coalesced form needs.
    pub fn workgroup_bytes(&self) -> usize {
        let staged = self.accesses(Transfer::Coalesced).filter(|access| access.is_staged);
        staged.map(|access| 4 * BLOCK * access.words).sum()
    }

    fn accesses(&self, transfer: Transfer) -> impl Iterator<Item = Access> {
        self.slots.iter().map(move |&slot| {
            let words = slot.placement.stride * self.items_per_invocation() / 4;
            // One or two words an invocation are near enough to each other already.
            let is_staged =
                transfer == Transfer::Coalesced && slot.placement.is_dense() && words > 2;
            Access {
                slot,
                name: slot.placement.port.name,
                resource: self.resources[slot.resource],
                words,
                is_staged,
            }
        })
    }

    /// A whole compute shader, with the entry point `sp_main`.
    pub fn shader(&self, source: &str, transfer: Transfer) -> String {
        let items = self.items_per_invocation();
        let (outputs, inputs): (Vec<_>, Vec<_>) =
            self.accesses(transfer).partition(|a| a.slot.is_output);
        let each = |ports: &[Access], text: &dyn Fn(&Access) -> String| {
            ports.iter().map(text).collect::<String>()
        };
        let process = |item| {
            let keep = |port: &Access| format!("let sp_{0}{item} = {0};\n", port.name);
            each(&inputs, &|port| port.load(item)) + "sp_process();\n" + &each(&outputs, &keep)
        };
        let store = |words| each(&outputs, &|port| port.store(items, words));
        let mut body = process(0) + &store(Words::OfFirst);
        if items == 2 {
            let (both, alone) = (process(1) + &store(Words::OfSecond), store(Words::EndingFirst));
            body += &format!(
                "if 2u * sp_index + 1u < sp_launch.count {{\n{both}}} else {{\n{alone}}}\n"
            );
        }
        let bindings: String = self.resources.iter().enumerate().map(declare_resource).collect();
        let declarations = each(&inputs, &Access::declare) + &each(&outputs, &Access::declare);
        let (fetch, flush) = (each(&inputs, &Access::fetch), each(&outputs, &Access::flush));
        let barrier = |text: &str| if text.is_empty() { "" } else { "workgroupBarrier();\n" };
        format!(
            "{source}\n{LAUNCH_WGSL}\n\
             @group(0) @binding(0) var<uniform> sp_launch: SpLaunch;\n\
             {bindings}{declarations}\n\
             @compute @workgroup_size({BLOCK})\n\
             fn sp_main(@builtin(workgroup_id) sp_cell: vec3u, @builtin(local_invocation_index) sp_lane: u32) {{\n\
             let sp_first = (sp_cell.y * sp_launch.grid.x + sp_cell.x) * {BLOCK}u;\n\
             let sp_index = sp_first + sp_lane;\n\
             {fetch}{}\
             if sp_index * {items}u < sp_launch.count {{\n{body}}}\n\
             {}{flush}}}\n",
            barrier(&fetch),
            barrier(&flush),
        )
    }
}

fn declare_resource((index, resource): (usize, &Resource)) -> String {
    let (space, kind) = match resource {
        Resource::ReadOnlyBuffer => ("<storage, read>", "array<u32>"),
        Resource::Buffer => ("<storage, read_write>", "array<u32>"),
        Resource::SampledTexture { uint: false } => ("", "texture_2d<f32>"),
        Resource::SampledTexture { uint: true } => ("", "texture_2d<u32>"),
        Resource::StorageTexture { uint: false } => ("", "texture_storage_2d<rgba8unorm, write>"),
        Resource::StorageTexture { uint: true } => ("", "texture_storage_2d<rgba8uint, write>"),
    };
    format!("@group(0) @binding({}) var{space} sp_bound{index}: {kind};\n", index + 1)
}

/// Which of an invocation's output words to store.
#[derive(Clone, Copy, PartialEq)]
enum Words {
    /// Those in which a second item has no part.
    OfFirst,
    /// The rest.
    OfSecond,
    /// The first item's part of the rest, where there is no second.
    EndingFirst,
}

/// Sixteen bits of an output: the item, and the byte of it where they start.
type Half = (usize, usize);

/// One port's way in or out.
struct Access {
    slot: Slot,
    name: &'static str,
    resource: Resource,
    /// From one invocation's first word to the next one's.
    words: usize,
    is_staged: bool,
}

const TEXEL_POSITION: &str =
    "sp_launch.origin + vec2u(sp_index % sp_launch.width, sp_index / sp_launch.width)";

impl Access {
    fn declare(&self) -> String {
        let (name, length) = (self.name, self.slot.placement.port.bytes().div_ceil(4));
        let tile = format!("var<workgroup> sp_tile_{name}: array<u32, {}>;\n", self.words * BLOCK);
        format!(
            "var<private> {name}: array<u32, {length}>;\n{}",
            if self.is_staged { &tile } else { "" }
        )
    }

    /// A word of the buffer, `at` words from the port's start.
    fn in_buffer(&self, at: &str) -> String {
        format!("sp_bound{}[{}u + {at}]", self.slot.resource, self.slot.placement.offset / 4)
    }

    /// The word that holds this byte of the invocation's items.
    fn word(&self, byte: usize) -> String {
        let (name, words, word) = (self.name, self.words, byte / 4);
        match self.is_staged {
            true => format!("sp_tile_{name}[sp_lane * {words}u + {word}u]"),
            false => self.in_buffer(&format!("sp_index * {words}u + {word}u")),
        }
    }

    fn place(&self, (item, byte): Half) -> usize {
        item * self.slot.placement.stride + self.slot.placement.place(byte)
    }

    fn load(&self, item: usize) -> String {
        let (name, bytes) = (self.name, self.slot.placement.port.bytes());
        if let Resource::SampledTexture { uint } = self.resource {
            let texel = format!("textureLoad(sp_bound{}, {TEXEL_POSITION}, 0)", self.slot.resource);
            let bytes =
                if uint { texel } else { format!("sp_codes_to_bytes(sp_color_to_codes({texel}))") };
            return format!(
                "let sp_bytes = {bytes} << vec4u(0u, 8u, 16u, 24u);\n\
                 {name}[0] = sp_bytes.r | sp_bytes.g | sp_bytes.b | sp_bytes.a;\n"
            );
        }
        let one = |byte: usize| {
            let place = self.place((item, byte));
            let value = match (place % 4, bytes - byte) {
                (0, _) => self.word(place),
                (_, 2) => format!("{} >> 16u", self.word(place)),
                _ => format!("({} >> 16u) | ({} << 16u)", self.word(place), self.word(place + 2)),
            };
            format!("{name}[{}] = {value};\n", byte / 4)
        };
        (0..bytes).step_by(4).map(one).collect()
    }

    fn store(&self, items: usize, which: Words) -> String {
        let (name, placement) = (self.name, self.slot.placement);
        if let Resource::StorageTexture { uint } = self.resource {
            let bytes = format!("(vec4u({name}[0]) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu)");
            let texel =
                if uint { bytes } else { format!("sp_codes_to_color(sp_bytes_to_codes({bytes}))") };
            return format!(
                "textureStore(sp_bound{}, {TEXEL_POSITION}, {texel});\n",
                self.slot.resource
            );
        }
        let mut words = BTreeMap::<usize, [Option<Half>; 2]>::new();
        for half in (0..items)
            .flat_map(|item| (0..placement.port.bytes()).step_by(2).map(move |byte| (item, byte)))
        {
            let place = self.place(half);
            words.entry(place - place % 4).or_default()[place % 4 / 2] = Some(half);
        }
        let mut text = String::new();
        for (place, [low, high]) in words {
            let is_second = |half: Option<Half>| half.is_some_and(|(item, _)| item == 1);
            let high = match (which, is_second(low), is_second(high)) {
                (Words::OfFirst, false, false)
                | (Words::OfSecond, true, _)
                | (Words::OfSecond, _, true) => high,
                (Words::EndingFirst, false, true) => None,
                _ => continue,
            };
            let word = self.word(place);
            let source = |(item, byte): Half| format!("sp_{name}{item}[{}]", byte / 4);
            let alone = |half: Half| {
                format!("({} {})", source(half), ["& 0xffffu", ">> 16u"][half.1 % 4 / 2])
            };
            let value = match (low.expect("an item starts a word, or follows another"), high) {
                (low, Some(high)) if low.1 % 4 == 0 && high == (low.0, low.1 + 2) => source(low),
                (low, Some(high)) => format!("{} | ({} << 16u)", alone(low), alone(high)),
                (low, None) => format!("{} | ({word} & 0xffff0000u)", alone(low)),
            };
            text += &format!("{word} = {value};\n");
        }
        // Only matrices and their values are padded, and they never go in pairs.
        for place in placement.padding().flat_map(|run| run.step_by(4)) {
            text += &format!("{} = 0u;\n", self.word(place));
        }
        text
    }

    /// Statements for each word that a lane moves between the tile and the buffer. They are given
    /// the word in the tile, its position in the port, and the half words that the port holds.
    fn for_tile(&self, statements: impl Fn(String, String, String) -> String) -> String {
        let one = |row: usize| {
            let shared = format!("sp_lane + {}u", row * BLOCK);
            let at = format!("sp_first * {}u + {shared}", self.words);
            let halves = format!("sp_launch.count * {}u", self.slot.placement.stride / 2);
            statements(format!("sp_tile_{}[{shared}]", self.name), at, halves)
        };
        (0..if self.is_staged { self.words } else { 0 }).map(one).collect()
    }

    /// Lanes past the end read the last word again, and nothing uses it.
    fn fetch(&self) -> String {
        self.for_tile(|tile, at, halves| {
            format!("{tile} = {};\n", self.in_buffer(&format!("min({at}, ({halves} - 1u) / 2u)")))
        })
    }

    /// All past the last item stays as it was, down to half a word.
    fn flush(&self) -> String {
        self.for_tile(|tile, at, halves| {
            let word = self.in_buffer(&at);
            let whole = format!("if {at} < {halves} / 2u {{ {word} = {tile}; }}\n");
            if self.slot.placement.stride.is_multiple_of(4) {
                return whole;
            }
            format!("{whole}if 2u * ({at}) + 1u == {halves} {{ {word} = ({word} & 0xffff0000u) | ({tile} & 0xffffu); }}\n")
        })
    }
}
