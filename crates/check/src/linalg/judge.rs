//! The judge of any matrix operation, around that operation's own measures.

use bytemuck::{cast_slice, pod_collect_to_vec};
use sigmapack_cpu::linalg::run_on_one;
use sigmapack_gpu::linalg::{Form, MatrixCall, Method, Precision};
use sigmapack_gpu::{Kernel, Scalar};

use super::checks::{Check, Measures, check_of};
use super::matrix::{Matrix, Triple, largest};
use super::subject::{Subject, unit_for};
use super::wider::Wider;
use crate::judge::Judge;

pub(crate) struct MatrixJudge {
    call: MatrixCall,
    check: Check,
    output_bytes: usize,
}

impl Judge for MatrixJudge {
    /// One item at a time and with no SIMD, so it checks the twin's lanes too.
    fn expected(&self, inputs: &[&[u8]]) -> Option<Vec<u8>> {
        (self.call.options.method == Method::Reproducible).then(|| {
            let mut right = vec![0f32; self.output_bytes / 4];
            run_on_one(&self.call, &pod_collect_to_vec(&inputs.concat()), &mut right);
            cast_slice(&right).into()
        })
    }

    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        let [errors @ .., rules] = errors else { return };
        let errors = match errors {
            [errors @ .., bits] if self.call.options.method == Method::Reproducible => {
                *bits = f64::from(self.expected(inputs) != Some(outputs.concat()));
                errors
            }
            all => all,
        };
        *rules = f64::from(!match self.call.options.layout.precision() {
            Precision::Single => self.measure(self.check.single, inputs, outputs, errors),
            Precision::Double => self.measure(self.check.double, inputs, outputs, errors),
        });
    }
}

impl MatrixJudge {
    pub fn new(kernel: &Kernel, call: MatrixCall) -> Self {
        let output_bytes = kernel.signature().outputs().iter().map(|port| port.bytes()).sum();
        Self { call, check: check_of(call.operation), output_bytes }
    }

    /// Tells whether the rules are kept.
    fn measure<F: Wider>(
        &self,
        measures: Measures<F>,
        inputs: &[&[u8]],
        outputs: &[&[u8]],
        errors: &mut [f64],
    ) -> bool {
        let (MatrixCall { operation, options }, scalar) =
            (self.call, F::THAN.pick(Scalar::F32, Scalar::F64));
        let mut numbers = Vec::with_capacity(32);
        numbers.extend(
            inputs
                .iter()
                .chain(outputs)
                .flat_map(|port| port.chunks_exact(scalar.bytes()))
                .map(|bytes| scalar.value(bytes)),
        );
        let (inputs, mut rest) =
            numbers.split_at(inputs.iter().map(|port| port.len() / scalar.bytes()).sum());
        let has_result = largest(inputs).is_finite() && (self.check.accepts)(inputs);
        // Where rounding decides whether there is a result, the measures do.
        let is_nan = !has_result || (self.check.may_be_undefined && rest[0].is_nan());
        let is_nan_as_due = rest.iter().all(|number| number.is_nan() == is_nan);
        if !has_result {
            return is_nan_as_due;
        }
        let outputs = &Vec::from_iter(
            outputs.iter().filter_map(|port| rest.split_off(..port.len() / scalar.bytes())),
        );
        let size = options.layout.size();
        let given = match operation.reads() {
            Form::Transform => Matrix::<f64>::of(inputs, options.shape.extent()[0], size, 1.0),
            Form::Symmetric => Matrix::of(inputs, size, size, 1.0).mirror_lower(),
            Form::Values => Matrix::identity().scale_columns(Triple::of(&inputs[..size], 1.0)),
            _ => Matrix::of(inputs, size, size, 1.0),
        }
        .rough();
        let unit = unit_for(given.as_flattened());
        let a = Matrix::<F>::of(given.as_flattened(), 3, 3, unit);
        let (signs, is_direct) = (options.signs, options.method == Method::Direct);
        let is_kept = measures(
            &Subject {
                operation,
                a,
                unit,
                size,
                signs,
                is_direct,
                options: &options,
                inputs,
                outputs,
            },
            errors,
        );
        errors.iter_mut().for_each(|error| *error /= F::THAN.eps());
        is_nan_as_due && is_kept
    }
}
