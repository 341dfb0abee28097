//! `bench`.

use anyhow::{Result, ensure};
use sigmapack::batch::Device;
use sigmapack::conformance::{Times, Timing, benchmark};
use sigmapack_check::report::{json, printable};

use super::devices::{adapters, circumstances, targets};
use super::print;
use crate::CheckFailed;
use crate::args::Bench;
use crate::write::PendingOutput;

pub fn run(args: &Bench) -> Result<()> {
    let filter = args.filter.as_deref().unwrap_or_default();
    let targets = if args.device.is_empty() {
        [None].into_iter().chain(adapters().into_iter().map(Some)).collect()
    } else {
        targets(&args.device)?
    };
    let output = args.json.as_deref().map(PendingOutput::file).transpose()?;

    let mut results = Vec::new();
    for target in targets {
        let device = target.map_or(Ok(Device::cpu()), |adapter| adapter.open())?;
        let mut timings = Vec::new();
        for timing in benchmark(&device, filter) {
            let timing = timing?;
            if timings.is_empty() {
                print(heading(&device))?;
            }
            print(row(&timing))?;
            timings.push(timing);
        }
        ensure!(!timings.is_empty(), "no kernel matches `{filter}`");
        results.push((device.info().clone(), timings));
    }
    if let Some(output) = output {
        output.save(
            json::benchmark(&results, circumstances().each_ref().map(String::as_str)).as_bytes(),
        )?;
    }
    let right = results.iter().flat_map(|(_, timings)| timings).all(|t| t.verdict.passed());
    ensure!(right, CheckFailed("some outputs were wrong"));
    Ok(())
}

fn heading(device: &Device) -> String {
    let columns = format!("{:>9} {:>8} {:>8}", "ns/item", "GB/s", "of copy");
    format!(
        "\n{}\n{:36} {:>27}  {:>21}  {:>27}\n{:36} {columns}  uncoalesced coalesced  {columns}  outputs\n",
        printable(device),
        "",
        "resident",
        "resident, ns/item",
        "round trip",
        "kernel",
    )
}

fn row(timing: &Timing) -> String {
    let columns = |times: Times| {
        let (rate, share) = (timing.item_bytes as f64 / times.kernel, times.copy / times.kernel);
        format!("{:9.3} {rate:8.1} {:7.0}%", times.kernel, 100.0 * share)
    };
    format!(
        "{:36} {}  {:>21}  {:>27}  {}\n",
        timing.id,
        columns(timing.resident),
        timing.forms.map_or("-".into(), |[direct, staged]| format!("{direct:.3} {staged:9.3}")),
        timing.round_trip.map_or("-".into(), columns),
        if timing.verdict.passed() { "right".into() } else { timing.verdict.to_string() },
    )
}
