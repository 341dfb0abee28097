//! The matrix commands, which follow from the manifest.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{
    Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, Subcommand, ValueEnum, value_parser,
};
use sigmapack::TensorOrder;
use sigmapack_arrays::shapes::Extent;
use sigmapack_arrays::triangle::Triangle;
use sigmapack_gpu::linalg::{Form, Kind, Method, Operation, Setting};

use super::{Columns, Files};

/// The first words of the commands that have two, each with its help and an example.
const GROUPS: [[&str; 3]; 3] = [
    [
        "sym",
        "Apply a function to the eigenvalues of symmetric matrices, or find their ellipsoids",
        "clamp covariances.npy -o lifted.npy --min 1e-6",
    ],
    [
        "derivative",
        "Find how fast a result changes as its matrices move",
        "rotation a.npy d.npy -o dr.npy",
    ],
    [
        "gradient",
        "Carry a loss's gradients by results back to their matrices",
        "polar a.npy by_r.npy by_p.npy -o by_a.npy",
    ],
];

pub struct MatrixCommand {
    pub matrices: Matrices,
    /// The operation that runs, and the one whose outputs are saved. The first may find more.
    pub operation: Operation,
    pub asked: Operation,
    /// The files of the inputs after the first.
    pub others: Vec<PathBuf>,
    pub settings: Vec<(String, String)>,
    pub packed: Option<TensorOrder>,
    pub triangle: Option<Triangle>,
    pub dim: Option<usize>,
    pub is_continuous: bool,
    pub scalar_first: bool,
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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Precision {
    /// On any device
    F32,
    /// On the CPU alone
    F64,
}

/// Each with the flag that chooses it. The first has none.
fn operations_of(command: &str) -> impl Iterator<Item = (Option<&'static str>, Operation)> {
    Operation::ALL.iter().filter_map(move |&operation| {
        operation.command.filter(|(name, _)| *name == command).map(|(_, flag)| (flag, operation))
    })
}

fn grammar(name: &'static str, operation: Operation) -> Command {
    let flag = |name, help| Arg::new(name).long(name).help(help).action(ArgAction::SetTrue);
    let option = |name, help, value| Arg::new(name).long(name).help(help).value_name(value);
    let mut flags = Vec::from_iter(
        operations_of(name).filter_map(|(name, other)| Some(flag(name?, other.help))),
    );
    flags.extend(operation.settings().map(|setting| argument(setting, operation)));
    for &(port, _) in &operation.inputs[1..] {
        let help = format!("The input {port}, with an item for each of the first input's");
        flags.push(Arg::new(port).help(help).required(true).value_parser(value_parser!(PathBuf)));
    }
    if operations_of(name).any(|(_, other)| other.quaternion().is_some()) {
        flags.push(flag(
            "continuous",
            "Choose signs so that quaternions, or angles, do not jump along the last leading axis",
        ));
    }
    if operations_of(name).any(|(_, other)| other.has_quaternions()) {
        flags.push(flag("scalar-first", "Quaternions are w, x, y, z, and not x, y, z, w"));
    }
    if operation.near().is_some() {
        let help = "An earlier result for each matrix. Where many are equally good, take the nearest to it";
        flags.push(option("previous", help, "FILE").value_parser(value_parser!(PathBuf)));
    }
    if operation.reads() == Form::Transform {
        let help =
            "Whether a 3x3 matrix is a 2D transform with a translation, or a 3D one with none";
        flags.push(option("dim", help, "2|3").value_parser(value_parser!(usize)));
    }
    if operation.may_be_packed() {
        let help = "Symmetric matrices are rows of six numbers (three in 2D) in this order, such as xx,xy,xz,yy,yz,zz";
        flags.push(option("packed", help, "ORDER").value_parser(value_parser!(TensorOrder)));
    }
    if matches!(operation.reads(), Form::Symmetric | Form::Tensor) {
        let help = "Read this half alone, of matrices that need not be symmetric";
        flags.push(
            option("triangle", help, "TRIANGLE")
                .value_parser(
                    PossibleValuesParser::new(["lower", "upper"])
                        .try_map(|name| name.parse::<Triangle>()),
                )
                .conflicts_with("packed"),
        );
    }
    let files = match operation.inputs {
        [_] => "matrices.npy".into(),
        all => Vec::from_iter(all.iter().map(|(port, _)| format!("{port}.npy"))).join(" "),
    };
    let example = format!("Example:\n  sigmapack {name} {files} -o results.npz --verify");
    Matrices::augment_args(Command::new(name.rsplit(' ').next().unwrap_or(name)))
        .args(flags)
        .about(operation.help)
        .after_help(example)
}

fn argument(setting: Setting, operation: Operation) -> Arg {
    let named = Arg::new(setting.name()).long(setting.name()).help(setting.help(operation));
    match setting.kind(operation) {
        Kind::Flag => named.action(ArgAction::SetTrue),
        Kind::Number => {
            named.value_name("X").value_parser(value_parser!(f64)).allow_hyphen_values(true)
        }
        Kind::Word(words) => {
            let all = words.iter().map(|&(word, help)| PossibleValue::new(word).help(help));
            named
                .value_name("WORD")
                .value_parser(PossibleValuesParser::new(all))
                .default_value(words[0].0)
        }
    }
}

impl Subcommand for MatrixCommand {
    fn augment_subcommands(parent: Command) -> Command {
        let within = |group: Option<&'static str>| {
            Operation::ALL.iter().filter_map(move |&operation| {
                let (name, flag) = operation.command?;
                (flag.is_none() && name.split_once(' ').map(|(first, _)| first) == group)
                    .then(|| grammar(name, operation))
            })
        };
        parent.subcommands(within(None)).subcommands(GROUPS.map(|[name, help, example]| {
            let group = Command::new(name)
                .about(help)
                .after_help(format!("Example:\n  sigmapack {name} {example}"));
            group
                .subcommands(within(Some(name)))
                .subcommand_required(true)
                .arg_required_else_help(true)
        }))
    }

    fn augment_subcommands_for_update(parent: Command) -> Command {
        Self::augment_subcommands(parent)
    }

    fn has_subcommand(name: &str) -> bool {
        GROUPS.iter().any(|[group, ..]| *group == name) || operations_of(name).next().is_some()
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
        let text = |setting: Setting| {
            Some((setting.name().into(), matches.get_raw(setting.name())?.next()?.to_str()?.into()))
        };
        let settings: Vec<(String, String)> = chosen[0].settings().filter_map(text).collect();
        // Values alone have no method but the direct one, so another finds all the factors.
        let method =
            settings.iter().find_map(|(_, text)| text.parse().ok()).unwrap_or(Method::Direct);
        let plain = if asked.bounds(method).is_some() { asked } else { chosen[0] };
        let path = |name: &str| matches.try_get_one::<PathBuf>(name).ok().flatten().cloned();
        let operation = path("previous").and(plain.near()).unwrap_or(plain);
        Ok(Self {
            matrices: Matrices::from_arg_matches(matches)?,
            operation,
            asked,
            others: operation.inputs[1..].iter().filter_map(|(port, _)| path(port)).collect(),
            settings,
            packed: given(matches, "packed"),
            triangle: given(matches, "triangle"),
            dim: given(matches, "dim"),
            is_continuous: given(matches, "continuous") == Some(true),
            scalar_first: given(matches, "scalar-first") == Some(true),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}
