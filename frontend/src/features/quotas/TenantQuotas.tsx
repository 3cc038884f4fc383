import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { quotasQuery } from "../../api/quotas";
import { Ago } from "../../ui/Ago";
import { plural } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import { Topic } from "../../ui/Page";
import { Loading } from "../../ui/Placeholder";
import { RequestFailed } from "../../ui/RequestFailed";
import { Meter } from "./Meter";
import styles from "./Quotas.module.css";
import { warningsOf } from "./warnings";

/** A topic of a page, for the tenant's admins. */
export function TenantQuotas({ tenantId }: { tenantId: string }) {
  return (
    <Topic title="Quotas" lead="All of this tenant's projects share these. The server's operator sets them.">
      <Content tenantId={tenantId} />
    </Topic>
  );
}

function Content({ tenantId }: { tenantId: string }) {
  const { data, error, refetch } = useQuery(quotasQuery(tenantId));
  if (!data) return error ? <RequestFailed error={error} what="Quotas" onRetry={refetch} /> : <Loading />;
  const { quotas, usage } = data;
  const measured = usage.measured_at ? (
    <>
      Measured <Ago time={usage.measured_at} />.
    </>
  ) : (
    "Not measured yet."
  );
  return (
    <>
      {warningsOf(usage).map(({ code, tone, headline, advice }) => (
        <Notice key={code} tone={tone}>
          <strong>{headline}</strong> {advice}
        </Notice>
      ))}
      <dl className={styles.quotas}>
        <Row name="Storage" meaning={<>Recordings on every tier, and their index. {measured}</>}>
          <Meter used={usage.storage_bytes} most={quotas.storage_bytes} />
        </Row>
        <Row name="Backlog" meaning="Spans that are stored, and wait to be indexed.">
          <Meter used={usage.backlog_bytes} most={quotas.backlog_bytes} />
        </Row>
        <Row name="Ingest rate" meaning="Spans and log records. A minute's worth may come at once.">
          <Rate count={quotas.ingest_spans_per_second} noun="span" />
        </Row>
        <Row name="API rate" meaning="Of all API tokens together. Ten seconds' worth may come at once.">
          <Rate count={quotas.api_requests_per_second} noun="request" />
        </Row>
      </dl>
    </>
  );
}

function Row({ name, meaning, children }: { name: string; meaning: ReactNode; children: ReactNode }) {
  return (
    <div>
      <dt>
        <strong>{name}</strong> <span className="faint">{meaning}</span>
      </dt>
      <dd>{children}</dd>
    </div>
  );
}

function Rate({ count, noun }: { count: number | null; noun: string }) {
  if (count === null) return <span className="faint">No limit</span>;
  return (
    <>
      <strong>{plural(count, noun)}</strong> <span className="faint">a second</span>
    </>
  );
}
