import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { isUnderWay } from '../../src/domain/changes/status.js';
import type { ProposalSummary } from '../../src/mcp/proposal-summary.js';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { callTool, connectAgent, postToHook } from '../../src/runtime/demo/outside-client.js';
import type { Json } from './meta.js';

export interface Hook {
  url: string;
  secret: string;
}

/** Where a change is aimed. */
export interface Target {
  accountId: string;
  entityType: 'campaign' | 'ad_group' | 'ad';
  entityId: string;
}

/** The official MCP client, with the calls that most tests make. */
export class Agent {
  private constructor(
    readonly client: Client,
    private readonly mcpUrl: string,
    private readonly token: string,
  ) {}

  static async connect(mcpUrl: string, token: string, cleanup: Cleanup): Promise<Agent> {
    const client = await connectAgent(mcpUrl, token);
    cleanup.add(() => client.close());
    return new Agent(client, mcpUrl, token);
  }

  /** Throws `code: message` when the result is an error. */
  call = (name: string, input: object = {}): Promise<Json> => callTool(this.client, name, input);

  propose = (name: string, input: object): Promise<ProposalSummary> => this.call(name, { reason: 'A test', ...input });

  shiftBudget = (target: Target, percent: number) =>
    this.propose('campaigns_change_budget', {
      ...target,
      direction: percent > 0 ? 'increase' : 'decrease',
      unit: 'percent',
      value: Math.abs(percent),
    });

  status = ({ actionId }: { actionId: string }, waitSeconds?: number): Promise<ProposalSummary> =>
    this.call('jobs_status', { kind: 'action', id: actionId, waitSeconds });

  async until(
    proposal: { actionId: string },
    isReached: (now: ProposalSummary) => boolean,
    patienceMs = 60_000,
  ): Promise<ProposalSummary> {
    const giveUpAt = performance.now() + patienceMs;
    for (let pauseMs = 20; ; pauseMs = Math.min(200, pauseMs * 1.3)) {
      const now = await this.status(proposal);
      if (isReached(now)) return now;
      if (performance.now() > giveUpAt) throw new Error(`Still ${now.status}: ${JSON.stringify(now.reasons)}`);
      await sleep(pauseMs);
    }
  }

  finished = async (proposal: { actionId: string }): Promise<ProposalSummary> => {
    let now = await this.status(proposal);
    for (let waits = 0; isUnderWay(now.status); waits++) {
      if (waits === 4) throw new Error(`Still ${now.status}: ${JSON.stringify(now.reasons)}`);
      now = await this.status(proposal, 20);
    }
    return now;
  };

  waitingFor = (proposal: { actionId: string }, code: string) =>
    this.until(proposal, ({ reasons }) => reasons.some((reason) => reason.code === code));

  /** Without the client, for tests of HTTP statuses and of arguments that it would not send. */
  async raw(name: string, args: unknown, headers: Record<string, string> = {}) {
    return this.post(
      JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } }),
      headers,
    );
  }

  async post(body: string, headers: Record<string, string> = {}) {
    const standard = {
      authorization: `Bearer ${this.token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    };
    const reply = await fetch(this.mcpUrl, { method: 'POST', headers: { ...standard, ...headers }, body });
    const json: Json = await reply.json();
    return { status: reply.status, headers: reply.headers, body: json, ...json.result?.structuredContent };
  }
}

export async function decideByHook(
  hook: Hook,
  { actionId, planHash }: { actionId: string; planHash: string },
  extra: object = {},
) {
  const reply = await postToHook(hook, { actionId, planHash, decision: 'approve', ...extra });
  return { status: reply.status, body: (await reply.json()) as Json };
}
