/** The inbox and the review page. */
export const REVIEW = `
.entry { display: flex; flex-wrap: wrap; gap: .375rem 1rem; align-items: center; }
.entry > :first-child { flex: 1 1 20rem; }
.entry a { color: inherit; font-weight: 560; text-decoration: none; }
.entry a::after { content: ''; position: absolute; inset: 0; }
.entry:hover a { color: var(--accent); }
.entry > strong { font-size: .875rem; }
.amount { white-space: nowrap; }
.changes { display: grid; gap: .75rem; }
.changes dd { display: flex; flex-wrap: wrap; gap: .125rem .5rem; align-items: center; white-space: pre-wrap; }
.changes .icon { color: var(--soft); }
.changes del { color: var(--soft); }
.changes dd > del { text-decoration: none; }
.changes ins { font-weight: 620; text-decoration: none; }
.changes.large dd:has(del) { font-size: 1.25rem; letter-spacing: -.01em; }
.changes.large dd.long { font-size: inherit; }
.changes.large:not(:has(del)) { grid-template-columns: repeat(auto-fill, minmax(min(9rem, 100%), 1fr)); font-size: .875rem; }
.changes.large:not(:has(del)) > :has(.long):not(:has(dd div)) { grid-column: 1 / -1; }
.trend { display: grid; grid-template-columns: repeat(auto-fit, minmax(8rem, 1fr)); gap: 1.25rem; padding-top: .875rem; border-top: 1px solid var(--line); }
.checks { display: grid; gap: .5rem; padding: 0; font-size: .8125rem; list-style: none; }
.checks li { display: flex; gap: .5rem; }
.checks .icon { color: var(--good); }
.timeline { padding: 0; font-size: .8125rem; list-style: none; }
.timeline li { position: relative; margin-left: .3rem; padding: 0 0 .875rem 1.125rem; border-left: 1px solid var(--line); }
.timeline li:last-child { padding-bottom: 0; border-color: transparent; }
.timeline li::before { content: ''; position: absolute; top: .3rem; left: -.35rem; width: .625rem; height: .625rem; border-radius: 50%; background: var(--tone); box-shadow: 0 0 0 .3rem var(--card); }
.timeline li.plain::before { border: 1.5px solid var(--edge); background: var(--card); }
.timeline .soft { font-size: .75rem; }
.decision { position: sticky; z-index: 1; bottom: .75rem; display: flex; flex-wrap: wrap; gap: .5rem 1rem; align-items: center; padding: .75rem 1rem; box-shadow: 0 .25rem 1.5rem rgb(0 0 0 / .14); }
.decision > :first-child { flex: 1 1 12rem; font-size: .875rem; }
.decision button { min-height: 2.75rem; }
.batch { padding: 0; }
.batch > header { padding: 1rem 1rem 0; }
.batch > .filters { padding: 0 1rem; }
.batch :is(th, td) { padding-block: .4rem; }
.batch tbody th { font-weight: 500; }
.batch .group th { background: var(--sunk); font-weight: 620; }
.batch .check { padding: 0; }
.batch tbody th .soft { display: block; }
.batch td.soft { min-width: 13.5rem; }
.batch .changes { gap: .125rem; }
.batch .changes > div { display: flex; flex-wrap: wrap; gap: 0 .5rem; align-items: baseline; }
.batch .changes .icon { width: .875rem; height: .875rem; }
.batch .numeric { text-align: right; white-space: nowrap; }
.batch .fault { font-weight: 450; }
.batch tr:has(input[name=row]:not(:checked)) { background: var(--page); color: var(--soft); text-decoration: line-through; }
.staged { max-height: 24rem; border: 1px solid var(--line); border-radius: .5rem; }
.nested { padding-top: .875rem; border-top: 1px solid var(--line); }
.nested > details > summary { padding: .25rem 0 .5rem; font-size: .875rem; font-weight: 600; }
:is(h2, h3) .check { font-size: inherit; }
.branch:has(> .split input:not(:checked)) > :not(.split) { opacity: .35; }
.settings { display: grid; grid-template-columns: repeat(auto-fill, minmax(9.5rem, 1fr)); gap: .375rem 1rem; font-size: .875rem; }
.settings dt, .pictures figcaption { color: var(--soft); font-size: .75rem; }
.settings dd { white-space: pre-wrap; }
.settings .wide { grid-column: 1 / -1; }
.common { margin-bottom: .75rem; padding: .625rem .75rem; border-radius: .5rem; background: var(--page); font-size: .875rem; }
.ads { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(15rem, 100%), 1fr)); gap: .625rem; }
.ads article { padding: .625rem; border: 1px solid var(--line); border-radius: .5rem; font-size: .875rem; }
.ads h3 { font-size: .875rem; }
.pictures { display: flex; flex-wrap: wrap; gap: .375rem; }
.pictures img { height: 5rem; min-width: 2.75rem; border: 1px solid var(--line); border-radius: .25rem; object-fit: contain; }
@media (max-width: 44rem) {
  .decision { bottom: 0; margin: 0 -1rem; border-width: 1px 0; border-radius: 0; }
  .decision .row, .decision .primary { flex: 1 1 auto; }
  .review .stats > :nth-child(3) { display: none; }
  .batch thead { display: none; }
  .batch :is(table, tbody) { display: block; }
  .batch tr { display: flex; flex-wrap: wrap; gap: .125rem .75rem; padding: .5rem 1rem .5rem 2.625rem; }
  .batch tr > :is(th, td) { padding: 0; text-align: left; }
  .batch tr > :is(th, td:first-of-type) { flex: 1 0 100%; }
  .batch tr > th .check { margin-left: -1.625rem; }
  .settings { grid-template-columns: repeat(2, minmax(0, 1fr)); }
  .batch td:empty { display: none; }
  .changes.large dd:has(del):not(.long) { font-size: 1.0625rem; }
  .batch .group { background: var(--sunk); }
}
`;
