import type { Kind } from "../../../api/types";
import { revealControls } from "../../../ui/payload/controls";
import { stepName } from "../../../ui/stepName";
import { hasFailed, type Step } from "../../replay/outline";
import { lengthOf } from "../times";

/** What the steps of one node have in common. */
export interface Operation {
  key: string;
  kind: Kind;
  name: string;
  model: string | null;
  /** The framework's name for the part of the agent that it runs in, such as a LangGraph node. */
  stage: string | null;
  /** The agent that it runs under. */
  owner: Operation | null;
  isAgent: boolean;
}

/** A plain span that takes this long is taken for work of its own, such as a tool that nothing marks as one. */
const NOTABLE_MS = 25;
const PLUMBING = /^(__\w+__$|Runnable|ChannelWrite|Branch<)/;
const OPERATION_PREFIX = /^(invoke_agent|invoke_workflow|execute_task|execute_tool|chat|generate_content) (?=.)/;

function nameOf({ event }: Step): string {
  const tool = event.kind === "tool.call" && revealControls(event.tool_name ?? "");
  const name = tool || stepName(event).replace(OPERATION_PREFIX, "");
  // "Step 1" and "Step 2" are one thing done twice.
  return event.kind === "span" ? name.replace(/[ _#-]\d+$/, "") : name;
}

/** The steps that are more than plain spans, and those that hold one. */
function findWork(steps: Step[]): Set<Step> {
  const work = new Set<Step>();
  for (const step of steps.toReversed()) {
    if (step.event.kind !== "span") work.add(step);
    if (step.parent && work.has(step)) work.add(step.parent);
  }
  return work;
}

/**
 * Names of spans that say something: those that hold work beside other work (stages), and those that take time by
 * themselves. Names are judged over the whole conversation, so that a span is treated alike in every turn.
 */
function findTellingNames(steps: Step[], work: Set<Step>) {
  const stages = new Set<string>();
  const notable = new Set<string>();
  for (const step of steps) {
    const isPlain = step.event.kind === "span" && !work.has(step);
    if (isPlain && lengthOf(step.event) >= NOTABLE_MS) notable.add(nameOf(step));
    const names = new Set(step.children.filter((child) => work.has(child)).map(nameOf));
    if (names.size > 1) for (const name of names) stages.add(name);
  }
  return { stages, notable };
}

interface Surroundings {
  owner: Operation | null;
  stage: string | null;
  /** Within a call, where plain spans are only its HTTP requests and the like. */
  isInCall: boolean;
}

const OUTSIDE: Surroundings = { owner: null, stage: null, isInCall: false };

/** The operation of each step that the graph shows. The others are seen through. */
export function findOperations(steps: Step[]): Map<Step, Operation> {
  const work = findWork(steps);
  const turnsWithWork = new Set([...work].map(({ turn }) => turn));
  const { stages, notable } = findTellingNames(steps, work);
  const byKey = new Map<string, Operation>();
  const operations = new Map<Step, Operation>();
  const within = new Map<Step | null, Surroundings>();

  function isShown(step: Step, name: string, { isInCall }: Surroundings): boolean {
    if (step.event.kind !== "span" || !turnsWithWork.has(step.turn)) return true;
    if (hasFailed(step) && !step.children.some(hasFailed)) return true;
    return !work.has(step) && !isInCall && notable.has(name) && !PLUMBING.test(name);
  }

  for (const step of steps) {
    const around = within.get(step.parent) ?? OUTSIDE;
    const { kind } = step.event;
    const model = step.event.model && revealControls(step.event.model);
    const name = nameOf(step);
    const isAgent = kind === "agent.run" || standsForAgent(step, work);
    if (!isAgent && !isShown(step, name, around)) {
      within.set(
        step,
        work.has(step) && stages.has(name) && !PLUMBING.test(name) ? { ...around, stage: name } : around,
      );
      continue;
    }
    const { owner } = around;
    const stage = isAgent || around.stage === name ? null : around.stage;
    // Only two owners count, so that an agent that calls itself does not add nodes without end.
    const place = isAgent ? [owner?.name] : [owner?.name, owner?.owner?.name];
    const key = JSON.stringify([kind, name, isAgent ? null : model, stage, ...place]);
    const operation = byKey.get(key) ?? { key, kind, name, model: isAgent ? null : model, stage, owner, isAgent };
    byKey.set(key, operation);
    operations.set(step, operation);
    within.set(step, isAgent ? { ...OUTSIDE, owner: operation } : { ...around, isInCall: true });
  }
  return operations;
}

/** Many frameworks mark no agent, and then the turn's root is the nearest thing to one. */
function standsForAgent(step: Step, work: Set<Step>): boolean {
  if (step.parent || step.event.kind !== "span") return false;
  const inner = step.children.filter((child) => work.has(child));
  return inner.length > 1 || inner.some(({ event }) => event.kind !== "agent.run");
}
