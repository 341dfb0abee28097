//! The yardstick for speed: a kernel that moves another's bytes and computes nothing.

use fearless_simd::Level;

use crate::kernel::Kernel;
use crate::kernel::description::{Description, Program, Twin};
use crate::kernel::signature::{Port, Signature};

/// The items that the twin moves at a time, few enough to stay in the nearest cache.
const RUN: usize = 256;

/// Reads all of a kernel's one input, and writes all of its outputs.
pub(super) struct Copy(pub Kernel);

impl Description for Copy {
    fn id(&self) -> String {
        "copy".into()
    }

    fn signature(&self) -> Signature {
        self.0.signature().clone()
    }

    /// Input words wrap around the outputs, or fold into them, so that none can be optimized out.
    fn program(&self) -> Program {
        let (input, outputs) = (self.0.signature().inputs()[0], self.0.signature().outputs());
        let words = |port: &Port| -> Vec<_> {
            (0..port.bytes().div_ceil(4)).map(|word| format!("{}[{word}]", port.name)).collect()
        };
        let (from, to) = (words(&input), outputs.iter().flat_map(words).collect::<Vec<_>>());
        let moves = (0..from.len().max(to.len()))
            .map(|word| format!("{} ^= {};\n", to[word % to.len()], from[word % from.len()]));
        Program {
            source: format!("fn sp_process() {{\n{}}}", String::from_iter(moves)),
            parameter: 0,
        }
    }

    fn twin(&self, _: Level) -> Option<Twin<'_>> {
        Some(Twin::Items(Box::new(|inputs, outputs| self.copy(inputs, outputs))))
    }

    fn judge(&self, _: &[&[u8]], _: &[&[u8]], _: &mut [f64]) {
        unreachable!("a copy is timed and never judged");
    }
}

impl Copy {
    fn copy(&self, inputs: &[&[u8]], outputs: &mut [&mut [u8]]) {
        let (input_size, sizes) = (self.0.input_sizes()[0], self.0.output_sizes());
        for (run, input) in inputs[0].chunks(RUN * input_size).enumerate() {
            let items = input.len() / input_size;
            for (output, size) in outputs.iter_mut().zip(&sizes) {
                let output = &mut output[run * RUN * size..][..items * size];
                if sizes.len() == 1 {
                    // A lone output may be the shorter, and the input must still be read whole.
                    for piece in input.chunks(output.len()).skip(1) {
                        std::hint::black_box(&mut *output)[..piece.len()].copy_from_slice(piece);
                    }
                }
                for piece in std::hint::black_box(output).chunks_mut(input.len()) {
                    piece.copy_from_slice(&input[..piece.len()]);
                }
            }
        }
    }
}
