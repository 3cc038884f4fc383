import type { ComponentProps } from "react";
import { LONGEST_VIEW_NAME } from "../../../api/savedViews";

export function ViewNameInput(props: ComponentProps<"input">) {
  return <input className="input" autoComplete="off" dir="auto" maxLength={LONGEST_VIEW_NAME} required {...props} />;
}
