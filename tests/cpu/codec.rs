use half::{bf16, f16};
use proptest::prelude::*;
use sigmapack::codec::Format::{self, Bf16, E4m11, F16, U16, Unorm16};
use sigmapack::codec::Packing;
use sigmapack::codec::Rounding::{self, Nearest, Truncate};
use sigmapack::{Job, Kernel, Verify};

use crate::seeded;

fn through(format: Format, value: f32) -> f32 {
    format.decode(format.encode(value, Nearest))
}

/// Stored textures depend on these: a value, then its codes to nearest and truncated.
#[test]
fn the_bits_are_pinned() {
    for (format, value, codes) in [
        (E4m11, 1.0, [0xa800, 0xa800]),
        (E4m11, -1.0, [0x2800, 0x2800]),
        (E4m11, 1.0 + 3.0 / 8192.0, [0xa801, 0xa800]),
        (E4m11, 1.0 / 32768.0, [0x8001, 0x8001]),
        (E4m11, f32::NAN, [0x8000, 0x8000]),
        (F16, 1.0 / 16_777_216.0, [0x0001, 0x0001]),
        (F16, 1e6, [0x7c00, 0x7bff]),
        (Bf16, 0.1, [0x3dcd, 0x3dcc]),
        (Unorm16, 0.5, [0x8000, 0x7fff]),
        (Unorm16, f32::NAN, [0, 0]),
        (U16, 3.5, [4, 3]),
        (U16, -7.0, [0, 0]),
    ] {
        assert_eq!(
            [Nearest, Truncate].map(|r| format.encode(value, r)),
            codes,
            "{value} as {format}"
        );
    }
    assert_eq!(Packing::new(E4m11).encode([1.0, 1.0]), [168, 0, 168, 0]);
    assert_eq!([0x0000, 0x8000].map(|code| E4m11.decode(code).to_bits()), [0, 0]);
}

#[test]
fn overflow_saturates_and_keeps_its_sign() {
    for size in [2048.0, 4096.0, 1e9, f32::INFINITY] {
        assert_eq!([size, -size].map(|value| through(E4m11, value)), [2047.5, -2047.5]);
    }
    assert_eq!([through(Unorm16, 1e9), through(U16, 1e9)], [1.0, 65535.0]);
}

#[test]
fn e4m11_has_its_stated_range_and_steps() {
    let step = |value| E4m11.decode(E4m11.encode(value, Nearest) + 1) - value;
    assert_eq!((E4m11.range(), step(1024.0), step(0.0)), (-2047.5..=2047.5, 0.5, 1.0 / 32768.0));
}

#[test]
fn nothing_creeps() {
    assert_eq!((0..1000).fold(100.0, |value, _| through(E4m11, value)), 100.0);
    for (&format, &rounding) in
        Format::ALL.iter().flat_map(|f| Rounding::ALL.iter().map(move |r| (f, r)))
    {
        for value in (0..=u16::MAX).map(|code| format.decode(code)) {
            let again = format.decode(format.encode(value, rounding));
            assert_eq!(again.to_bits(), value.to_bits(), "{value} as {format}, {rounding}");
        }
    }
}

#[test]
fn each_half_of_a_texel_has_its_own_format() {
    let mixed: Packing = "u16,e4m11".parse().unwrap();
    assert_eq!(mixed.decode(mixed.encode([54321.0, -0.75])), [54321.0, -0.75]);
    assert_eq!(mixed.to_string(), "u16,e4m11");
    assert!("e4m12".parse::<Packing>().unwrap_err().to_string().contains("e4m11"));
}

#[test]
fn infinity_leaves_the_other_half_alone() {
    assert_eq!(Packing::new(F16).encode([f32::INFINITY, 1.0]), [0x7c, 0, 0x3c, 0]);
}

#[test]
fn unorm16_is_right_where_float_arithmetic_is_not() {
    let midpoints = (0..u16::MAX).map(|code| ((f64::from(code) + 0.5) / 65535.0) as f32);
    let exact = |value: f32| (f64::from(value) * 65535.0).round_ties_even() as u16;
    assert!(midpoints.clone().all(|value| Unorm16.encode(value, Nearest) == exact(value)));
    assert!(
        midpoints.filter(|&value| (value * 65535.0 + 0.5) as u16 != exact(value)).count() > 30_000
    );
}

#[test]
fn f16_and_bf16_agree_with_the_half_crate() {
    for code in 0..=u16::MAX {
        assert_eq!(F16.decode(code).to_bits(), f16::from_bits(code).to_f32().to_bits());
        assert_eq!(Bf16.decode(code).to_bits(), bf16::from_bits(code).to_f32().to_bits());
    }
    // Every boundary of either format is a multiple of 2^12.
    let boundaries = (0..=u32::MAX).step_by(1 << 12);
    for bits in boundaries.flat_map(|bits| [bits.wrapping_sub(1), bits, bits + 1]) {
        let value = f32::from_bits(bits);
        assert_eq!(F16.encode(value, Nearest), f16::from_f32(value).to_bits(), "{bits:#x}");
        assert_eq!(Bf16.encode(value, Nearest), bf16::from_f32(value).to_bits(), "{bits:#x}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_scalar_forms_equal_the_reference(
        pair in prop_oneof![any::<[u32; 2]>().prop_map(|bits| bits.map(f32::from_bits)), [-3e3f32..7e4, -1f32..1.0]],
        formats in prop::array::uniform2(prop::sample::select(Format::ALL)),
        rounding in prop::sample::select(Rounding::ALL),
    ) {
        let packing = Packing::mixed(formats[0], formats[1]).with_rounding(rounding);
        let mut texel = packing.encode(pair);
        prop_assert!(Job::new(&Kernel::pack(packing)).read(&pair).write(&mut texel).verify()?.passed());
        let mut back = packing.decode(texel);
        prop_assert!(Job::new(&Kernel::unpack(packing)).read(&texel).write(&mut back).verify()?.passed());
    }
}

#[test]
fn ids_are_packed_as_integers_and_never_taken_for_floats() {
    let (ids, mut texels, packing) = ([7u32, 70_000], [0u8; 4], Packing::new(Format::U16));
    assert!(Job::new(&Kernel::pack(packing)).read(&ids).write(&mut texels).run().is_err());
    Job::new(&Kernel::pack(packing.with_integers())).read(&ids).write(&mut texels).run().unwrap();
    assert_eq!(texels, [0, 7, 255, 255]);
}

#[test]
fn every_oct8_code_comes_back_to_the_same_direction() {
    let format = sigmapack::codec::Direction::Oct8;
    for code in 0..1 << 16 {
        assert_eq!(
            format.decode(format.encode(format.decode(code))).map(|x| x + 0.0),
            format.decode(code).map(|x| x + 0.0)
        );
    }
}
