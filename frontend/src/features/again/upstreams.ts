import type { ModelApi } from "../../api/again";

export interface Route {
  upstream: string;
  api: ModelApi;
}

export const API_TITLES: Record<ModelApi, string> = {
  chat: "Chat Completions",
  responses: "Responses",
  messages: "Messages",
};

/** Only names are known of upstreams, so these are first guesses, which the member can change. */
const SPEAKS_MESSAGES = /anthropic|claude/;
const SPEAKS_OPENAI = /openai|azure/;

export function likelyUpstream(names: string[], api: ModelApi): string {
  const fitting = names.filter((name) => likelyApi(name, api) === api);
  return fitting.find((name) => SPEAKS_MESSAGES.test(name) || SPEAKS_OPENAI.test(name)) ?? fitting[0] ?? names[0] ?? "";
}

export function likelyApi(name: string, recorded: ModelApi): ModelApi {
  if (SPEAKS_MESSAGES.test(name)) return "messages";
  return SPEAKS_OPENAI.test(name) && recorded === "messages" ? "chat" : recorded;
}

export function routeTo(upstream: string, usualApi: ModelApi): Route {
  return { upstream, api: likelyApi(upstream, usualApi) };
}
