import { RETENTION_DAYS } from '../../../domain/signals/signal.js';
import { plural } from '../../../domain/text.js';
import { HOUR } from '../../../domain/time.js';
import { signalsReview } from '../../../mcp/tools/signals/signals-review.js';
import { erasePerson } from '../../../services/signals/erasure.js';
import { checkSignalNow, editSignal, MOST_GRACE_HOURS, removeSignal } from '../../../services/signals/manage.js';
import { createSignal, requireSignal, rotateSecretKey, setSignalStatus } from '../../../services/signals/setup.js';
import { verifyIngestion } from '../../../services/signals/verify.js';
import { findSignal, type StoredSignal } from '../../../store/signals/signals.js';
import { textOf, wholeNumberOf } from '../form-values.js';
import type { ConsoleKit, Outcome } from '../kit.js';
import type { Visit } from '../visit.js';
import { NoSignalPage, SignalPage } from './page.js';

const COMPARED_DAYS = 14;

async function show(visit: Visit, secretKey?: string) {
  const [signal, reach] = await Promise.all([
    findSignal(visit.deps.db, { workspaceId: visit.workspace.id }),
    visit.reach(),
  ]);
  const accounts = reach.accounts.filter(({ platform }) => platform === 'meta');
  const isShown = signal && (visit.is('workspace_admin') || reach.covers([signal.accountId]));
  if (!isShown) return <NoSignalPage visit={visit} accounts={accounts} />;
  const health = reach.covers([signal.accountId])
    ? await visit.call(signalsReview, { accountId: signal.accountId, days: COMPARED_DAYS })
    : undefined;
  return <SignalPage {...{ visit, signal, health, accounts, secretKey }} />;
}

const settingsIn = (form: URLSearchParams) => ({
  origins: (form.get('origin') ?? '').split(/[\s,]+/).filter(Boolean),
  retentionDays: wholeNumberOf(form, 'retentionDays', RETENTION_DAYS),
});

/** A Signal serves the whole workspace, so it takes an admin of all accounts. */
const managing =
  (act: (visit: Visit, signal: StoredSignal, form: URLSearchParams) => Promise<Outcome>) =>
  async (visit: Visit, form: URLSearchParams) => {
    visit.require('workspace_admin');
    return act(visit, await requireSignal(visit.deps, visit.workspace.id), form);
  };

export function signalPageRoutes({ deps, page }: ConsoleKit): void {
  page('/signals', (visit) => show(visit))
    .onForm('create', async (visit, form) => {
      visit.require('workspace_admin');
      const account = (await visit.reach()).require(form.get('account') ?? '');
      const given = { account, hostname: textOf(form, 'hostname') ?? '', datasetId: textOf(form, 'dataset') };
      return show(visit, (await createSignal(deps, { ...given, ...settingsIn(form) })).secretKey);
    })
    .onForm(
      'update',
      managing(async (_visit, signal, form) => {
        // Giving a hostname or a destination again would forget that it had been seen to work.
        const ifChanged = (field: string, was: string) =>
          textOf(form, field) === was ? undefined : textOf(form, field);
        await editSignal(deps, signal, {
          ...settingsIn(form),
          hostname: ifChanged('hostname', signal.hostname),
          accountId: ifChanged('account', signal.accountId),
          datasetId: ifChanged('dataset', signal.datasetId),
        });
        return 'Saved.';
      }),
    )
    .onForm(
      'pause',
      managing((_visit, signal) => setSignalStatus(deps, signal, 'paused')),
    )
    .onForm(
      'resume',
      managing((_visit, signal) => setSignalStatus(deps, signal, 'active')),
    )
    .onForm(
      'check',
      managing(async (_visit, signal) => {
        if (signal.status === 'active') await verifyIngestion(deps, signal);
        await checkSignalNow(deps, signal);
        return 'Checked. The findings below are current.';
      }),
    )
    .onForm(
      'rotate',
      managing(async (visit, signal, form) => {
        const hours = wholeNumberOf(form, 'graceHours', { least: 0, most: MOST_GRACE_HOURS }) ?? 0;
        return show(visit, await rotateSecretKey(deps, signal, hours * HOUR));
      }),
    )
    .onForm(
      'erase',
      managing(async (_visit, signal, form) => {
        const [email, phone, externalId] = ['email', 'phone', 'externalId'].map((field) => textOf(form, field));
        return `${plural(await erasePerson(deps, signal, { email, phone, externalId }), 'event')} erased.`;
      }),
    )
    .onForm(
      'delete',
      managing(async (_visit, signal) => {
        await removeSignal(deps, signal);
        return 'The Signal is deleted, with its events.';
      }),
    );
}
