//! Views and slices that cannot be right.

use glam::{DMat2, I16Vec2, Mat3, Mat4};
use proptest::prelude::*;
use sigmapack::codec::Packing;
use sigmapack::fixed::{Fix16, Method, Speed};
use sigmapack::linalg::{Layout, Signs};
use sigmapack::{Arrangement, ErrorKind, Job, Kernel, Result, Scalar, Verify, View};

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T>, kind: ErrorKind, cause: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?}");
}

fn polar() -> Kernel {
    Kernel::polar(Layout::Mat3, Signs::Signed)
}

/// With `a`, `r` and `p` at these offsets of a 128-byte record.
fn polar_at(offsets: [usize; 3]) -> Kernel {
    let view = |kernel: Kernel, (port, offset)| kernel.view(port, View::new(offset, 128)).unwrap();
    ["a", "r", "p"].into_iter().zip(offsets).fold(polar(), view)
}

#[test]
fn a_signature_names_each_port() {
    let kernel = Kernel::svd(Layout::Mat3A, Signs::Signed);
    let s = kernel.signature().outputs()[1];
    assert_eq!((s.name(), s.scalar(), s.shape()), ("s", Scalar::F32, &[3][..]));
    let text = "a: f32[3,3] -> u: f32[3,3], s: f32[3], vt: f32[3,3]";
    assert_eq!(kernel.signature().to_string(), text);
}

#[test]
fn a_view_must_have_room_for_its_item() {
    use ErrorKind::{Argument, Length, Limit, Offset};
    let corner = |stride| View::new(0, stride).arranged(Arrangement::Mat4Corner);
    for (port, view, kind, cause) in [
        ("q", View::new(0, 36), Argument, "no port `q`: it is a: f32[3,3] -> r"),
        ("a", View::new(2, 36), Offset, "`a` is at byte 2"),
        ("r", View::new(0, 38), Offset, "`r` has a stride of 38"),
        ("p", View::new(0, 32), Length, "`p` has a stride of 32, but an item takes 36"),
        ("p", View::new(0, 0), Length, "stride of 0"),
        ("a", corner(48), Length, "takes 64"),
        ("a", View::new(0, usize::MAX - 3), Limit, "limit"),
        ("r", View::field::<Mat4>(32), Length, "`r` takes 36 bytes from byte 32, past the end"),
    ] {
        refused(polar().view(port, view), kind, cause);
    }
}

#[test]
fn ports_that_collide_or_run_past_the_end_are_named_and_nothing_is_written() {
    use ErrorKind::{Argument, Length, Overlap};
    let mut records = [[1f32; 32]; 3];
    for (offsets, kind, cause) in [
        ([0, 36, 68], Overlap, "`p` (bytes 68..360) overlaps `r` (bytes 36..328): two outputs"),
        ([0, 0, 0], Overlap, "two outputs"),
        ([0, 4, 72], Overlap, "`r` (bytes 4..296) overlaps `a`"),
        ([0, 36, 96], Length, "`p` has 384 bytes, which end inside item 2"),
        ([0, 36, 200], Length, "`p` holds 2 items, but `a` holds 3"),
        ([0, 36, 384], Length, "`p` starts at byte 384, past the end"),
    ] {
        refused(Job::new(&polar_at(offsets)).update(&mut records).run(), kind, cause);
    }
    let (apart, shifted) = (polar_at([0, 36, 72]), polar_at([0, 36, 168]));
    refused(Job::new(&shifted).update(&mut records).take(2).run(), Overlap, "lie within it");
    refused(Job::new(&apart).update(&mut records).take(4).run(), Length, "`a` needs 420 bytes");
    refused(Job::new(&apart).update(&mut records).take(usize::MAX).run(), Length, "`a` needs");
    refused(Job::new(&apart).share(&["a", "x"], &mut records).run(), Argument, "no port `x`");
    refused(
        Job::new(&apart).share(&["r", "r"], &mut records).run(),
        Argument,
        "`r` is given twice",
    );
    refused(Job::new(&apart).share(&["a", "r"], &mut records).run(), Argument, "writes 2 array");
    let quat = Kernel::closest_quat(Layout::Mat3);
    refused(
        Job::new(&quat).update(records.as_flattened_mut()).take(2).run(),
        Overlap,
        "one stride",
    );
    assert_eq!(records, [[1.0; 32]; 3]);
}

#[test]
fn an_input_that_was_replaced_cannot_be_verified() {
    let (kernel, mut a) = (Kernel::closest_rotation(Layout::Mat3), [Mat3::IDENTITY]);
    let verdict = Job::new(&kernel).update(&mut a).verify();
    refused(verdict, ErrorKind::Overlap, "`r` replaces `a`");
}

#[test]
fn numbers_of_another_type_are_refused_with_both_names() {
    let (rotation, pack) =
        (Kernel::closest_rotation(Layout::Mat2), Kernel::pack(Packing::default()));
    let normalize = Kernel::normalize_vec2(Method::Nearest, Speed::All(64));
    let (a, mut r) = ([0f32; 8], [0f32; 8]);
    let job = Job::new;
    for (result, cause) in [
        (
            job(&rotation).read(&[0f64; 4]).write(&mut r).run(),
            "`a` holds f32, but its slice holds f64",
        ),
        (
            job(&rotation).read(&a).write(&mut [0i32; 8]).run(),
            "`r` holds f32, but its slice holds i32",
        ),
        (job(&rotation).read(&[[[0f64; 2]; 1]; 2]).write(&mut r).run(), "holds f64"),
        (job(&rotation).read(&[DMat2::ZERO]).write(&mut r).run(), "holds f64"),
        (job(&rotation).read(&[I16Vec2::ZERO; 8]).write(&mut r).run(), "holds i16"),
        (job(&rotation).read(&[Fix16::ONE; 16]).write(&mut r).run(), "holds i16"),
        (
            job(&pack).read(&a).write(&mut r[..4]).run(),
            "`texels` holds u8, but its slice holds f32",
        ),
        (
            job(&normalize).read(&a).write(&mut [0i16; 16]).run(),
            "holds i16, but its slice holds f32",
        ),
    ] {
        refused(result, ErrorKind::Argument, cause);
    }
    job(&rotation).read(&[0u8; 32]).write(&mut [0u8; 32]).run().unwrap();
}

#[test]
fn padding_that_is_not_zero_fails_verification() {
    let (kernel, a) = (Kernel::singular_values(Layout::Mat3A, Signs::Signed), [0f32; 12]);
    let passes =
        |mut s: [f32; 4]| Job::new(&kernel).read(&a).write(&mut s).verify().unwrap().passed();
    assert!(passes([0.0; 4]) && !passes([0.0, 0.0, 0.0, 1.0]));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_views_are_refused_or_give_right_results(
        offsets in [0..90usize, 0..90usize, 0..90usize],
        strides in [9..40usize, 9..40usize],
        count in prop::option::of(0..6usize),
    ) {
        let kernel = polar().view("a", View::new(4 * offsets[0], 4 * strides[0]))?;
        let kernel = kernel.view("r", View::new(4 * offsets[1], 4 * strides[0]))?;
        let kernel = kernel.view("p", View::new(4 * offsets[2], 4 * strides[offsets[0] % 2]))?;
        let before: Vec<_> = (0..160).map(|at| (at as f32).powi(2).sin()).collect();
        let (mut after, limit) = (before.clone(), |job| count.into_iter().fold(job, Job::take));
        if limit(Job::new(&kernel).update(&mut after)).run().is_ok() {
            let job = Job::new(&kernel).read(&before).share(&["r", "p"], &mut after);
            prop_assert!(count.into_iter().fold(job, Job::take).verify()?.passed());
        } else {
            prop_assert_eq!(after, before);
        }
    }
}

#[test]
fn planes_must_be_long_enough_and_apart() {
    use ErrorKind::{Argument, Length, Offset, Overlap};
    let (mut planes, kernel) = ([[1f32; 10]; 18], Kernel::closest_rotation(Layout::Mat3));
    let at = |r| kernel.clone().view("a", View::planar(0, 40))?.view("r", r);
    let mut run = |r, count| Job::new(&at(r)?).update(&mut planes).take(count).run();
    refused(run(View::planar(360, 40), 11), Length, "`a` has planes of 10 numbers");
    refused(run(View::planar(364, 40), 10), Length, "`r` needs 724 bytes");
    refused(run(View::planar(40, 40), 10), Overlap, "the same view");
    refused(run(View::planar(0, 44), 10), Overlap, "the same view");
    refused(run(View::new(0, 40), 10), Overlap, "the same view");
    refused(run(View::planar(0, 42), 10), Offset, "`r` has a pitch of 42");
    refused(
        Kernel::pack(Packing::default()).view("texels", View::planar(0, 40)),
        Argument,
        "too short",
    );
    assert_eq!(planes, [[1.0; 10]; 18]);
}

#[test]
fn a_tensors_order_names_each_entry_once() {
    let packed = |order: &str, port| {
        let view = View::new(0, 24).arranged(Arrangement::Symmetric(order.parse()?));
        polar().view(port, view)
    };
    for (order, port, cause) in [
        ("voigt", "a", "xx,yy,zz,yz,xz,xy  Voigt"),
        ("xx,xy,xz,yy,yz,yx", "a", "yx twice"),
        ("xx,yy,zz", "a", "\"zz\" is no entry of a 2x2"),
        ("xx,yy,yx", "a", "`a` is 3x3, which xx,yy,xy does not describe"),
        ("xx,xy,xz,yy,yz,zz", "r", "`r` is an output"),
    ] {
        refused(packed(order, port), ErrorKind::Argument, cause);
    }
    assert!(packed("XX XY XZ, YY, ZY, ZZ", "a").is_ok());
}

#[test]
fn a_typed_field_of_another_size_is_refused() {
    #[repr(C)]
    struct Splat {
        six: [f32; 6],
        rest: (glam::Vec3A, glam::Mat3A, Mat4),
    }
    const SIX: View = sigmapack::field!(Splat, six);
    let eigh = |port, view| {
        Kernel::eigh(Layout::Mat3).view(port, view).map(drop).map_err(|it| it.to_string())
    };
    assert!(eigh("a", SIX).unwrap_err().contains("takes 36 bytes, but its field has 24"));
    eigh("a", SIX.arranged(Arrangement::Symmetric("xx,xy,xz,yy,yz,zz".parse().unwrap()))).unwrap();
    eigh("w", sigmapack::field!(Splat, rest.0)).unwrap();
    for (view, arrangement) in [
        (sigmapack::field!(Splat, rest.1), Arrangement::Padded),
        (sigmapack::field!(Splat, rest.2), Arrangement::Mat4Corner),
    ] {
        assert!(eigh("v", view).unwrap_err().contains("View::arranged"));
        eigh("v", view.arranged(arrangement)).unwrap();
    }
}
