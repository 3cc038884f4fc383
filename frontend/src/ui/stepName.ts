import type { Event } from "../api/types";
import { revealControls } from "./payload/controls";

type Named = Pick<Event, "name" | "tool_name" | "model">;

// Logfire names a span with its template, because the filled-in message may hold a payload.
const MODEL_PLACEHOLDER = "{request_data[model]!r}";

/** Some libraries give every tool's span one name, such as `ai.toolCall`. */
export function exactStepName({ name, tool_name, model }: Named): string {
  if (tool_name && !name.includes(tool_name)) return name ? `${tool_name} (${name})` : tool_name;
  return model ? name.replace(MODEL_PLACEHOLDER, () => model) : name;
}

/** Fit to show anywhere: its control characters are named. */
export function stepName(event: Named): string {
  return revealControls(exactStepName(event));
}
