import escapeHtml from 'escape-html';
import { RULES, RULE_IDS, explain, type Finding, type Report } from '#model';
import { renderDiagram } from './diagram.js';
import { htmlBadge, htmlPage, htmlProse, htmlTable, htmlText } from './html-page.js';
import { renderScenario, slugOf } from './scenario-files.js';
import * as summary from './summary.js';
import { counted } from './text.js';

const code = (text: string): string => `<code>${htmlText(text)}</code>`;

/** One finding with its diagram. On a page of several clients, give each its own `anchor`. */
export function renderFindingHtml(finding: Finding, anchor = slugOf(finding.id)): string {
  const explanation = explain(finding.id);
  const id = htmlText(anchor);
  const proof = summary.proofText(finding);
  const file = code(`${slugOf(finding.id)}.json`);
  return `<section class="finding" id="${id}">
<h3>${htmlBadge(summary.statusOf(finding))} <a href="#${id}">${htmlText(finding.id)}</a></h3>
<p class="soft">Basis: ${htmlText(summary.basisText(finding))}. Seen in ${htmlText(summary.seenText(finding))}.</p>
<p>${htmlText(finding.message)} ${htmlProse(explanation?.diagnosis ?? '')}</p>
${renderDiagram(finding.trace)}
${proof ? `<p><strong>Proof:</strong> ${htmlProse(proof)}</p>` : ''}
${explanation ? `<p><strong>Fix:</strong> ${htmlProse(explanation.fix)}</p>` : ''}
<details><summary>Scenario</summary>
<p>To replay it, save it as ${file} and give that to <code>pagewalk check --scenario</code>.</p>
<pre>${escapeHtml(renderScenario(finding.scenario))}</pre>
</details>
</section>`;
}

function section(title: string, rows: unknown[], html: string): string {
  return rows.length > 0 ? `<h2>${title}</h2>\n${html}` : '';
}

function findingsSection(report: Report): string {
  const findings = (['fail', 'warn', 'known'] as const).flatMap((status) =>
    summary.findingsThat(report, status),
  );
  const rows = findings.map((finding) => [
    htmlBadge(summary.statusOf(finding)),
    `<a href="#${slugOf(finding.id)}">${code(finding.id)}</a>`,
    htmlProse(explain(finding.id)?.diagnosis ?? ''),
    htmlBadge(finding.basis.level, 'basis'),
  ]);
  const index = htmlTable(['Result', 'Finding', 'Cause', 'Basis'], rows);
  const legend = `<p class="soft"><em>must</em> and <em>should</em> are the specification's words; <em>policy</em> is pagewalk's own policy.</p>`;
  const details = findings.map((finding) => renderFindingHtml(finding));
  return section('Findings', findings, [index, legend, ...details].join('\n'));
}

function staleSection({ stale = [] }: Report): string {
  const lines = stale.map(
    (id) => `<p>${htmlBadge('stale', 'fail')} ${code(id)} ${summary.STALE_ADVICE}</p>`,
  );
  return section('Stale baseline entries', lines, lines.join('\n'));
}

function rulesSection(report: Report): string {
  const rows = RULE_IDS.map((rule) => {
    const status = report.rules[rule];
    const needs = ` <span class="soft">Needs ${htmlProse(RULES[rule].needs)}.</span>`;
    const meaning = htmlProse(RULES[rule].meaning) + (status === 'not-exercised' ? needs : '');
    return [htmlBadge(status), code(rule), meaning];
  });
  return section('Rules', rows, htmlTable(['Result', 'Rule', 'It fires when'], rows));
}

function countsSection(title: string, counts: Record<string, number>): string {
  const items = Object.entries(counts).map(
    ([name, count]) => `<li>${htmlText(name)} <span class="soft">${counted(count, 'case')}</span>`,
  );
  return section(title, items, `<ul class="counts">\n${items.join('\n')}\n</ul>`);
}

/** The whole report as one file that needs no network and no script. */
export function renderHtml(report: Report): string {
  const outcome = summary.outcomeOf(report);
  const tone = outcome === 'passed' ? 'pass' : outcome === 'failed' ? 'fail' : 'warn';
  const body = [
    '<h1>pagewalk report</h1>',
    `<p>${htmlText(summary.runText(report))}</p>`,
    `<p>${htmlBadge(outcome, tone)} ${summary.tallyText(report)}. <span class="soft">${summary.casesText(report)}.</span></p>`,
    staleSection(report),
    findingsSection(report),
    rulesSection(report),
    countsSection('Features exercised', report.features),
    countsSection('Left untested', report.notExercised),
  ];
  return htmlPage(`pagewalk: ${report.client.name}`, body.filter(Boolean).join('\n'));
}
