/// <reference lib="dom" />

// Trims a batch: finds rows, ticks many at once, and keeps the count and the effect on spend true to what is ticked.

const all = <T extends HTMLElement>(selector: string, within: ParentNode = document) => [
  ...within.querySelectorAll<T>(selector),
];
const ticksIn = (within: ParentNode) => all<HTMLInputElement>('input[name=row]', within);
const shownIn = (within: ParentNode) => ticksIn(within).filter((tick) => !tick.closest('[hidden]'));
const ticks = ticksIn(document);
const sections = all<HTMLInputElement>('input[data-section]').map((box) => ({
  box,
  body: box.closest('tbody') as HTMLElement,
}));

function set(chosen: HTMLInputElement[], checked: boolean) {
  // Rows of one group are kept or dropped together.
  const groups = new Set(chosen.flatMap(({ dataset }) => dataset.group ?? []));
  for (const tick of [...chosen, ...ticks.filter(({ dataset }) => groups.has(dataset.group ?? ''))])
    tick.checked = checked;
  recount();
}

function recount() {
  const kept = ticks.filter(({ checked }) => checked);
  if (ticks.length > 0)
    document.querySelector('[data-count]')?.replaceChildren(`${kept.length} of ${ticks.length} ticked`);
  for (const total of ticks.length > 0 ? all('[data-total]') : []) {
    const currency = total.dataset.total;
    const micros = kept.reduce(
      (sum, { dataset }) => sum + (dataset.currency === currency ? BigInt(dataset.effect ?? 0) : 0n),
      0n,
    );
    const style = {
      style: 'currency',
      currency,
      currencyDisplay: 'code',
      maximumFractionDigits: 6,
      signDisplay: 'exceptZero',
    } as const;
    total.textContent = new Intl.NumberFormat('en', style).format(Number(micros) / 1e6).replace(/\s/g, ' ');
  }
  for (const note of all('[data-untrimmed]')) note.hidden = kept.length < ticks.length;
  for (const note of all('[data-trimmed]')) note.hidden = kept.length === ticks.length;
  for (const { box, body } of sections) {
    const shown = shownIn(body);
    box.checked = shown.every(({ checked }) => checked);
    box.indeterminate = !box.checked && shown.some(({ checked }) => checked);
  }
}

for (const tool of all('[data-scripted]')) tool.hidden = false;
for (const tick of ticks) tick.addEventListener('change', () => set([tick], tick.checked));
for (const { box, body } of sections) box.addEventListener('change', () => set(shownIn(body), box.checked));
for (const button of all('button[data-tick]'))
  button.addEventListener('click', () => set(shownIn(document), button.dataset.tick === 'all'));

const finder = document.querySelector<HTMLInputElement>('input[data-find]');
finder?.addEventListener('input', () => {
  const words = finder.value.toLowerCase().split(/\s+/);
  for (const body of all('.batch tbody')) {
    const rows = all('tr:not(.group)', body);
    for (const row of rows) row.hidden = !words.every((word) => row.textContent?.toLowerCase().includes(word));
    body.hidden = rows.every(({ hidden }) => hidden);
  }
  recount();
});
recount();
