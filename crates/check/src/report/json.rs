//! The JSON reports. Keys are only ever added; `docs/conformance.md` describes them.

use serde_json::{Value, json};

use super::Run;
use super::run::WGPU;
use crate::conformance::{Outcome, Report};
use sigmapack_batch::{Info, Kind};

pub(super) const VERSION: u32 = 1;

/// The report of `conform`.
pub fn conformance(run: &Run) -> String {
    let devices = run.reports.iter().enumerate().map(|(at, report)| {
        let mut device = identity(&report.device);
        device["cases_in_suite"] = json!(run.whole.get(at));
        device["passed"] = report.passed().into();
        let profile = report.profile.iter().map(|found| (found.id.into(), json!(found.value)));
        device["profile"] = Value::Object(profile.collect());
        device["cases"] =
            report.outcomes.iter().map(|outcome| case(run, report, outcome)).collect();
        device["changes"] = json!(run.earlier.as_ref().map(|earlier| earlier.changes(run, report)));
        device
    });
    let own = json!({"accepted": run.is_accepted(), "stopped": run.is_stopped(), "partial": run.is_partial(), "seed": run.seed, "vanished": run.vanished(), "devices": devices.collect::<Value>()});
    document("conformance", run.passed(), [&run.date, &run.system], own)
}

/// One case's entry in it.
pub(super) fn case(run: &Run, report: &Report, outcome: &Outcome) -> Value {
    let verdict = outcome.verdict.as_ref().ok();
    let measures = verdict.iter().flat_map(|verdict| &verdict.measures);
    let measures = measures
        .map(|m| json!({"name": m.name, "unit": m.unit, "worst": m.worst, "bound": m.bound}));
    let failure = verdict.and_then(|verdict| verdict.failure.as_ref()).map(|worst| {
        json!({"index": worst.index, "input": worst.input, "output": worst.output, "allowed": worst.allowed})
    });
    json!({
        "id": outcome.id,
        "seed": outcome.seed,
        "seconds": outcome.time.as_micros() as f64 / 1e6,
        "passed": outcome.passed(),
        "items": verdict.map(|verdict| verdict.count),
        "failed_items": verdict.map(|verdict| verdict.failed),
        "measures": measures.collect::<Value>(),
        "failure": failure,
        "error": outcome.verdict.as_ref().err().map(ToString::to_string),
        "rerun": (!outcome.passed()).then(|| run.rerun(&report.device, &outcome.id)),
        "standing": run.standing(report, outcome).name(),
    })
}

/// The report of `bench`, at a date and on a system.
#[cfg(not(target_family = "wasm"))]
pub fn benchmark(
    results: &[(Info, Vec<crate::conformance::Timing>)],
    circumstances: [&str; 2],
) -> String {
    use crate::conformance::{Times, Timing};
    let kernel = |timing: &Timing| {
        let times = |times: Times| {
            json!({
                "ns_per_item": times.kernel,
                "gb_per_s": timing.item_bytes as f64 / times.kernel,
                "share_of_copy": times.copy / times.kernel,
            })
        };
        json!({
            "id": timing.id,
            "items": timing.items,
            "item_bytes": timing.item_bytes,
            "resident": times(timing.resident),
            "forms": timing.forms.map(|[uncoalesced, coalesced]| json!({"uncoalesced": uncoalesced, "coalesced": coalesced})),
            "round_trip": timing.round_trip.map(times),
            "passed": timing.verdict.passed(),
        })
    };
    let devices = results.iter().map(|(info, timings)| {
        let mut device = identity(info);
        device["kernels"] = timings.iter().map(kernel).collect();
        device
    });
    let passed = results.iter().flat_map(|(_, timings)| timings).all(|t| t.verdict.passed());
    document("benchmark", passed, circumstances, json!({"devices": devices.collect::<Value>()}))
}

pub(super) fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::DiscreteGpu => "discrete-gpu",
        Kind::IntegratedGpu => "integrated-gpu",
        Kind::Software => "software",
        Kind::Cpu => "cpu",
        _ => "other-gpu",
    }
}

pub(super) fn identity(info: &Info) -> Value {
    json!({
        "name": info.name,
        "backend": info.backend,
        "driver": info.driver,
        "kind": kind_name(info.kind),
        "vendor_id": info.vendor_id,
        "device_id": info.device_id,
        "api_version": info.api_version,
        "wgpu_version": WGPU,
    })
}

fn document(report: &str, passed: bool, [date, system]: [&str; 2], mut own: Value) -> String {
    for (key, value) in [
        ("report", report),
        ("sigmapack", env!("CARGO_PKG_VERSION")),
        ("wgpu", WGPU.split('.').next().unwrap_or(WGPU)),
        ("date", date),
        ("system", system),
    ] {
        own[key] = value.into();
    }
    (own["version"], own["passed"]) = (VERSION.into(), passed.into());
    format!("{own:#}\n")
}
