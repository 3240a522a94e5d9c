import { expect, it } from 'vitest';
import { VOICES } from '../../../src/domain/language.js';
import { changesBetween, type Side } from '../../../src/domain/reporting/findings/diagnosis.js';
import { explainDiagnosis } from '../../../src/domain/reporting/findings/diagnosis-wording.js';
import { wordingFor } from '../../../src/domain/reporting/findings/rule.js';
import type { Tally } from '../../../src/domain/reporting/findings/snapshot.js';

const USUAL = { days: 7, spend: 7000, revenue: 0, impressions: 700_000, clicks: 14_000, results: 700 };
const side = (from: string, to: string, tally: Partial<Tally> | null): Side => ({
  period: { from, to },
  gaps: [],
  tally: tally && { ...USUAL, ...tally },
});

function diagnose(later: Partial<Tally> | null, { earlier = {}, settledTo = '2026-03-20' } = {}) {
  const [before, after] = [side('2026-03-01', '2026-03-07', earlier), side('2026-03-08', '2026-03-14', later)];
  const changes = changesBetween(before, after);
  const diagnosis = { before, after, changes, contributors: [], settledTo, doubt: null, editCount: 0 };
  return {
    ...explainDiagnosis(diagnosis, 20, wordingFor(VOICES.en, 'USD', 'Shop', 'purchases')),
    changeOf: (name: string) => changes.find(({ metric }) => metric === name),
  };
}

it.each([
  [{ spend: 10_500 }, /rose.*Impressions became dearer/],
  [{ clicks: 7000, results: 350 }, /rose.*Less of the audience clicks/],
  [{ results: 500 }, /rose.*Fewer clicks convert/],
  [{ results: 1400 }, /fell.*More clicks convert/],
  [{ results: 0 }, /stopped.*may be broken/],
  [{ results: 680 }, /^The cost per purchase moved no more than chance explains/],
])('names the factor behind %o', (later, answer) => {
  expect(diagnose(later).answer).toMatch(answer);
});

it('does not blame a fall that late conversions could make up', () => {
  const settledTo = '2026-03-12';
  expect(diagnose({ results: 500 }, { settledTo })).toMatchObject({
    answer: expect.stringMatching(/^Not enough data yet/),
    hypotheses: [],
  });
  expect(diagnose({ results: 200 }, { settledTo }).answer).toMatch(/^The cost per purchase rose/);
});

it('says that a handful of results is not enough', () => {
  expect(diagnose({ results: 3 }, { earlier: { results: 6 } }).answer).toMatch(/^Not enough data to say/);
});

it('compares rates but not totals when a day has no row, and nothing when none has', () => {
  const short = diagnose({ days: 5, spend: 5000, results: 500 });
  expect([short.changeOf('spend')?.changePercent, short.changeOf('costPerResult')?.changePercent]).toEqual([null, 0]);
  expect(diagnose(null).changeOf('spend')).toEqual({ metric: 'spend', before: 7000, after: null, changePercent: null });
});
