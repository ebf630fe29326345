import { useEffect, useState } from "react";
import { Progress } from "@/kit/Progress";

const UNNOTICED_MS = 400;

/** The loading screen. It is rarely seen, except while the demo is first built. */
export function Opening() {
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), UNNOTICED_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <main aria-busy className="grid h-screen place-items-center">
      <div className="w-72">{slow && <Progress label="Opening the store…" />}</div>
    </main>
  );
}
