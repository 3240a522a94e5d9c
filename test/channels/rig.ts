import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import type { Clock } from '../../src/domain/time.js';
import type { Cleanup } from '../../src/runtime/cleanup.js';
import { announceProposals } from '../../src/services/channels/notices.js';
import type { Agent } from '../support/agent.js';
import type { App } from '../support/app.js';
import { makeCertificate } from '../support/certificate.js';
import type { Json } from '../support/meta.js';
import { scratchDirectory } from '../support/servers.js';

// Neither ships types.
const require = createRequire(import.meta.url);
const [{ SMTPServer }, { simpleParser }] = [require('smtp-server'), require('mailparser')];

export const SIGNING_SECRET = 'a-signing-secret-for-tests';

export const sandboxUrlOf = (app: App): string => app.ready.sandbox?.url ?? '';

export async function receivedBy(app: App, service: string, secret: string): Promise<Json[]> {
  const all = (await (await fetch(`${sandboxUrlOf(app)}/${service}/messages`)).json()) as Json[];
  return all.filter(({ path }) => path.endsWith(secret)).map(({ body }) => body);
}

const ADDRESSES = {
  slack: 'https://hooks.slack.com/services/T0/B0',
  discord: 'https://discord.com/api/webhooks/1',
};

/** A web hook channel with a secret of its own. `received` leaves out the connection message. */
export async function addChannel(app: App, kind: 'slack' | 'discord', input: object = {}, agent: Agent = app.agent) {
  const secret = randomUUID();
  const created = { operation: 'create', name: 'Team', kind, webhookUrl: `${ADDRESSES[kind]}/${secret}`, ...input };
  const { channelId } = await agent.call('channels_manage', created);
  const received = async () => (await receivedBy(app, kind, secret)).slice(1);
  return {
    channelId: channelId as string,
    secret,
    received,
    titles: async () =>
      (await received()).map((body) => (body.text ?? body.embeds[0].title).replace(/^\S*Sandbox\S* /, '')),
    listed: async (reader = agent): Promise<Json> =>
      (await reader.call('channels_manage')).channels.find((one: Json) => one.channelId === channelId),
  };
}

/** Does what the worker's upkeep does every second, and waits for the messages to go out. */
export async function announce(app: App): Promise<void> {
  await app.clock.idle();
  await announceProposals(app.deps);
  await app.clock.idle();
}

/** A request as Slack signs it. `send` can be called again, to replay it. */
export function fromSlack(
  app: { clock: Clock; deps: { publicUrl: string } },
  form: Record<string, string>,
  { ageSeconds = 0, secret = SIGNING_SECRET } = {},
) {
  const body = new URLSearchParams(form).toString();
  const timestamp = String(Math.floor(Number(app.clock.now()) / 1000) - ageSeconds);
  const headers = {
    'content-type': 'application/x-www-form-urlencoded',
    'x-slack-request-timestamp': timestamp,
    'x-slack-signature': `v0=${createHmac('sha256', secret).update(`v0:${timestamp}:${body}`).digest('hex')}`,
  };
  return {
    body,
    send: (changed: RequestInit = {}) =>
      fetch(`${app.deps.publicUrl}/hooks/slack`, { method: 'POST', headers, body, ...changed }),
  };
}

/** A real SMTP server on loopback. `refusals` holds the codes with which it answers the next messages. */
export async function startMailServer(cleanup: Cleanup, tls: 'starttls' | 'implicit' | 'none' = 'starttls') {
  const paths = await makeCertificate(await scratchDirectory(cleanup));
  const [key, cert] = [readFileSync(paths.key), readFileSync(paths.cert, 'utf8')];
  /** For each sign-in, whether it came over TLS. */
  const signIns: boolean[] = [];
  const mails: { recipients: string[]; parsed: Json }[] = [];
  const refusals: number[] = [];
  const refusal = (responseCode: number, text: string) => Object.assign(new Error(text), { responseCode });
  const server = new SMTPServer({
    ...{ key, cert, secure: tls === 'implicit' },
    disabledCommands: tls === 'none' ? ['STARTTLS'] : [],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth({ username, password }: Json, { secure }: Json, done: Json) {
      signIns.push(secure);
      return password === 'p@ss' ? done(null, { user: username }) : done(refusal(535, 'No'));
    },
    onRcptTo: ({ address }: Json, _session: Json, done: Json) =>
      done(address.startsWith('nobody') ? refusal(550, `${address} is unknown`) : undefined),
    async onData(stream: Json, { envelope }: Json, done: Json) {
      const [parsed, code] = [await simpleParser(stream), refusals.shift()];
      if (!code) mails.push({ recipients: envelope.rcptTo.map(({ address }: Json) => address), parsed });
      done(code && refusal(code, 'Not now'));
    },
  });
  // A client that distrusts the certificate hangs up.
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanup.add(() => new Promise<void>((resolve) => server.close(resolve)));
  const { port } = server.server.address() as AddressInfo;
  const env = {
    COUNTERSIGN_SMTP_URL: `${tls === 'implicit' ? 'smtps' : 'smtp'}://mailer:p%40ss@127.0.0.1:${port}?tls.ca=${encodeURIComponent(cert)}`,
    COUNTERSIGN_SMTP_FROM: 'Countersign <countersign@example.com>',
  };
  return { mails, refusals, signIns, env };
}
