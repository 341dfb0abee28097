// The best rotation is the closest one to the covariance of the two sets.

// In 2D, the rotations leave z alone.
fn sp_factors(h: mat3x3f) -> SpMat3Svd {
    if SP_IS_FLAT {
        let svd = sp_mat2_svd(sp_impl_in_plane(h));
        return SpMat3Svd(sp_impl_about_z(svd.u), vec3f(svd.s, 0.0), sp_impl_about_z(svd.vt));
    }
    return sp_mat3_svd(h);
}

fn sp_closest(m: mat3x3f) -> mat3x3f {
    if SP_IS_FLAT {
        return sp_impl_about_z(sp_mat2_closest_rotation(sp_impl_in_plane(m)));
    }
    return sp_mat3_closest_rotation(m);
}

fn sp_process(lane: u32) {
    let long_sets = sp_count_long_sets(lane);
    let centred = sp_centred(lane, long_sets);
    var sweep = centred.sweep;
    var covariance = sp_covariance(sp_sums(sweep, true, lane, long_sets));
    let svd = sp_factors(covariance.h);
    sweep.x.rest = covariance.x;
    sweep.y.rest = covariance.y;

    // The twist of a thin set is lost in the rounding of its length. Summed again along its own axes, it
    // is not. The rotation is then u * closest(inner) * vt.
    var fine = SpMat3Svd(sp_impl_identity(), svd.s, sp_impl_identity());
    var inner = sp_impl_identity();
    let is_refined = covariance.is_blurred || (!SP_IS_FLAT && 16.0 * (svd.s.y + svd.s.z) < svd.s.x);
    sweep.x.axes = svd.vt;
    sweep.y.axes = transpose(svd.u);
    let again = sp_sums(sweep, is_refined, lane, long_sets);
    if is_refined {
        covariance = sp_covariance(again);
        inner = covariance.h;
        fine = sp_factors(inner);
    }
    let s = fine.s;

    // Below this, a value is rounding: of the sums, or of the coordinates at their distance.
    let grains = vec2f(length(sweep.x.centre * sweep.x.unit), length(sweep.y.centre * sweep.y.unit)) * (0.5 * SP_EPS);
    let noise = 8.0 * SP_EPS * sqrt(covariance.spreads.x) * sqrt(covariance.spreads.y) + grains.x * grains.y;
    let is_free = select(s.x, s.x + s.y, SP_IS_FLAT) <= noise;
    let twists = !SP_IS_FLAT && s.y + s.z <= noise;
    let goal = sp_impl_or_identity(sp_previous());
    if twists {
        let turn = sp_impl_least_twist(transpose(svd.u * fine.u) * goal * transpose(fine.vt * svd.vt));
        inner = sp_impl_turn_pair(sp_impl_vec2_direction_and_length(turn).xy, fine.u) * fine.vt;
    }
    var rotation = svd.u * svd.vt;
    if is_free {
        rotation = sp_closest(goal);
    } else if is_refined || twists {
        rotation = svd.u * sp_closest(inner) * svd.vt;
    }
    rotation = sp_impl_reorthogonalized(rotation);

    // The misfit is summed anew. Taken from the values, it would lose half of its digits.
    var unit = min(sweep.x.unit, sweep.y.unit);
    var gain = unit / sweep.x.unit;
    var scale = 1.0;
    if SP_SCALES && covariance.spreads.x > grains.x * grains.x {
        unit = sweep.y.unit;
        gain = sp_impl_quotient(max(s.x + s.y + s.z, 0.0), covariance.spreads.x);
        scale = gain * (sweep.x.unit / sweep.y.unit);
    }
    sweep.x.axes = rotation * gain;
    sweep.y.axes = sp_impl_identity() * (unit / sweep.y.unit);
    let misfit = sp_sums(sweep, true, lane, long_sets);
    let rms = sp_impl_any_root(misfit.squares.z / max(misfit.moments[3].w, SP_IMPL_LEAST), sp_launch.zero) / unit;

    sp_nan_bits |= sp_impl_mat3_scale(sp_previous()).nan_bits | sp_impl_vec4_nan_bits(vec4f(covariance.spreads, rms, scale));
    let source = sp_true_centre(sweep.x);
    let image = sp_true_centre(sweep.y);
    let a = sp_words(rotation[0], 0.0);
    let b = sp_words(rotation[1], 0.0);
    let c = sp_words(rotation[2], 0.0);
    let d = sp_words(image - rotation * source * scale, scale);
    let e = sp_words(sp_unscaled(s, sweep.x.unit, sweep.y.unit), rms);
    let f = sp_words(source, centred.weight);
    let g = sp_words(image, 0.0);
    fits = array(
        a.x, a.y, a.z, 0u, b.x, b.y, b.z, 0u, c.x, c.y, c.z, 0u, d.x, d.y, d.z, d.w,
        e.x, e.y, e.z, e.w, f.x, f.y, f.z, f.w, g.x, g.y, g.z, 0u,
    );
}
