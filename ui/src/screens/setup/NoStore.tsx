import type { Problem } from "@/bindings";
import { Unreadable } from "@/kit/Notice";

/** No store is open: there is none yet (`StoreNotFound`), or it cannot be reached. */
export function NoStore({ problem }: { problem: Problem }) {
  return (
    <main className="flex h-screen">
      <h1 className="sr-only">Owed</h1>
      <Unreadable thrown={problem} />
    </main>
  );
}
