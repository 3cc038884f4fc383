import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { type IdList, type ListChoices, readIdList } from "../../api/erasures";
import type { Project } from "../../api/types";
import { formatCount, plural } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Choice } from "./Choice";
import { EraseDialog } from "./EraseDialog";
import styles from "./erasure.module.css";
import { MAX_IDS } from "./wording";

export type Kind = NonNullable<ListChoices["of"]>;
type Separator = NonNullable<ListChoices["separator"]> | "";

const MAX_BYTES = 16 * 2 ** 20;
const SEPARATORS: [Separator, string][] = [
  ["", "Detect"],
  ["comma", "Comma"],
  ["semicolon", "Semicolon"],
  ["tab", "Tab"],
  ["pipe", "Pipe"],
  ["space", "Space"],
  ["none", "None: one id a line"],
];

/** How the list was understood, and the means to correct that. */
export function ListReading({ project, kind, file }: { project: Project; kind: Kind; file: Blob }) {
  const [choices, setChoices] = useState<ListChoices>({ of: kind });
  const [isAsking, setAsking] = useState(false);
  const { data, error, isFetching } = useQuery({
    queryKey: ["id list", useId(), choices],
    queryFn: ({ signal }) => {
      if (file.size > MAX_BYTES) throw new Error("The list is over 16 MiB. Save the column of ids alone, or split it.");
      return readIdList(project.tenant.id, file, choices, signal);
    },
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });
  const ids = data?.ids ?? [];
  const problem = error?.message ?? data?.question ?? (ids.length > MAX_IDS && tooLong(ids.length));
  return (
    <div className={styles.card}>
      {file instanceof File && <strong>{file.name}</strong>}
      <div className={styles.row}>
        <Choice
          label="Column"
          value={choices.column ?? ""}
          options={[["", "Detect"], ...(data?.columns ?? []).map(columnOption), ["all", "Every cell is an id"]]}
          onChange={(column) => setChoices({ ...choices, column: column || undefined })}
        />
        <Choice
          label="Separator"
          value={choices.separator ?? ""}
          options={SEPARATORS}
          onChange={(separator) => setChoices({ ...choices, column: undefined, separator: separator || undefined })}
        />
        <Choice
          label="Header"
          value={String(choices.header ?? "")}
          options={[
            ["", "Detect"],
            ["true", "The list has one"],
            ["false", "The list has none"],
          ]}
          onChange={(header) => setChoices({ ...choices, header: header ? header === "true" : undefined })}
        />
      </div>
      {data && data.notes.length > 0 && (
        <Notice tone="info">
          {data.notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Notice>
      )}
      {problem && (
        <Notice tone="warning" role="alert">
          {problem} {data?.question && "Choose the column."}
        </Notice>
      )}
      <div className={styles.offer}>
        <p role="status">{isFetching ? "Reading…" : data && ids.length > 0 && summary(data)}</p>
        <button
          type="button"
          className="button"
          disabled={isFetching || Boolean(problem)}
          onClick={() => setAsking(true)}
        >
          Preview erasure of the list
        </button>
      </div>
      {isAsking && (
        <EraseDialog
          project={project}
          title={`Erase ${plural(ids.length, kind === "user_ids" ? "end user" : "conversation")}?`}
          subject={() => ({ [kind]: ids, project_id: kind === "external_ids" ? project.id : undefined })}
          onClose={() => setAsking(false)}
        />
      )}
    </div>
  );
}

function columnOption({ number, heading, examples }: IdList["columns"][number]): [string, string] {
  return [String(number), `${heading ?? `Column ${number}`}: ${examples.join(", ")}`];
}

function summary({ ids, duplicates }: IdList): string {
  const repeats = duplicates ? ` (${plural(duplicates, "repeat")} left out)` : "";
  const first = ids.slice(0, 3).map((id) => id.slice(0, 40));
  return `${plural(ids.length, "id")}${repeats}: ${first.join(", ")}${ids.length > first.length ? ", …" : ""}`;
}

function tooLong(count: number): string {
  const limit = `The list has ${formatCount(count)} ids, and one erasure takes ${formatCount(MAX_IDS)}.`;
  return `${limit} Split it, or use the command playhead erase, which does that for you.`;
}
