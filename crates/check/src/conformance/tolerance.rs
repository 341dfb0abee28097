//! Compares a shader's results with a closure's, a field at a time.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use bytemuck::pod_read_unaligned as read;
use sigmapack_gpu::kernel::bounds::Bound;
use sigmapack_gpu::{ErrorKind, Port, Result, Scalar};

use super::types::Field;
use crate::verdict::{Failure, Verdict};

/// How far a float may be from the closure's. Any NaN equals any other, and integers must be equal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Tolerance {
    /// The same bits.
    Exact,
    /// So many representable values away.
    Ulp(u32),
    /// This far away.
    Absolute(f64),
}

/// A tolerance for all floats, and others for some fields. A plain [`Tolerance`] converts to it.
#[derive(Clone, Debug)]
pub struct Tolerances {
    usual: Tolerance,
    fields: Vec<(String, Tolerance)>,
}

impl Tolerance {
    /// This, but for a `field` that has its `own`. Name a member as in WGSL, such as `hit.normal`, or name
    /// a binding that has no members.
    pub fn except(self, field: &str, own: Self) -> Tolerances {
        Tolerances::from(self).except(field, own)
    }
}

impl From<Tolerance> for Tolerances {
    fn from(usual: Tolerance) -> Self {
        Self { usual, fields: Vec::new() }
    }
}

impl Tolerances {
    /// The same, with one more exception.
    #[must_use]
    pub fn except(mut self, field: &str, own: Tolerance) -> Self {
        self.fields.push((field.into(), own));
        self
    }

    /// Refuses a tolerance that could not apply to any of `fields`.
    pub(super) fn check<'a>(&self, fields: impl Iterator<Item = &'a Field>) -> Result<()> {
        let floats = BTreeSet::from_iter(fields.filter(|field| is_float(field)).map(Field::name));
        let mut all = self.fields.iter().map(|(_, own)| own).chain([&self.usual]);
        let cause = if all
            .any(|it| matches!(*it, Tolerance::Absolute(bound) if bound.is_nan() || bound < 0.0))
        {
            "an absolute tolerance must be zero or more".into()
        } else if let Some((name, _)) =
            self.fields.iter().find(|(name, _)| !floats.iter().any(|float| is_within(float, name)))
        {
            format!("no field of floats is called `{name}`: there are {floats:?}")
        } else {
            return Ok(());
        };
        Err(ErrorKind::Argument.because(cause))
    }

    fn of(&self, field: &Field, name: &str) -> Tolerance {
        let own = self.fields.iter().rev().find(|(named, _)| is_within(name, named));
        if is_float(field) { own.map_or(self.usual, |(_, own)| *own) } else { Tolerance::Exact }
    }

    /// Judges items that each have these `fields`. `found` and `right` give one's bytes, and `input` its cause.
    pub(super) fn compare<'a>(
        &self,
        fields: &[Field],
        items: impl Iterator<Item = [&'a [u8]; 2]>,
        input: impl Fn(usize) -> String,
    ) -> Verdict {
        let (mut bounds, mut rules) = (Vec::<Bound>::new(), Vec::new());
        for field in fields {
            let (name, tolerance) = (kept(field.name()), self.of(field, &field.name()));
            let (unit, limit) = match tolerance {
                Tolerance::Exact => ("", 0.0),
                Tolerance::Ulp(limit) => ("ulp", limit.into()),
                Tolerance::Absolute(limit) => ("absolute", limit),
            };
            let name = if unit.is_empty() { kept(format!("wrong {name}")) } else { name };
            let measure =
                bounds.iter().position(|bound| bound.name == name).unwrap_or(bounds.len());
            bounds.resize(bounds.len().max(measure + 1), Bound { name, unit, limit });
            rules.push((measure, tolerance));
        }
        let mut verdict = Verdict::new(&bounds);
        for (index, pair) in items.enumerate() {
            let mut fails = false;
            for (field, &(measure, tolerance)) in fields.iter().zip(&rules) {
                let [found, right] =
                    pair.map(|bytes| &bytes[field.offset..][..field.scalar.bytes()]);
                let (error, measure) =
                    (distance(field, found, right, tolerance), &mut verdict.measures[measure]);
                measure.worst = measure.worst.max(error);
                let excess = if error > measure.bound { error / measure.bound } else { 0.0 };
                fails |= excess > 0.0;
                if excess > verdict.failure.as_ref().map_or(0.0, |worst| worst.excess) {
                    let allowed =
                        format!("the reference gives {}, so {measure}", show(field, pair[1]));
                    let (index, input, output) = (index as u64, input(index), show(field, pair[0]));
                    verdict.failure = Some(Failure { index, input, output, allowed, excess });
                }
            }
            (verdict.count, verdict.failed) =
                (verdict.count + 1, verdict.failed + u64::from(fails));
        }
        verdict
    }
}

/// In its own type, from the bytes of its item.
pub(super) fn show(field: &Field, item: &[u8]) -> String {
    format!(
        "{}{}",
        field.path,
        Port::number("", field.scalar).show(&item[field.offset..][..field.scalar.bytes()])
    )
}

fn is_float(field: &Field) -> bool {
    field.scalar == Scalar::F32 || field.is_unorm
}

fn is_within(field: &str, named: &str) -> bool {
    field.strip_prefix(named).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn distance(field: &Field, found: &[u8], right: &[u8], tolerance: Tolerance) -> f64 {
    // A float's position among all floats. Both zeros are at 0.
    let rank = |value: f32| f64::from(value.abs().to_bits()).copysign(value.into());
    let (a, b) = (field.scalar.value(found), field.scalar.value(right));
    match tolerance {
        _ if found == right || (a.is_nan() && b.is_nan()) => 0.0,
        Tolerance::Exact => 1.0,
        _ if !a.is_finite() || !b.is_finite() => f64::INFINITY,
        Tolerance::Ulp(_) if !field.is_unorm => (rank(read(found)) - rank(read(right))).abs(),
        Tolerance::Absolute(_) if field.is_unorm => (a - b).abs() / 255.0,
        _ => (a - b).abs(),
    }
}

/// A measure's name lives for good, so each is kept once.
fn kept(name: String) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = names.get(&*name).copied().unwrap_or_else(|| name.leak());
    names.insert(kept);
    kept
}
