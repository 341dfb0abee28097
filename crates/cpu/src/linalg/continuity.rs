//! Rotations that follow each other.

use std::f64::consts::TAU;

/// Takes the jumps out of a track of rotations, so that neighbours can be blended. One that is NaN is passed over.
#[derive(Clone, Copy, Debug, Default)]
pub struct Continuity {
    /// In steps of 2^-14, so that every device's results get the same signs.
    last_quaternion: [i32; 4],
    last_angle: Option<f64>,
}

impl Continuity {
    /// The next unit quaternion or its negative, whichever is nearer to the last.
    pub fn quaternion(&mut self, q: [f64; 4]) -> [f64; 4] {
        if q[0].is_nan() {
            return q;
        }
        let steps = q.map(|number| (number.clamp(-1.0, 1.0) * 16384.0) as i32);
        let side: i32 = steps.iter().zip(self.last_quaternion).map(|(own, last)| own * last).sum();
        let sign = if side < 0 { -1 } else { 1 };
        self.last_quaternion = steps.map(|step| step * sign);
        q.map(|number| number * f64::from(sign))
    }

    /// The next angle in radians, plus the whole turns that bring it nearest to the last.
    pub fn angle(&mut self, angle: f64) -> f64 {
        let near =
            self.last_angle.map_or(angle, |last| angle + TAU * ((last - angle) / TAU).round());
        self.last_angle = if near.is_nan() { self.last_angle } else { Some(near) };
        near
    }
}
