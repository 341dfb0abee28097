//! The codecs of unit vectors and of rotations.

use fearless_simd::{Level, dispatch};
use sigmapack_gpu::codec::Direction;

use crate::generated::{Frame, PLANE_BYTES, entry};
use crate::prefetch::Lookahead;
use crate::twin::PackedTwin;

pub(crate) fn encoder(format: Direction, level: Level) -> Box<PackedTwin<'static>> {
    match format {
        Direction::Oct8 => octahedral::<2>(level),
        Direction::Oct16 => octahedral::<4>(level),
        Direction::Quat10 => Box::new(
            move |items, codes, _| dispatch!(level, _simd => rotations::<4>(Direction::Quat10, items[0], codes[0])),
        ),
        Direction::Quat16 => Box::new(
            move |items, codes, _| dispatch!(level, _simd => rotations::<8>(Direction::Quat16, items[0], codes[0])),
        ),
    }
}

pub(crate) fn decoder(format: Direction, level: Level) -> Box<PackedTwin<'static>> {
    Box::new(move |codes, items, _| {
        dispatch!(level, _simd => match format {
            Direction::Oct8 => decode::<3, 2>(Direction::Oct8, codes[0], items[0]),
            Direction::Oct16 => decode::<3, 4>(Direction::Oct16, codes[0], items[0]),
            Direction::Quat10 => decode::<4, 4>(Direction::Quat10, codes[0], items[0]),
            Direction::Quat16 => decode::<4, 8>(Direction::Quat16, codes[0], items[0]),
        })
    })
}

/// The generated encoder, for codes of so many `BYTES`.
fn octahedral<const BYTES: usize>(level: Level) -> Box<PackedTwin<'static>> {
    const LANES: usize = PLANE_BYTES / 4;
    let mut frame = Frame::new(entry!(level, single::octahedral(BYTES)));
    Box::new(move |items, codes, _| {
        let (items, codes) =
            (items[0].as_chunks::<4>().0.as_chunks::<3>().0, codes[0].as_chunks_mut::<BYTES>().0);
        dispatch!(level, _simd => for (items, codes) in items.chunks(LANES).zip(codes.chunks_mut(LANES)) {
            let [x, y, z, ..] = &mut frame.planes[..] else { unreachable!("a vector has three planes") };
            let lanes = x.0.as_chunks_mut().0.iter_mut().zip(y.0.as_chunks_mut().0).zip(z.0.as_chunks_mut().0);
            lanes.zip(items).for_each(|(((x, y), z), item)| [*x, *y, *z] = *item);
            frame.run(4 * items.len(), &mut Lookahead::default());
            for (code, word) in codes.iter_mut().zip(frame.output::<u32>(0)) {
                code.copy_from_slice(&word.to_le_bytes()[..BYTES]);
            }
        })
    })
}

#[inline(always)]
fn rotations<const BYTES: usize>(format: Direction, items: &[u8], codes: &mut [u8]) {
    for (&[x, y, z, w], code) in
        items.as_chunks::<4>().0.as_chunks::<4>().0.iter().zip(codes.as_chunks_mut::<BYTES>().0)
    {
        let q = [
            f32::from_ne_bytes(x),
            f32::from_ne_bytes(y),
            f32::from_ne_bytes(z),
            f32::from_ne_bytes(w),
        ];
        code.copy_from_slice(&format.encode(q).to_le_bytes()[..BYTES]);
    }
}

/// To items of `N` numbers.
#[inline(always)]
fn decode<const N: usize, const BYTES: usize>(format: Direction, codes: &[u8], items: &mut [u8]) {
    for (code, item) in
        codes.as_chunks::<BYTES>().0.iter().zip(items.as_chunks_mut::<4>().0.as_chunks_mut::<N>().0)
    {
        let words = match *code.as_chunks().0 {
            [low, high] => [u32::from_le_bytes(low), u32::from_le_bytes(high)],
            [low] => [u32::from_le_bytes(low), 0],
            _ => [u16::from_le_bytes([code[0], code[1]]).into(), 0],
        };
        let numbers = format.decode_words(words);
        for at in 0..N {
            item[at] = numbers[at].to_ne_bytes();
        }
    }
}
