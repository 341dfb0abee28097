//! The parts that messages are made of.

/// Why an item was refused. A front end says where it lies.
#[derive(Debug)]
pub struct Refusal {
    /// Of the item, among those that were passed.
    pub index: u64,
    /// With the remedy.
    pub cause: String,
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Refusal {}

/// Something that came of the user's own choice, or of input that was not finite.
#[derive(Clone, Debug)]
pub struct Warning {
    /// Such as `2 values were clipped`.
    pub what: String,
    /// How many items it is about, and the first.
    pub tally: Tally,
    /// What follows from it, and any remedy.
    pub consequence: String,
}

impl Warning {
    /// The sentence, given where the first item lies.
    pub fn at(&self, place: &str) -> String {
        let first = if self.tally.count == 1 { "" } else { "the first " };
        format!("{}, {first}at {place}: {}", self.what, self.consequence)
    }
}

/// Of the items of some kind: how many, and the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many.
    pub count: u64,
    /// The index of the first, if there is one.
    pub first: u64,
}

impl Tally {
    /// Counts the item at `index`, if it `is_one`. Items come in order.
    pub fn add(&mut self, index: u64, is_one: bool) {
        if is_one {
            self.first = if self.count == 0 { index } else { self.first };
            self.count += 1;
        }
    }

    /// Takes in a `later` one.
    pub fn extend(&mut self, later: Self) {
        self.first = if self.count == 0 { later.first } else { self.first };
        self.count += later.count;
    }

    /// None if there were none. `what` follows the count, for one item and for several.
    pub fn warning(self, what: [&str; 2], consequence: impl Into<String>) -> Option<Warning> {
        let (what, consequence) = (counted(self.count, what), consequence.into());
        (self.count > 0).then_some(Warning { what, tally: self, consequence })
    }
}

/// A count, and the singular or the plural.
pub fn counted(count: u64, [one, several]: [&str; 2]) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

/// As Python writes a tuple.
pub fn show_shape(shape: &[u64]) -> String {
    let lengths: Vec<_> = shape.iter().map(u64::to_string).collect();
    format!("({}{})", lengths.join(", "), if shape.len() == 1 { "," } else { "" })
}

/// The shortest digits that give back a number, which may have been an `f32`.
pub fn show_number(value: f64) -> String {
    if f64::from(value as f32) == value {
        format!("{:?}", value as f32)
    } else {
        format!("{value:?}")
    }
}
