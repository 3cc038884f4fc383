import type { ChatTurn } from "../../../api/chat";
import type { Part } from "../../../api/types";
import type { Outline, OutlineTurn, Step } from "../../replay/outline";
import { lengthOf, startOf } from "../times";

export interface Speech {
  parts: Part[];
  /** The step that holds or produced the words, unless it has yet to load. */
  step: Step | undefined;
  timeMs: number;
}

/** A turn as the end user saw it. */
export interface Exchange {
  turn: OutlineTurn;
  first: Step;
  last: Step;
  question: Speech | null;
  answer: Speech | null;
  /** The index of the step at which the answer, or the lack of one, is known. */
  endsAt: number;
  waitedMs: number;
  failed: boolean;
  paused: boolean;
  hasLostPayloads: boolean;
}

/** The SDK sends feedback that comes after a turn as a trace of its own, which the end user never saw. */
function isScore({ event }: Step): boolean {
  return event.kind === "span" && event.name === "score";
}

export function exchangesOf(chat: ChatTurn[], { steps, stepOf }: Outline): Exchange[] {
  const said = new Map(chat.map((turn) => [turn.trace_id, turn]));
  const spans = new Map<OutlineTurn, { first: Step; last: Step }>();
  const lastWithin = new Map<Step, number>();
  for (const step of steps) spans.set(step.turn, { first: spans.get(step.turn)?.first ?? step, last: step });
  for (const step of steps.toReversed()) {
    const last = lastWithin.get(step) ?? step.index;
    if (step.parent) lastWithin.set(step.parent, Math.max(lastWithin.get(step.parent) ?? 0, last));
  }

  return [...spans].flatMap(([turn, { first, last }]) => {
    const { question, answer, failed, paused = false, payload_loss } = said.get(turn.id) ?? {};
    if (failed === undefined) return [];
    if (!question && !answer && first === last && isScore(first)) return [];
    const answering = stepOf.get(answer?.event_id ?? "");
    const askedMs = startOf(first.event);
    const answeredMs = answering ? startOf(answering.event) + lengthOf(answering.event) : turn.endMs;
    // An agent run comes before its steps, but has its answer only after them.
    const isCall = answering?.event.kind === "llm.call";
    return {
      turn,
      first,
      last,
      question: question ? { parts: question.parts, step: stepOf.get(question.event_id), timeMs: askedMs } : null,
      answer: answer ? { parts: answer.parts, step: answering, timeMs: answeredMs } : null,
      endsAt: answering ? (isCall ? answering.index : (lastWithin.get(answering) ?? answering.index)) : last.index,
      waitedMs: Math.max(0, answeredMs - askedMs),
      failed,
      paused,
      hasLostPayloads: Boolean(payload_loss),
    };
  });
}

export type Phase = "to come" | "working" | "ended";

export function phaseOf({ first, endsAt }: Exchange, current: Step | undefined): Phase {
  if (!current || current.index >= endsAt) return "ended";
  return current.index < first.index ? "to come" : "working";
}
