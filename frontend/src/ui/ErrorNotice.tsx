import { Notice } from "./Notice";
import { Visible } from "./payload/Visible";

interface Props {
  /** Nothing is drawn without one. */
  error: Error | null | undefined;
  /** What follows from it, such as "Nothing was saved." */
  outcome?: string;
}

/** Why an action failed. The server's message may quote recorded text, so its control characters are named. */
export function ErrorNotice({ error, outcome }: Props) {
  if (!error) return null;
  return (
    <Notice tone="danger" role="alert">
      {outcome && `${outcome} `}
      <Visible>{error.message}</Visible>
    </Notice>
  );
}
