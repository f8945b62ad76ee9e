// Embeds each list of texts that its parent sends. ONNX Runtime does not work in Jest's sandbox.
import { pipeline } from '@huggingface/transformers';

const loading = pipeline('feature-extraction', process.argv[2], {
  session_options: { intraOpNumThreads: 1 },
});

process.on('message', async (texts) => {
  const model = await loading;
  process.send((await model(texts, { pooling: 'mean', normalize: true })).tolist());
});
