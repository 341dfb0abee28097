//! `pack` and `unpack`.

use anyhow::{Result, bail, ensure};
use sigmapack::codec::Packing;
use sigmapack::{Job, Kernel};

use crate::CheckFailed;
use crate::args::{Files, Pack};
use crate::read::{Input, PngReader};
use crate::run::Run;
use crate::sheet::Sheet;
use crate::write::{Array, Element, PngWriter, Writer};

pub fn pack(pack: &Pack) -> Result<()> {
    let packing = pack.format.with_rounding(pack.round);
    let mut input = Input::open(&pack.files.input)?;
    let sheet = Sheet::for_shape(&input.shape, packing)?;
    let mut writer = PngWriter::create(&pack.files.output, &sheet)?;

    let (kernel, inverse) = (Kernel::pack(packing), Kernel::unpack(packing));
    let mut run = Run::start(&pack.files, &kernel, sheet.texels())?;
    let (mut values, mut texels, mut stored) = (Vec::new(), Vec::new(), Vec::new());
    let (mut left, mut losses) = (sheet.values(), Losses::default());
    for count in run.batches() {
        let present = left.min(2 * count as u64) as usize;
        left -= present as u64;
        input.read_floats(present, None, &mut values)?;
        values.resize(2 * count, 0.0);
        texels.resize(4 * count, 0u8);
        stored.resize(2 * count, 0f32);
        let job = Job::new(&kernel).read(&values).write(&mut texels);
        run.process(job.through_texture(sheet.width))?;
        Job::new(&inverse).read(&texels).write(&mut stored).run()?;
        losses.add(packing, &values[..present], &stored);
        writer.append(&texels)?;
    }
    run.finish("texels")?;

    let Losses { worst, worst_at, clipped, nan } = losses;
    note!("{}x{} texels of {packing}", sheet.width, sheet.height);
    note!("worst error {worst:e}, at the value {worst_at:?}; {clipped} clipped, {nan} NaN");
    let lossy = CheckFailed("values were clipped or NaN, so --strict saved nothing");
    ensure!(!pack.strict || clipped + nan == 0, lossy);
    writer.commit()
}

#[derive(Default)]
struct Losses {
    /// Among the values in range.
    worst: f32,
    worst_at: f32,
    clipped: u64,
    nan: u64,
}

impl Losses {
    fn add(&mut self, packing: Packing, values: &[f32], stored: &[f32]) {
        let ranges = packing.formats().map(|format| format.range());
        for (index, (&value, &stored)) in values.iter().zip(stored).enumerate() {
            if !ranges[index % 2].contains(&value) {
                self.nan += u64::from(value.is_nan());
                self.clipped += u64::from(!value.is_nan() && stored != value);
            } else if (stored - value).abs() > self.worst {
                (self.worst, self.worst_at) = ((stored - value).abs(), value);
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
    let mut writer = Writer::create(&files.output, leading, Element::F32, vec![array])?;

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
