import { formatDate, formatExactTime } from "../../ui/format";
import { useNow } from "../../ui/useNow";

export function Expiry({ time }: { time: string | null | undefined }) {
  const now = useNow();
  if (!time) return <span className="faint">Never</span>;
  return (
    <time dateTime={time} title={formatExactTime(time)}>
      {Date.parse(time) > now ? (
        formatDate(time)
      ) : (
        <span className="badge" data-tone="danger">
          Expired
        </span>
      )}
    </time>
  );
}
