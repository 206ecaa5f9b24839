import type { Tone } from "./status";

/** A step's answer in short. */
export interface Answer {
  readonly question?: string;
  readonly headline: string;
  readonly detail?: string;
  /** The first reason for a no. The panel gives them all, so only the bar shows it. */
  readonly reason?: string;
  /** Makes it a verdict, which is a sentence in colour. */
  readonly tone?: Tone;
}

export const WORKING: Answer = { headline: "Working…" };

export function Figure({ answer }: { answer: Answer | undefined }) {
  if (!answer) return null;
  return (
    <p class={`figure ${answer.tone ?? ""}`}>
      {answer.question} <strong>{answer.headline}</strong> {answer.detail}
    </p>
  );
}

/** On a phone the panel is below the map, out of sight, so the answer is repeated by the map. */
export function AnswerBar({ answer }: { answer: Answer }) {
  const showPanel = () => document.getElementById("step")!.scrollIntoView();
  return (
    <div class="answer-bar">
      <div>
        <Figure answer={answer} />
        {answer.reason && <p class="reason">{answer.reason}</p>}
      </div>
      <button type="button" onClick={showPanel}>
        Details ↓
      </button>
    </div>
  );
}
