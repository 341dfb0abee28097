//! One module for each family of commands.

mod bench;
mod codec;
mod conform;
mod devices;
mod fixed;
mod matrix;

use std::io::{Write, stdout};

use anyhow::{Context, Result, bail};
use clap::CommandFactory;
use sigmapack::internal::files::shapes::Reads;
use sigmapack::internal::kernel_source;
use sigmapack::shader::Library;

use crate::args::{Command, Lang, MatrixMethod, SvdMethod, signs};
use matrix::Task;

pub fn run(command: Command) -> Result<()> {
    if !matches!(command, Command::Shader { .. } | Command::Adapters | Command::Completions { .. })
    {
        // Left to start on first use, the pool would panic where it cannot.
        let started = rayon::ThreadPoolBuilder::new().build_global();
        started.context("cannot start the threads: set RAYON_NUM_THREADS to fewer")?;
    }
    match command {
        Command::Svd(svd) => {
            let is_alone = svd.values_only && svd.method == SvdMethod::Direct;
            let mut task =
                Task::new(if is_alone { "singular-values" } else { "svd/direct" }, svd.method);
            (task.request.signs, task.only) = (signs(svd.signed), svd.values_only.then_some("s"));
            task.run(&svd.matrices)
        }
        Command::Polar { matrices, method, signed } => {
            let mut task = Task::new("polar", method);
            task.request.signs = signs(signed);
            task.run(&matrices)
        }
        Command::Rotation { matrices, method, quat } => {
            Task::new(if quat { "closest-quat" } else { "closest-rotation" }, method).run(&matrices)
        }
        Command::Decompose { matrices, dim } => {
            let mut task = Task::new("decompose", MatrixMethod::Direct);
            (task.request.reads, task.request.dim) = (Reads::Transforms, dim);
            task.run(&matrices)
        }
        Command::Eigh { matrices, method, values_only, packed, triangle } => {
            let is_alone = values_only && method == MatrixMethod::Direct;
            let mut task = Task::new(if is_alone { "eigvalsh" } else { "eigh" }, method);
            task.request.reads = Reads::Symmetric(packed);
            Task { triangle, only: values_only.then_some("w"), ..task }.run(&matrices)
        }
        Command::Pinv { matrices, method, rcond } => {
            let mut task = Task::new("pinv", method);
            task.request.rcond = rcond;
            task.run(&matrices)
        }
        Command::Pack(pack) => codec::pack(&pack),
        Command::Unpack { files, codes } => codec::unpack(&files, &codes),
        Command::Normalize(normalize) => fixed::normalize(&normalize),
        Command::Length(vectors) => fixed::length(&vectors),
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
