//! One module for each family of commands.

mod bench;
mod codec;
mod conform;
mod devices;
mod fixed;
mod matrix;
mod points;

use std::io::{Write, stdout};

use anyhow::{Context, Result, bail};
use clap::CommandFactory;
use sigmapack::shader::{CODEC_ES_100, Library};
use sigmapack::{Kernel, manifest};

use sigmapack_raster::Image;

use crate::args::{Command, Lang};

pub fn run(command: Command) -> Result<()> {
    if !matches!(command, Command::Shader { .. } | Command::Adapters | Command::Completions { .. })
    {
        // Left to start on first use, the pool would panic where it cannot.
        let started = rayon::ThreadPoolBuilder::new().build_global();
        started.context("cannot start the threads: set RAYON_NUM_THREADS to fewer")?;
    }
    match command {
        Command::Matrix(command) => command.run(),
        Command::Fit(fit) => points::fit(&fit),
        Command::FitPlane(plane) => points::fit_plane(&plane),
        Command::Pack(pack) => codec::pack(&pack),
        Command::Unpack { files, codes } => codec::unpack(&files, &codes),
        Command::Normalize(normalize) => fixed::normalize(&normalize),
        Command::Length(vectors) => fixed::length(&vectors),
        Command::MoveToward(moves) => fixed::move_toward(&moves),
        Command::Conform(conform) => conform::run(&conform),
        Command::Bench(bench) => bench::run(&bench),
        Command::Shader { manifest: true, .. } => print(manifest::json_with_images(
            &Vec::from_iter(Image::ALL.iter().map(Image::to_string)),
        )),
        Command::Shader {
            passes: true, kernel: Some(id), lang: Lang::Translated(lang), ..
        } => print(sigmapack_gpu::shader::passes_json(&Kernel::listed(&id)?, lang)?),
        Command::Shader { library: Some(library), only, lang, .. } if !only.is_empty() => {
            let Lang::Translated(lang) = lang else {
                bail!("the GLSL ES 1.00 text is one piece, so it does not go with `--only`")
            };
            print(library.translate_only(&Vec::from_iter(only.iter().map(|it| it.trim())), lang)?)
        }
        Command::Shader { library, kernel, lang, coalesced, .. } => match (library, kernel, lang) {
            (Some(library), _, Lang::Translated(lang)) => print(library.translate(lang)?),
            (_, Some(id), Lang::Translated(lang)) => {
                let source = if coalesced { Kernel::coalesced_source } else { Kernel::source };
                print(source(&Kernel::listed(&id)?, lang)?)
            }
            (.., Lang::Translated(lang)) => print(Library::translate_together(Library::ALL, lang)?),
            (Some(Library::Codec), _, Lang::GlslEs100) => print(CODEC_ES_100),
            (.., Lang::GlslEs100) => {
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
