//! Finds the matrices in an array.

use anyhow::{Result, bail};
use sigmapack::TensorOrder;
use sigmapack::internal::USUAL_ORDERS;

use crate::read::{Input, Items, show_shape};

/// What a command takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Reads {
    Squares,
    /// From the lower triangle, or packed in this order.
    Symmetric(Option<TensorOrder>),
    Transforms,
}

impl Reads {
    /// The input's leading dimensions, and what follows them.
    pub fn find(self, input: &Input) -> Result<(Vec<u64>, Items)> {
        let (leading, extent) = match self {
            Self::Symmetric(Some(order)) => tensors(input, order)?,
            Self::Transforms => transforms(input)?,
            Self::Squares | Self::Symmetric(None) => squares(input, self != Self::Squares)?,
        };
        let ([rows, columns], is_lower_only) = (extent, self == Self::Symmetric(None));
        let numbers = if let Self::Symmetric(Some(_)) = self {
            rows * (rows + 1) / 2
        } else {
            rows * columns
        };
        Ok((leading.into(), Items { extent, numbers, is_lower_only }))
    }
}

fn squares(input: &Input, is_symmetric: bool) -> Result<(&[u64], [usize; 2])> {
    let (name, shape) = (&input.name, show_shape(&input.shape));
    match &input.shape[..] {
        [leading @ .., 3, 3] => Ok((leading, [3; 2])),
        [leading @ .., 2, 2] => Ok((leading, [2; 2])),
        [_, .., 3 | 4, 4] | [_, .., 9, 9] => bail!(
            "{name} has shape {shape}, which could be matrices larger than 3x3. `sigmapack decompose` \
             takes transforms. If each row is one small matrix, reshape it to (..., 2, 2) or (..., 3, 3)"
        ),
        [leading @ .., entries @ (4 | 9)] => {
            let size = entries.isqrt() as usize;
            note!("note: each row of {entries} is read as a {size}x{size} matrix, row by row");
            if let [rows @ (3 | 4), 4] = input.shape[..] {
                note!(
                    "warning: these {rows} rows of 4 are taken for {rows} 2x2 matrices. If they are one \
                     {rows}x4 transform, use `sigmapack decompose`"
                );
            }
            Ok((leading, [size; 2]))
        }
        [.., numbers @ (3 | 6)] if is_symmetric => bail!(
            "{name} has rows of {numbers} numbers. If each is a symmetric tensor, name their order with \
             --packed, since a wrong one gives plausible nonsense. {USUAL_ORDERS}"
        ),
        _ => bail!(
            "{name} has shape {shape}, but must be (..., 3, 3), (..., 2, 2), or rows of 9 or 4"
        ),
    }
}

fn tensors(input: &Input, order: TensorOrder) -> Result<(&[u64], [usize; 2])> {
    let numbers = order.size() * (order.size() + 1) / 2;
    match &input.shape[..] {
        [leading @ .., last] if *last == numbers as u64 => Ok((leading, [order.size(); 2])),
        shape => bail!(
            "{} has shape {}, but --packed {order} needs rows of {numbers}",
            input.name,
            show_shape(shape)
        ),
    }
}

fn transforms(input: &Input) -> Result<(&[u64], [usize; 2])> {
    match &input.shape[..] {
        [leading @ .., 4, 4] => Ok((leading, [4, 4])),
        [leading @ .., 3, columns @ (3 | 4)] => Ok((leading, [3, *columns as usize])),
        [leading @ .., entries @ (9 | 12 | 16)] => {
            let rows = entries.isqrt() as usize;
            let columns = *entries as usize / rows;
            note!("note: each row of {entries} is read as a {rows}x{columns} matrix, row by row");
            Ok((leading, [rows, columns]))
        }
        shape => bail!(
            "{} has shape {}, but must be (..., 4, 4), (..., 3, 4), (..., 3, 3), or rows of 16, 12 or 9{}",
            input.name,
            show_shape(shape),
            if shape.ends_with(&[4, 3]) {
                ". If the translation is its last row, it is transposed"
            } else {
                ""
            }
        ),
    }
}
