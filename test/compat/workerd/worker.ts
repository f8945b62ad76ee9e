import { everything } from './everything';
import { smallJob } from './small';

// A newer workerd lets code be generated now, and forbids it once the worker has started.
const atStart = smallJob();

function canGenerateCode() {
  try {
    return Boolean(new Function(''));
  } catch {
    return false;
  }
}

export default {
  async fetch(request: Request) {
    const report = await everything(await request.text());
    const runtime = { generatesCode: canGenerateCode(), hasNode: 'Buffer' in globalThis };
    return Response.json({ ...report, atStart: await atStart, runtime });
  },
};
