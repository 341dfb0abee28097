//! The options that the command, Python, PyTorch and JavaScript take by name.

use super::{Layout, MatrixCall, Method, Operation, Options, Rcond, Side, Signs};
use crate::Kernel;
use crate::error::{ErrorKind, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Method,
    Signed,
    Rcond,
    Min,
    Max,
    Side,
}

/// What a setting's text may be.
pub enum Kind {
    /// `true`, or by default `false`.
    Flag,
    /// By default there is none.
    Number,
    /// One of these words, each with its help. The first is the default.
    Word(Vec<(&'static str, &'static str)>),
}

impl Setting {
    /// That of its flag, and of its keyword.
    pub fn name(self) -> &'static str {
        match self {
            Self::Method => "method",
            Self::Signed => "signed",
            Self::Rcond => "rcond",
            Self::Min => "min",
            Self::Max => "max",
            Self::Side => "side",
        }
    }

    pub fn help(self, operation: Operation) -> &'static str {
        match self {
            Self::Method => "How to compute it",
            Self::Signed => operation.signed.unwrap_or_default(),
            Self::Rcond => {
                "Treat singular values up to this share of the largest as zero. By default none is, unless the matrix is singular"
            }
            Self::Min => "The least value to leave",
            Self::Max => "The greatest value to leave",
            Self::Side => "The frame in which the result is given",
        }
    }

    pub fn kind(self, operation: Operation) -> Kind {
        match self {
            Self::Method => Kind::Word(
                operation
                    .methods
                    .iter()
                    .map(|(method, _)| (method.name(), method.help()))
                    .collect(),
            ),
            Self::Signed => Kind::Flag,
            Self::Rcond | Self::Min | Self::Max => Kind::Number,
            Self::Side => Kind::Word(vec![
                ("right", "That of the body at rest"),
                ("left", "That of the deformed body"),
            ]),
        }
    }

    /// False if the text is not of its kind.
    fn apply(self, text: &str, options: &mut Options) -> bool {
        let signs = |signed| if signed { Signs::Signed } else { Signs::NonNegative };
        let side = [("right", Side::Right), ("left", Side::Left)]
            .into_iter()
            .find(|(name, _)| *name == text);
        match self {
            Self::Method => text.parse().map(|method| options.method = method).is_ok(),
            Self::Signed => text.parse().map(|signed| options.signs = signs(signed)).is_ok(),
            Self::Rcond => text.parse().map(|share| options.rcond = Rcond::Relative(share)).is_ok(),
            Self::Min => text.parse().map(|limit| options.limits[0] = limit).is_ok(),
            Self::Max => text.parse().map(|limit| options.limits[1] = limit).is_ok(),
            Self::Side => side.map(|(_, side)| options.side = side).is_some(),
        }
    }
}

impl Operation {
    /// From the name and the text of each setting that a user has given. Signs are NumPy's by default.
    ///
    /// # Errors
    /// If it does not take one, or needs one that is missing.
    pub fn options(self, layout: Layout, given: &[(String, String)]) -> Result<Options> {
        let refusal = |cause: String| Err(ErrorKind::Argument.because(cause));
        let limits = [f64::NEG_INFINITY, f64::INFINITY];
        let mut options = Options { signs: Signs::NonNegative, limits, ..Options::new(layout) };
        for (name, text) in given {
            // Every operation has the direct method, and its kernel names any others.
            let Some(setting) =
                self.settings().chain([Setting::Method]).find(|it| it.name() == name)
            else {
                return refusal(format!("{} takes no {name}", self.name));
            };
            if !setting.apply(text, &mut options) {
                let wanted = match setting.kind(self) {
                    Kind::Flag => "true or false".into(),
                    Kind::Number => "a number".into(),
                    Kind::Word(words) => {
                        Vec::from_iter(words.iter().map(|(word, _)| format!("'{word}'")))
                            .join(" or ")
                    }
                };
                return refusal(format!("{name} must be {wanted}, not {text:?}"));
            }
        }
        let is_given = |setting: Setting| given.iter().any(|(name, _)| name == setting.name());
        if self.takes(Setting::Min) && !is_given(Setting::Min) && !is_given(Setting::Max) {
            return refusal("a clamp needs a limit: give `--min`, `--max` or both".into());
        }
        Ok(options)
    }
}

impl MatrixCall {
    /// Its kernel with other numbers, which are given as its shader takes them.
    pub fn with_parameters(self, numbers: [f64; 2]) -> Result<Kernel> {
        let Self { operation, mut options } = self;
        for (setting, number) in operation.settings.iter().zip(numbers) {
            match setting {
                Setting::Rcond => {
                    options.rcond = if number < 0.0 { Rcond::Auto } else { number.into() }
                }
                Setting::Min => options.limits[0] = number,
                Setting::Max => options.limits[1] = number,
                Setting::Method | Setting::Signed | Setting::Side => {}
            }
        }
        operation.kernel(options)
    }
}

impl Method {
    /// The reproducible method always cuts, so it has no default of its own.
    pub fn usual_rcond(self) -> Rcond {
        if self == Self::Reproducible { Rcond::Relative(1e-6) } else { Rcond::Auto }
    }
}
