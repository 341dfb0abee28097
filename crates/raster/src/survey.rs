//! What a range must know of the data, and the data that an automatic one would flatten.

use anyhow::{Result, bail, ensure};

use super::Image;
use sigmapack_arrays::messages::{Refusal, Tally, show_number};
use sigmapack_arrays::shapes::components;

/// The distinct values that are kept of each end.
const KEPT: usize = 4;

/// What data sets commonly write for a gap, beside huge numbers.
const MARKERS: [f32; 8] = [999.0, 999.25, 999.9, 9999.0, 9999.9, 99999.0, -32767.0, -32768.0];

/// Of the values so far, with gaps as NaN.
#[derive(Clone, Debug)]
pub(super) struct Survey {
    /// Each of a short last dimension, or else one for all.
    columns: Vec<Ends>,
    pub gaps: Tally,
    infinite: Tally,
}

/// The least and the greatest finite values, each from the outside in.
#[derive(Clone, Debug, Default)]
pub(super) struct Ends {
    lows: Vec<f64>,
    highs: Vec<f64>,
    count: u64,
}

impl Survey {
    pub fn new(shape: &[u64]) -> Self {
        Self {
            columns: vec![Ends::default(); components(shape)],
            gaps: Tally::default(),
            infinite: Tally::default(),
        }
    }

    /// Takes in `values`, the first of which is number `start`.
    pub fn add(&mut self, start: u64, values: &[f64]) {
        let columns =
            (0..self.columns.len()).cycle().skip((start % self.columns.len() as u64) as usize);
        for ((at, &value), column) in (start..).zip(values).zip(columns) {
            if value.is_finite() {
                self.columns[column].add(value);
            } else {
                self.gaps.add(at, value.is_nan());
                self.infinite.add(at, value.is_infinite());
            }
        }
    }

    /// Of one of two components, or of all the values.
    pub fn ends(&self, component: Option<usize>) -> Ends {
        let mut all = Ends::default();
        let own = component.map_or(&self.columns[..], |at| &self.columns[at..=at]);
        own.iter()
            .flat_map(|ends| ends.lows.iter().chain(&ends.highs))
            .for_each(|&value| all.add(value));
        Ends { count: own.iter().map(|ends| ends.count).sum(), ..all }
    }

    pub fn check_finite(&self) -> Result<()> {
        let cause = "no range holds infinity: make it a gap with `--nodata inf` or `--nodata -inf`, or clip it with `--range LO:HI`";
        ensure!(
            self.infinite.count == 0,
            Refusal { index: self.infinite.first, cause: cause.into() }
        );
        Ok(())
    }

    /// Refuses columns of such different sizes that one range would leave one of them a few steps.
    pub fn check_columns(&self) -> Result<()> {
        let spread = |ends: &Ends| ends.range().map_or(0.0, |[low, high]| high - low);
        let whole = spread(&self.ends(None));
        // Less than that is the rounding of a constant.
        let is_flattened = |ends: &Ends| (1e-12 * whole..whole / 1024.0).contains(&spread(ends));
        let Some(column) = self.columns.iter().position(is_flattened) else { return Ok(()) };
        bail!(
            "all columns share one range, whose steps of {:.1e} would flatten column {column} (counting from 0): pack \
             one or two at a time with `--columns`, or name `--range LO:HI` or `--step`",
            whole / 65535.0
        )
    }
}

impl Ends {
    fn add(&mut self, value: f64) {
        let insert = |kept: &mut Vec<f64>, is_before: fn(&f64, &f64) -> bool| {
            if kept.get(KEPT - 1).is_none_or(|last| is_before(&value, last))
                && !kept.contains(&value)
            {
                kept.insert(kept.partition_point(|known| is_before(known, &value)), value);
                kept.truncate(KEPT);
            }
        };
        insert(&mut self.lows, f64::lt);
        insert(&mut self.highs, f64::gt);
        self.count += 1;
    }

    pub fn range(&self) -> Option<[f64; 2]> {
        Some([*self.lows.first()?, *self.highs.first()?])
    }

    /// Refuses a value at an end of the range that would cost all the others their steps, in this `image`.
    pub fn check_for_strays(&self, image: Image) -> Result<()> {
        let Some([low, high]) = self.range() else { return Ok(()) };
        let is_marker = |&&value: &&f64| {
            [value, value.abs()].iter().any(|&it| MARKERS.contains(&(it as f32)))
                || value.abs() >= 1e19
        };
        let markers = [&self.lows, &self.highs].map(|end| end.iter().take_while(is_marker).count());
        // A few values may lie anywhere, so it takes more to call one of them a stray.
        let is_few = self.count < 16;
        // How many times as wide a marker may make the range, and any other value.
        let (marked, far) = if image == Image::Rg8 { (4.0, 16.0) } else { (16.0, 1024.0) };
        let far = if is_few { 8.0 * far } else { far };
        let both = if is_few { [0, 0] } else { [1, 1] };
        for ([below, above], ratio) in
            [(markers, marked), ([1, 0], far), ([0, 1], far), (both, far)]
        {
            let (Some(&from), Some(&to)) = (self.lows.get(below), self.highs.get(above)) else {
                continue;
            };
            // A constant needs one step, but must come back as itself.
            let needed = if from == to { from.abs() * 1024.0 } else { to - from };
            if needed > 0.0 && high - low > ratio * needed {
                let stray = show_number(if from - low > high - to { low } else { high });
                bail!(
                    "the value {stray} lies so far from the others, which run from {} to {}, that an automatic range \
                     would flatten them: if it means no data, name it with `--nodata {stray}`, and otherwise name \
                     `--range LO:HI`",
                    show_number(from),
                    show_number(to)
                );
            }
        }
        Ok(())
    }
}
