import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { present } from '../../../src/domain/collections.js';
import { digestOf } from '../../../src/domain/digest.js';
import { DAY } from '../../../src/domain/time.js';
import { Cleanup } from '../../../src/runtime/cleanup.js';
import { findProposal } from '../../../src/store/changes/proposals.js';
import {
  ACCOUNT_STATE,
  type AccountAgent,
  accountAgent,
  batchOf,
  cite,
  sampleActions,
  stagedAction,
  uploadOf,
} from '../../support/account-agent.js';
import { type App, startApp } from '../../support/app.js';
import type { Json } from '../../support/meta.js';

const cleanup = new Cleanup();
let app: App;
let agent: AccountAgent;
let pause: Json;
let upload: Json;
let copy: Json;

const countProposals = async () => (await app.deps.db.selectFrom('proposals').select('id').execute()).length;

beforeAll(async () => {
  app = await startApp({ sandbox: { metaAccounts: 2 } }, cleanup);
  agent = await accountAgent(app);
  ({ pause, upload, copy } = await sampleActions(app, agent));
}, 120_000);
afterAll(() => cleanup.run());

describe('what is refused, with nothing proposed', () => {
  const at = (base: () => Json, change: (action: Json) => object) => () => batchOf([{ ...base(), ...change(base()) }]);
  const params = (base: () => Json, changed: object) =>
    at(base, (action) => ({ params: { ...action.params, ...changed } }));
  const target = (base: () => Json, changed: object) =>
    at(base, (action) => ({ target_entity: { ...action.target_entity, ...changed } }));
  const paused = (more: object) => () => batchOf([pause], more);
  const amount = (minor: unknown) =>
    at(
      () => pause,
      () => ({ type: 'adjust_budget', params: { new_daily_budget_minor: minor } }),
    );
  const health = cite('get_signal_health', 'status');

  const CASES: [string, () => object, RegExp][] = [
    ['no actions', () => batchOf([]), /invalid_arguments.*actions/],
    ['26 actions', () => batchOf(Array(26).fill(pause)), /actions: give at most 25/],
    ['a long rationale', paused({ rationale: 'x'.repeat(4001) }), /invalid_arguments.*rationale/],
    ['a long key', paused({ idempotency_key: 'k'.repeat(65) }), /invalid_arguments.*idempotency_key/],
    ['no key', paused({ idempotency_key: undefined }), /idempotency_key: This is required/],
    ['an account id', paused({ account_id: '1' }), /Remove .{1,2}account_id/],
    ['no evidence', paused({ evidence: [] }), /invalid_arguments.*evidence/],
    ['four sources', paused({ evidence: Array(4).fill(ACCOUNT_STATE) }), /evidence: give at most 3/],
    [
      'a target that no person chose',
      paused({ target_source: 'agent_selected' }),
      /target_source: Must be .{1,2}human_supplied/,
    ],
    ['an unknown source', paused(cite('reporting_overview', 'spend')), /evidence\[0\].source_tool/],
    [
      'an absent field',
      paused(cite('get_performance', 'period.weeks')),
      /^evidence_field_missing.*it has: days, since, until/,
    ],
    [
      'a field that every object inherits',
      paused(cite('get_account_state', 'scope.constructor')),
      /^evidence_field_missing/,
    ],
    [
      'a field that the tool keeps to itself',
      paused(cite('get_account_state', 'ad_account.sealedSecret')),
      /^evidence_field_missing/,
    ],
    ['a row past the end', paused(cite('get_performance', 'daily[7].alert')), /^evidence_field_missing/],
    ...[
      'campaign.status',
      'ad_sets.0.name',
      'ads[0].id',
      'target_state',
      'cpa',
      'by_event.0.spend',
      'dailyBudget',
      'learning-phase',
    ].map((field): [string, () => object, RegExp] => [
      `a claim about ${field}`,
      paused(cite('get_performance', field)),
      /^evidence_out_of_scope/,
    ]),
    ['signal health for a status', paused(health), /^diagnostic_evidence.*set_status/],
    ['signal health for a budget', () => ({ ...amount(9000)(), ...health }), /^diagnostic_evidence.*adjust_budget/],
    ['signal health for a copy', () => batchOf([copy], health), /^diagnostic_evidence.*duplicate_ad/],
    ['signal health for a mixed batch', () => batchOf([upload, pause], health), /^diagnostic_evidence/],
    [
      'signal health beside a good source',
      paused({ evidence: [ACCOUNT_STATE, ...health.evidence] }),
      /^diagnostic_evidence: evidence\[1\]/,
    ],
    [
      'an aggregate source with an index',
      paused(cite('get_performance', 'period', { action_index: 0 })),
      /^evidence_action_mismatch/,
    ],
    [
      'a window for a source that has none',
      paused(cite('get_account_state', 'scope', { days: 3 })),
      /evidence\[0\].days/,
    ],
    [
      'a bound source with no index',
      () => batchOf([copy], cite('get-creative-library', 'status')),
      /^evidence_action_mismatch/,
    ],
    [
      'an index past the end',
      () => batchOf([copy], cite('get-creative-library', 'status', { action_index: 1 })),
      /^evidence_action_mismatch/,
    ],
    [
      'the library for a status',
      paused(cite('get-creative-library', 'status', { action_index: 0 })),
      /^evidence_action_mismatch/,
    ],
    [
      'a manifest for a copy',
      () => batchOf([copy], cite('staged-asset-manifest', 'frozen', { action_index: 0 })),
      /^evidence_action_mismatch/,
    ],
    [
      "an asset's history",
      () => batchOf([copy], cite('get-creative-library', 'performance.spend', { action_index: 0 })),
      /^evidence_field_missing/,
    ],
    [
      'an unknown action',
      at(
        () => pause,
        () => ({ type: 'delete' }),
      ),
      /actions\[0\].type/,
    ],
    ['an unknown status', params(() => pause, { status: 'archived' }), /actions\[0\].params.status/],
    ["another action's parameter", params(() => pause, { new_daily_budget_minor: 1 }), /set_status takes only status/],
    ['a missing parameter', amount(undefined), /params.new_daily_budget_minor: adjust_budget needs this/],
    ...[0, -5, 49.5, '49 dollars'].map((minor): [string, () => object, RegExp] => [
      `a budget of ${minor}`,
      amount(minor),
      /invalid_arguments.*new_daily_budget_minor/,
    ]),
    ['an active copy', params(() => copy, { status: 'active' }), /params.status: A copy is always made paused/],
    ['a digest in capitals', params(() => upload, { content_sha256: 'A'.repeat(64) }), /64 lowercase/],
    [
      'another digest',
      params(() => upload, { content_sha256: 'a'.repeat(64) }),
      /^staged_asset_mismatch: params.content_sha256/,
    ],
    ['another size', params(() => upload, { size_bytes: 7 }), /^staged_asset_mismatch: params.size_bytes/],
    ['another type', params(() => upload, { mime_type: 'image/jpeg' }), /^staged_asset_mismatch: params.mime_type/],
    ['another extension', params(() => upload, { filename: 'a.jpg' }), /^filename_mismatch/],
    ['an unknown staged id', params(() => upload, { staged_asset_id: 'nothing' }), /^staged_asset_not_found/],
    ['a video upload', params(() => upload, { asset_type: 'video' }), /^video_upload_blocked/],
    ['a status for the account', target(() => pause, { type: 'ad_account' }), /^invalid_target/],
    ['a copy of a campaign', target(() => copy, { type: 'campaign' }), /^invalid_target/],
    ['a name for an id', target(() => pause, { id: 'Guides' }), /target_entity.id: Use the platform's own id/],
    ['a campaign called an ad set', target(() => pause, { type: 'ad_set' }), /^entity_not_found/],
    ['the same action twice', () => batchOf([pause, pause]), /^duplicate_action/],
    ['what is already so', params(() => pause, { status: 'active' }), /^no_change/],
    [
      'one bad action among good ones',
      () => batchOf([pause, { ...copy, params: { ...copy.params, asset_id: 'video:1' } }]),
      /^asset_not_found: actions\[1\]/,
    ],
  ];

  test.for(CASES)('%s', async ([, argumentsOf, refusal]) => {
    const before = await countProposals();
    await expect(agent.call('propose-actions', argumentsOf())).rejects.toThrow(refusal);
    expect(await countProposals()).toBe(before);
  });
});

test('the server records what the cited fields held, under the hash that is approved', async () => {
  const read = await agent.call('get_performance', { days: 5 });
  expect(read.gateway_verified).toBeGreaterThan(0);
  const fields_used = ['gateway_verified', 'daily[1].meta_reported'];
  const proposal = await agent.propose([pause], {
    evidence: [{ source_tool: 'get_performance', fields_used, days: 5 }],
  });
  expect(proposal).toMatchObject({
    id: proposal.actionId,
    status: 'awaiting_approval',
    scope: read.scope,
    execution_mode: 'ask',
    policy: { decision: 'allowed' },
    approval_required: true,
    proposer: { id: agent.id, name: 'write token' },
    rationale: 'A test',
    evidence_provenance: [
      {
        source_service: 'stored_reconciliation_reports',
        scope_level: 'signal',
        fields_used,
        observed: [{ value: read.gateway_verified }, { value: read.daily[1].meta_reported }],
        reporting_window: read.period,
        measurability: read.measurability,
        target_selection: 'human_supplied',
      },
    ],
  });
  const { plan } = present(await findProposal(app.deps.db, proposal.actionId), 'proposal');
  expect(plan.request?.provenance).toEqual(proposal.evidence_provenance);
  expect(digestOf(plan)).toBe(proposal.planHash);
  expect(await app.meta.writes()).toEqual([]);
});

test('signal health may support a batch of uploads, and each bound source its own action', async () => {
  expect((await agent.propose([upload], cite('get_signal_health', 'deliveries.failed'))).status).toBe(
    'awaiting_approval',
  );
  const evidence = [
    { source_tool: 'get-creative-library', fields_used: ['asset_id', 'ready'], action_index: 1 },
    { source_tool: 'staged-asset-manifest', fields_used: ['content_sha256'], action_index: 0 },
  ];
  const { evidence_provenance: found } = await agent.propose([upload, copy], { evidence });
  expect(found.map(({ observed }: Json) => observed.map(({ value }: Json) => value))).toEqual([
    [copy.params.asset_id, true],
    [upload.params.content_sha256],
  ]);
});

test('no figure can be cited from a history that is missing or stale, though its state can', async () => {
  // Its own, since days go by.
  const app = await startApp({ sandbox: { metaAccounts: 2 } });
  const agent = await accountAgent(app);
  const upload = stagedAction(await agent.call('upload-asset', uploadOf()));
  const other = await accountAgent(app, app.accounts[1]);
  const otherUpload = stagedAction(await other.call('upload-asset', uploadOf()));
  await app.stopWorker();
  app.clock.advanceWithoutTimers(3 * DAY);
  for (const [holder, action, reason] of [
    [other, otherUpload, 'no_history'],
    [agent, upload, 'stale_history'],
  ] as const) {
    const refusal = new RegExp(`^evidence_not_measurable.*${reason}`);
    for (const field of [
      'gateway_verified',
      'meta_reported',
      'observed_gap',
      'alignment_percent',
      'alert_days',
      'daily',
      'by_event.0',
    ])
      await expect(holder.propose([action], cite('get_performance', field))).rejects.toThrow(refusal);
    for (const field of ['performance', 'performance.gateway_verified'])
      await expect(holder.propose([action], cite('get_signal_health', field))).rejects.toThrow(refusal);
    const { evidence_provenance } = await holder.propose([action], cite('get_performance', 'measurability.reason'));
    expect(evidence_provenance[0].observed[0].value).toBe(reason);
  }
});
