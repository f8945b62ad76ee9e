import assert from 'node:assert/strict';

/** 5 became 500, the nested objects are instances, the context came, and the hash stayed out. */
const PAID = '{"cents":500,"instances":true,"payer":{"name":"Ada"}}';

/** What every bundle's report is then compared with. */
export function checkUnbundled({ output, schemas, prompts, results }) {
  assert.equal(output, 'Paid.');
  assert.match(JSON.stringify(prompts), /Amounts are in euros\./);
  assert.match(results[0], /\/lines\/0\/quantity/);
  assert.equal(results[1], PAID);
  assert.match(JSON.stringify(schemas), /"quantity":\{[^}]*"minimum":1/);
}

export function checkSmall([booked, refused]) {
  assert.equal(booked, '{"day":"2027-01-31","nights":1}');
  assert.match(refused, /\/day: expected a value that must match format "date"/);
}

export function checkEverything(
  { job, small, chat, providers, api },
  unbundled,
  found = /^Searched for \{"q":"é"\}$/,
) {
  assert.deepEqual(job, unbundled);
  checkSmall(small);
  assert.match(chat.aiSdk, /"delta":"Hej, Åse\.".*\[DONE\]/s);
  assert.match(chat.agUi, /"delta":"Hej, Åse\.".*RUN_FINISHED/s);
  assert.equal(chat.stored, 4);
  assert.deepEqual(providers, [PAID, PAID, PAID]);
  assert.deepEqual(api.uploaded, [{ type: 'image', mediaType: 'image/png', data: 'AP+A' }]);
  assert.match(api.found, found);
}
