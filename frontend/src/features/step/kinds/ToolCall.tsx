import type { EventDetail } from "../../../api/types";
import { Pair, ValueSection } from "../Section";
import { NOT_RECORDED } from "./Exchange";

export function ToolCall({ detail }: { detail: EventDetail }) {
  const { name, tool_name, input, output, status } = detail;
  return (
    <>
      {tool_name && !name.includes(tool_name) && <ValueSection title="Tool" value={tool_name} />}
      <Pair>
        <ValueSection title="Arguments" value={input} ifAbsent={NOT_RECORDED} />
        <ValueSection
          title="Result"
          value={output}
          ifAbsent={status === "ok" ? "None, or not recorded." : undefined}
          tall
        />
      </Pair>
    </>
  );
}
