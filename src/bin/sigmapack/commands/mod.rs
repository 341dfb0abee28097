//! One module for each family of commands.

mod bench;
mod codec;
mod conform;
mod devices;
mod fixed;
mod matrix;
mod oddities;
mod shapes;
mod units;

use std::io::{Write, stdout};

use anyhow::{Context, Result, bail};
use clap::CommandFactory;
use sigmapack::internal::kernel_source;
use sigmapack::shader::Library;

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
        Command::Adapters => devices::list(),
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
