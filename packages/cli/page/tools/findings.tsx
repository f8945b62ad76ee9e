import type { Finding } from '../../src/reports';
import { count } from '../../src/wording';

/** A larger group shows only its first, until it is opened. */
const MAX_OPEN = 3;

export function Findings(props: { title: string; findings: Finding[]; ifNone?: string }) {
  const { title, findings, ifNone } = props;
  if (findings.length === 0 && !ifNone) return null;
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
      </header>
      {findings.length === 0 && <p class="muted">{ifNone}</p>}
      {groupsOf(findings).map((group) => (
        <Group findings={group} />
      ))}
    </section>
  );
}

/** Those of one kind, which one fix mends. */
function groupsOf(findings: Finding[]): Finding[][] {
  const groups = new Map<string, Finding[]>();
  for (const finding of findings) {
    const key = `${finding.code} ${finding.fix}`;
    groups.set(key, [...(groups.get(key) ?? []), finding]);
  }
  return [...groups.values()];
}

function Group({ findings }: { findings: Finding[] }) {
  const { severity, code, fix } = findings[0] as Finding;
  const formats = new Set(findings.flatMap((one) => one.formats));
  const places = findings.map((one) => (
    <div class="place">
      {one.path && <code>{one.path}</code>}
      <p>{one.message}</p>
      {one.formats.length < formats.size && <p class="aside">{one.formats.join(' · ')}</p>}
    </div>
  ));
  return (
    <div class="finding">
      <div class="line wrap">
        <span class="badge" data-state={severity === 'error' ? 'failed' : 'pending'}>
          {severity}
        </span>
        <code>{code}</code>
        <span class="aside end">{[...formats].join(' · ')}</span>
      </div>
      {findings.length > MAX_OPEN ? (
        <>
          {places[0]}
          <details>
            <summary>{count(findings.length - 1, 'more finding')} of this kind</summary>
            <div class="scroll">{places.slice(1)}</div>
          </details>
        </>
      ) : (
        places
      )}
      <p class="muted">Fix: {fix}</p>
    </div>
  );
}
