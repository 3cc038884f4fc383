import type { Ability } from "./types";

/** Of a project or a tenant. Decides only what is offered: the server decides what is allowed. */
export function may(ability: Ability, { abilities }: { abilities: Ability[] }): boolean {
  return abilities.includes(ability);
}
