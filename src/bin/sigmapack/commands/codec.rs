//! `pack` and `unpack`.

use anyhow::{Context, Result, ensure};
use sigmapack::codec::Packing;
use sigmapack::internal::loss::Unpackable;
use sigmapack::internal::raster::{Coding, Flags, Losses, PngReader, PngWriter, Sheet, Survey};
use sigmapack::{Kernel, Scalar};

use crate::CheckFailed;
use crate::args::{Codes, Files, Pack};
use crate::read::{Input, Origin, name_of, seekable};
use crate::run::Run;
use crate::tell::{progress_bar, warn};
use crate::write::{Array, Draft, Writer, float_bytes, is_stream};

/// The values that are surveyed at a time.
const PIECE: u64 = 1 << 18;

fn flags(Codes { format, range, step, image }: &Codes) -> Flags {
    Flags {
        format: *format,
        image: *image,
        range: range.clone().map(|ranges| ranges.0),
        step: step.clone(),
        nodata: None,
    }
}

fn start(files: &Files, sheet: &Sheet, kernel: fn(Packing) -> Kernel) -> Result<Run> {
    match sheet.coding {
        Coding::Formats(packing) => Run::start(files, &kernel(packing), sheet.texels()),
        _ => Run::on_cpu(files, sheet.texels()),
    }
}

pub fn pack(pack: &Pack) -> Result<()> {
    let (files, path) = (&pack.files, &pack.files.output);
    let rounded =
        pack.round.map(|round| pack.codes.format.unwrap_or_default().with_rounding(round));
    let flags =
        Flags { format: rounded.or(pack.codes.format), nodata: pack.nodata, ..flags(&pack.codes) };
    let mut input = Input::open(&files.input)?;
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(is_png || is_stream(path), "cannot write {}: `pack` writes a .png", path.display());
    let sheet = flags.for_array(&input.shape.clone(), || survey(&mut input, &flags))?;
    let draft = Draft::file(path)?;
    draft.spare(&[&input.origin])?;
    let mut writer =
        PngWriter::new(draft.files[0].try_clone()?, &sheet).with_context(|| draft.failure())?;

    let mut run = start(files, &sheet, Kernel::pack)?;
    let (mut losses, mut met_nodata) = (Losses::default(), false);
    for count in run.batches() {
        let first = input.position();
        let mut values = input
            .read_exactly((sheet.values() - first).min((sheet.per_texel * count) as u64) as usize)?;
        met_nodata |= flags.mark_nodata(&mut values);
        (first..)
            .zip(&values)
            .try_for_each(|(at, &value)| input.check_magnitude(value, at, row(&input)))?;
        let texels = sheet.encode((first, &values), count, &mut losses, |job| {
            run.process(job.through_texture(sheet.width))
        })?;
        writer.append(&texels).with_context(|| draft.failure())?;
    }
    run.finish("texels")?;
    if let Some(nodata) = flags.nodata.filter(|nodata| !met_nodata && !nodata.is_nan()) {
        note!("note: no value is {nodata:?}, which --nodata names");
    }
    let is_lossy = report(&sheet, &input, losses);
    ensure!(
        !losses.is_faulty,
        CheckFailed("a value moved by more than its step explains; nothing was saved")
    );
    if files.verify && !matches!(sheet.coding, Coding::Formats(_)) {
        note!("verified: every value in range comes back within its step's bound");
    }
    ensure!(
        !(pack.strict && is_lossy),
        CheckFailed("values were clipped or NaN, so --strict saved nothing")
    );
    writer.finish().with_context(|| draft.failure())?;
    draft.commit()
}

fn row(input: &Input) -> usize {
    input.shape.last().map_or(1, |&last| last as usize)
}

fn survey(input: &mut Input, flags: &Flags) -> Result<Survey> {
    let (mut survey, count) = (Survey::default(), input.shape.iter().product::<u64>());
    let bar = progress_bar(count).with_message("finding the range");
    while input.position() < count {
        let mut values = input.read_exactly(PIECE.min(count - input.position()) as usize)?;
        flags.mark_nodata(&mut values);
        survey.add(&values);
        bar.set_position(input.position());
    }
    input.rewind().map(|()| survey)
}

/// Tells what was written and lost, and whether anything was.
fn report(sheet: &Sheet, input: &Input, losses: Losses) -> bool {
    let Losses { worst: (worst, worst_at), unpackable: Unpackable { clipped, nan }, .. } = losses;
    let (width, height) = sheet.pixels();
    note!(
        "{width}x{height} pixels. If its metadata is stripped, unpack it with: {}",
        sheet.flags()
    );
    // The shortest digits that give back the file's own number.
    let worst_at =
        if input.is_f32() { format!("{:?}", worst_at as f32) } else { format!("{worst_at:?}") };
    note!(
        "worst error {:e}, at the value {worst_at}; {} clipped, {} NaN",
        worst as f32,
        clipped.count,
        nan.count
    );

    let place = |at| format!("{}, value {}", input.row(at, row(input)), at % row(input) as u64);
    let (remedy, of_nan) = match sheet.coding {
        Coding::Formats(_) => (
            "so try --range auto, or another --format",
            Some("--range auto, --format f16 and bf16 keep NaN, and the others store it as zero"),
        ),
        Coding::Fitted(_) => ("so widen it, or name what means no data with --nodata", None),
        Coding::Heights => (
            "so name what means no data with --nodata",
            Some(
                "they take the top code, which comes back as NaN here, but which other programs read as a height",
            ),
        ),
    };
    warn(
        clipped,
        ["value was clipped", "values were clipped"],
        place,
        &format!("{}, {remedy}", sheet.limits(clipped.first)),
    );
    of_nan.inspect(|fate| warn(nan, ["value is NaN", "values are NaN"], place, fate));
    clipped.count > 0 || (nan.count > 0 && matches!(sheet.coding, Coding::Formats(_)))
}

pub fn unpack(files: &Files, codes: &Codes) -> Result<()> {
    let (flags, failure) = (flags(codes), || format!("cannot read {}", name_of(&files.input)));
    let mut png = seekable(&files.input)
        .and_then(|file| PngReader::open(&file, &flags))
        .with_context(failure)?;
    png.guesses.iter().for_each(|guess| note!("note: {guess}"));
    let sheet = png.sheet.clone();
    // In a table, the last dimension runs along each row.
    let (leading, item) = sheet.shape.split_at(match sheet.shape.len() {
        dimensions @ (0 | 1) => dimensions,
        dimensions => dimensions - 1,
    });
    let (array, scalar) = (
        Array { name: "values", item: item.into() },
        if sheet.needs_f64() { Scalar::F64 } else { Scalar::F32 },
    );
    let mut writer =
        Writer::create(&files.output, leading, scalar, vec![array], &[&Origin::of(&files.input)])?;

    let mut run = start(files, &sheet, Kernel::unpack)?;
    let mut left = sheet.values();
    for count in run.batches() {
        let texels = png.read(count).with_context(failure)?;
        let mut values =
            sheet.decode(&texels, |job| run.process(job.through_texture(sheet.width)))?;
        if files.verify {
            sheet
                .verify(&values, &texels)
                .context(CheckFailed("verification failed; nothing was saved"))?;
        }
        values.truncate(left.min(values.len() as u64) as usize);
        left -= values.len() as u64;
        writer.append(&[&float_bytes(scalar, values.into_iter())])?;
    }
    run.finish("texels")?;
    png.finish().with_context(failure)?.inspect(|guess| note!("note: {guess}"));
    writer.commit()
}
