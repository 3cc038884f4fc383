import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { linksQuery } from "../../api/inspection";
import type { Step } from "../replay/outline";

interface Surroundings {
  conversationId: string;
  stepOf: Map<string, Step>;
}

/** The conversation that the inspected step is in. */
export const Surroundings = createContext<Surroundings>({ conversationId: "", stepOf: new Map() });

/** How an event bears on others. Only a payload that is already shown asks for this. */
export function useLinks(eventId: string) {
  const { conversationId, stepOf } = use(Surroundings);
  return useQuery(linksQuery(conversationId, eventId, stepOf.size));
}
