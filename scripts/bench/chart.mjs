import { figure } from './measure.mjs';

const PANELS = ['One call', 'A step in a run of 200', 'Register 1,000 tools', 'Cold start'];
const [WIDTH, HEIGHT, LABELS, BARS] = [420, 170, 100, 230];

/** Each peer once, at its best. */
function bestOfEach(values) {
  const best = new Map();
  for (const [contender, value] of Object.entries(values)) {
    const name = contender.replace(/ \(.*/, '');
    if (value !== null) best.set(name, Math.min(value, best.get(name) ?? Infinity));
  }
  return [...best].sort(([, a], [, b]) => a - b);
}

function panel({ title, unit, values }, index) {
  const entries = bestOfEach(values);
  const longest = entries.at(-1)[1];
  const rows = entries.map(([name, value], row) => {
    const [y, length] = [30 + row * 21, Math.max(1.5, (BARS * value) / longest)];
    const kind = { Toolwright: 'ours', Floor: 'floor' }[name] ?? 'peer';
    return `<g class="${kind}"><text x="${LABELS - 8}" y="${y + 12}" text-anchor="end">${name}</text><rect x="${LABELS}" y="${y}" width="${length.toFixed(1)}" height="15" rx="2"/><text x="${(LABELS + length + 6).toFixed(1)}" y="${y + 12}">${figure(value)} ${unit}</text></g>`;
  });
  const origin = `${16 + (index % 2) * WIDTH} ${12 + Math.floor(index / 2) * HEIGHT}`;
  return `<g transform="translate(${origin})"><text class="title" y="16">${title}</text>\n${rows.join('\n')}</g>`;
}

/** An SVG of the side-by-side results. It has its own background, so it reads on any page. */
export function drawChart(results) {
  const panels = PANELS.map((title) => results.find((result) => result.title === title));
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${2 * WIDTH + 16}" height="${2 * HEIGHT + 32}" role="img" aria-label="CPU time of Toolwright and its peers">
<style>text{font:12px system-ui,sans-serif;fill:#3a4150}.title{font-size:14px;font-weight:600}.peer rect{fill:#9aa4b8}.floor rect{fill:#d5dae3}.ours rect{fill:#2f62d9}.ours text{font-weight:600;fill:#2f62d9}</style>
<rect width="100%" height="100%" rx="8" fill="#fbfcfe"/>
${panels.map(panel).join('\n')}
<text x="16" y="${2 * HEIGHT + 20}">CPU time; shorter is better. Each peer is at its best. The floor is the same work written by hand.</text>
</svg>
`;
}
