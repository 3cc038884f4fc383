import { Lock } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { Placeholder } from "../../ui/Placeholder";
import { useTitle } from "../../ui/useTitle";
import { NotFoundPage } from "./NotFoundPage";

interface Named {
  id: string;
  name: string;
}

/** What `id` stood for when it was last found. The server itself tells nobody why something is missing. */
export function useLastSeen(id: string | undefined, found: Named | undefined): Named | undefined {
  const [seen, setSeen] = useState(found);
  if (found && found !== seen) setSeen(found);
  return seen?.id === id ? seen : undefined;
}

export function Missing({ what, lastSeen }: { what: string; lastSeen: Named | undefined }) {
  return lastSeen ? <LostAccess name={lastSeen.name} /> : <NotFoundPage what={what} />;
}

function LostAccess({ name }: { name: string }) {
  useTitle("No access");
  const home = (
    <Link to="/" className="button">
      Go to your projects
    </Link>
  );
  return (
    <Placeholder Icon={Lock} title={`You no longer have access to ${name}`} action={home}>
      You were removed from it, or it was deleted, while this page was open.
    </Placeholder>
  );
}
