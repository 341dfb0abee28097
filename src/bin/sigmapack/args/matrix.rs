//! The matrix commands, which follow from the manifest.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{
    Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, Subcommand, ValueEnum, value_parser,
};
use sigmapack::TensorOrder;
use sigmapack_files::matrices::Request;
use sigmapack_files::shapes::Extent;
use sigmapack_gpu::linalg::{Form, Method, Operation, Side, Signs, Takes, operations};

use super::{Columns, Files};

/// The first word of the commands that have two.
const GROUP: &str = "sym";

pub struct MatrixCommand {
    pub matrices: Matrices,
    pub request: Request<'static>,
    pub triangle: Option<Triangle>,
    pub previous: Option<PathBuf>,
    pub is_continuous: bool,
    /// The operation whose outputs are saved. The request's may find more.
    pub asked: &'static Operation,
}

#[derive(Args)]
pub struct Matrices {
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub columns: Columns,
    /// The rows and columns of each matrix, which may lie on one row, or one below another
    #[arg(long, value_name = "2x2|3x3|2x3|3x4|4x4")]
    pub shape: Option<Extent>,
    /// The numbers to compute and write in [default: f32 for float32 and float16, on a named GPU or by
    /// another method than the direct; otherwise f64]
    #[arg(long, value_enum)]
    pub precision: Option<Precision>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Triangle {
    Lower,
    Upper,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Precision {
    /// On any device
    F32,
    /// On the CPU alone
    F64,
}

/// Each with the flag that chooses it. The first has none.
fn operations_of(
    command: &str,
) -> impl Iterator<Item = (Option<&'static str>, &'static Operation)> {
    operations().filter_map(move |operation| {
        operation.command.filter(|(name, _)| *name == command).map(|(_, flag)| (flag, operation))
    })
}

fn grammar(name: &'static str, operation: &'static Operation) -> Command {
    let flag = |name, help| Arg::new(name).long(name).help(help).action(ArgAction::SetTrue);
    let option = |name, help, value| Arg::new(name).long(name).help(help).value_name(value);
    let mut flags = Vec::from_iter(
        operations_of(name).filter_map(|(name, other)| Some(flag(name?, other.help))),
    );
    flags.extend(operation.signed.map(|help| flag("signed", help)));
    if operation.methods.len() > 1 {
        let methods = operation
            .methods
            .iter()
            .map(|(method, _)| PossibleValue::new(method.name()).help(method.help()));
        let parser = PossibleValuesParser::new(methods).try_map(|name| name.parse::<Method>());
        flags.push(
            option("method", "How to compute it", "METHOD")
                .value_parser(parser)
                .default_value("direct"),
        );
    }
    if operations_of(name).any(|(_, other)| other.quaternion().is_some()) {
        flags.push(flag(
            "continuous",
            "Choose signs so that quaternions, or angles, do not jump along the last leading axis",
        ));
    }
    if operation.near().is_some() {
        let help = "An earlier result for each matrix. Where many are equally good, take the nearest to it";
        flags.push(option("previous", help, "FILE").value_parser(value_parser!(PathBuf)));
    }
    if operation.takes == Takes::Rcond {
        let help = "Treat singular values up to this share of the largest as zero [default: none, unless the matrix is singular]";
        flags.push(
            option("rcond", help, "RCOND")
                .value_parser(value_parser!(f64))
                .allow_negative_numbers(true),
        );
    }
    if operation.takes == Takes::Limits {
        let limit = |name, help| {
            option(name, help, "X").value_parser(value_parser!(f64)).allow_hyphen_values(true)
        };
        flags.extend([limit("min", "The least eigenvalue to leave"), limit("max", "The greatest")]);
    }
    if operation.takes == Takes::Side {
        let parser = PossibleValuesParser::new(["right", "left"])
            .map(|side| if side == "left" { Side::Left } else { Side::Right });
        flags.push(
            option("side", "In the frame at rest, or on the left in the deformed one", "SIDE")
                .value_parser(parser)
                .default_value("right"),
        );
    }
    if operation.reads() == Form::Transform {
        let help =
            "Whether a 3x3 matrix is a 2D transform with a translation, or a 3D one with none";
        flags.push(option("dim", help, "2|3").value_parser(value_parser!(usize)));
    }
    if matches!(operation.reads(), Form::Symmetric | Form::Tensor) {
        let help =
            "Read rows of six numbers (three in 2D) in this order, such as xx,xy,xz,yy,yz,zz";
        flags.push(option("packed", help, "ORDER").value_parser(value_parser!(TensorOrder)));
        let help = "Read this half alone, of matrices that need not be symmetric";
        flags.push(
            option("triangle", help, "TRIANGLE")
                .value_parser(value_parser!(Triangle))
                .conflicts_with("packed"),
        );
    }
    let example = format!("Example:\n  sigmapack {name} matrices.npy -o results.npz --verify");
    Matrices::augment_args(Command::new(name.rsplit(' ').next().unwrap_or(name)))
        .args(flags)
        .about(operation.help)
        .after_help(example)
}

impl Subcommand for MatrixCommand {
    fn augment_subcommands(parent: Command) -> Command {
        let (grouped, single): (Vec<_>, Vec<_>) = operations()
            .filter_map(|operation| {
                Some((operation.command.filter(|(_, flag)| flag.is_none())?.0, operation))
            })
            .partition(|(name, _)| name.starts_with(GROUP));
        let all = |some: Vec<_>| some.into_iter().map(|(name, operation)| grammar(name, operation));
        let group = Command::new(GROUP)
            .about("Apply a function to the eigenvalues of symmetric matrices")
            .after_help("Example:\n  sigmapack sym clamp covariances.npy -o lifted.npy --min 1e-6");
        parent.subcommands(all(single)).subcommand(
            group.subcommands(all(grouped)).subcommand_required(true).arg_required_else_help(true),
        )
    }

    fn augment_subcommands_for_update(parent: Command) -> Command {
        Self::augment_subcommands(parent)
    }

    fn has_subcommand(name: &str) -> bool {
        name == GROUP || operations_of(name).next().is_some()
    }
}

impl FromArgMatches for MatrixCommand {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        /// None too if the command has no such flag.
        fn given<T: Copy + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> Option<T> {
            matches.try_get_one(name).ok()?.copied()
        }
        let (mut words, mut matches) = (Vec::new(), matches);
        while let Some((word, inner)) = matches.subcommand() {
            words.push(word);
            matches = inner;
        }
        let name = &words.join(" ");
        let chosen =
            operations_of(name).filter(|(flag, _)| flag.is_none_or(|flag| matches.get_flag(flag)));
        let chosen = Vec::from_iter(chosen.map(|(_, operation)| operation));
        let asked = *chosen.last().ok_or(clap::Error::new(ErrorKind::MissingSubcommand))?;
        // Values alone have no method but the direct one, so another finds all the factors.
        let method = given(matches, "method").unwrap_or(Method::Direct);
        let previous: Option<&PathBuf> = matches.try_get_one("previous").ok().flatten();
        let operation = if asked.bounds(method).is_some() { asked } else { chosen[0] };
        let request = Request {
            operation: previous.and(operation.near()).unwrap_or(operation),
            method,
            signs: if given(matches, "signed") == Some(true) {
                Signs::Signed
            } else {
                Signs::NonNegative
            },
            rcond: given(matches, "rcond"),
            limits: [given(matches, "min"), given(matches, "max")],
            side: given(matches, "side").unwrap_or(Side::Right),
            packed: given(matches, "packed"),
            // The reader checks the symmetry, and leaves every matrix symmetric.
            names_a_triangle: true,
            dim: given(matches, "dim"),
            is_double: None,
            device: "",
        };
        Ok(Self {
            matrices: Matrices::from_arg_matches(matches)?,
            request,
            triangle: given(matches, "triangle"),
            previous: previous.cloned(),
            is_continuous: given(matches, "continuous") == Some(true),
            asked,
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}
