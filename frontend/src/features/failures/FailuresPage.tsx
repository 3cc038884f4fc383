import { useInfiniteQuery } from "@tanstack/react-query";
import { Flag } from "lucide-react";
import { Link, useSearchParams } from "react-router";
import { hasStatus } from "../../api/errors";
import { type Failure, projectFailuresQuery } from "../../api/failures";
import { itemsOf } from "../../api/paging";
import { may } from "../../api/roles";
import { paths } from "../../paths";
import { Ago } from "../../ui/Ago";
import table from "../../ui/DataTable.module.css";
import { Page } from "../../ui/Page";
import { Loading, Placeholder } from "../../ui/Placeholder";
import { Visible } from "../../ui/payload/Visible";
import { RequestFailed } from "../../ui/RequestFailed";
import { Segments } from "../../ui/Segments";
import { useTitle } from "../../ui/useTitle";
import { LoadMore } from "../conversations/LoadMore";
import running from "../experiments/running/running.module.css";
import { useProject } from "../shell/useProject";
import { StandingBadge } from "./Badges";
import styles from "./failures.module.css";
import { type Standing, standingOf } from "./looks";
import { NotForAnalysts } from "./NotForAnalysts";

type Choice = Standing | "all";

const CHOICES: Record<Choice, string> = { all: "All", open: "Open", verified: "Verified", regressed: "Regressed" };
/** To the API, one that has regressed is still verified. */
const ASKED = { all: undefined, open: "open", verified: "verified", regressed: "verified" } as const;
const NONE: Record<Standing, string> = {
  open: "No failure is open.",
  verified: "No failure has a verified fix that still holds.",
  regressed: "No verified fix has regressed.",
};

export function FailuresPage() {
  const { project } = useProject();
  const [address, setAddress] = useSearchParams();
  const chosen = (Object.keys(CHOICES) as Choice[]).find((name) => name === address.get("status")) ?? "all";
  const mayRead = may("read_payloads", project);
  const list = useInfiniteQuery({ ...projectFailuresQuery(project.id, ASKED[chosen]), enabled: mayRead });
  useTitle("Failures", project.name);

  if (!mayRead) return <NotForAnalysts />;
  if (list.error && (!list.data || hasStatus(list.error, 403, 404))) {
    return <RequestFailed error={list.error} what="Failures" onRetry={list.refetch} />;
  }
  const failures = itemsOf(list.data?.pages ?? []).filter((one) => chosen === "all" || standingOf(one) === chosen);
  const isEmpty = list.data !== undefined && failures.length === 0 && !list.hasNextPage;
  if (isEmpty && chosen === "all") return <NoFailures />;
  return (
    <Page title="Failures" lead="Conversations that went wrong, and whether each fix was shown to work and to last.">
      <Segments
        label="Status"
        choices={CHOICES}
        chosen={chosen}
        onChoose={(status) => setAddress(status === "all" ? {} : { status }, { replace: true })}
      />
      {!list.data && <Loading />}
      {isEmpty && chosen !== "all" && <p className={table.none}>{NONE[chosen]}</p>}
      {failures.length > 0 && (
        <ul className={running.list} aria-label="Failures">
          {failures.map((failure) => (
            <Row key={failure.id} failure={failure} />
          ))}
        </ul>
      )}
      {list.hasNextPage && <LoadMore isLoading={list.isFetching} error={list.error} load={list.fetchNextPage} />}
    </Page>
  );
}

function Row({ failure }: { failure: Failure }) {
  const { id, project_id, expected, description, author, created_at } = failure;
  return (
    <li>
      <div className={styles.listed}>
        <Link to={paths.failure(project_id, id)} dir="auto">
          <Visible>{expected}</Visible>
        </Link>
        <StandingBadge failure={failure} />
        <p className="one-line">
          <Visible>{description ?? "No validator."}</Visible>
        </p>
        <p className="faint">
          {author && `${author} · `}
          <Ago time={created_at} />
        </p>
      </div>
    </li>
  );
}

function NoFailures() {
  const { project } = useProject();
  const toTheList = (
    <Link className="button" to={paths.conversations(project.id)}>
      Find a conversation
    </Link>
  );
  return (
    <Placeholder Icon={Flag} title="No failures yet" action={toTheList}>
      When an agent gets something wrong, even without an error,{" "}
      {may("experiment", project) ? "open the conversation and choose" : "a member opens the conversation and chooses"}{" "}
      <strong>Mark as failed</strong>. Its experiments, the proof of its fix and its regression runs then gather here.
    </Placeholder>
  );
}
