import { ToolRegistry } from 'toolwright';
import { callTool } from 'toolwright/testing';
import { runExample, temporaryFolder } from '../../test/support/run-example';
import { Shop } from './shop';
import { OrderTools } from './tools';

const MAIN = 'examples/support-desk/main.ts';
const folder = temporaryFolder({});
const refund = { orderId: 'A-1001', cents: 4900, cause: 'damaged' };

describe('the tools', () => {
  const shop = new Shop(`${folder}/tools`);
  const [find, pay] = new ToolRegistry().register(new OrderTools(shop)).list();
  const deps = { customerId: 'c-17' };

  it("do not show another customer's order", async () => {
    const result = await callTool(find, { orderId: 'A-2001' }, { deps });
    expect(result).toFailWith('execution_failed', 'no order A-2001');
  });

  it('refuse a negative refund before anyone is asked', async () => {
    expect(await callTool(pay, { ...refund, cents: -1 }, { deps })).toRejectArgument('cents');
  });

  it('pay only with approval, and never more than was paid', async () => {
    expect(await callTool(pay, refund, { deps })).toFailWith('approval_required');
    expect(await callTool(pay, refund, { deps, approved: true })).toSucceed();
    expect(await callTool(pay, refund, { deps, approved: true })).toFailWith('execution_failed');
    expect(shop.refunds()).toEqual([refund]);
  });
});

it('asks in one process, pays once in the next, and says that the model is scripted', async () => {
  expect(await runExample(MAIN)).toMatch(
    /scripted model.*Waiting for approval: refund_order.*new process: approve.*Answer: 4900 cents.*ledger: 1/s,
  );
});

it('pays nothing that is denied, even if it is approved afterwards', async () => {
  const data = `${folder}/denied`;
  const desk = (...args) => runExample(MAIN, ...args, '--data', data);
  expect(await desk('ask', 'Refund A-1002')).toContain('"cents":650');
  expect(await desk('deny', 'It was used.')).toContain('Answer: I am sorry');
  await expect(desk('approve')).rejects.toThrow('waits for approval');
  expect(new Shop(data).refunds()).toEqual([]);
}, 120_000);
