export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f6f7f9; --ink: #1c2128; --soft: #59626d; --line: #d0d6dd; --link: #0a58b8;
  --pass: #17692f; --warn: #7d5200; --fail: #b3202c; --known: #0b6478; --fault: #fdeced;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151b; --panel: #191e26; --ink: #e3e8ee; --soft: #9ba6b3; --line: #38414d; --link: #7cb7ff;
    --pass: #62cf7d; --warn: #e6b450; --fail: #ff8f94; --known: #69cbe0; --fault: #3a1d22;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 62rem; margin: 0 auto; padding: 2rem 1rem 4rem; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; margin: 0; }
h2 { font-size: 1.2rem; margin: 2.5rem 0 0.6rem; }
h3 { font: 600 1rem/1.6 var(--mono); margin: 0; }
p { margin: 0.5rem 0; }
a { color: var(--link); }
h3 a { color: inherit; text-decoration: none; }
code, pre { font: 0.87em var(--mono); }
pre { background: var(--panel); margin: 0.5rem 0 0; padding: 0.8rem; border-radius: 6px; overflow: auto; max-height: 26rem; }
summary { cursor: pointer; color: var(--link); }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: baseline; padding: 0.35rem 1rem 0.35rem 0; border-bottom: 1px solid var(--line); }
th { color: var(--soft); font-size: 0.85rem; white-space: nowrap; }
@media (min-width: 50rem) { td > code:only-child, td > a { white-space: nowrap; } }
.soft { color: var(--soft); }
.badge { display: inline-block; padding: 0 0.55em; border: 1px solid; border-radius: 1em; color: var(--soft); font: 600 0.78rem/1.6 system-ui, sans-serif; white-space: nowrap; }
.badge.pass { color: var(--pass); } .badge.warn { color: var(--warn); }
.badge.fail { color: var(--fail); } .badge.known { color: var(--known); }
.counts { columns: 16rem; column-gap: 2rem; list-style: none; margin: 0; padding: 0; }
.counts li { display: flex; justify-content: space-between; gap: 1rem; padding: 0.15rem 0; border-bottom: 1px solid var(--line); break-inside: avoid; }
.counts span { white-space: nowrap; }
.finding { margin: 1.5rem 0; padding: 1rem 1.2rem; border: 1px solid var(--line); border-radius: 8px; scroll-margin-top: 1rem; }
.finding:target { outline: 2px solid var(--link); }

/* Each lane is two columns wide, so that its lifeline falls on a grid line. */
.diagram { margin: 1rem 0; background: var(--panel); border-radius: 6px; overflow-x: auto; }
.diagram ol {
  list-style: none; margin: 0.8rem 0; padding: 0 0 0.4rem; min-width: calc(var(--lanes) * 11rem);
  font: 0.8rem/1.35 var(--mono);
  background: linear-gradient(to right, transparent calc(50% - 1px), var(--line) 0 calc(50% + 1px), transparent 0) 0 0 / calc(100% / var(--lanes)) 100%;
}
.diagram li { display: grid; grid-template-columns: repeat(calc(var(--lanes) * 2), minmax(0, 1fr)); align-items: end; gap: 0.5rem 0; padding: 0.4rem 0; position: relative; }
.diagram li:first-child { padding-top: 0; }
.lane, .box { justify-self: center; padding: 0.2rem 0.7rem; background: var(--page); border: 1px solid var(--line); border-radius: 5px; text-align: center; }
.lane { font: 600 0.85rem/1.5 system-ui, sans-serif; }
.arrow { position: relative; padding: 0 0.8rem 0.2rem; border-bottom: 1.5px solid; text-align: center; }
.arrow.reply { border-bottom-style: dashed; }
.arrow::after { content: ''; position: absolute; bottom: -6px; border: 5px solid transparent; }
.arrow.right::after { right: 0; border-left: 9px solid; border-right: 0; }
.arrow.left::after { left: 0; border-right: 9px solid; border-left: 0; }
.diagram .fault { background: var(--fault); color: var(--fail); box-shadow: inset 4px 0 var(--fail); font-weight: 600; }
.fault .mark { position: absolute; left: 0.8rem; top: 0.4rem; font: 700 0.75rem system-ui, sans-serif; }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
`;
