/** What `ui/` draws. */
export const COMPONENTS = `
.card { padding: 1rem; border: 1px solid var(--line); border-radius: .75rem; background: var(--card); box-shadow: var(--shadow); }
.card > header { display: flex; flex-wrap: wrap; gap: .5rem 1rem; align-items: start; justify-content: space-between; }
.card > header > :first-child { flex: 1 1 10rem; }
.card > .table, .card > .list { margin: 0 -1rem; border-top: 1px solid var(--line); }
.card > :is(.table, .list):first-child { margin-top: -1rem; border-top: 0; }
.card > :is(.table, .list):last-child { margin-bottom: -1rem; }
.card > :is(.table, .list):not(:last-child) { border-bottom: 1px solid var(--line); }
.badge { display: inline-flex; gap: .35rem; align-items: center; padding: .1rem .55rem; border-radius: 1rem; background: var(--tone-bg); color: var(--tone); font-size: .75rem; font-weight: 600; white-space: nowrap; }
.badge::before { content: ''; width: .375rem; height: .375rem; border-radius: 50%; background: currentColor; }
.badge.plain::before { display: none; }
.notice { display: flex; gap: .625rem; align-items: start; padding: .625rem .875rem; border-radius: .625rem; background: var(--tone-bg); color: var(--tone); font-size: .875rem; }
.notice > .icon { margin-top: .1rem; }
.notice > div { flex: 1; min-width: 0; }
.notice :is(a, .disclosure > summary) { color: inherit; }
.notice :is(pre, code, button, .button) { background: var(--card); color: var(--ink); }
.empty { display: grid; gap: .375rem; justify-items: center; padding: 2rem 1rem; text-align: center; }
.empty > .icon { width: 2.75rem; height: 2.75rem; margin-bottom: .25rem; padding: .7rem; border-radius: 50%; background: var(--sunk); color: var(--soft); }
.empty p { max-width: 30rem; color: var(--soft); font-size: .875rem; }
.empty .row { margin-top: .5rem; justify-content: center; }
.facts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(9rem, 100%), 1fr)); gap: .75rem 1.25rem; font-size: .875rem; }
dt { color: var(--soft); font-size: .8125rem; }
.stats { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(9.5rem, 100%), 1fr)); gap: .75rem; }
.stats .figure { color: var(--tone, inherit); font-size: 1.25rem; font-weight: 650; letter-spacing: -.02em; }
.quote { padding: .75rem .875rem; border-radius: .625rem; background: var(--agent-bg); }
.quote figcaption { display: flex; gap: .375rem; margin-bottom: .25rem; color: var(--agent); font-size: .8125rem; font-weight: 550; }
.copyable { display: flex; gap: .5rem; align-items: start; }
.copyable pre { flex: 1; min-width: 0; }
.disclosure > summary { width: fit-content; padding: .125rem 0; color: var(--accent); font-size: .875rem; font-weight: 550; }
.disclosure[open] > summary { margin-bottom: .75rem; }
.tabs { display: flex; gap: 1.25rem; overflow-x: auto; box-shadow: inset 0 -1px var(--line); }
.tabs a { padding: .5rem 0; border-bottom: 2px solid transparent; color: var(--soft); font-size: .875rem; font-weight: 550; text-decoration: none; white-space: nowrap; outline-offset: -2px; }
.tabs a[aria-current] { border-color: var(--accent); color: var(--ink); }
.list { padding: 0; list-style: none; }
.list > li { position: relative; padding: .75rem 1rem; }
.list > li + li { border-top: 1px solid var(--line); }

table { width: 100%; border-collapse: collapse; font-size: .875rem; }
th, td { padding: .625rem .5rem; text-align: left; vertical-align: middle; }
th:first-child, td:first-child { padding-left: 1rem; }
th:last-child, td:last-child { padding-right: 1rem; }
thead th { padding-block: .5rem; color: var(--soft); font-size: .75rem; font-weight: 550; white-space: nowrap; }
tbody th { font-weight: 550; }
tbody tr { border-top: 1px solid var(--line); }
tbody th a:not(:hover) { text-decoration-color: var(--chart); }
.numeric { font-variant-numeric: tabular-nums; }
@media (min-width: 44.01rem) {
  .table :is(th, td) { overflow-wrap: break-word; max-width: 26rem; }
  .table .numeric { text-align: right; white-space: nowrap; }
  .numeric + :is(th, td):not(.numeric) { padding-left: 1.5rem; }
  .table td.controls > div { display: flex; gap: .5rem; justify-content: end; }
}
@media (max-width: 44rem) {
  .stats > .card { padding: .75rem; }
  .stats .figure { font-size: 1.0625rem; }
  .table thead { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
  .table table, .table tbody { display: block; }
  .table tbody tr { display: grid; gap: .25rem; padding: .75rem 1rem; }
  .table tbody tr:first-child { border-top: 0; }
  .table tbody :is(th, td) { padding: 0; }
  .table td[data-label] { display: grid; grid-template-columns: 6.5rem minmax(0, 1fr); gap: .75rem; }
  .table td[data-label]::before { content: attr(data-label); color: var(--soft); font-size: .8125rem; }
  .table td:has(> div:empty) { display: none; }
  .table td.controls > div { display: flex; flex-wrap: wrap; gap: .5rem; margin-top: .25rem; }
}

button, input, select, textarea { color: inherit; font: inherit; }
button, .button, ::file-selector-button { display: inline-flex; gap: .4rem; align-items: center; justify-content: center; min-height: 2.25rem; padding: 0 .875rem; border: 1px solid var(--line);
  border-radius: .5rem; background: var(--card); box-shadow: var(--shadow); color: var(--ink); font: inherit; font-size: .875rem; font-weight: 560; text-decoration: none; white-space: nowrap; cursor: pointer; }
button:hover, .button:hover { border-color: var(--edge); }
button:disabled { opacity: .55; cursor: not-allowed; }
:is(button, .button).primary { border-color: var(--accent); background: var(--accent); color: var(--on-accent); }
:is(button, .button).primary:hover { filter: brightness(1.1); }
:is(button, .button).danger { color: var(--bad); }
:is(button, .button).quiet { padding: 0 .5rem; border-color: transparent; background: none; box-shadow: none; color: var(--soft); }
:is(button, .button).quiet:hover { background: var(--sunk); color: var(--ink); }
::file-selector-button { margin-right: .75rem; }
.field { display: grid; gap: .25rem; align-content: start; max-width: 34rem; }
.field > label, legend { padding: 0; font-size: .875rem; font-weight: 560; }
.field :is(input:not([type=file]), select, textarea) { width: 100%; min-height: 2.25rem; padding: .3rem .625rem; border: 1px solid var(--edge); border-radius: .5rem; background: var(--card); }
.field input[type=file] { width: 100%; font-size: .875rem; }
.field :is(input, select, textarea)[aria-invalid] { border-color: var(--bad); box-shadow: 0 0 0 1px var(--bad); }
.field:has(textarea) { max-width: none; }
.fields > .field:has(textarea) { grid-column: 1 / -1; }
textarea.code { font: .8125rem/1.55 ui-monospace, Menlo, Consolas, monospace; }
::placeholder { color: var(--soft); }
.fault { color: var(--bad); font-size: .8125rem; font-weight: 550; }
.fields { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(15rem, 100%), 1fr)); gap: 1rem 1.25rem; }
fieldset { display: grid; gap: .25rem; align-content: start; min-width: 0; margin: 0; padding: 0; border: 0; }
legend { margin-bottom: .25rem; }
.check { display: flex; gap: .5rem; align-items: start; padding: .125rem 0; font-size: .875rem; cursor: pointer; }
.check .soft { display: block; }
input[type=checkbox], input[type=radio] { flex: none; width: 1.125rem; height: 1.125rem; margin: .1rem 0 0; accent-color: var(--accent); }
.filters { display: flex; flex-wrap: wrap; gap: .75rem; align-items: end; }
.filters .field { flex: 1 1 9rem; }
.confirm { width: min(26rem, calc(100vw - 2rem)); padding: 1.25rem; border: 1px solid var(--line); border-radius: .75rem; background: var(--card); color: var(--ink); font-size: .9375rem; font-weight: 400; text-align: left; white-space: normal; }
.confirm::backdrop { background: rgb(0 0 0 / .4); }
@media (pointer: coarse), (max-width: 44rem) {
  button, .button, .field :is(input:not([type=file]), select) { min-height: 2.75rem; }
  .field :is(input, select, textarea) { font-size: 1rem; }
  .check { padding: .375rem 0; }
}

.chart { display: grid; gap: .25rem; align-content: end; }
.chart figcaption { row-gap: 0; }
.chart svg { width: 100%; height: 4rem; border-bottom: 1px solid var(--line); }
.chart rect { fill: var(--chart); }
.chart rect.strong, .chart g:hover rect:not(.slot) { fill: var(--accent); }
.chart rect.slot { fill: transparent; }
.chart .ends { display: flex; gap: .5rem; justify-content: space-between; white-space: nowrap; color: var(--soft); font-size: .6875rem; }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(14rem, 100%), 1fr)); gap: 1.25rem 1.5rem; }
.sparkline { display: block; width: 6rem; height: 1.25rem; fill: var(--chart); }
.meter { display: block; width: 100%; min-width: 5rem; height: .5rem; border-radius: .25rem; background: var(--line); }
.meter rect { fill: var(--tone, var(--accent)); }
.offers > .card { grid-template-rows: auto 1fr auto; }
.steps { max-width: 48rem; padding: 0; list-style: none; }
.steps > li { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: .875rem; }
.steps > li[aria-current] { border-color: var(--accent); }
.steps .mark { display: grid; place-items: center; width: 1.625rem; height: 1.625rem; border-radius: 50%; background: var(--sunk); font-size: .8125rem; font-weight: 620; }
.steps .mark.done { background: var(--accent); color: var(--on-accent); }
progress { width: 100%; accent-color: var(--accent); }
`;
