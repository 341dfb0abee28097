//! Moves a block of one port's items between memory and planes.
//!
//! It goes four words at a time, which suits any stride. What does not fill a vector goes word by word.

use fearless_simd::prelude::*;

use crate::kernel::placement::Placement;
use crate::lanes::block::Plane;
use crate::lanes::each;
use crate::lanes::quads::{load_quads, store_quads};

pub(super) struct Mover {
    stride: usize,
    /// Each word of an item that belongs to the port: its byte, and its plane. They are in order.
    words: Vec<(usize, usize)>,
    /// Runs of up to four of those, which between them cover all.
    quads: Vec<std::ops::Range<usize>>,
}

impl Mover {
    /// Movers for all inputs or all outputs, and their planes. The last plane stands for padding.
    pub fn for_ports(placements: &[Placement]) -> (Vec<Self>, Vec<Plane>) {
        let spare = placements.iter().map(|placement| placement.port.bytes() / 4).sum();
        let mut planes = 0..;
        let mover = |placement: &Placement| {
            let places = (0..placement.port.bytes()).step_by(4).map(|at| placement.place(at));
            let padding = placement.padding().flat_map(|run| run.step_by(4)).map(|at| (at, spare));
            let mut words: Vec<_> = places.zip(&mut planes).chain(padding).collect();
            words.sort_unstable();
            let (mut quads, mut start) = (Vec::new(), 0);
            for run in words.chunk_by(|a, b| a.0 + 4 == b.0) {
                // A run's last quad steps back, to be a whole one.
                let (end, length) = (start + run.len(), run.len().min(4));
                quads.extend(
                    (start..end)
                        .step_by(4)
                        .map(|at| at.min(end - length))
                        .map(|at| at..at + length),
                );
                start = end;
            }
            Self { stride: placement.stride, words, quads }
        };
        (placements.iter().map(mover).collect(), vec![Plane::ZERO; spare + 1])
    }

    /// From the first `count` of `items`.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, count: usize, items: &[u8], planes: &mut [Plane]) {
        let vectors = count / S::f32s::LEN;
        for quad in &self.quads {
            let words = &self.words[quad.clone()];
            match words.len() {
                4 => self.load_quad::<S, 4>(simd, vectors, words, items, planes),
                3 => self.load_quad::<S, 3>(simd, vectors, words, items, planes),
                2 => self.load_quad::<S, 2>(simd, vectors, words, items, planes),
                _ => self.load_quad::<S, 1>(simd, vectors, words, items, planes),
            }
        }
        for item in vectors * S::f32s::LEN..count {
            for &(at, plane) in &self.words {
                planes[plane].0[item] =
                    bytemuck::pod_read_unaligned(&items[item * self.stride + at..][..4]);
            }
        }
    }

    /// To the first `count` of `items`.
    #[inline(always)]
    pub fn store<S: Simd>(&self, simd: S, count: usize, planes: &[Plane], items: &mut [u8]) {
        let vectors = count / S::f32s::LEN;
        for quad in &self.quads {
            let words = &self.words[quad.clone()];
            match words.len() {
                4 => self.store_quad::<S, 4>(simd, vectors, words, planes, items),
                3 => self.store_quad::<S, 3>(simd, vectors, words, planes, items),
                2 => self.store_quad::<S, 2>(simd, vectors, words, planes, items),
                _ => self.store_quad::<S, 1>(simd, vectors, words, planes, items),
            }
        }
        for item in vectors * S::f32s::LEN..count {
            for &(at, plane) in &self.words {
                items[item * self.stride + at..][..4]
                    .copy_from_slice(&planes[plane].0[item].to_ne_bytes());
            }
        }
    }

    #[inline(always)]
    fn load_quad<S: Simd, const K: usize>(
        &self,
        simd: S,
        vectors: usize,
        words: &[(usize, usize)],
        items: &[u8],
        planes: &mut [Plane],
    ) {
        let (order, stride, start) = (order::<K>(words, planes), self.stride, words[0].0);
        for vector in 0..vectors {
            let lanes =
                load_quads::<S, K>(simd, &items[start + vector * S::f32s::LEN * stride..], stride);
            for i in 0..K {
                planes[order[i]].store::<S>(vector, lanes[i]);
            }
        }
    }

    #[inline(always)]
    fn store_quad<S: Simd, const K: usize>(
        &self,
        simd: S,
        vectors: usize,
        words: &[(usize, usize)],
        planes: &[Plane],
        items: &mut [u8],
    ) {
        let (order, stride, start) = (order::<K>(words, planes), self.stride, words[0].0);
        for vector in 0..vectors {
            let lanes = each!(i in K => planes[order[i]].load(simd, vector));
            store_quads::<S, K>(
                lanes,
                &mut items[start + vector * S::f32s::LEN * stride..],
                stride,
            );
        }
    }
}

/// The planes of `words`. Checking them here spares a loop its own checks.
#[inline(always)]
fn order<const K: usize>(words: &[(usize, usize)], planes: &[Plane]) -> [usize; K] {
    each!(i in K => {
        assert!(words[i].1 < planes.len());
        words[i].1
    })
}
