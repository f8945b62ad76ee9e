import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ToolDetail, ToolList } from '../../src/reports';
import { hasWords } from '../../src/wording';
import { Icon } from '../parts/icon';
import { Empty, Loaded } from '../parts/notices';
import { Sidebar } from '../parts/sidebar';
import { excerpt } from '../parts/text';
import { moveTo, type ScreenProps } from '../place';
import { useAnswer } from '../server';
import { CallPanel } from './call-panel';
import { Findings } from './findings';
import { Prompts, Returns, Schemas } from './tool-facts';

export function ToolsScreen({ session, place, revision }: ScreenProps) {
  const list = useAnswer('tools', session.module ? { revision } : undefined);
  const name = place.tool ?? list.value?.tools[0]?.name;
  const detail = useAnswer('tool', name === undefined ? undefined : { name, revision });
  const [calls, setCalls] = useState(0);
  const onCalled = () => setCalls((last) => last + 1);
  const page = useRef<HTMLElement>(null);
  useLayoutEffect(() => void page.current?.scrollTo(0, 0), [detail.value?.name]);
  if (!session.module) {
    return (
      <Empty title="No tools are loaded">
        Name a module to see and call its tools: <code>toolwright inspect tools.ts</code>
      </Empty>
    );
  }
  return (
    <Loaded answer={list}>
      {({ tools, findings }) => (
        <>
          <Sidebar
            noun="tool"
            items={tools}
            chosen={name}
            nameOf={(tool) => tool.name}
            mentions={mentions}
            onChoose={(tool, move) => moveTo({ tool }, move)}
          >
            {(tool) => <ToolRow tool={tool} />}
          </Sidebar>
          <main class="page" ref={page}>
            <Loaded answer={detail}>
              {(tool) => (
                <ToolPage tool={tool} general={findings} calls={calls} onCalled={onCalled} />
              )}
            </Loaded>
          </main>
        </>
      )}
    </Loaded>
  );
}

const mentions = ({ name, description, tags }: ToolList['tools'][number], query: string) =>
  hasWords([name, description, ...tags].join(' '), query);

function ToolRow({ tool }: { tool: ToolList['tools'][number] }) {
  return (
    <>
      <span class="line">
        <span class="name clip">{tool.name}</span>
        {tool.guards.includes('RequireApproval') && (
          <span class="muted" role="img" aria-label="May need approval" title="May need approval">
            <Icon name="lock" />
          </span>
        )}
        {tool.severity && (
          <span
            class="dot"
            role="img"
            data-severity={tool.severity}
            aria-label={`Portability ${tool.severity}`}
            title={`Portability ${tool.severity}`}
          />
        )}
      </span>
      <span class="muted clip">{excerpt(tool.description)}</span>
    </>
  );
}

interface PageProps {
  tool: ToolDetail;
  general: ToolList['findings'];
  /** How many calls this page has made, of any tool. */
  calls: number;
  onCalled(): void;
}

function ToolPage({ tool, general, calls, onCalled }: PageProps) {
  const chips = [
    tool.version && `v${tool.version}`,
    tool.idempotent && 'idempotent',
    tool.deferred && 'deferred',
    tool.external && '@External',
    tool.endsRun && '@EndsRun',
    ...tool.guards.map((guard) => `@${guard}`),
    ...tool.tags.map((tag) => `#${tag}`),
  ];
  return (
    <>
      <header class="heading">
        <div class="line wrap">
          <h1 class="name">{tool.name}</h1>
          {chips.map((chip) => chip && <span class="chip">{chip}</span>)}
        </div>
        <p class="description">{tool.description}</p>
      </header>
      <div class="columns">
        <div class="stack">
          <CallPanel key={tool.name} tool={tool} onCalled={onCalled} />
          <Prompts key={`prompts ${tool.name}`} name={tool.name} calls={calls} />
        </div>
        <div class="stack">
          <Schemas schemas={tool.schemas} />
          {tool.returns && <Returns schema={tool.returns} />}
          <Findings
            title="Portability"
            findings={tool.findings}
            ifNone="Every provider takes this tool as it is."
          />
          <Findings title="A request with all the tools" findings={general} />
        </div>
      </div>
    </>
  );
}
