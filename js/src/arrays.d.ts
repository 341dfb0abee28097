export function checkNumbers(values: ArrayLike<number>, name: string): void;
export function bytesOf(source: Bytes, name: string): ArrayLike<number>;
export type Bytes = ArrayLike<number> | ArrayBuffer | DataView | ImageData;
