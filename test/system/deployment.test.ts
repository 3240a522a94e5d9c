import { expect, test } from 'vitest';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { freePort } from '../../src/runtime/ports.js';
import { Agent, decideByHook } from '../support/agent.js';
import { testCleanup } from '../support/app.js';
import { launchCli, launchServer, runCli } from '../support/cli.js';
import { startBalancer, startTemporalGateway } from '../support/gateways.js';
import { type Json, MetaSide } from '../support/meta.js';
import { scratchDirectory } from '../support/servers.js';
import { Visitor } from '../support/visitor.js';
import { onGivenServers } from './given-servers.js';

async function emptyInstallation(cleanup: Cleanup) {
  const [dataDir, sandbox] = await Promise.all([
    scratchDirectory(cleanup),
    launchServer(['sandbox', '--meta-accounts=1', '--google-accounts=0', '--result-days=15'], cleanup),
  ]);
  const env = await onGivenServers(dataDir, cleanup);
  return { env, dataDir, meta: new MetaSide(sandbox.ready.url), sandboxOption: `--sandbox-url=${sandbox.ready.url}` };
}

async function cutterAt(mcpUrl: string, key: string, meta: MetaSide, cleanup: Cleanup) {
  const agent = await Agent.connect(mcpUrl, key, cleanup);
  const [account] = (await agent.call('accounts_list')).accounts;
  const entityId = await meta.idOf(account.externalId, 'campaigns', 'Retargeting');
  return {
    agent,
    entityId,
    cut: () => agent.shiftBudget({ accountId: account.id, entityType: 'campaign', entityId }, -10),
  };
}

test('two APIs and two workers start at once behind a proxy, report their health, and stop without losing a write', async () => {
  const cleanup = testCleanup();
  const { env: shared, meta, sandboxOption } = await emptyInstallation(cleanup);
  const [portA, portB, ...monitors] = await Promise.all([freePort(), freePort(), freePort(), freePort(), freePort()]);
  const ports = [portA, portB];
  const url = await startBalancer(ports, cleanup);
  const env = (monitor?: number) => ({
    ...shared,
    COUNTERSIGN_URL: url,
    COUNTERSIGN_TRUSTED_PROXIES: '1',
    COUNTERSIGN_LOG_LEVEL: 'info',
    COUNTERSIGN_SHUTDOWN_SECONDS: '60',
    COUNTERSIGN_MONITOR_PORT: String(monitor ?? ''),
  });
  const [apiA, apiB, ...workers] = await Promise.all([
    launchServer(['api', `--port=${portA}`, sandboxOption], cleanup, { env: env(monitors[0]) }),
    launchServer(['api', `--port=${portB}`, sandboxOption], cleanup, { env: env() }),
    launchCli(['worker'], cleanup, { env: env(monitors[1]) }),
    launchCli(['worker'], cleanup, { env: env(monitors[2]) }),
  ]);
  const { workspaceKey, approvalHook } = apiA.ready.sandbox;
  expect(apiB.ready.sandbox).toMatchObject({ workspaceKey, approvalHook });
  const { agent, entityId, cut } = await cutterAt(`${url}/mcp`, workspaceKey, meta, cleanup);
  const first = await cut();
  expect(first.approvalUrl).toBe(`${url}/actions/${first.actionId}`);
  expect((await (await Visitor.signIn(apiB.ready.signInUrl)).open(first.approvalUrl)).html).toContain('Retargeting');

  const monitor = (index: number, path: string) => fetch(`http://127.0.0.1:${monitors[index]}${path}`);
  const probes = [fetch(`${url}/health`), fetch(`${url}/ready`), monitor(1, '/ready'), fetch(`${url}/metrics`)];
  expect((await Promise.all(probes)).map(({ status }) => status)).toEqual([200, 200, 200, 404]);
  const metricsOf = async (index: number) => (await monitor(index, '/metrics')).text();
  for (const _ of ports) await agent.status(first);
  const metrics = await metricsOf(0);
  expect(metrics).toContain('countersign_open_proposals{status="awaiting_approval"} 1\n');
  expect(metrics).toMatch(/countersign_http_request_seconds_count{method="POST",route="\/mcp",status="200"} [1-9]/);
  expect(metrics).toContain('countersign_tool_call_seconds_count{tool="jobs_status",outcome="ok"} 1\n');
  expect((await metricsOf(1)) + (await metricsOf(2))).toContain('{activity="continueSync",outcome="ok"}');

  const traced = await fetch(`${url}/sign-in?next=/secret-path`, { headers: { 'x-request-id': 'from-the-proxy' } });
  expect(traced.headers.get('x-request-id')).toBe('from-the-proxy');
  const logged = () => apiA.output.stderr + apiB.output.stderr;
  const lineOf = (id: string): Json =>
    JSON.parse(
      logged()
        .split('\n')
        .find((line) => line.includes(id)) ?? '{}',
    );
  await expect.poll(() => lineOf('from-the-proxy')).toMatchObject({ level: 'info', route: '/sign-in', status: 200 });
  expect(logged()).not.toMatch(/secret-path|token=|cs_key_/);

  // Both workers are told to stop while the write is on the wire, and one API while it reads for a proposal.
  await meta.inject({ kind: 'slow_reply', method: 'POST', path: entityId, delayMs: 2000 });
  await decideByHook(approvalHook, first);
  await expect.poll(() => meta.writes()).toHaveLength(1);
  expect(await Promise.all(workers.map(({ stop }) => stop()))).toEqual([0, 0]);
  expect((await agent.status(first)).status).toBe('landed');

  ports.pop();
  await meta.inject({ kind: 'slow_reply', path: entityId, delayMs: 2000 });
  const proposing = cut();
  await expect.poll(async () => (await meta.state()).faults).toEqual([]);
  ports[0] = portB;
  const [second, code] = await Promise.all([proposing, apiA.stop()]);
  expect([second.status, code]).toEqual(['awaiting_approval', 0]);
  await decideByHook(approvalHook, second);
  await launchCli(['worker'], cleanup, { env: env() });
  expect((await agent.finished(second)).status).toBe('landed');
  expect(await meta.writes()).toHaveLength(2);
}, 300_000);

test('Temporal is reached over TLS with an API key, and search attributes that someone else added are used', async () => {
  const cleanup = testCleanup();
  const { env: plain, dataDir, meta, sandboxOption } = await emptyInstallation(cleanup);
  const { cert, port } = await startTemporalGateway(plain.TEMPORAL_ADDRESS, dataDir, 'the-api-key', cleanup);
  const env = {
    ...plain,
    TEMPORAL_ADDRESS: `127.0.0.1:${port}`,
    TEMPORAL_API_KEY: 'the-api-key',
    TEMPORAL_TLS_SERVER_CA_CERT_PATH: cert,
    TEMPORAL_TLS_SERVER_NAME: 'localhost',
  };
  const { ready, output } = await launchServer(['start', '--port=0', sandboxOption], cleanup, { env });
  const { agent, cut } = await cutterAt(ready.mcpUrl, ready.sandbox.workspaceKey, meta, cleanup);
  const proposal = await cut();
  await decideByHook(ready.sandbox.approvalHook, proposal);
  expect((await agent.finished(proposal)).status).toBe('landed');
  expect(output.stderr).not.toContain('Search attributes');

  expect(await runCli(['doctor'], { env: { ...env, TEMPORAL_API_KEY: 'another' } })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/fault +Temporal: .*TEMPORAL_API_KEY/),
  });
}, 300_000);
