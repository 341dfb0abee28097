//! `pack` and `unpack`.

use anyhow::{Result, bail, ensure};
use sigmapack::codec::Packing;
use sigmapack::loss::{Unpackable, narrow_for};
use sigmapack::{Job, Kernel};

use crate::CheckFailed;
use crate::args::{Files, Pack};
use crate::read::{Input, PngReader};
use crate::run::{Run, warn};
use crate::sheet::Sheet;
use crate::write::{Array, Element, PngWriter, Writer};

pub fn pack(pack: &Pack) -> Result<()> {
    let packing = pack.format.with_rounding(pack.round);
    let mut input = Input::open(&pack.files.input)?;
    let sheet = Sheet::for_shape(&input.shape, packing)?;
    let mut writer = PngWriter::create(&pack.files.output, &sheet, &input.origin)?;

    let (kernel, inverse) = (Kernel::pack(packing), Kernel::unpack(packing));
    let mut run = Run::start(&pack.files, &kernel, sheet.texels())?;
    let (mut values, mut texels, mut stored) = (Vec::new(), Vec::new(), Vec::new());
    let (mut losses, row) =
        (Losses::default(), input.shape.last().map_or(1, |&last| last as usize));
    for count in run.batches() {
        let start = input.position();
        let present = (sheet.values() - start).min(2 * count as u64) as usize;
        let mut exact = Vec::new();
        if input.is_f32() {
            input.read_f32(present, &mut values)?;
        } else {
            exact = input.read_exactly(present)?;
            (start..)
                .zip(&exact)
                .try_for_each(|(at, &value)| input.check_magnitude(value, at, row))?;
            values.resize(present, 0.0);
            narrow_for(packing, &exact, &mut values);
        }
        values.resize(2 * count, 0.0);
        texels.resize(4 * count, 0u8);
        stored.resize(2 * count, 0f32);
        let job = Job::new(&kernel).read(&values).write(&mut texels);
        run.process(job.through_texture(sheet.width))?;
        Job::new(&inverse).read(&texels).write(&mut stored).run()?;
        match input.is_f32() {
            true => losses.add(packing, start, &values[..present], &stored),
            false => losses.add(packing, start, &exact, &stored),
        }
        writer.append(&texels)?;
    }
    run.finish("texels")?;

    let Losses { worst, worst_at, unpackable: Unpackable { clipped, nan } } = losses;
    note!("{}x{} texels of {packing}", sheet.width, sheet.height);
    // The shortest digits that give back the file's own number.
    let worst_at =
        if input.is_f32() { format!("{:?}", worst_at as f32) } else { format!("{worst_at:?}") };
    note!(
        "worst error {:e}, at the value {worst_at}; {} clipped, {} NaN",
        worst as f32,
        clipped.count,
        nan.count
    );
    let place = |at| format!("{}, value {}", input.row(at, row), at % row as u64);
    let format = packing.formats()[(clipped.first % 2) as usize];
    let (lowest, highest) = format.range().into_inner();
    let remedy = format!(
        "{format} holds {lowest:?} to {highest:?}, so rescale the data or choose another --format"
    );
    warn(clipped, ["value was clipped", "values were clipped"], place, &remedy);
    warn(
        nan,
        ["value is NaN", "values are NaN"],
        place,
        "--format f16 and bf16 keep NaN, and the others store it as zero",
    );
    let lossy = CheckFailed("values were clipped or NaN, so --strict saved nothing");
    ensure!(!pack.strict || clipped.count + nan.count == 0, lossy);
    writer.commit()
}

#[derive(Default)]
struct Losses {
    /// Among all values but NaN, and the value that has it.
    worst: f64,
    worst_at: f64,
    unpackable: Unpackable,
}

impl Losses {
    fn add<T: Copy + Into<f64>>(
        &mut self,
        packing: Packing,
        start: u64,
        values: &[T],
        stored: &[f32],
    ) {
        self.unpackable.add(packing, start, values);
        for (value, &stored) in values.iter().map(|&value| value.into()).zip(stored) {
            let error = (f64::from(stored) - value).abs();
            if error > self.worst {
                (self.worst, self.worst_at) = (error, value);
            }
        }
    }
}

pub fn unpack(files: &Files, format: Option<Packing>) -> Result<()> {
    let (mut png, sheet) = PngReader::open(&files.input, format.unwrap_or_default())?;
    if let Some(format) = format.filter(|format| *format != sheet.packing) {
        bail!("the PNG says that it holds {}, not {format}: leave out --format", sheet.packing);
    }
    // In a table, the last dimension runs along each row.
    let (leading, item) = sheet.shape.split_at(match sheet.shape.len() {
        dimensions @ (0 | 1) => dimensions,
        dimensions => dimensions - 1,
    });
    let array = Array { name: "values", item: item.into() };
    let mut writer =
        Writer::create(&files.output, leading, Element::F32, vec![array], &[&png.origin])?;

    let kernel = Kernel::unpack(sheet.packing);
    let mut run = Run::start(files, &kernel, sheet.texels())?;
    let (mut texels, mut values, mut left) = (Vec::new(), Vec::new(), sheet.values());
    for count in run.batches() {
        png.read(count, &mut texels)?;
        values.resize(2 * count, 0f32);
        let job = Job::new(&kernel).read(&texels).write(&mut values);
        run.process(job.through_texture(sheet.width))?;
        let present = left.min(2 * count as u64) as usize;
        left -= present as u64;
        writer.append(&[bytemuck::cast_slice(&values[..present])])?;
    }
    png.finish()?;
    run.finish("texels")?;
    writer.commit()
}
