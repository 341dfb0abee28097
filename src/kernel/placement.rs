//! A port together with its view: the place of every byte.

use std::ops::Range;

use super::signature::Port;
use super::view::{Arrangement, View};
use crate::error::{ErrorKind, Result};

/// From one padded column or row to the next.
const PADDED_PITCH: usize = 16;

/// So that a shader can count an invocation's bytes in 32 bits.
const LONGEST_STRIDE: usize = 1 << 30;

/// An item is some lines of adjacent numbers: a matrix's columns or rows, or one vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Placement {
    pub port: Port,
    pub offset: usize,
    pub stride: usize,
    arrangement: Arrangement,
    /// A preset fills its array: an output's padding is written, as zero.
    is_preset: bool,
}

impl Placement {
    /// One item right after another.
    pub fn preset(port: Port, arrangement: Arrangement) -> Self {
        let unspaced = Self { port, offset: 0, stride: 0, arrangement, is_preset: true };
        Self { stride: unspaced.lines() * unspaced.pitch(), ..unspaced }
    }

    /// The same port through `view`. The error continues a sentence that names the port.
    pub fn through(self, view: View) -> Result<Self> {
        let View { offset, stride, .. } = view;
        let arrangement = view.arrangement.unwrap_or(self.arrangement);
        let placed = Self { offset, stride, arrangement, is_preset: false, ..self };
        let is_corner = arrangement.is_corner() && self.port.is_matrix();
        let room = if is_corner { 4 * PADDED_PITCH } else { placed.span() };
        let (kind, cause) = if !offset.is_multiple_of(4) {
            (ErrorKind::Offset, format!("is at byte {offset}, which is no multiple of 4"))
        } else if !stride.is_multiple_of(4) {
            (ErrorKind::Offset, format!("has a stride of {stride}, which is no multiple of 4"))
        } else if stride < room {
            (ErrorKind::Length, format!("has a stride of {stride}, but an item takes {room} bytes"))
        } else if stride > LONGEST_STRIDE {
            (ErrorKind::Limit, format!("has a stride of {stride}, and the limit is 2^30"))
        } else if view.is_field && offset > stride - room {
            let cause = format!("takes {room} bytes from byte {offset}");
            (ErrorKind::Length, format!("{cause}, past the end of its {stride}-byte struct"))
        } else {
            return Ok(placed);
        };
        Err(kind.because(cause))
    }

    pub fn is_row_major(&self) -> bool {
        self.arrangement.is_row_major() && self.port.is_matrix()
    }

    pub fn lines(&self) -> usize {
        self.port.extent[usize::from(!self.is_row_major())]
    }

    pub fn line_bytes(&self) -> usize {
        self.port.extent[usize::from(self.is_row_major())] * self.port.scalar.bytes()
    }

    /// From one line to the next.
    pub fn pitch(&self) -> usize {
        let line = self.line_bytes();
        if self.arrangement.is_padded() { line.next_multiple_of(PADDED_PITCH) } else { line }
    }

    /// Where byte `at` of the packed, column-major item lies, from the start of its item.
    pub fn place(&self, at: usize) -> usize {
        let (size, rows) = (self.port.scalar.bytes(), self.port.extent[0]);
        let (column, row) = (at / size / rows, at / size % rows);
        let (line, along) = if self.is_row_major() { (row, column) } else { (column, row) };
        line * self.pitch() + along * size + at % size
    }

    /// The bytes of an item that hold its numbers, in order.
    pub fn runs(&self) -> impl Iterator<Item = Range<usize>> + Clone + use<> {
        let (lines, bytes, pitch) = (self.lines(), self.line_bytes(), self.pitch());
        let (runs, bytes) = if bytes == pitch { (1, lines * bytes) } else { (lines, bytes) };
        (0..runs).map(move |run| run * pitch..run * pitch + bytes)
    }

    /// The bytes of an item that an output must set to zero.
    pub fn padding(&self) -> impl Iterator<Item = Range<usize>> + Clone + use<> {
        let (bytes, pitch) = (self.line_bytes(), self.pitch());
        let lines = if self.is_preset && bytes < pitch { self.lines() } else { 0 };
        (0..lines).map(move |line| line * pitch + bytes..(line + 1) * pitch)
    }

    /// The bytes of an item that belong to the port.
    pub fn owned(&self) -> impl Iterator<Item = Range<usize>> + Clone + use<> {
        self.runs().chain(self.padding())
    }

    /// From an item's first byte to its last.
    pub fn span(&self) -> usize {
        self.owned().map(|run| run.end).max().unwrap_or(0)
    }

    /// Whether every byte from the first item to the last belongs to the port.
    pub fn is_dense(&self) -> bool {
        self.is_preset || self.stride == self.port.bytes()
    }

    /// Whether the items lie as twins and judges take them: packed and column-major.
    pub fn is_packed(&self) -> bool {
        self.stride == self.port.bytes() && !self.is_row_major()
    }

    /// The bytes that `count` items reach over. It saturates.
    pub fn extent(&self, count: usize) -> Range<u64> {
        let (start, stride) = (self.offset as u64, self.stride as u64);
        let reach =
            |last: usize| (last as u64).saturating_mul(stride).saturating_add(self.span() as u64);
        start..start.saturating_add(count.checked_sub(1).map_or(0, reach))
    }

    /// Where the first `count` items end in an array, which may be empty if there are none.
    pub fn end(&self, count: usize) -> u64 {
        if count == 0 { 0 } else { self.extent(count).end }
    }
}
