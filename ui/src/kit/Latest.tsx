import type { ReactNode } from "react";
import { count } from "@/lib/format";
import { useKept } from "@/lib/route";
import { Link } from "./Button";
import { Line } from "./Page";

type Props<T> = {
  /** What the items are, in the plural. */
  name: string;
  /** The newest first. */
  items: T[];
  atFirst: number;
  children: (shown: T[]) => ReactNode;
};

/** The start of a long history in a flush card, and the rest on request. */
export function Latest<T>({ name, items, atFirst, children }: Props<T>) {
  const [all, setAll] = useKept(`all ${name}`, false);
  // The link takes a row's room, so it never stands for just one.
  if (items.length <= atFirst + 1) return children(items);
  return (
    <>
      {children(all ? items : items.slice(0, atFirst))}
      <Line>
        <Link onPress={() => setAll(!all)}>
          {all ? `Show only the latest ${name}` : `Show all ${count(items.length)} ${name}`}
        </Link>
      </Line>
    </>
  );
}
