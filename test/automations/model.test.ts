import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { present } from '../../src/domain/collections.js';
import { DAY } from '../../src/domain/time.js';
import { startApp, testCleanup } from '../support/app.js';
import { serveOnLoopback } from '../support/loopback.js';
import type { Json } from '../support/meta.js';
import { define, run } from './rig.js';

const KEY = 'a-key-for-tests';
const CAP = 60_000;

const calling = (...calls: [name: string, input: object][]) => ({
  content: null,
  tool_calls: calls.map(([name, input], index) => ({
    id: `call_${index}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  })),
});

/** A chat completions endpoint that answers from a script, and then repeats its last line. */
async function startEndpoint() {
  const endpoint = { url: '', requests: [] as Json[], script: [] as Json[], tokens: 1000 };
  endpoint.url = await serveOnLoopback(async (request, response) => {
    endpoint.requests.push({
      path: request.url,
      authorization: request.headers.authorization,
      ...((await json(request)) as object),
    });
    const { status = 200, ...message } = endpoint.script.length > 1 ? endpoint.script.shift() : endpoint.script[0];
    const choice = {
      index: 0,
      message: { role: 'assistant', ...message },
      finish_reason: message.tool_calls ? 'tool_calls' : 'stop',
    };
    const body =
      status === 200
        ? { object: 'chat.completion', choices: [choice], usage: { total_tokens: endpoint.tokens } }
        : message;
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }, testCleanup());
  return endpoint;
}

test('the model step reads within its automation, cannot write, and is counted and capped', async () => {
  const endpoint = await startEndpoint();
  const env = {
    COUNTERSIGN_MODEL_URL: `${endpoint.url}/v1`,
    COUNTERSIGN_MODEL: 'local',
    COUNTERSIGN_MODEL_KEY: KEY,
    COUNTERSIGN_MODEL_DAILY_TOKENS: String(CAP),
  };
  const app = await startApp({ sandbox: { metaAccounts: 2 }, env });
  const { agent, account } = app;
  const hidden = present(app.accounts[1], 'second account');
  const rule = await define(agent, {
    accountIds: [account.id],
    sources: [{ type: 'ad_metrics', level: 'account' }],
    steps: [{ type: 'model', prompt: 'Explain the week.' }, { type: 'message' }],
  });
  const usage = async () => (await agent.call('workflows_list')).model;
  await agent.call('workflows_preview', {
    operation: 'workflow',
    ...{ automationId: rule.automationId, definition: rule.definition },
  });
  expect(endpoint.requests).toEqual([]);

  const pause = { ...(await app.campaign('Guides')), reason: 'Because' };
  endpoint.script = [
    calling(
      ['accounts_list', {}],
      ['campaigns_structure', { accountId: hidden.id }],
      ['campaigns_pause', pause],
      ['findings_review', { limit: 'all' }],
    ),
    { content: 'A steady week.' },
  ];
  const done = await run(agent, rule);
  expect(done.steps).toMatchObject([
    { answer: 'A steady week.', tokens: 2000 },
    { message: { text: ['Written by a model: A steady week.'] } },
  ]);
  const [first, second] = endpoint.requests;
  expect(first).toMatchObject({ path: '/v1/chat/completions', authorization: `Bearer ${KEY}`, model: 'local' });
  const readOnly = (await agent.client.listTools()).tools
    .filter(({ annotations }) => annotations?.readOnlyHint)
    .map(({ name }) => name);
  expect(readOnly).toEqual(expect.arrayContaining(first.tools.map((tool: Json) => tool.function.name)));
  expect(second.messages.slice(-4).map(({ content }: Json) => content)).toEqual(
    [account.name, 'account_not_accessible', 'unknown_tool', 'invalid_arguments: input.limit'].map((said) =>
      expect.stringContaining(said),
    ),
  );
  expect(JSON.stringify(endpoint.requests)).not.toContain(hidden.name);
  expect((await agent.call('jobs_status', { kind: 'action' })).jobs).toEqual([]);
  expect(await usage()).toMatchObject({ requestsToday: 2, tokensToday: 2000, dailyTokens: CAP });

  endpoint.script = [{ status: 401, error: { message: `Incorrect API key: ${KEY}` } }];
  const refused = await run(agent, rule);
  expect(refused).toMatchObject({ status: 'partial', steps: [{ status: 'failed' }, { status: 'done' }] });
  expect(JSON.stringify(refused)).not.toContain(KEY);

  endpoint.script = [calling(['accounts_list', {}])];
  endpoint.requests.length = 0;
  expect((await run(agent, rule)).steps[0].detail).toBe('The model gave no answer.');
  expect(endpoint.requests.map(({ tool_choice }) => tool_choice)).toEqual([...Array(5).fill('auto'), 'none']);

  endpoint.tokens = 24_000;
  expect((await run(agent, rule)).steps[0].detail).toContain(`cap of ${CAP} tokens a day`);
  expect((await usage()).tokensToday).toBe(56_000);
  app.clock.advanceWithoutTimers(DAY);
  expect((await usage()).tokensToday).toBe(0);
});
