import type { ToolRegistry } from 'toolwright';
import type { Model } from 'toolwright/agent';

/**
 * Steers a model that can neither choose a tool nor copy an id. It must search, read one of the
 * sections that were found, and then answer.
 */
export function guide(model: Model, tools: ToolRegistry) {
  let ids: string[] = [];
  tools.events.on('result', ({ meta, origin }) => {
    if (meta.toolName !== 'search_handbook' || !Array.isArray(origin)) return;
    ids = (origin as { id: string }[]).map(({ id }) => id);
  });

  const reader: Model = {
    ...model,
    generate(request) {
      const offered = request.tools.map((tool) => {
        const properties = { ...tool.parameters.properties, id: { enum: ids } };
        const isReader = tool.name === 'read_section';
        return isReader ? { ...tool, parameters: { ...tool.parameters, properties } } : tool;
      });
      return model.generate({ ...request, tools: offered });
    },
  };

  return ({ number }: { number: number }) => {
    if (number === 1) return { toolChoice: { name: 'search_handbook' } };
    if (number === 2 && ids.length > 0)
      return { toolChoice: { name: 'read_section' }, model: reader };
    return { toolChoice: 'none' as const };
  };
}
