use proptest::prelude::*;
use sigmapack::fixed::Method::{self, Nearest, Sgdk, Truncate};
use sigmapack::fixed::{self, Fix16, Speed, normalize_vec2, normalize_vec3};
use sigmapack::{Job, Kernel};

use crate::seeded;

/// The twin's result, which must also be the scalar form's.
fn normalize<const N: usize>(vector: [i16; N], speed: i16, method: Method) -> [i16; N] {
    let (kernel, single) = match vector[..] {
        [x, y] => (
            Kernel::normalize_vec2(method, Speed::All(speed)),
            normalize_vec2([x, y], speed, method).to_vec(),
        ),
        [x, y, z] => (
            Kernel::normalize_vec3(method, Speed::All(speed)).unwrap(),
            normalize_vec3([x, y, z], speed, method).unwrap().to_vec(),
        ),
        _ => unreachable!(),
    };
    let mut result = [0; N];
    Job::new(&kernel).read(&vector).write(&mut result).run().unwrap();
    assert_eq!(single, result);
    result
}

/// Replays of lockstep games depend on these.
#[test]
fn the_bits_are_pinned() {
    for (method, vector, speed, result) in [
        (Nearest, [12800, 12800], 64, [45, 45]),
        (Nearest, [1, 1], 64, [45, 45]),
        (Nearest, [0, 0], 64, [0, 0]),
        (Nearest, [6400, 64], 0, [0, 0]),
        (Nearest, [-32768, -32768], 64, [-45, -45]),
        (Nearest, [-64, 0], -32768, [32767, 0]),
        (Nearest, [3, -4], 101, [61, -81]),
        (Truncate, [3, -4], 101, [60, -80]),
        (Sgdk, [12800, 12800], 64, [-577, -577]),
        (Sgdk, [6400, 64], 64, [64, -476]),
    ] {
        assert_eq!(normalize(vector, speed, method), result, "{method} of {vector:?}");
    }
    assert_eq!(normalize([2, -3, 6], 100, Nearest), [29, -43, 86]);
}

#[test]
fn sgdk_is_for_two_dimensions() {
    assert!(normalize_vec3([1, 2, 3], 64, Sgdk).is_err());
    assert!(Kernel::normalize_vec3(Sgdk, Speed::Each).is_err());
}

#[test]
fn fix16_converts_and_never_wraps() {
    assert_eq!(Fix16::try_from(-1.5f32).unwrap().to_bits(), -96);
    assert_eq!((Fix16::from(2).to_bits(), f32::from(Fix16::ONE)), (128, 1.0));
    assert_eq!(format!("{} {:.1}", Fix16::MAX, Fix16::MIN), "511.984375 -512.0");
    for misfit in [512.0, -512.01, f64::NAN] {
        assert!(Fix16::try_from(misfit).unwrap_err().to_string().contains("-512 to 511.984375"));
    }
}

fn exact_method() -> impl Strategy<Value = Method> {
    prop_oneof![Just(Nearest), Just(Truncate)]
}

/// Small or large, and with a mirror image.
fn component() -> impl Strategy<Value = i16> {
    prop_oneof![-9i16..=9, -i16::MAX..=i16::MAX]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn mirroring_and_swapping_commute_with_it(
        [x, y, z, speed] in prop::array::uniform4(component()),
        method in exact_method(),
    ) {
        let [a, b, c] = normalize([x, y, z], speed, method);
        prop_assert_eq!(normalize([-y, z, x], speed, method), [-b, c, a]);
        let [a, b] = normalize([x, y], speed, method);
        prop_assert_eq!(normalize([y, -x], speed, method), [b, -a]);
        prop_assert_eq!(normalize([x, y], -speed, method), [-a, -b]);
    }

    #[test]
    fn a_whole_multiple_has_the_same_direction(
        vector in prop::array::uniform3(-181i16..=181),
        factor in 1i16..=181,
        speed in any::<i16>(),
        method in exact_method(),
    ) {
        let ([x, y, _], longer) = (vector, vector.map(|component| component * factor));
        prop_assert_eq!(normalize(longer, speed, method), normalize(vector, speed, method));
        prop_assert_eq!(normalize([longer[0], longer[1]], speed, method), normalize([x, y], speed, method));
    }

    #[test]
    fn nothing_exceeds_the_speed(vector in any::<[i16; 3]>(), speed in any::<i16>()) {
        let square = |component: i16| i64::from(component).pow(2);
        prop_assert!(normalize(vector, speed, Nearest).iter().all(|&c| square(c) <= square(speed)));
        prop_assert!(normalize(vector, speed, Truncate).map(square).iter().sum::<i64>() <= square(speed));
    }
}

#[test]
fn the_bits_are_pinned_in_32() {
    const MIN: i32 = i32::MIN;
    for (vector, speed, nearest, length) in [
        ([196_608, 262_144], 65536, [39322, 52429], 327_680),
        ([1, 1], 65536, [46341, 46341], 1),
        ([-1, 0], MIN, [i32::MAX, 0], 1),
        ([0, 0], -5, [0, 0], 0),
    ] {
        assert_eq!(fixed::normalize32_vec2(vector, speed, Nearest).unwrap(), nearest);
        assert_eq!(fixed::length32_vec2(vector), length);
    }
    assert_eq!(fixed::normalize32_vec3([MIN; 3], 65536, Truncate).unwrap(), [-37837; 3]);
    assert_eq!(fixed::length32_vec3([MIN; 3]), 3_719_550_787);
    assert_eq!((fixed::length_vec2([4, 2]), fixed::length_vec3([4, 2, 1])), (4, 5));
    assert!(fixed::normalize32_vec2([1, 1], 1, Sgdk).is_err());
}

#[test]
fn a_chaser_lands_and_stays_and_never_flees_from_a_far_target() {
    let (mut positions, targets) =
        ([[i16::MIN, i16::MIN, 5], [3, 4, 0]], [[i16::MAX, i16::MAX, -9], [0; 3]]);
    let kernel = Kernel::move_toward_vec3(Speed::All(100));
    for frame in 0..930 {
        let before = positions;
        Job::new(&kernel)
            .share(&["positions", "moved"], &mut positions)
            .read(&targets)
            .run()
            .unwrap();
        assert!(positions[0][0] > before[0][0] || before == targets, "frame {frame}");
        assert_eq!(positions[0], fixed::move_toward(before[0], targets[0], 100));
    }
    assert_eq!(positions, targets);
    assert_eq!(fixed::move_toward([i32::MIN; 2], [i32::MAX, i32::MIN], i32::MAX), [-1, i32::MIN]);
    assert_eq!(fixed::move_toward([0, 0], [30, 40], 49), [29, 39]);
    assert_eq!(fixed::move_toward([-32760i16, 0], [0, 0], -64), [i16::MIN, 0]);
}

#[test]
fn radii_are_exact_and_a_clamped_vector_is_within_its_limit() {
    let k = 400_000_000;
    assert!(fixed::is_within([3 * k, 4 * k], [0, 0], 5 * k));
    assert!(!fixed::is_within([3 * k, 4 * k, 1], [0; 3], 5 * k));
    assert!(
        !fixed::is_within([i16::MIN; 2], [i16::MAX; 2], 2) && !fixed::is_within([0, 0], [0, 0], -1)
    );
    assert_eq!(fixed::clamp_length([30, -40], 50), [30, -40]);
    assert_eq!(fixed::clamp_length([30, -40], 49), [29, -39]);
    assert_eq!(fixed::clamp_length([1, 1], 1), [0, 0]);
}

/// In 16 bits an `f64` holds every product, and tells every tie of a quotient.
#[test]
fn products_and_quotients_round_to_even_and_saturate() {
    let numbers = || (i16::MIN..=i16::MAX).step_by(257).chain(-9..9);
    for (a, b) in numbers().flat_map(|a| numbers().map(move |b| (a, b))) {
        for point in [0, 1, 6, 15, 16] {
            let (x, y, one) = (f64::from(a), f64::from(b), f64::from(1 << point));
            assert_eq!(fixed::multiply(a, b, point), (x * y / one).round_ties_even() as i16);
            assert_eq!(fixed::divide(a, b, point), (x * one / y).round_ties_even() as i16);
        }
    }
    assert_eq!(fixed::multiply([i32::MIN, 3 << 15], [i32::MIN, 1], 16), [i32::MAX, 2]);
    let [two, three] = [2, 3].map(Fix16::from);
    assert_eq!(
        [two + three, two - three, two * three, three / -two].map(f32::from),
        [5.0, -1.0, 6.0, -1.5]
    );
    assert_eq!([Fix16::MAX + two, -Fix16::MIN, Fix16::MIN * -two], [Fix16::MAX; 3]);
}
