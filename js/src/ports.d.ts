export function portsOf(id: string): import("./shaders/manifest.js").Port[];
export function parametersOf(id: string, options: Options): number[];
export function checkInputs(id: string, arrays: object): number;
/**
 * the cut-off of `pinv`, and the limits of `clamp`
 */
export type Options = {
    rcond?: number;
    min?: number;
    max?: number;
};
