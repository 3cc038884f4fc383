import { useEffect, useState } from "react";

/** The latest value that has stayed the same for `ms`. Until one has, it is `initial`. */
export function useRested<Value>(value: Value, ms: number, initial: Value = value): Value {
  const [rested, setRested] = useState(initial);
  useEffect(() => {
    const timer = setTimeout(() => setRested(value), ms);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return rested;
}
