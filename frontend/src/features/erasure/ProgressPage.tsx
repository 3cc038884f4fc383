import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Link, useLocation, useOutletContext, useParams } from "react-router";
import { type Erasure, erasureQuery } from "../../api/erasures";
import { may } from "../../api/roles";
import type { Project } from "../../api/types";
import { paths } from "../../paths";
import { Figures } from "../../ui/Figures";
import { formatCount, formatExactTime, plural } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Page } from "../../ui/Page";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { useTitle } from "../../ui/useTitle";
import styles from "./erasure.module.css";
import { forgetRecordings } from "./forget";
import { HeldNotice } from "./HeldNotice";
import { Receipt } from "./Receipt";
import { inWords, STAGES, STATUSES, subjectOf } from "./wording";

/** Outside any project, since it may be the project or its tenant that is going. */
export function ProgressPage() {
  const { erasureId = "" } = useParams();
  const { data: erasure, error, refetch } = useQuery(erasureQuery(erasureId));
  const ofTenant = useOutletContext<Project[]>().filter(({ tenant }) => tenant.id === erasure?.tenant_id);
  const { state } = useLocation();
  const project = ofTenant.find(({ id }) => id === state?.from) ?? ofTenant[0];
  useTitle("Erasure");
  useEffect(forgetRecordings, []);
  if (!erasure) return error ? <RequestFailed error={error} what="Erasure" onRetry={refetch} /> : <Loading />;

  const { label, tone } = STATUSES[erasure.status];
  return (
    <Page
      title={`Erasure of ${subjectOf(erasure).toLowerCase()}`}
      lead={`Requested by ${erasure.requester}, ${formatExactTime(erasure.requested_at)}.`}
    >
      <div className={styles.spread}>
        <span className="badge" data-tone={tone} role="status">
          {label}
        </span>
        {project && may("erase", project) && (
          <Link className="link" to={`${paths.settings(project.id)}/erasure`}>
            All erasures
          </Link>
        )}
      </div>
      {erasure.scope === "tenant" && (
        <Notice tone="info">Download the receipt before you log out. Nothing else links to this page.</Notice>
      )}
      {error && <Notice tone="warning">This may be out of date. {error.message}</Notice>}
      {erasure.problem && (
        <Notice tone={erasure.status === "failed" ? "danger" : "warning"} role="alert">
          {erasure.problem} Playhead will try again by itself.
        </Notice>
      )}
      <HeldNotice held={erasure.held} />
      {(erasure.status === "pending" || erasure.status === "failed") && <Progress erasure={erasure} />}
      {erasure.receipt && <Receipt erasure={erasure} />}
    </Page>
  );
}

function Progress({ erasure: { stage, counts, expected_turns, objects_left } }: { erasure: Erasure }) {
  const done = counts.turns ?? 0;
  const total = Math.max(done, expected_turns);
  return (
    <div className={styles.card}>
      <div className={styles.spread}>
        <strong>{STAGES[stage]}</strong>
        <span className="numerals">
          {formatCount(done)} of {plural(total, "turn")}
          {objects_left > 0 && `, ${plural(objects_left, "object")} left`}
        </span>
      </div>
      <progress
        className={styles.progress}
        aria-label="Turns erased"
        max={total || 1}
        value={stage === "erasing" ? done : undefined}
      />
      {done > 0 && <Figures values={inWords(counts)} />}
      <p className="faint">It carries on if you leave this page.</p>
    </div>
  );
}
