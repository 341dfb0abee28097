//! The flags, as a Rust program gives them and is told of them.

use std::ops::RangeInclusive;

use sigmapack_arrays::directions::FormatName;
use sigmapack_gpu::codec::{Direction, Format, Rounding};

use super::{Flags, Image};

/// How to write an array, or how to read an image that does not describe itself.
///
/// With none, an array is written in `e4m11`, and is refused if that cannot hold it. A range, a step, a no-data
/// value or an image other than [`Image::Rgba`] fits the codes to the data instead.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options(pub(super) Flags);

impl Options {
    /// No option at all, which is right for reading any PNG that sigmapack wrote.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses how the codes lie in pixels.
    pub fn image(self, image: Image) -> Self {
        Self(Flags { image: Some(image), ..self.0 })
    }

    /// Chooses a 16-bit format, which then clips what it cannot hold.
    pub fn format(self, format: Format) -> Self {
        self.formats([format; 2])
    }

    /// Chooses a 16-bit format for each half of a texel.
    pub fn formats(self, formats: [Format; 2]) -> Self {
        Self(Flags { format: Some(FormatName::Pairs(formats)), ..self.0 })
    }

    /// Chooses a format for unit vectors or quaternions.
    pub fn direction(self, format: Direction) -> Self {
        Self(Flags { format: Some(FormatName::Direction(format)), ..self.0 })
    }

    /// Chooses how a 16-bit format rounds.
    pub fn rounding(self, rounding: Rounding) -> Self {
        Self(Flags { rounding: Some(rounding), seed: None, ..self.0 })
    }

    /// Rounds a 16-bit format or a fitted range with no bias, by the noise of this seed.
    pub fn stochastic(self, seed: u32) -> Self {
        Self(Flags { rounding: None, seed: Some(seed), ..self.0 })
    }

    /// Spreads the codes over the range of the data.
    pub fn auto_range(self) -> Self {
        Self(Flags { range: Some(Vec::new()), ..self.0 })
    }

    /// Spreads the codes over this range, and clips what lies outside it.
    pub fn range(self, range: RangeInclusive<f64>) -> Self {
        Self(Flags { range: Some(vec![range.into_inner().into()]), ..self.0 })
    }

    /// Gives each of two components a range of its own.
    pub fn ranges(self, ranges: [RangeInclusive<f64>; 2]) -> Self {
        Self(Flags { range: Some(ranges.map(|range| range.into_inner().into()).into()), ..self.0 })
    }

    /// Sets the distance between two codes' values. A coarser one makes a smaller file.
    pub fn step(self, step: f64) -> Self {
        Self(Flags { step: vec![step], ..self.0 })
    }

    /// Gives each of two components a step of its own.
    pub fn steps(self, steps: [f64; 2]) -> Self {
        Self(Flags { step: steps.into(), ..self.0 })
    }

    /// Names a value that means no data, as NaN does.
    pub fn nodata(self, value: f64) -> Self {
        Self(Flags { nodata: Some(value), ..self.0 })
    }

    /// Names a value to put in each gap.
    pub fn fill(self, value: f64) -> Self {
        Self(Flags { fill: Some(value), ..self.0 })
    }
}

/// A message, with each run of flags in backticks as the calls that give them.
pub(super) fn in_rust(message: &str) -> String {
    let part = |(at, part): (usize, &str)| match part {
        _ if at % 2 == 0 => part.into(),
        "pack" => "write_png".into(),
        _ if part.starts_with("--") => String::from_iter(part.split("--").skip(1).map(call)),
        _ => part.into(),
    };
    Vec::from_iter(message.split('`').enumerate().map(part)).join("`")
}

fn call(flag: &str) -> String {
    let (name, value) = flag.trim().split_once([' ', '=']).unwrap_or((flag.trim(), ""));
    let variant = |kind: &str, name: &str| {
        let words = name.split('-').map(|word| word[..1].to_uppercase() + &word[1..]);
        format!("{kind}::{}", String::from_iter(words))
    };
    let number = |text: &str| match text.parse::<f64>() {
        Ok(number) if number.is_nan() => "f64::NAN".into(),
        Ok(number) => format!("{number:?}"),
        Err(_) => text.to_lowercase(),
    };
    let argument = |text: &str| match name {
        _ if text.is_empty() => "…".into(),
        "image" => variant("Image", text),
        "format" => variant("Format", text),
        _ => Vec::from_iter(text.split(':').map(number)).join("..="),
    };
    match (name, &Vec::from_iter(value.split(',').map(argument))[..]) {
        ("range", _) if value == "auto" => ".auto_range()".into(),
        ("format", _) if value.parse::<Direction>().is_ok() => {
            format!(".direction({})", variant("Direction", value))
        }
        (_, [one]) => format!(".{name}({one})"),
        (_, both) => format!(".{name}s([{}])", both.join(", ")),
    }
}
