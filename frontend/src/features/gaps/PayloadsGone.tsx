import { FileX } from "lucide-react";
import { Placeholder } from "../../ui/Placeholder";

export function PayloadsGone({ loss }: { loss: { message: string } }) {
  return (
    <Placeholder Icon={FileX} title="Only the timings were kept">
      {loss.message}
    </Placeholder>
  );
}
