import type { Project, ProjectChange } from "../../api/types";

export const RATES = { input: "Input", output: "Output", cached: "Cached", cache_write: "Cache write" };
export type Rate = keyof typeof RATES;
export type PriceRow = Record<Rate | "model", string> & { key: number };

/** The settings as they are typed. */
export interface Fields {
  name: string;
  conversation_attributes: string;
  user_attributes: string;
  prices: PriceRow[];
}

/** Only what was edited, so that saving leaves another admin's change to the rest alone. */
export type Draft = Partial<Fields>;

export function fieldsOf({ name, conversation_attributes, user_attributes, prices }: Project): Fields {
  return {
    name,
    conversation_attributes: conversation_attributes.join("\n"),
    user_attributes: user_attributes.join("\n"),
    prices: prices.map(({ model, input, output, cached, cache_write }, key) => ({
      key,
      model,
      input: String(input),
      output: String(output),
      cached: String(cached ?? ""),
      cache_write: String(cache_write ?? ""),
    })),
  };
}

export function newRow(rows: PriceRow[]): PriceRow {
  return { key: (rows.at(-1)?.key ?? -1) + 1, model: "", input: "", output: "", cached: "", cache_write: "" };
}

export function changeOf({ name, conversation_attributes, user_attributes, prices }: Draft): ProjectChange {
  const names = (text: string | undefined) =>
    text
      ?.split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  const optional = (text: string) => (text === "" ? null : Number(text));
  return {
    name,
    conversation_attributes: names(conversation_attributes),
    user_attributes: names(user_attributes),
    prices: prices?.map(({ model, input, output, cached, cache_write }) => ({
      model,
      input: Number(input),
      output: Number(output),
      cached: optional(cached),
      cache_write: optional(cache_write),
    })),
  };
}

/** The API names a field by its path, counting from 0. This names it as the form does. */
export function inFormWords(message: string): string {
  return message
    .replace(/^name:/, "Name:")
    .replace(/\bprices: (\d+): (\w+):/g, (_, at, field) => `Price ${Number(at) + 1}, ${field.replace("_", " ")}:`)
    .replace(/\bprices:/g, "Model prices:")
    .replace(/\b(conversation|user)_attributes:(?: (\d+):)?/g, (_, which, at) => {
      return `${which === "user" ? "End user" : "Conversation"}${at ? `, name ${Number(at) + 1}` : ""}:`;
    });
}
