import { type Command, Option } from 'commander';
import { present } from '../../domain/collections.js';
import { Refusal } from '../../domain/refusal.js';
import { RETENTION_DAYS, type Signal } from '../../domain/signals/signal.js';
import { plural } from '../../domain/text.js';
import { HOUR } from '../../domain/time.js';
import { Reach } from '../../services/access/accounts.js';
import type { Deps } from '../../services/deps.js';
import { erasePerson } from '../../services/signals/erasure.js';
import { signalHealth } from '../../services/signals/health.js';
import {
  addressesOf,
  checkSignalNow,
  editSignal,
  MOST_GRACE_HOURS,
  removeSignal,
} from '../../services/signals/manage.js';
import { createSignal, requireSignal, rotateSecretKey, setSignalStatus } from '../../services/signals/setup.js';
import { verifyIngestion } from '../../services/signals/verify.js';
import { viewSignal } from '../../services/signals/view.js';
import { findAccount } from '../../store/access/accounts.js';
import { listDeliveriesOf } from '../../store/signals/deliveries.js';
import { findEvent } from '../../store/signals/events.js';
import type { StoredSignal } from '../../store/signals/signals.js';
import { operate } from './operator.js';
import { jsonOption, numberBetween, workspaceCommand } from './options.js';
import { printTable } from './table.js';

const onSignal = (options: object, work: (deps: Deps, signal: StoredSignal) => Promise<void>) =>
  operate(options, async ({ deps, workspace }) => work(deps, await requireSignal(deps, (await workspace()).id)));

const accountIn = async ({ db }: Deps, workspaceId: string, id: string) =>
  (await Reach.of(db, workspaceId)).require(id);

function withSettings(command: Command, areRequired: boolean): Command {
  const basic = (flags: string, description: string) => new Option(flags, description).makeOptionMandatory(areRequired);
  const { least, usual, most } = RETENTION_DAYS;
  return command
    .addOption(basic('--hostname <name>', 'the collection hostname, such as events.example.com'))
    .addOption(basic('--account <id>', 'the Meta ad account, by its id or act_ number'))
    .option('--dataset <id>', "the account's dataset (pixel), if it has several")
    .option('--origin [url...]', 'all the sites from which browsers may send; alone, none')
    .option('--retention-days <n>', `how long events are kept (at first ${usual})`, numberBetween(least, most))
    .addOption(jsonOption());
}

const settingsIn = (options: { dataset?: string; origin?: string[] | true; retentionDays?: number }) => ({
  datasetId: options.dataset,
  origins: options.origin === true ? [] : options.origin,
  retentionDays: options.retentionDays,
});

async function show(deps: Deps, signal: Signal, asJson: boolean, secretKey?: string): Promise<void> {
  const { id, status, hostname, datasetId, datasetName, allowedOrigins, publicKey, retentionDays } = signal;
  const { eventsUrl, scriptUrl, snippet } = addressesOf(deps, signal);
  const account = present(await findAccount(deps.db, signal.accountId), 'account');
  const health = await signalHealth(deps, await viewSignal(deps, account));
  const facts = {
    id,
    status,
    hostname,
    datasetId,
    allowedOrigins,
    retentionDays,
    eventsUrl,
    scriptUrl,
    publicKey,
    secretKey,
  };
  const lines = [
    `Signal ${id} is ${status}. It delivers to the dataset ${datasetId} (${datasetName}), and keeps events for ${retentionDays} days.`,
    `Servers post to ${eventsUrl}, with the secret key as a Bearer token.`,
    secretKey && `The secret key is shown only now:\n  ${secretKey}`,
    `Browsers may send from ${allowedOrigins.join(', ') || 'no site yet (--origin)'}, with:\n  ${snippet.join('\n  ')}`,
    [
      `${health.label}. ${health.summary}`,
      ...health.diagnostics.map(({ message, remedy }) => `- ${message} ${remedy}`),
    ].join('\n'),
  ];
  console.log(asJson ? JSON.stringify({ ...facts, health }) : lines.filter(Boolean).join('\n\n'));
}

export function addSignalCommands(program: Command): void {
  const group = program.command('signal').description("manage the workspace's conversion pipeline");
  const add = (signature: string, description: string) => workspaceCommand(group, signature, description);

  withSettings(add('create', 'set up the Signal; its secret key is shown only once'), true).action((options) =>
    operate(options, async ({ deps, workspace }) => {
      const account = await accountIn(deps, (await workspace()).id, options.account);
      const { signal, secretKey } = await createSignal(deps, {
        ...settingsIn(options),
        hostname: options.hostname,
        account,
      });
      await show(deps, signal, options.json, secretKey);
    }),
  );

  withSettings(add('update', 'change its hostname, destination, origins or retention'), false).action((options) =>
    onSignal(options, async (deps, signal) => {
      const changed = await editSignal(deps, signal, {
        ...settingsIn(options),
        hostname: options.hostname,
        accountId: options.account,
      });
      await show(deps, changed, options.json);
    }),
  );

  add('show', 'show its settings, how to send to it, and its health')
    .addOption(jsonOption())
    .action((options) => onSignal(options, (deps, signal) => show(deps, signal, options.json)));

  add('rotate', 'replace the secret key')
    .option('--grace-hours <n>', 'how long the old key still works', numberBetween(0, MOST_GRACE_HOURS), 0)
    .action((options) =>
      onSignal(options, async (deps, signal) =>
        console.log(await rotateSecretKey(deps, signal, options.graceHours * HOUR)),
      ),
    );

  for (const [name, status, description] of [
    ['pause', 'paused', 'stop taking and delivering events'],
    ['resume', 'active', 'take and deliver events again, at once'],
  ] as const)
    add(name, description).action((options) =>
      onSignal(options, async (deps, signal) => {
        await setSignalStatus(deps, signal, status);
        console.log(`The Signal is ${status}.`);
      }),
    );

  add('verify', 'write the verification event, which is never delivered').action((options) =>
    onSignal(options, async (deps, signal) => {
      const { duplicate } = await verifyIngestion(deps, signal);
      console.log(`The verification event is in the ledger${duplicate ? ' already' : ''}.`);
    }),
  );

  add('check', "reconcile with Meta's counts and read match quality, now")
    .addOption(jsonOption())
    .action((options) =>
      onSignal(options, async (deps, signal) => {
        await checkSignalNow(deps, signal);
        await show(deps, signal, options.json);
      }),
    );

  add('event <id>', 'show what became of one event').action((id, options) =>
    onSignal(options, async ({ db }, signal) => {
      const event = await findEvent(db, signal.id, id);
      if (!event)
        throw new Refusal(
          'not_found',
          'No event with that id is in the ledger. It was never accepted, or has been erased.',
        );
      console.log(
        `${event.eventName} (${event.kind}, ${event.source}), received ${event.receivedAt.toISOString()}. Deliveries:`,
      );
      printTable(await listDeliveriesOf(db, event));
    }),
  );

  add('erase', "erase one person's events, delivered or not")
    .option('--email <address>', 'or its SHA-256 digest')
    .option('--phone <number>', 'with its country code')
    .option('--external-id <id>', 'your own id of the customer')
    .option('--lead-id <id>', "Meta's id of their lead")
    .option('--fbp <value>', "their browser's _fbp cookie")
    .action((options) =>
      onSignal(options, async (deps, signal) =>
        console.log(`${plural(await erasePerson(deps, signal, options), 'event')} erased.`),
      ),
    );

  add('delete', 'delete the Signal with all its events and history')
    .requiredOption('--yes', 'confirm that this cannot be undone')
    .action((options) =>
      onSignal(options, async (deps, signal) => {
        await removeSignal(deps, signal);
        console.log('Deleted.');
      }),
    );
}
