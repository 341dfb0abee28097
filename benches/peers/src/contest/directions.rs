//! Decoders of directions and rotations. The error is the worst angle of a round trip, in degrees.

use bytemuck::cast_slice;
use glam::DVec4;
use meshopt::ffi;
use sigmapack::codec::Direction;
use sigmapack::{Job, Kernel};

use super::{Contender, uniform, worst};

const COUNT: usize = 1 << 16;

/// meshoptimizer decodes in place, from integers to integers. Its time is the same on its own results,
/// so it is not charged for a copy.
struct Decoder {
    format: Direction,
    is_ours: bool,
    codes: Vec<u8>,
    numbers: Vec<f32>,
}

pub fn by_name(name: &str) -> Option<Box<dyn Contender>> {
    let (format, is_ours) =
        (name.trim_start_matches("meshopt-").parse().ok()?, !name.starts_with("meshopt-"));
    Some(Box::new(Decoder::new(format, is_ours, &directions(format, COUNT))))
}

fn directions(format: Direction, count: usize) -> Vec<[f32; 4]> {
    let mut random = uniform();
    let one = |_| {
        let v =
            glam::Vec4::new(random(), random(), random(), random() * (format.numbers() - 3) as f32);
        v.normalize().to_array()
    };
    (0..count).map(one).collect()
}

impl Decoder {
    fn new(format: Direction, is_ours: bool, given: &[[f32; 4]]) -> Self {
        let stride = if is_ours { format.bytes() } else { their_stride(format) };
        let mut codes = vec![0u8; stride * given.len()];
        if is_ours {
            for (code, &direction) in codes.chunks_mut(stride).zip(given) {
                code.copy_from_slice(&format.encode(direction).to_le_bytes()[..stride]);
            }
        } else {
            let encode = if format.numbers() == 3 {
                ffi::meshopt_encodeFilterOct
            } else {
                ffi::meshopt_encodeFilterQuat
            };
            // SAFETY: `codes` has `stride` bytes for each of the given items, which are four floats.
            unsafe {
                encode(
                    codes.as_mut_ptr().cast(),
                    given.len(),
                    stride,
                    bits(format),
                    given.as_ptr().cast(),
                )
            };
        }
        Self { format, is_ours, codes, numbers: vec![1.0; format.numbers() * given.len()] }
    }

    /// Of the last run.
    fn decoded(&self) -> Vec<DVec4> {
        let (numbers, size): (Vec<f64>, _) = match (self.is_ours, self.format) {
            (true, _) => (self.numbers.iter().map(|&x| x.into()).collect(), self.format.numbers()),
            (_, Direction::Oct8) => {
                (cast_slice::<_, i8>(&self.codes).iter().map(|&x| x.into()).collect(), 4)
            }
            _ => (cast_slice::<_, i16>(&self.codes).iter().map(|&x| x.into()).collect(), 4),
        };
        let last = |v: &[f64]| if self.format.numbers() == 4 { v[3] } else { 0.0 };
        numbers.chunks(size).map(|v| DVec4::new(v[0], v[1], v[2], last(v)).normalize()).collect()
    }
}

fn their_stride(format: Direction) -> usize {
    if format == Direction::Oct8 { 4 } else { 8 }
}

fn bits(format: Direction) -> i32 {
    [8, 16, 10, 16][format as usize]
}

fn degrees(format: Direction, given: &[[f32; 4]], found: &[DVec4]) -> f64 {
    worst(given.iter().zip(found).map(|(&given, &found)| {
        let given = glam::Vec4::from(given).as_dvec4().normalize();
        let chord = given.distance(found).min(if format.numbers() == 4 {
            given.distance(-found)
        } else {
            2.0
        });
        (chord / 2.0).asin().to_degrees() * (2 * format.numbers() - 4) as f64
    }))
}

impl Contender for Decoder {
    fn run(&mut self) -> usize {
        let (count, format) = (self.numbers.len() / self.format.numbers(), self.format);
        if self.is_ours {
            Job::new(&Kernel::unpack_direction(format))
                .read(&self.codes)
                .write(&mut self.numbers)
                .run_serial()
                .unwrap();
        } else {
            let decode = if format.numbers() == 3 {
                ffi::meshopt_decodeFilterOct
            } else {
                ffi::meshopt_decodeFilterQuat
            };
            // SAFETY: `codes` has `count` items of that stride.
            unsafe { decode(self.codes.as_mut_ptr().cast(), count, their_stride(format)) };
        }
        count
    }

    fn worst_error(&self) -> f64 {
        let given = directions(self.format, 1 << 21);
        let mut fresh = Self::new(self.format, self.is_ours, &given);
        fresh.run();
        degrees(self.format, &given, &fresh.decoded())
    }
}

#[test]
fn each_side_decodes_the_others_data() {
    for format in [Direction::Oct8, Direction::Oct16, Direction::Quat16] {
        let (given, stride) = (directions(format, COUNT), their_stride(format));
        let [mut ours, mut theirs] =
            [true, false].map(|is_ours| Decoder::new(format, is_ours, &given));
        for (own, other) in
            ours.codes.chunks_mut(format.bytes()).zip(theirs.codes.chunks_mut(stride))
        {
            own.swap_with_slice(&mut other[..format.bytes()]);
        }
        for mut side in [ours, theirs] {
            side.run();
            let worst = degrees(format, &given, &side.decoded());
            assert!(worst < 2.5 * format.worst_degrees(), "{format}: {worst}");
        }
    }
}
