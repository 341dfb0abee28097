//! The vertices of a PLY file, as a table with a column for each property that is one number.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};

use anyhow::{Context, Result, ensure};
use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{
    ElementDef, Encoding, Property, PropertyAccess, PropertyAccessResult, PropertyType, ScalarType,
};
use sigmapack_arrays::header::Header;

use super::npy::{Number, Stored};
use super::{Input, Spool};
use crate::args::Columns;

struct Row(Vec<f64>);

impl PropertyAccess for Row {
    fn new() -> Self {
        Self(Vec::with_capacity(16))
    }

    fn set_property(&mut self, _: &str, property: Property) -> PropertyAccessResult {
        self.0.push(match property {
            Property::Char(number) => number.into(),
            Property::UChar(number) => number.into(),
            Property::Short(number) => number.into(),
            Property::UShort(number) => number.into(),
            Property::Int(number) => number.into(),
            Property::UInt(number) => number.into(),
            Property::Float(number) => number.into(),
            Property::Double(number) => number,
            _ => return PropertyAccessResult::Ignored,
        });
        PropertyAccessResult::Set
    }
}

pub fn read(file: File, choice: &Columns) -> Result<Input> {
    let (parser, mut reader) =
        (Parser::<Row>::new(), Reader::new(BufReader::with_capacity(1 << 16, file)));
    let header = parser.read_header(&mut reader).context("its PLY header is damaged")?;
    let vertices = header.elements.get("vertex").context("it is a PLY file with no vertices")?;
    let scalars = vertices.properties.values().filter_map(|property| match &property.data_type {
        PropertyType::Scalar(kind) => Some((property.name.clone(), *kind == ScalarType::Float)),
        PropertyType::List(..) => None,
    });
    let (names, are_singles): (Vec<_>, Vec<_>) = scalars.unzip();
    ensure!(!names.is_empty(), "its vertices have no numbers");
    let axes = Vec::from_iter(
        ["x", "y", "z"].map(String::from).into_iter().filter(|axis| names.contains(axis)),
    );
    let chosen =
        if choice.columns.is_empty() && choice.are_points { &axes } else { &choice.columns };
    let columns = if chosen.is_empty() {
        (0..names.len()).collect()
    } else {
        Header::find(chosen, Some(&names), names.len())?
    };
    let is_single = columns.iter().all(|&at| are_singles[at]);

    let (mut source, mut line, mut values) = (reader.into_inner(), String::new(), Spool::default());
    let mut next = |element: &ElementDef, index: usize| {
        let row = match header.encoding {
            Encoding::Ascii => {
                line.clear();
                while line.trim().is_empty() {
                    ensure!(
                        source.read_line(&mut line)? > 0,
                        "it ends after {index} of the {} rows of `{}`",
                        element.count,
                        element.name
                    );
                }
                parser.read_ascii_element(line.trim(), element)
            }
            Encoding::BinaryBigEndian => parser.read_big_endian_element(&mut source, element),
            Encoding::BinaryLittleEndian => parser.read_little_endian_element(&mut source, element),
        };
        row.with_context(|| {
            format!("{} {index} (counting from 0) is damaged or cut short", element.name)
        })
    };
    for earlier in header
        .elements
        .values()
        .take_while(|it| it.name != "vertex")
        .filter(|it| !it.properties.is_empty())
    {
        (0..earlier.count).try_for_each(|index| next(earlier, index).map(drop))?;
    }
    for index in 0..vertices.count {
        let Row(row) = next(vertices, index)?;
        for number in columns.iter().map(|&at| row[at]) {
            match is_single {
                true => values.write_all(&(number as f32).to_ne_bytes())?,
                false => values.write_all(&number.to_ne_bytes())?,
            }
        }
    }
    let stored = Stored::native(Number::Float, if is_single { 4 } else { 8 });
    let mut input =
        Input::new(vec![vertices.count as u64, columns.len() as u64], stored, values.finish()?);
    input.outline.header = Some(Header {
        names: columns.iter().map(|&at| names[at].clone()).collect(),
        is_chosen: !chosen.is_empty(),
    });
    input.origin.holds_more = true;
    Ok(input)
}
