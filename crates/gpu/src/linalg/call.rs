//! Any matrix operation as a kernel.

use super::{
    DEFAULT_SWEEPS, Fma, Form, Layout, Method, Operation, Precision, Rcond, Setting, Shape, Side,
    Signs,
};
use crate::error::{ErrorKind, Result};
use crate::kernel::Kernel;
use crate::kernel::bounds::Bound;
use crate::kernel::call::Call;
use crate::kernel::signature::{Port, Scalar, Signature};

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
    /// The least and the greatest value that a clamp leaves.
    pub limits: [f64; 2],
    pub side: Side,
    /// These two are for the Jacobi method.
    pub sweeps: u32,
    pub fma: Fma,
}

#[derive(Clone, Copy)]
pub struct MatrixCall {
    pub operation: Operation,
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

    /// Whether a pseudo-inverse can have this cut-off.
    #[inline]
    pub fn has_sound_rcond(&self) -> bool {
        let precision = self.layout.precision();
        (0.0..f64::INFINITY).contains(&precision.round(self.rcond.share(precision)))
    }
}

impl Operation {
    /// Refuses options that do not go together.
    pub fn kernel(self, options: Options) -> Result<Kernel> {
        let Options { layout, method, sweeps, .. } = options;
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
        } else if !options.has_sound_rcond() {
            format!(
                "rcond must be finite and not negative, not {}",
                options.rcond.share(layout.precision())
            )
        } else if self.takes(Setting::Rcond)
            && (method, options.rcond) == (Method::Reproducible, Rcond::Auto)
        {
            ALWAYS_CUTS.into()
        } else if !(low <= high && low < f64::INFINITY && high > f64::NEG_INFINITY) {
            format!("the limits must run from low to high, and {low:?} to {high:?} does not")
        } else {
            return Ok(self.with(options));
        };
        Err(ErrorKind::Argument.because(cause))
    }

    /// For options that are known to go together. It passes over those that it does not take.
    pub(super) fn with(self, mut options: Options) -> Kernel {
        let usual = Options::new(options.layout);
        options.side = if self.takes(Setting::Side) { options.side } else { usual.side };
        options.signs = if self.takes(Setting::Signed) { options.signs } else { usual.signs };
        options.shape = if self.reads() == Form::Transform { options.shape } else { usual.shape };
        options.fma = if options.method == Method::Jacobi { options.fma } else { usual.fma };
        let call = MatrixCall { operation: self, options };
        Kernel::new(Call::Matrix(call), call.signature()).preset(options.layout.parts().2)
    }
}

impl Kernel {
    /// Turns a matrix kernel to the reproducible method, which gives the same bits on every machine.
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
    pub(super) fn signature(&self) -> Signature {
        let Options { layout, shape, .. } = self.options;
        let scalar = layout.precision().pick(Scalar::F32, Scalar::F64);
        let port = |&(name, form)| match form {
            Form::Square | Form::Symmetric | Form::Tensor => {
                Port::matrix(name, scalar, [layout.size(); 2])
            }
            Form::Transform => Port::matrix(name, scalar, shape.extent()),
            Form::Values => Port::vector(name, scalar, layout.size()),
            Form::Vector => Port::vector(name, scalar, 3),
            Form::Quaternion => Port::vector(name, scalar, 4),
            Form::Number => Port::number(name, scalar),
        };
        Signature::new(
            self.operation.inputs.iter().map(port),
            self.operation.outputs.iter().map(port),
        )
    }

    /// A number for each call that has a twin of its own, within one precision.
    #[inline]
    pub fn variant(&self) -> usize {
        let Options { layout, method, signs, shape, side, fma, .. } = self.options;
        let digits = [
            layout.size(),
            method as usize,
            signs as usize,
            shape as usize,
            side as usize,
            fma as usize,
        ];
        digits.into_iter().fold(self.operation as usize, |number, digit| 4 * number + digit)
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
}
