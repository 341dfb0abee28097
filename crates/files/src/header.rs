//! What the names of a table's columns say of its numbers.
//!
//! Names that differ only in an axis or an index are a family: `vx,vy`, `m00,m01` or `band1,band2`.
//! A header is held to the reading by position as far as it is understood.

use anyhow::{Result, bail, ensure};

/// Names of what is no component of a vector and no entry of a matrix.
const ASIDES: &[&str] = &[
    "date",
    "datetime",
    "frame",
    "id",
    "idx",
    "index",
    "label",
    "mass",
    "name",
    "no",
    "row",
    "sample",
    "seconds",
    "speed",
    "step",
    "t",
    "time",
    "timestamp",
    "weight",
];

/// A table's names, in the order that its columns are read.
#[derive(Clone, Debug)]
pub struct Header {
    /// As they are written.
    pub names: Vec<String>,
    /// Whether the user chose them, and so their order.
    pub is_chosen: bool,
}

#[derive(PartialEq)]
enum Meaning {
    Unknown,
    /// Each column's axis, or its part of a quaternion.
    Components(Vec<usize>),
    /// Each column's number.
    Sequence(Vec<usize>),
    /// Each column's row and column in a matrix, from zero.
    Entries(Vec<[usize; 2]>),
    /// They are not all of one kind.
    Mixed,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Entry,
    Axis,
    Number,
}

/// One way to read a name: as the text around a mark, and that mark's value.
struct Reading {
    around: (Mark, String, String),
    value: usize,
}

impl Header {
    /// The index of each of the `chosen` among `names`, by its name in any letter case. Where there
    /// are no names, the `width` columns are numbered from zero.
    ///
    /// # Errors
    /// If one is not there, or is there twice.
    pub fn find(chosen: &[String], names: Option<&[String]>, width: usize) -> Result<Vec<usize>> {
        let find = |name: &String| {
            let all = names.unwrap_or_default().iter().enumerate();
            let exact = Vec::from_iter(all.clone().filter(|(_, known)| *known == name));
            let loose = all.filter(|(_, known)| known.eq_ignore_ascii_case(name.trim()));
            let found = if exact.is_empty() { loose.collect() } else { exact };
            match (&found[..], name.trim().parse(), names) {
                ([(index, _)], ..) => Ok(*index),
                ([_, ..], ..) => {
                    bail!("`--columns` names {name:?}, and several columns are called that")
                }
                (_, Ok(index), _) if index < width => Ok(index),
                (.., Some(names)) => bail!("it has no column {name:?}, only {}", listed(names)),
                _ => bail!(
                    "it has no column {name:?}: its {width} columns have no names, so count them from 0"
                ),
            }
        };
        chosen.iter().map(find).collect()
    }

    /// Refuses names that are not those of a vector's components, in order.
    pub(super) fn check_vector(&self) -> Result<()> {
        match self.meaning() {
            _ if self.is_chosen => Ok(()),
            Meaning::Unknown => Ok(()),
            Meaning::Components(order) | Meaning::Sequence(order) if order.is_sorted() => Ok(()),
            _ => self.refuse("the components of one vector, in order"),
        }
    }

    /// The same for a vector, or for a quaternion of four `numbers`, which is often stored with w first.
    pub(crate) fn check_direction(&self, numbers: usize) -> Result<()> {
        if numbers == 3 {
            return self.check_vector();
        }
        let has_w = |name: &String| {
            name.to_lowercase().ends_with('w') || name.to_lowercase().starts_with('w')
        };
        let is_misplaced = !self.is_chosen
            && self.names.iter().take(3).any(has_w)
            && !self.names.iter().all(has_w);
        anyhow::ensure!(
            !is_misplaced,
            "a quaternion is x, y, z and then w: name its columns in that order with `--columns`"
        );
        Ok(())
    }

    /// Refuses names that show the columns to hold unlike things, which cannot share a range.
    pub(crate) fn check_alike(&self) -> Result<()> {
        if self.is_chosen || self.meaning() != Meaning::Mixed {
            return Ok(());
        }
        self.refuse("of one kind, and would share one range")
    }

    /// Refuses names that are not those of a matrix's columns, in order.
    pub(super) fn check_columns(&self) -> Result<()> {
        self.check_vector().or_else(|_| self.refuse("the columns of one matrix, in order"))
    }

    /// The rows and columns of a matrix, if they name all of its entries.
    pub(super) fn extent(&self) -> Option<[usize; 2]> {
        let Meaning::Entries(entries) = self.meaning() else { return None };
        let extent =
            [0, 1].map(|axis| entries.iter().map(|entry| entry[axis] + 1).max().unwrap_or(0));
        (extent[0] * extent[1] == entries.len()).then_some(extent)
    }

    /// Refuses names that are not those of a matrix's entries, row by row.
    pub(super) fn check_entries(&self, [rows, columns]: [usize; 2]) -> Result<()> {
        let what = format!("the entries of a {rows}x{columns} matrix, row by row");
        match self.meaning() {
            _ if self.is_chosen => Ok(()),
            Meaning::Unknown => Ok(()),
            Meaning::Sequence(order) if order.is_sorted() => Ok(()),
            Meaning::Entries(entries) if self.extent() == Some([rows, columns]) => {
                let mut sorted = Vec::from_iter(entries.iter().zip(&self.names));
                sorted.sort();
                let names = Vec::from_iter(sorted.into_iter().map(|(_, name)| name.as_str()));
                ensure!(
                    entries.is_sorted(),
                    "its columns {} are not {what}: put them in that order with `--columns {}`",
                    listed(&self.names),
                    names.join(",")
                );
                Ok(())
            }
            _ => self.refuse(&what),
        }
    }

    /// The order of a symmetric tensor's entries, if that is what they name.
    pub(super) fn tensor_order(&self) -> Option<sigmapack_gpu::TensorOrder> {
        let Meaning::Entries(entries) = self.meaning() else { return None };
        let axis = |at: usize| ["x", "y", "z"].get(at).copied().unwrap_or_default();
        let names = entries.iter().map(|&[row, column]| [axis(row), axis(column)].concat());
        Vec::from_iter(names).join(",").parse().ok()
    }

    /// Refuses names that are not those of a tensor in this `order`.
    pub(super) fn check_tensor(&self, order: sigmapack_gpu::TensorOrder) -> Result<()> {
        match (self.tensor_order(), self.meaning()) {
            (Some(own), _) if own != order => {
                bail!(
                    "its columns {} are in the order `--packed {own}`, and not {order}",
                    listed(&self.names)
                )
            }
            (Some(_), _) | (_, Meaning::Unknown) => Ok(()),
            (_, Meaning::Sequence(order)) if order.is_sorted() => Ok(()),
            _ if self.is_chosen => Ok(()),
            _ => self.refuse("the entries of one tensor"),
        }
    }

    fn refuse(&self, what: &str) -> Result<()> {
        bail!(
            "its columns {} are not {what}: name those to read with `--columns`",
            listed(&self.names)
        )
    }

    fn meaning(&self) -> Meaning {
        // Only a raster's rows are longer, and its columns are alike.
        const MOST_NAMES: usize = 64;
        if !(2..=MOST_NAMES).contains(&self.names.len()) {
            return Meaning::Unknown;
        }
        let bare = Vec::from_iter(self.names.iter().map(|name| bare(name)));
        let all = Vec::from_iter(bare.iter().map(|name| readings(name)));
        let family = |like: &Reading| {
            let member =
                |own: &Vec<Reading>| own.iter().find(|r| r.around == like.around).map(|r| r.value);
            Vec::from_iter(all.iter().filter_map(member))
        };
        let differ =
            |values: &[usize]| (1..values.len()).all(|at| !values[..at].contains(&values[at]));
        for first in &all[0] {
            let values = family(first);
            let is_run = values.windows(2).all(|pair| pair[1] == pair[0].wrapping_add(1));
            let is_quaternion =
                ["q", "quat", "rot", "rotation"].contains(&first.around.1.trim_end_matches('_'));
            match first.around.0 {
                _ if values.len() < all.len() || !differ(&values) => {}
                Mark::Entry if !is_run => {
                    let entries = values.iter().map(|value| [value / 10, value % 10]);
                    let base = entries.clone().flatten().min().unwrap_or(0);
                    return Meaning::Entries(
                        entries.map(|entry| entry.map(|at| at - base)).collect(),
                    );
                }
                Mark::Entry => {}
                Mark::Number if !is_quaternion => return Meaning::Sequence(values),
                Mark::Axis | Mark::Number => return Meaning::Components(values),
            }
        }
        let has_family =
            all.iter().flatten().map(family).any(|values| values.iter().any(|&v| v != values[0]));
        let mut words = bare.iter().flat_map(|name| name.split(|c: char| !c.is_alphanumeric()));
        if has_family || words.any(|word| ASIDES.contains(&word)) {
            Meaning::Mixed
        } else {
            Meaning::Unknown
        }
    }
}

/// In lower case, with no unit, and with nothing between its digits: `M[0][1] (m)` is `m01`.
fn bare(name: &str) -> String {
    let name = name.split(['(', ',']).next().unwrap_or(name).to_lowercase();
    let unit = name
        .match_indices('[')
        .find(|(at, _)| !name[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
    let name = name[..unit.map_or(name.len(), |(at, _)| at)].trim().replace(['[', ']'], "");
    let chars = Vec::from_iter(name.chars());
    let parts_digits = |at: usize| {
        let is_digit = |at: usize| chars.get(at).is_some_and(char::is_ascii_digit);
        "_. ".contains(chars[at]) && at > 0 && is_digit(at - 1) && is_digit(at + 1)
    };
    (0..chars.len()).filter(|&at| !parts_digits(at)).map(|at| chars[at]).collect()
}

/// Entries come first.
fn readings(name: &str) -> Vec<Reading> {
    const LONGEST_NAME: usize = 64;
    let bytes = if name.len() <= LONGEST_NAME { name.as_bytes() } else { &[] };
    let reading = |mark, start: usize, end: usize, value| Reading {
        around: (mark, name[..start].into(), name[end..].into()),
        value,
    };
    let place =
        |letters: &[u8], at: usize| letters.iter().position(|letter| Some(letter) == bytes.get(at));
    let mut all = Vec::new();
    for at in 0..bytes.len() {
        for (letters, is_digits) in [(&b"xyz"[..], false), (b"01234", true)] {
            let is_alone =
                !is_digits || bytes.iter().filter(|byte| byte.is_ascii_digit()).count() == 2;
            if let (Some(row), Some(column), true) =
                (place(letters, at), place(letters, at + 1), is_alone)
            {
                all.push(reading(Mark::Entry, at, at + 2, 10 * row + column));
            }
        }
    }
    for (at, letters) in (0..bytes.len()).flat_map(|at| [(at, &b"xyzw"[..]), (at, b"uvw")]) {
        if let Some(axis) = place(letters, at) {
            let mut own = reading(Mark::Axis, at, at + 1, axis);
            // Each set of letters is a family of its own.
            own.around.2.push(letters[0].into());
            all.push(own);
        }
    }
    if let Some(last) = bytes.iter().rposition(u8::is_ascii_digit) {
        let start =
            bytes[..last].iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |at| at + 1);
        all.extend(
            name[start..=last].parse().map(|value| reading(Mark::Number, start, last + 1, value)),
        );
    }
    all
}

fn listed(names: &[String]) -> String {
    const MOST_SHOWN: usize = 20;
    let rest = if names.len() > MOST_SHOWN { ",…" } else { "" };
    format!("{:?}", names[..names.len().min(MOST_SHOWN)].join(",") + rest)
}
