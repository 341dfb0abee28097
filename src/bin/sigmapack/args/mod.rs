//! The command line's grammar and help.

mod matrix;
mod points;

use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum};
use sigmapack::fixed::Method;
use sigmapack::shader::{Language, Library};
use sigmapack_arrays::directions::FormatName;
use sigmapack_raster::Image;

pub use matrix::{Matrices, MatrixCommand, Precision};
pub use points::{Fit, FitPlane, Sets};

/// Small-matrix SVD, 16-bit texture codecs and fixed-point normalization, on any GPU or CPU.
#[derive(Parser)]
#[command(name = "sigmapack", version)]
#[command(after_help = "Exit status: 0 done, 1 a check failed, 2 bad usage, input or environment.")]
pub enum Command {
    #[command(flatten)]
    Matrix(Box<MatrixCommand>),

    /// Find the rotation and translation that best take each set of points to another
    #[command(after_help = "Example:\n  sigmapack fit before.npy after.npy -o fits.npz --scale")]
    #[command(mut_arg("input", |arg| arg.value_name("SOURCE").index(1).help("Sets of points, (..., n, 3) or (..., n, 2)")))]
    #[command(mut_arg("target", |arg| arg.index(2)))]
    Fit(Fit),

    /// Find the normal, the centre and the variances of each set of points
    #[command(
        after_help = "Example:\n  sigmapack fit-plane cloud.npy -o normals.npz --neighbours nearest.npy"
    )]
    #[command(mut_arg("input", |arg| arg.value_name("POINTS").help("Sets of points, (..., n, 3) or (..., n, 2)")))]
    FitPlane(FitPlane),

    /// Pack numbers into a PNG, in a 16-bit format or fitted to their range
    #[command(
        after_help = "Example:\n  sigmapack pack flow.npy -o flow.png --format e4m11\n  sigmapack pack heights.npy -o heights.png --image opaque --step 0.5 --nodata -9999"
    )]
    #[command(mut_arg("output", |arg| arg.help("The .png to write, or for a terrain image a lossless .webp")))]
    Pack(Pack),

    /// Turn a packed PNG back into numbers
    #[command(
        after_help = "Example:\n  sigmapack unpack flow.png -o flow.npy\n  sigmapack unpack tile.png -o heights.npy --image terrarium"
    )]
    #[command(mut_arg("input", |arg| arg.help("A PNG, or - for standard input")))]
    Unpack {
        #[command(flatten)]
        files: Files,
        #[command(flatten, next_help_heading = "For a PNG that does not describe itself")]
        codes: Codes,
    },

    /// Scale 2D or 3D vectors to a speed, in fixed point
    ///
    /// An integer .npy holds raw values. Floats and tables hold real units, and give their exact
    /// direction, rounded once.
    #[command(after_help = "Example:\n  sigmapack normalize offsets.npy -o steps.npy --speed 2.5")]
    Normalize(Normalize),

    /// The lengths of 2D or 3D vectors, correctly rounded, in fixed point
    ///
    /// An integer .npy holds raw values, and gives unsigned ones. Floats and tables hold real units.
    #[command(after_help = "Example:\n  sigmapack length offsets.npy -o distances.npy --bits 32")]
    Length(Vectors),

    /// Move 2D or 3D positions toward targets at a speed, in fixed point
    ///
    /// A position lands exactly on a target that is no farther than the speed. An integer .npy holds raw
    /// values. Floats and tables hold real units, which are first rounded to fixed point.
    #[command(
        after_help = "Example:\n  sigmapack move-toward units.npy goals.npy -o moved.npy --speed 2.5"
    )]
    #[command(mut_arg("input", |arg| arg.value_name("POSITIONS").index(1)))]
    #[command(mut_arg("targets", |arg| arg.index(2)))]
    MoveToward(MoveToward),

    /// Check that adapters compute the right thing
    #[command(
        after_help = "Example:\n  sigmapack conform --filter svd/mat3 --html report.html\n  sigmapack conform --expect known.txt --compare yesterday.json --json today.json"
    )]
    Conform(Conform),

    /// Print a library of shader functions, or a whole compute shader, ready to paste
    #[command(after_help = "Example:\n  sigmapack shader codec --lang glsl-es > codec.glsl")]
    Shader {
        /// linalg, codec or fixed. With --lang alone, all three
        #[arg(required_unless_present_any = ["kernel", "manifest", "lang"])]
        library: Option<Library>,
        /// Only these functions of the library, by their WGSL names, and what they need
        #[arg(long, value_name = "NAME,NAME", value_delimiter = ',', requires = "library")]
        only: Vec<String>,
        /// A kernel's id, such as svd/mat3/direct, which starts each of its conformance cases
        #[arg(long, value_name = "ID", conflicts_with = "library")]
        kernel: Option<String>,
        /// Pass the kernel's matrices through workgroup memory, as `Pipelines::coalesced` does
        #[arg(long, requires = "kernel", conflicts_with = "library")]
        coalesced: bool,
        /// Print a fit's passes as JSON, from which the npm package is made
        #[arg(long, hide = true, requires = "kernel")]
        passes: bool,
        /// wgsl, glsl-es, glsl, hlsl, unity, msl, cpp or godot; or glsl-es-100, which has e4m11 for WebGL 1
        #[arg(long, default_value = "wgsl", value_parser = lang)]
        lang: Lang,
        /// Print every operation as JSON, with its kernels' ids, ports and error bounds
        #[arg(long, conflicts_with_all = ["library", "kernel", "lang"])]
        manifest: bool,
    },

    /// List the devices that --device can choose
    #[command(after_help = "Example:\n  sigmapack adapters")]
    Adapters,

    /// Time every kernel beside a copy of the same bytes
    #[command(after_help = "Example:\n  sigmapack bench --device gpu --json speed.json")]
    Bench(Bench),

    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(sigmapack completions bash)")]
    Completions { shell: clap_complete::Shell },
}

impl Command {
    /// Whether it is no failure if the reader of its output leaves early, as `head` does. It is one
    /// if a verdict was asked for, or the output has a name.
    pub fn may_be_cut_short(&self) -> bool {
        let is_glance = |files: &Files| files.output.as_os_str() == "-" && !files.verify;
        match self {
            Self::Matrix(command) => is_glance(&command.matrices.files),
            Self::Fit(Fit { sets, .. }) | Self::FitPlane(FitPlane { sets, .. }) => {
                is_glance(&sets.files)
            }
            Self::Unpack { files, .. }
            | Self::Length(Vectors { files, .. })
            | Self::MoveToward(MoveToward { vectors: Vectors { files, .. }, .. })
            | Self::Normalize(Normalize { vectors: Vectors { files, .. }, .. }) => is_glance(files),
            Self::Pack(pack) => is_glance(&pack.files) && !pack.strict,
            Self::Conform(conform) => conform.list,
            Self::Bench(_) => false,
            Self::Shader { .. } | Self::Adapters | Self::Completions { .. } => true,
        }
    }
}

#[derive(Args)]
pub struct Files {
    /// A .npy, a .npz (FILE.npz:NAME picks an array), a TIFF, a PLY, a table with an item on each row, or -
    /// for standard input
    pub input: PathBuf,
    /// A .npz, .npy, .csv or .tsv, a folder for .npy files, or - for CSV on standard output
    #[arg(short, long)]
    pub output: PathBuf,
    /// auto, cpu, gpu, or part of a name from `sigmapack adapters`
    #[arg(long, default_value = "auto")]
    pub device: String,
    /// Check every result against the reference, and write nothing if one fails
    #[arg(long)]
    pub verify: bool,
    /// Say what was done and on which device, as on a terminal
    #[arg(short, long)]
    pub verbose: bool,
}

#[derive(Args, Default)]
pub struct Columns {
    /// Read only these columns, in this order: by name, or else by their numbers from 0
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    pub columns: Vec<String>,
    /// Read a first row of 0, 1, 2… as numbers, and not as the names that pandas gives
    #[arg(long)]
    pub no_header: bool,
    /// Whether points are wanted, so that a file that has a place for them need not be told.
    #[arg(skip)]
    pub are_points: bool,
    /// Whether its count of values is known, so that a row that was taken for a header would be missed.
    #[arg(skip)]
    pub is_counted: bool,
}

#[derive(Args)]
pub struct Pack {
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub columns: Columns,
    #[command(flatten)]
    pub codes: Codes,
    /// nearest; truncate, for a format; or stochastic, which has no bias, so that small changes to a stored field
    /// add up [default: nearest]
    #[arg(long)]
    pub round: Option<String>,
    /// The seed of stochastic rounding, which gives the same bytes on every device [default: a fresh one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,
    /// Fail, and write nothing, if a value is clipped, or is NaN in a format
    #[arg(long)]
    pub strict: bool,
}

#[derive(Args)]
pub struct Codes {
    /// e4m11, f16, bf16, unorm16, snorm16 or u16. Name two for the two halves of a texel. A named format clips
    /// what it cannot hold. For unit vectors, oct8 or oct16, and for quaternions, quat10 or quat16 [default: for `pack`, e4m11, if that holds the data]
    #[arg(long, value_name = "FORMAT[,SECOND]")]
    pub format: Option<FormatName>,
    /// In place of a format: spread the codes over this range, one for each component
    #[arg(long, value_name = "auto|LO:HI[,LO:HI]", allow_hyphen_values = true, value_parser = ranges)]
    pub range: Option<Ranges>,
    /// The distance between two codes' values. A coarser one makes a smaller file
    #[arg(long, value_name = "S[,S]", value_delimiter = ',', allow_negative_numbers = true)]
    pub step: Vec<f64>,
    /// rgba; or with a pixel for each cell: opaque, gray16, terrain-rgb, terrarium, rg8 or rgb24 [default: rgba]
    #[arg(long)]
    pub image: Option<Image>,
    /// A value that means no data, as NaN does. In a fitted range, such gaps take the top code
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub nodata: Option<f64>,
    /// A value to put in each gap
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub fill: Option<f64>,
    /// The array's quaternions are w, x, y, z, and not x, y, z, w
    #[arg(long)]
    pub scalar_first: bool,
}

/// None for `auto`.
#[derive(Clone)]
pub struct Ranges(pub Vec<[f64; 2]>);

fn ranges(text: &str) -> Result<Ranges, &'static str> {
    let range = |ends: &str| {
        let (low, high) = ends.split_once(':')?;
        Some([low.trim().parse().ok()?, high.trim().parse().ok()?])
    };
    let ranges = if text.eq_ignore_ascii_case("auto") {
        Some(Vec::new())
    } else {
        text.split(',').map(range).collect()
    };
    ranges
        .map(Ranges)
        .ok_or("it must be auto, or such as -20:30.5, or two of those with a comma between")
}

#[derive(Args)]
pub struct Normalize {
    #[command(flatten)]
    pub vectors: Vectors,
    /// The length of every result, in real units. It is a fixed-point number too
    #[arg(long, default_value_t = 1.0, allow_negative_numbers = true)]
    pub speed: f64,
    /// A speed for each vector, read as the input is
    #[arg(long, value_name = "FILE", conflicts_with = "speed")]
    pub speeds: Option<PathBuf>,
    /// nearest, which may overshoot the speed by a part of a step; truncate, which never does; or sgdk
    /// (2D and 16 bits only)
    #[arg(long, default_value = "nearest")]
    pub method: Method,
}

#[derive(Args)]
pub struct MoveToward {
    #[command(flatten)]
    pub vectors: Vectors,
    /// A target for each position, or one for all
    pub targets: PathBuf,
    /// The length of a step, in real units. A negative one flees
    #[arg(long, allow_negative_numbers = true, required_unless_present = "speeds")]
    pub speed: Option<f64>,
    /// A speed for each position, read as the positions are
    #[arg(long, value_name = "FILE", conflicts_with = "speed")]
    pub speeds: Option<PathBuf>,
}

#[derive(Args)]
pub struct Vectors {
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub columns: Columns,
    /// The width of a number
    #[arg(long, value_enum, default_value = "16")]
    pub bits: Bits,
    /// The bits after the binary point [default: 6, or 16 with --bits 32]
    #[arg(long)]
    pub frac_bits: Option<u8>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Bits {
    #[value(name = "16")]
    Short = 16,
    #[value(name = "32")]
    Long = 32,
}

#[derive(Args)]
pub struct Conform {
    /// cpu, gpu (the best adapter), or part of a name. May be repeated [default: every adapter]
    #[arg(long)]
    pub device: Vec<String>,
    /// Run the case with this id, or else all whose id contains it; or all that fit it, if it has a
    /// wildcard *. May be repeated
    #[arg(long, value_name = "ID")]
    pub filter: Vec<String>,
    /// Leave out such cases. May be repeated
    #[arg(long, value_name = "ID")]
    pub skip: Vec<String>,
    /// Draw other inputs than the usual ones, which are those of 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u32,
    /// Known failures, which do not fail the run: on each line `PATTERN [@ ADAPTER] [# comment]`
    #[arg(long, value_name = "FILE")]
    pub expect: Option<PathBuf>,
    /// Show what changed since this JSON report, and fail only for a new failure
    #[arg(long, value_name = "OLD.json")]
    pub compare: Option<PathBuf>,
    /// Write each case's shader, bindings, inputs, outputs and expected values to a new folder
    #[arg(long, value_name = "FOLDER")]
    pub dump: Option<PathBuf>,
    /// Run a few cases of every operation, codec, layout and route, as a gate
    #[arg(long, conflicts_with = "exhaustive")]
    pub quick: bool,
    /// Add long searches for the worst matrices, and all 2^32 inputs of each encoder and of 2D normalization
    #[arg(long)]
    pub exhaustive: bool,
    /// List the cases' ids, and run nothing
    #[arg(long)]
    pub list: bool,
    /// Fail a device that gives no answer for this long. A software adapter that is still computing gets more
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub time_limit: u32,
    /// Write the report as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write the report as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write the report as one HTML page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

#[derive(Args)]
pub struct Bench {
    /// cpu, gpu (the best adapter), or part of a name. May be repeated [default: every device]
    #[arg(long)]
    pub device: Vec<String>,
    /// Time the kernels whose id contains this
    #[arg(long, value_name = "ID")]
    pub filter: Option<String>,
    /// Write the timings as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub enum Lang {
    Translated(Language),
    GlslEs100,
}

fn lang(name: &str) -> Result<Lang, String> {
    match name.trim().eq_ignore_ascii_case("glsl-es-100") {
        true => Ok(Lang::GlslEs100),
        false => name
            .parse()
            .map(Lang::Translated)
            .map_err(|error| format!("{error}, unity, glsl-es-100")),
    }
}
