//! Finds the items in an array, and refuses a shape that can be read in two ways.

use std::str::FromStr;

use anyhow::{Result, bail, ensure};

use super::header::Header;
use super::messages::show_shape;
use sigmapack_gpu::kernel::order::{TensorOrder, USUAL_ORDERS};

/// A longer last dimension is the width of a field, and no list of quantities.
pub const MOST_COMPONENTS: usize = 16;

/// How many quantities take turns along the last dimension of an array.
pub fn components(shape: &[u64]) -> usize {
    match *shape {
        [.., 2] => 2,
        [_, .., last] if (3..=MOST_COMPONENTS as u64).contains(&last) => last as usize,
        _ => 1,
    }
}

/// All that is known of an input before its numbers are read.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Its dimensions.
    pub shape: Vec<u64>,
    /// The names of its last dimension.
    pub header: Option<Header>,
    /// If its rows fall into groups of one height, such as blank lines make: that height.
    pub group_rows: Option<u64>,
}

/// A matrix's rows and columns. It parses as `3x4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent(pub [usize; 2]);

impl FromStr for Extent {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().to_lowercase().replace('×', "x");
        match TRANSFORMS.iter().find(|[rows, columns]| text == format!("{rows}x{columns}")) {
            Some(&extent) => Ok(Self(extent)),
            None => bail!("a shape is 2x2, 3x3, 2x3, 3x4 or 4x4, and not {text:?}"),
        }
    }
}

const SQUARES: &[[usize; 2]] = &[[3, 3], [2, 2]];
const TRANSFORMS: &[[usize; 2]] = &[[4, 4], [3, 4], [3, 3], [2, 3], [2, 2]];

/// What an operation takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reads {
    /// 2×2 or 3×3.
    Squares,
    /// The same, or packed in this order.
    Symmetric(Option<TensorOrder>),
    /// Up to 4×4.
    Transforms,
    /// A number for each column of a square.
    Values,
}

/// The matrices of an array.
#[derive(Clone, Debug)]
pub struct Items {
    /// The dimensions that count them.
    pub leading: Vec<u64>,
    /// The rows and columns of each.
    pub extent: [usize; 2],
    /// Those that are stored of each.
    pub numbers: usize,
    /// Whether each is one row of the array.
    pub is_row: bool,
}

impl Outline {
    /// The dimensions that count its vectors, and their size.
    ///
    /// # Errors
    /// If it holds no vectors, or its header says that it holds something else.
    pub fn vectors(&self) -> Result<(Vec<u64>, usize)> {
        let [leading @ .., size @ (2 | 3)] = &self.shape[..] else {
            let remedy = if self.shape.last() > Some(&3) {
                ": choose among them with `--columns`"
            } else {
                ""
            };
            bail!(
                "it has shape {}, but vectors are rows of 2 or 3 numbers{remedy}",
                show_shape(&self.shape)
            );
        };
        self.header.iter().try_for_each(Header::check_vector)?;
        Ok((leading.into(), *size as usize))
    }

    /// Its matrices, which have the `named` extent if there is one. Unless that or the header says so,
    /// a row is one matrix only if `takes_rows`.
    ///
    /// # Errors
    /// If it holds none, if it can be read in two ways, or if its header says otherwise.
    pub fn matrices(&self, reads: Reads, named: Option<Extent>, takes_rows: bool) -> Result<Items> {
        let known = if reads == Reads::Transforms { TRANSFORMS } else { SQUARES };
        if let Some(Extent([rows, columns])) = named.filter(|named| !known.contains(&named.0)) {
            bail!("only `decompose` takes {rows}x{columns} matrices: the others take 2x2 and 3x3");
        }
        let in_header = self.header.as_ref().and_then(Header::tensor_order);
        match (reads, in_header) {
            (Reads::Values, _) => {
                let (leading, size) = self.vectors()?;
                return Ok(Items { leading, extent: [size; 2], numbers: size, is_row: true });
            }
            (Reads::Symmetric(Some(order)), _) => return self.tensors(order, named),
            (Reads::Symmetric(None), Some(order)) => {
                bail!(
                    "its columns name a symmetric tensor on each row: read those with `--packed {order}`"
                )
            }
            _ => {}
        }
        let in_header = self.header.as_ref().and_then(Header::extent).filter(|e| known.contains(e));
        let items = match named.map(|named| named.0).or(in_header) {
            Some(extent) => self.of_extent(extent)?,
            None => self.guess(reads, known, takes_rows)?,
        };
        match &self.header {
            Some(header) if items.is_row => header.check_entries(items.extent)?,
            Some(header) => header.check_vector()?,
            None => {}
        }
        Ok(items)
    }

    fn of_extent(&self, extent: [usize; 2]) -> Result<Items> {
        let [rows, columns] = extent.map(|length| length as u64);
        let (leading, is_row) = match self.shape[..] {
            [ref leading @ .., r, c] if [r, c] == [rows, columns] => (leading.into(), false),
            [ref leading @ .., numbers] if numbers == rows * columns => (leading.into(), true),
            [r, c] if c == columns && r % rows == 0 => (vec![r / rows], false),
            _ => bail!(
                "it has shape {}, which holds no {rows}x{columns} matrices",
                show_shape(&self.shape)
            ),
        };
        Ok(Items { leading, extent, numbers: extent[0] * extent[1], is_row })
    }

    fn guess(&self, reads: Reads, known: &[[usize; 2]], takes_rows: bool) -> Result<Items> {
        let (shape, width) =
            (show_shape(&self.shape), self.shape.last().map_or(0, |&n| n as usize));
        let height = self.shape.iter().rev().nth(1).map(|&n| n as usize);
        if let Some(&extent) =
            known.iter().find(|extent| Some(extent[0]) == height && extent[1] == width)
        {
            return self.of_extent(extent);
        }
        let is_transforms = reads == Reads::Transforms;
        let row = known.iter().find(|[rows, columns]| rows * columns == width);
        let stacked = known.iter().find(|e| self.group_rows == Some(e[0] as u64) && e[1] == width);
        match (row, stacked) {
            (_, Some([rows, columns])) => bail!(
                "its rows come in groups of {rows}. If each group is a matrix, name that with `--shape {rows}x{columns}`"
            ),
            (Some(&extent @ [rows, columns]), _) => {
                let mut heights =
                    height.into_iter().chain(self.group_rows.map(|rows| rows as usize));
                let larger = heights.find(|&height| height == width || [height, width] == [3, 4]);
                let remedy = format!(
                    "If each row is one {rows}x{columns} matrix, name that with `--shape {rows}x{columns}`"
                );
                if let Some(height) = larger {
                    let other = if width == 4 { ", and only `decompose` takes those" } else { "" };
                    bail!(
                        "it has shape {shape}, which could be {height}x{width} matrices{other}. {remedy}"
                    );
                }
                // Such rows are as often a quaternion, a tensor, or a transform by columns.
                let is_doubtful = is_transforms && rows == 2;
                ensure!(takes_rows && !is_doubtful, "it has shape {shape}. {remedy}");
                self.of_extent(extent)
            }
            _ if reads == Reads::Symmetric(None) && matches!(width, 3 | 6) => bail!(
                "it has rows of {width} numbers. If each is a symmetric tensor, name their order with \
                 `--packed`, since a wrong one gives plausible nonsense. {USUAL_ORDERS}"
            ),
            _ if is_transforms => bail!(
                "it has shape {shape}, but must be (..., 4, 4), (..., 3, 4), (..., 3, 3) or (..., 2, 3), or have one \
                 of those on each row{}",
                if matches!(self.shape[..], [.., 4, 3] | [.., 3, 2]) {
                    ". If the translation is its last row, it is transposed"
                } else {
                    ""
                }
            ),
            _ => bail!(
                "it has shape {shape}, but must be (..., 3, 3) or (..., 2, 2), or have one of those on each row"
            ),
        }
    }

    fn tensors(&self, order: TensorOrder, named: Option<Extent>) -> Result<Items> {
        let (size, numbers) = (order.size(), order.size() * (order.size() + 1) / 2);
        ensure!(
            named.is_none_or(|named| named.0 == [size; 2]),
            "`--packed {order}` is for {size}x{size} tensors"
        );
        let Some((_, leading)) =
            self.shape.split_last().filter(|(last, _)| **last == numbers as u64)
        else {
            bail!(
                "it has shape {}, but `--packed {order}` needs rows of {numbers}",
                show_shape(&self.shape)
            );
        };
        self.header.iter().try_for_each(|header| header.check_tensor(order))?;
        Ok(Items { leading: leading.into(), extent: [size; 2], numbers, is_row: true })
    }
}
