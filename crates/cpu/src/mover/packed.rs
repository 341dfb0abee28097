//! Between any views and tight rows of items. The order of an item's numbers is kept.

use crate::BLOCK;
use crate::part::Part;

/// A row for each port.
pub(crate) struct PackedMover(Vec<Vec<u8>>);

impl PackedMover {
    /// Packed items are small, so it takes this many to pay for a call.
    pub const CAPACITY: usize = 8 * BLOCK;

    pub fn new(part: &Part<'_>) -> Self {
        Self(vec![Vec::new(); part.kernel.placements.len()])
    }

    /// Gives the inputs, and room for the outputs.
    pub fn load<'a>(
        &'a mut self,
        part: &'a Part<'_>,
        first: usize,
        count: usize,
    ) -> (Vec<&'a [u8]>, Vec<&'a mut [u8]>) {
        let ports = part.kernel.placements.iter().zip(&mut self.0).enumerate();
        for (port, (placement, row)) in
            ports.filter(|(_, (placement, _))| !placement.port.is_list())
        {
            row.resize(placement.bytes() * count.next_multiple_of(BLOCK), 0);
            let (length, strides) = (placement.run_bytes(), [placement.stride, placement.bytes()]);
            for (index, run) in
                placement.runs().enumerate().filter(|_| !part.kernel.signature().is_output(port))
            {
                copy(
                    length,
                    count,
                    strides,
                    part.at(part.column(port, run), first),
                    &mut row[index * length..],
                );
            }
        }
        let ports = part.kernel.signature().inputs();
        let (inputs, outputs) = self.0.split_at_mut(ports.len());
        let inputs = inputs.iter().enumerate().map(|(port, row)| match ports[port].is_list() {
            true => part.at(part.column(port, (0, 0)), 0),
            false => &row[..],
        });
        (inputs.collect(), outputs.iter_mut().map(Vec::as_mut_slice).collect())
    }

    pub fn store(&self, part: &mut Part<'_>, first: usize, count: usize) {
        for (port, row) in self.0.iter().enumerate().skip(part.kernel.signature().inputs().len()) {
            let placement = part.kernel.placements[port];
            let (length, strides) = (placement.run_bytes(), [placement.bytes(), placement.stride]);
            for (index, run) in placement.runs().enumerate() {
                copy(
                    length,
                    count,
                    strides,
                    &row[index * length..],
                    part.at_mut(part.column(port, run), first),
                );
            }
        }
    }
}

/// A length that is known when compiling takes a few moves, where any other takes a call.
fn copy(length: usize, count: usize, strides: [usize; 2], from: &[u8], to: &mut [u8]) {
    match length {
        _ if strides == [length; 2] => {
            to[..count * length].copy_from_slice(&from[..count * length])
        }
        2 => copy_each(2, count, strides, from, to),
        4 => copy_each(4, count, strides, from, to),
        6 => copy_each(6, count, strides, from, to),
        8 => copy_each(8, count, strides, from, to),
        _ => copy_each(length, count, strides, from, to),
    }
}

#[inline(always)]
fn copy_each(length: usize, count: usize, strides: [usize; 2], from: &[u8], to: &mut [u8]) {
    let Some(last) = count.checked_sub(1) else { return };
    // The last item may end before its stride does.
    let (from, last_from) = from.split_at(last * strides[0]);
    let (to, last_to) = to.split_at_mut(last * strides[1]);
    for (from, to) in from.chunks_exact(strides[0]).zip(to.chunks_exact_mut(strides[1])) {
        to[..length].copy_from_slice(&from[..length]);
    }
    last_to[..length].copy_from_slice(&last_from[..length]);
}
