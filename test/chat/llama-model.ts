// A language model of 300 KB with random weights, as a GGUF file. It writes letters, and stops after a z.

const width = 64;
const alignment = 32;
const types = { u32: 4, i32: 5, f32: 6, text: 8, list: 9 };

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const f32 = (value: number) => Buffer.from(Float32Array.of(value).buffer);
const text = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const encoders = { u32, i32: u32, f32, text };

function field(key: string, type: keyof typeof encoders, value: any): Buffer {
  const body = Array.isArray(value)
    ? [u32(types.list), u32(types[type]), u64(value.length), ...value.map(encoders[type] as any)]
    : [u32(types[type]), encoders[type](value as never)];
  return Buffer.concat([text(key), ...(body as Buffer[])]);
}

export function tinyModel(): Buffer {
  const bytes = Array.from({ length: 256 }, (_, byte) => byte.toString(16).toUpperCase());
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  const tokens = [
    "<unk>",
    "<s>",
    "</s>",
    ...bytes.map((hex) => `<0x${hex.padStart(2, "0")}>`),
    "▁",
    ...letters,
  ];
  const kindOf = (token: string) =>
    token === "<unk>" ? 2 : /s>$/.test(token) ? 3 : token.length > 1 ? 6 : 1;
  const fields = [
    field("general.architecture", "text", "llama"),
    field("llama.context_length", "u32", 8192),
    field("llama.embedding_length", "u32", width),
    field("llama.feed_forward_length", "u32", width),
    field("llama.block_count", "u32", 1),
    field("llama.attention.head_count", "u32", 2),
    field("llama.attention.layer_norm_rms_epsilon", "f32", 1e-5),
    field("tokenizer.ggml.model", "text", "llama"),
    field("tokenizer.ggml.tokens", "text", tokens),
    field(
      "tokenizer.ggml.scores",
      "f32",
      tokens.map(() => 0),
    ),
    field("tokenizer.ggml.token_type", "i32", tokens.map(kindOf)),
  ];

  const noise = () => (Math.random() - 0.5) / 50;
  const tensor = (name: string, rows: number, weight: (row: number, column: number) => number) => ({
    name: `${name}.weight`,
    shape: rows > 1 ? [width, rows] : [width],
    data: Float32Array.from({ length: rows * width }, (_, at) =>
      weight(Math.floor(at / width), at % width),
    ),
  });
  // Column 0 is set in every token and favours letters. Column 1 is set in "z", and favours the end.
  const isLetter = (row: number) => letters.includes(tokens[row]);
  const embedding = (row, column) => [1, row === tokens.indexOf("z") ? 1 : 0][column] ?? noise();
  const output = (row, column) =>
    [isLetter(row) ? 3 : 0, tokens[row] === "</s>" ? 9 : 0][column] ?? noise();
  const tensors = [
    tensor("token_embd", tokens.length, embedding),
    tensor("output", tokens.length, output),
    ...["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"].map((name) => tensor(name, 1, () => 1)),
    ...["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"].map((name) =>
      tensor(`blk.0.${name}`, width, noise),
    ),
  ];

  let offset = 0;
  const entries = tensors.flatMap(({ name, shape, data }) => {
    const entry = [text(name), u32(shape.length), ...shape.map(u64), u32(0), u64(offset)];
    offset += data.byteLength;
    return entry;
  });
  const counts = [u32(3), u64(tensors.length), u64(fields.length)];
  const head = Buffer.concat([Buffer.from("GGUF"), ...counts, ...fields, ...entries]);
  const padding = Buffer.alloc((alignment - (head.length % alignment)) % alignment);
  return Buffer.concat([head, padding, ...tensors.map(({ data }) => Buffer.from(data.buffer))]);
}
