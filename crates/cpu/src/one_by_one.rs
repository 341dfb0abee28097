//! A job of so few matrices that setting up the loop would cost more than they do.

use sigmapack_gpu::kernel::call::Call;
use sigmapack_gpu::linalg::{Layout, MatrixCall, Method};
use sigmapack_gpu::{Kernel, Scalar};

use crate::linalg;
use crate::slices::{Holds, Slice};

const MOST_ITEMS: usize = 6;
const MOST_NUMBERS: usize = 32;

/// Takes them one at a time, with the same results. Unless they are packed `f32`, in a slice for each
/// port, it does nothing and returns false.
pub(crate) fn run(kernel: &Kernel, slices: &mut [Slice<'_>]) -> bool {
    let (Call::Matrix(call @ MatrixCall { options, .. }), Some(first)) =
        (kernel.call(), slices.first())
    else {
        return false;
    };
    let (count, signature) =
        (first.bytes.get().len() / kernel.placements[0].stride, kernel.signature());
    let fits = |(port, slice): (usize, &Slice<'_>)| {
        let placement = &kernel.placements[port];
        matches!(
            (&slice.holds, signature.is_output(port)),
            (Holds::NextInput, false) | (Holds::NextOutput, true)
        ) && placement.is_preset
            && slice.bytes.get().len() == count * placement.stride
            && placement.stride.is_multiple_of(slice.element.bytes)
            && slice.element.suits(Scalar::F32)
    };
    let is_plain = matches!(
        options.layout,
        Layout::Mat2 | Layout::Mat3 | Layout::Mat2RowMajor | Layout::Mat3RowMajor
    );
    let bytes: usize = kernel.placements.iter().map(|placement| placement.stride).sum();
    if count > MOST_ITEMS
        || !is_plain
        || options.method == Method::Jacobi
        || bytes > 4 * MOST_NUMBERS
        || slices.len() != kernel.placements.len()
        || !slices.iter().enumerate().all(fits)
    {
        return false;
    }
    let inputs = signature.inputs().len();
    for item in 0..count {
        let (mut numbers, mut at) = ([0f32; MOST_NUMBERS], 0);
        for (port, (slice, placement)) in slices.iter_mut().zip(&kernel.placements).enumerate() {
            if port == inputs {
                let (given, results) = numbers[..bytes / 4].split_at_mut(at / 4);
                linalg::run_on_one(call, given, results);
            }
            let (size, own) = (placement.stride, bytemuck::bytes_of_mut(&mut numbers));
            let own = &mut own[at..at + size];
            match (port < inputs, placement.is_row_major()) {
                (true, false) => own.copy_from_slice(&slice.bytes.get()[item * size..][..size]),
                (false, false) => slice.bytes.get_mut()[item * size..][..size].copy_from_slice(own),
                (true, true) => transpose(
                    &slice.bytes.get()[item * size..][..size],
                    own,
                    placement.port.shape()[0],
                ),
                (false, true) => transpose(
                    own,
                    &mut slice.bytes.get_mut()[item * size..][..size],
                    placement.port.shape()[1],
                ),
            }
            at += size;
        }
    }
    true
}

/// From a matrix that lies as so many `lines`.
fn transpose(from: &[u8], to: &mut [u8], lines: usize) {
    let from = from.as_chunks::<4>().0;
    let length = from.len() / lines;
    for (across, line) in to.as_chunks_mut().0.chunks_mut(lines).enumerate() {
        line.iter_mut()
            .enumerate()
            .for_each(|(along, number)| *number = from[along * length + across]);
    }
}
