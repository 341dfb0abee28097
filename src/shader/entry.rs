//! Writes the entry point around a kernel's `sp_process`: bindings, loads, stores and bounds.
//!
//! It is unrolled here because naga would put a counter in each loop and clamp each index.

use super::launch::LAUNCH_WGSL;
use crate::kernel::{BLOCK, Port};

/// How items travel between buffers and invocations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Transfer {
    /// Each invocation touches its own item: best on software adapters.
    Direct,
    /// Through workgroup memory, so that neighbouring invocations touch neighbouring words and a
    /// GPU can merge their accesses.
    Coalesced,
}

/// What a port is bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Resource {
    ReadOnlyBuffer,
    Buffer,
    SampledTexture { uint: bool },
    StorageTexture { uint: bool },
}

/// A port at binding 1 + its position. The launch is at binding 0.
#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub port: Port,
    pub resource: Resource,
    pub is_output: bool,
}

/// Items that are not whole words go in pairs, so that no two invocations share a word.
pub(crate) fn items_per_invocation(slots: &[Slot]) -> usize {
    if slots.iter().all(|slot| slot.port.bytes().is_multiple_of(4)) { 1 } else { 2 }
}

/// A whole compute shader, with the entry point `sp_main`.
pub(crate) fn compute_shader(source: &str, slots: &[Slot], transfer: Transfer) -> String {
    let items = items_per_invocation(slots);
    let mut parts = Parts::default();
    for (index, slot) in slots.iter().enumerate() {
        let words = slot.port.bytes() * items / 4;
        parts.declare(slot, index + 1, words);
        match slot.resource {
            Resource::SampledTexture { uint } => parts.load_texel(slot.port.name, uint),
            Resource::StorageTexture { uint } => parts.store_texel(slot.port.name, uint),
            // One or two words an invocation are near enough to each other already.
            _ if transfer == Transfer::Coalesced && words > 2 => parts.move_staged(slot, words),
            _ => parts.move_direct(slot, words),
        }
    }
    let Parts { declarations, mut fetch, load, store, mut flush } = parts;
    if !fetch.is_empty() {
        fetch += "workgroupBarrier();\n";
    }
    if !flush.is_empty() {
        flush.insert_str(0, "workgroupBarrier();\n");
    }
    format!(
        "{source}\n{LAUNCH_WGSL}\n\
         const SP_ITEMS = {items}u;\n\
         @group(0) @binding(0) var<uniform> sp_launch: SpLaunch;\n\
         {declarations}\n\
         @compute @workgroup_size({BLOCK})\n\
         fn sp_main(@builtin(workgroup_id) sp_cell: vec3u, @builtin(local_invocation_index) sp_lane: u32) {{\n\
         let sp_first = (sp_cell.y * sp_launch.grid.x + sp_cell.x) * {BLOCK}u;\n\
         let sp_index = sp_first + sp_lane;\n\
         {fetch}\
         if sp_index * SP_ITEMS < sp_launch.count {{\n{load}sp_process();\n{store}}}\n\
         {flush}}}\n"
    )
}

/// The shader's generated text, in the order that it runs.
#[derive(Default)]
struct Parts {
    declarations: String,
    fetch: String,
    load: String,
    store: String,
    flush: String,
}

const TEXEL_POSITION: &str =
    "sp_launch.origin + vec2u(sp_index % sp_launch.width, sp_index / sp_launch.width)";

impl Parts {
    fn declare(&mut self, slot: &Slot, binding: usize, words: usize) {
        let name = slot.port.name;
        let (space, kind) = match slot.resource {
            Resource::ReadOnlyBuffer => ("<storage, read>", "array<u32>"),
            Resource::Buffer => ("<storage, read_write>", "array<u32>"),
            Resource::SampledTexture { uint: false } => ("", "texture_2d<f32>"),
            Resource::SampledTexture { uint: true } => ("", "texture_2d<u32>"),
            Resource::StorageTexture { uint: false } => {
                ("", "texture_storage_2d<rgba8unorm, write>")
            }
            Resource::StorageTexture { uint: true } => ("", "texture_storage_2d<rgba8uint, write>"),
        };
        self.declarations += &format!(
            "@group(0) @binding({binding}) var{space} sp_bound_{name}: {kind};\n\
             var<private> {name}: array<u32, {words}>;\n"
        );
    }

    fn move_direct(&mut self, slot: &Slot, words: usize) {
        let name = slot.port.name;
        let may_end_early = slot.port.bytes() != 4 * words;
        if slot.is_output && may_end_early {
            self.declare_guarded_store(slot.port);
        }
        for word in 0..words {
            let at = format!("sp_index * {words}u + {word}u");
            if !slot.is_output {
                self.load += &format!("{name}[{word}] = sp_bound_{name}[{at}];\n");
            } else if may_end_early {
                self.store += &format!("sp_store_{name}({at}, {name}[{word}]);\n");
            } else {
                self.store += &format!("sp_bound_{name}[{at}] = {name}[{word}];\n");
            }
        }
    }

    /// Loads past the last item are harmless: WGSL bounds them, and nothing uses what they give.
    fn move_staged(&mut self, slot: &Slot, words: usize) {
        let name = slot.port.name;
        self.declarations +=
            &format!("var<workgroup> sp_stage_{name}: array<u32, {}>;\n", words * BLOCK);
        if slot.is_output {
            self.declare_guarded_store(slot.port);
        }
        for word in 0..words {
            let shared = format!("sp_lane + {}u", word * BLOCK);
            let at = format!("sp_first * {words}u + {shared}");
            let own = format!("sp_stage_{name}[sp_lane * {words}u + {word}u]");
            if slot.is_output {
                self.store += &format!("{own} = {name}[{word}];\n");
                self.flush += &format!("sp_store_{name}({at}, sp_stage_{name}[{shared}]);\n");
            } else {
                self.fetch += &format!("sp_stage_{name}[{shared}] = sp_bound_{name}[{at}];\n");
                self.load += &format!("{name}[{word}] = {own};\n");
            }
        }
    }

    /// A store that leaves all past the last item as it was, down to half a word.
    fn declare_guarded_store(&mut self, port: Port) {
        let (name, halves) = (port.name, port.bytes() / 2);
        let target = format!("sp_bound_{name}[at]");
        let half_word = if halves.is_multiple_of(2) {
            String::new()
        } else {
            format!(
                "if 2u * at + 1u == end {{ {target} = ({target} & 0xffff0000u) | (word & 0xffffu); }}\n"
            )
        };
        self.declarations += &format!(
            "fn sp_store_{name}(at: u32, word: u32) {{\n\
             let end = sp_launch.count * {halves}u;\n\
             if at < end / 2u {{ {target} = word; }}\n\
             {half_word}}}\n"
        );
    }

    fn load_texel(&mut self, name: &str, uint: bool) {
        let texel = format!("textureLoad(sp_bound_{name}, {TEXEL_POSITION}, 0)");
        let bytes =
            if uint { texel } else { format!("sp_codes_to_bytes(sp_color_to_codes({texel}))") };
        self.load += &format!(
            "let sp_bytes = {bytes} << vec4u(0u, 8u, 16u, 24u);\n\
             {name}[0] = sp_bytes.r | sp_bytes.g | sp_bytes.b | sp_bytes.a;\n"
        );
    }

    fn store_texel(&mut self, name: &str, uint: bool) {
        let bytes = format!("(vec4u({name}[0]) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu)");
        let texel =
            if uint { bytes } else { format!("sp_codes_to_color(sp_bytes_to_codes({bytes}))") };
        self.store += &format!("textureStore(sp_bound_{name}, {TEXEL_POSITION}, {texel});\n");
    }
}
