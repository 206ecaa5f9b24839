import { markup } from "./markup";

export const STYLE = markup`
@page { margin: 14mm }
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact }
body { max-width: 784px; margin: 0 auto; padding: 32px; color: #182133; background: #fff;
  font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
header { display: flex; flex-wrap: wrap; gap: 0 16px; justify-content: space-between; align-items: baseline }
h1 { margin: 0; font-size: 20px }
h2 { margin: 0 0 6px; font-size: 15px; break-after: avoid }
p, ul { margin: 4px 0 }
ul { padding-left: 18px }
section { margin-top: 20px }
li, tr, svg { break-inside: avoid }
svg { display: block; width: 100% }
time, small, th, .quiet { color: #566176 }
.good { --ink: #146c43; --tint: #e3f5eb }
.warning { --ink: #8a4100; --tint: #fff3e0 }
.bad { --ink: #b3202f; --tint: #fde9eb }
.preview { margin-top: 12px; padding: 6px 12px; border: 2px dashed #566176; border-radius: 4px }
.verdict { margin-top: 12px; padding: 12px 16px; border-left: 6px solid var(--ink); border-radius: 4px; background: var(--tint) }
.verdict strong { font-size: 26px; line-height: 1.2 }
.verdict strong, h2.good, h2.bad, b.good, b.bad { color: var(--ink) }
.counts { display: grid; grid-template-columns: repeat(auto-fit, minmax(130px, 1fr)); gap: 8px; margin: 10px 0 0 }
.counts div { padding: 8px 12px; border: 1px solid #d5dbe6; border-radius: 4px }
.counts dt { color: #566176; font-size: 13px }
.counts dd { margin: 0; font-size: 11px; color: #566176 }
.counts dt + dd { font-size: 22px; font-weight: 700; color: #182133 }
table { width: 100%; border-collapse: collapse; font-size: 13px }
th, td { padding: 3px 0 3px 14px; border-bottom: 1px solid #e6eaf1; text-align: left; vertical-align: top }
th { font-weight: 400; white-space: nowrap }
tr > :first-child { padding-left: 0 }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
footer { margin-top: 20px; font-size: 12px; color: #566176 }
@media (max-width: 520px) { body { padding: 16px } th { white-space: normal } }
@media print {
  body { padding: 0; font-size: 11px; line-height: 1.35 }
  table, footer, .counts dt { font-size: 10px }
  section, footer { margin-top: 12px }
  .verdict { padding: 8px 14px }
  .counts { grid-template-columns: repeat(auto-fit, minmax(100px, 1fr)); gap: 5px }
  .counts div { padding: 4px 8px }
  .counts dd { font-size: 9px }
  .counts dt + dd { font-size: 18px }
}
`;
