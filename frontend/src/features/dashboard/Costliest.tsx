import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, type To } from "react-router";
import { costliestQuery } from "../../api/metrics";
import { may } from "../../api/roles";
import { paths } from "../../paths";
import { Cost } from "../../ui/Cost";
import { formatCompact, formatCost, formatCount } from "../../ui/format";
import { filtersAddress } from "../conversations/filters";
import { titleOf } from "../conversations/titleOf";
import { useTimeRange } from "../range";
import { useProject } from "../shell/useProject";
import { Card } from "./Card";
import { tokens } from "./measures";
import styles from "./tables.module.css";
import { useView } from "./useView";

interface Row {
  name: string;
  to: To;
  count: number;
  tokens: number | null;
  cost: ReactNode;
}

export function Costliest() {
  const { project } = useProject();
  const { from, to, refreshMs } = useTimeRange();
  const { labels } = useView();
  const { data, error } = useQuery({
    ...costliestQuery(project.id, { from, to, ...labels }),
    ...(refreshMs && { refetchInterval: refreshMs }),
  });
  const conversations = data?.conversations.map((one) => ({
    name: titleOf(one),
    to: paths.replay(project.id, one.id),
    count: one.trace_count,
    tokens: tokens(one),
    cost: <Cost of={one} />,
  }));
  const endUsers = data?.end_users.map((one) => ({
    name: one.user_id,
    to: { pathname: paths.conversations(project.id), ...filtersAddress({ from, to, user_id: one.user_id }) },
    count: one.conversations,
    tokens: tokens(one),
    cost: formatCost(one.cost_usd),
  }));
  const seesEndUsers = may("read_payloads", project);
  const hint = data?.ignores_labels ? "unfiltered, as the range is so large" : undefined;
  const shared = { hint, width: seesEndUsers ? "half" : "whole", waiting: error?.message ?? "Loading…" } as const;
  return (
    <>
      <Ranking {...shared} what="Conversation" counted="Turns" rows={conversations} />
      {seesEndUsers && <Ranking {...shared} what="End user" counted="Conversations" rows={endUsers} />}
    </>
  );
}

interface RankingProps {
  what: string;
  counted: string;
  hint: string | undefined;
  width: "half" | "whole";
  waiting: string;
  rows: Row[] | undefined;
}

function Ranking({ what, counted, hint, width, waiting, rows }: RankingProps) {
  const noun = what.toLowerCase();
  const empty = rows ? rows.length === 0 && `No ${noun} in this range has a known cost.` : waiting;
  return (
    <Card title={`Costliest ${noun}s`} hint={hint} width={width} empty={empty}>
      <div className={styles.scroller}>
        <table className={styles.table}>
          <thead>
            <tr>
              {[what, counted, "Tokens", "Cost"].map((title) => (
                <th key={title} scope="col">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows?.map((row) => (
              <tr key={JSON.stringify(row.to)}>
                <td>
                  <Link className={styles.opener} to={row.to} title={row.name}>
                    <span className="one-line">{row.name}</span>
                  </Link>
                </td>
                <td>{formatCount(row.count)}</td>
                <td>{formatCompact(row.tokens)}</td>
                <td>{row.cost}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
