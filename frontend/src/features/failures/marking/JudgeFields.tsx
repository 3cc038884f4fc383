import type { UseQueryResult } from "@tanstack/react-query";
import { LIMITS } from "../../../api/failures";
import { Notice } from "../../../ui/Notice";
import { Loading } from "../../../ui/Placeholder";
import { RouteFields } from "../../again/RouteFields";
import { LineField, ProseField } from "../TextField";
import type { JudgeDraft } from "./draft";
import styles from "./marking.module.css";

interface Props {
  upstreams: UseQueryResult<string[]>;
  judge: JudgeDraft;
  onChange: (judge: JudgeDraft) => void;
}

export function JudgeFields({ upstreams: { data: names, error }, judge, onChange }: Props) {
  if (!names)
    return error ? <Notice tone="danger">The upstreams could not be read. {error.message}</Notice> : <Loading />;
  if (names.length === 0) {
    return (
      <Notice tone="warning">
        No upstream is listed, so no model can judge. The operator lists them in <code>PLAYHEAD_GATEWAY_UPSTREAMS</code>
        .
      </Notice>
    );
  }
  return (
    <>
      <div className={styles.pair}>
        <RouteFields
          upstreams={names}
          usualApi="chat"
          route={judge}
          onChange={(route) => onChange({ ...judge, ...route })}
        />
      </div>
      <LineField
        label="Model"
        value={judge.model}
        onChange={(model) => onChange({ ...judge, model })}
        attributes={{ required: true }}
      />
      <ProseField
        label="Criteria (optional)"
        value={judge.criteria}
        onChange={(criteria) => onChange({ ...judge, criteria })}
        attributes={{ maxLength: LIMITS.text, placeholder: "The expected outcome, unless you give others" }}
      />
    </>
  );
}
