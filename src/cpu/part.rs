//! A run of a job's items, as a thread or a GPU takes it.

use crate::kernel::Kernel;
use crate::kernel::placement::Placement;

pub(crate) struct Part<'a> {
    /// Its offsets count from the start of each port's region.
    pub kernel: Kernel,
    pub count: usize,
    /// Empty if there are no items.
    pub regions: Vec<Region<'a>>,
    /// The region of each port.
    pub homes: Vec<usize>,
}

/// Records of one stride, from the first byte of a port in the first to the last in the last.
pub(crate) struct Region<'a> {
    /// Each plane of a planar view, or else one.
    pub strips: Vec<Bytes<'a>>,
    pub stride: usize,
    /// Whether one port has all of it.
    pub is_filled: bool,
}

/// The same byte of every item of a port.
#[derive(Clone, Copy)]
pub(crate) struct Column {
    region: usize,
    strip: usize,
    start: usize,
    pub stride: usize,
}

pub(crate) enum Bytes<'a> {
    Read(&'a [u8]),
    Written(&'a mut [u8]),
}

impl<'a> Part<'a> {
    /// Parts of at most `limit` items. None is empty.
    pub fn split(mut self, limit: usize) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || (self.count > 0).then(|| self.split_off_front(limit)))
    }

    /// Removes and returns up to `limit` items.
    pub fn split_off_front(&mut self, limit: usize) -> Self {
        let count = limit.min(self.count);
        self.count -= count;
        let front = |Region { strips, stride, is_filled }: &mut Region<'a>| {
            let strip = |bytes: &mut Bytes<'a>| {
                let length = bytes.get().len();
                let mut records = bytes.split_off_front(length.min(count * *stride));
                records.split_off_front(length - self.count * *stride)
            };
            let strips = strips.iter_mut().map(strip).collect();
            Region { strips, stride: *stride, is_filled: *is_filled }
        };
        let regions = self.regions.iter_mut().map(front).collect();
        Self { kernel: self.kernel.clone(), count, regions, homes: self.homes.clone() }
    }

    /// From a strip and a byte of a port's items.
    pub fn column(&self, port: usize, (strip, byte): (usize, usize)) -> Column {
        let Placement { offset, stride, .. } = self.kernel.placements[port];
        Column { region: self.homes[port], strip, start: offset + byte, stride }
    }

    /// The bytes from there in item number `item`.
    #[inline(always)]
    pub fn at(&self, column: Column, item: usize) -> &[u8] {
        &self.regions[column.region].strips[column.strip].get()
            [column.start + item * column.stride..]
    }

    /// The same for an output.
    #[inline(always)]
    pub fn at_mut(&mut self, column: Column, item: usize) -> &mut [u8] {
        &mut self.regions[column.region].strips[column.strip].get_mut()
            [column.start + item * column.stride..]
    }
}

impl Region<'_> {
    pub fn is_written(&self) -> bool {
        matches!(self.strips[0], Bytes::Written(_))
    }

    /// What one item takes of all strips.
    pub fn record_bytes(&self) -> usize {
        self.stride * self.strips.len()
    }
}

impl<'a> Bytes<'a> {
    pub fn get(&self) -> &[u8] {
        match self {
            Self::Read(bytes) => bytes,
            Self::Written(bytes) => bytes,
        }
    }

    /// None, if they are only read.
    pub fn get_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Read(_) => &mut [],
            Self::Written(bytes) => bytes,
        }
    }

    pub(super) fn into_read(self) -> &'a [u8] {
        match self {
            Self::Read(bytes) => bytes,
            Self::Written(bytes) => bytes,
        }
    }

    pub(super) fn reborrow(&mut self) -> Bytes<'_> {
        match self {
            Self::Read(bytes) => Bytes::Read(bytes),
            Self::Written(bytes) => Bytes::Written(bytes),
        }
    }

    pub(crate) fn split_off_front(&mut self, length: usize) -> Self {
        const FITS: &str = "lengths are checked when a job is resolved";
        match self {
            Self::Read(bytes) => Self::Read(bytes.split_off(..length).expect(FITS)),
            Self::Written(bytes) => Self::Written(bytes.split_off_mut(..length).expect(FITS)),
        }
    }
}
