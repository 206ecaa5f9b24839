import { computed } from "@preact/signals";
import { tree } from "../state/drawn";
import { auditing } from "../state/listing";
import { type StepName, step } from "../state/picks";
import { compare } from "./compare";
import { distance } from "./distance";
import { fail } from "./fail";
import { plan } from "./plan/plan";
import { read } from "./read";
import type { Step } from "./step";
import { write } from "./write";

const STEPS: Record<StepName, Step> = { distance, write, read, fail, compare, plan };
const NAMES = Object.keys(STEPS) as StepName[];

export const currentStep = computed(() => STEPS[step.value]);

const after = (count: number) => NAMES.at((NAMES.indexOf(step.value) + count) % NAMES.length)!;

function go(name: StepName): void {
  step.value = name;
  document.getElementById(`tab-${name}`)!.focus();
}

function onKeyDown({ key }: KeyboardEvent): void {
  const name = { ArrowLeft: after(-1), ArrowRight: after(1), Home: NAMES[0], End: NAMES.at(-1) }[
    key
  ];
  if (name) go(name);
}

export function StepTabs() {
  return (
    <div class="tabs" role="tablist" aria-label="Steps" onKeyDown={onKeyDown}>
      {NAMES.map((name, index) => (
        <button
          key={name}
          id={`tab-${name}`}
          type="button"
          role="tab"
          aria-selected={name === step.value}
          aria-controls="step"
          tabIndex={name === step.value ? 0 : -1}
          onClick={() => go(name)}
        >
          <span aria-hidden="true">{index + 1}</span>
          {STEPS[name].title}
        </button>
      ))}
    </div>
  );
}

function NoHosts() {
  if (auditing.busy.value) return <p>Reading the listing…</p>;
  return <p>There are no hosts to show. The note on the map says why.</p>;
}

export function StepPanel() {
  const { Panel } = currentStep.value;
  const next = after(1);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div key={step.value} id="step" role="tabpanel" aria-labelledby={`tab-${step}`} tabIndex={0}>
      {tree.value ? <Panel /> : <NoHosts />}
      {tree.value && next !== NAMES[0] && (
        <button type="button" class="next" onClick={() => go(next)}>
          Next: {STEPS[next].title} →
        </button>
      )}
    </div>
  );
}
