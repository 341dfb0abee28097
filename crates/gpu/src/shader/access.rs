//! One port's loads and stores in an entry point.
//!
//! They are unrolled here because naga would put a counter in each loop and clamp each index.

use std::collections::BTreeMap;

use super::interface::{Resource, Slot};
use crate::shader::launch::WORKGROUP;

/// Which of an invocation's output words to store.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Words {
    /// Those in which a second item has no part.
    OfFirst,
    /// The rest.
    OfSecond,
    /// The first item's part of the rest, where there is no second.
    EndingFirst,
    /// The second item's part of the rest, where the first is left as it is.
    StartingSecond,
}

/// Sixteen bits of an output: the item, and the byte of it where they start.
type Half = (usize, usize);

/// What an invocation's loads and stores address.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Path {
    /// The buffer, a word at a time.
    Words,
    /// The buffer, 16 bytes at a time.
    Wide,
    /// Workgroup memory.
    Tile,
}

/// One port's way in or out.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub slot: Slot,
    pub name: &'static str,
    pub resource: Resource,
    /// From one invocation's first word to the next one's.
    pub words: usize,
    pub path: Path,
}

impl Access {
    /// The item as the kernel has it, and whatever else holds it on its way.
    pub fn declare(&self, items: usize) -> String {
        let (name, length) = (self.name, self.slot.placement.port.bytes().div_ceil(4));
        let mut text = format!("var<private> {name}: array<u32, {length}>;\n");
        for item in (0..items).filter(|_| self.slot.is_output) {
            text += &format!("var<private> sp_{name}{item}: array<u32, {length}>;\n");
        }
        if self.path == Path::Wide {
            text += &format!("var<private> sp_wide_{name}: array<vec4u, {}>;\n", self.words / 4);
        }
        text
    }

    /// An element of the buffer, `at` elements from the port's start.
    fn in_buffer(&self, at: &str) -> String {
        let start = self.slot.placement.offset / if self.path == Path::Wide { 16 } else { 4 };
        format!("sp_bound{}[{start}u + {at}]", self.slot.resource)
    }

    /// The word that holds this byte of the invocation's items.
    fn word(&self, byte: usize) -> String {
        let (name, words, word) = (self.name, self.words, byte / 4);
        match self.path {
            Path::Words => self.in_buffer(&format!("sp_index * {words}u + {word}u")),
            Path::Wide => format!("sp_wide_{name}[{}][{}]", word / 4, word % 4),
            Path::Tile => format!("sp_tile[sp_lane * {words}u + {word}u]"),
        }
    }

    fn place(&self, (item, byte): Half) -> usize {
        item * self.slot.placement.stride + self.slot.placement.place(byte)
    }

    pub fn load(&self, item: usize) -> String {
        let (name, bytes) = (self.name, self.slot.placement.port.bytes());
        if let Resource::Texture(texels) = self.resource {
            return texels.load(
                &format!("sp_bound{}", self.slot.resource),
                item,
                &format!("{name}[0]"),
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
        self.copy_vectors() + &String::from_iter((0..bytes).step_by(4).map(one))
    }

    pub fn store(&self, items: usize, which: Words) -> String {
        let (name, placement) = (self.name, self.slot.placement);
        if let Resource::Texture(texels) = self.resource {
            let words = Vec::from_iter((0..items).map(|item| format!("sp_{name}{item}[0]")));
            let is_whole = which == [Words::OfFirst, Words::OfSecond][items - 1];
            return if is_whole {
                texels.store(&format!("sp_bound{}", self.slot.resource), &words)
            } else {
                String::new()
            };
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
                | (Words::OfSecond | Words::StartingSecond, true, _)
                | (Words::OfSecond | Words::StartingSecond, _, true) => high,
                (Words::EndingFirst, false, true) => None,
                _ => continue,
            };
            let word = self.word(place);
            let source = |(item, byte): Half| format!("sp_{name}{item}[{}]", byte / 4);
            let alone = |half: Half| {
                format!("({} {})", source(half), ["& 0xffffu", ">> 16u"][half.1 % 4 / 2])
            };
            let value = match (low.expect("an item starts a word, or follows another"), high) {
                ((0, _), Some(high)) if which == Words::StartingSecond => {
                    format!("({word} & 0xffffu) | ({} << 16u)", alone(high))
                }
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
        text + &self.copy_vectors()
    }

    /// Moves a whole workgroup's items between the buffer and the tile, so that neighbouring
    /// invocations touch neighbouring words. Barriers part it from each other use of the tile.
    pub fn through_tile(self) -> String {
        let staged = Self { path: Path::Tile, ..self };
        let row = |row: usize| {
            let at = format!("sp_lane + {}u", row * WORKGROUP);
            let in_buffer = self.in_buffer(&format!("sp_first * {}u + {at}", self.words));
            match self.slot.is_output {
                true => format!("{in_buffer} = sp_tile[{at}];\n"),
                false => format!("sp_tile[{at}] = {in_buffer};\n"),
            }
        };
        let rows = (0..self.words).map(row).collect();
        let steps = match self.slot.is_output {
            true => [staged.store(1, Words::OfFirst), rows],
            false => [rows, staged.load(0)],
        };
        steps.join("workgroupBarrier();\n") + "workgroupBarrier();\n"
    }

    /// Statements that copy each vector of a wide port: to its place in the buffer, or from it.
    fn copy_vectors(&self) -> String {
        let count = if self.path == Path::Wide { self.words / 4 } else { 0 };
        let one = |vector: usize| {
            let own = format!("sp_wide_{}[{vector}]", self.name);
            let in_buffer = self.in_buffer(&format!("sp_index * {count}u + {vector}u"));
            match self.slot.is_output {
                true => format!("{in_buffer} = {own};\n"),
                false => format!("{own} = {in_buffer};\n"),
            }
        };
        (0..count).map(one).collect()
    }
}
