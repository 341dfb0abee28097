use bytemuck::cast_slice;
use sigmapack::codec::{Format, Packing, Rounding};
use sigmapack::fixed::{self, Fix16, Method, Speed};
use sigmapack::{Job, Kernel};

use crate::{devices, fnv, words};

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
                // Users hold texels as words, and floats as their bits.
                let (mut texels, mut back) = (vec![0u32; COUNT], vec![0u32; 2 * COUNT]);
                let job = Job::new(&pack).read(pairs).write(&mut texels);
                device.run(&mut job.through_texture(100)).unwrap();
                device.run(&mut Job::new(&unpack).read(&texels).write(&mut back)).unwrap();
                let last = texels[COUNT - 1].to_ne_bytes();
                assert_eq!(packing.encode(pairs[COUNT - 1]), last);
                assert_eq!(packing.decode(last).map(f32::to_bits), back[2 * COUNT - 2..]);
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

#[test]
fn single_values_and_names() {
    const TEXEL: [u8; 4] = Packing::new(Format::E4m11).encode([1.0, -1.0]);
    assert_eq!(TEXEL, [168, 0, 40, 0]);
    assert_eq!(Format::F16.encode(1.5, Rounding::default()), 0x3e00);
    assert_eq!((Format::Bf16.decode(0x3f80), Format::U16.range()), (1.0, 0.0..=65535.0));
    let mixed = Packing::mixed(Format::Unorm16, Format::default());
    assert_eq!((mixed.formats()[1], mixed.rounding()), (Format::E4m11, Rounding::Nearest));
    assert_eq!(
        format!("{mixed} {} {}", Rounding::ALL[1], Method::ALL[2]),
        "unorm16,e4m11 truncate sgdk"
    );
    assert_eq!(("F16".parse(), "Nearest".parse()), (Ok(Format::ALL[1]), Ok(Method::default())));

    assert_eq!(fixed::normalize_vec2([12800, 12800], 64, Method::Sgdk), [-577, -577]);
    assert_eq!(fixed::normalize_vec3([2, 3, 6], 700, Method::Nearest), Ok([200, 300, 600]));
    assert_eq!(Fix16::try_from(1.5f64).map(Fix16::to_bits), Ok(96));
    assert_eq!(
        (f32::from(Fix16::MIN), Fix16::from(1i8), Fix16::FRAC_BITS),
        (-512.0, Fix16::ONE, 6)
    );
    assert_eq!(Fix16::from_bits(i16::MAX).to_string(), "511.984375");
}
