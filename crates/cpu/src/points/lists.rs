//! The lists that sets index into.

use std::cell::RefCell;
use std::ops::Range;

use bytemuck::pod_read_unaligned as read;
use sigmapack_gpu::kernel::call::Call;
use sigmapack_gpu::points::PointsCall;
use sigmapack_gpu::{ErrorKind, Result};

use super::sums::LONGEST_RUN;
use crate::part::{Bytes, Column, Part};

/// Vectors read this far past a run's last point, and pass over what they find.
const SPARE_POINTS: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct List<'a> {
    bytes: &'a [u8],
    stride: usize,
    pub length: usize,
}

impl<'a> List<'a> {
    /// The bytes from a member on, if it is there.
    #[inline(always)]
    pub fn get(self, index: usize) -> Option<&'a [u8]> {
        (index < self.length).then(|| &self.bytes[index * self.stride..])
    }
}

/// Members of the indices, or else of the points. Each list's own start is added to a point's index.
pub(super) struct Set {
    pub members: Range<usize>,
    pub starts: [usize; 3],
}

/// Some points of space, and any weights, all packed, and with spare bytes after them.
pub(super) struct Run<'a> {
    pub points: [&'a [u8]; 2],
    pub weights: Option<&'a [u8]>,
    pub count: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Lists<'a> {
    indices: Option<List<'a>>,
    /// The sources, the targets and any weights.
    pub all: [Option<List<'a>>; 3],
    sets: Column,
    has_starts: bool,
    pub is_plane: bool,
    pub size: usize,
    pub number_bytes: usize,
}

impl<'a> Lists<'a> {
    /// Of a part that has items.
    pub fn new(part: &Part<'a>, call: PointsCall) -> Self {
        let list = |name: &str| {
            let port =
                part.kernel.signature().inputs().iter().position(|port| port.name() == name)?;
            let Bytes::Read(bytes) = part.regions[part.region_of[port]].strips[0] else {
                return None;
            };
            let placement = part.kernel.placements[port];
            Some(List {
                bytes,
                stride: placement.stride,
                length: (bytes.len() + placement.stride - placement.bytes()) / placement.stride,
            })
        };
        let points =
            if call.is_plane { [list("points"); 2] } else { [list("sources"), list("targets")] };
        Self {
            indices: list("indices"),
            all: [points[0], points[1], list("weights")],
            sets: part.column(0, (0, 0)),
            has_starts: call.has_starts,
            is_plane: call.is_plane,
            size: call.point.size(),
            number_bytes: call.point.scalar().bytes(),
        }
    }

    #[inline(always)]
    pub fn set(&self, part: &Part<'_>, item: usize) -> Set {
        let (mut words, count) = ([0_u32; 5], if self.has_starts { 5 } else { 2 });
        if part.kernel.placements[0].plane_pitch.is_some() {
            (0..count)
                .for_each(|at| words[at] = read(&part.at(part.column(0, (at, 0)), item)[..4]));
        } else if self.has_starts {
            words = read(&part.at(self.sets, item)[..20]);
        } else {
            [words[0], words[1]] = read(&part.at(self.sets, item)[..8]);
        }
        let word = |at: usize| words[at] as usize;
        let starts = [word(2), if self.is_plane { word(2) } else { word(3) }, word(4)];
        Set { members: word(0)..word(0).saturating_add(word(1)), starts }
    }

    /// One more than the highest index that the set may have.
    #[inline(always)]
    fn room(&self, set: &Set) -> usize {
        let room = |at: usize| {
            self.all[at]
                .as_ref()
                .map_or(usize::MAX, |list| list.length.saturating_sub(set.starts[at]))
        };
        room(0).min(room(1)).min(room(2))
    }

    /// The first source and target that have weight, in a set that it holds.
    #[inline(always)]
    pub fn first(&self, set: &Set) -> [[f64; 3]; 2] {
        let (start, is_plain) =
            (set.members.start, self.indices.is_none() && self.all[2].is_none());
        if let ([Some(sources), Some(targets), _], 3, 4, true) =
            (&self.all, self.size, self.number_bytes, is_plain && !set.members.is_empty())
        {
            let point = |list: &List<'_>, side: usize| {
                let [x, y, z]: [f32; 3] =
                    read(&list.bytes[(start + set.starts[side]) * list.stride..][..12]);
                [x.into(), y.into(), z.into()]
            };
            return [point(sources, 0), point(targets, 1)];
        }
        self.each(set)
            .find(|&(_, weight)| weight != 0.0)
            .map_or([[0.0; 3]; 2], |(points, _)| points)
    }

    #[inline(always)]
    pub fn holds(&self, set: &Set) -> bool {
        set.members.is_empty()
            || set.members.end <= self.indices.map_or(self.room(set), |list| list.length)
    }

    /// Of a member that is there.
    #[inline(always)]
    pub fn index(&self, member: usize) -> usize {
        self.indices
            .map_or(member, |list| read::<u32>(&list.bytes[member * list.stride..][..4]) as usize)
    }

    #[inline(always)]
    pub fn number(&self, bytes: &[u8], at: usize) -> f64 {
        if self.number_bytes == 4 {
            read::<f32>(&bytes[4 * at..][..4]).into()
        } else {
            read(&bytes[8 * at..][..8])
        }
    }

    /// The source, the target and the weight of each member. They are NaN for an index that is out of range.
    #[inline]
    pub fn each<'s>(&'s self, set: &'s Set) -> impl Iterator<Item = ([[f64; 3]; 2], f64)> + 's {
        set.members.clone().map(|member| {
            let find = |at: usize| {
                self.all[at].map(|list| list.get(self.index(member).saturating_add(set.starts[at])))
            };
            let point = |side| {
                find(side).flatten().map_or([f64::NAN; 3], |p| {
                    [
                        self.number(p, 0),
                        self.number(p, 1),
                        if self.size == 3 { self.number(p, 2) } else { 0.0 },
                    ]
                })
            };
            (
                [point(0), point(1)],
                find(2).map_or(1.0, |bytes| bytes.map_or(f64::NAN, |bytes| self.number(bytes, 0))),
            )
        })
    }

    /// Takes the `members` where they lie if it can, and otherwise gathers them.
    #[inline(always)]
    pub fn with_run<R>(
        &self,
        set: &Set,
        members: Range<usize>,
        take: impl FnOnce(&Run<'_>) -> R,
    ) -> R {
        let in_place = |at: usize, numbers: usize| {
            let list = self.all[at].filter(|list| list.stride == numbers * self.number_bytes)?;
            let first = members.start.saturating_add(set.starts[at]);
            list.get(first).filter(|_| first + members.len() + SPARE_POINTS <= list.length)
        };
        if self.indices.is_none()
            && self.size == 3
            && let (Some(sources), Some(targets), weights) =
                (in_place(0, 3), in_place(1, 3), in_place(2, 1))
            && weights.is_some() == self.all[2].is_some()
        {
            return take(&Run { points: [sources, targets], weights, count: members.len() });
        }
        thread_local! {
            static GATHERED: RefCell<[Vec<u8>; 3]> = RefCell::new([3, 3, 1].map(|numbers| vec![0; (LONGEST_RUN + SPARE_POINTS) * numbers * 8]));
        }
        GATHERED.with_borrow_mut(|gathered| {
            let room = self.room(set);
            for (at, to) in
                gathered.iter_mut().enumerate().filter(|(at, _)| !(self.is_plane && *at == 1))
            {
                let Some(list) = self.all[at] else { continue };
                let from = (list, set.starts[at], room, members.clone());
                match (if at == 2 { 1 } else { self.size }, self.number_bytes) {
                    (3, 4) => self.gather::<12, 12>(from, to),
                    (2, 4) => self.gather::<8, 12>(from, to),
                    (_, 4) => self.gather::<4, 4>(from, to),
                    (3, _) => self.gather::<24, 24>(from, to),
                    (2, _) => self.gather::<16, 24>(from, to),
                    _ => self.gather::<8, 8>(from, to),
                }
            }
            let [sources, targets, weights] = &*gathered;
            let points = [&sources[..], if self.is_plane { sources } else { targets }];
            take(&Run { points, weights: self.all[2].map(|_| &weights[..]), count: members.len() })
        })
    }

    /// `BYTES` of each member, then zeros up to `PITCH`. One that is not there has every bit set, which is NaN.
    #[inline(never)]
    fn gather<const BYTES: usize, const PITCH: usize>(
        &self,
        (list, start, room, members): (List<'_>, usize, usize, Range<usize>),
        to: &mut [u8],
    ) {
        if self.indices.is_none()
            && list.stride == BYTES
            && BYTES == PITCH
            && !members.is_empty()
            && members.end <= room
        {
            let bytes = &list.bytes[(start + members.start) * BYTES..][..members.len() * BYTES];
            return to[..bytes.len()].copy_from_slice(bytes);
        }
        for (member, to) in members.zip(to.as_chunks_mut::<PITCH>().0) {
            let index = self.index(member);
            *to = [if index < room { 0 } else { 0xff }; PITCH];
            if index < room {
                to[..BYTES].copy_from_slice(&list.bytes[(start + index) * list.stride..][..BYTES]);
            }
        }
    }
}

/// Refuses lists of points that differ in length, and a set that reaches past them.
pub(crate) fn check(part: &Part<'_>) -> Result<()> {
    let (&Call::Points(call), 1..) = (part.kernel.call(), part.count) else { return Ok(()) };
    let lists = Lists::new(part, call);
    let refuse =
        |kind: ErrorKind, cause| Err(kind.because(format!("{}: {cause}", part.kernel.id())));
    let points = lists.room(&Set { members: 0..0, starts: [0; 3] });
    if let Some(longer) =
        lists.all.iter().flatten().find(|list| list.length > points && !call.has_starts)
    {
        return refuse(
            ErrorKind::Length,
            format!("one list has {} points or weights, and another has {points}", longer.length),
        );
    }
    let highest =
        |members: Range<usize>| members.map(|member| lists.index(member)).max().unwrap_or(0);
    let highest_of_all = lists.indices.map(|list| highest(0..list.length));
    for item in 0..part.count {
        let set = lists.set(part, item);
        let (Range { start, end }, room) = (set.members.clone(), lists.room(&set));
        if !lists.holds(&set) {
            return refuse(
                ErrorKind::Length,
                format!(
                    "set {item} has {} members from {start}, which is past their end",
                    end - start
                ),
            );
        }
        if start < end && highest_of_all >= Some(room) && highest(start..end) >= room {
            return refuse(
                ErrorKind::Argument,
                format!(
                    "set {item} has the index {}, but there are {room} points",
                    highest(start..end)
                ),
            );
        }
    }
    Ok(())
}

impl Part<'_> {
    /// That of a few sets, if its items are sets of points.
    pub(crate) fn usual_set_length(&self) -> Option<usize> {
        let (&Call::Points(call), 1..) = (self.kernel.call(), self.count) else { return None };
        let lists = Lists::new(self, call);
        Some((0..4).map(|at| lists.set(self, at * (self.count - 1) / 3).members.len() / 4).sum())
    }
}
