//! The order in which a symmetric tensor's distinct entries are stored.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, ErrorKind, Result};

const AXES: [char; 3] = ['x', 'y', 'z'];

/// For a message to someone who must choose.
pub const USUAL_ORDERS: &str = "The usual orders are:
  xx,xy,xz,yy,yz,zz  3D Gaussian splatting, FSL
  xx,xy,yy,xz,yz,zz  dipy, NIfTI, ANTs
  xx,yy,zz,xy,xz,yz  MRtrix, Abaqus
  xx,yy,zz,yz,xz,xy  Voigt (halve the last three of an engineering strain first)
  xx,yy,zz,xy,yz,xz  ParaView
  xx,xy,yy or xx,yy,xy in 2D";

/// The order of the six numbers of a symmetric 3×3 matrix, or of the three of a 2×2 one.
///
/// It displays and parses as their names, such as `xx,xy,xz,yy,yz,zz`. Several orders are in use,
/// and a wrong one gives plausible nonsense, so there is no default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TensorOrder {
    /// Of the entry in each row and column.
    positions: [[u8; 3]; 3],
    size: u8,
}

impl TensorOrder {
    /// The matrix's rows, and columns: 2 or 3.
    pub fn size(self) -> usize {
        self.size.into()
    }

    /// How many numbers a tensor is stored as: 3 or 6.
    pub fn numbers(self) -> usize {
        self.size() * (self.size() + 1) / 2
    }

    #[doc(hidden)]
    pub fn position(self, row: usize, column: usize) -> usize {
        self.positions[row][column].into()
    }
}

impl FromStr for TensorOrder {
    type Err = Error;

    /// Commas or spaces part the names, and `yx` is `xy`.
    fn from_str(text: &str) -> Result<Self> {
        let refusal =
            |cause: String| ErrorKind::Argument.because(format!("{cause}. {USUAL_ORDERS}"));
        let lower = text.to_lowercase();
        let names: Vec<_> = lower.split([',', ' ']).filter(|name| !name.is_empty()).collect();
        let size = match names.len() {
            3 => 2,
            6 => 3,
            count => {
                return Err(refusal(format!(
                    "an order names 6 entries, or 3 in 2D, but {text:?} has {count}"
                )));
            }
        };
        let mut positions = [[None; 3]; 3];
        for (position, name) in (0..).zip(names) {
            let axes: Vec<_> =
                name.chars().map(|c| AXES[..size].iter().position(|&axis| axis == c)).collect();
            let [Some(row), Some(column)] = axes[..] else {
                return Err(refusal(format!("{name:?} is no entry of a {size}x{size} matrix")));
            };
            if positions[row][column].is_some() {
                return Err(refusal(format!("{text:?} names the entry {name} twice")));
            }
            (positions[row][column], positions[column][row]) = (Some(position), Some(position));
        }
        Ok(Self {
            positions: positions.map(|row| row.map(Option::unwrap_or_default)),
            size: size as u8,
        })
    }
}

impl fmt::Display for TensorOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names = vec![String::new(); self.numbers()];
        for (row, column) in
            (0..self.size()).flat_map(|column| (0..=column).map(move |row| (row, column)))
        {
            names[self.position(row, column)].extend([AXES[row], AXES[column]]);
        }
        f.pad(&names.join(","))
    }
}
