/** The frame around every page. On a phone the sidebar is a popover, which needs no script. */
export const SHELL = `
.skip { position: absolute; z-index: 9; top: -4rem; left: .5rem; padding: .5rem 1rem; border-radius: .5rem; background: var(--card); }
.skip:focus { top: .5rem; }
.brand { display: flex; gap: .5rem; align-items: center; color: inherit; font-size: 1rem; font-weight: 680; letter-spacing: -.02em; text-decoration: none; }
.brand .icon { width: 1.75rem; height: 1.75rem; padding: .2rem; border-radius: .45rem; background: var(--accent); color: var(--on-accent); stroke-width: 2; }
.topbar { display: flex; gap: .75rem; align-items: center; padding: .375rem .5rem .375rem 1rem; border-bottom: 1px solid var(--line); background: var(--card); }
.topbar .brand { flex: none; }
.topbar .soft { flex: 1; overflow: hidden; text-align: right; text-overflow: ellipsis; white-space: nowrap; }
.sidebar { inset: 0 auto 0 0; width: 17rem; height: 100dvh; margin: 0; padding: 1rem .75rem .75rem; flex-direction: column; gap: .875rem;
  overflow-y: auto; border: 0; border-right: 1px solid var(--line); background: var(--card); color: inherit; font-size: .875rem; }
.sidebar:popover-open { display: flex; }
.sidebar::backdrop { background: rgb(0 0 0 / .4); }
.sidebar .brand { padding: 0 .5rem; }
.sidebar ul { padding: 0; list-style: none; }
.sidebar nav { display: grid; flex: 1; gap: .875rem; align-content: start; }
.sidebar nav p { padding: 0 .5rem .125rem; color: var(--soft); font-size: .75rem; font-weight: 550; }
.sidebar li a { display: flex; gap: .625rem; align-items: center; min-height: 2.5rem; padding: 0 .5rem; border-radius: .5rem; color: inherit; font-weight: 480; text-decoration: none; }
.sidebar li a .icon { color: var(--soft); }
.sidebar li a:hover { background: var(--sunk); }
.sidebar li a[aria-current], .sidebar li a[aria-current] .icon { background: var(--good-bg); color: var(--good); font-weight: 600; }
.count { margin-left: auto; padding: 0 .45rem; border-radius: 1rem; background: var(--accent); color: var(--on-accent); font-size: .75rem; font-weight: 650; white-space: nowrap; }
.switcher { border: 1px solid var(--line); border-radius: .625rem; }
.switcher summary { display: flex; gap: .5rem; align-items: center; justify-content: space-between; padding: .4rem .625rem; line-height: 1.3; list-style: none; }
.switcher summary::-webkit-details-marker { display: none; }
.switcher summary strong { display: block; }
.switcher ul { padding: .25rem; border-top: 1px solid var(--line); }
.person { display: flex; gap: .25rem; align-items: center; padding: .5rem 0 0 .5rem; border-top: 1px solid var(--line); }
.person a { flex: 1; overflow: hidden; padding: .25rem 0; color: inherit; font-size: .8125rem; text-decoration: none; text-overflow: ellipsis; white-space: nowrap; }
.person a:hover { text-decoration: underline; }
.banner { display: flex; flex-wrap: wrap; gap: .25rem .75rem; align-items: center; justify-content: center; padding: .375rem 1rem; background: var(--tone-bg); color: var(--tone); font-size: .8125rem; text-align: center; }
.banner a { color: inherit; }
main { max-width: 70rem; margin: 0 auto; padding: 1.25rem 1rem 3rem; outline: 0; }
.heading { display: flex; flex-wrap: wrap; gap: .75rem 1.5rem; align-items: end; justify-content: space-between; margin-bottom: .25rem; }
.heading > :first-child { display: grid; flex: 1 1 20rem; gap: .375rem; }
.heading p { max-width: 46rem; color: var(--soft); }
.back { display: inline-flex; gap: .125rem; align-items: center; min-height: 1.5rem; color: var(--soft); font-size: .8125rem; text-decoration: none; }
.back:hover { color: var(--ink); }
.alone { max-width: 29rem; padding-top: min(10vh, 5rem); }
.alone > .brand { justify-content: center; margin-bottom: .5rem; font-size: 1.125rem; }
.alone > .card { padding: 1.5rem; }
.alone h1 { font-size: 1.25rem; }
.alone .button, .alone button { flex: 1; }
.alone .person { border: 0; }
.alone .person button { flex: none; }
.heading > .row:empty { display: none; }
@media (max-width: 44rem) { main { padding-top: 1rem; } .heading p { font-size: .875rem; } .banner { font-size: .75rem; } }
@media (min-width: 56rem) {
  .shell { display: grid; grid-template-columns: 15rem minmax(0, 1fr); }
  .topbar { display: none; }
  .sidebar { display: flex; position: sticky; width: auto; }
  .sidebar li a { min-height: 2rem; }
  .shell main { padding: 2rem 2rem 4rem; }
}
`;
