// What a kernel's inputs must be, on any device.

/** @typedef {{name: string, bytes: number, isOutput: boolean, isWhole?: true, isList?: true}} Port */

/** @type {(id: string, ports: readonly Port[], inputs: Record<string, Float32Array | Uint32Array>) => void} */
export function checkInputs(id, ports, inputs) {
  const count = Math.floor(inputs[ports[0].name]?.byteLength / ports[0].bytes);
  /** @type {Record<string, number>} */
  const lengths = {};
  for (const { name, bytes, isWhole, isList } of ports.filter((port) => !port.isOutput)) {
    const Type = isWhole ? Uint32Array : Float32Array;
    lengths[name] = inputs[name]?.byteLength / bytes;
    if (!(inputs[name] instanceof Type) || !(isList ? Number.isInteger(lengths[name]) : lengths[name] === count)) {
      throw new TypeError(`${id}: \`${name}\` must be a ${Type.name}, with ${bytes / 4} numbers for each ${isList ? "member" : "item"}`);
    }
  }
  if (!("sets" in lengths)) return;
  const points = lengths.points ?? lengths.sources;
  if ((lengths.targets ?? points) !== points || (lengths.weights ?? points) !== points) throw new RangeError(`${id}: the sources, targets and weights must be as many`);
  for (let set = 0; set < count; set++) {
    const [first, end] = [inputs.sets[2 * set], inputs.sets[2 * set] + inputs.sets[2 * set + 1]];
    if (end > (lengths.indices ?? points)) throw new RangeError(`${id}: set ${set} ends at ${end}, which is past its list`);
    const stray = "indices" in lengths ? inputs.indices.subarray(first, end).find((index) => index >= points) : undefined;
    if (stray !== undefined) throw new RangeError(`${id}: set ${set} has the index ${stray}, but there are ${points} points`);
  }
}
