//! The devices that are listed, checked and timed, and the system that they are in.

use anyhow::{Result, bail};
use sigmapack::batch::{Adapter, Device};
use sigmapack_check::report::printable;

use super::print;

/// All that there are. If that is none, the user is told how to get one.
pub fn adapters() -> Vec<Adapter> {
    Adapter::find("gpu").inspect_err(|none| note!("{none}")).unwrap_or_default()
}

/// The date and the system, for a report.
pub fn circumstances() -> [String; 2] {
    use std::env::consts::{ARCH, OS};
    [
        humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string(),
        format!("{OS} {ARCH}"),
    ]
}

/// Prints each one.
pub fn list() -> Result<()> {
    let (adapters, cpu) = (adapters(), Device::cpu());
    for info in adapters.iter().map(Adapter::info).chain([cpu.info()]) {
        print(format!("{:<17} {}\n", info.kind, printable(info)))?;
    }
    Ok(())
}

/// The devices that `--device` flags name, each once. `None` is the CPU.
pub fn targets(queries: &[String]) -> Result<Vec<Option<Adapter>>> {
    let mut targets: Vec<Option<Adapter>> = Vec::new();
    for query in queries {
        let mut found = match query.trim().to_lowercase().as_str() {
            "cpu" => vec![None],
            "gpu" => Adapter::find("gpu")?.into_iter().take(1).map(Some).collect(),
            "auto" => Adapter::find("gpu")?.into_iter().map(Some).collect(),
            "" => bail!("--device is empty"),
            _ => Adapter::find(query)?.into_iter().map(Some).collect(),
        };
        let info = |target: &Option<Adapter>| target.as_ref().map(|adapter| adapter.info().clone());
        found.retain(|new| targets.iter().all(|old| info(old) != info(new)));
        targets.extend(found);
    }
    Ok(targets)
}
