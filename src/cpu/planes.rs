//! Moves a block of one port's items between memory and planes.
//!
//! It goes four words at a time, which suits any stride. What does not fill a vector goes word by
//! word, and what is a plane already is copied.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::part::Part;
use crate::lanes::block::{BLOCK, Plane};
use crate::lanes::each;
use crate::lanes::quads::{load_quads, store_quads};

/// For all of a kernel's inputs, or all of its outputs.
pub(super) struct Mover {
    /// Those of each port in turn, and then one of zeros that stands for padding.
    pub planes: Vec<Plane>,
    /// Between them they cover every word that belongs to a port.
    quads: Vec<Quad>,
}

/// Up to four adjacent words of an item.
struct Quad {
    port: usize,
    stride: usize,
    /// The strip and the byte of the first.
    start: (usize, usize),
    length: usize,
    planes: [usize; 4],
}

impl Mover {
    pub fn new(part: &Part<'_>, ports: Range<usize>) -> Self {
        let placements = &part.kernel.placements[ports.clone()];
        let spare = placements.iter().map(|placement| placement.port.bytes() / 4).sum();
        let (mut planes, mut words, mut quads) = (0.., Vec::new(), Vec::new());
        for (port, placement) in ports.zip(placements) {
            let places = (0..placement.port.bytes()).step_by(4).map(|at| placement.locate(at));
            let padding = placement.padding().flat_map(|run| run.step_by(4));
            words.clear();
            words.extend(places.zip(&mut planes).chain(padding.map(|at| ((0, at), spare))));
            words.sort_unstable();
            for run in words.chunk_by(|&((strip, byte), _), &(next, _)| next == (strip, byte + 4)) {
                // A run's last quad steps back, to be a whole one.
                let length = run.len().min(4);
                for at in (0..run.len()).step_by(4).map(|at| at.min(run.len() - length)) {
                    let planes = each!(i in 4 => run[at + i % length].1);
                    let stride = placement.stride;
                    quads.push(Quad { port, stride, start: run[at].0, length, planes });
                }
            }
        }
        Self { planes: vec![Plane::ZERO; spare + 1], quads }
    }

    /// From `count` items, starting with number `first`.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, part: &Part<'_>, first: usize, count: usize) {
        for quad in &self.quads {
            let (items, planes) = (part.at(quad.port, first, quad.start), &mut self.planes[..]);
            match quad.length {
                1 if quad.stride == 4 && count == BLOCK => {
                    planes[quad.planes[0]].0 = bytemuck::pod_read_unaligned(&items[..4 * BLOCK]);
                }
                4 => quad.load::<S, 4>(simd, count, items, planes),
                3 => quad.load::<S, 3>(simd, count, items, planes),
                2 => quad.load::<S, 2>(simd, count, items, planes),
                _ => quad.load::<S, 1>(simd, count, items, planes),
            }
        }
    }

    /// To the same.
    #[inline(always)]
    pub fn store<S: Simd>(&self, simd: S, part: &mut Part<'_>, first: usize, count: usize) {
        for quad in &self.quads {
            let (items, planes) = (part.at_mut(quad.port, first, quad.start), &self.planes[..]);
            match quad.length {
                1 if quad.stride == 4 && count == BLOCK => {
                    items[..4 * BLOCK].copy_from_slice(bytemuck::bytes_of(&planes[quad.planes[0]].0));
                }
                4 => quad.store::<S, 4>(simd, count, planes, items),
                3 => quad.store::<S, 3>(simd, count, planes, items),
                2 => quad.store::<S, 2>(simd, count, planes, items),
                _ => quad.store::<S, 1>(simd, count, planes, items),
            }
        }
    }
}

impl Quad {
    #[inline(always)]
    fn load<S: Simd, const K: usize>(&self, simd: S, count: usize, items: &[u8], planes: &mut [Plane]) {
        let (order, stride, vectors) = (self.order::<K>(planes), self.stride, count / S::f32s::LEN);
        for vector in 0..vectors {
            let lanes = load_quads::<S, K>(simd, &items[vector * S::f32s::LEN * stride..], stride);
            for i in 0..K {
                planes[order[i]].store::<S>(vector, lanes[i]);
            }
        }
        for item in vectors * S::f32s::LEN..count {
            let words: [f32; K] = bytemuck::pod_read_unaligned(&items[item * stride..][..4 * K]);
            for i in 0..K {
                planes[order[i]].0[item] = words[i];
            }
        }
    }

    #[inline(always)]
    fn store<S: Simd, const K: usize>(&self, simd: S, count: usize, planes: &[Plane], items: &mut [u8]) {
        let (order, stride, vectors) = (self.order::<K>(planes), self.stride, count / S::f32s::LEN);
        for vector in 0..vectors {
            let lanes = each!(i in K => planes[order[i]].load(simd, vector));
            store_quads::<S, K>(lanes, &mut items[vector * S::f32s::LEN * stride..], stride);
        }
        for item in vectors * S::f32s::LEN..count {
            let words = each!(i in K => planes[order[i]].0[item]);
            items[item * stride..][..4 * K].copy_from_slice(bytemuck::bytes_of(&words));
        }
    }

    /// Checking the planes here spares a loop its own checks.
    #[inline(always)]
    fn order<const K: usize>(&self, planes: &[Plane]) -> [usize; K] {
        each!(i in K => {
            assert!(self.planes[i] < planes.len());
            self.planes[i]
        })
    }
}
