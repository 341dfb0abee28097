//! What the names of a table's columns say of its numbers.
//!
//! Strip what the names share. If axis letters or indices remain, they must be in the order that is
//! read. A time or an id is no coordinate. Any other header is read by position.

use anyhow::{Result, bail, ensure};
use sigmapack_gpu::TensorOrder;

/// Words for what is no coordinate, and no entry of a matrix.
const ASIDES: &str = "date datetime frame id idx index label mass name no row sample seconds speed step t time timestamp weight";

/// Each in the order that is read.
const AXES: [&str; 3] = ["xyzw", "uvw", "ijkw"];

/// Only a raster's rows are longer, and its columns are alike.
const MOST_NAMES: usize = 64;

/// A table's names, in the order that its columns are read.
#[derive(Clone, Debug)]
pub struct Header {
    /// As they are written.
    pub names: Vec<String>,
    /// Whether the user chose them, and so their order.
    pub is_chosen: bool,
}

/// The most names that differ in nothing but axis letters and indices, such as `vx,vy` or `m00,m01`.
#[derive(Default)]
struct Family {
    /// Each one's column, and the rank of each mark in which they differ.
    members: Vec<(usize, Vec<usize>)>,
    has_axes: bool,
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
                ([_, ..], ..) => bail!("`--columns` names {name:?}, and several are called that"),
                (_, Ok(index), _) if index < width => Ok(index),
                (.., Some(names)) => bail!("it has no column {name:?}, only {}", listed(names)),
                _ => bail!("it has no column {name:?}: its {width} have no names, so count from 0"),
            }
        };
        chosen.iter().map(find).collect()
    }

    /// Refuses another table's names, if they are these in another order.
    pub fn check_matches(&self, other: &Self) -> Result<()> {
        let [own, theirs] = [self, other].map(|it| Vec::from_iter(it.names.iter().map(tokens)));
        ensure!(
            own == theirs
                || own.len() > MOST_NAMES
                || !own.iter().all(|name| theirs.contains(name)),
            "its columns {} are in another order than {}: read both in one with `--columns {}`",
            listed(&other.names),
            listed(&self.names),
            self.names.join(",")
        );
        Ok(())
    }

    /// Refuses names that are not those of the parts of one vector or quaternion, in order.
    pub fn check_vector(&self) -> Result<()> {
        let Family { members, has_axes } = self.family();
        let is_first =
            !has_axes || members.iter().enumerate().all(|(at, (column, _))| at == *column);
        let what = match self.names.len() {
            4 => "x, y, z and then w, or with `--scalar-first`, w and then x, y, z",
            _ => "the components of one vector, in order",
        };
        self.require(is_first && members.is_sorted_by_key(|(_, ranks)| ranks), what)
    }

    /// As `check_vector`. Where w `is_first`, letters must say so, and numbers are taken in their order.
    pub fn check_quaternion(&self, is_first: bool) -> Result<()> {
        let is_numbered = self.names.iter().any(|name| name.ends_with('3'));
        if !is_first || is_numbered {
            return self.check_vector();
        }
        let mut turned = self.clone();
        turned.names.rotate_left(self.names.len().min(1));
        self.require(turned.check_vector().is_ok(), "w and then x, y, z, as `--scalar-first` says")
    }

    /// Refuses names that show the columns to hold unlike things, which cannot share a range.
    pub fn check_alike(&self) -> Result<()> {
        self.require(true, "of one kind, and would share one range")
    }

    /// The rows and columns of a matrix, if they name all of its entries.
    pub(crate) fn extent(&self) -> Option<[usize; 2]> {
        let entries = self.entries()?;
        let extent = [0, 1].map(|axis| entries.iter().fold(0, |most, at| most.max(at[axis] + 1)));
        (extent[0] * extent[1] == entries.len()).then_some(extent)
    }

    /// Refuses names that are not those of a matrix's entries, row by row.
    pub fn check_entries(&self, [rows, columns]: [usize; 2]) -> Result<()> {
        let what = format!("the entries of a {rows}x{columns} matrix, row by row");
        let Family { mut members, has_axes } = self.family();
        let is_whole_or_a_row = members.len() == self.names.len() || members.len() <= columns;
        let is_in_place = members.iter().enumerate().all(|(at, (column, ranks))| match ranks[..] {
            [row, own] => row * columns + own == *column && own < columns,
            _ => !has_axes && is_whole_or_a_row && ranks[..] == [at],
        });
        members.sort_by_key(|(_, ranks)| ranks.clone());
        ensure!(
            is_in_place || self.is_chosen || self.extent() != Some([rows, columns]),
            "its columns {} are not {what}: put them in that order with `--columns {}`",
            listed(&self.names),
            Vec::from_iter(members.iter().map(|(column, _)| &*self.names[*column])).join(",")
        );
        self.require(is_in_place, &what)
    }

    /// The order of a symmetric tensor's entries, if that is what they name.
    pub(crate) fn tensor_order(&self) -> Option<TensorOrder> {
        let axis = |at: usize| AXES[0].get(at..=at).unwrap_or_default();
        let names = self.entries()?.into_iter().map(|entry| entry.map(axis).concat());
        Vec::from_iter(names).join(",").parse().ok()
    }

    /// Refuses names that are not those of a tensor in this `order`.
    pub(crate) fn check_tensor(&self, order: TensorOrder) -> Result<()> {
        let Some(own) = self.tensor_order() else {
            let Family { members, has_axes } = self.family();
            let is_counted = members.iter().enumerate().all(|(at, (_, ranks))| ranks[..] == [at]);
            return self.require(is_counted && !has_axes, "the entries of one tensor");
        };
        let names = listed(&self.names);
        ensure!(
            own == order,
            "its columns {names} are in the order `--packed {own}`, and not {order}"
        );
        Ok(())
    }

    fn require(&self, is_in_order: bool, what: &str) -> Result<()> {
        let names = if self.names.len() <= MOST_NAMES { &self.names[..] } else { &[] };
        let is_aside = |aside| {
            let count = names.iter().filter(|name| words(name).contains(&aside)).count();
            0 < count && count < names.len()
        };
        ensure!(
            self.is_chosen || (is_in_order && !ASIDES.split(' ').map(String::from).any(is_aside)),
            "its columns {} are not {what}: name those to read with `--columns`",
            listed(&self.names)
        );
        Ok(())
    }

    /// The row and the column that each name gives, if all give one.
    fn entries(&self) -> Option<Vec<[usize; 2]>> {
        let members = Some(self.family().members).filter(|all| all.len() == self.names.len())?;
        members.into_iter().map(|(_, ranks)| ranks.try_into().ok()).collect()
    }

    fn family(&self) -> Family {
        let names = if self.names.len() <= MOST_NAMES { &self.names[..] } else { &[] };
        let all = Vec::from_iter(names.iter().map(tokens));
        let like = |one: &Vec<String>| {
            let is_alike = |other: &Vec<String>| {
                one.len() == other.len() && one.iter().zip(other).all(|(a, b)| are_alike(a, b))
            };
            Vec::from_iter((0..all.len()).filter(|&at| is_alike(&all[at])))
        };
        let columns = all.iter().rev().map(like).max_by_key(Vec::len).unwrap_or_default();
        let Some(first) = columns.first().map(|&at| &all[at]) else { return Family::default() };
        let varying =
            (0..first.len()).filter(|&at| columns.iter().any(|&c| all[c][at] != first[at]));
        let (mut marks, mut has_axes) = (Vec::new(), false);
        for at in varying.clone() {
            let values = Vec::from_iter(columns.iter().map(|&column| value(&all[column][at])));
            let is_a_run = values.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]));
            let has_two_digits = columns.iter().all(|&column| all[column][at].len() == 2);
            let is_quaternion = ["q", "quat", "rot", "rotation"].contains(&&*first[..at].concat());
            has_axes |= !is_number(&first[at]) || (is_quaternion && columns.len() == 4);
            if has_two_digits && !is_a_run && varying.clone().count() == 1 {
                marks.push(values.iter().map(|value| value / 10).collect());
                marks.push(values.iter().map(|value| value % 10).collect());
            } else {
                marks.push(values);
            }
        }
        let rank = |values: &Vec<u64>, at: usize| {
            (0..values.len())
                .filter(|&i| values[i] < values[at] && !values[..i].contains(&values[i]))
                .count()
        };
        let member = |(at, column)| (column, marks.iter().map(|values| rank(values, at)).collect());
        let columns = columns.into_iter().filter(|_| !marks.is_empty());
        Family { members: columns.enumerate().map(member).collect(), has_axes }
    }
}

/// Each letter in lower case, and each run of digits: `F[1,2]` is `f`, `1` and `2`.
fn tokens(name: impl AsRef<str>) -> Vec<String> {
    const MOST_TOKENS: usize = 256;
    let chars =
        Vec::from_iter(name.as_ref().chars().take(MOST_TOKENS).flat_map(char::to_lowercase));
    let runs = chars.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

/// In lower case, and with no unit: `pointID (m)` is `point` and `id`.
fn words(name: &str) -> Vec<String> {
    let chars = Vec::from_iter(name.chars().take_while(|c| !"([".contains(*c)));
    let is_joined = |a: &char, b: &char| {
        a.is_alphanumeric() && b.is_alphanumeric() && !(a.is_lowercase() && b.is_uppercase())
    };
    chars.chunk_by(is_joined).map(|word| String::from_iter(word).to_lowercase()).collect()
}

fn is_number(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_digit())
}

fn are_alike(a: &str, b: &str) -> bool {
    a == b
        || (is_number(a) && is_number(b))
        || AXES.iter().any(|it| it.contains(a) && it.contains(b))
}

/// Of an index or an axis.
fn value(mark: &str) -> u64 {
    let axis = AXES.iter().find_map(|letters| letters.find(mark));
    axis.map_or_else(|| mark.parse().unwrap_or(u64::MAX), |at| at as u64)
}

fn listed(names: &[String]) -> String {
    const MOST_SHOWN: usize = 20;
    let rest = if names.len() > MOST_SHOWN { ",…" } else { "" };
    format!("{:?}", names[..names.len().min(MOST_SHOWN)].join(",") + rest)
}
