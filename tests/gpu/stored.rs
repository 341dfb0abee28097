//! The bits that users have stored, which never change.

use bytemuck::cast_slice;
use sigmapack::batch::Device;
use sigmapack::codec::{Packing, Rounding};
use sigmapack::fixed::{Method, Speed};
use sigmapack::{Job, Kernel};

const COUNT: usize = 5001;

#[test]
fn codecs_keep_their_bits() {
    // Any bits, then sizes near the formats' ranges.
    let near = |word: u32| (word & 0x8fff_ffff) + 0x3800_0000;
    let bits = [words(COUNT), words(COUNT).into_iter().map(near).collect()].concat();
    let pairs: &[[f32; 2]] = cast_slice(&bits);
    for device in devices() {
        let mut all = Vec::<u8>::new();
        for name in ["e4m11", "f16", "bf16", "unorm16", "u16", "u16,e4m11"] {
            for rounding in [Rounding::Nearest, Rounding::Truncate] {
                let packing = name.parse::<Packing>().unwrap().with_rounding(rounding);
                let (pack, unpack) = (Kernel::pack(packing), Kernel::unpack(packing));
                // Users hold texels as words.
                let (mut texels, mut back) = (vec![0u32; COUNT], vec![0f32; 2 * COUNT]);
                let job = Job::new(&pack).read(pairs).write(&mut texels);
                device.run(&mut job.through_texture(100)).unwrap();
                device.run(&mut Job::new(&unpack).read(&texels).write(&mut back)).unwrap();
                let last = texels[COUNT - 1].to_ne_bytes();
                assert_eq!(packing.encode(pairs[COUNT - 1]), last);
                assert_eq!(
                    cast_slice::<_, u32>(&packing.decode(last)),
                    cast_slice::<_, u32>(&back[2 * COUNT - 2..])
                );
                all.extend([cast_slice::<_, u8>(&texels), cast_slice(&back)].concat());
            }
        }
        assert_eq!(fnv(&all), 0x2324_e04c_bd99_8809, "{device}");
    }
}

#[test]
fn normalization_keeps_its_bits() {
    let words = words(2 * COUNT);
    let (components, speeds) = cast_slice::<_, i16>(&words).split_at(3 * COUNT);
    for device in devices() {
        let mut all = Vec::<u8>::new();
        for method in [Method::Nearest, Method::Truncate, Method::Sgdk] {
            for speed in [Speed::All(-700), Speed::Each] {
                let plane = (2, Kernel::normalize_vec2(method, speed));
                let space = Kernel::normalize_vec3(method, speed).map(|kernel| (3, kernel));
                for (size, kernel) in [plane].into_iter().chain(space) {
                    let mut results = vec![0i16; size * COUNT];
                    let job = Job::new(&kernel).read(&components[..size * COUNT]);
                    let job = if speed == Speed::Each { job.read(speeds) } else { job };
                    device.run(&mut job.write(&mut results)).unwrap();
                    all.extend(cast_slice(&results));
                }
            }
        }
        assert_eq!(fnv(&all), 0x7908_802e_7714_7ffe, "{device}");
    }
}

/// The same words on every run.
fn words(count: usize) -> Vec<u32> {
    let step = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(Some(1), step).skip(1).map(|s| (s >> 32) as u32).take(count).collect()
}

fn fnv(bytes: &[u8]) -> u64 {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}

fn devices() -> [Device; 2] {
    [Device::cpu(), crate::devices()[0].clone()]
}
