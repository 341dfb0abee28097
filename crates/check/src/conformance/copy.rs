//! The yardsticks for speed, which move a kernel's bytes and compute nothing.

use rayon::prelude::*;
use sigmapack_cpu::{Level, dispatch};

use sigmapack_cpu::prefetch::fetch_ahead;
use sigmapack_cpu::twin::Twin;
use sigmapack_gpu::Kernel;
use sigmapack_gpu::Port;
use sigmapack_gpu::kernel::call::{Call, Program};

/// How far ahead a copy asks for memory.
const AHEAD_BYTES: usize = 4096;

/// The points in each set that is timed.
pub(super) const SET_LENGTH: usize = 20;

/// The C library's copy, in one piece for each thread. At this size it may bypass the cache.
pub(super) fn memcpy(from: &[u8], to: &mut [u8]) {
    let piece = from.len().div_ceil(rayon::current_num_threads()).max(1);
    to.par_chunks_mut(piece)
        .zip(from.par_chunks(piece))
        .for_each(|(to, from)| to.copy_from_slice(from));
}

/// A kernel that reads all the inputs of `like`, and writes all its outputs. Input words wrap around
/// the outputs, or fold into them, so that none can be optimized out.
pub(super) fn copy_of(like: &Kernel) -> Kernel {
    let words = |port: &Port| {
        let (name, members) = (port.name(), if port.is_list() { SET_LENGTH } else { 1 });
        let word = |at: usize| match (at / port.bytes().div_ceil(4), at % port.bytes().div_ceil(4))
        {
            (member, word) if port.is_list() => format!("{name}(sets[0] + {member}u)[{word}]"),
            (_, word) => format!("{name}[{word}]"),
        };
        Vec::from_iter((0..members * port.bytes().div_ceil(4)).map(word))
    };
    let [from, to] = [like.signature().inputs(), like.signature().outputs()]
        .map(|ports| Vec::from_iter(ports.iter().flat_map(words)));
    let moves = (0..from.len().max(to.len()))
        .map(|word| format!("{} ^= {};\n", to[word % to.len()], from[word % from.len()]));
    let program = Program::new(format!("fn sp_process() {{\n{}}}", String::from_iter(moves)));
    like.calling(Call::Shader { id: "copy".into(), program })
}

/// Its twin, which goes through the arrays in step, with each fetched ahead as the twins do.
pub(super) fn copy_twin(like: &Kernel, level: Level) -> Option<Twin<'static>> {
    let ports = like.signature().inputs().to_vec();
    Some(Twin::Packed(Box::new(move |inputs, outputs, _| {
        let own = |(port, &input): (&Port, &&'_ [u8])| {
            let first =
                || bytemuck::pod_read_unaligned::<u32>(&inputs[0][..4]) as usize * port.bytes();
            let length = inputs[0].len() / 8 * SET_LENGTH * port.bytes();
            if port.is_list() && !inputs[0].is_empty() {
                first()..input.len().min(first() + length)
            } else {
                0..input.len()
            }
        };
        let ranges = ports.iter().zip(inputs).map(own);
        let inputs = Vec::from_iter(inputs.iter().zip(ranges).map(|(input, range)| &input[range]));
        dispatch!(level, _simd => stream(&inputs, outputs))
    })))
}

#[inline(always)]
fn stream(inputs: &[&[u8]], outputs: &mut [&mut [u8]]) {
    /// Each array holds a whole number of these, as it holds whole blocks.
    type Line = [u8; 64];
    const STEP_LINES: usize = 16;
    let steps = inputs[0].len().div_ceil(STEP_LINES * size_of::<Line>());
    let mut mixed: Line = [0; 64];
    for step in 0..steps {
        for input in inputs {
            let lines: &[Line] = input.as_chunks().0;
            let share = lines.len().div_ceil(steps);
            for line in lines.iter().skip(step * share).take(share) {
                fetch_ahead(line, AHEAD_BYTES);
                for i in 0..64 {
                    mixed[i] ^= line[i];
                }
            }
        }
        for output in &mut *outputs {
            let lines: &mut [Line] = output.as_chunks_mut().0;
            let share = lines.len().div_ceil(steps);
            for line in lines.iter_mut().skip(step * share).take(share) {
                fetch_ahead(line, AHEAD_BYTES);
                *line = mixed;
            }
        }
    }
}
