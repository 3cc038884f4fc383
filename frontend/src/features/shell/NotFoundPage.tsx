import { SearchX } from "lucide-react";
import { Link } from "react-router";
import { Placeholder } from "../../ui/Placeholder";
import { useTitle } from "../../ui/useTitle";

export function NotFoundPage({ what = "Page" }: { what?: string }) {
  useTitle("Not found");
  const home = (
    <Link to="/" className="button">
      Go to your conversations
    </Link>
  );
  return (
    <Placeholder Icon={SearchX} title={`${what} not found`} action={home}>
      There is nothing at this address, or you may not see it.
    </Placeholder>
  );
}
