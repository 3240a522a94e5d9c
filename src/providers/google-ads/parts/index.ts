import { z } from 'zod';
import { hasOwnId } from '../../../domain/campaigns/google-ads/parts.js';
import {
  type Change,
  describeFaults,
  type Fault,
  isTopmost,
  pathOf,
  valuesOf,
} from '../../../domain/changes/atomic.js';
import type { Atomic } from '../../atomic.js';
import { attempt, PlatformError } from '../../platform-error.js';
import type { Api } from '../api.js';
import { listsOfEach } from '../criteria.js';
import { type Complaint, describeComplaint, Rejection } from '../errors.js';
import { camelCase, quote } from '../gaql.js';
import { listNames, listParts } from './list.js';
import { fieldsOn, type Operation, operationsOf } from './operations.js';

const MOST_OPERATIONS = 10_000;

const blamedIn = (operations: Operation[], { path: [first] }: Complaint) =>
  first?.fieldName === 'mutate_operations' ? operations[first.index ?? 0] : undefined;

/** Follows Google's path of fields back to the change that it blames, and to the value in it. */
function faultOf(complaint: Complaint, operations: Operation[]): Fault {
  const { code, path } = complaint;
  const within = path.slice(3);
  const { change, root } = blamedIn(operations, complaint) ?? {};
  const said = describeComplaint(complaint);
  if (!change) return { path: '', message: said };
  const blamed = `${[root, ...within.map(({ fieldName }) => camelCase(fieldName))].join('.')}.`;
  const field = fieldsOn(change, valuesOf(change)).find((one) => blamed.startsWith(`${one.path}.`));
  const name = field?.name ?? (code.startsWith('campaignBudgetError') ? 'dailyBudget' : undefined);
  return { path: pathOf(change, name, within.find(({ index }) => index !== undefined)?.index), message: said };
}

/** Google also objects to whatever refers to something that it would not create, which tells nothing new. */
function faultsOf(complaints: Complaint[], operations: Operation[]): Fault[] {
  const isSequel = (complaint: Complaint) => {
    const { change } = blamedIn(operations, complaint) ?? {};
    return complaint.code.endsWith('.RESOURCE_NOT_FOUND') && change?.action === 'create' && !isTopmost(change);
  };
  const causes = complaints.filter((complaint) => !isSequel(complaint));
  return (causes.length > 0 ? causes : complaints).map((complaint) => faultOf(complaint, operations));
}

const blamesLabel = ({ code }: Complaint) => code === 'labelError.DUPLICATE_NAME';

function bodiesOf(operations: Operation[]): object[] {
  if (operations.length <= MOST_OPERATIONS) return operations.map(({ body }) => body);
  const size = `This takes ${operations.length} operations, and Google Ads allows ${MOST_OPERATIONS} in one request.`;
  throw new PlatformError('refused', `${size} Split it.`);
}

export function atomicIn(api: Api): Atomic {
  const encode = (changes: Change[], marker: string) => operationsOf(api.customerId, changes, marker);
  return {
    list: (kind, by, among) => listParts(api, kind, by, among),
    lists: (kind, ids) => listsOfEach(api, kind, ids),
    names: (name, ids) => listNames(api, name, ids),
    costOf: (changes) => encode(changes, '').length,

    async validate(changes, marker) {
      const operations = encode(changes, marker);
      const complaints = await api.complaintsAbout(bodiesOf(operations));
      return complaints.some(blamesLabel) ? 'already_applied' : faultsOf(complaints, operations);
    },

    async send(changes, marker, permit) {
      const operations = encode(changes, marker);
      const answer = await attempt(api.mutate(bodiesOf(operations), permit));
      if (answer instanceof Rejection) {
        // An earlier copy took effect after all, so this is no failure.
        if (answer.complaints.some(blamesLabel)) throw new PlatformError('unknown', answer.message, answer.details);
        const faults = describeFaults(faultsOf(answer.complaints, operations));
        throw new PlatformError('refused', `${faults}\nRequest ${answer.details.traceId}.`, answer.details);
      }
      if (answer instanceof PlatformError) throw answer;
      const made = operations.flatMap(({ change, isMain }, index) => {
        if (!change || !isMain || !hasOwnId(change.kind)) return [];
        const id = answer.ids[index];
        return id ? [[change.id, id]] : [];
      });
      return { made: Object.fromEntries(made), traceId: answer.traceId };
    },

    async wasApplied(marker) {
      const row = z.object({ label: z.object({ name: z.string() }) });
      return (await api.all({ from: 'label', row, where: [`label.name = ${quote(marker)}`] })).length > 0;
    },
  };
}
