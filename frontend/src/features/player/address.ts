import type { Kind } from "../../api/types";
import { KINDS } from "../../ui/kinds";
import { type Breakpoint, LONGEST_TEXT, RULES, readBreakpoints, writeBreakpoint } from "./breakpoints";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];

/** All that a teammate needs to see the same. Steps are named by id, since a late span changes their numbers. */
export interface Address {
  step: string | null;
  view: string;
  tab: string;
  kinds: Kind[];
  exclude: Kind[];
  from: string | null;
  to: string | null;
  speed: number;
  breakpoints: Breakpoint[];
  find: string;
}

interface Written {
  search: string;
  hash: string;
}

const USUAL: Address = {
  step: null,
  view: "timeline",
  tab: "overview",
  kinds: [],
  exclude: [],
  from: null,
  to: null,
  speed: 1,
  breakpoints: [],
  find: "",
};

/** What is missing or makes no sense is taken from `base`. */
export function readAddress({ search, hash }: Written, base = USUAL): Address {
  const query = new URLSearchParams(search);
  const fragment = new URLSearchParams(hash.slice(1));
  const kindsIn = (name: string) => query.has(name) && KINDS.filter((kind) => listed(query, name).includes(kind));
  const breakpoints = readBreakpoints([...query.getAll("break"), ...fragment.getAll("break")]);
  return {
    step: query.get("step") || base.step,
    view: query.get("view") || base.view,
    tab: query.get("tab") || base.tab,
    kinds: kindsIn("kinds") || base.kinds,
    exclude: kindsIn("exclude") || base.exclude,
    from: query.get("from") || base.from,
    to: query.get("to") || base.to,
    speed: SPEEDS.find((speed) => speed === Number(query.get("speed"))) ?? base.speed,
    breakpoints: breakpoints.length > 0 ? breakpoints : base.breakpoints,
    find: fragment.get("find")?.slice(0, LONGEST_TEXT) ?? base.find,
  };
}

function listed(query: URLSearchParams, name: string): string[] {
  return query.getAll(name).flatMap((list) => list.split(","));
}

/** Typed text goes in the fragment, which a browser never sends, so that it reaches no proxy's log. */
export function writeAddress(address: Address): Written {
  const query = new URLSearchParams();
  const fragment = new URLSearchParams();
  for (const name of ["step", "view", "tab", "kinds", "exclude", "from", "to", "speed"] as const) {
    if (String(address[name]) !== String(USUAL[name])) query.set(name, String(address[name]));
  }
  for (const breakpoint of address.breakpoints) {
    (RULES[breakpoint.on].takes === "text" ? fragment : query).append("break", writeBreakpoint(breakpoint));
  }
  if (address.find) fragment.set("find", address.find);
  return { search: legible("?", query), hash: legible("#", fragment) };
}

function legible(prefix: string, parameters: URLSearchParams): string {
  return parameters.size > 0 ? prefix + String(parameters).replaceAll("%2C", ",").replaceAll("%3A", ":") : "";
}
