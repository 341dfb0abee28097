//! A port together with its view: the place of every byte.

use std::ops::Range;

use super::order::TensorOrder;
use super::signature::Port;
use super::view::{Arrangement, Spacing, View};
use crate::error::{ErrorKind, Result};

/// The numbers from one padded column or row to the next.
const PADDED: usize = 4;

/// So that a shader can count an invocation's bytes in 32 bits.
const LONGEST_STRIDE: usize = 1 << 30;

/// An item is some lines of adjacent numbers: a matrix's columns or rows, or one vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    pub port: Port,
    pub offset: usize,
    pub stride: usize,
    /// Of a planar view, where each number that an item would hold has a plane instead.
    pub plane_pitch: Option<usize>,
    pub arrangement: Arrangement,
    /// A preset fills its array: an output's padding is written, as zero.
    pub is_preset: bool,
}

impl Placement {
    /// One item right after another.
    pub fn preset(port: Port, arrangement: Arrangement) -> Self {
        let unspaced =
            Self { port, offset: 0, stride: 0, plane_pitch: None, arrangement, is_preset: true };
        Self { stride: unspaced.lines() * unspaced.pitch(), ..unspaced }
    }

    /// The same port through `view`. The error continues a sentence that names the port.
    pub fn through(self, view: View) -> Result<Self> {
        let (offset, size) = (view.offset, self.port.scalar.bytes());
        let (stride, plane_pitch) = match view.spacing {
            Spacing::Items(stride) | Spacing::Structs(stride) => (stride, None),
            Spacing::Planes(pitch) => (size, Some(pitch)),
        };
        let arrangement = view.arrangement.unwrap_or(match self.arrangement {
            Arrangement::Padded if plane_pitch.is_some() => Arrangement::Packed,
            own => own,
        });
        let placed = Self { offset, stride, plane_pitch, arrangement, is_preset: false, ..self };
        let (what, step) = plane_pitch.map_or(("stride", stride), |pitch| ("pitch", pitch));
        let room = match arrangement.is_corner() && self.port.is_matrix() {
            _ if plane_pitch.is_some() => size,
            true => PADDED * PADDED * size,
            false => placed.span(),
        };
        let (kind, cause) = if plane_pitch.is_some() && size < 4 {
            (
                ErrorKind::Argument,
                format!("holds {}, which is too short for planes", self.port.scalar),
            )
        } else if plane_pitch.is_some() && self.port.is_list {
            (ErrorKind::Argument, "is a list, which cannot lie in planes".into())
        } else if let Some(order) =
            placed.order().filter(|order| [order.size(); 2] != self.port.extent)
        {
            let [rows, columns] = self.port.extent;
            (ErrorKind::Argument, format!("is {rows}x{columns}, which {order} does not describe"))
        } else if !offset.is_multiple_of(4) {
            (ErrorKind::Offset, format!("is at byte {offset}, which is no multiple of 4"))
        } else if !step.is_multiple_of(4) {
            (ErrorKind::Offset, format!("has a {what} of {step}, which is no multiple of 4"))
        } else if stride < room {
            (ErrorKind::Length, format!("has a stride of {stride}, but an item takes {room} bytes"))
        } else if step > LONGEST_STRIDE || step.checked_mul(placed.strips()).is_none() {
            (ErrorKind::Limit, format!("has a {what} of {step}, and the limit is 2^30"))
        } else if let Some(bytes) =
            view.field_bytes.filter(|bytes| !(room..=placed.padded(room)).contains(bytes))
        {
            let remedy = if self.port.is_matrix() {
                ": say how its matrix lies, with `View::arranged`"
            } else {
                ""
            };
            (ErrorKind::Length, format!("takes {room} bytes, but its field has {bytes}{remedy}"))
        } else if matches!(view.spacing, Spacing::Structs(_)) && offset > stride - room {
            let cause = format!("takes {room} bytes from byte {offset}");
            (ErrorKind::Length, format!("{cause}, past the end of its {stride}-byte struct"))
        } else {
            return Ok(placed);
        };
        Err(kind.because(cause))
    }

    /// An item of so many `bytes`, with any padding after its last column. A lone vector may always have that.
    fn padded(&self, bytes: usize) -> usize {
        let may_be_padded = self.arrangement.is_padded() || self.port.shape() == [3];
        if may_be_padded {
            bytes.next_multiple_of(PADDED * self.port.scalar.bytes())
        } else {
            bytes
        }
    }

    pub fn is_row_major(&self) -> bool {
        self.arrangement.is_row_major() && self.port.is_matrix()
    }

    /// Of a symmetric matrix that is stored as one line.
    pub fn order(&self) -> Option<TensorOrder> {
        let Arrangement::Symmetric(order) = self.arrangement else { return None };
        Some(order)
    }

    pub fn lines(&self) -> usize {
        self.order().map_or(self.port.extent[usize::from(!self.is_row_major())], |_| 1)
    }

    /// Those of an item's numbers, as they are stored.
    pub fn bytes(&self) -> usize {
        self.lines() * self.line_bytes()
    }

    pub fn line_bytes(&self) -> usize {
        let numbers = self.port.extent[usize::from(self.is_row_major())];
        self.order().map_or(numbers, TensorOrder::numbers) * self.port.scalar.bytes()
    }

    /// From one line to the next.
    pub fn pitch(&self) -> usize {
        let is_padded = self.arrangement.is_padded() && !self.port.shape().is_empty();
        if is_padded { PADDED * self.port.scalar.bytes() } else { self.line_bytes() }
    }

    /// The stretches of memory that the items run through side by side: each plane, or else one.
    pub fn strips(&self) -> usize {
        self.split((self.lines() - 1) * self.pitch() + self.line_bytes() - 1).0 + 1
    }

    /// The most items that fit before one plane runs into the next.
    pub fn capacity(&self) -> usize {
        self.plane_pitch
            .filter(|_| self.strips() > 1)
            .map_or(usize::MAX, |pitch| pitch / self.stride)
    }

    /// Where byte `at` of the packed, column-major item lies: its strip, and its byte of the
    /// item's part there.
    pub fn locate(&self, at: usize) -> (usize, usize) {
        let (size, rows) = (self.port.scalar.bytes(), self.port.extent[0]);
        let (strip, byte) = self.entry(at / size % rows, at / size / rows);
        (strip, byte + at % size)
    }

    /// The same for the start of each number in turn.
    pub fn numbers(&self) -> impl Iterator<Item = (usize, usize)> {
        let [rows, columns] = self.port.extent;
        (0..columns).flat_map(move |column| (0..rows).map(move |row| self.entry(row, column)))
    }

    #[inline]
    fn entry(&self, row: usize, column: usize) -> (usize, usize) {
        let (line, along) = match self.order() {
            Some(order) => (0, order.position(row, column)),
            None if self.is_row_major() => (row, column),
            None => (column, row),
        };
        self.split(line * self.pitch() + along * self.port.scalar.bytes())
    }

    /// The same, from the item's first byte.
    pub fn place(&self, at: usize) -> usize {
        self.join(self.locate(at))
    }

    fn split(&self, byte: usize) -> (usize, usize) {
        if self.plane_pitch.is_some() {
            (byte / self.stride, byte % self.stride)
        } else {
            (0, byte)
        }
    }

    fn join(&self, (strip, byte): (usize, usize)) -> usize {
        strip * self.plane_pitch.unwrap_or(0) + byte
    }

    /// The length of the runs of adjacent bytes that hold an item's numbers.
    pub fn run_bytes(&self) -> usize {
        match self.plane_pitch {
            Some(_) => self.stride,
            None if self.line_bytes() == self.pitch() => self.bytes(),
            None => self.line_bytes(),
        }
    }

    /// The strip and the byte where each of those runs starts, in order.
    pub fn runs(&self) -> impl Iterator<Item = (usize, usize)> + Clone + use<> {
        let (own, line, pitch) = (*self, self.line_bytes(), self.pitch());
        let starts = (0..self.lines() * line).step_by(self.run_bytes());
        starts.map(move |at| own.split(at / line * pitch + at % line))
    }

    /// The bytes of an item that an output must set to zero.
    pub fn padding(&self) -> impl Iterator<Item = Range<usize>> + Clone + use<> {
        let (bytes, pitch) = (self.line_bytes(), self.pitch());
        let lines = if self.is_preset && bytes < pitch { self.lines() } else { 0 };
        (0..lines).map(move |line| line * pitch + bytes..(line + 1) * pitch)
    }

    /// The bytes of an item that belong to the port.
    pub fn owned(&self) -> impl Iterator<Item = Range<usize>> + Clone + use<> {
        let (own, length) = (*self, self.run_bytes());
        self.runs().map(move |run| own.join(run)..own.join(run) + length).chain(self.padding())
    }

    /// From an item's first byte to its last.
    pub fn span(&self) -> usize {
        if self.is_preset { self.stride } else { self.owned().last().map_or(0, |run| run.end) }
    }

    /// Whether every byte from the first item to the last belongs to the port.
    pub fn is_dense(&self) -> bool {
        self.is_preset || self.stride == self.bytes()
    }

    /// Whether every byte of each strip belongs to the port.
    pub fn fills_its_strips(&self) -> bool {
        self.is_dense() || self.strips() * self.stride == self.bytes()
    }

    /// Whether the items lie as twins and judges take them: packed and column-major.
    pub fn is_packed(&self) -> bool {
        self.stride == self.port.bytes() && !self.is_row_major() && self.order().is_none()
    }

    /// The bytes that `count` items reach over. It saturates.
    pub fn extent(&self, count: usize) -> Range<u64> {
        let (start, stride) = (self.offset as u64, self.stride as u64);
        let reach =
            |last: usize| (last as u64).saturating_mul(stride).saturating_add(self.span() as u64);
        start..start.saturating_add(count.checked_sub(1).map_or(0, reach))
    }

    /// The whole items in an array of so many `bytes`.
    pub fn count_in(&self, bytes: u64) -> usize {
        let spare = bytes.checked_sub((self.offset as u64).saturating_add(self.span() as u64));
        spare.map_or(0, |spare| (spare / self.stride as u64 + 1) as usize)
    }

    /// Where the first `count` items end in an array, which may be empty if there are none.
    pub fn end(&self, count: usize) -> u64 {
        if count == 0 { 0 } else { self.extent(count).end }
    }
}
