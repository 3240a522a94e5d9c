import { expect, test } from 'vitest';
import { toMarkdown } from '../../src/mcp/markdown.js';

test("a stored document's keys cannot become a heading, a tag, a link or a cell", () => {
  const payload = { '[a]': { '*b*': 1 }, 'c\n# <d>': [{ 'e|f': 2, snake_case: 3 }] };
  expect(toMarkdown({ payload })).toBe(
    '## payload\n\n- \\[a\\]: \\*b\\*: 1\n\n### c # \\<d\\>\n\n|e\\|f|snake_case|\n|-|-|\n|2|3|',
  );
});

test('a list that holds more than objects is not made a table', () => {
  expect(toMarkdown({ payload: { mixed: [{ a: 1 }, null, 'text'] } })).toBe('- payload: mixed: (a: 1; ; text)');
});
