import { Link } from "react-router";
import type { Erasure } from "../../api/erasures";
import { paths } from "../../paths";
import { plural } from "../../ui/format";
import { Notice } from "../../ui/Notice";
import styles from "./erasure.module.css";

export function HeldNotice({ held }: { held: Erasure["held"] }) {
  if (held.length === 0) return null;
  return (
    <Notice tone="warning">
      A legal hold keeps {plural(held.length, "conversation")}. {held.length === 1 ? "It" : "Each"} is erased as soon as
      its hold is released.
      <ul className={styles.ids}>
        {held.map(({ id, project_id }) => (
          <li key={id}>
            <Link className="link" to={paths.replay(project_id, id)}>
              {id}
            </Link>
          </li>
        ))}
      </ul>
    </Notice>
  );
}
