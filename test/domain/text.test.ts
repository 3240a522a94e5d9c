import { expect, test } from 'vitest';
import { firstLines } from '../../src/domain/text.js';
import { quoted } from '../../src/providers/platform-error.js';

test("a platform's long message can be stored though the cut falls inside an emoji", () => {
  expect(quoted(`${'a'.repeat(999)}\u{1f600}`, [])).toBe(`${'a'.repeat(999)}\ufffd`);
});

test('a list says how much of it is left out, and only then', () => {
  expect(firstLines(['A.', 'B.'], 2)).toEqual(['A.', 'B.']);
  expect(firstLines(['A.', 'B.', 'C.', 'D.'], 2)).toEqual(['A.', 'B.', 'And 2 more.']);
});
