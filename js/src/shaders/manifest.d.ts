/** @typedef {"rgba" | "opaque" | "gray16" | "terrain-rgb" | "terrarium" | "rg8" | "rgb24"} Image */
/** @typedef {keyof Signatures} KernelId */
/** @template {KernelId} Id @typedef {Signatures[Id][0]} Inputs */
/** @template {KernelId} Id @typedef {Signatures[Id][1]} Outputs */
/** @typedef {{name: string, bytes: number, isOutput: boolean, type?: "u32" | "i32" | "i16", isList?: true}} Port */
/**
 * @typedef {{
 *   "svd/mat2/direct": [{a: Float32Array}, {u: Float32Array<ArrayBuffer>, s: Float32Array<ArrayBuffer>, vt: Float32Array<ArrayBuffer>}],
 *   "svd/mat3/direct": [{a: Float32Array}, {u: Float32Array<ArrayBuffer>, s: Float32Array<ArrayBuffer>, vt: Float32Array<ArrayBuffer>}],
 *   "svd/mat3a/direct": [{a: Float32Array}, {u: Float32Array<ArrayBuffer>, s: Float32Array<ArrayBuffer>, vt: Float32Array<ArrayBuffer>}],
 *   "svd-non-negative/mat2/direct": [{a: Float32Array}, {u: Float32Array<ArrayBuffer>, s: Float32Array<ArrayBuffer>, vt: Float32Array<ArrayBuffer>}],
 *   "svd-non-negative/mat3/direct": [{a: Float32Array}, {u: Float32Array<ArrayBuffer>, s: Float32Array<ArrayBuffer>, vt: Float32Array<ArrayBuffer>}],
 *   "svd-non-negative/mat3a/direct": [{a: Float32Array}, {u: Float32Array<ArrayBuffer>, s: Float32Array<ArrayBuffer>, vt: Float32Array<ArrayBuffer>}],
 *   "svd/mat2/reproducible": [{a: Float32Array}, {u: Float32Array<ArrayBuffer>, s: Float32Array<ArrayBuffer>, vt: Float32Array<ArrayBuffer>}],
 *   "svd/mat3/reproducible": [{a: Float32Array}, {u: Float32Array<ArrayBuffer>, s: Float32Array<ArrayBuffer>, vt: Float32Array<ArrayBuffer>}],
 *   "svd/mat3a/reproducible": [{a: Float32Array}, {u: Float32Array<ArrayBuffer>, s: Float32Array<ArrayBuffer>, vt: Float32Array<ArrayBuffer>}],
 *   "svd-non-negative/mat2/reproducible": [{a: Float32Array}, {u: Float32Array<ArrayBuffer>, s: Float32Array<ArrayBuffer>, vt: Float32Array<ArrayBuffer>}],
 *   "svd-non-negative/mat3/reproducible": [{a: Float32Array}, {u: Float32Array<ArrayBuffer>, s: Float32Array<ArrayBuffer>, vt: Float32Array<ArrayBuffer>}],
 *   "svd-non-negative/mat3a/reproducible": [{a: Float32Array}, {u: Float32Array<ArrayBuffer>, s: Float32Array<ArrayBuffer>, vt: Float32Array<ArrayBuffer>}],
 *   "singular-values/mat2": [{a: Float32Array}, {s: Float32Array<ArrayBuffer>}],
 *   "singular-values/mat3": [{a: Float32Array}, {s: Float32Array<ArrayBuffer>}],
 *   "singular-values/mat3a": [{a: Float32Array}, {s: Float32Array<ArrayBuffer>}],
 *   "singular-values-non-negative/mat2": [{a: Float32Array}, {s: Float32Array<ArrayBuffer>}],
 *   "singular-values-non-negative/mat3": [{a: Float32Array}, {s: Float32Array<ArrayBuffer>}],
 *   "singular-values-non-negative/mat3a": [{a: Float32Array}, {s: Float32Array<ArrayBuffer>}],
 *   "polar/mat2": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>, p: Float32Array<ArrayBuffer>}],
 *   "polar/mat3": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>, p: Float32Array<ArrayBuffer>}],
 *   "polar/mat3a": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>, p: Float32Array<ArrayBuffer>}],
 *   "polar-non-negative/mat2": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>, p: Float32Array<ArrayBuffer>}],
 *   "polar-non-negative/mat3": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>, p: Float32Array<ArrayBuffer>}],
 *   "polar-non-negative/mat3a": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>, p: Float32Array<ArrayBuffer>}],
 *   "polar/mat2/reproducible": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>, p: Float32Array<ArrayBuffer>}],
 *   "polar/mat3/reproducible": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>, p: Float32Array<ArrayBuffer>}],
 *   "polar/mat3a/reproducible": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>, p: Float32Array<ArrayBuffer>}],
 *   "polar-non-negative/mat2/reproducible": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>, p: Float32Array<ArrayBuffer>}],
 *   "polar-non-negative/mat3/reproducible": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>, p: Float32Array<ArrayBuffer>}],
 *   "polar-non-negative/mat3a/reproducible": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>, p: Float32Array<ArrayBuffer>}],
 *   "closest-rotation/mat2": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>}],
 *   "closest-rotation/mat3": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>}],
 *   "closest-rotation/mat3a": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>}],
 *   "closest-rotation/mat2/reproducible": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>}],
 *   "closest-rotation/mat3/reproducible": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>}],
 *   "closest-rotation/mat3a/reproducible": [{a: Float32Array}, {r: Float32Array<ArrayBuffer>}],
 *   "closest-quat/mat2": [{a: Float32Array}, {q: Float32Array<ArrayBuffer>}],
 *   "closest-quat/mat3": [{a: Float32Array}, {q: Float32Array<ArrayBuffer>}],
 *   "closest-quat/mat3a": [{a: Float32Array}, {q: Float32Array<ArrayBuffer>}],
 *   "closest-quat/mat2/reproducible": [{a: Float32Array}, {q: Float32Array<ArrayBuffer>}],
 *   "closest-quat/mat3/reproducible": [{a: Float32Array}, {q: Float32Array<ArrayBuffer>}],
 *   "closest-quat/mat3a/reproducible": [{a: Float32Array}, {q: Float32Array<ArrayBuffer>}],
 *   "closest-rotation-near/mat2": [{a: Float32Array, previous: Float32Array}, {r: Float32Array<ArrayBuffer>}],
 *   "closest-rotation-near/mat3": [{a: Float32Array, previous: Float32Array}, {r: Float32Array<ArrayBuffer>}],
 *   "closest-rotation-near/mat3a": [{a: Float32Array, previous: Float32Array}, {r: Float32Array<ArrayBuffer>}],
 *   "closest-quat-near/mat2": [{a: Float32Array, previous: Float32Array}, {q: Float32Array<ArrayBuffer>}],
 *   "closest-quat-near/mat3": [{a: Float32Array, previous: Float32Array}, {q: Float32Array<ArrayBuffer>}],
 *   "closest-quat-near/mat3a": [{a: Float32Array, previous: Float32Array}, {q: Float32Array<ArrayBuffer>}],
 *   "rotation-derivative/mat2": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "rotation-derivative/mat3": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "rotation-derivative/mat3a": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "eigh/mat2": [{a: Float32Array}, {w: Float32Array<ArrayBuffer>, v: Float32Array<ArrayBuffer>}],
 *   "eigh/mat3": [{a: Float32Array}, {w: Float32Array<ArrayBuffer>, v: Float32Array<ArrayBuffer>}],
 *   "eigh/mat3a": [{a: Float32Array}, {w: Float32Array<ArrayBuffer>, v: Float32Array<ArrayBuffer>}],
 *   "eigh/mat2/reproducible": [{a: Float32Array}, {w: Float32Array<ArrayBuffer>, v: Float32Array<ArrayBuffer>}],
 *   "eigh/mat3/reproducible": [{a: Float32Array}, {w: Float32Array<ArrayBuffer>, v: Float32Array<ArrayBuffer>}],
 *   "eigh/mat3a/reproducible": [{a: Float32Array}, {w: Float32Array<ArrayBuffer>, v: Float32Array<ArrayBuffer>}],
 *   "eigvalsh/mat2": [{a: Float32Array}, {w: Float32Array<ArrayBuffer>}],
 *   "eigvalsh/mat3": [{a: Float32Array}, {w: Float32Array<ArrayBuffer>}],
 *   "eigvalsh/mat3a": [{a: Float32Array}, {w: Float32Array<ArrayBuffer>}],
 *   "det/mat2": [{a: Float32Array}, {det: Float32Array<ArrayBuffer>}],
 *   "det/mat3": [{a: Float32Array}, {det: Float32Array<ArrayBuffer>}],
 *   "det/mat3a": [{a: Float32Array}, {det: Float32Array<ArrayBuffer>}],
 *   "inv/mat2": [{a: Float32Array}, {inv: Float32Array<ArrayBuffer>}],
 *   "inv/mat3": [{a: Float32Array}, {inv: Float32Array<ArrayBuffer>}],
 *   "inv/mat3a": [{a: Float32Array}, {inv: Float32Array<ArrayBuffer>}],
 *   "pinv/mat2": [{a: Float32Array}, {pinv: Float32Array<ArrayBuffer>}],
 *   "pinv/mat3": [{a: Float32Array}, {pinv: Float32Array<ArrayBuffer>}],
 *   "pinv/mat3a": [{a: Float32Array}, {pinv: Float32Array<ArrayBuffer>}],
 *   "pinv/mat2/reproducible": [{a: Float32Array}, {pinv: Float32Array<ArrayBuffer>}],
 *   "pinv/mat3/reproducible": [{a: Float32Array}, {pinv: Float32Array<ArrayBuffer>}],
 *   "pinv/mat3a/reproducible": [{a: Float32Array}, {pinv: Float32Array<ArrayBuffer>}],
 *   "decompose/mat3/3x3": [{a: Float32Array}, {translation: Float32Array<ArrayBuffer>, rotation: Float32Array<ArrayBuffer>, scale: Float32Array<ArrayBuffer>, shear: Float32Array<ArrayBuffer>}],
 *   "decompose/mat3a/3x3": [{a: Float32Array}, {translation: Float32Array<ArrayBuffer>, rotation: Float32Array<ArrayBuffer>, scale: Float32Array<ArrayBuffer>, shear: Float32Array<ArrayBuffer>}],
 *   "decompose/mat3/3x4": [{a: Float32Array}, {translation: Float32Array<ArrayBuffer>, rotation: Float32Array<ArrayBuffer>, scale: Float32Array<ArrayBuffer>, shear: Float32Array<ArrayBuffer>}],
 *   "decompose/mat3a/3x4": [{a: Float32Array}, {translation: Float32Array<ArrayBuffer>, rotation: Float32Array<ArrayBuffer>, scale: Float32Array<ArrayBuffer>, shear: Float32Array<ArrayBuffer>}],
 *   "decompose/mat3/4x4": [{a: Float32Array}, {translation: Float32Array<ArrayBuffer>, rotation: Float32Array<ArrayBuffer>, scale: Float32Array<ArrayBuffer>, shear: Float32Array<ArrayBuffer>}],
 *   "decompose/mat3a/4x4": [{a: Float32Array}, {translation: Float32Array<ArrayBuffer>, rotation: Float32Array<ArrayBuffer>, scale: Float32Array<ArrayBuffer>, shear: Float32Array<ArrayBuffer>}],
 *   "ellipsoid/mat2": [{a: Float32Array}, {scale: Float32Array<ArrayBuffer>, rotation: Float32Array<ArrayBuffer>}],
 *   "ellipsoid/mat3": [{a: Float32Array}, {scale: Float32Array<ArrayBuffer>, rotation: Float32Array<ArrayBuffer>}],
 *   "ellipsoid/mat3a": [{a: Float32Array}, {scale: Float32Array<ArrayBuffer>, rotation: Float32Array<ArrayBuffer>}],
 *   "from-ellipsoid/mat2": [{scale: Float32Array, rotation: Float32Array}, {covariance: Float32Array<ArrayBuffer>}],
 *   "from-ellipsoid/mat3": [{scale: Float32Array, rotation: Float32Array}, {covariance: Float32Array<ArrayBuffer>}],
 *   "from-ellipsoid/mat3a": [{scale: Float32Array, rotation: Float32Array}, {covariance: Float32Array<ArrayBuffer>}],
 *   "sqrtm/mat2": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "sqrtm/mat3": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "sqrtm/mat3a": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "sqrtm-derivative/mat2": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "sqrtm-derivative/mat3": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "sqrtm-derivative/mat3a": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "inv-sqrtm/mat2": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "inv-sqrtm/mat3": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "inv-sqrtm/mat3a": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "inv-sqrtm-derivative/mat2": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "inv-sqrtm-derivative/mat3": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "inv-sqrtm-derivative/mat3a": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "logm/mat2": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "logm/mat3": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "logm/mat3a": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "logm-derivative/mat2": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "logm-derivative/mat3": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "logm-derivative/mat3a": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "expm/mat2": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "expm/mat3": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "expm/mat3a": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "expm-derivative/mat2": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "expm-derivative/mat3": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "expm-derivative/mat3a": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "clamp/mat2": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "clamp/mat3": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "clamp/mat3a": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "clamp-derivative/mat2": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "clamp-derivative/mat3": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "clamp-derivative/mat3a": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "log-strain/mat2": [{a: Float32Array}, {strain: Float32Array<ArrayBuffer>}],
 *   "log-strain/mat3": [{a: Float32Array}, {strain: Float32Array<ArrayBuffer>}],
 *   "log-strain/mat3a": [{a: Float32Array}, {strain: Float32Array<ArrayBuffer>}],
 *   "log-strain/mat2/left": [{a: Float32Array}, {strain: Float32Array<ArrayBuffer>}],
 *   "log-strain/mat3/left": [{a: Float32Array}, {strain: Float32Array<ArrayBuffer>}],
 *   "log-strain/mat3a/left": [{a: Float32Array}, {strain: Float32Array<ArrayBuffer>}],
 *   "log-strain-of-displacement/mat2": [{a: Float32Array}, {strain: Float32Array<ArrayBuffer>}],
 *   "log-strain-of-displacement/mat3": [{a: Float32Array}, {strain: Float32Array<ArrayBuffer>}],
 *   "log-strain-of-displacement/mat3a": [{a: Float32Array}, {strain: Float32Array<ArrayBuffer>}],
 *   "log-strain-of-displacement/mat2/left": [{a: Float32Array}, {strain: Float32Array<ArrayBuffer>}],
 *   "log-strain-of-displacement/mat3/left": [{a: Float32Array}, {strain: Float32Array<ArrayBuffer>}],
 *   "log-strain-of-displacement/mat3a/left": [{a: Float32Array}, {strain: Float32Array<ArrayBuffer>}],
 *   "log-strain-derivative/mat2": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "log-strain-derivative/mat3": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "log-strain-derivative/mat3a": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "log-strain-gradient/mat2": [{a: Float32Array, by_strain: Float32Array}, {by_a: Float32Array<ArrayBuffer>}],
 *   "log-strain-gradient/mat3": [{a: Float32Array, by_strain: Float32Array}, {by_a: Float32Array<ArrayBuffer>}],
 *   "log-strain-gradient/mat3a": [{a: Float32Array, by_strain: Float32Array}, {by_a: Float32Array<ArrayBuffer>}],
 *   "clamp-singular-values/mat2": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "clamp-singular-values/mat3": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "clamp-singular-values/mat3a": [{a: Float32Array}, {result: Float32Array<ArrayBuffer>}],
 *   "clamp-singular-values-derivative/mat2": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "clamp-singular-values-derivative/mat3": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "clamp-singular-values-derivative/mat3a": [{a: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "map-singular-values-derivative/mat2": [{u: Float32Array, s: Float32Array, vt: Float32Array, f: Float32Array, jacobian: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "map-singular-values-derivative/mat3": [{u: Float32Array, s: Float32Array, vt: Float32Array, f: Float32Array, jacobian: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "map-singular-values-derivative/mat3a": [{u: Float32Array, s: Float32Array, vt: Float32Array, f: Float32Array, jacobian: Float32Array, d: Float32Array}, {derivative: Float32Array<ArrayBuffer>}],
 *   "polar-derivative/mat2": [{a: Float32Array, d: Float32Array}, {dr: Float32Array<ArrayBuffer>, dp: Float32Array<ArrayBuffer>}],
 *   "polar-derivative/mat3": [{a: Float32Array, d: Float32Array}, {dr: Float32Array<ArrayBuffer>, dp: Float32Array<ArrayBuffer>}],
 *   "polar-derivative/mat3a": [{a: Float32Array, d: Float32Array}, {dr: Float32Array<ArrayBuffer>, dp: Float32Array<ArrayBuffer>}],
 *   "polar-derivative-non-negative/mat2": [{a: Float32Array, d: Float32Array}, {dr: Float32Array<ArrayBuffer>, dp: Float32Array<ArrayBuffer>}],
 *   "polar-derivative-non-negative/mat3": [{a: Float32Array, d: Float32Array}, {dr: Float32Array<ArrayBuffer>, dp: Float32Array<ArrayBuffer>}],
 *   "polar-derivative-non-negative/mat3a": [{a: Float32Array, d: Float32Array}, {dr: Float32Array<ArrayBuffer>, dp: Float32Array<ArrayBuffer>}],
 *   "polar-gradient/mat2": [{a: Float32Array, by_r: Float32Array, by_p: Float32Array}, {by_a: Float32Array<ArrayBuffer>}],
 *   "polar-gradient/mat3": [{a: Float32Array, by_r: Float32Array, by_p: Float32Array}, {by_a: Float32Array<ArrayBuffer>}],
 *   "polar-gradient/mat3a": [{a: Float32Array, by_r: Float32Array, by_p: Float32Array}, {by_a: Float32Array<ArrayBuffer>}],
 *   "polar-gradient-non-negative/mat2": [{a: Float32Array, by_r: Float32Array, by_p: Float32Array}, {by_a: Float32Array<ArrayBuffer>}],
 *   "polar-gradient-non-negative/mat3": [{a: Float32Array, by_r: Float32Array, by_p: Float32Array}, {by_a: Float32Array<ArrayBuffer>}],
 *   "polar-gradient-non-negative/mat3a": [{a: Float32Array, by_r: Float32Array, by_p: Float32Array}, {by_a: Float32Array<ArrayBuffer>}],
 *   "svd-derivative/mat2": [{u: Float32Array, s: Float32Array, vt: Float32Array, d: Float32Array}, {du: Float32Array<ArrayBuffer>, ds: Float32Array<ArrayBuffer>, dvt: Float32Array<ArrayBuffer>}],
 *   "svd-derivative/mat3": [{u: Float32Array, s: Float32Array, vt: Float32Array, d: Float32Array}, {du: Float32Array<ArrayBuffer>, ds: Float32Array<ArrayBuffer>, dvt: Float32Array<ArrayBuffer>}],
 *   "svd-derivative/mat3a": [{u: Float32Array, s: Float32Array, vt: Float32Array, d: Float32Array}, {du: Float32Array<ArrayBuffer>, ds: Float32Array<ArrayBuffer>, dvt: Float32Array<ArrayBuffer>}],
 *   "svd-gradient/mat2": [{u: Float32Array, s: Float32Array, vt: Float32Array, by_u: Float32Array, by_s: Float32Array, by_vt: Float32Array}, {by_a: Float32Array<ArrayBuffer>}],
 *   "svd-gradient/mat3": [{u: Float32Array, s: Float32Array, vt: Float32Array, by_u: Float32Array, by_s: Float32Array, by_vt: Float32Array}, {by_a: Float32Array<ArrayBuffer>}],
 *   "svd-gradient/mat3a": [{u: Float32Array, s: Float32Array, vt: Float32Array, by_u: Float32Array, by_s: Float32Array, by_vt: Float32Array}, {by_a: Float32Array<ArrayBuffer>}],
 *   "eigh-derivative/mat2": [{w: Float32Array, v: Float32Array, d: Float32Array}, {dw: Float32Array<ArrayBuffer>, dv: Float32Array<ArrayBuffer>}],
 *   "eigh-derivative/mat3": [{w: Float32Array, v: Float32Array, d: Float32Array}, {dw: Float32Array<ArrayBuffer>, dv: Float32Array<ArrayBuffer>}],
 *   "eigh-derivative/mat3a": [{w: Float32Array, v: Float32Array, d: Float32Array}, {dw: Float32Array<ArrayBuffer>, dv: Float32Array<ArrayBuffer>}],
 *   "eigh-gradient/mat2": [{w: Float32Array, v: Float32Array, by_w: Float32Array, by_v: Float32Array}, {by_a: Float32Array<ArrayBuffer>}],
 *   "eigh-gradient/mat3": [{w: Float32Array, v: Float32Array, by_w: Float32Array, by_v: Float32Array}, {by_a: Float32Array<ArrayBuffer>}],
 *   "eigh-gradient/mat3a": [{w: Float32Array, v: Float32Array, by_w: Float32Array, by_v: Float32Array}, {by_a: Float32Array<ArrayBuffer>}],
 *   "move-toward/vec2/speeds": [{positions: Int16Array, targets: Int16Array, speeds: Int16Array}, {moved: Int16Array<ArrayBuffer>}],
 *   "move-toward/vec3/speeds": [{positions: Int16Array, targets: Int16Array, speeds: Int16Array}, {moved: Int16Array<ArrayBuffer>}],
 *   "move-toward32/vec2/speeds": [{positions: Int32Array, targets: Int32Array, speeds: Int32Array}, {moved: Int32Array<ArrayBuffer>}],
 *   "move-toward32/vec3/speeds": [{positions: Int32Array, targets: Int32Array, speeds: Int32Array}, {moved: Int32Array<ArrayBuffer>}],
 *   "fit/vec3": [{sets: Uint32Array, sources: Float32Array, targets: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec3/indices": [{sets: Uint32Array, indices: Uint32Array, sources: Float32Array, targets: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec3/weights": [{sets: Uint32Array, sources: Float32Array, targets: Float32Array, weights: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec3/indices/weights": [{sets: Uint32Array, indices: Uint32Array, sources: Float32Array, targets: Float32Array, weights: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec3/scale": [{sets: Uint32Array, sources: Float32Array, targets: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec3/indices/scale": [{sets: Uint32Array, indices: Uint32Array, sources: Float32Array, targets: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec3/weights/scale": [{sets: Uint32Array, sources: Float32Array, targets: Float32Array, weights: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec3/indices/weights/scale": [{sets: Uint32Array, indices: Uint32Array, sources: Float32Array, targets: Float32Array, weights: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec3/previous": [{sets: Uint32Array, sources: Float32Array, targets: Float32Array, previous: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec3/indices/previous": [{sets: Uint32Array, indices: Uint32Array, sources: Float32Array, targets: Float32Array, previous: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec3/weights/previous": [{sets: Uint32Array, sources: Float32Array, targets: Float32Array, weights: Float32Array, previous: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec3/indices/weights/previous": [{sets: Uint32Array, indices: Uint32Array, sources: Float32Array, targets: Float32Array, weights: Float32Array, previous: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec3/scale/previous": [{sets: Uint32Array, sources: Float32Array, targets: Float32Array, previous: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec3/indices/scale/previous": [{sets: Uint32Array, indices: Uint32Array, sources: Float32Array, targets: Float32Array, previous: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec3/weights/scale/previous": [{sets: Uint32Array, sources: Float32Array, targets: Float32Array, weights: Float32Array, previous: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec3/indices/weights/scale/previous": [{sets: Uint32Array, indices: Uint32Array, sources: Float32Array, targets: Float32Array, weights: Float32Array, previous: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec2": [{sets: Uint32Array, sources: Float32Array, targets: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec2/indices": [{sets: Uint32Array, indices: Uint32Array, sources: Float32Array, targets: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec2/weights": [{sets: Uint32Array, sources: Float32Array, targets: Float32Array, weights: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec2/indices/weights": [{sets: Uint32Array, indices: Uint32Array, sources: Float32Array, targets: Float32Array, weights: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec2/scale": [{sets: Uint32Array, sources: Float32Array, targets: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec2/indices/scale": [{sets: Uint32Array, indices: Uint32Array, sources: Float32Array, targets: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec2/weights/scale": [{sets: Uint32Array, sources: Float32Array, targets: Float32Array, weights: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec2/indices/weights/scale": [{sets: Uint32Array, indices: Uint32Array, sources: Float32Array, targets: Float32Array, weights: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec2/previous": [{sets: Uint32Array, sources: Float32Array, targets: Float32Array, previous: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec2/indices/previous": [{sets: Uint32Array, indices: Uint32Array, sources: Float32Array, targets: Float32Array, previous: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec2/weights/previous": [{sets: Uint32Array, sources: Float32Array, targets: Float32Array, weights: Float32Array, previous: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec2/indices/weights/previous": [{sets: Uint32Array, indices: Uint32Array, sources: Float32Array, targets: Float32Array, weights: Float32Array, previous: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec2/scale/previous": [{sets: Uint32Array, sources: Float32Array, targets: Float32Array, previous: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec2/indices/scale/previous": [{sets: Uint32Array, indices: Uint32Array, sources: Float32Array, targets: Float32Array, previous: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec2/weights/scale/previous": [{sets: Uint32Array, sources: Float32Array, targets: Float32Array, weights: Float32Array, previous: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit/vec2/indices/weights/scale/previous": [{sets: Uint32Array, indices: Uint32Array, sources: Float32Array, targets: Float32Array, weights: Float32Array, previous: Float32Array}, {fits: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec3": [{sets: Uint32Array, points: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec3/indices": [{sets: Uint32Array, indices: Uint32Array, points: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec3/weights": [{sets: Uint32Array, points: Float32Array, weights: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec3/indices/weights": [{sets: Uint32Array, indices: Uint32Array, points: Float32Array, weights: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec3/viewpoint": [{sets: Uint32Array, points: Float32Array, viewpoint: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec3/indices/viewpoint": [{sets: Uint32Array, indices: Uint32Array, points: Float32Array, viewpoint: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec3/weights/viewpoint": [{sets: Uint32Array, points: Float32Array, weights: Float32Array, viewpoint: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec3/indices/weights/viewpoint": [{sets: Uint32Array, indices: Uint32Array, points: Float32Array, weights: Float32Array, viewpoint: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec3/viewpoints": [{sets: Uint32Array, points: Float32Array, viewpoints: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec3/indices/viewpoints": [{sets: Uint32Array, indices: Uint32Array, points: Float32Array, viewpoints: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec3/weights/viewpoints": [{sets: Uint32Array, points: Float32Array, weights: Float32Array, viewpoints: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec3/indices/weights/viewpoints": [{sets: Uint32Array, indices: Uint32Array, points: Float32Array, weights: Float32Array, viewpoints: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec2": [{sets: Uint32Array, points: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec2/indices": [{sets: Uint32Array, indices: Uint32Array, points: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec2/weights": [{sets: Uint32Array, points: Float32Array, weights: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec2/indices/weights": [{sets: Uint32Array, indices: Uint32Array, points: Float32Array, weights: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec2/viewpoint": [{sets: Uint32Array, points: Float32Array, viewpoint: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec2/indices/viewpoint": [{sets: Uint32Array, indices: Uint32Array, points: Float32Array, viewpoint: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec2/weights/viewpoint": [{sets: Uint32Array, points: Float32Array, weights: Float32Array, viewpoint: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec2/indices/weights/viewpoint": [{sets: Uint32Array, indices: Uint32Array, points: Float32Array, weights: Float32Array, viewpoint: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec2/viewpoints": [{sets: Uint32Array, points: Float32Array, viewpoints: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec2/indices/viewpoints": [{sets: Uint32Array, indices: Uint32Array, points: Float32Array, viewpoints: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec2/weights/viewpoints": [{sets: Uint32Array, points: Float32Array, weights: Float32Array, viewpoints: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 *   "fit-plane/vec2/indices/weights/viewpoints": [{sets: Uint32Array, indices: Uint32Array, points: Float32Array, weights: Float32Array, viewpoints: Float32Array}, {planes: Float32Array<ArrayBuffer>}],
 * }} Signatures
 */
/** @type {Record<string, {ports: Port[], numbers: string[]}>} */
export const KERNELS: Record<string, {
    ports: Port[];
    numbers: string[];
}>;
export type Image = "rgba" | "opaque" | "gray16" | "terrain-rgb" | "terrarium" | "rg8" | "rgb24";
export type KernelId = keyof Signatures;
export type Inputs<Id extends KernelId> = Signatures[Id][0];
export type Outputs<Id extends KernelId> = Signatures[Id][1];
export type Port = {
    name: string;
    bytes: number;
    isOutput: boolean;
    type?: "u32" | "i32" | "i16";
    isList?: true;
};
export type Signatures = {
    "svd/mat2/direct": [{
        a: Float32Array;
    }, {
        u: Float32Array<ArrayBuffer>;
        s: Float32Array<ArrayBuffer>;
        vt: Float32Array<ArrayBuffer>;
    }];
    "svd/mat3/direct": [{
        a: Float32Array;
    }, {
        u: Float32Array<ArrayBuffer>;
        s: Float32Array<ArrayBuffer>;
        vt: Float32Array<ArrayBuffer>;
    }];
    "svd/mat3a/direct": [{
        a: Float32Array;
    }, {
        u: Float32Array<ArrayBuffer>;
        s: Float32Array<ArrayBuffer>;
        vt: Float32Array<ArrayBuffer>;
    }];
    "svd-non-negative/mat2/direct": [{
        a: Float32Array;
    }, {
        u: Float32Array<ArrayBuffer>;
        s: Float32Array<ArrayBuffer>;
        vt: Float32Array<ArrayBuffer>;
    }];
    "svd-non-negative/mat3/direct": [{
        a: Float32Array;
    }, {
        u: Float32Array<ArrayBuffer>;
        s: Float32Array<ArrayBuffer>;
        vt: Float32Array<ArrayBuffer>;
    }];
    "svd-non-negative/mat3a/direct": [{
        a: Float32Array;
    }, {
        u: Float32Array<ArrayBuffer>;
        s: Float32Array<ArrayBuffer>;
        vt: Float32Array<ArrayBuffer>;
    }];
    "svd/mat2/reproducible": [{
        a: Float32Array;
    }, {
        u: Float32Array<ArrayBuffer>;
        s: Float32Array<ArrayBuffer>;
        vt: Float32Array<ArrayBuffer>;
    }];
    "svd/mat3/reproducible": [{
        a: Float32Array;
    }, {
        u: Float32Array<ArrayBuffer>;
        s: Float32Array<ArrayBuffer>;
        vt: Float32Array<ArrayBuffer>;
    }];
    "svd/mat3a/reproducible": [{
        a: Float32Array;
    }, {
        u: Float32Array<ArrayBuffer>;
        s: Float32Array<ArrayBuffer>;
        vt: Float32Array<ArrayBuffer>;
    }];
    "svd-non-negative/mat2/reproducible": [{
        a: Float32Array;
    }, {
        u: Float32Array<ArrayBuffer>;
        s: Float32Array<ArrayBuffer>;
        vt: Float32Array<ArrayBuffer>;
    }];
    "svd-non-negative/mat3/reproducible": [{
        a: Float32Array;
    }, {
        u: Float32Array<ArrayBuffer>;
        s: Float32Array<ArrayBuffer>;
        vt: Float32Array<ArrayBuffer>;
    }];
    "svd-non-negative/mat3a/reproducible": [{
        a: Float32Array;
    }, {
        u: Float32Array<ArrayBuffer>;
        s: Float32Array<ArrayBuffer>;
        vt: Float32Array<ArrayBuffer>;
    }];
    "singular-values/mat2": [{
        a: Float32Array;
    }, {
        s: Float32Array<ArrayBuffer>;
    }];
    "singular-values/mat3": [{
        a: Float32Array;
    }, {
        s: Float32Array<ArrayBuffer>;
    }];
    "singular-values/mat3a": [{
        a: Float32Array;
    }, {
        s: Float32Array<ArrayBuffer>;
    }];
    "singular-values-non-negative/mat2": [{
        a: Float32Array;
    }, {
        s: Float32Array<ArrayBuffer>;
    }];
    "singular-values-non-negative/mat3": [{
        a: Float32Array;
    }, {
        s: Float32Array<ArrayBuffer>;
    }];
    "singular-values-non-negative/mat3a": [{
        a: Float32Array;
    }, {
        s: Float32Array<ArrayBuffer>;
    }];
    "polar/mat2": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
        p: Float32Array<ArrayBuffer>;
    }];
    "polar/mat3": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
        p: Float32Array<ArrayBuffer>;
    }];
    "polar/mat3a": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
        p: Float32Array<ArrayBuffer>;
    }];
    "polar-non-negative/mat2": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
        p: Float32Array<ArrayBuffer>;
    }];
    "polar-non-negative/mat3": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
        p: Float32Array<ArrayBuffer>;
    }];
    "polar-non-negative/mat3a": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
        p: Float32Array<ArrayBuffer>;
    }];
    "polar/mat2/reproducible": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
        p: Float32Array<ArrayBuffer>;
    }];
    "polar/mat3/reproducible": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
        p: Float32Array<ArrayBuffer>;
    }];
    "polar/mat3a/reproducible": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
        p: Float32Array<ArrayBuffer>;
    }];
    "polar-non-negative/mat2/reproducible": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
        p: Float32Array<ArrayBuffer>;
    }];
    "polar-non-negative/mat3/reproducible": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
        p: Float32Array<ArrayBuffer>;
    }];
    "polar-non-negative/mat3a/reproducible": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
        p: Float32Array<ArrayBuffer>;
    }];
    "closest-rotation/mat2": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
    }];
    "closest-rotation/mat3": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
    }];
    "closest-rotation/mat3a": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
    }];
    "closest-rotation/mat2/reproducible": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
    }];
    "closest-rotation/mat3/reproducible": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
    }];
    "closest-rotation/mat3a/reproducible": [{
        a: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
    }];
    "closest-quat/mat2": [{
        a: Float32Array;
    }, {
        q: Float32Array<ArrayBuffer>;
    }];
    "closest-quat/mat3": [{
        a: Float32Array;
    }, {
        q: Float32Array<ArrayBuffer>;
    }];
    "closest-quat/mat3a": [{
        a: Float32Array;
    }, {
        q: Float32Array<ArrayBuffer>;
    }];
    "closest-quat/mat2/reproducible": [{
        a: Float32Array;
    }, {
        q: Float32Array<ArrayBuffer>;
    }];
    "closest-quat/mat3/reproducible": [{
        a: Float32Array;
    }, {
        q: Float32Array<ArrayBuffer>;
    }];
    "closest-quat/mat3a/reproducible": [{
        a: Float32Array;
    }, {
        q: Float32Array<ArrayBuffer>;
    }];
    "closest-rotation-near/mat2": [{
        a: Float32Array;
        previous: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
    }];
    "closest-rotation-near/mat3": [{
        a: Float32Array;
        previous: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
    }];
    "closest-rotation-near/mat3a": [{
        a: Float32Array;
        previous: Float32Array;
    }, {
        r: Float32Array<ArrayBuffer>;
    }];
    "closest-quat-near/mat2": [{
        a: Float32Array;
        previous: Float32Array;
    }, {
        q: Float32Array<ArrayBuffer>;
    }];
    "closest-quat-near/mat3": [{
        a: Float32Array;
        previous: Float32Array;
    }, {
        q: Float32Array<ArrayBuffer>;
    }];
    "closest-quat-near/mat3a": [{
        a: Float32Array;
        previous: Float32Array;
    }, {
        q: Float32Array<ArrayBuffer>;
    }];
    "rotation-derivative/mat2": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "rotation-derivative/mat3": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "rotation-derivative/mat3a": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "eigh/mat2": [{
        a: Float32Array;
    }, {
        w: Float32Array<ArrayBuffer>;
        v: Float32Array<ArrayBuffer>;
    }];
    "eigh/mat3": [{
        a: Float32Array;
    }, {
        w: Float32Array<ArrayBuffer>;
        v: Float32Array<ArrayBuffer>;
    }];
    "eigh/mat3a": [{
        a: Float32Array;
    }, {
        w: Float32Array<ArrayBuffer>;
        v: Float32Array<ArrayBuffer>;
    }];
    "eigh/mat2/reproducible": [{
        a: Float32Array;
    }, {
        w: Float32Array<ArrayBuffer>;
        v: Float32Array<ArrayBuffer>;
    }];
    "eigh/mat3/reproducible": [{
        a: Float32Array;
    }, {
        w: Float32Array<ArrayBuffer>;
        v: Float32Array<ArrayBuffer>;
    }];
    "eigh/mat3a/reproducible": [{
        a: Float32Array;
    }, {
        w: Float32Array<ArrayBuffer>;
        v: Float32Array<ArrayBuffer>;
    }];
    "eigvalsh/mat2": [{
        a: Float32Array;
    }, {
        w: Float32Array<ArrayBuffer>;
    }];
    "eigvalsh/mat3": [{
        a: Float32Array;
    }, {
        w: Float32Array<ArrayBuffer>;
    }];
    "eigvalsh/mat3a": [{
        a: Float32Array;
    }, {
        w: Float32Array<ArrayBuffer>;
    }];
    "det/mat2": [{
        a: Float32Array;
    }, {
        det: Float32Array<ArrayBuffer>;
    }];
    "det/mat3": [{
        a: Float32Array;
    }, {
        det: Float32Array<ArrayBuffer>;
    }];
    "det/mat3a": [{
        a: Float32Array;
    }, {
        det: Float32Array<ArrayBuffer>;
    }];
    "inv/mat2": [{
        a: Float32Array;
    }, {
        inv: Float32Array<ArrayBuffer>;
    }];
    "inv/mat3": [{
        a: Float32Array;
    }, {
        inv: Float32Array<ArrayBuffer>;
    }];
    "inv/mat3a": [{
        a: Float32Array;
    }, {
        inv: Float32Array<ArrayBuffer>;
    }];
    "pinv/mat2": [{
        a: Float32Array;
    }, {
        pinv: Float32Array<ArrayBuffer>;
    }];
    "pinv/mat3": [{
        a: Float32Array;
    }, {
        pinv: Float32Array<ArrayBuffer>;
    }];
    "pinv/mat3a": [{
        a: Float32Array;
    }, {
        pinv: Float32Array<ArrayBuffer>;
    }];
    "pinv/mat2/reproducible": [{
        a: Float32Array;
    }, {
        pinv: Float32Array<ArrayBuffer>;
    }];
    "pinv/mat3/reproducible": [{
        a: Float32Array;
    }, {
        pinv: Float32Array<ArrayBuffer>;
    }];
    "pinv/mat3a/reproducible": [{
        a: Float32Array;
    }, {
        pinv: Float32Array<ArrayBuffer>;
    }];
    "decompose/mat3/3x3": [{
        a: Float32Array;
    }, {
        translation: Float32Array<ArrayBuffer>;
        rotation: Float32Array<ArrayBuffer>;
        scale: Float32Array<ArrayBuffer>;
        shear: Float32Array<ArrayBuffer>;
    }];
    "decompose/mat3a/3x3": [{
        a: Float32Array;
    }, {
        translation: Float32Array<ArrayBuffer>;
        rotation: Float32Array<ArrayBuffer>;
        scale: Float32Array<ArrayBuffer>;
        shear: Float32Array<ArrayBuffer>;
    }];
    "decompose/mat3/3x4": [{
        a: Float32Array;
    }, {
        translation: Float32Array<ArrayBuffer>;
        rotation: Float32Array<ArrayBuffer>;
        scale: Float32Array<ArrayBuffer>;
        shear: Float32Array<ArrayBuffer>;
    }];
    "decompose/mat3a/3x4": [{
        a: Float32Array;
    }, {
        translation: Float32Array<ArrayBuffer>;
        rotation: Float32Array<ArrayBuffer>;
        scale: Float32Array<ArrayBuffer>;
        shear: Float32Array<ArrayBuffer>;
    }];
    "decompose/mat3/4x4": [{
        a: Float32Array;
    }, {
        translation: Float32Array<ArrayBuffer>;
        rotation: Float32Array<ArrayBuffer>;
        scale: Float32Array<ArrayBuffer>;
        shear: Float32Array<ArrayBuffer>;
    }];
    "decompose/mat3a/4x4": [{
        a: Float32Array;
    }, {
        translation: Float32Array<ArrayBuffer>;
        rotation: Float32Array<ArrayBuffer>;
        scale: Float32Array<ArrayBuffer>;
        shear: Float32Array<ArrayBuffer>;
    }];
    "ellipsoid/mat2": [{
        a: Float32Array;
    }, {
        scale: Float32Array<ArrayBuffer>;
        rotation: Float32Array<ArrayBuffer>;
    }];
    "ellipsoid/mat3": [{
        a: Float32Array;
    }, {
        scale: Float32Array<ArrayBuffer>;
        rotation: Float32Array<ArrayBuffer>;
    }];
    "ellipsoid/mat3a": [{
        a: Float32Array;
    }, {
        scale: Float32Array<ArrayBuffer>;
        rotation: Float32Array<ArrayBuffer>;
    }];
    "from-ellipsoid/mat2": [{
        scale: Float32Array;
        rotation: Float32Array;
    }, {
        covariance: Float32Array<ArrayBuffer>;
    }];
    "from-ellipsoid/mat3": [{
        scale: Float32Array;
        rotation: Float32Array;
    }, {
        covariance: Float32Array<ArrayBuffer>;
    }];
    "from-ellipsoid/mat3a": [{
        scale: Float32Array;
        rotation: Float32Array;
    }, {
        covariance: Float32Array<ArrayBuffer>;
    }];
    "sqrtm/mat2": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "sqrtm/mat3": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "sqrtm/mat3a": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "sqrtm-derivative/mat2": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "sqrtm-derivative/mat3": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "sqrtm-derivative/mat3a": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "inv-sqrtm/mat2": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "inv-sqrtm/mat3": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "inv-sqrtm/mat3a": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "inv-sqrtm-derivative/mat2": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "inv-sqrtm-derivative/mat3": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "inv-sqrtm-derivative/mat3a": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "logm/mat2": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "logm/mat3": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "logm/mat3a": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "logm-derivative/mat2": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "logm-derivative/mat3": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "logm-derivative/mat3a": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "expm/mat2": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "expm/mat3": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "expm/mat3a": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "expm-derivative/mat2": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "expm-derivative/mat3": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "expm-derivative/mat3a": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "clamp/mat2": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "clamp/mat3": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "clamp/mat3a": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "clamp-derivative/mat2": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "clamp-derivative/mat3": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "clamp-derivative/mat3a": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "log-strain/mat2": [{
        a: Float32Array;
    }, {
        strain: Float32Array<ArrayBuffer>;
    }];
    "log-strain/mat3": [{
        a: Float32Array;
    }, {
        strain: Float32Array<ArrayBuffer>;
    }];
    "log-strain/mat3a": [{
        a: Float32Array;
    }, {
        strain: Float32Array<ArrayBuffer>;
    }];
    "log-strain/mat2/left": [{
        a: Float32Array;
    }, {
        strain: Float32Array<ArrayBuffer>;
    }];
    "log-strain/mat3/left": [{
        a: Float32Array;
    }, {
        strain: Float32Array<ArrayBuffer>;
    }];
    "log-strain/mat3a/left": [{
        a: Float32Array;
    }, {
        strain: Float32Array<ArrayBuffer>;
    }];
    "log-strain-of-displacement/mat2": [{
        a: Float32Array;
    }, {
        strain: Float32Array<ArrayBuffer>;
    }];
    "log-strain-of-displacement/mat3": [{
        a: Float32Array;
    }, {
        strain: Float32Array<ArrayBuffer>;
    }];
    "log-strain-of-displacement/mat3a": [{
        a: Float32Array;
    }, {
        strain: Float32Array<ArrayBuffer>;
    }];
    "log-strain-of-displacement/mat2/left": [{
        a: Float32Array;
    }, {
        strain: Float32Array<ArrayBuffer>;
    }];
    "log-strain-of-displacement/mat3/left": [{
        a: Float32Array;
    }, {
        strain: Float32Array<ArrayBuffer>;
    }];
    "log-strain-of-displacement/mat3a/left": [{
        a: Float32Array;
    }, {
        strain: Float32Array<ArrayBuffer>;
    }];
    "log-strain-derivative/mat2": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "log-strain-derivative/mat3": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "log-strain-derivative/mat3a": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "log-strain-gradient/mat2": [{
        a: Float32Array;
        by_strain: Float32Array;
    }, {
        by_a: Float32Array<ArrayBuffer>;
    }];
    "log-strain-gradient/mat3": [{
        a: Float32Array;
        by_strain: Float32Array;
    }, {
        by_a: Float32Array<ArrayBuffer>;
    }];
    "log-strain-gradient/mat3a": [{
        a: Float32Array;
        by_strain: Float32Array;
    }, {
        by_a: Float32Array<ArrayBuffer>;
    }];
    "clamp-singular-values/mat2": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "clamp-singular-values/mat3": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "clamp-singular-values/mat3a": [{
        a: Float32Array;
    }, {
        result: Float32Array<ArrayBuffer>;
    }];
    "clamp-singular-values-derivative/mat2": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "clamp-singular-values-derivative/mat3": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "clamp-singular-values-derivative/mat3a": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "map-singular-values-derivative/mat2": [{
        u: Float32Array;
        s: Float32Array;
        vt: Float32Array;
        f: Float32Array;
        jacobian: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "map-singular-values-derivative/mat3": [{
        u: Float32Array;
        s: Float32Array;
        vt: Float32Array;
        f: Float32Array;
        jacobian: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "map-singular-values-derivative/mat3a": [{
        u: Float32Array;
        s: Float32Array;
        vt: Float32Array;
        f: Float32Array;
        jacobian: Float32Array;
        d: Float32Array;
    }, {
        derivative: Float32Array<ArrayBuffer>;
    }];
    "polar-derivative/mat2": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        dr: Float32Array<ArrayBuffer>;
        dp: Float32Array<ArrayBuffer>;
    }];
    "polar-derivative/mat3": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        dr: Float32Array<ArrayBuffer>;
        dp: Float32Array<ArrayBuffer>;
    }];
    "polar-derivative/mat3a": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        dr: Float32Array<ArrayBuffer>;
        dp: Float32Array<ArrayBuffer>;
    }];
    "polar-derivative-non-negative/mat2": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        dr: Float32Array<ArrayBuffer>;
        dp: Float32Array<ArrayBuffer>;
    }];
    "polar-derivative-non-negative/mat3": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        dr: Float32Array<ArrayBuffer>;
        dp: Float32Array<ArrayBuffer>;
    }];
    "polar-derivative-non-negative/mat3a": [{
        a: Float32Array;
        d: Float32Array;
    }, {
        dr: Float32Array<ArrayBuffer>;
        dp: Float32Array<ArrayBuffer>;
    }];
    "polar-gradient/mat2": [{
        a: Float32Array;
        by_r: Float32Array;
        by_p: Float32Array;
    }, {
        by_a: Float32Array<ArrayBuffer>;
    }];
    "polar-gradient/mat3": [{
        a: Float32Array;
        by_r: Float32Array;
        by_p: Float32Array;
    }, {
        by_a: Float32Array<ArrayBuffer>;
    }];
    "polar-gradient/mat3a": [{
        a: Float32Array;
        by_r: Float32Array;
        by_p: Float32Array;
    }, {
        by_a: Float32Array<ArrayBuffer>;
    }];
    "polar-gradient-non-negative/mat2": [{
        a: Float32Array;
        by_r: Float32Array;
        by_p: Float32Array;
    }, {
        by_a: Float32Array<ArrayBuffer>;
    }];
    "polar-gradient-non-negative/mat3": [{
        a: Float32Array;
        by_r: Float32Array;
        by_p: Float32Array;
    }, {
        by_a: Float32Array<ArrayBuffer>;
    }];
    "polar-gradient-non-negative/mat3a": [{
        a: Float32Array;
        by_r: Float32Array;
        by_p: Float32Array;
    }, {
        by_a: Float32Array<ArrayBuffer>;
    }];
    "svd-derivative/mat2": [{
        u: Float32Array;
        s: Float32Array;
        vt: Float32Array;
        d: Float32Array;
    }, {
        du: Float32Array<ArrayBuffer>;
        ds: Float32Array<ArrayBuffer>;
        dvt: Float32Array<ArrayBuffer>;
    }];
    "svd-derivative/mat3": [{
        u: Float32Array;
        s: Float32Array;
        vt: Float32Array;
        d: Float32Array;
    }, {
        du: Float32Array<ArrayBuffer>;
        ds: Float32Array<ArrayBuffer>;
        dvt: Float32Array<ArrayBuffer>;
    }];
    "svd-derivative/mat3a": [{
        u: Float32Array;
        s: Float32Array;
        vt: Float32Array;
        d: Float32Array;
    }, {
        du: Float32Array<ArrayBuffer>;
        ds: Float32Array<ArrayBuffer>;
        dvt: Float32Array<ArrayBuffer>;
    }];
    "svd-gradient/mat2": [{
        u: Float32Array;
        s: Float32Array;
        vt: Float32Array;
        by_u: Float32Array;
        by_s: Float32Array;
        by_vt: Float32Array;
    }, {
        by_a: Float32Array<ArrayBuffer>;
    }];
    "svd-gradient/mat3": [{
        u: Float32Array;
        s: Float32Array;
        vt: Float32Array;
        by_u: Float32Array;
        by_s: Float32Array;
        by_vt: Float32Array;
    }, {
        by_a: Float32Array<ArrayBuffer>;
    }];
    "svd-gradient/mat3a": [{
        u: Float32Array;
        s: Float32Array;
        vt: Float32Array;
        by_u: Float32Array;
        by_s: Float32Array;
        by_vt: Float32Array;
    }, {
        by_a: Float32Array<ArrayBuffer>;
    }];
    "eigh-derivative/mat2": [{
        w: Float32Array;
        v: Float32Array;
        d: Float32Array;
    }, {
        dw: Float32Array<ArrayBuffer>;
        dv: Float32Array<ArrayBuffer>;
    }];
    "eigh-derivative/mat3": [{
        w: Float32Array;
        v: Float32Array;
        d: Float32Array;
    }, {
        dw: Float32Array<ArrayBuffer>;
        dv: Float32Array<ArrayBuffer>;
    }];
    "eigh-derivative/mat3a": [{
        w: Float32Array;
        v: Float32Array;
        d: Float32Array;
    }, {
        dw: Float32Array<ArrayBuffer>;
        dv: Float32Array<ArrayBuffer>;
    }];
    "eigh-gradient/mat2": [{
        w: Float32Array;
        v: Float32Array;
        by_w: Float32Array;
        by_v: Float32Array;
    }, {
        by_a: Float32Array<ArrayBuffer>;
    }];
    "eigh-gradient/mat3": [{
        w: Float32Array;
        v: Float32Array;
        by_w: Float32Array;
        by_v: Float32Array;
    }, {
        by_a: Float32Array<ArrayBuffer>;
    }];
    "eigh-gradient/mat3a": [{
        w: Float32Array;
        v: Float32Array;
        by_w: Float32Array;
        by_v: Float32Array;
    }, {
        by_a: Float32Array<ArrayBuffer>;
    }];
    "move-toward/vec2/speeds": [{
        positions: Int16Array;
        targets: Int16Array;
        speeds: Int16Array;
    }, {
        moved: Int16Array<ArrayBuffer>;
    }];
    "move-toward/vec3/speeds": [{
        positions: Int16Array;
        targets: Int16Array;
        speeds: Int16Array;
    }, {
        moved: Int16Array<ArrayBuffer>;
    }];
    "move-toward32/vec2/speeds": [{
        positions: Int32Array;
        targets: Int32Array;
        speeds: Int32Array;
    }, {
        moved: Int32Array<ArrayBuffer>;
    }];
    "move-toward32/vec3/speeds": [{
        positions: Int32Array;
        targets: Int32Array;
        speeds: Int32Array;
    }, {
        moved: Int32Array<ArrayBuffer>;
    }];
    "fit/vec3": [{
        sets: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec3/indices": [{
        sets: Uint32Array;
        indices: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec3/weights": [{
        sets: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        weights: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec3/indices/weights": [{
        sets: Uint32Array;
        indices: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        weights: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec3/scale": [{
        sets: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec3/indices/scale": [{
        sets: Uint32Array;
        indices: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec3/weights/scale": [{
        sets: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        weights: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec3/indices/weights/scale": [{
        sets: Uint32Array;
        indices: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        weights: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec3/previous": [{
        sets: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        previous: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec3/indices/previous": [{
        sets: Uint32Array;
        indices: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        previous: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec3/weights/previous": [{
        sets: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        weights: Float32Array;
        previous: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec3/indices/weights/previous": [{
        sets: Uint32Array;
        indices: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        weights: Float32Array;
        previous: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec3/scale/previous": [{
        sets: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        previous: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec3/indices/scale/previous": [{
        sets: Uint32Array;
        indices: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        previous: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec3/weights/scale/previous": [{
        sets: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        weights: Float32Array;
        previous: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec3/indices/weights/scale/previous": [{
        sets: Uint32Array;
        indices: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        weights: Float32Array;
        previous: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec2": [{
        sets: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec2/indices": [{
        sets: Uint32Array;
        indices: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec2/weights": [{
        sets: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        weights: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec2/indices/weights": [{
        sets: Uint32Array;
        indices: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        weights: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec2/scale": [{
        sets: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec2/indices/scale": [{
        sets: Uint32Array;
        indices: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec2/weights/scale": [{
        sets: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        weights: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec2/indices/weights/scale": [{
        sets: Uint32Array;
        indices: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        weights: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec2/previous": [{
        sets: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        previous: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec2/indices/previous": [{
        sets: Uint32Array;
        indices: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        previous: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec2/weights/previous": [{
        sets: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        weights: Float32Array;
        previous: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec2/indices/weights/previous": [{
        sets: Uint32Array;
        indices: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        weights: Float32Array;
        previous: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec2/scale/previous": [{
        sets: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        previous: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec2/indices/scale/previous": [{
        sets: Uint32Array;
        indices: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        previous: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec2/weights/scale/previous": [{
        sets: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        weights: Float32Array;
        previous: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit/vec2/indices/weights/scale/previous": [{
        sets: Uint32Array;
        indices: Uint32Array;
        sources: Float32Array;
        targets: Float32Array;
        weights: Float32Array;
        previous: Float32Array;
    }, {
        fits: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec3": [{
        sets: Uint32Array;
        points: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec3/indices": [{
        sets: Uint32Array;
        indices: Uint32Array;
        points: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec3/weights": [{
        sets: Uint32Array;
        points: Float32Array;
        weights: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec3/indices/weights": [{
        sets: Uint32Array;
        indices: Uint32Array;
        points: Float32Array;
        weights: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec3/viewpoint": [{
        sets: Uint32Array;
        points: Float32Array;
        viewpoint: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec3/indices/viewpoint": [{
        sets: Uint32Array;
        indices: Uint32Array;
        points: Float32Array;
        viewpoint: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec3/weights/viewpoint": [{
        sets: Uint32Array;
        points: Float32Array;
        weights: Float32Array;
        viewpoint: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec3/indices/weights/viewpoint": [{
        sets: Uint32Array;
        indices: Uint32Array;
        points: Float32Array;
        weights: Float32Array;
        viewpoint: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec3/viewpoints": [{
        sets: Uint32Array;
        points: Float32Array;
        viewpoints: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec3/indices/viewpoints": [{
        sets: Uint32Array;
        indices: Uint32Array;
        points: Float32Array;
        viewpoints: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec3/weights/viewpoints": [{
        sets: Uint32Array;
        points: Float32Array;
        weights: Float32Array;
        viewpoints: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec3/indices/weights/viewpoints": [{
        sets: Uint32Array;
        indices: Uint32Array;
        points: Float32Array;
        weights: Float32Array;
        viewpoints: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec2": [{
        sets: Uint32Array;
        points: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec2/indices": [{
        sets: Uint32Array;
        indices: Uint32Array;
        points: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec2/weights": [{
        sets: Uint32Array;
        points: Float32Array;
        weights: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec2/indices/weights": [{
        sets: Uint32Array;
        indices: Uint32Array;
        points: Float32Array;
        weights: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec2/viewpoint": [{
        sets: Uint32Array;
        points: Float32Array;
        viewpoint: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec2/indices/viewpoint": [{
        sets: Uint32Array;
        indices: Uint32Array;
        points: Float32Array;
        viewpoint: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec2/weights/viewpoint": [{
        sets: Uint32Array;
        points: Float32Array;
        weights: Float32Array;
        viewpoint: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec2/indices/weights/viewpoint": [{
        sets: Uint32Array;
        indices: Uint32Array;
        points: Float32Array;
        weights: Float32Array;
        viewpoint: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec2/viewpoints": [{
        sets: Uint32Array;
        points: Float32Array;
        viewpoints: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec2/indices/viewpoints": [{
        sets: Uint32Array;
        indices: Uint32Array;
        points: Float32Array;
        viewpoints: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec2/weights/viewpoints": [{
        sets: Uint32Array;
        points: Float32Array;
        weights: Float32Array;
        viewpoints: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
    "fit-plane/vec2/indices/weights/viewpoints": [{
        sets: Uint32Array;
        indices: Uint32Array;
        points: Float32Array;
        weights: Float32Array;
        viewpoints: Float32Array;
    }, {
        planes: Float32Array<ArrayBuffer>;
    }];
};
