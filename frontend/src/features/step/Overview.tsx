import type { ComponentType } from "react";
import type { EventDetail, Kind } from "../../api/types";
import { deferred } from "../../ui/deferred";
import { ErrorSection } from "./ErrorSection";
import { Decision } from "./kinds/Decision";
import { Exchange } from "./kinds/Exchange";
import { MemoryRead } from "./kinds/MemoryRead";
import { PolicyCheck } from "./kinds/PolicyCheck";
import { Retrieval } from "./kinds/Retrieval";
import { Span } from "./kinds/Span";
import { StateChange } from "./kinds/StateChange";
import { ToolCall } from "./kinds/ToolCall";

// These bring the code that works out differences.
const MemoryDelete = deferred(async () => (await import("./kinds/MemoryChange")).MemoryDelete);
const MemoryWrite = deferred(async () => (await import("./kinds/MemoryChange")).MemoryWrite);

/** Each falls back to Exchange for a payload of a shape it does not know, so that nothing is ever left out. */
const FITTED: Partial<Record<Kind, ComponentType<{ detail: EventDetail }>>> = {
  "tool.call": ToolCall,
  "query.execute": Retrieval,
  "memory.read": MemoryRead,
  "memory.write": MemoryWrite,
  "memory.delete": MemoryDelete,
  "policy.check": PolicyCheck,
  decision: Decision,
  span: Span,
};

const MAY_HAVE_STATE: Kind[] = ["span", "agent.run"];

export function Overview({ detail }: { detail: EventDetail }) {
  const Fitted = FITTED[detail.kind] ?? Exchange;
  return (
    <>
      {(detail.error || detail.status === "error") && <ErrorSection error={detail.error} />}
      {MAY_HAVE_STATE.includes(detail.kind) && <StateChange eventId={detail.id} />}
      <Fitted detail={detail} />
    </>
  );
}
