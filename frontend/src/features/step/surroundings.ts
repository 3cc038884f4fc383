import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { createContext, use, useMemo } from "react";
import { eventsQuery } from "../../api/conversations";
import { linksQuery } from "../../api/inspection";
import { itemsOf } from "../../api/paging";
import { buildOutline, type Step } from "../replay/outline";

interface Surroundings {
  conversationId: string;
  stepOf: Map<string, Step>;
}

/** The conversation that the inspected step is in. */
export const Surroundings = createContext<Surroundings>({ conversationId: "", stepOf: new Map() });

/** Reads the steps that the page has loaded, and fetches nothing. */
export function useSurroundings(conversationId: string): Surroundings {
  const { data } = useInfiniteQuery({ ...eventsQuery(conversationId), enabled: false });
  return useMemo(
    () => ({ conversationId, stepOf: buildOutline(data ? itemsOf(data.pages) : []).stepOf }),
    [conversationId, data],
  );
}

/** How an event bears on others. Only a payload that is already shown asks for this. */
export function useLinks(eventId: string) {
  const { conversationId, stepOf } = use(Surroundings);
  return useQuery(linksQuery(conversationId, eventId, stepOf.size));
}
