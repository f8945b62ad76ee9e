import { useState } from 'preact/hooks';
import type { Finding, ToolDetail } from '../../src/reports';
import { Choices } from '../parts/choices';
import { Text } from '../parts/text';

export function Schemas({ schemas }: Pick<ToolDetail, 'schemas'>) {
  const [format, setFormat] = useState('openai-chat');
  const [isStrict, setStrict] = useState(false);
  const json = JSON.stringify(schemas[format]?.[isStrict ? 'strict' : 'loose']);
  return (
    <section class="card schema" aria-label="Schema">
      <header>
        <h2>Schema</h2>
        <span class="muted">{json.length.toLocaleString('en-US')} characters</span>
        <label class="check end">
          <input type="checkbox" checked={isStrict} onChange={() => setStrict(!isStrict)} />
          Strict mode
        </label>
      </header>
      <Choices
        label="Provider"
        options={Object.keys(schemas)}
        value={format}
        onChange={setFormat}
      />
      <div class="scroll" tabIndex={0} role="group" aria-label="The schema as JSON">
        <Text text={json} />
      </div>
    </section>
  );
}

export function Findings({ findings }: { findings: Finding[] }) {
  return (
    <section class="card" aria-label="Portability">
      <header>
        <h2>Portability</h2>
      </header>
      {findings.length === 0 && <p class="muted">Every provider takes this tool as it is.</p>}
      {findings.map(({ severity, code, path, formats, message, fix }) => (
        <div class="finding">
          <div class="line wrap">
            <span class="badge" data-state={severity === 'error' ? 'failed' : 'pending'}>
              {severity}
            </span>
            <code>{`${code} ${path}`}</code>
          </div>
          <p class="aside">{formats.join(' · ')}</p>
          <p>{message}</p>
          <p class="muted">Fix: {fix}</p>
        </div>
      ))}
    </section>
  );
}

export function Prompts({ prompts }: Pick<ToolDetail, 'prompts'>) {
  const writes = prompts.some(({ position }) => position);
  return (
    <section class="card" aria-label="Prompt positions">
      <header>
        <h2>Prompt positions</h2>
      </header>
      {!writes && <p class="muted">This tool adds nothing to the prompt.</p>}
      {writes &&
        prompts.map(({ family, position, text }) => (
          <div class="finding">
            <div class="line wrap">
              <span class="chip">{family}</span>
              {position ? <code>{position}</code> : <span class="muted">silent</span>}
              {position && !text && <span class="aside end">no text as a run begins</span>}
            </div>
            {text && <Text text={text} exact />}
          </div>
        ))}
    </section>
  );
}
