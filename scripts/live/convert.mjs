// Turns SmolLM2's published files into a GGUF. llama.cpp's own converter needs PyTorch, and is not
// in conda-forge's package. The weights keep every bit.
import { ggufChunks } from './gguf.mjs';

const TENSOR_NAMES = {
  embed_tokens: 'token_embd',
  norm: 'output_norm',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  'self_attn.q_proj': 'attn_q',
  'self_attn.k_proj': 'attn_k',
  'self_attn.v_proj': 'attn_v',
  'self_attn.o_proj': 'attn_output',
  'mlp.gate_proj': 'ffn_gate',
  'mlp.up_proj': 'ffn_up',
  'mlp.down_proj': 'ffn_down',
};
const [PLAIN_TOKEN, CONTROL_TOKEN] = [1, 3];

/** Takes each file's bytes by name, and Jinja to put before the template. Gives the GGUF's pieces. */
export function convert(files, preamble) {
  const config = JSON.parse(files['config.json']);
  const tokenizer = JSON.parse(files['tokenizer.json']);
  const chat = JSON.parse(files['tokenizer_config.json']);
  const metadata = {
    ...describeModel(config),
    ...describeTokenizer(tokenizer, config),
    'tokenizer.chat_template': ['string', preamble + chat.chat_template],
  };
  const heads = { attn_q: config.num_attention_heads, attn_k: config.num_key_value_heads };

  const tensors = readSafetensors(files['model.safetensors']).map(
    ({ name: source, shape, data }) => {
      const [, layer, part] = /^model\.(?:layers\.(\d+)\.)?(.+)\.weight$/.exec(source);
      const kind = TENSOR_NAMES[part];
      const name = `${layer ? `blk.${layer}.` : ''}${kind}.weight`;
      if (heads[kind]) data = interleave(data, shape[0], heads[kind]);
      return { name, shape, data: widen(data) };
    },
  );
  return ggufChunks(metadata, tensors);
}

function describeModel(config) {
  return {
    'general.architecture': ['string', 'llama'],
    'llama.block_count': ['uint32', config.num_hidden_layers],
    'llama.context_length': ['uint32', config.max_position_embeddings],
    'llama.embedding_length': ['uint32', config.hidden_size],
    'llama.feed_forward_length': ['uint32', config.intermediate_size],
    'llama.attention.head_count': ['uint32', config.num_attention_heads],
    'llama.attention.head_count_kv': ['uint32', config.num_key_value_heads],
    'llama.attention.layer_norm_rms_epsilon': ['float32', config.rms_norm_eps],
    'llama.rope.freq_base': ['float32', config.rope_theta],
  };
}

function describeTokenizer({ model, added_tokens }, config) {
  const tokens = [];
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  const control = new Set(added_tokens.map(({ id }) => id));
  const types = tokens.map((_, id) => (control.has(id) ? CONTROL_TOKEN : PLAIN_TOKEN));
  return {
    'tokenizer.ggml.model': ['string', 'gpt2'],
    'tokenizer.ggml.pre': ['string', 'smollm'],
    'tokenizer.ggml.tokens': ['string', tokens],
    'tokenizer.ggml.token_type': ['int32', types],
    'tokenizer.ggml.merges': ['string', model.merges],
    'tokenizer.ggml.bos_token_id': ['uint32', config.bos_token_id],
    'tokenizer.ggml.eos_token_id': ['uint32', config.eos_token_id],
    'tokenizer.ggml.add_bos_token': ['boolean', false],
  };
}

function readSafetensors(bytes) {
  const start = 8 + Number(bytes.readBigUInt64LE());
  const index = JSON.parse(bytes.subarray(8, start));
  delete index.__metadata__;
  return Object.entries(index).map(([name, { shape, data_offsets }]) => ({
    name,
    shape,
    data: bytes.subarray(...data_offsets.map((offset) => start + offset)),
  }));
}

/** A bfloat16 is the upper half of a float32, which conda-forge's build runs three times as fast. */
function widen(data) {
  const wide = Buffer.alloc(data.length * 2);
  for (let at = 0; at < data.length; at += 2) wide.writeUInt16LE(data.readUInt16LE(at), at * 2 + 2);
  return wide;
}

/** Transformers rotates the two halves of a head against each other, and llama.cpp its neighbours. */
function interleave(data, rows, heads) {
  const [width, perHead] = [data.length / rows, rows / heads];
  return Buffer.concat(
    Array.from({ length: rows }, (_, row) => {
      const inHead = row % perHead;
      const from = row - inHead + (inHead % 2) * (perHead / 2) + Math.floor(inHead / 2);
      return data.subarray(from * width, (from + 1) * width);
    }),
  );
}
