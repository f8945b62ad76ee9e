import { jsonSchema, zodSchema } from '../side-by-side/work.mjs';

/** Some peers validate plain JSON Schema as well as Zod, and are measured with each. */
export const schema =
  process.env.BENCH_SCHEMA === 'json' ? jsonSchema : zodSchema.bind(null, (await import('zod')).z);
