//! One module for each family of commands.

mod bench;
mod codec;
mod conform;
mod matrix;
mod normalize;

use std::io::{Write, stdout};

use anyhow::{Result, bail};
use clap::CommandFactory;
use sigmapack::Kernel;
use sigmapack::batch::{Adapter, Device};
use sigmapack::linalg::{DEFAULT_SWEEPS, Fma};

use crate::args::{Command, SvdMethod, signs};
use crate::report::printable;
use matrix::Output::{Matrix, Vector};

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Svd(svd) => {
            let signs = signs(svd.signed);
            let factors = [Matrix("u"), Vector("s"), Matrix("vt")];
            match (svd.method, svd.values_only) {
                (SvdMethod::Direct, false) => {
                    matrix::run(&svd.files, &factors, |layout| Ok(Kernel::svd(layout, signs)))
                }
                (SvdMethod::Direct, true) => matrix::run(&svd.files, &[Vector("s")], |layout| {
                    Ok(Kernel::singular_values(layout, signs))
                }),
                (SvdMethod::Jacobi, values_only) => {
                    let values = [matrix::Output::Unwanted, Vector("s"), matrix::Output::Unwanted];
                    matrix::run(
                        &svd.files,
                        if values_only { &values } else { &factors },
                        |layout| Kernel::svd_jacobi(layout, signs, DEFAULT_SWEEPS, Fma::Unfused),
                    )
                }
            }
        }
        Command::Polar { files, signed } => {
            let polar = |layout| Ok(Kernel::polar(layout, signs(signed)));
            matrix::run(&files, &[Matrix("r"), Matrix("p")], polar)
        }
        Command::Eigh(files) => matrix::run_symmetric(&files, &[Vector("w"), Matrix("v")]),
        Command::Pinv { files, rcond } => {
            matrix::run(&files, &[Matrix("pinv")], |layout| Kernel::pinv(layout, rcond))
        }
        Command::Pack(pack) => codec::pack(&pack),
        Command::Unpack { files, format } => codec::unpack(&files, format),
        Command::Normalize(normalize) => normalize::run(&normalize),
        Command::Conform(conform) => conform::run(&conform),
        Command::Bench(bench) => bench::run(&bench),
        Command::Shader { library, lang } => print(library.translate(lang)?),
        Command::Adapters => adapters(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "sigmapack", &mut script);
            print(script)
        }
    }
}

fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut out = stdout().lock();
    out.write_all(text.as_ref())?;
    Ok(out.flush()?)
}

fn adapters() -> Result<()> {
    let adapters = Adapter::find("gpu").inspect_err(|none| note!("{none}")).unwrap_or_default();
    let cpu = Device::cpu();
    for info in adapters.iter().map(Adapter::info).chain([cpu.info()]) {
        print(format!("{:<17} {}\n", info.kind, printable(info)))?;
    }
    Ok(())
}

/// The devices that `--device` flags name, each once. `None` is the CPU.
fn targets(queries: &[String]) -> Result<Vec<Option<Adapter>>> {
    let mut targets: Vec<Option<Adapter>> = Vec::new();
    for query in queries {
        let mut found = match query.to_lowercase().as_str() {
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
