//! What a matrix operation declares. Its kernels, its command and its bindings all follow from that.

use std::fmt;
use std::str::FromStr;

use super::{MatrixCall, Setting};
use crate::error::{Error, Result, by_name};
use crate::kernel::bounds::Bound;

pub struct Declaration {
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
    /// Those beside the method and the signs, which follow from the above.
    pub(super) settings: &'static [Setting],
    /// If finite input can give NaN: what is so of such a matrix, and what to do about it.
    pub undefined: Option<[&'static str; 2]>,
    /// A WGSL expression of the inputs, which gives the one output, or a struct of them all.
    pub(super) wgsl: fn(&MatrixCall) -> String,
    /// That struct's members, unless they have the outputs' names.
    pub(super) members: &'static [&'static str],
}

/// What an item of a port is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// 2×2 or 3×3, as the layout says.
    Square,
    /// A square, of which the lower triangle is read.
    Symmetric,
    /// A square, of which the symmetric part is read. As an output it is exactly symmetric.
    Tensor,
    /// Of space, and as large as the shape says.
    Transform,
    /// A number for each column of a square.
    Values,
    /// Of space.
    Vector,
    /// x, y, z and w.
    Quaternion,
    Number,
}

/// It displays and parses as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Direct,
    Reproducible,
    Jacobi,
}

impl Declaration {
    /// Of one square matrix, by the library function of its name.
    pub(super) const USUAL: Self = Self {
        name: "",
        help: "",
        command: None,
        inputs: &[("a", Form::Square)],
        outputs: &[],
        methods: &[],
        signed: None,
        settings: &[],
        undefined: None,
        members: &[],
        wgsl: MatrixCall::library_call,
    };

    /// Every one that it takes.
    pub fn settings(&self) -> impl Iterator<Item = Setting> + use<> {
        let usual =
            [(Setting::Method, self.methods.len() > 1), (Setting::Signed, self.signed.is_some())];
        let usual = usual.into_iter().filter_map(|(setting, is_taken)| is_taken.then_some(setting));
        usual.chain(self.settings.iter().copied())
    }

    pub fn takes(&self, setting: Setting) -> bool {
        self.settings().any(|own| own == setting)
    }

    /// Which of its outputs is a quaternion, if one is.
    pub fn quaternion(&self) -> Option<usize> {
        self.outputs.iter().position(|(_, form)| *form == Form::Quaternion)
    }

    /// The forms of its inputs, and then of its outputs.
    pub fn forms(&self) -> impl Iterator<Item = Form> + use<> {
        self.inputs.iter().chain(self.outputs).map(|(_, form)| *form)
    }

    /// Whether its symmetric matrices may be rows of numbers.
    pub fn may_be_packed(&self) -> bool {
        self.reads() != Form::Square
            && self.forms().any(|form| matches!(form, Form::Symmetric | Form::Tensor))
    }

    pub fn has_quaternions(&self) -> bool {
        self.forms().any(|form| form == Form::Quaternion)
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
        match self {
            Self::Direct => "direct",
            Self::Reproducible => "reproducible",
            Self::Jacobi => "jacobi",
        }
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
