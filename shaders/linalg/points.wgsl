// ---- Sets of points ----

/// The fit of one set of points. No function here computes it: a host runs the fits as kernels.
/// A target is near scale * rotation * source + translation.
struct SpFit { rotation: mat3x3f, translation: vec3f, scale: f32, values: vec3f, rms: f32, source_centre: vec3f, weight: f32, target_centre: vec3f }

/// The plane of one set of points, which a host computes likewise.
struct SpPlane { normal: vec3f, centre: vec3f, variances: vec3f }
