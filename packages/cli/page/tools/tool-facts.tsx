import { useState } from 'preact/hooks';
import type { ToolDetail } from '../../src/reports';
import { Attachments } from '../parts/attachments';
import { Choices } from '../parts/choices';
import { Text } from '../parts/text';
import { PAGE_ID, useAnswer } from '../server';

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

export function Returns({ schema }: { schema: object }) {
  return (
    <section class="card" aria-label="Returns">
      <header>
        <h2>Returns</h2>
      </header>
      <div class="scroll" tabIndex={0} role="group" aria-label="The result's schema as JSON">
        <Text text={JSON.stringify(schema)} />
      </div>
    </section>
  );
}

export function Prompts({ name, calls }: { name: string; calls: number }) {
  const { value: prompts } = useAnswer('prompts', { name, pageId: PAGE_ID, calls });
  const written = prompts?.some(({ position }) => position) ? prompts : [];
  return (
    <section class="card" aria-label="Prompt positions">
      <header>
        <h2>Prompt positions</h2>
        {written.length > 0 && (
          <span class="muted end">
            {calls > 0 ? 'after the calls made on this page' : 'as a run begins'}
          </span>
        )}
      </header>
      {prompts && written.length === 0 && (
        <p class="muted">This tool adds nothing to the prompt.</p>
      )}
      {written.map(({ family, position, text, attachments, error }) => (
        <div class="finding">
          <div class="line wrap">
            <span class="chip">{family}</span>
            {position ? <code>{position}</code> : <span class="muted">silent</span>}
            {position && !text && !error && attachments.length === 0 && (
              <span class="aside end">no text</span>
            )}
          </div>
          {error && <p class="issue">{error}</p>}
          {text && <Text text={text} exact />}
          <Attachments parts={attachments} />
        </div>
      ))}
    </section>
  );
}
