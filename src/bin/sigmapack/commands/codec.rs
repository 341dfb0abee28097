//! `pack` and `unpack`.

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use sigmapack::Scalar;
use sigmapack_arrays::messages::show_number;
use sigmapack_arrays::packing::rounding_and_seed;
use sigmapack_raster::{Container, Flags, Packer, PngLayout, Stored, Unpacker, Values};

use crate::CheckFailed;
use crate::args::{Codes, Files, Pack};
use crate::read::{Input, Origin, name_of, seekable};
use crate::run::{Run, progress_bar};
use crate::write::{Array, PendingOutput, Writer, float_bytes, is_stream};

fn flags(Codes { format, range, step, image, nodata, fill, scalar_first }: &Codes) -> Flags {
    let (format, range) = (*format, range.clone().map(|ranges| ranges.0));
    Flags {
        format,
        rounding: None,
        seed: None,
        image: *image,
        range,
        step: step.clone(),
        nodata: *nodata,
        fill: *fill,
        scalar_first: *scalar_first,
    }
}

fn start(files: &Files, layout: &PngLayout, unpacks: bool) -> Result<Run> {
    match layout.kernels() {
        Some(kernels) => Run::start(files, &kernels[usize::from(unpacks)], layout.texels()),
        _ => Run::on_cpu(files, layout.texels()),
    }
}

/// The bar crosses once for each look at the values.
struct Watched<'a>(&'a mut Input, ProgressBar);

impl Values for Watched<'_> {
    fn shape(&self) -> Vec<u64> {
        self.0.outline.shape.clone()
    }

    fn read(&mut self, first: u64, count: usize) -> Result<Vec<f64>> {
        self.1.set_position(first);
        self.0.seek(first)?;
        self.0.read_exactly(count)
    }
}

pub fn pack(pack: &Pack) -> Result<()> {
    let (rounding, seed) = rounding_and_seed(pack.round.as_deref(), pack.seed)?;
    let (files, path, flags) =
        (&pack.files, &pack.files.output, Flags { rounding, seed, ..flags(&pack.codes) });
    let mut input = Input::open(&files.input, &pack.columns)?;
    input.check_header()?;
    let container = path.extension().and_then(|extension| Container::named(extension.to_str()?));
    let container = container.or(is_stream(path).then_some(Container::Png)).with_context(|| {
        format!("cannot write {}: `pack` writes a .png, or a .webp of terrain", path.display())
    })?;
    input.named(flags.check_header(input.outline.header.as_ref()))?;
    let output = PendingOutput::file(path)?;
    output.spare(&[&input.origin])?;

    let bar = progress_bar(input.outline.shape.iter().product());
    let mut values = Watched(&mut input, bar);
    let packer = match Packer::new(&mut values, &flags, container) {
        Ok(packer) => packer,
        Err(refusal) => return input.named(Err(refusal)),
    };
    let layout = packer.layout.clone();
    let mut run = start(files, &layout, false)?;
    let packed = packer.write(output.files[0].try_clone()?.into(), |job| {
        run.process(job.through_texture(layout.width))
    });
    drop(values);
    let (packed, summary) =
        (packed.with_context(|| output.failure())?, run.finish(["texel", "texels"])?);
    packed.warnings.iter().for_each(|warning| input.warn(warning, 1));
    ensure!(
        !packed.is_faulty,
        CheckFailed("a value moved by more than its step explains; nothing was saved")
    );
    ensure!(
        !(pack.strict && packed.is_lossy),
        CheckFailed("values were clipped, lost or NaN, so --strict saved nothing")
    );
    output.commit()?;
    let is_verified = files.verify && layout.kernels().is_none();
    let error = if (packed.worst_error as f32).is_normal() {
        (packed.worst_error as f32).into()
    } else {
        packed.worst_error
    };
    summary.tell(Some(format!(
        "{}the worst error is {}{}. {} it with: {}",
        if is_verified {
            "verified: every value in range comes back within its step; "
        } else {
            ""
        },
        show_number(error),
        seed.map_or(String::new(), |seed| format!(", with --seed {seed}")),
        match container {
            Container::Png => "If the file's metadata is stripped, unpack",
            Container::Webp => "Unpack",
        },
        layout.flags()
    )));
    Ok(())
}

pub fn unpack(files: &Files, codes: &Codes) -> Result<()> {
    let (flags, failure) = (flags(codes), || format!("cannot read {}", name_of(&files.input)));
    let mut png = seekable(&files.input)
        .and_then(|file| Unpacker::open(&Stored::File(file), &flags))
        .with_context(failure)?;
    let (layout, warning) = (png.layout.clone(), png.warning.take());
    // In a table, the last dimension runs along each row.
    let (leading, item) = layout.shape.split_at(match layout.shape.len() {
        dimensions @ (0 | 1) => dimensions,
        dimensions => dimensions - 1,
    });
    let (array, scalar) = (
        Array { name: "values", item: item.into() },
        if layout.needs_f64() { Scalar::F64 } else { Scalar::F32 },
    );
    let mut writer =
        Writer::create(&files.output, leading, scalar, vec![array], &[&Origin::of(&files.input)])?;

    let mut run = start(files, &layout, true)?;
    for count in run.batches() {
        let values =
            png.read(count, files.verify, |job| run.process(job.through_texture(layout.width)));
        let values = values
            .with_context(failure)?
            .context(CheckFailed("verification failed; nothing was saved"))?;
        writer.append(&[&float_bytes(scalar, values.into_iter())])?;
    }
    let summary = run.finish(["texel", "texels"])?;
    png.finish().with_context(failure)?;
    writer.commit()?;
    let is_verified = files.verify && layout.kernels().is_none();
    summary.tell(is_verified.then(|| "verified: the values pack to the same pixels".into()));
    warning.inspect(|warning| note!("warning: {}: {warning}", name_of(&files.input)));
    Ok(())
}
