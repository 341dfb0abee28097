//! The one list of operations and their kernels.
//!
//! ```
//! # use sigmapack_gpu as sigmapack;
//! let kernel = sigmapack::Kernel::from_id("polar/mat3a")?;
//! assert_eq!(kernel.output_sizes(), [48, 48]);
//! assert!(sigmapack::manifest::json().contains(r#""id": "polar/mat3a""#));
//! # Ok::<(), sigmapack::Error>(())
//! ```

use crate::codec::{ByteOrder, Direction, Fit, Format, Packing, Rounding};
use crate::error::{ErrorKind, Result};
use crate::fixed::{self, FixedCall, Speed};
use crate::kernel::Kernel;
use crate::kernel::call::Call;
use crate::kernel::placement::Placement;
use crate::linalg::{
    ALWAYS_CUTS, Form, Kind, Layout, Operation, Options, Rcond, Setting, Shape, Side, Signs,
};
use crate::points::PointsCall;

/// An operation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The operation's name, as Rust spells it.
    pub name: &'static str,
    /// One line that says what it does.
    pub help: &'static str,
    /// The names of the options that it takes.
    pub options: Vec<&'static str>,
    /// One for each choice among those options that have few values.
    pub kernels: Vec<Kernel>,
}

/// Every operation.
pub fn entries() -> Vec<Entry> {
    let entry =
        |name, help, options: &[_], kernels| Entry { name, help, options: options.into(), kernels };
    let packings = || Format::ALL.iter().flat_map(|&format| variants(Packing::new(format)));
    let directions =
        |kernel: fn(Direction) -> Kernel| Direction::ALL.iter().copied().map(kernel).collect();
    let lengths = VECTORS.map(|(size, bits)| FixedCall::length(size, bits));
    let others = [
        entry(
            "pack",
            "Encode pairs of numbers as texels",
            &["format", "rounding", "seed", "byte_order", "integers"],
            packings().flat_map(packers).collect(),
        ),
        entry(
            "unpack",
            "Decode texels",
            &["format", "byte_order", "integers"],
            packings().map(Kernel::unpack).collect(),
        ),
        entry(
            "pack_direction",
            "Encode unit vectors or quaternions",
            &["format"],
            directions(Kernel::pack_direction),
        ),
        entry(
            "unpack_direction",
            "Decode unit vectors or quaternions",
            &["format"],
            directions(Kernel::unpack_direction),
        ),
        entry(
            "pack_fitted",
            "Encode pairs of numbers over a range",
            &["range", "step", "seed"],
            Vec::new(),
        ),
        entry("unpack_fitted", "Decode texels over a range", &["range", "step"], Vec::new()),
        entry(
            "normalize",
            "Scale fixed-point vectors to a speed",
            &["bits", "method", "speed"],
            normalizers(Speed::Each),
        ),
        entry("length", "Find the lengths of fixed-point vectors", &["bits"], lengths.into()),
        entry(
            "move_toward",
            "Move fixed-point positions toward targets at a speed",
            &["bits", "speed"],
            movers(Speed::Each).collect(),
        ),
        entry(
            "fit",
            "Find the rotation, translation and scale that best take each set of points to another",
            &["point", "indices", "weights", "scale", "previous"],
            PointsCall::every(false),
        ),
        entry(
            "fit_plane",
            "Find the normal, the centre and the variances of each set of points",
            &["point", "indices", "weights", "viewpoint"],
            PointsCall::every(true),
        ),
    ];
    Operation::ALL.iter().copied().map(of_matrices).chain(others).collect()
}

/// In each order of bytes, and with integers if it can have them.
fn variants(packing: Packing) -> impl Iterator<Item = Packing> {
    let integers = Some(packing.with_integers()).filter(|with| with.integers().contains(&true));
    [packing].into_iter().chain(integers).flat_map(|it| [it, it.with_byte_order(ByteOrder::Native)])
}

/// With each rounding.
fn packers(packing: Packing) -> impl Iterator<Item = Kernel> {
    let rounded = Rounding::ALL.iter().map(move |&it| Kernel::pack(packing.with_rounding(it)));
    rounded.chain(Kernel::pack(packing).stochastic(0))
}

const VECTORS: [(usize, u8); 4] = [(2, 16), (3, 16), (2, 32), (3, 32)];

/// Each size and width of vectors that can have this speed.
fn vectors_at(speed: Speed<i32>) -> impl Iterator<Item = (usize, u8)> {
    let is_long = matches!(speed, Speed::All(raw) if i16::try_from(raw).is_err());
    VECTORS.into_iter().filter(move |&(_, bits)| bits == 32 || !is_long)
}

fn normalizers(speed: Speed<i32>) -> Vec<Kernel> {
    let of_each = |(size, bits)| {
        fixed::Method::ALL.iter().flat_map(move |&m| FixedCall::normalize(size, bits, m, speed))
    };
    vectors_at(speed).flat_map(of_each).collect()
}

fn movers(speed: Speed<i32>) -> impl Iterator<Item = Kernel> {
    vectors_at(speed).map(move |(size, bits)| FixedCall::move_toward(size, bits, speed))
}

fn of_matrices(operation: Operation) -> Entry {
    let (usual, has_shapes) = (Options::new(Layout::Mat3), operation.reads() == Form::Transform);
    let mut variants = vec![usual];
    if has_shapes {
        variants = Shape::ALL.iter().map(|&shape| Options { shape, ..usual }).collect();
    }
    variants.extend(operation.settings().filter_map(|setting| match setting {
        Setting::Signed => Some(Options { signs: Signs::NonNegative, ..usual }),
        Setting::Side => Some(Options { side: Side::Left, ..usual }),
        Setting::Method | Setting::Rcond | Setting::Min | Setting::Max => None,
    }));
    let mut kernels = Vec::new();
    for &(method, _) in operation.methods {
        for &variant in &variants {
            kernels.extend(Layout::ALL.iter().flat_map(|&layout| {
                operation.kernel(Options { method, layout, rcond: method.usual_rcond(), ..variant })
            }));
        }
    }
    // In Rust the flag `signed` is a choice of `Signs`.
    let names =
        operation.settings().map(|it| if it == Setting::Signed { "signs" } else { it.name() });
    let options =
        ["layout"].into_iter().chain(names).chain(has_shapes.then_some("shape")).collect();
    Entry { name: operation.name, help: operation.help, options, kernels }
}

impl Kernel {
    /// The kernel that has this [`id`](Self::id), with the usual value of any option that an id leaves out.
    ///
    /// # Errors
    /// If there is none. A fitted range has too few digits in its id to be made from it, and the
    /// reproducible `pinv` needs a cut-off.
    pub fn from_id(id: &str) -> Result<Self> {
        let kernel = Self::listed(id)?;
        match kernel.call() {
            Call::Matrix(call)
                if call.options.rcond != Rcond::Auto && call.operation.takes(Setting::Rcond) =>
            {
                Err(ErrorKind::Argument.because(ALWAYS_CUTS))
            }
            _ => Ok(kernel),
        }
    }

    /// For a caller in another language, who gives as `numbers` what an id leaves out. `c/include/sigmapack.h` lists them.
    #[doc(hidden)]
    pub fn from_id_and(id: &str, numbers: &[f64]) -> Result<Self> {
        let is_fitted = ["pack-fitted", "pack-fitted/stochastic", "unpack-fitted"].contains(&id);
        if numbers.is_empty() && !is_fitted {
            return Self::from_id(id);
        }
        let (listed, has_seed) =
            ((!is_fitted).then(|| Self::listed(id)).transpose()?, id.contains("/stochastic"));
        let wanted = match listed.as_ref().map(Self::call) {
            Some(Call::Matrix(call)) => call
                .operation
                .settings()
                .filter(|it| matches!(it.kind(call.operation), Kind::Number))
                .count(),
            _ => 4 * usize::from(is_fitted) + usize::from(has_seed),
        };
        if numbers.len() != wanted {
            let wanted = if wanted == 0 { "no".into() } else { wanted.to_string() };
            return Err(ErrorKind::Argument
                .because(format!("{id} takes {wanted} parameters, and not {}", numbers.len())));
        }
        let (last, fits) = (numbers[wanted - 1], || {
            Ok([Fit::new(numbers[0], numbers[1])?, Fit::new(numbers[2], numbers[3])?])
        });
        let kernel = match listed {
            Some(kernel) => kernel.with_parameters([numbers[0], last])?,
            None => fits().map(if id.starts_with("pack") {
                Self::pack_fitted
            } else {
                Self::unpack_fitted
            })?,
        };
        match has_seed {
            true if f64::from(last as u32) != last => Err(ErrorKind::Argument
                .because(format!("a seed is a whole number of 32 bits, and not {last}"))),
            true => kernel.stochastic(last as u32),
            false => Ok(kernel),
        }
    }

    /// Sets the cut-off or the limits of a matrix kernel, and leaves any other as it is.
    #[doc(hidden)]
    pub fn with_parameters(self, numbers: [f64; 2]) -> Result<Self> {
        if let Call::Matrix(call) = *self.call() { call.with_parameters(numbers) } else { Ok(self) }
    }

    /// As `from_id`, for a caller who will set the kernel's parameters.
    #[doc(hidden)]
    pub fn listed(id: &str) -> Result<Self> {
        // Beside those that are listed, an id may name a fit's starts, two formats, or a speed.
        if let Some(plain) = id.strip_suffix("/starts").filter(|it| !it.ends_with("/starts")) {
            return Self::listed(plain)?.with_starts();
        }
        let packing = id.split('/').nth(1).and_then(|formats| formats.parse::<Packing>().ok());
        let packings = || packing.into_iter().flat_map(variants);
        let speed = id.rsplit_once("/speed").and_then(|(_, raw)| raw.parse().ok());
        let listed = entries().into_iter().flat_map(|entry| entry.kernels);
        let mut all =
            listed.chain(packings().flat_map(packers)).chain(packings().map(Self::unpack)).chain(
                speed
                    .map(Speed::All)
                    .into_iter()
                    .flat_map(|it| normalizers(it).into_iter().chain(movers(it))),
            );
        all.find(|kernel| kernel.id() == id).ok_or_else(|| {
            let hint = "`sigmapack shader --manifest` lists the ids, such as svd/mat3/direct";
            ErrorKind::Argument.because(format!("no compute kernel has the id {id:?}: {hint}"))
        })
    }
}

/// Every operation as JSON, with each kernel's id, ports and error bounds.
pub fn json() -> String {
    json_with_images(&[])
}

/// The command knows the kinds of image, which are no kernel's business.
#[doc(hidden)]
pub fn json_with_images(images: &[String]) -> String {
    // All of this text is ours, and is quoted as JSON would.
    let port = |placement: &Placement| {
        let (port, stride) = (placement.port, placement.stride);
        format!(
            r#"{{"name": {:?}, "type": "{}", "shape": {:?}, "bytes": {stride}, "list": {}}}"#,
            port.name,
            port.scalar,
            port.shape(),
            port.is_list
        )
    };
    let kernel = |kernel: &Kernel| {
        let (inputs, outputs) = kernel.placements.split_at(kernel.signature().inputs().len());
        let [inputs, outputs] =
            [inputs, outputs].map(|ports| Vec::from_iter(ports.iter().map(port)).join(", "));
        let bounds = kernel.bounds().into_iter().map(|b| {
            format!(r#"{{"name": {:?}, "unit": {:?}, "limit": {}}}"#, b.name, b.unit, b.limit)
        });
        format!(
            r#"{{"id": {:?}, "inputs": [{inputs}], "outputs": [{outputs}], "bounds": [{}]}}"#,
            kernel.id(),
            Vec::from_iter(bounds).join(", ")
        )
    };
    let entry = |Entry { name, help, options, kernels }| {
        let kernels =
            Vec::from_iter(kernels.iter().map(|k| format!("\n    {}", kernel(k)))).join(",");
        let more = Operation::named(name).map_or(String::new(), declaration_json);
        format!(
            r#"{{"name": {name:?}, "help": {help:?}, "options": {options:?}, {more}"kernels": [{kernels}]}}"#
        )
    };
    let operations = Vec::from_iter(entries().into_iter().map(entry)).join(",\n  ");
    let images =
        if images.is_empty() { String::new() } else { format!("\"images\": {images:?}, ") };
    format!("{{\"version\": 1, {images}\"operations\": [\n  {operations}\n]}}\n")
}

/// Its settings, its command, what its arrays may hold, and when finite input gives NaN.
fn declaration_json(operation: Operation) -> String {
    let setting = |it: Setting| {
        let kind = match it.kind(operation) {
            Kind::Flag => r#""type": "flag", "default": false"#.into(),
            Kind::Number => r#""type": "number", "default": null"#.into(),
            Kind::Word(words) => {
                let words = Vec::from_iter(words.iter().map(|(word, _)| *word));
                format!(r#""type": "word", "default": {:?}, "words": {words:?}"#, words[0])
            }
        };
        format!(r#"{{"name": {:?}, "help": {:?}, {kind}}}"#, it.name(), it.help(operation))
    };
    format!(
        r#""settings": [{}], "command": {}, "symmetric": {}, "packed": {}, "quaternions": {}, "undefined": {}, "#,
        Vec::from_iter(operation.settings().map(setting)).join(", "),
        operation.command.map_or("null".into(), |(words, _)| format!("{words:?}")),
        matches!(operation.reads(), Form::Symmetric | Form::Tensor),
        operation.may_be_packed(),
        operation.has_quaternions(),
        operation.undefined.map_or("null".into(), |texts| format!("{texts:?}")),
    )
}
