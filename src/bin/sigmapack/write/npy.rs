//! The header of a .npy. The data that follows it is the array's own bytes.

use super::Element;
use crate::read::show_shape;

const MAGIC_AND_VERSION: &[u8] = b"\x93NUMPY\x01\x00";
const ALIGNMENT: usize = 64;

pub struct Layout {
    pub header: Vec<u8>,
    /// Of the whole file.
    pub bytes: u64,
}

impl Layout {
    pub fn new(element: Element, shape: &[u64]) -> Self {
        let order = if cfg!(target_endian = "big") { '>' } else { '<' };
        let (letter, size) = match element {
            Element::F32 => ('f', 4),
            Element::I16 => ('i', 2),
        };
        let text = format!(
            "{{'descr': '{order}{letter}{size}', 'fortran_order': False, 'shape': {}, }}",
            show_shape(shape)
        );
        let preamble = MAGIC_AND_VERSION.len() + size_of::<u16>();
        let width = (preamble + text.len() + 1).next_multiple_of(ALIGNMENT) - preamble - 1;
        let text = format!("{text:width$}\n");
        let header =
            [MAGIC_AND_VERSION, &(text.len() as u16).to_le_bytes(), text.as_bytes()].concat();
        Self { bytes: header.len() as u64 + size * shape.iter().product::<u64>(), header }
    }
}
