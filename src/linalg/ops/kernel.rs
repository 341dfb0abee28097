//! Any matrix operation as a kernel.

use fearless_simd::Level;

use super::operation::{Operation, Output};
use super::twin;
use crate::error::Result;
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;
use crate::kernel::description::{Description, Program, Twin};
use crate::kernel::signature::{Port, Scalar, Signature};
use crate::linalg::check::subject::{EPS, Subject, mirror_lower, read_matrix};
use crate::linalg::options::{Layout, Options, Signs};
use crate::shader::library::Library;

/// Order, signs, symmetry, padding and the treatment of NaN. Always the last measure.
pub(super) const RULES: Bound = Bound::never("broken rules");

impl Kernel {
    pub(super) fn matrix(layout: Layout, operation: impl Operation) -> Self {
        Self::new(MatrixKernel { layout, operation }).preset(layout.parts().2)
    }
}

pub(crate) fn with_options<O: Operation>(options: Options) -> Result<Kernel> {
    Ok(Kernel::matrix(options.layout, O::new(options)?))
}

struct MatrixKernel<O> {
    layout: Layout,
    operation: O,
}

impl<O: Operation> Description for MatrixKernel<O> {
    fn id(&self) -> String {
        let (name, method) = O::NAME.split_at(O::NAME.find('/').unwrap_or(O::NAME.len()));
        let signs = if self.operation.signs() == Signs::Signed { "" } else { "-non-negative" };
        format!("{name}{signs}/{}{method}", self.layout.parts().0)
    }

    fn signature(&self) -> Signature {
        let size = self.layout.size();
        let port = |output: &Output| match *output {
            Output::Matrix(name) => Port::matrix(name, size),
            Output::Values(name) => Port::vector(name, Scalar::F32, size),
            Output::Quaternion(name) => Port::vector(name, Scalar::F32, 4),
        };
        Signature::new([Port::matrix("a", size)], O::OUTPUTS.iter().map(port))
    }

    /// The operation's statements, between conversions from and to the ports' words.
    fn program(&self) -> Program {
        let size = self.layout.size();
        let entries: Vec<_> = (0..size * size).map(|at| format!("bitcast<f32>(a[{at}])")).collect();
        let stores = self.signature().outputs().iter().map(store).collect::<Vec<_>>();
        let (stores, calls): (String, String) = stores.into_iter().unzip();
        let source = format!(
            "{}\n{stores}fn sp_process() {{\nlet a = mat{size}x{size}f({});\n{}\n{calls}}}\n",
            Library::Linalg.wgsl(),
            entries.join(", "),
            self.operation.wgsl(&format!("sp_mat{size}")),
        );
        Program { source, parameter: self.operation.parameter() }
    }

    fn twin(&self, level: Level) -> Option<Twin<'_>> {
        Some(twin::new(level, self.layout.size(), self.operation))
    }

    fn bounds(&self) -> Vec<Bound> {
        [O::BOUNDS, &[RULES]].concat()
    }

    fn judge(&self, inputs: &[&[u8]], outputs: &[&[u8]], errors: &mut [f64]) {
        let (errors, rules) = errors.split_at_mut(O::BOUNDS.len());
        let (size, signs) = (self.layout.size(), self.operation.signs());
        let a = read_matrix(size, inputs[0]);
        let mut numbers = outputs.iter().flat_map(|output| output.chunks_exact(4));
        let mut kept = numbers.all(|bytes| Scalar::F32.value(bytes).is_nan() != a.is_finite());
        if a.is_finite() {
            let a = if O::IS_SYMMETRIC { mirror_lower(a) } else { a };
            kept &= self.operation.judge(&Subject { a, size, signs, outputs }, errors);
            errors.iter_mut().for_each(|error| *error /= EPS);
        }
        rules[0] = f64::from(!kept);
    }
}

/// A function that turns an output into its port's words, which the output's name hides where it
/// is declared, and the call of it.
fn store(port: &Port) -> (String, String) {
    let (name, [rows, columns]) = (port.name, port.extent);
    let index = |at: usize| match port.is_matrix() {
        true => format!("bitcast<u32>(value[{}][{}])", at / rows, at % rows),
        false => format!("bitcast<u32>(value[{at}])"),
    };
    let words = (0..rows * columns).map(index).collect::<Vec<_>>().join(", ");
    let kind =
        if port.is_matrix() { format!("mat{columns}x{rows}f") } else { format!("vec{rows}f") };
    (
        format!("fn sp_set_{name}(value: {kind}) {{ {name} = array({words}); }}\n"),
        format!("sp_set_{name}({name});\n"),
    )
}
