import type { ContentBlock, ContentBlockParam } from '@anthropic-ai/sdk/resources/messages';
import type { WebSource } from '../../../core/src';
import { webSources } from '../shared/sources';

export function queryOf(block: ContentBlock): string | undefined {
  if (block.type !== 'server_tool_use' || block.name !== 'web_search') return undefined;
  const { query } = Object(block.input) as { query?: unknown };
  return typeof query === 'string' ? query : undefined;
}

/** The pages in a result of the server's search or fetch. A failed one holds none. */
export function pagesOf(block: ContentBlock | ContentBlockParam): WebSource[] {
  if (block.type === 'web_search_tool_result') {
    return Array.isArray(block.content) ? block.content : [];
  }
  if (block.type !== 'web_fetch_tool_result' || !('url' in block.content)) return [];
  return [{ url: block.content.url, title: block.content.content?.title ?? '' }];
}

export function sourcesOf(content: ContentBlock[]): WebSource[] | undefined {
  const cited = content.flatMap((block) => (block.type === 'text' && block.citations) || []);
  return webSources([...cited.filter((one) => 'url' in one), ...content.flatMap(pagesOf)]);
}
