//! Any matrix operation as a kernel.

use super::{
    DEFAULT_SWEEPS, Fma, Form, Layout, Method, Operation, Precision, Rcond, Shape, Side, Signs,
    Takes,
};
use crate::error::{ErrorKind, Result};
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;
use crate::kernel::call::{Call, Program};
use crate::kernel::signature::{Port, Scalar, Signature};
use crate::shader::Library;

/// Far more than converge, and far fewer than would trip a driver's watchdog.
const MOST_SWEEPS: u32 = 64;

pub(crate) const ALWAYS_CUTS: &str = "the reproducible pseudo-inverse always cuts, even where a matrix is only badly \
    scaled: name its cut-off, as `Kernel::pinv(layout, 1e-6)` does, or use the direct method";

/// Each operation takes those that it has.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub layout: Layout,
    pub method: Method,
    pub signs: Signs,
    pub rcond: Rcond,
    pub shape: Shape,
    /// The least and the greatest eigenvalue that a clamp leaves.
    pub limits: [f64; 2],
    pub side: Side,
    /// These two are for the Jacobi method.
    pub sweeps: u32,
    pub fma: Fma,
}

#[derive(Clone, Copy)]
pub struct MatrixCall {
    pub operation: &'static Operation,
    pub options: Options,
}

impl Options {
    /// The usual ones. Every CPU computes unfused at full speed.
    pub const fn new(layout: Layout) -> Self {
        let (method, signs, rcond, shape) =
            (Method::Direct, Signs::Signed, Rcond::Auto, Shape::Homogeneous);
        Self {
            layout,
            method,
            signs,
            rcond,
            shape,
            limits: [0.0, f64::INFINITY],
            side: Side::Right,
            sweeps: DEFAULT_SWEEPS,
            fma: Fma::Unfused,
        }
    }
}

impl Operation {
    /// Refuses options that do not go together.
    pub fn kernel(&'static self, mut options: Options) -> Result<Kernel> {
        let Options { layout, method, sweeps, .. } = options;
        let share = options.rcond.share(layout.precision());
        let [low, high] = options.limits.map(|limit| layout.precision().round(limit));
        let cause = if self.bounds(method).is_none() {
            let methods = Vec::from_iter(self.methods.iter().map(|(method, _)| method.to_string()));
            format!("{} has no {method} method, only {}", self.name, methods.join(" and "))
        } else if method != Method::Direct && layout.precision() == Precision::Double {
            format!("the {method} method computes in f32: use the direct method for f64")
        } else if method == Method::Jacobi && layout.size() == 2 {
            "the Jacobi method is for 3×3 matrices: use the direct method for 2×2".into()
        } else if self.reads() == Form::Transform && layout.size() == 2 {
            format!("{} is for transforms of space, and not for 2×2 matrices", self.name)
        } else if !(1..=MOST_SWEEPS).contains(&sweeps) {
            format!("sweeps must be from 1 to {MOST_SWEEPS}, not {sweeps}")
        } else if !(0.0..f64::INFINITY).contains(&layout.precision().round(share)) {
            format!("rcond must be finite and not negative, not {share}")
        } else if (self.takes, method, options.rcond)
            == (Takes::Rcond, Method::Reproducible, Rcond::Auto)
        {
            ALWAYS_CUTS.into()
        } else if !(low <= high && low < f64::INFINITY && high > f64::NEG_INFINITY) {
            format!("the limits must run from low to high, and {low:?} to {high:?} does not")
        } else {
            options.side = if self.takes == Takes::Side { options.side } else { Side::Right };
            options.signs = if self.signed.is_some() { options.signs } else { Signs::Signed };
            return Ok(MatrixCall { operation: self, options }.kernel());
        };
        Err(ErrorKind::Argument.because(cause))
    }
}

impl Kernel {
    /// The same kernel by the reproducible method, which gives the same bits on every machine.
    ///
    /// # Errors
    /// Unless it is the direct `svd`, `polar`, `closest_rotation`, `closest_quat`, `eigh` or `pinv`,
    /// in `f32`. `pinv` must have a named cut-off, since this method always cuts.
    pub fn reproducible(self) -> Result<Self> {
        match *self.call() {
            Call::Matrix(MatrixCall { operation, options }) if options.method != Method::Jacobi => {
                let found =
                    operation.kernel(Options { method: Method::Reproducible, ..options })?;
                Ok(self.calling(found.call().clone()))
            }
            _ => {
                Err(ErrorKind::Argument
                    .because(format!("{} has no reproducible method", self.id())))
            }
        }
    }
}

impl MatrixCall {
    pub(super) fn kernel(self) -> Kernel {
        let Options { layout, shape, .. } = self.options;
        let scalar = layout.precision().pick(Scalar::F32, Scalar::F64);
        let port = |&(name, form)| match form {
            Form::Square | Form::Symmetric | Form::Tensor => {
                Port::matrix(name, scalar, [layout.size(); 2])
            }
            Form::Transform => Port::matrix(name, scalar, shape.extent()),
            Form::Values => Port::vector(name, scalar, layout.size()),
            Form::Vector(length) => Port::vector(name, scalar, length),
            Form::Number => Port::number(name, scalar),
        };
        let signature = Signature::new(
            self.operation.inputs.iter().map(port),
            self.operation.outputs.iter().map(port),
        );
        Kernel::new(Call::Matrix(self), signature).preset(layout.parts().2)
    }

    pub(crate) fn id(&self) -> String {
        let Self { operation, options: Options { layout, method, signs, shape, .. } } = self;
        let signs = if *signs == Signs::Signed { "" } else { "-non-negative" };
        let mut id = format!("{}{signs}/{}", operation.name.replace('_', "-"), layout.parts().0);
        // The direct method is named only beside the Jacobi method.
        if *method != Method::Direct || operation.bounds(Method::Jacobi).is_some() {
            id += &format!("/{method}");
        }
        if self.options.side == Side::Left {
            id += "/left";
        }
        if operation.reads() == Form::Transform {
            id += &format!("/{}x{}", shape.extent()[0], shape.extent()[1]);
        }
        id
    }

    /// Its errors; for the reproducible method, its bits; and the rules.
    pub(crate) fn bounds(&self) -> Vec<Bound> {
        let errors = self.operation.bounds(self.options.method).unwrap_or_default();
        let bits = (self.options.method == Method::Reproducible).then_some(Bound::EXACT);
        errors.iter().copied().chain(bits).chain([Bound::RULES]).collect()
    }

    /// The operation's expression, between conversions from and to the ports' words.
    pub(crate) fn program(&self, signature: &Signature) -> Program {
        let (stores, calls): (String, String) = signature.outputs().iter().map(store).unzip();
        let member = |(at, port): (usize, &Port)| match signature.outputs() {
            [_] => format!("let {} = sp_result;\n", port.name),
            _ => format!(
                "let {} = sp_result.{};\n",
                port.name,
                self.operation.members.get(at).unwrap_or(&port.name)
            ),
        };
        let source = format!(
            "{}\n{stores}fn sp_process() {{\n{}let sp_result = {};\n{}{calls}}}\n",
            Library::Linalg.wgsl(),
            String::from_iter(signature.inputs().iter().map(load)),
            (self.operation.wgsl)(self),
            String::from_iter(signature.outputs().iter().enumerate().map(member)),
        );
        let rcond = match self.options.rcond {
            Rcond::Auto => -1.0,
            Rcond::Relative(share) => share.abs() as f32,
        };
        let [low, high] =
            self.options.limits.map(|limit| (limit as f32).clamp(f32::MIN, f32::MAX).to_bits());
        let parameters = match (self.options.method, self.operation.takes) {
            (Method::Jacobi, _) => vec![("the number of sweeps", self.options.sweeps)],
            (Method::Reproducible, Takes::Rcond) => {
                vec![("the bits of rcond as an f32, at which it always cuts", rcond.to_bits())]
            }
            (_, Takes::Rcond) => {
                vec![("the bits of rcond as an f32, or of -1 for the default", rcond.to_bits())]
            }
            (_, Takes::Limits) => vec![
                ("the bits of the lower limit as an f32", low),
                ("those of the upper limit", high),
            ],
            _ => Vec::new(),
        };
        Program { parameters, ..Program::new(source) }
    }

    /// A call of the library function that has the operation's name and these options.
    pub(super) fn library_call(&self) -> String {
        let Self { operation, options } = self;
        let signs = if options.signs == Signs::Signed { "" } else { "_non_negative" };
        let (method, last) = match options.method {
            Method::Direct => ("", ""),
            Method::Reproducible => ("_reproducible", ", sp_launch.zero"),
            Method::Jacobi => ("_jacobi", ", sp_launch.parameter, sp_launch.zero"),
        };
        let own = match operation.takes {
            Takes::Rcond => ", bitcast<f32>(sp_launch.parameter)",
            Takes::Limits => {
                ", bitcast<f32>(sp_launch.parameter), bitcast<f32>(sp_launch.second_parameter)"
            }
            _ => "",
        };
        let inputs = Vec::from_iter(operation.inputs.iter().map(|(name, _)| *name)).join(", ");
        let inputs =
            if options.side == Side::Left { format!("transpose({inputs})") } else { inputs };
        format!(
            "sp_mat{}_{}{signs}{method}({inputs}{own}{last})",
            options.layout.size(),
            operation.name
        )
    }

    /// `expression`, with each N as the size.
    pub(super) fn at_size(&self, expression: &str) -> String {
        expression.replace('N', &self.options.layout.size().to_string())
    }

    /// The signed call, which goes through the function `unsign` for the other convention.
    pub(super) fn signed_or(&self, unsign: &str) -> String {
        let signed = Self { options: Options { signs: Signs::Signed, ..self.options }, ..*self }
            .library_call();
        if self.options.signs == Signs::Signed { signed } else { format!("{unsign}({signed})") }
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
