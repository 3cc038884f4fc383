import { useInfiniteQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { type Failure, failureQuery, type Run, runsQuery } from "../../../api/failures";
import { itemsOf } from "../../../api/paging";
import table from "../../../ui/DataTable.module.css";
import { Notice } from "../../../ui/Notice";
import { Topic } from "../../../ui/Page";
import { Loading } from "../../../ui/Placeholder";
import { Segments } from "../../../ui/Segments";
import running from "../../experiments/running/running.module.css";
import styles from "../failures.module.css";
import { PURPOSES } from "../looks";
import { RunRow } from "./RunRow";

type Choice = Run["purpose"] | "all";

const CHOICES: Record<Choice, string> = {
  all: "All",
  experiment: "Experiments",
  verification: "Verifications",
  regression: "Regressions",
};

export function Runs({ failure }: { failure: Failure }) {
  const [chosen, choose] = useState<Choice>("all");
  const list = useInfiniteQuery(runsQuery(failure, chosen === "all" ? undefined : chosen));
  const runs = itemsOf(list.data?.pages ?? []);
  useStatusInStep(failure.id, runs);
  const none =
    chosen === "all"
      ? "No run yet. Experiments, verifications and regression runs appear here as they start."
      : `No ${PURPOSES[chosen].toLowerCase()} yet.`;
  const isBare = chosen === "all" && runs.length === 0;
  return (
    <Topic title="Runs">
      <div hidden={isBare && !list.isPending}>
        <Segments label="Kind of run" choices={CHOICES} chosen={chosen} onChoose={choose} isSmall />
      </div>
      {list.error && <Notice tone="danger">The runs could not be read. {list.error.message}</Notice>}
      {list.isPending && <Loading />}
      {list.data && runs.length === 0 && <p className={table.none}>{none}</p>}
      {runs.length > 0 && (
        <ul className={running.list}>
          {runs.map((run) => (
            <RunRow key={run.id} run={run} failure={failure} />
          ))}
        </ul>
      )}
      {list.hasNextPage && (
        <button
          type="button"
          className={`button ${styles.more}`}
          aria-disabled={list.isFetchingNextPage}
          onClick={() => list.fetchNextPage()}
        >
          Show earlier runs
        </button>
      )}
    </Topic>
  );
}

/** A new result may change the failure's status, which must not lag behind the list. */
function useStatusInStep(failureId: string, runs: Run[]) {
  const queryClient = useQueryClient();
  const latest = runs.find(({ purpose, result }) => purpose !== "experiment" && result)?.id;
  useEffect(() => {
    if (latest) void queryClient.invalidateQueries(failureQuery(failureId));
  }, [latest, failureId, queryClient]);
}
