export function crc32(count: number, word: (at: number) => number): string;
