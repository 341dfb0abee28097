//! Any matrix operation as a kernel.

use std::sync::Arc;

use bytemuck::cast_slice;
use fearless_simd::Level;

use super::operation::{Operation, Output};
use super::single::Words;
use super::{gapless, twin};
use crate::error::Result;
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;
use crate::kernel::description::{Description, Gapless, ItemTwin, Program, Twin};
use crate::kernel::signature::{Port, Scalar, Signature};
use crate::lanes::Precision;
use crate::linalg::check::matrix::{Matrix, largest};
use crate::linalg::check::subject::{Subject, unit_for};
use crate::linalg::check::wider::{DoubleDouble, Wider};
use crate::linalg::options::{Layout, Options, Signs};
use crate::shader::library::Library;

/// Order, signs, symmetry, padding and the treatment of NaN. Always the last measure.
pub(super) const RULES: Bound = Bound::never("broken rules");

/// Of any operation: the numbers in all of its ports, and its outputs.
const MOST_NUMBERS: usize = 30;
const MOST_OUTPUTS: usize = 4;

impl Kernel {
    pub(super) fn matrix(layout: Layout, operation: impl Operation) -> Self {
        Self::new(MatrixKernel { layout, operation, extent: operation.inputs(layout.size())[0].1 })
            .preset(layout.parts().2)
    }
}

pub(crate) fn with_options<O: Operation>(options: Options) -> Result<Kernel> {
    Ok(Kernel::matrix(options.layout, O::new(options)?))
}

struct MatrixKernel<O> {
    layout: Layout,
    operation: O,
    /// Of `a`.
    extent: [usize; 2],
}

impl<O: Operation> Description for MatrixKernel<O> {
    fn id(&self) -> String {
        let (name, method) = O::NAME.split_at(O::NAME.find('/').unwrap_or(O::NAME.len()));
        let method = if O::IS_PINNED { "/reproducible" } else { method };
        let signs = if self.operation.signs() == Signs::Signed { "" } else { "-non-negative" };
        format!("{name}{signs}/{}{method}{}", self.layout.parts().0, self.operation.variant())
    }

    fn signature(&self) -> Signature {
        let (size, scalar) =
            (self.layout.size(), self.layout.precision().pick(Scalar::F32, Scalar::F64));
        let input = |(name, extent)| Port::matrix(name, scalar, extent);
        let output = |output: &Output| match *output {
            Output::Matrix(name) => Port::matrix(name, scalar, [size; 2]),
            Output::Values(name) => Port::vector(name, scalar, size),
            Output::Quaternion(name) => Port::vector(name, scalar, 4),
            Output::Number(name) => Port::number(name, scalar),
        };
        Signature::new(
            self.operation.inputs(size).into_iter().map(input),
            O::OUTPUTS.iter().map(output),
        )
    }

    /// The operation's statements, between conversions from and to the ports' words.
    fn program(&self) -> Program {
        let signature = self.signature();
        let (stores, calls): (String, String) = signature.outputs().iter().map(store).unzip();
        let source = format!(
            "{}\n{stores}fn sp_process() {{\n{}{}\n{calls}}}\n",
            Library::Linalg.wgsl(),
            String::from_iter(signature.inputs().iter().map(load)),
            self.operation.wgsl(&format!("sp_mat{}", self.layout.size())),
        );
        Program { source, parameter: self.operation.parameter() }
    }

    fn twin(&self, level: Level) -> Option<Twin<'_>> {
        Some(twin::new(level, self.layout, self.operation))
    }

    fn gapless_twin(&self, level: Level, form: Gapless) -> Option<Box<ItemTwin<'_>>> {
        let is_single = self.layout.precision() == Precision::Single;
        is_single.then(|| gapless::new(level, self.layout.size(), form, self.operation))?
    }

    fn bounds(&self) -> Vec<Bound> {
        [O::BOUNDS, if O::IS_PINNED { &[Bound::EXACT, RULES] } else { &[RULES] }].concat()
    }

    fn reproducible(&self) -> Option<Arc<dyn Description>> {
        Some(self.operation.reproducible(self.layout)?.description)
    }

    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        if const { O::IS_PINNED } {
            // The judge's own arithmetic is scalar, so it checks the twins' lanes too.
            let a: Vec<f32> = bytemuck::pod_collect_to_vec(inputs[0]);
            let mut right = Words::pinned(self.operation, self.layout.size(), &a);
            let differs =
                |output: &&[u8]| cast_slice::<_, u8>(right.take(output.len() / 4)) != *output;
            errors[O::BOUNDS.len()] = f64::from(outputs.iter().any(differs));
        }
        match self.layout.precision() {
            Precision::Double if const { O::HAS_F64 } => {
                self.judge_in::<DoubleDouble>(inputs, outputs, errors)
            }
            _ => self.judge_in::<f64>(inputs, outputs, errors),
        }
    }
}

impl<O: Operation> MatrixKernel<O> {
    fn judge_in<F: Wider>(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        let (errors, rules) = errors.split_at_mut(O::BOUNDS.len());
        let (scalar, mut numbers) = (F::THAN.pick(Scalar::F32, Scalar::F64), [0.0; MOST_NUMBERS]);
        let all = inputs.iter().chain(outputs).flat_map(|port| port.chunks_exact(scalar.bytes()));
        numbers.iter_mut().zip(all).for_each(|(number, bytes)| *number = scalar.value(bytes));
        let (inputs, mut rest) =
            numbers.split_at(inputs.iter().map(|port| port.len() / scalar.bytes()).sum());
        let outputs: [_; MOST_OUTPUTS] = std::array::from_fn(|i| {
            outputs
                .get(i)
                .and_then(|port| rest.split_off(..port.len() / scalar.bytes()))
                .unwrap_or_default()
        });

        let has_result = largest(inputs).is_finite() && self.operation.accepts(inputs);
        let mut kept =
            outputs.iter().all(|output| output.iter().all(|number| number.is_nan() != has_result));
        if has_result {
            let (size, signs, outputs) =
                (self.layout.size(), self.operation.signs(), &outputs[..O::OUTPUTS.len()]);
            let given = Matrix::<f64>::of(inputs, self.extent[0], size, 1.0);
            let given = if O::IS_SYMMETRIC { given.mirror_lower() } else { given }.rough();
            let unit = unit_for(given.as_flattened());
            let a = Matrix::<F>::of(given.as_flattened(), 3, 3, unit);
            kept &= self.operation.judge(
                &Subject { a, unit, size, signs, is_direct: O::IS_DIRECT, inputs, outputs },
                errors,
            );
            errors.iter_mut().for_each(|error| *error /= F::THAN.eps());
        }
        rules[usize::from(O::IS_PINNED)] = f64::from(!kept);
    }
}

fn wgsl_type(port: &Port) -> String {
    match port.shape() {
        [rows, columns] => format!("mat{columns}x{rows}f"),
        [length] => format!("vec{length}f"),
        _ => "f32".into(),
    }
}

/// Declares an input from its port's words, which it hides.
fn load(port: &Port) -> String {
    let numbers = (0..port.bytes() / 4).map(|at| format!("bitcast<f32>({}[{at}])", port.name));
    format!("let {} = {}({});\n", port.name, wgsl_type(port), Vec::from_iter(numbers).join(", "))
}

/// A function that turns an output into its port's words, which the output's name hides where it
/// is declared, and the call of it.
fn store(port: &Port) -> (String, String) {
    let word = |at: usize| match port.shape() {
        [rows, _] => format!("bitcast<u32>(value[{}][{}])", at / rows, at % rows),
        [_] => format!("bitcast<u32>(value[{at}])"),
        _ => "bitcast<u32>(value)".into(),
    };
    let (name, words) = (port.name, Vec::from_iter((0..port.bytes() / 4).map(word)).join(", "));
    (
        format!("fn sp_set_{name}(value: {}) {{ {name} = array({words}); }}\n", wgsl_type(port)),
        format!("sp_set_{name}({name});\n"),
    )
}
