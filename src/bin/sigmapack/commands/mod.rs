//! One module for each family of commands.

mod bench;
mod codec;
mod conform;
mod fixed;
mod matrix;
mod oddities;
mod shapes;
mod units;

use std::io::{Write, stdout};

use anyhow::{Context, Result, bail};
use clap::CommandFactory;
use sigmapack::batch::{Adapter, Device};
use sigmapack::report::printable;
use sigmapack::shader::{Library, kernel_source};

use crate::args::{Command, Lang, MatrixMethod, SvdMethod, signs};
use matrix::Request;
use shapes::Reads;

pub fn run(command: Command) -> Result<()> {
    if !matches!(command, Command::Shader { .. } | Command::Adapters | Command::Completions { .. })
    {
        // Left to start on first use, the pool would panic where it cannot.
        let started = rayon::ThreadPoolBuilder::new().build_global();
        started.context("cannot start the threads: set RAYON_NUM_THREADS to fewer")?;
    }
    match command {
        Command::Svd(svd) => {
            let request = match (svd.method, svd.values_only) {
                (SvdMethod::Direct, false) => Request::new("svd/direct"),
                (SvdMethod::Direct, true) => Request::new("singular-values"),
                (SvdMethod::Reproducible, _) => {
                    Request::by(MatrixMethod::Reproducible, "svd/direct")
                }
                (SvdMethod::Jacobi, _) => Request::new("svd/jacobi"),
            };
            let only = svd.values_only.then_some("s");
            Request { signs: signs(svd.signed), only, ..request }.run(&svd.matrices)
        }
        Command::Polar { matrices, method, signed } => {
            Request { signs: signs(signed), ..Request::by(method, "polar") }.run(&matrices)
        }
        Command::Rotation { matrices, method, quat } => {
            Request::by(method, if quat { "closest-quat" } else { "closest-rotation" })
                .run(&matrices)
        }
        Command::Decompose(matrices) => {
            Request { reads: Reads::Transforms, ..Request::new("decompose") }.run(&matrices)
        }
        Command::Eigh { matrices, method, values_only, packed } => {
            let name =
                if values_only && method == MatrixMethod::Direct { "eigvalsh" } else { "eigh" };
            let (reads, only) = (Reads::Symmetric(packed), values_only.then_some("w"));
            Request { reads, only, ..Request::by(method, name) }.run(&matrices)
        }
        Command::Pinv { matrices, method, rcond } => {
            Request { rcond, ..Request::by(method, "pinv") }.run(&matrices)
        }
        Command::Pack(pack) => codec::pack(&pack),
        Command::Unpack { files, codes } => codec::unpack(&files, &codes),
        Command::Normalize(normalize) => fixed::normalize(&normalize),
        Command::Length { files, format } => fixed::length(&files, &format),
        Command::Conform(conform) => conform::run(&conform),
        Command::Bench(bench) => bench::run(&bench),
        Command::Shader { library, kernel, lang } => match (library, lang) {
            (Some(library), Lang::Translated(lang)) => print(library.translate(lang)?),
            (None, Lang::Translated(lang)) => {
                print(kernel_source(&kernel.unwrap_or_default(), lang)?)
            }
            (Some(Library::Codec), Lang::GlslEs100) => {
                print(include_str!("../../../../shaders/codec_es100.glsl"))
            }
            (_, Lang::GlslEs100) => {
                bail!("GLSL ES 1.00 has no integers, so only `codec` is written for it")
            }
        },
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

/// The date and the system, for a report.
fn circumstances() -> [String; 2] {
    use std::env::consts::{ARCH, OS};
    [
        humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string(),
        format!("{OS} {ARCH}"),
    ]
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
