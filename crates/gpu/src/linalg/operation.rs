//! What a matrix operation declares. Its kernels, its command and its bindings all follow from that.

use std::fmt;
use std::str::FromStr;

use super::{MatrixCall, Rcond, decompositions, gradients, tensors};
use crate::error::{Error, ErrorKind, Result, by_name};
use crate::kernel::bounds::Bound;

pub struct Operation {
    /// As in Rust and WGSL. Ids have it with hyphens.
    pub name: &'static str,
    /// One line.
    pub help: &'static str,
    /// The one or two words of the command that runs it, and any flag that tells it from that command's first operation.
    pub command: Option<(&'static str, Option<&'static str>)>,
    pub inputs: &'static [(&'static str, Form)],
    pub outputs: &'static [(&'static str, Form)],
    /// Each with its bounds, in eps.
    pub methods: &'static [(Method, &'static [Bound])],
    /// What the signed convention means for it, if it has both.
    pub signed: Option<&'static str>,
    pub takes: Takes,
    /// If finite input can give NaN: what is so of such a matrix, and what to do about it.
    pub undefined: Option<[&'static str; 2]>,
    /// A WGSL expression of the inputs, which gives the one output, or a struct of them all.
    pub(super) wgsl: fn(&MatrixCall) -> String,
    /// That struct's members, unless they have the outputs' names.
    pub(super) members: &'static [&'static str],
}

/// An option that few operations have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Rcond,
    Limits,
    Side,
}

/// Every one.
pub fn operations() -> impl Iterator<Item = &'static Operation> + Clone {
    [decompositions::ALL, tensors::ALL, gradients::ALL].into_iter().flatten()
}

/// What an item of a port is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// 2×2 or 3×3, as the layout says.
    Square,
    /// The same, of which the lower triangle is read.
    Symmetric,
    /// The same, of which the symmetric part is read. As an output it is exactly symmetric.
    Tensor,
    /// Of space, and as large as the shape says.
    Transform,
    /// A number for each column of a square.
    Values,
    Vector(usize),
    Number,
}

/// It displays and parses as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Direct,
    Reproducible,
    Jacobi,
}

impl Operation {
    /// Of one square matrix, by the library function of its name.
    pub(super) const USUAL: Self = Self {
        name: "",
        help: "",
        command: None,
        inputs: &[("a", Form::Square)],
        outputs: &[],
        methods: &[],
        signed: None,
        takes: Takes::Nothing,
        undefined: None,
        members: &[],
        wgsl: MatrixCall::library_call,
    };

    pub fn named(name: &str) -> Result<&'static Self> {
        let found = operations().find(|operation| operation.name == name);
        found.ok_or_else(|| {
            ErrorKind::Argument.because(format!("no matrix operation is called {name:?}"))
        })
    }

    /// The form of it that takes a previous result too, if there is one.
    pub fn near(&self) -> Option<&'static Self> {
        operations().find(|other| other.name.strip_suffix("_near") == Some(self.name))
    }

    /// Which of its outputs is a quaternion, if one is.
    pub fn quaternion(&self) -> Option<usize> {
        self.outputs.iter().position(|(_, form)| *form == Form::Vector(4))
    }

    /// That of its first input.
    pub fn reads(&self) -> Form {
        self.inputs[0].1
    }

    /// None if it does not have the method.
    pub fn bounds(&self, method: Method) -> Option<&'static [Bound]> {
        self.methods.iter().find(|(own, _)| *own == method).map(|(_, bounds)| *bounds)
    }
}

impl Method {
    pub fn name(self) -> &'static str {
        ["direct", "reproducible", "jacobi"][self as usize]
    }

    /// The reproducible method always cuts, so it has no default of its own.
    pub fn usual_rcond(self) -> Rcond {
        if self == Self::Reproducible { Rcond::Relative(1e-6) } else { Rcond::Auto }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Direct => "The fastest",
            Self::Reproducible => "As accurate, with the same bits on every device",
            Self::Jacobi => "McAdams et al., for 3x3: slower, and less accurate",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        by_name("method", &[Self::Direct, Self::Reproducible, Self::Jacobi], name)
    }
}
