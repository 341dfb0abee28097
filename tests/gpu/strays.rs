//! What `EntryPoint` finds beyond wrong numbers, and what it can be told.

use sigmapack::conformance::Tolerance::Exact;
use sigmapack::conformance::{Bindings, EntryPoint, Report};

use crate::devices;

/// `body` is on line 9, and runs 8 times. It must leave `o` as the numbers 0 to 5.
fn check(body: &str) -> Vec<Report> {
    let wgsl = format!(
        "struct Rows {{ count: u32, rows: array<vec2u> }}
        @group(0) @binding(0) var<storage, read_write> o: array<u32>;
        @group(0) @binding(1) var<storage> table: Rows;
        @group(1) @binding(0) var picture: texture_2d<f32>;
        var<workgroup> tile: array<atomic<u32>, 8>;
        fn set_to(place: ptr<function, u32>) {{ *place = 1u; }}
        @compute @workgroup_size(8) fn main2(@builtin(global_invocation_id) g: vec3u) {{
            if g.x < 6u {{ o[g.x] = g.x; }} _ = table.count; _ = picture; var own: array<u32, 7>;
            {body}
        }}"
    );
    let entry =
        EntryPoint::new(&wgsl, "main2", [1; 3]).output::<u32>((0, 0), 6).buffer((0, 1), &[0u32; 8]);
    let reference = |bindings: &mut Bindings| bindings.set((0, 0), &[0u32, 1, 2, 3, 4, 5]);
    let entry = entry.texture((1, 0), "rgba8unorm", [8, 2], &[0u32; 16]);
    entry.check_on(devices(), reference, Exact).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn an_index_out_of_bounds_fails_with_its_name_value_and_line() {
    for (body, finding, last) in [
        ("o[g.x + 1000000] = 7u;", "writes `o` at index 1000000", 5),
        ("o[g.x] = g.x;", "writes `o` at index 6", 5),
        ("let far = o[6];", "reads `o` at index 6", 5),
        ("let before = table.rows[i32(g.x & 1u) - 1].y;", "reads `table` at index -1", 2),
        ("let part = table.rows[0][g.x];", "reads `table` at index 2", 1),
        (
            "for (var i = 0u; i <= 8u; i++) { atomicAdd(&tile[i], 1u); }",
            "writes `tile` at index 8",
            7,
        ),
        ("set_to(&own[g.x]);", "passes `own` at index 7", 6),
        ("let three = vec3u(g.x); let it = three[g.x];", "reads `three` at index 3", 2),
        ("let it = textureLoad(picture, g.yx, 0);", "reads `picture` at y 2", 1),
    ] {
        // naga 31 cannot write a pointer to an element, as an argument, in SPIR-V.
        let is_run = |it: &Report| it.device.backend != "vulkan" || !body.starts_with("set_to");
        for report in check(body).into_iter().filter(is_run) {
            let (text, range) = (report.to_string(), format!("from 0 to {last}"));
            let is_told =
                [finding, &range, &format!("line 9: {body}")].iter().all(|it| text.contains(it));
            assert!(!report.passed() && is_told, "{body}: {text}");
        }
    }
}

#[test]
fn an_index_that_is_tested_first_is_no_failure() {
    for body in [
        "let place = &o[g.x]; if g.x < arrayLength(&o) { *place = g.x; }",
        "if g.x < 3u && table.rows[g.x].x == 1u { own[g.x] = 1u; }",
        "if g.x >= 7u { return; } own[g.x] = u32(textureLoad(picture, g.xy, 0).x);",
        "atomicAdd(&tile[g.x], 1u); workgroupBarrier(); let sum = atomicLoad(&tile[7u - g.x]);",
    ] {
        check(body)
            .iter()
            .for_each(|it| assert!(it.passed() && it.outcomes.len() == 1, "{body}: {it}"));
    }
}

#[test]
fn a_histogram_starts_with_its_counts_and_takes_its_constants() {
    let wgsl = "
        override LANES: u32;
        @id(7) override step = 1u;
        @group(0) @binding(0) var<storage, read_write> bins: array<atomic<u32>>;
        var<workgroup> spare: array<u32, LANES>;
        @compute @workgroup_size(LANES) fn main(@builtin(local_invocation_index) lane: u32) {
            spare[lane] = step;
            atomicAdd(&bins[lane % 2u], spare[lane]);
        }";
    let entry = || EntryPoint::new(wgsl, "main", [2, 1, 1]).output_from((0, 0), &[5u32, 0, 9]);
    let check = |entry: EntryPoint<'_>, step: u32| {
        let add = |bindings: &mut Bindings| {
            let first = bindings.get::<u32>((0, 0));
            bindings.set((0, 0), &[first[0] + 4 * step, first[1] + 2 * step, first[2]]);
        };
        entry.check_on(devices(), add, Exact)
    };
    for (name, step) in [("step", 10), ("7", 20), ("LANES", 3)] {
        let reports = check(
            entry().constant("LANES", 3).constant(name, step),
            if name == "LANES" { 1 } else { step },
        );
        reports.unwrap().iter().for_each(|report| assert!(report.passed(), "{report}"));
    }
    let unset = check(entry().constant("LANES", 3).output::<u32>((0, 0), 3), 1).unwrap();
    assert!(unset[0].to_string().contains("`output_from`"), "{}", unset[0]);
    for (entry, cause) in
        [(entry(), "LANES"), (entry().constant("lanes", 3), "no override constant `lanes`")]
    {
        assert!(check(entry, 1).is_err_and(|error| error.to_string().contains(cause)), "{cause}");
    }
}
