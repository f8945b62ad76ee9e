// Writes version 3 of GGUF, llama.cpp's model file: https://github.com/ggml-org/ggml/blob/master/docs/gguf.md

const ALIGNMENT = 32;
const ARRAY = 9;
const FLOAT_TENSOR = 0;

const bytesOf = (Type) => (value) => Buffer.from(Type.of(value).buffer);
const uint32 = bytesOf(Uint32Array);
const uint64 = (value) => bytesOf(BigUint64Array)(BigInt(value));
const string = (text) => Buffer.concat([uint64(Buffer.byteLength(text)), Buffer.from(text)]);
const padding = (length) => Buffer.alloc((ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT);

const TYPES = {
  uint32: { id: 4, write: uint32 },
  int32: { id: 5, write: bytesOf(Int32Array) },
  float32: { id: 6, write: bytesOf(Float32Array) },
  boolean: { id: 7, write: bytesOf(Uint8Array) },
  string: { id: 8, write: string },
};

function entry([key, [type, value]]) {
  const { id, write } = TYPES[type];
  if (!Array.isArray(value)) return [string(key), uint32(id), write(value)];
  return [string(key), uint32(ARRAY), uint32(id), uint64(value.length), ...value.map(write)];
}

/**
 * The pieces of the file, in order. `metadata` gives `[type, value]` for each key, and a tensor is
 * `{ name, shape, data }`: the bytes of 32-bit floats, with the outermost dimension first.
 */
export function ggufChunks(metadata, tensors) {
  const entries = Object.entries(metadata);
  let offset = 0;
  const index = tensors.flatMap(({ name, shape, data }) => {
    const start = offset;
    offset += data.length + padding(data.length).length;
    const dimensions = [uint32(shape.length), ...shape.toReversed().map(uint64)];
    return [string(name), ...dimensions, uint32(FLOAT_TENSOR), uint64(start)];
  });
  const header = Buffer.concat([
    Buffer.from('GGUF'),
    uint32(3),
    uint64(tensors.length),
    uint64(entries.length),
    ...entries.flatMap(entry),
    ...index,
  ]);
  const blocks = [header, ...tensors.map(({ data }) => data)];
  return blocks.flatMap((block) => [block, padding(block.length)]);
}
