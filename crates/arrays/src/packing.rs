//! What a 16-bit format loses of some values: a refusal if the user did not name it, else warnings.

use std::hash::{BuildHasher, RandomState};

use super::messages::{Refusal, Tally, Warning, show_number};
use super::shapes::components;
use sigmapack_cpu::{Level, dispatch};
use sigmapack_gpu::codec::{Format, Packing, Rounding};

/// The default format's least step.
const LEAST_STEP: f32 = 1.0 / 32768.0;

/// Values that are all below this have under 64 of those steps between them and zero.
const LEAST_PEAK: f32 = 64.0 * LEAST_STEP;

/// The share of itself that a value may lose, and the share of a component's values that may lose more.
const SLACK: f32 = 0.01;

/// A few values below this are what `f64` left of zeros, such as the sine of π.
const NOISE: f32 = 1e-14;

/// The items that are looked at side by side, so that the loop over them is SIMD.
const ABREAST: usize = 16;

/// Of the values so far.
#[derive(Clone, Debug)]
pub struct Losses {
    packing: Packing,
    /// Beyond the format's range, and not stored as they are.
    clipped: Tally,
    first_clipped: f64,
    /// NaN, whether or not the format has it.
    pub nan: Tally,
    /// NaN that is stored as zero.
    zeroed: Tally,
    components: Vec<Component>,
}

/// Each is judged by itself, since one quantity's size says nothing of another's.
#[derive(Clone, Copy, Debug, Default)]
struct Component {
    low: f32,
    high: f32,
    /// The values that are of each [`Kind`].
    kinds: [Tally; Kind::ALL.len()],
}

#[derive(Clone, Copy)]
enum Kind {
    Nonzero,
    /// Between two of the default format's least steps.
    Inexact,
    /// So far from such a step that it loses more than the slack.
    Blurred,
    Noise,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Nonzero, Self::Inexact, Self::Blurred, Self::Noise];

    #[inline(always)]
    fn of(value: f64, rounding: Rounding) -> [bool; 4] {
        // A sum with this has no bits below the least step.
        const ROUNDER: f32 = LEAST_STEP * 8_388_608.0;
        let (size, is_nonzero) = ((value as f32).abs(), value != 0.0);
        let below = size - ((size + ROUNDER) - ROUNDER);
        let is_cut = (rounding == Rounding::Truncate) & (below < 0.0);
        let error = if is_cut { below + LEAST_STEP } else { below.abs() };
        let is_noise = is_nonzero & (size < NOISE);
        [is_nonzero, is_noise | (error > 0.0), is_noise | (error > SLACK * size), is_noise]
    }
}

impl Losses {
    /// For an array of this shape.
    pub fn new(packing: Packing, shape: &[u64]) -> Self {
        let (none, components) = (Tally::default(), vec![Component::default(); components(shape)]);
        Self { packing, clipped: none, first_clipped: 0.0, nan: none, zeroed: none, components }
    }

    /// Takes in `values`, the first of which is number `start`.
    pub fn add<T: Copy + Into<f64>>(&mut self, start: u64, values: &[T]) {
        // Pieces stay in the cache from one look to the next.
        const PIECE: usize = 1 << 13;
        for (start, piece) in (start..).step_by(PIECE).zip(values.chunks(PIECE)) {
            self.look_for_misfits(start, piece);
            if !self.components.iter().all(Component::is_safe) {
                self.look_for_small_values(start, piece);
            }
        }
    }

    fn look_for_misfits<T: Copy + Into<f64>>(&mut self, start: u64, values: &[T]) {
        // Whether a value is NaN, is zeroed, and is clipped.
        let kinds = self.packing.formats().map(|format| {
            let (low, high) =
                (f64::from(*format.range().start()), f64::from(*format.range().end()));
            let is_ieee = matches!(format, Format::F16 | Format::Bf16);
            move |value: f64| {
                let is_clipped =
                    ((value < low) | (value > high)) & !(is_ieee & value.is_infinite());
                [value.is_nan(), value.is_nan() & !is_ieee, is_clipped]
            }
        });
        let of_place = |at: usize| kinds[(start as usize + at) % 2](values[at].into());
        let add = |[a, b, c]: [u64; 3], [x, y, z]: [bool; 3]| {
            [a + u64::from(x), b + u64::from(y), c + u64::from(z)]
        };
        // Most data is all in range or NaN, which a shorter loop finds.
        let [first, second] = self.packing.formats().map(|format| format.range().into_inner());
        let (low, high) = (f64::from(first.0.max(second.0)), f64::from(first.1.min(second.1)));
        let (nan, outside) = dispatch!(Level::new(), _simd => {
            let (mut nan, mut outside) = (0u32, 0u32);
            for &value in values {
                nan += u32::from(value.into().is_nan());
                outside += u32::from((value.into() < low) | (value.into() > high));
            }
            (nan, outside)
        });
        let counts = match (outside, kinds[0](f64::NAN)) {
            (0, of_nan) if nan == 0 || of_nan == kinds[1](f64::NAN) => {
                of_nan.map(|is| u64::from(is) * u64::from(nan))
            }
            _ => (0..values.len()).map(of_place).fold([0; 3], add),
        };
        for (kind, tally) in
            [&mut self.nan, &mut self.zeroed, &mut self.clipped].into_iter().enumerate()
        {
            let is_first = tally.count == 0 && counts[kind] > 0;
            let first = (0..values.len()).take_while(|_| is_first).find(|&at| of_place(at)[kind]);
            self.first_clipped =
                first.filter(|_| kind == 2).map_or(self.first_clipped, |at| values[at].into());
            tally.extend(Tally { count: counts[kind], first: start + first.unwrap_or(0) as u64 });
        }
    }

    fn look_for_small_values<T: Copy + Into<f64>>(&mut self, start: u64, values: &[T]) {
        const MOST_LANES: usize = ABREAST * super::shapes::MOST_COMPONENTS;
        let (count, rounding) = (self.components.len(), self.packing.rounding());
        let ([mut lows, mut highs], mut sums) = ([[0f32; MOST_LANES]; 2], [[0u32; MOST_LANES]; 4]);
        dispatch!(Level::new(), _simd => for row in values.chunks(ABREAST * count) {
            for (lane, &value) in (0..MOST_LANES).zip(row) {
                let single = value.into() as f32;
                lows[lane] = if single < lows[lane] { single } else { lows[lane] };
                highs[lane] = if single > highs[lane] { single } else { highs[lane] };
                for (sums, is_one) in sums.iter_mut().zip(Kind::of(value.into(), rounding)) {
                    sums[lane] += u32::from(is_one);
                }
            }
        });
        for first in 0..count {
            let lanes = (first..ABREAST * count).step_by(count);
            let own = &mut self.components[((start + first as u64) % count as u64) as usize];
            own.low = lanes.clone().fold(own.low, |low, lane| low.min(lows[lane]));
            own.high = lanes.clone().fold(own.high, |high, lane| high.max(highs[lane]));
            for (kind, tally) in own.kinds.iter_mut().enumerate() {
                let found: u32 = lanes.clone().map(|lane| sums[kind][lane]).sum();
                if tally.count == 0 && found > 0 {
                    let mut places = (first..values.len()).step_by(count);
                    let at = places.find(|&at| Kind::of(values[at].into(), rounding)[kind]);
                    tally.first = start + at.unwrap_or(first) as u64;
                }
                tally.count += u64::from(found);
            }
        }
    }

    /// For values that met the default format. `other` names a way to hold them that is no format.
    ///
    /// # Errors
    /// If that cannot hold them.
    pub fn refuse(&self, other: &str) -> Result<(), Refusal> {
        let (format, size) = (Format::default(), self.first_clipped.abs());
        let peak = self.components.iter().map(Component::peak).fold(size, |a, b| a.max(b.into()));
        let wider = if peak <= 65504.0 || peak.is_infinite() { "f16" } else { "bf16" };
        let steps = format!("the default format's steps are {LEAST_STEP:.1e} at the finest");
        let (index, cause) = if self.clipped.count > 0 {
            let other = if size.is_finite() { other } else { "" };
            let (value, top) = (show_number(self.first_clipped), *format.range().end());
            let cause = format!(
                "{value} is beyond ±{top}, where the default format ends: use {other}`--format {wider}`, or name \
                 `--format {format}` to clip it"
            );
            (self.clipped.first, cause)
        } else if self.nan.count > 0 {
            let cause = format!(
                "the default format has no code for NaN or a gap: use {other}`--format {wider}`, or name \
                 `--format {format}` to store zero"
            );
            (self.nan.first, cause)
        } else if let Some(small) = self.components.iter().find(|it| it.is_too_small()) {
            let cause = format!(
                "no value of this component is above {:?} in size, and {steps}: use {other}`--format bf16`, or name \
                 `--format {format}` to round it",
                small.peak()
            );
            (small.tally(Kind::Inexact).first, cause)
        } else if let Some(wide) = self.components.iter().find(|it| it.loses_its_least()) {
            let Tally { count, first } = wide.tally(Kind::Blurred);
            let cause = format!(
                "{count} of this component's {} nonzero values would lose over 1% of themselves, as {steps}: use \
                 `--format bf16`, or name `--format {format}` to round them",
                wide.tally(Kind::Nonzero).count
            );
            (first, cause)
        } else {
            return Ok(());
        };
        Err(Refusal { index, cause })
    }

    /// Those of a packing that the user named.
    pub fn warnings(&self) -> Vec<Warning> {
        let (packing, formats) = (self.packing, self.packing.formats());
        let format = formats[(self.clipped.first % 2) as usize];
        let (low, high) = format.range().into_inner();
        let vanishes = |(at, own): &(usize, &Component)| {
            // With an odd number of components, each meets both formats.
            let met = [*at, at + self.components.len()].map(|index| formats[index % 2]);
            met.iter().all(|it| it.decode(it.encode(own.peak(), packing.rounding())) == 0.0)
        };
        let flushed = self.components.iter().enumerate().filter(vanishes);
        let flushed = flushed.map(|(_, own)| own.tally(Kind::Nonzero)).filter(|it| it.count > 0);
        let flushed =
            flushed.reduce(|a, b| Tally { count: a.count + b.count, first: a.first.min(b.first) });
        let all = [
            self.clipped.warning(
                ["value was clipped", "values were clipped"],
                format!("{format} holds {low:?} to {high:?}"),
            ),
            self.zeroed.warning(
                ["value is NaN", "values are NaN"],
                "only f16 and bf16 have that, so it is stored as zero",
            ),
            flushed.unwrap_or_default().warning(
                ["value became zero", "values became zero"],
                format!("all of a component is too small for {packing}"),
            ),
        ];
        all.into_iter().flatten().collect()
    }
}

impl Component {
    fn tally(&self, kind: Kind) -> Tally {
        self.kinds[kind as usize]
    }

    fn peak(&self) -> f32 {
        self.high.max(-self.low)
    }

    /// Such a field passes through zero, so its small values mean no more than its others' errors.
    fn changes_sign(&self) -> bool {
        self.low <= -NOISE && NOISE <= self.high
    }

    /// Whether no format could now lose it, whatever follows.
    fn is_safe(&self) -> bool {
        self.changes_sign() && self.peak() >= 1.0
    }

    fn is_too_small(&self) -> bool {
        self.peak() < LEAST_PEAK && self.tally(Kind::Inexact).count > 0
    }

    fn loses_its_least(&self) -> bool {
        let [nonzero, blurred, noise] =
            [Kind::Nonzero, Kind::Blurred, Kind::Noise].map(|kind| self.tally(kind).count);
        let lost = if 2 * noise < nonzero { blurred - noise } else { blurred };
        !self.changes_sign() && 100 * lost > nonzero
    }
}

/// The rounding and the seed that the text of `--round` comes to. A seed means stochastic rounding. If that is
/// given none it draws one, since the same noise at every step would be a bias.
///
/// # Errors
/// If there is no such rounding, or it takes no seed.
pub fn rounding_and_seed(
    name: Option<&str>,
    seed: Option<u32>,
) -> anyhow::Result<(Option<Rounding>, Option<u32>)> {
    if name.is_some_and(|name| name.trim().eq_ignore_ascii_case("stochastic")) {
        return Ok((None, seed.or_else(|| Some(RandomState::new().hash_one(()) as u32))));
    }
    anyhow::ensure!(seed.is_none(), "a seed is for `--round stochastic`");
    let parse = |name: &str| name.parse().map_err(|error| anyhow::anyhow!("{error}, stochastic"));
    Ok((name.map(parse).transpose()?, None))
}
