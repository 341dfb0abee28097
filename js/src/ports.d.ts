export function portsOf(id: string): import("./shaders/manifest.js").Port[];
export function parametersOf(id: string, options: Options): number[];
export function checkInputs(id: string, arrays: object): number;
export namespace ARRAYS {
    let f32: Float32ArrayConstructor;
    let u32: Uint32ArrayConstructor;
    let i32: Int32ArrayConstructor;
    let i16: Int16ArrayConstructor;
}
/** @type {(port: import("./shaders/manifest.js").Port) => typeof ARRAYS[keyof typeof ARRAYS]} */
export const arrayOf: (port: import("./shaders/manifest.js").Port) => (typeof ARRAYS)[keyof typeof ARRAYS];
/**
 * the cut-off of `pinv`, and the limits of a clamp
 */
export type Options = {
    rcond?: number;
    min?: number;
    max?: number;
};
