/** @type {string} */
export const wgsl: string;
/** @type {string} */
export const glslEs: string;
/** @type {string} */
export const glslEs100: string;
