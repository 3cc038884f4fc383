import { Braces, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Label } from "../../../api/conversations";
import { MenuChoice } from "../../../ui/MenuChoice";
import type { FilterName } from "../filters";
import styles from "./FilterBar.module.css";
import { FilterForm, FilterInput, type InputProps } from "./FilterForm";
import type { Field } from "./field";
import { LabelSuggestions } from "./LabelSuggestions";

export function textField(name: FilterName, label: string, Icon: LucideIcon, hint: string, input?: InputProps): Field {
  return {
    label,
    Icon,
    describe: (filters) => filters[name],
    cleared: { [name]: undefined },
    edit: (filters, apply) => (
      <FilterForm hint={hint} onApply={({ value }) => apply({ [name]: value || undefined })}>
        <FilterInput label={label} name="value" defaultValue={filters[name]} {...input} />
      </FilterForm>
    ),
  };
}

export function labelField(name: Label, label: string, Icon: LucideIcon): Field {
  const list = `${name}-suggestions`;
  const field = textField(name, label, Icon, "The whole name.", { list });
  return {
    ...field,
    describe: (filters) => (filters[name] === "" ? "(none)" : filters[name]),
    edit: (filters, apply) => (
      <>
        {field.edit(filters, apply)}
        <LabelSuggestions id={list} label={name} />
      </>
    ),
  };
}

export interface Choice {
  value: string;
  words: string;
  icon?: ReactNode;
}

export function choiceField(name: FilterName, label: string, Icon: LucideIcon, choices: Choice[]): Field {
  return {
    label,
    Icon,
    describe: (filters) => choices.find(({ value }) => value === filters[name])?.words ?? filters[name],
    cleared: { [name]: undefined },
    edit: (filters, apply) =>
      choices.map(({ value, words, icon }) => (
        <MenuChoice key={value} chosen={value === filters[name]} onChoose={() => apply({ [name]: value })}>
          {icon} {words}
        </MenuChoice>
      )),
  };
}

export interface Bound {
  name: FilterName;
  sign: "≥" | "≤" | "<";
}

export interface Unit {
  hint: string;
  format: (amount: number) => string;
  /** How many of the API's units make one that is typed. */
  scale: number;
}

const BOUND_WORDS = { "≥": "At least", "≤": "At most", "<": "Under" };

export function boundsField(label: string, Icon: LucideIcon, { hint, format, scale }: Unit, ...bounds: Bound[]): Field {
  const show = (text: string) => (Number(text) >= 0 ? format(Number(text)) : text);
  // Rounded, or 1.1 seconds would be 1100.0000000000002 ms.
  const times = (text: string | undefined, factor: number) =>
    text ? String(Number((Number(text) * factor).toPrecision(12))) : undefined;
  return {
    label,
    Icon,
    describe: (filters) =>
      bounds.flatMap(({ name, sign }) => (filters[name] ? `${sign} ${show(filters[name])}` : [])).join(", ") ||
      undefined,
    cleared: Object.fromEntries(bounds.map(({ name }) => [name, undefined])),
    edit: (filters, apply) => (
      <FilterForm
        hint={hint}
        onApply={(entered) => apply(Object.fromEntries(bounds.map(({ name }) => [name, times(entered[name], scale)])))}
      >
        <div className={styles.bounds}>
          {bounds.map(({ name, sign }) => (
            <FilterInput
              key={name}
              label={BOUND_WORDS[sign]}
              name={name}
              type="number"
              min={0}
              step="any"
              defaultValue={times(filters[name], 1 / scale)}
            />
          ))}
        </div>
      </FilterForm>
    ),
  };
}

/** One of the attributes that are set, or without `pair`, a further one. */
export function attributeField(all: string[], pair?: string): Field {
  const others = all.filter((other) => other !== pair);
  return {
    label: "Attribute",
    Icon: Braces,
    needsPayloads: true,
    describe: () => pair,
    cleared: { attribute: others },
    edit: (_, apply) => (
      <FilterForm
        hint="As key=value, on the step, its resource or its turn."
        onApply={({ value = "" }) => apply({ attribute: [...others, value] })}
      >
        <FilterInput label="Attribute" name="value" defaultValue={pair} pattern="[^=]+=.*" required />
      </FilterForm>
    ),
  };
}
