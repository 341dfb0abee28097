/** @type {string} */
export const wgsl: string;
/** @type {string} */
export const glslEs: string;
