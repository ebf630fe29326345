import { useQuery } from "@tanstack/react-query";
import { ArrowLeftRight } from "lucide-react";
import { commands, type Exchange, type ExchangeState, type FeedLinks } from "@/bindings";
import { Actions } from "@/kit/Actions";
import { Status, type Tone } from "@/kit/Badge";
import { Link } from "@/kit/Button";
import { perform } from "@/kit/Form";
import { Empty } from "@/kit/Notice";
import { Facts, Page } from "@/kit/Page";
import { toast } from "@/kit/Toast";
import { Ledger } from "@/kit/table/Ledger";
import type { Column } from "@/kit/table/Table";
import { useRows } from "@/kit/table/useRows";
import { capital, moment } from "@/lib/format";
import { go } from "@/lib/route";
import { barred, useSession } from "@/lib/session";

const STATES: Record<ExchangeState, [words: string, tone: Tone]> = {
  waiting: ["Waiting", "busy"],
  held_back: ["Held back", "warn"],
  needs_attention: ["Needs attention", "bad"],
  imported: ["Imported", "good"],
  written: ["Written", "good"],
  discarded: ["Discarded", "plain"],
  replaced: ["Replaced", "plain"],
};

const COLUMNS: Column<Exchange>[] = [
  { title: "When", width: "9rem", cell: ({ at }) => moment(at) },
  { title: "Way", width: "2.5rem", cell: ({ cameIn }) => (cameIn ? "In" : "Out") },
  { title: "Name", width: "minmax(0, 1fr)", cell: ({ name }) => <span title={name}>{name}</span> },
  { title: "Holds", width: "8rem", cell: ({ holds }) => capital(holds) },
  {
    title: "State",
    width: "8rem",
    cell: ({ state }) => <Status tone={STATES[state][1]}>{STATES[state][0]}</Status>,
  },
  { title: "Result", width: "minmax(0, 1fr)", cell: ({ summary }) => <span title={summary}>{summary}</span> },
];

const open = (subject: string) => go({ screen: "row", subject });

export function Feeds() {
  const links = useQuery({ queryKey: ["feed links"], queryFn: commands.feedLinks }).data;
  const rows = useRows({
    key: ["exchanges"],
    page: (before: number | null) =>
      commands.exchanges(before).then(({ items, next }) => ({ rows: items, next })),
    idOf: ({ subject }: Exchange) => subject,
  });
  const whyNot = barred(useSession(), "import");
  const asking = (label: string, full: boolean) => ({
    label,
    whyNot,
    run: () =>
      perform(commands.askForStatusFile(full).then(() => toast("A worker that has the outbox writes it."))),
  });
  const setUp = { label: "Set up", run: () => go({ screen: "settings", part: "feeds" }) };
  const empty = (
    <Empty icon={ArrowLeftRight} title="Nothing has come or gone">
      Under Set up, name the folders or secrets that Owed shares with the policy system.
    </Empty>
  );
  return (
    <Page
      fills
      title="Policy system"
      summary="What it sent, and what it was told"
      actions={
        <Actions
          title="Policy system"
          actions={[asking("Status file now", false), asking("Full status file", true), setUp]}
        />
      }
    >
      {links && <Links links={links} />}
      <Ledger<Exchange>
        label="Feeds and status files"
        rows={rows}
        columns={COLUMNS}
        empty={empty}
        onOpen={({ subject }) => open(subject)}
      />
    </Page>
  );
}

function Links({
  links: { inbox, outbox, webhooksSentUntil, webhooksWait, hasAddress },
}: {
  links: FeedLinks;
}) {
  const webhooks = webhooksWait ? (
    <Link onPress={() => open(webhooksWait[0])}>They wait: {webhooksWait[1]}</Link>
  ) : webhooksSentUntil ? (
    `Delivered for all that happened up to ${moment(webhooksSentUntil)}`
  ) : hasAddress ? (
    "They begin once a worker runs"
  ) : (
    "Not set up"
  );
  return (
    <div className="border-b px-5 py-3">
      <Facts
        facts={[
          ["Inbox", inbox ?? "None on this machine"],
          ["Outbox", outbox ?? "None on this machine"],
          ["Webhooks out", webhooks],
        ]}
      />
    </div>
  );
}
