import { formatAgo, formatExactTime } from "./format";
import { useNow } from "./useNow";

export function Ago({ time }: { time: string }) {
  return (
    <time dateTime={time} title={formatExactTime(time)}>
      {formatAgo(time, useNow())}
    </time>
  );
}
