//! The JSON reports. Keys are only ever added; `docs/conformance.md` describes them.

use anyhow::Result;
use serde_json::{Value, json};
use sigmapack::batch::{Info, Kind};
use sigmapack::conformance::{Outcome, Report, Times, Timing};

use super::rerun;

const VERSION: u32 = 1;

pub fn conformance(reports: &[Report]) -> Result<String> {
    let devices = reports.iter().map(|report| {
        let mut device = identity(&report.device);
        device["passed"] = report.passed().into();
        let profile = report.profile.iter().map(|found| (found.id.into(), json!(found.value)));
        device["profile"] = Value::Object(profile.collect());
        device["cases"] = report.outcomes.iter().map(|o| case(&report.device, o)).collect();
        device
    });
    document("conformance", reports.iter().all(Report::passed), devices.collect())
}

fn case(device: &Info, outcome: &Outcome) -> Value {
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
        "passed": outcome.passed(),
        "items": verdict.map(|verdict| verdict.count),
        "failed_items": verdict.map(|verdict| verdict.failed),
        "measures": measures.collect::<Value>(),
        "failure": failure,
        "error": outcome.verdict.as_ref().err().map(ToString::to_string),
        "rerun": (!outcome.passed()).then(|| rerun(device, &outcome.id)),
    })
}

pub fn benchmark(results: &[(Info, Vec<Timing>)]) -> Result<String> {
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
    document("benchmark", passed, devices.collect())
}

fn identity(info: &Info) -> Value {
    let kind = match info.kind {
        Kind::DiscreteGpu => "discrete-gpu",
        Kind::IntegratedGpu => "integrated-gpu",
        Kind::Software => "software",
        Kind::Cpu => "cpu",
        _ => "other-gpu",
    };
    json!({"name": info.name, "backend": info.backend, "driver": info.driver, "kind": kind})
}

fn document(report: &str, passed: bool, devices: Value) -> Result<String> {
    let document = json!({
        "report": report,
        "version": VERSION,
        "sigmapack": env!("CARGO_PKG_VERSION"),
        "passed": passed,
        "devices": devices,
    });
    Ok(serde_json::to_string_pretty(&document)? + "\n")
}
