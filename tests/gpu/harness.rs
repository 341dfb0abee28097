use sigmapack::ErrorKind;
use sigmapack::batch::Device;
use sigmapack::conformance::Tolerance::{Absolute, Exact, Ulp};
use sigmapack::conformance::check_shader;

use crate::devices;

#[test]
fn each_tolerance_passes_up_to_its_bound_and_no_further() {
    let wgsl = "fn nudge(x: f32) -> f32 { return bitcast<f32>(bitcast<u32>(x) + 3u); }";
    let step = f64::from(f32::EPSILON);
    for (tolerance, passes) in [
        (Exact, false),
        (Ulp(2), false),
        (Ulp(3), true),
        (Absolute(2.9 * step), false),
        (Absolute(3.0 * step), true),
    ] {
        let verdict =
            check_shader(&devices()[0], wgsl, "nudge", &[1.5f32, -1.25], |x| x, tolerance);
        assert_eq!(verdict.unwrap().passed(), passes, "{tolerance:?}");
    }
}

#[test]
fn composite_values_are_words_in_order() {
    let wgsl = "
        struct Hit { id: u32, at: array<vec2i, 2> }
        fn hit(m: mat2x3f, n: i32) -> Hit {
            return Hit(u32(m[1].x), array(vec2i(n, -n), vec2i(m[0].yz)));
        }";
    let input = [1f32, 2.0, 3.0, 4.0, 5.0, 6.0, f32::from_bits(7)];
    for device in devices() {
        assert!(
            check_shader(device, wgsl, "hit", &[input], |_| [4, 7, -7, 2, 3], Exact)
                .unwrap()
                .passed()
        );
    }
}

#[test]
fn a_nan_is_not_within_any_tolerance_of_a_number() {
    let wgsl = "fn same(x: u32) -> f32 { return bitcast<f32>(x); }";
    let check = |right| {
        check_shader(&devices()[0], wgsl, "same", &[0x7fc0_0001u32], |_| right, Absolute(1e30))
    };
    assert!(check(f32::NAN).unwrap().passed() && !check(1.0).unwrap().passed());
}

#[test]
fn mistakes_are_errors_that_say_where() {
    let sound = "fn f(x: f32) -> f32 { return x; }";
    let error = |device, wgsl, inputs: &[f32]| {
        check_shader(device, wgsl, "f", inputs, |x| x, Exact).unwrap_err()
    };
    let (gpu, cpu) = (&devices()[0], &Device::cpu());
    for (error, kind, part) in [
        (
            error(gpu, "fn f(x: f32) -> f32 {\n  return y;\n}", &[1.0]),
            ErrorKind::Shader,
            "line 2, column 10",
        ),
        (error(gpu, "\nfn f(x: f32) -> f32 { }", &[1.0]), ErrorKind::Shader, "line 2"),
        (
            error(gpu, "fn g(x: f32) -> f32 { return x; }", &[1.0]),
            ErrorKind::Shader,
            "`f` is not in",
        ),
        (
            error(gpu, "fn f(x: f32) -> bool { return true; }", &[1.0]),
            ErrorKind::Shader,
            "only f32",
        ),
        (
            error(gpu, "fn f(x: vec2f) -> f32 { return x.x; }", &[1.0]),
            ErrorKind::Length,
            "takes 8 bytes",
        ),
        (error(gpu, sound, &[]), ErrorKind::Argument, "no inputs"),
        (error(cpu, sound, &[1.0]), ErrorKind::Argument, "select an adapter"),
    ] {
        assert!(error.kind() == kind && error.to_string().contains(part), "{error}");
    }
}
