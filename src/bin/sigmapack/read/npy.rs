//! NumPy's .npy and .npz.

use std::fs::File;
use std::io::{Read, Seek};

use anyhow::{Context, Result, anyhow, bail, ensure};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use sigmapack::codec::Format;
use sigmapack_arrays::messages::show_shape;
use sigmapack_raster::count_values;

use super::fortran::to_c_order;
use super::{Input, spool};

/// NumPy refuses longer headers too.
const MOST_HEADER_BYTES: u64 = 10_000;

const STRUCTURED: &str = "it is a structured array: save one field, or use numpy.lib.recfunctions.structured_to_unstructured";

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Float,
    Signed,
    Unsigned,
    Mask,
}

/// How a file stores each value.
#[derive(Clone, Copy, PartialEq)]
pub struct Stored {
    pub number: Number,
    pub size: usize,
    pub big_endian: bool,
}

impl Stored {
    pub const fn native(number: Number, size: usize) -> Self {
        Self { number, size, big_endian: cfg!(target_endian = "big") }
    }

    fn of(dtype: &DType) -> Result<Self> {
        let DType::Plain(plain) = dtype else { bail!(STRUCTURED) };
        let (number, size) = match (plain.type_char(), plain.size_field() as usize) {
            (TypeChar::Float, size @ (2 | 4 | 8)) => (Number::Float, size),
            (TypeChar::Int, size @ (1 | 2 | 4 | 8)) => (Number::Signed, size),
            (TypeChar::Uint, size @ (1 | 2 | 4 | 8)) => (Number::Unsigned, size),
            (TypeChar::Bool, 1) => (Number::Mask, 1),
            (TypeChar::Float, _) => {
                bail!("it holds long doubles, which are not read: save it as float64")
            }
            _ => bail!(
                "it holds {}, but must hold float16, float32, float64 or integers",
                dtype.descr()
            ),
        };
        Ok(Self { number, size, big_endian: plain.endianness() == Endianness::Big })
    }

    pub fn decode(self, bytes: &[u8]) -> Vec<f64> {
        use Number::{Float, Mask, Signed, Unsigned};
        match (self.number, self.size) {
            (Mask, _) => self.each(bytes, |[byte]| u8::from(byte != 0).into()),
            (Float, 2) => self.each(bytes, |b| Format::F16.decode(u16::from_le_bytes(b)).into()),
            (Float, 4) => self.each(bytes, |b| f32::from_le_bytes(b).into()),
            (Float, _) => self.each(bytes, f64::from_le_bytes),
            (Signed, 1) => self.each(bytes, |b| i8::from_le_bytes(b).into()),
            (Signed, 2) => self.each(bytes, |b| i16::from_le_bytes(b).into()),
            (Signed, 4) => self.each(bytes, |b| i32::from_le_bytes(b).into()),
            (Signed, _) => self.each(bytes, |b| i64::from_le_bytes(b) as f64),
            (Unsigned, 1) => self.each(bytes, |b| u8::from_le_bytes(b).into()),
            (Unsigned, 2) => self.each(bytes, |b| u16::from_le_bytes(b).into()),
            (Unsigned, 4) => self.each(bytes, |b| u32::from_le_bytes(b).into()),
            (Unsigned, _) => self.each(bytes, |b| u64::from_le_bytes(b) as f64),
        }
    }

    fn each<const N: usize>(
        self,
        bytes: &[u8],
        little_endian: impl Fn([u8; N]) -> f64,
    ) -> Vec<f64> {
        let value = |mut value: [u8; N]| {
            if self.big_endian {
                value.reverse();
            }
            little_endian(value)
        };
        bytes.as_chunks().0.iter().copied().map(value).collect()
    }
}

pub fn read(mut file: File) -> Result<Input> {
    let bytes = header_bytes(&mut file).context("its header is damaged")?;
    let header = parse_header(&bytes)?;
    let stored = Stored::of(&header.dtype())?;
    let shape = header.shape().to_vec();
    let promised = count_values(&shape)? * stored.size as u64;
    let present = file.metadata()?.len() - file.stream_position()?;
    ensure!(
        promised <= present,
        "it is truncated: shape {} needs {promised} bytes of data, and it has {present}",
        show_shape(&shape)
    );
    ensure!(
        promised == present,
        "{} bytes follow its array. If they are more arrays, save each to its own file",
        present - promised
    );
    if header.order() == Order::C || promised == 0 {
        return Ok(Input::new(shape, stored, file));
    }
    let reordered = to_c_order(file, &shape, stored.size).context("cannot put it in C order")?;
    Ok(Input::new(shape, stored, reordered))
}

/// The parser would allocate whatever length a header claims.
fn header_bytes(file: &mut File) -> Result<Vec<u8>> {
    let mut start = [0; 12];
    file.read_exact(&mut start).context("the file ends inside it")?;
    let length = match start {
        [.., 1, _, low, high, _, _] => 10 + u64::from(u16::from_le_bytes([low, high])),
        [.., a, b, c, d] => 12 + u64::from(u32::from_le_bytes([a, b, c, d])),
    };
    ensure!(length <= MOST_HEADER_BYTES, "it claims to be {length} bytes long");
    let mut bytes = vec![0; length as usize];
    file.rewind()?;
    file.read_exact(&mut bytes).context("the file ends inside it")?;
    Ok(bytes)
}

/// Vets what the parser would trust: the nesting that it recurses through, and the numbers that it
/// multiplies. Names the sound headers that it cannot read.
fn parse_header(bytes: &[u8]) -> Result<NpyHeader> {
    let text = String::from_utf8_lossy(bytes.get(10..).unwrap_or_default());
    let descr = text.split_once("'descr':").map_or("", |(_, rest)| rest.trim_start());
    ensure!(!descr.starts_with('['), STRUCTURED);
    ensure!(text.matches(['(', '[', '{']).count() <= 4, "its header is damaged");
    let tuple = text.rsplit_once('(').map_or("", |(_, tuple)| tuple);
    let lengths = tuple.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    count_values(&lengths.map(|digits| digits.parse().unwrap_or(u64::MAX)).collect::<Vec<_>>())?;
    let remedy = "load it with NumPy and save it again";
    // The parser's own message quotes the header, over several lines.
    NpyHeader::from_reader(bytes).map_err(|error| match descr.as_bytes() {
        _ if tuple.contains("L,") || tuple.contains("L)") => {
            anyhow!("its shape is in Python 2's long integers, which are not read: {remedy}")
        }
        [b'\'', b'=' | b'a'..=b'z', ..] => {
            anyhow!("its type does not say which byte order it is in: {remedy}")
        }
        _ => anyhow!(
            "its header is damaged: {}",
            error.to_string().lines().next().unwrap_or_default()
        ),
    })
}

/// The named array of a .npz, or its only one, as a nameless .npy whose checksum is checked;
/// and whether the archive holds more.
pub fn extract(file: File, member: Option<&str>) -> Result<(File, bool)> {
    let mut archive = zip::ZipArchive::new(file).context("it is a damaged or truncated .npz")?;
    let files = archive.file_names().collect::<Result<Vec<_>, _>>()?;
    let names: Vec<_> = files.iter().filter_map(|file| file.strip_suffix(".npy")).collect();
    let name = match (member, &names[..]) {
        (_, []) => bail!(
            "it is a zip file with no .npy in it. Save a spreadsheet as CSV, and a tensor as a .npy"
        ),
        (None, [only]) => only,
        (None, _) => {
            bail!(
                "it holds the arrays {names:?}: choose one, as in FILE.npz:{}",
                names[0].escape_debug()
            )
        }
        (Some(name), _) if names.contains(&name) => name,
        (Some(name), _) => bail!("it has no array `{name}`, only {names:?}"),
    };
    let name = format!("{name}.npy");
    let holds_more = archive.len() > 1;
    Ok((spool(archive.by_name(&name)?)?, holds_more))
}
