export function checkDefault(pairs: ArrayLike<number>, rounding: import("./codec.js").Rounding): void;
