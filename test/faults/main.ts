import { parseArgs } from 'node:util';
import { groupBy } from '../../src/domain/collections.js';
import { withCleanup } from '../../src/runtime/cleanup.js';
import { FAULTS } from './faults.js';
import { type Report, runFaultSuite } from './suite.js';

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    proposals: { type: 'string', default: '1000' },
    faults: { type: 'string', default: '' },
  },
});
const STATUSES = ['landed', 'uncertain', 'partial', 'failed'];

const faults = FAULTS.filter(({ name }) => new RegExp(values.faults).test(name));
if (faults.length === 0) throw new Error(`--faults matches none of: ${FAULTS.map(({ name }) => name).join('; ')}`);

function printTable(heading: string, groups: Map<string, Report['outcomes']>) {
  console.log(`| ${heading} | Proposals | ${STATUSES.join(' | ')} |\n|---|${'--:|'.repeat(STATUSES.length + 1)}`);
  for (const [name, own] of groups) {
    const counts = STATUSES.map((wanted) => own.filter(({ status }) => status === wanted).length);
    console.log(`| ${name} | ${own.length} | ${counts.join(' | ')} |`);
  }
  console.log();
}

process.exitCode = 1;
await withCleanup(async (cleanup) => {
  const options = {
    seed: values.seed,
    faults,
    proposals: Number(values.proposals),
    perKind: { each: 6, all: 2 },
    onRound: console.error,
  };
  const { outcomes, resentUpdates, violations } = await runFaultSuite(options, cleanup);
  process.exitCode = violations.length === 0 ? 0 : 1;
  printTable(
    'Fault',
    groupBy(outcomes, ({ fault }) => fault),
  );
  printTable(
    'Kind',
    groupBy(outcomes, ({ kind }) => kind),
  );
  console.log(`${outcomes.length} proposals, ${resentUpdates} updates taken twice, ${violations.length} violations`);
  for (const violation of violations) console.log(violation);
});
process.exit();
