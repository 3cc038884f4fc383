import { useQuery } from "@tanstack/react-query";
import { type SubmitEvent, useState } from "react";
import { type CallAddress, type Draft, draftQuery } from "../../api/again";
import type { Event } from "../../api/types";
import { Notice } from "../../ui/Notice";
import type { Fields } from "../../ui/payload/json";
import { Visible } from "../../ui/payload/Visible";
import { RequestEditor } from "../step/messages/RequestEditor";
import { changedFields } from "../step/messages/requestMessages";
import { Answers } from "./Answers";
import styles from "./again.module.css";
import { Destination, type Keys } from "./Destination";
import { likelyUpstream, routeTo } from "./upstreams";
import { useRound } from "./useRound";

const RECONSTRUCTED = "Rebuilt from what third-party instrumentation recorded, so it may differ from what was sent.";

interface Props extends Keys {
  address: CallAddress;
  event: Event;
  draft: Draft;
  upstreams: string[];
}

/** The request on one side, and its answers on the other. */
export function Bench({ address, event, draft, upstreams, ...keys }: Props) {
  const [request, setRequest] = useState<Fields>(draft.request);
  const [count, setCount] = useState(1);
  const [route, setRoute] = useState(() => routeTo(likelyUpstream(upstreams, draft.api), draft.api));
  const translation = useQuery(draftQuery(address, route.api === draft.api ? undefined : route.api));
  const { round, send, stop } = useRound(address);
  const isSending = Boolean(round?.awaited);
  const notes = [...(draft.is_reconstructed ? [RECONSTRUCTED] : []), ...(translation.data ?? draft).notes];

  function submit(submitted: SubmitEvent) {
    submitted.preventDefault();
    const key = keys.keys.get(route.upstream) ?? "";
    if (!isSending) send({ ...route, key, input: changedFields(draft.request, request) }, count);
  }

  return (
    <div className={styles.bench}>
      <form aria-label="Request" autoComplete="off" onSubmit={submit}>
        <div className={styles.request}>
          <Destination
            upstreams={upstreams}
            recordedApi={draft.api}
            route={route}
            onRoute={setRoute}
            model={typeof request.model === "string" ? request.model : ""}
            onModel={(model) => setRequest({ ...request, model })}
            {...keys}
          />
          {translation.error && <Notice tone="danger">{translation.error.message}</Notice>}
          <Notes notes={notes} />
          <RequestEditor recorded={draft.request} request={request} api={draft.api} onChange={setRequest} />
        </div>
        <footer className={styles.sending}>
          <p className="faint">The provider bills each try.</p>
          <label>
            Tries
            <select className="input" value={count} onChange={({ target }) => setCount(Number(target.value))}>
              {Array.from({ length: draft.max_tries }, (_, at) => at + 1).map((number) => (
                <option key={number}>{number}</option>
              ))}
            </select>
          </label>
          <button type="submit" className="button primary" aria-disabled={isSending}>
            Send
          </button>
        </footer>
      </form>
      <Answers event={event} recorded={draft.recorded} round={round} onStop={stop}>
        <Notes notes={round?.notes.filter((note) => !notes.includes(note)) ?? []} />
      </Answers>
    </div>
  );
}

function Notes({ notes }: { notes: string[] }) {
  if (notes.length === 0) return null;
  return (
    <Notice tone="warning">
      <ul className={styles.notes}>
        {notes.map((note) => (
          <li key={note}>
            <Visible>{note}</Visible>
          </li>
        ))}
      </ul>
    </Notice>
  );
}
