import type { Candidate, GenerateContentResponse, Part } from '@google/genai' with {
  'resolution-mode': 'import',
};
import type { Usage } from '../../../core/src';
import type { Attempt } from '../shared/adapter';
import { webSources } from '../shared/sources';

export type Chunk = Pick<
  GenerateContentResponse,
  'candidates' | 'promptFeedback' | 'usageMetadata'
>;

export const spokenText = ({ text = '', thought }: Part) => (thought ? '' : text);

/** Joins a reply's chunks, and passes on its text and its searches as they come. */
export async function collect(
  chunks: AsyncIterable<Chunk> | Chunk[],
  { onText, onSearch, noteUsage }: Attempt,
) {
  const reply: Omit<Chunk, 'candidates'> & { parts: Part[]; candidate: Candidate } = {
    parts: [],
    candidate: {},
  };
  const pages: ReturnType<typeof pagesOf> = [];
  const queries = new Set<string>();
  for await (const { candidates, promptFeedback, usageMetadata } of chunks) {
    const candidate = candidates?.find(({ index }) => !index) ?? {};
    if (candidate.finishReason) reply.candidate = candidate;
    reply.promptFeedback = promptFeedback ?? reply.promptFeedback;
    reply.usageMetadata = usageMetadata ?? reply.usageMetadata;
    noteUsage(usageOf(reply));
    pages.push(...pagesOf(candidate));
    for (const query of queriesOf(candidate)) {
      if (!queries.has(query)) onSearch?.(query);
      queries.add(query);
    }
    for (const part of candidate.content?.parts ?? []) {
      reply.parts.push(part);
      if (spokenText(part)) onText?.(spokenText(part));
    }
  }
  return { ...reply, sources: webSources(pages) };
}

export function usageOf({ usageMetadata: counts }: Chunk): Usage | undefined {
  return (
    counts && {
      inputTokens: (counts.promptTokenCount ?? 0) + (counts.toolUsePromptTokenCount ?? 0),
      outputTokens: (counts.candidatesTokenCount ?? 0) + (counts.thoughtsTokenCount ?? 0),
      cachedInputTokens: counts.cachedContentTokenCount ?? 0,
    }
  );
}

function queriesOf({ content, groundingMetadata }: Candidate): string[] {
  const called = (content?.parts ?? []).flatMap(({ toolCall }) =>
    toolCall?.toolType?.startsWith('GOOGLE_SEARCH') ? toolCall.args?.queries : [],
  );
  return [...called, ...(groundingMetadata?.webSearchQueries ?? [])].filter(
    (query): query is string => typeof query === 'string' && query !== '',
  );
}

function pagesOf({ groundingMetadata, urlContextMetadata }: Candidate) {
  const grounds = (groundingMetadata?.groundingChunks ?? []).flatMap(
    ({ web, maps, retrievedContext }) => web ?? maps ?? retrievedContext ?? [],
  );
  const fetched = (urlContextMetadata?.urlMetadata ?? []).filter(({ urlRetrievalStatus }) =>
    urlRetrievalStatus?.endsWith('SUCCESS'),
  );
  return [
    ...grounds.map(({ uri, title }) => ({ url: uri, title })),
    ...fetched.map(({ retrievedUrl }) => ({ url: retrievedUrl })),
  ];
}
