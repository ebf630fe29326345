import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { problemOf, refresh } from "@/lib/api";
import { sentence } from "@/lib/format";
import { TONES, type Tone } from "./Badge";
import { Button } from "./Button";

const ICONS = { plain: Info, busy: Info, bad: CircleAlert, warn: TriangleAlert, good: CircleCheck };

type NoticeProps = { tone?: Tone; children: ReactNode; action?: ReactNode };

export function Notice({ tone = "plain", children, action }: NoticeProps) {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === "bad" || tone === "warn" ? "alert" : "status"}
      className={`flex items-start gap-2 rounded-md px-3 py-2 ${TONES[tone]}`}
    >
      <Icon aria-hidden className="mt-0.5" />
      <div className="wrap-anywhere min-w-0 grow">{children}</div>
      {action && <div className="-my-0.5 flex text-ink">{action}</div>}
    </div>
  );
}

/** A refusal or fault in its own words, with the code to quote when asking for help. */
export function ProblemNotice({ thrown }: { thrown: unknown }) {
  const { message, code, kind } = problemOf(thrown);
  return (
    <Notice tone="bad">
      <span data-code={code}>{sentence(message)}</span>
      {kind !== "refused" && <span className="ml-1 text-xs">({code})</span>}
    </Notice>
  );
}

type EmptyProps = { icon: LucideIcon; tone?: Tone; title: string; children?: ReactNode; action?: ReactNode };

/** All clear, nothing matches, not set up and out of contact each get an icon, a tone and words of their own. */
export function Empty({ icon: Icon, tone = "plain", title, children, action }: EmptyProps) {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center gap-1 p-8 text-center">
      <span className={`mb-2 rounded-full p-3 ${TONES[tone]}`}>
        <Icon aria-hidden className="size-5" />
      </span>
      <p className="font-semibold text-base">{title}</p>
      <p className="wrap-anywhere text-soft">{children}</p>
      {action && <div className="mt-3 flex gap-2">{action}</div>}
    </div>
  );
}

export function Unreadable({ thrown, children }: { thrown: unknown; children?: ReactNode }) {
  const retry = (
    <>
      <Button onPress={refresh}>Try again</Button>
      {children}
    </>
  );
  return (
    <Empty icon={Unplug} tone="bad" title="This could not be read" action={retry}>
      {sentence(problemOf(thrown).message)}
    </Empty>
  );
}

type LoadedProps<T> = { query: { data: T | undefined; error: unknown }; children: (data: T) => ReactNode };

/** Shows a query's answer. An old answer gives way to a fault, so that it cannot pass for the present. */
export function Loaded<T>({ query, children }: LoadedProps<T>) {
  if (query.error) return <Unreadable thrown={query.error} />;
  return query.data === undefined ? <div aria-busy className="grow" /> : children(query.data);
}
