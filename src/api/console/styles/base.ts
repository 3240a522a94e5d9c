/** Colours, type and bare elements. */
export const BASE = `
:root {
  color-scheme: light dark;
  --page: #f7f7f5; --card: #fff; --sunk: #f2f2ef; --ink: #17201d; --soft: #59635f; --line: #e3e4e0; --edge: #858d89;
  --accent: #0d6b53; --on-accent: #fff; --chart: #9ccfbd; --shadow: 0 1px 2px rgb(23 32 29 / .05);
  --good: #0b5f49; --good-bg: #e1f3ec; --warn: #774900; --warn-bg: #fdf1d8; --bad: #a3211e; --bad-bg: #fce8e6;
  --info: #1e4f96; --info-bg: #e6eefb; --agent: #5b3fa8; --agent-bg: #f4f1fc;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101413; --card: #181d1c; --sunk: #212726; --ink: #e9edeb; --soft: #a0aaa6; --line: #2b3331; --edge: #6f7a76;
    --accent: #5fd0ad; --on-accent: #08201a; --chart: #2f6d5a; --shadow: none;
    --good: #82dfc1; --good-bg: #14332a; --warn: #f2c879; --warn-bg: #372b12; --bad: #f7a9a4; --bad-bg: #3f1e1c;
    --info: #a5c6f7; --info-bg: #192b45; --agent: #c5b4f7; --agent-bg: #221e33;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
html { -webkit-text-size-adjust: 100%; scroll-padding: 4.5rem 0 7rem; }
body { margin: 0; background: var(--page); color: var(--ink); font: .9375rem/1.5 Inter, system-ui, sans-serif; overflow-wrap: anywhere;
  /* Inter would draw 1x1 and -> as signs, and a name must read as it was written. */
  font-variant-ligatures: no-contextual; }
h1, h2, h3, h4, p, ul, ol, dl, dd, figure, blockquote, pre { margin: 0; }
h1 { font-size: 1.5rem; font-weight: 650; line-height: 1.25; letter-spacing: -.02em; }
@media (max-width: 44rem) { h1 { font-size: 1.25rem; } }
h2 { font-size: 1rem; font-weight: 620; letter-spacing: -.01em; }
h3, h4 { font-size: .9375rem; font-weight: 600; }
strong { font-weight: 620; }
ul, ol { padding-left: 1.25rem; }
a { color: var(--accent); text-underline-offset: .15em; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
code, pre { font: .8125rem/1.55 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; }
code { padding: .1em .3em; border-radius: .25rem; background: var(--sunk); }
pre { padding: .75rem .875rem; border-radius: .5rem; background: var(--sunk); white-space: pre-wrap; }
pre code { padding: 0; }
blockquote { white-space: pre-wrap; }
img { display: block; max-width: 100%; }
summary { cursor: pointer; }
time { white-space: nowrap; }
.icon { flex: none; width: 1.125rem; height: 1.125rem; fill: none; stroke: currentColor; stroke-width: 1.75; stroke-linecap: round; stroke-linejoin: round; }
.soft { color: var(--soft); font-size: .8125rem; font-weight: 400; }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }
.stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1rem; align-content: start; }
.stack.tight { gap: .5rem; }
.row { display: flex; flex-wrap: wrap; gap: .5rem; align-items: center; }
.split { display: flex; flex-wrap: wrap; gap: .375rem 1rem; align-items: center; justify-content: space-between; }
.grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(17rem, 100%), 1fr)); gap: 1rem; }
.columns { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1rem; align-items: start; }
@media (min-width: 72rem) { .columns { grid-template-columns: minmax(0, 1fr) 20rem; } .columns.even { grid-template-columns: repeat(2, minmax(0, 1fr)); } }
.good { --tone: var(--good); --tone-bg: var(--good-bg); }
.warn { --tone: var(--warn); --tone-bg: var(--warn-bg); }
.bad { --tone: var(--bad); --tone-bg: var(--bad-bg); }
.info { --tone: var(--info); --tone-bg: var(--info-bg); }
.plain { --tone: var(--soft); --tone-bg: var(--sunk); }
`;
