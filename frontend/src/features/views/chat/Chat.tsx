import { useQuery } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import { useCallback, useMemo, useRef } from "react";
import { chatQuery } from "../../../api/chat";
import { Notice } from "../../../ui/Notice";
import { Loading } from "../../../ui/Placeholder";
import { RequestFailed } from "../../../ui/RequestFailed";
import { useReveal } from "../../../ui/useReveal";
import { useStandingError } from "../../../ui/useStandingError";
import type { ViewProps } from "../ViewProps";
import styles from "./Chat.module.css";
import { ExchangeRow } from "./ExchangeRow";
import { type Exchange, exchangesOf, phaseOf } from "./exchanges";

const USUAL_HEIGHT = 220;

export default function Chat(props: ViewProps) {
  const { data, error, refetch } = useQuery(chatQuery(props.conversation));
  const failure = useStandingError(error);
  const exchanges = useMemo(() => data && exchangesOf(data, props.outline), [data, props.outline]);
  if (!exchanges) return failure ? <RequestFailed error={failure} what="The chat" onRetry={refetch} /> : <Loading />;
  return (
    <>
      {exchanges.every(({ question, answer, hasLostPayloads }) => !question && !answer && !hasLostPayloads) && (
        <Notice tone="neutral" banner>
          No messages were found in this conversation. Many libraries record them only when content capture is on.
        </Notice>
      )}
      <Exchanges exchanges={exchanges} {...props} />
    </>
  );
}

function Exchanges({ exchanges, conversation, current, onSelect }: ViewProps & { exchanges: Exchange[] }) {
  const frame = useRef<HTMLElement>(null);
  const virtual = useVirtualizer({
    count: exchanges.length,
    getScrollElement: () => frame.current,
    getItemKey: useCallback((at: number) => exchanges[at]?.turn.id ?? at, [exchanges]),
    estimateSize: () => USUAL_HEIGHT,
    overscan: 1,
    paddingEnd: 16,
  });

  // What was clicked is in view already, and must not move from under the pointer.
  const clicked = useRef<string>(undefined);
  const select = useCallback(
    (eventId: string) => {
      clicked.current = eventId;
      onSelect(eventId);
    },
    [onSelect],
  );
  const currentAt = exchanges.findIndex(({ turn }) => turn === current?.turn);
  const here = exchanges[currentAt];
  useReveal(here && current?.id, () => {
    const wasClicked = clicked.current === current?.id;
    clicked.current = undefined;
    if (wasClicked || !here) return;
    const isTall = (virtual.measurementsCache[currentAt]?.size ?? 0) > (frame.current?.clientHeight ?? 0);
    const side = phaseOf(here, current) === "ended" ? "end" : "start";
    virtual.scrollToIndex(currentAt, { align: isTall ? side : "auto" });
  });

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it must take the focus to be scrolled by keyboard
    <section ref={frame} className={styles.chat} aria-label="Chat" tabIndex={0}>
      <div className={styles.exchanges} style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ key, index, start }) => {
          const exchange = exchanges[index];
          if (!exchange) return null;
          return (
            <article
              key={key}
              ref={virtual.measureElement}
              data-index={index}
              className={styles.exchange}
              style={{ top: start }}
              aria-label={`Turn ${exchange.turn.number}`}
              aria-current={exchange === here ? "step" : undefined}
            >
              <ExchangeRow
                exchange={exchange}
                phase={phaseOf(exchange, current)}
                current={exchange === here ? current : undefined}
                mayGoOn={conversation.tier === "hot" && index === exchanges.length - 1}
                onSelect={select}
              />
            </article>
          );
        })}
      </div>
    </section>
  );
}
