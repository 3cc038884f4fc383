import type { ComponentType } from "react";
import type { ViewProps } from "./ViewProps";

interface View {
  label: string;
  Body: ComponentType<ViewProps>;
  /** Hidden from analysts. */
  needsPayloads: boolean;
}

/** By their names in the address. The timeline comes before these. */
export const VIEWS: Record<string, View> = {};
