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
    let input = [1f32, 2.0, 3.0, 4.0, 5.0, 6.0, f32::from_bits(7)].map(f32::to_bits);
    for device in devices() {
        assert!(
            check_shader(
                device,
                wgsl,
                "hit",
                &[input],
                |_| [4, 7, -7, 2, 3].map(i32::cast_unsigned),
                Exact
            )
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
        (
            error(gpu, "fn f(x: f32) -> i32 { return 1; }", &[1.0]),
            ErrorKind::Argument,
            "result: i32\nbut Rust's `f32`",
        ),
        (error(gpu, sound, &[]), ErrorKind::Argument, "no inputs"),
        (error(cpu, sound, &[1.0]), ErrorKind::Argument, "select an adapter"),
    ] {
        assert!(error.kind() == kind && error.to_string().contains(part), "{error}");
    }
}

#[test]
fn each_field_has_its_own_type_and_tolerance() {
    let wgsl = "struct Hit { id: u32, t: f32, at: vec2f } fn hit(x: f32) -> Hit { return Hit(7u, x, vec2f(x)); }";
    let check = |id: u32, t: f32, tolerance: sigmapack::conformance::Tolerances| {
        let right = |x: f32| [id, t.to_bits(), x.to_bits(), x.to_bits()];
        check_shader(&devices()[0], wgsl, "hit", &[1.5f32], right, tolerance)
            .map(|verdict| verdict.failure)
    };
    assert!(check(8, 1.5, Ulp(4).into()).unwrap().unwrap().output.starts_with("result.id = [7]"));
    assert!(
        check(7, 1.75, Ulp(4).except("at", Absolute(1.0)))
            .unwrap()
            .unwrap()
            .output
            .starts_with("result.t = [1.5]")
    );
    assert_eq!(check(7, 1.75, Exact.except("t", Absolute(0.25))), Ok(None));
    assert!(check(7, 1.5, Exact.except("id", Ulp(1))).is_err());
}

#[test]
fn an_entry_point_is_judged_by_all_that_it_writes() {
    use sigmapack::conformance::{Bindings, EntryPoint};
    let wgsl = "
        @group(0) @binding(0) var<uniform> limit: u32;
        @group(0) @binding(1) var<storage, read_write> places: array<vec3f>;
        @group(1) @binding(0) var<storage, read_write> total: atomic<u32>;
        @group(1) @binding(1) var picture: texture_storage_2d<r32uint, write>;
        @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
            if id.x < limit { places[id.x] = vec3f(); }
            atomicAdd(&total, id.x);
            textureStore(picture, vec2u(id.x % 2u, id.x / 2u), id.xxxx);
        }";
    let entry = |limit: u32| {
        let entry =
            EntryPoint::new(wgsl, "main", [1; 3]).buffer((0, 0), &[limit]).buffer((1, 0), &[10u32]);
        entry.output::<[f32; 4]>((0, 1), 4).output_texture::<u32>((1, 1), "r32uint", [2, 2])
    };
    let reports = |entry: EntryPoint<'_>, total: u32| {
        let reference = |bindings: &mut Bindings| {
            bindings.set((1, 0), &[total]);
            bindings.set((1, 1), &[0u32, 1, 2, 3]);
        };
        entry.check_on(devices(), reference, Exact)
    };
    for report in reports(entry(4), 16).unwrap() {
        assert!(report.passed() && report.outcomes.len() == 3, "{report}");
    }
    for report in reports(entry(3), 17).unwrap() {
        let text = report.to_string();
        assert!(
            text.contains("places[0] was never written") && text.contains("total = [16]"),
            "{text}"
        );
    }
    let error = reports(entry(4).output::<[f32; 3]>((0, 1), 4), 16).unwrap_err().to_string();
    assert!(error.contains("16 bytes in WGSL") && error.contains("is 12 bytes"), "{error}");
}
