//! A run of a job's items, as a thread or a GPU takes it.

use sigmapack_gpu::Kernel;
use sigmapack_gpu::kernel::placement::Placement;

use crate::BLOCK;

/// The bytes that one thread takes at a time: they fit a core's own cache.
const GRAIN_BYTES: usize = 256 << 10;

pub struct Part<'a> {
    /// Its offsets count from the start of each port's region.
    pub kernel: Kernel,
    /// The index of its first item in the job.
    pub first: usize,
    pub count: usize,
    /// Empty if there are no items.
    pub regions: Vec<Region<'a>>,
    /// The region of each port.
    pub region_of: Vec<usize>,
}

/// Records of one stride, from the first byte of a port in the first to the last in the last.
pub struct Region<'a> {
    /// Each plane of a planar view, or else one.
    pub strips: Vec<Bytes<'a>>,
    pub stride: usize,
    /// Whether one port has all of it.
    pub is_filled: bool,
    /// Whether it is a list, which every part has whole.
    pub is_list: bool,
}

/// The same byte of every item of a port.
#[derive(Clone, Copy)]
pub struct Column {
    region: usize,
    strip: usize,
    start: usize,
    pub stride: usize,
}

pub enum Bytes<'a> {
    Read(&'a [u8]),
    Written(&'a mut [u8]),
}

impl<'a> Part<'a> {
    /// The items that one thread takes at a time.
    pub fn grain(&self) -> usize {
        match self.usual_set_length() {
            Some(points) => {
                (GRAIN_BYTES / (self.kernel.traffic() + 24 * points)).max(1).next_multiple_of(4)
            }
            None => (GRAIN_BYTES / self.kernel.traffic()).max(1).next_multiple_of(BLOCK),
        }
    }

    /// Parts of at most `limit` items. None is empty.
    pub fn split(mut self, limit: usize) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || (self.count > 0).then(|| self.split_off_front(limit)))
    }

    /// Removes and returns up to `limit` items.
    pub fn split_off_front(&mut self, limit: usize) -> Self {
        let count = limit.min(self.count);
        let first = self.first;
        (self.first, self.count) = (first + count, self.count - count);
        let front =
            |&mut Region { ref mut strips, stride, is_filled, is_list }: &mut Region<'a>| {
                let strip = |bytes: &mut Bytes<'a>| {
                    if let (true, Bytes::Read(list)) = (is_list, &*bytes) {
                        return Bytes::Read(list);
                    }
                    let length = bytes.get().len();
                    let mut records = bytes.split_off_front(length.min(count * stride));
                    records.split_off_front(length - self.count * stride)
                };
                let strips = strips.iter_mut().map(strip).collect();
                Region { strips, stride, is_filled, is_list }
            };
        let regions = self.regions.iter_mut().map(front).collect();
        Self {
            kernel: self.kernel.clone(),
            first,
            count,
            regions,
            region_of: self.region_of.clone(),
        }
    }

    /// Whether each port has a region of its own, in which its items are packed.
    pub(crate) fn is_packed(&self) -> bool {
        let ports = &self.kernel.placements;
        self.regions.len() == ports.len()
            && ports
                .iter()
                .all(|port| port.port.is_list() || (port.is_packed() && port.plane_pitch.is_none()))
    }

    /// The inputs and the outputs of such a part.
    pub(crate) fn into_arrays(mut self) -> (Vec<&'a [u8]>, Vec<&'a mut [u8]>) {
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for strip in self.region_of.iter().flat_map(|&region| self.regions[region].strips.pop()) {
            match strip {
                Bytes::Read(bytes) => inputs.push(bytes),
                Bytes::Written(bytes) => outputs.push(bytes),
            }
        }
        (inputs, outputs)
    }

    /// From a strip and a byte of a port's items.
    pub fn column(&self, port: usize, (strip, byte): (usize, usize)) -> Column {
        let Placement { offset, stride, .. } = self.kernel.placements[port];
        Column { region: self.region_of[port], strip, start: offset + byte, stride }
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
        if self.is_list { 0 } else { self.stride * self.strips.len() }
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

    pub fn split_off_front(&mut self, length: usize) -> Self {
        const FITS: &str = "lengths are checked when a job is resolved";
        match self {
            Self::Read(bytes) => Self::Read(bytes.split_off(..length).expect(FITS)),
            Self::Written(bytes) => Self::Written(bytes.split_off_mut(..length).expect(FITS)),
        }
    }
}
