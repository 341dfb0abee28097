//! The suite can fail: faults planted between it and a real adapter are caught.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::{Report, Suite, runner};
use crate::case::Case;
use crate::rounds::Rounds;
use sigmapack_batch::executor::{Executor, Pending, Repeat, Work};
use sigmapack_batch::{Device, Kind};
use sigmapack_cpu::part::{Bytes, Part, Region};
use sigmapack_gpu::kernel::call::{Call, Program};
use sigmapack_gpu::{ErrorKind, Result};

static GPU: LazyLock<Device> =
    LazyLock::new(|| Device::select("gpu").unwrap_or_else(|e| panic!("{e}")));

#[derive(Clone, Copy, Debug)]
enum Fault {
    /// Replaces text in the shader.
    Edit(&'static str, &'static str),
    LastItemUnwritten,
    Hang,
    /// Computes for so much of the process's time, and then gives an error.
    Slow(Duration),
}

struct Faulty(Arc<dyn Executor>, Fault);

impl Executor for Faulty {
    fn capacity(&self, work: &Work<'_>) -> usize {
        self.0.capacity(work)
    }

    fn start(&self, work: &Work<'_>) -> Pending {
        let (from, to) = match self.1 {
            Fault::Hang => return Box::pin(std::future::pending()),
            Fault::Slow(time) => {
                let start = cpu_time::ProcessTime::now();
                while start.elapsed() < time {}
                return Box::pin(async { Err(ErrorKind::Device.because("a late answer")) });
            }
            Fault::Edit(from, to) => (from, to),
            Fault::LastItemUnwritten => {
                let pending = self.0.start(work);
                return Box::pin(async move {
                    let collect = pending.await?;
                    Ok(Box::new(|part: &mut Part<'_>| {
                        collect(&mut part.split_off_front(part.count - 1))
                    }) as _)
                });
            }
        };
        let (id, sound) = (work.part.kernel.id(), work.part.kernel.program());
        let mut program = Program { source: sound.source.replace(from, to), ..sound };
        program.passes.iter_mut().for_each(|pass| pass.source = pass.source.replace(from, to));
        let kernel = work.part.kernel.calling(Call::Shader { id, program });
        let copy = |region: &Region<'_>| region.strips.iter().map(|s| s.get().to_vec()).collect();
        let mut copies: Vec<Vec<_>> = work.part.regions.iter().map(copy).collect();
        let regions = work.part.regions.iter().zip(&mut copies).map(|(region, copies)| {
            let strips = copies.iter_mut().map(|copy| match region.is_written() {
                true => Bytes::Written(copy),
                false => Bytes::Read(copy),
            });
            Region { strips: strips.collect(), ..*region }
        });
        let part = Part {
            kernel,
            regions: regions.collect(),
            region_of: work.part.region_of.clone(),
            ..*work.part
        };
        self.0.start(&Work { part: &part, ..*work })
    }

    fn resident(&self, work: &Work<'_>) -> Result<Repeat<'_>> {
        self.0.resident(work)
    }

    fn resident_copy(&self, bytes: u64) -> Result<Repeat<'_>> {
        self.0.resident_copy(bytes)
    }
}

/// Fills each output with its item's first input, cut short or repeated.
fn copy_input(part: &mut Part<'_>) {
    let (placements, first_output) =
        (part.kernel.placements.clone(), part.kernel.signature().inputs().len());
    let places: Vec<Vec<_>> =
        placements.iter().map(|p| (0..p.port.bytes()).map(|at| p.locate(at)).collect()).collect();
    let mut input = Vec::new();
    for item in 0..part.count {
        input.clear();
        input.extend(places[0].iter().map(|&place| part.at(part.column(0, place), item)[0]));
        for port in first_output..placements.len() {
            let output = part.at_mut(part.column(port, (0, 0)), item);
            placements[port].padding().for_each(|padding| output[padding].fill(0));
            places[port]
                .iter()
                .zip(input.iter().cycle())
                .for_each(|(&place, &byte)| part.at_mut(part.column(port, place), item)[0] = byte);
        }
    }
}

fn faulty(fault: Fault) -> Device {
    Device::with_executor(GPU.info().clone(), Faulty(GPU.executor.clone().unwrap(), fault))
}

fn run(suite: &Suite, fault: Fault) -> Report {
    suite.run(&faulty(fault), |_| {})
}

/// What is wrong, the cases that must notice, and the fault.
#[rustfmt::skip]
const FAULTS: &[(&str, &str, Fault)] = {
    use Fault::Edit;
    &[
        ("flipped sign", "svd/mat3/direct/gaussian", Edit("m[2] * turn.x - m[1]", "m[2] * turn.x + m[1]")),
        ("no prescale", "svd/mat3/direct/scaled", Edit("let largest = max(max(exponents.x, exponents.y), max(exponents.z, top + (1u << SP_IMPL_MANTISSA)));", "let largest = 151u << 23u;")),
        ("transposed output", "svd/mat3/direct/gaussian", Edit("(u, s, transpose(v));", "(u, s, v);")),
        ("NaN hidden", "svd/mat3/direct/non-finite", Edit("sp_impl_vec3_or(svd.s * scale.undo, scale.nan_bits)", "select(svd.s * scale.undo, vec3f(), scale.nan_bits != 0u)")),
        ("mistyped constant", "svd/mat3/direct/gaussian", Edit("0.4999956", "0.4998456")),
        ("unordered values", "svd/mat3/direct/identity-1e-7", Edit("min(s.y, s.x)", "s.y")),
        ("last item unwritten", "svd/mat3/direct/gaussian", Fault::LastItemUnwritten),
        ("a write between fields", "polar/mat3/strided", Edit("sp_set_p(p);", "sp_set_p(p); sp_bound0[0] = 0u;")),
        ("a write to padding", "eigh/mat3/in-place", Edit("sp_set_v(v);", "sp_set_v(v); sp_bound0[15] = 0u;")),
        ("too few sweeps", "svd/mat3/jacobi/gaussian", Edit("var sweep = 0u", "var sweep = 3u")),
        ("negative value", "svd-non-negative/mat3/direct/gaussian", Edit("vec3f(svd.s.xy, abs(svd.s.z))", "svd.s")),
        ("reflection for a rotation", "closest-rotation/mat3/gaussian", Edit("may_reflect && dot", "dot")),
        ("conjugate quaternion", "closest-quat/mat3/gaussian", Edit("axis = lower - upper", "axis = upper - lower")),
        ("no mirror", "decompose/mat3/4x4/rigid", Edit("sp_impl_sign(volume + SP_IMPL_NOISE)", "1.0")),
        ("a flat matrix mirrored", "decompose/mat3/4x4/rank2", Edit("volume + SP_IMPL_NOISE", "volume - SP_IMPL_NOISE")),
        ("first order too far", "decompose/mat3/4x4/slight-shear", Edit(">= 0.125 * SP_IMPL_EPS", ">= 1e-3")),
        ("shear halved", "decompose/mat3/4x4/slight-shear", Edit("losses = 0.25 *", "losses = 0.0625 *")),
        ("last row ignored", "decompose/mat3/4x4/gaussian", Edit("is_affine && is_finite", "is_finite")),
        ("w ignored", "decompose/mat3/4x4/gaussian", Edit("m[3].xyz * reciprocal", "m[3].xyz")),
        ("differences for sums", "rotation-derivative/mat3/mild-stretch", Edit("svd.s.yzx + svd.s.zxy", "svd.s.yzx + svd.s.yzx")),
        ("rows unbalanced", "det/mat3/scaled-both-ways", Edit("balanced.rows + balanced.columns", "balanced.columns")),
        ("a singular inverse", "inv/mat3/rank2", Edit("sp_impl_terms(m) * SP_IMPL_NOISE", "0.0")),
        ("a fair inverse refused", "inv/mat3/search", Edit("sp_impl_terms(m) * SP_IMPL_NOISE", "sp_impl_terms(m) * 0.001")),
        ("a tiny determinant zero", "det/mat3/scaled", Edit("u32(det == 0.0 && lifted != 0.0)", "0u")),
        ("a singular logarithm", "logm/mat3/rank2", Edit("if matters &&", "if false &&")),
        ("a floor swallowed", "clamp/mat3/faint-floor", Edit("1.0 - 5.0 * SP_IMPL_EPS", "1.0")),
        ("a strain's weights crossed", "log-strain-gradient/mat3/gaussian", Edit("s.xxy / sums", "s.yzz / sums")),
        ("no shift", "logm/mat3/small-strain", Edit("< 0.125 * select(shift", "< 0.0 * select(shift")),
        ("a negative root", "sqrtm/mat3/gaussian", Edit("f <= SP_IMPL_LOG && x.x < least", "false")),
        ("a short series", "expm/mat2/gaussian", Edit("0.0013888889 + t", "0.0 + t")),
        ("a slope at equal values", "inv-sqrtm-derivative/mat3/all-equal", Edit("roots.x + roots.y, SP_IMPL_ROOT", "roots.x, SP_IMPL_ROOT")),
        ("no upper limit", "clamp/mat3/two-limits", Edit("vec3f(low)), vec3f(high))", "vec3f(low)), vec3f(9.0))")),
        ("a small strain rounded", "log-strain-of-displacement/mat3/gaussian", Edit("< 0.0625", "< 0.0")),
        ("the other side", "log-strain/mat3/left/gaussian", Edit("log_strain(transpose(a))", "log_strain(a)")),
        ("a flat splat's root", "ellipsoid/mat3/rank2", Edit("w.x < -SP_IMPL_STORED_NOISE * w.z", "w.x < 0.0")),
        ("an ellipsoid turned back", "ellipsoid/mat2/gaussian", Edit("sp_impl_about_z(eigen.v)", "transpose(sp_impl_about_z(eigen.v))")),
        ("a quaternion's length kept", "from-ellipsoid/mat3/gaussian", Edit("q * inverseSqrt(max(square, SP_IMPL_TINY))", "q / 16777216.0")),
        ("an inverted element left", "clamp-singular-values/mat3/narrow-limits", Edit("SpMat3Svd(svd.u, held,", "SpMat3Svd(svd.u, held * sign(svd.s),")),
        ("a clamp that does not turn", "clamp-singular-values-derivative/mat3/narrow-limits", Edit("(1.0 - both) * (held", "(0.0 * both) * (held")),
        ("a quotient at a tie", "map-singular-values-derivative/mat3/clustered", Edit("select(quotient, between, abs(run) <= near && miss <= 256.0 * noise), mean,", "quotient, quotient,")),
        ("a Jacobian transposed", "map-singular-values-derivative/mat3/gaussian", Edit("jacobian * sp_impl_diagonal(m)", "sp_impl_diagonal(m) * jacobian")),
        ("an offset's top bit lost", "move-toward32/vec3/speeds/edges", Edit("vec4u(0u, 0u, top)", "vec4u(0u)")),
        ("a target overshot", "move-toward/vec2/speeds/landing", Edit("speed < 0 || pace * pace <", "speed < 0 || 0u <")),
        ("P's gradient by the vectors", "polar-gradient/mat3/gaussian", Edit("- together * sp_impl_gap", "+ together * sp_impl_gap")),
        ("V turned as U", "svd-derivative/mat3/gaussian", Edit("(apart - together)", "(apart + together)")),
        ("no tie rule", "eigh-gradient/mat2/rank0", Edit("sp_impl_invert_above(values.x, least)", "1.0 / values.x")),
        ("eigenvalues reversed", "eigvalsh/mat3/packed-tensors", Edit("sp_mat3_eigh(a).w", "sp_mat3_eigh(a).w.zyx")),
        ("planes transposed", "polar/mat3/planar", Edit("sp_set_r(r);", "sp_set_r(transpose(r));")),
        ("sums regrouped", "svd/mat3/reproducible/gaussian", Edit("(a.z, b.z, sp_impl_mad(a.y, b.y,", "(a.y, b.y, sp_impl_mad(a.z, b.z,")),
        ("small products kept", "eigh/mat3/reproducible/any-bits", Edit("SP_IMPL_TINY, z), -SP_IMPL_TINY, z)", "0.0, z), 0.0, z)")),
        ("a zero's sign kept", "svd/mat2/reproducible/frozen", Edit("select(nan_bits, bits, nan_bits == 0u && size", "select(nan_bits | (bits & 0x80000000u), bits, nan_bits == 0u && size")),
        ("floats decide in 32 bits", "normalize32/vec3/nearest/speeds/near-boundary", Edit("sp_impl_wide_excess(fourfold, 2u * below + 1u, square) > 0.0", "fract(correction) > 0.5")),
        ("a lost carry", "normalize32/vec2/truncate/speeds", Edit("u32(sum.x < a.x)", "0u")),
        ("a length's midpoint", "length32/vec2/near-boundary", Edit("below + 1u), 0u, 0u)) > 0.0", "below + 1u), 0u, 0u)) >= 0.0")),
        ("no cut-off", "pinv/mat3/cut-off", Edit("s.x * select(rcond, SP_IMPL_CUT, rcond < 0.0)", "0.0")),
        ("a translation cut", "pinv/mat3/far-translation", Edit("8.8817842e-16, rcond", "1e-6, rcond")),
        ("a projector inverted", "pinv/mat3/projector", Edit("|| !is_symmetric", "|| true")),
        ("plain cofactors", "pinv/mat3/condition-1e3", Edit("parts.x + parts.y", "parts.x")),
        ("small values as they fall", "singular-values/mat3/scaled-rows", Edit("SP_IMPL_SMALL: f32 = 0.000244140625", "SP_IMPL_SMALL: f32 = -1.0")),
        ("signs as they fall", "eigh/mat3/gaussian", Edit("sp_impl_canonical_signs(v));", "vec3f(1.0));")),
        ("shear hidden", "decompose/mat3/4x4/scaled-columns", Edit("sp_impl_vec3_largest(losses)", "losses.x")),
        ("the previous twist ignored", "closest-rotation-near/mat3/free-twist", Edit("previous * isolated.basis", "isolated.basis")),
        ("a rod at rest spun", "closest-quat/mat3/rank1", Edit("images[0]) * (16.0 * SP_IMPL_EPS * SP_IMPL_EPS)", "images[0]) * 0.0")),
        ("a centre's rounding kept", "fit/vec3/indices/weights/scale/previous/long", Edit("gain, axes * rest)", "gain, vec3f())")),
        ("thin sets summed as they lie", "fit/vec3/needle", Edit("m.x, svd.vt, gains.x", "m.x, sp_impl_identity(), gains.x")),
        ("a needle taken for a line", "fit/vec3/needle", Edit("dot(sizes, widths.yx) + kind.eps *", "dot(sizes, widths.yx) + 2.7 *")),
        ("a line twisted", "fit/vec3/line", Edit("if is_a_line", "if false")),
        ("a heavy point's rounding", "fit/vec3/indices/weights/scale/previous/anchored", Edit("places[1])) * freedom", "places[1]))")),
        ("a misfit from the values", "fit/vec3/exact", Edit("m.misfit + dot", "m.spreads.y * f.y * f.y + m.spreads.x * f.x * f.x - 2.0 * f.x * f.y * trace + dot")),
        ("a bad index clamped", "fit/vec2/indices/weights/scale/previous/spoilt", Edit("all(places < sp_lengths()) &&", "")),
        ("a start ignored", "fit/vec3/indices/weights/scale/previous/starts/ball", Edit("sets[2], sets[3]", "sets[2], sets[2]")),
        ("a lane left out", "fit-plane/vec2/long", Edit("var reach = 16u", "var reach = 8u")),
        ("a task left out", "fit/vec2/long", Edit("var first = 1u", "var first = 2u")),
        ("a line's normal", "fit-plane/vec3/line", Edit("z, has_one)", "z, true)")),
        ("the viewpoint ignored", "fit-plane/vec3/indices/viewpoint/ball", Edit("sight, eye.w == 1.0", "sight, false")),
        ("truncation for rounding", "pack/e4m11/nearest/buffer", Edit("rounding == SP_ROUND_NEAREST", "false")),
        ("the first corner taken", "pack-direction/oct16/gaussian", Edit("corner < 4u", "corner < 1u")),
        ("the largest taken as fixed", "pack-direction/quat10/gaussian", Edit("+ along * along", "")),
        ("no fold", "unpack-direction/oct8/codes", Edit("sign(pair) * min(z, 0.0)", "0.0")),
        ("native bytes swapped", "pack/f16/nearest/native", Edit("IS_NATIVE = true", "IS_NATIVE = false")),
        ("ties away from even", "pack/f16/nearest/buffer", Edit("((value >> shift) & 1u)", "1u")),
        ("overflow into the sign", "pack/e4m11/nearest/buffer", Edit("123u, nearest), 0x7fffu)", "123u, nearest), 0xffffu)")),
        ("swapped bytes", "fragment/e4m11/nearest/encode", Edit("vec4u(8u, 0u, 8u, 0u)", "vec4u(0u, 8u, 0u, 8u)")),
        ("256 for 255", "fragment/e4m11/nearest/round-trip", Edit("color * 255.0 + 0.5", "color * 256.0")),
        ("subnormals flushed", "unpack/f16", Edit("select(subnormal, 0u, size == 0u)", "0u")),
        ("last texel unwritten", "unpack/u16/unorm-texture", Fault::LastItemUnwritten),
        ("-32768 below -1", "unpack/snorm16/buffer", Edit("min(0x8000u - size, 0x7fffu)", "0x8000u - size")),
        ("a lost carry in a fit", "pack-fitted/-20.1", Edit("vec2u(0u, carry)", "vec2u(0u)")),
        ("one noise for all", "pack/e4m11/stochastic/buffer", Edit("second_parameter + sp_item", "second_parameter")),
        ("a tiny value's share", "pack/f16/stochastic/buffer", Edit("24u) - 24u, 31u)", "24u) - 24u, 7u)")),
        ("a fraction that creeps", "pack/unorm16/stochastic/buffer", Edit("units.x).y < units.y", "units.x).y < units.y + 64u")),
        ("a fitted value that creeps", "pack-fitted/-20.1*/stochastic/buffer", Edit("rounding + 16u < units.x &&", "")),
        ("no-data as a value", "unpack-fitted/-20.1", Edit("codes != select(raster.nodata,", "codes != select(vec2u(65536u),")),
        ("floats decide the rounding", "normalize/vec2/nearest", Edit("below + order", "vec3u(estimate + 0.5)")),
        ("wrap for saturation", "normalize/vec2/nearest", Edit("sign(speed), vec3i(32767))", "sign(speed), vec3i(32768))")),
        ("SGDK's fault mended", "normalize/vec2/sgdk", Edit("sp_impl_floor_log(n & 0xffff) + select(0, 16, n > 0xffff)", "sp_impl_floor_log(n)")),
    ]
};

#[test]
fn the_gate_has_every_operation_codec_layout_and_route() {
    let kinds = |suite: Suite| {
        let of = |case: &Case| {
            let parts = Vec::from_iter(case.id.split('/'));
            let mut own =
                vec![parts[0].into(), format!("{:?}", std::mem::discriminant(&case.route))];
            match case.kernel.call() {
                Call::Codec(_) if !parts[0].ends_with("fitted") => own.push(parts[..2].join("/")),
                Call::Matrix(call) => own.extend([
                    format!("{:?}", call.options.layout),
                    call.options.method.to_string(),
                ]),
                _ => {}
            }
            own
        };
        BTreeSet::from_iter(suite.cases.iter().flat_map(of))
    };
    assert_eq!(Vec::from_iter(kinds(Suite::quick()).difference(&kinds(Suite::gate()))), [""; 0]);
    let all = Suite::quick();
    let idle = super::gate::PATTERNS.iter().filter(|it| all.clone().filter(it).cases.is_empty());
    assert_eq!(Vec::from_iter(idle), [&""; 0]);
}

#[test]
fn the_gate_catches_each_planted_fault_by_its_results() {
    let all = Suite::gate();
    let missed = FAULTS.iter().filter(|&&(name, filter, fault)| {
        // Case by case, since a whole run would also probe the device, which takes far longer.
        let (suite, device) = (all.clone().filter(filter), faulty(fault));
        let outcomes = suite.cases.iter().flat_map(|case| {
            pollster::block_on(runner::run_case(case, &mut [&device], |_, _| {}, || false))
        });
        // A shader that the edit had only broken would fail with an error, and prove nothing.
        !outcomes.flatten().any(|outcome| outcome.verdict.expect(name).failure.is_some())
    });
    assert_eq!(missed.map(|(name, ..)| *name).collect::<Vec<_>>(), [""; 0]);
}

/// Each must fail on a device that writes nothing, and on one that returns its input.
fn assert_idle_devices_fail(cases: &[Case]) {
    let mut passed = Vec::new();
    for returns_its_input in [false, true] {
        for case in cases {
            // One failing round of one batch fails its case.
            let mut rounds = Rounds::new(case, 0);
            let mut trial = rounds.next_trial().unwrap();
            if returns_its_input {
                copy_input(&mut trial.job().whole().unwrap());
            }
            rounds.judge(trial).unwrap();
            if rounds.verdict().passed() {
                passed.push((&case.id, returns_its_input));
            }
        }
    }
    assert!(!cases.is_empty() && passed.is_empty(), "{passed:?}");
}

#[test]
fn a_case_of_each_kernel_fails_on_an_idle_device() {
    let mut cases = Suite::quick().cases;
    let mut kernels = std::collections::HashSet::new();
    cases.retain(|case| kernels.insert(case.kernel.id().to_owned()));
    assert_idle_devices_fail(&cases);
}

#[test]
#[ignore = "slow: scripts/test-all runs it"]
fn every_case_fails_on_an_idle_device() {
    let mut cases = Suite::exhaustive().cases;
    // A long search starts as its short one does.
    cases.retain(|case| !case.id.contains("/long-search/"));
    assert_idle_devices_fail(&cases);
}

#[test]
#[ignore = "slow: scripts/test-all runs it"]
fn a_search_finds_what_random_matrices_miss() {
    let mispolished = Fault::Edit("return 0.5 * fma(", "return -0.2 * fma(");
    let passes = |id: &str| {
        let report =
            run(&Suite::exhaustive().filter(&format!("svd/mat3/direct/{id}")), mispolished);
        println!("{}", report.outcomes[0]);
        report.outcomes[0].verdict.as_ref().unwrap().passed()
    };
    assert!(passes("gaussian") && !passes("long-search/orthogonality"));
}

#[test]
fn a_failure_shows_the_input_the_output_and_what_was_allowed() {
    let truncating = Fault::Edit("rounding == SP_ROUND_NEAREST", "false");
    let text = run(&Suite::quick().filter("pack/e4m11/nearest/buffer"), truncating).to_string();
    for part in ["0 of 1 cases pass", "seed", "input:", "(hex ", "returned:", "the reference gives"]
    {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
}

#[test]
fn a_failure_of_exact_bits_names_the_numbers_and_the_seed_to_give() {
    let negated =
        Fault::Edit("sp_set_vt(vt);", "sp_set_vt(mat2x2f(vt[0], vec2f(vt[1].x, -vt[1].y)));");
    let suite = Suite::quick().filter("svd/mat2/reproducible/gaussian").seed(7);
    let text = run(&suite, negated).to_string();
    let (found, right) = text.split_once("the reference gives vt = [").expect(&text);
    assert!(found.contains("(seed 7)") && right.ends_with("), which differs at vt[3]"), "{text}");
}

#[test]
fn a_software_adapter_that_computes_is_given_more_time_but_not_all() {
    let suite = Suite::quick().filter("unpack/u16/buffer").time_limit(Duration::from_millis(400));
    let on = |kind, time| {
        let (mut info, slow) = (GPU.info().clone(), Fault::Slow(Duration::from_millis(time)));
        info.kind = kind;
        suite.run(&Device::with_executor(info, Faulty(GPU.executor.clone().unwrap(), slow)), |_| {})
    };
    assert!(on(Kind::Software, 1200).to_string().contains("a late answer"));
    assert!(on(Kind::Software, 8000).to_string().contains("hung"));
}

#[test]
fn devices_share_their_inputs_and_a_verdict_on_equal_results_alone() {
    struct Counting(Arc<dyn crate::judge::Judge>, Arc<AtomicUsize>);
    impl crate::judge::Judge for Counting {
        fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
            self.1.fetch_add(1, Ordering::Relaxed);
            self.0.judge(inputs, outputs, errors);
        }
    }
    let (mut suite, judged) = (Suite::quick().filter("unpack/u16/buffer"), Arc::default());
    suite.cases[0].judge = Arc::new(Counting(suite.cases[0].judge.clone(), Arc::clone(&judged)));
    let (devices, mut steps) =
        ([GPU.clone(), faulty(Fault::LastItemUnwritten), Device::cpu()], Vec::new());
    let watch =
        |it: super::Progress<'_>| steps.push((it.done, it.total, it.device.kind == Kind::Cpu));
    let reports = pollster::block_on(runner::run(&suite, &mut devices.each_ref(), watch));
    assert_eq!(Vec::from_iter(reports.iter().map(Report::passed)), [true, false, true]);
    assert_eq!(judged.load(Ordering::Relaxed), 2 << 16);
    assert_eq!(steps, [(1, 3, false), (2, 3, false), (3, 3, true)]);
}

#[test]
fn a_stop_keeps_the_finished_cases_and_ends_the_wait_for_a_device() {
    let flag = Arc::new(AtomicBool::new(false));
    let suite = Suite::quick().filter("det/mat2/").time_limit(Duration::MAX).stop_on(flag.clone());
    let report = suite.run(&Device::cpu(), |it| flag.store(it.done == 3, Ordering::Relaxed));
    assert!(report.is_stopped && !report.passed() && report.outcomes.len() == 2);
    assert!(report.outcomes.iter().all(|it| it.passed() && !it.time.is_zero()));

    flag.store(false, Ordering::Relaxed);
    let waiting = std::thread::spawn(move || run(&suite, Fault::Hang));
    std::thread::sleep(Duration::from_millis(100));
    flag.store(true, Ordering::Relaxed);
    assert!(waiting.join().is_ok_and(|report| report.is_stopped && report.outcomes.is_empty()));
}

#[test]
fn a_hung_device_fails_its_cases_after_the_time_limit() {
    let suite = Suite::quick().filter("svd/mat2/").time_limit(Duration::from_millis(200));
    let report = run(&suite, Fault::Hang);
    assert_eq!(report.outcomes.len(), suite.ids().count());
    for outcome in &report.outcomes {
        let error = outcome.verdict.as_ref().unwrap_err();
        assert!(error.kind() == ErrorKind::Device && error.to_string().contains("hung"), "{error}");
    }
}

#[test]
fn no_cases_is_no_pass() {
    assert!(!Suite::quick().filter("no such case").run(&Device::cpu(), |_| {}).passed());
}

#[test]
fn batches_merge_into_one_outcome_and_progress_counts_them() {
    let mut suite = Suite::exhaustive().filter("pack/bf16/truncate/exhaustive");
    suite.cases[0].batches = 2;
    let mut steps = Vec::new();
    let report = suite.run(&Device::cpu(), |progress| steps.push((progress.done, progress.total)));
    assert_eq!(steps, [(1, 2), (2, 2)]);
    assert!(report.passed() && report.outcomes[0].verdict.as_ref().unwrap().count >= 1 << 22);
}
