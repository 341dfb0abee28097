//! What is known of each set of a block, and the steps that take one set further.

use bytemuck::Zeroable;

use super::algebra::unit_for;
use super::algebra::{Matrices, Vectors};
use super::algebra::{Square, Vector};
use super::item::Item;
use super::real::Float;
use super::real::Real;
use super::sums::{MOST_GIVEN, MOST_SUMS};
use super::{Matrix, Number, Numbers, Triple, ZERO, identity};
use crate::unrolled::each;

const NONE: Number = Float(0.0);
const ONE: Number = Float(1.0);
const NAN: Number = Float(f64::NAN);

/// Its arrays of two are for the sources and the targets.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub(super) struct Sets {
    /// What the next sum over the points takes, and what the last one gave.
    pub given: [Numbers; MOST_GIVEN],
    pub sums: [Numbers; MOST_SUMS],
    /// NaN if anything is amiss.
    weight: Numbers,
    centres: [Vectors<Numbers>; 2],
    /// Powers of two, by which the points are multiplied before they are squared.
    units: [Numbers; 2],
    /// The covariance, and each side's mean square. Both are about the true centres, which lie at `rests`.
    pub h: Matrices<Numbers>,
    spreads: [Numbers; 2],
    rests: [Vectors<Numbers>; 2],
    /// The covariance's V and U, and then those that it has once the points are turned into them.
    pub axes: [[Matrices<Numbers>; 2]; 2],
    pub values: Vectors<Numbers>,
    /// One if the points are turned, and else zero.
    turned: Numbers,
    /// A value up to `noise` may be rounding. `firmness` is the sum of those that hold the twist.
    noise: Numbers,
    firmness: Numbers,
    rotation: Matrices<Numbers>,
    /// The same between the points as they now lie.
    map: Matrices<Numbers>,
    scale: Numbers,
    misfit_unit: Numbers,
    /// The numbers of a record.
    pub results: [Numbers; 28],
}

impl Sets {
    /// From the totals: each side's unit, and the shift that then takes its centre to zero.
    #[inline(always)]
    pub fn choose_frames(&mut self, lane: usize) {
        let (weight, sides): (Number, [(Number, Triple); 2]) = Item::load(&self.sums, lane);
        // To 2^53, but no further than leaves a ratio of two units finite.
        let most = Float(2f64.powi(500));
        let frames = each!(side in 2 => {
            let unit = unit_for(sides[side].0).min(most);
            (unit, sides[side].1 * share(weight))
        });
        for (side, (unit, centre)) in frames.into_iter().enumerate() {
            self.units[side][lane] = unit;
            self.centres[side].set(lane, centre);
            (unit, centre * -unit).store(&mut self.given[4 * side..], lane);
        }
    }

    #[inline(always)]
    pub fn take_moments(&mut self, lane: usize) {
        let (weight, sides, products): (Number, [(Number, Triple); 2], Matrix) =
            Item::load(&self.sums, lane);
        let rests = each!(side in 2 => sides[side].1 * share(weight));
        let h = each!(i in 3 => rests[1].mul_add(-rests[0][i], products[i] * share(weight)));
        self.h.set(lane, Square(h));
        for (side, rest) in rests.into_iter().enumerate() {
            self.rests[side].set(lane, rest);
            self.spreads[side][lane] = (sides[side].0 * share(weight) - rest.dot(rest)).abs();
        }
    }

    #[inline(always)]
    pub fn settle_centres(&mut self, lane: usize) {
        let weight = self.sums[0][lane];
        let is_finite = (weight + self.spreads[0][lane] + self.spreads[1][lane]).0.is_finite();
        self.weight[lane] = Real::choose(is_finite, weight, NAN);
        for side in 0..2 {
            let (rest, undo) = (self.rests[side].at::<3>(lane), ONE / self.units[side][lane]);
            self.centres[side].set(lane, rest.mul_add(undo, self.centres[side].at(lane)));
        }
    }

    /// A set is to be turned and summed again if it is thin, or was summed far from its true centre.
    #[inline(always)]
    pub fn judge_sharpness(&mut self, lane: usize, is_plane: bool, is_flat: bool) {
        let Vector([a, b, c]) = self.values.at(lane);
        let (least, most) = (Real::choose(is_plane, a, c), Real::choose(is_plane, c, a));
        let is_thin = !is_flat & (Float(16.0) * (least + b) < most);
        let is_blurred = each!(side in 2 => {
            let rest = self.rests[side].at::<3>(lane);
            self.spreads[side][lane] < Float(4.0) * rest.dot(rest)
        });
        self.turned[lane] = Real::choose(is_thin | is_blurred[0] | is_blurred[1], ONE, NONE);
    }

    #[inline(always)]
    pub fn is_turned(&self, lane: usize) -> bool {
        NONE < self.turned[lane]
    }

    #[inline(always)]
    pub fn choose_turns(&mut self, lane: usize) {
        let turns = each!(side in 2 => (
            Vector::choose(self.is_turned(lane), self.rests[side].at(lane), ZERO),
            Square::choose(self.is_turned(lane), self.axes[0][side].at(lane), identity()),
        ));
        turns.store(&mut self.given, lane);
    }

    /// The normal faces `eye + pull * centre`.
    #[inline(always)]
    pub fn give_plane(&mut self, lane: usize, eye: Triple, pull: Number) {
        let (v, centre): (Matrix, Triple) = (self.axes[0][0].at(lane), self.centres[0].at(lane));
        let finer = v * self.axes[1][0].at::<3>(lane)[0];
        let normal = Vector::choose(self.is_turned(lane), finer, v[0]).polish();
        let (facing, undo) = (normal.dot(centre.mul_add(pull, eye)), ONE / self.units[0][lane]);
        let variances = Vector(each!(i in 3 => self.values.0[i][lane].max(NONE))) * undo * undo;
        let is_sound = (NONE < self.weight[lane]) & facing.0.is_finite();
        let lines = [normal.times_sign(facing), centre, variances];
        each!(i in 3 => (Vector::choose(is_sound, lines[i], Vector([NAN; 3])), NONE))
            .store(&mut self.results, lane);
    }

    #[inline(always)]
    pub fn join_axes(&mut self, lane: usize, eps: Number, is_flat: bool) {
        let rotation = self.axes[0][1].at::<3>(lane) * self.axes[0][0].at(lane).transpose();
        self.rotation.set(lane, rotation);
        self.map.set(lane, rotation);
        let grains = self.grain_square(lane, 0, eps) * self.grain_square(lane, 1, eps);
        let spreads = self.spreads[0][lane] * self.spreads[1][lane];
        self.noise[lane] = Float(8.0) * eps * spreads.sqrt() + grains.sqrt();
        let Vector([a, b, c]) = self.values.at(lane);
        self.firmness[lane] = b + Real::choose(is_flat, a, c);
    }

    /// Whether many rotations fit equally well.
    pub fn is_free(&self, lane: usize) -> bool {
        self.firmness[lane].0 <= self.noise[lane].0
    }

    pub fn spoil(&mut self, lane: usize) {
        self.weight[lane] = NAN;
    }

    /// For such a set, a multiple of the rotation to go between U and Vᵀ that is nearest to `previous`.
    pub fn nearest_inner(&self, lane: usize, previous: Option<Matrix>, is_flat: bool) -> Matrix {
        let [[v, u], finer] = self.axes.each_ref().map(|pair| each!(i in 2 => pair[i].at(lane)));
        let n = u.transpose() * previous.map_or_else(identity, Matrix::or_identity) * v;
        if is_flat || self.values.0[0][lane].0 <= self.noise[lane].0 {
            return n;
        }
        let [v, u] = if self.is_turned(lane) { finer } else { [identity(); 2] };
        let Vector([cos, sin]) = (u.transpose() * n * v).least_twist();
        let length = Float(cos.0.hypot(sin.0).max(1e-100));
        let twist = [[length, NONE, NONE], [NONE, cos, sin], [NONE, -sin, cos]];
        u * Square(twist.map(Vector)) * v.transpose()
    }

    /// With the rotation that has taken the covariance's place.
    pub fn join_axes_through_h(&mut self, lane: usize) {
        let ([v, u], inner) = (each!(i in 2 => self.axes[0][i].at::<3>(lane)), self.h.at(lane));
        let rotation = (u * inner * v.transpose()).reorthogonalize();
        self.rotation.set(lane, rotation);
        self.map.set(lane, if self.is_turned(lane) { inner } else { rotation });
    }

    /// The scale, and the map whose misfit is to be summed.
    #[inline(always)]
    pub fn choose_map(&mut self, lane: usize, eps: Number, scales: bool) {
        let ([x_unit, y_unit], spread) =
            (each!(i in 2 => self.units[i][lane]), self.spreads[0][lane]);
        let Vector([a, b, c]) = self.values.at(lane);
        let is_scaled = scales & (self.grain_square(lane, 0, eps) < spread);
        let scale =
            Real::choose(is_scaled, (a + b + c).max(NONE) / spread * (x_unit / y_unit), ONE);
        // In the coarser unit, so that nothing overflows. A scale that was found has seen to that.
        let unit = Real::choose(is_scaled, y_unit, y_unit.min(x_unit));
        let (map, shrink) = (self.map.at::<3>(lane).scale(scale * (unit / x_unit)), unit / y_unit);
        let offset = self.rests[1].at(lane).mul_add(shrink, -(map * self.rests[0].at::<3>(lane)));
        (self.scale[lane], self.misfit_unit[lane]) = (scale, unit);
        (shrink, offset, map).store(&mut self.given, lane);
    }

    #[inline(always)]
    pub fn give_fit(&mut self, lane: usize) {
        let (rotation, scale, weight) =
            (self.rotation.at::<3>(lane), self.scale[lane], self.weight[lane]);
        let [source, target] = each!(side in 2 => self.centres[side].at::<3>(lane));
        let values =
            self.values.at(lane) * (ONE / self.units[0][lane]) * (ONE / self.units[1][lane]);
        let rms = (self.sums[0][lane] * share(weight)).sqrt() / self.misfit_unit[lane];
        let sound = |number| Real::choose(weight.0.is_nan(), NAN, number);
        let line = |v: Triple, last: Number| (Vector(each!(i in 3 => sound(v[i]))), last);
        let translation = (rotation * source).mul_add(-scale, target);
        (
            each!(i in 3 => line(rotation[i], NONE)),
            [line(translation, sound(scale)), line(values, sound(rms))],
            [line(source, weight), line(target, NONE)],
        )
            .store(&mut self.results, lane);
    }

    /// Of the rounding that coordinates have at this distance.
    #[inline(always)]
    fn grain_square(&self, lane: usize, side: usize, eps: Number) -> Number {
        let centre = self.centres[side].at::<3>(lane) * (self.units[side][lane] * Float(0.5) * eps);
        centre.dot(centre)
    }
}

/// What turns a weighted sum into a mean.
#[inline(always)]
fn share(weight: Number) -> Number {
    ONE / weight.max(Float(f64::MIN_POSITIVE))
}
