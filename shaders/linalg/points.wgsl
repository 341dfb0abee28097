// ---- Sets of points ----

/// What the kernel `fit` writes for a set: a target is near scale * rotation * source + translation.
struct SpFit { rotation: mat3x3f, translation: vec3f, scale: f32, values: vec3f, rms: f32, source_centre: vec3f, weight: f32, target_centre: vec3f }

/// What the kernel `fit_plane` writes for a set.
struct SpPlane { normal: vec3f, centre: vec3f, variances: vec3f }
