import { Fragment, type ReactNode } from "react";

type PageProps = {
  title: ReactNode;
  /** A line beside the title: a count, a total, a state. */
  summary?: ReactNode;
  actions?: ReactNode;
  /** The content takes the whole area and scrolls by itself, as a table does. */
  fills?: boolean;
  children: ReactNode;
};

export function Page({ title, summary, actions, fills, children }: PageProps) {
  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      {/* Where the title and the summary do not both fit, the longer of the two gives way. */}
      <header className="grid h-12 shrink-0 grid-cols-[repeat(2,minmax(0,max-content))_auto] items-center gap-3 border-b px-5">
        <h1 className="truncate font-semibold text-base">{title}</h1>
        <div className="flex items-center gap-2 truncate text-soft">{summary}</div>
        <div className="flex min-w-max justify-end gap-2">{actions}</div>
      </header>
      {fills ? (
        <div className="flex min-h-0 flex-1 flex-col">{children}</div>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
        <div tabIndex={0} className="min-h-0 flex-1 overflow-y-auto -outline-offset-2">
          <div className="mx-auto flex min-h-full max-w-7xl flex-col gap-4 p-5">{children}</div>
        </div>
      )}
    </div>
  );
}

/** The filters above a table. */
export function Toolbar({ children }: { children: ReactNode }) {
  return (
    <div className="flex h-11 shrink-0 items-center gap-2 whitespace-nowrap border-b px-5 text-xs">
      {children}
    </div>
  );
}

type CardProps = Pick<PageProps, "title" | "actions" | "children"> & { aside?: ReactNode; flush?: boolean };

export function Card({ title, aside, actions, flush, children }: CardProps) {
  return (
    <section className="flex min-w-0 flex-col overflow-hidden rounded-lg border bg-raised">
      <div className="flex h-11 shrink-0 items-center justify-between gap-3 px-4">
        <h2 className="truncate font-semibold">{title}</h2>
        {aside && <div className="flex shrink-0 items-center gap-2 text-soft">{aside}</div>}
        {actions && <div className="flex shrink-0 gap-1.5">{actions}</div>}
      </div>
      <div className={`flex grow flex-col ${flush ? "" : "gap-3 px-4 pb-4"}`}>{children}</div>
    </section>
  );
}

/** Names and values. A pair with no value is left out. */
export function Facts({ facts }: { facts: [string, ReactNode][] }) {
  return (
    <dl className="grid grid-cols-[max-content_1fr] gap-x-5 gap-y-1.5">
      {facts
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt className="text-soft">{name}</dt>
            <dd className="wrap-anywhere min-w-0">{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

type FigureProps = { label: string; value: ReactNode; children?: ReactNode };

export function Figure({ label, value, children }: FigureProps) {
  return (
    <div className="min-w-0">
      <p className="text-soft text-xs">{label}</p>
      <p className="font-semibold text-xl tracking-tight">{value}</p>
      <p className="text-soft">{children}</p>
    </div>
  );
}

type LineProps = { onPress?: () => void; children: ReactNode };

/** One row of a short list in a flush card. */
export function Line({ onPress, children }: LineProps) {
  const look = "flex min-h-8 w-full shrink-0 items-center gap-3 border-t px-4 text-left";
  return onPress ? (
    <button
      type="button"
      onClick={onPress}
      className={`${look} cursor-pointer -outline-offset-2 hover:bg-hover`}
    >
      {children}
    </button>
  ) : (
    <div className={look}>{children}</div>
  );
}
