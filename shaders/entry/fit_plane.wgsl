// The normal is the eigenvector of the set's covariance with the least value.

fn sp_axes(h: mat3x3f) -> SpMat3Eigen {
    if SP_IS_FLAT {
        let eigen = sp_mat2_eigh(sp_impl_in_plane(h));
        return SpMat3Eigen(vec3f(eigen.w, 0.0), sp_impl_in_space(eigen.v));
    }
    return sp_mat3_eigh(h);
}

fn sp_process(lane: u32) {
    let long_sets = sp_count_long_sets(lane);
    var sweep = sp_centred(lane, long_sets).sweep;
    let covariance = sp_covariance(sp_sums(sweep, true, lane, long_sets));
    var eigen = sp_axes(covariance.h);

    // The normal of a thin strip is lost in the rounding of its length. Summed again along its own
    // axes, it is not.
    let is_refined = covariance.is_blurred || (!SP_IS_FLAT && 16.0 * (eigen.w.x + eigen.w.y) < eigen.w.z);
    sweep.x.rest = covariance.x;
    sweep.x.axes = transpose(eigen.v);
    sweep.y = sweep.x;
    let again = sp_sums(sweep, is_refined, lane, long_sets);
    if is_refined {
        let inner = sp_axes(sp_covariance(again).h);
        eigen = SpMat3Eigen(inner.w, eigen.v * inner.v);
    }

    let viewpoint = bitcast<vec3f>(sp_viewpoint());
    let sight = sp_pinned(viewpoint - sweep.x.centre) - sweep.x.rest / sweep.x.unit;
    let normal = sp_impl_vec3_polish(eigen.v[0]);
    let side = sp_impl_sign(dot(normal, select(SP_IMPL_GUIDE, sight, SP_HAS_VIEWPOINT)));
    sp_nan_bits |= select(0u, 0x7fc00000u, sweep.count == 0u) | sp_impl_vec4_nan_bits(vec4f(viewpoint, covariance.spreads.x));
    let a = sp_words(normal * side, 0.0);
    let b = sp_words(sp_true_centre(sweep.x), 0.0);
    let c = sp_words(sp_unscaled(max(eigen.w, vec3f()), sweep.x.unit, sweep.x.unit), 0.0);
    planes = array(a.x, a.y, a.z, 0u, b.x, b.y, b.z, 0u, c.x, c.y, c.z, 0u);
}
