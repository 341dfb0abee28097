//! The sets that indices and lengths select from a row of points.

use anyhow::{Result, bail, ensure};
use sigmapack_gpu::points::equal_sets;

use super::MOST_EMPTY_SETS;
use crate::messages::show_shape;

/// It stands for -1, with which FAISS pads a list of neighbours. SciPy pads with the number of points.
const PADDING: u32 = u32::MAX;

#[derive(Default)]
pub struct Selection {
    /// With their shape, whose last dimension is a set.
    pub indices: Option<(Vec<u32>, Vec<u64>)>,
    /// Those of sets that follow each other in the indices, or else in the points.
    pub lengths: Option<Vec<u32>>,
}

/// The dimensions that count the sets, the start and the length of each, and any indices.
type Settled = (Vec<u64>, Vec<[u32; 2]>, Option<Vec<u32>>);

impl Selection {
    pub(super) fn settle(self, points: u32, may_be_padded: bool) -> Result<Settled> {
        let (mut indices, shape) = self
            .indices
            .map_or((None, vec![points.into()]), |(indices, shape)| (Some(indices), shape));
        let Ok(total) = u32::try_from(shape.iter().product::<u64>()) else {
            bail!("there are 2^32 indices or more: split them");
        };
        let (leading, mut sets) = match (self.lengths, &shape[..]) {
            (Some(lengths), _) => {
                ensure!(!lengths.contains(&PADDING), "a length is -1, and none may be negative");
                let sum: u64 = lengths.iter().map(|&length| u64::from(length)).sum();
                ensure!(
                    sum == u64::from(total),
                    "the lengths add up to {sum}, but the sets have {total} members"
                );
                let mut end = 0;
                let range = |&length: &u32| {
                    end += length;
                    [end - length, length]
                };
                (vec![lengths.len() as u64], lengths.iter().map(range).collect())
            }
            (None, [leading @ .., length]) => {
                let count = leading.iter().product::<u64>();
                ensure!(
                    *length > 0 || count <= MOST_EMPTY_SETS,
                    "shape {} is {count} sets with no points, which is past the limit of 2^20",
                    show_shape(&shape)
                );
                (leading.into(), equal_sets(count as u32, *length as u32))
            }
            (None, []) => bail!("the indices are one number, but must have shape (..., k)"),
        };
        if let Some(indices) = indices.as_mut().filter(|all| all.iter().max() >= Some(&points)) {
            for (set, [start, length]) in sets.iter_mut().enumerate() {
                let members = &mut indices[*start as usize..][..*length as usize];
                let is_padding =
                    |index: &&mut u32| may_be_padded && [points, PADDING].contains(index);
                *length -=
                    members.iter_mut().rev().take_while(is_padding).map(|index| *index = 0).count()
                        as u32;
                match members[..*length as usize].iter().max() {
                    Some(&PADDING) => bail!(
                        "set {set} holds -1, and indices count from 0. Only the end of a list of neighbours may be padded"
                    ),
                    Some(index) if *index >= points => {
                        bail!("set {set} has the index {index}, but there are {points} points")
                    }
                    _ => {}
                }
            }
        }
        Ok((leading, sets, indices))
    }
}

/// Indices or lengths, which a message calls `name`.
pub fn whole_numbers(name: &str, numbers: impl Iterator<Item = f64> + Clone) -> Result<Vec<u32>> {
    let is_whole =
        |number: &f64| *number == -1.0 || f64::from((*number as u32).min(PADDING - 1)) == *number;
    if let Some(bad) = numbers.clone().find(|number| !is_whole(number)) {
        bail!(
            "{name} holds {bad}, and must hold whole numbers from 0. Sets of unequal lengths need `--lengths`"
        );
    }
    Ok(numbers.map(|number| number as i64 as u32).collect())
}
