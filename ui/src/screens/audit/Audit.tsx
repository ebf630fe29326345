import { useQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { useState } from "react";
import { type AuditFilter, commands, type Deed } from "@/bindings";
import { Actions } from "@/kit/Actions";
import { Button, Link } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { DateField, Select } from "@/kit/Field";
import { perform } from "@/kit/Form";
import { Empty } from "@/kit/Notice";
import { Page, Toolbar } from "@/kit/Page";
import { SaveFile } from "@/kit/SaveFile";
import { Ledger } from "@/kit/table/Ledger";
import type { Column } from "@/kit/table/Table";
import { useRows } from "@/kit/table/useRows";
import { count, moment, plural } from "@/lib/format";
import { useKept } from "@/lib/route";
import { aboutOf, placeOf, Story } from "@/screens/cases/Story";
import { SaveTable } from "@/screens/lists/Export";
import { VerifyDialog } from "./Verify";

const eventsIn = (deed: Deed) => deed.entries.length + deed.more;
const idOf = (deed: Deed) => `${deed.firstPosition}`;

const COLUMNS: Column<Deed>[] = [
  { title: "When", width: "8.5rem", cell: ({ at }) => moment(at) },
  { title: "Who", width: "6rem", cell: ({ actor }) => actor },
  {
    title: "About",
    width: "minmax(0, 1.2fr)",
    cell: ({ entries: [first] }) =>
      first && placeOf(first) && aboutOf(first).replace(/^(collection|payout)-/, ""),
  },
  { title: "What", width: "minmax(0, 2.4fr)", cell: ({ entries }) => entries[0]?.text },
  { title: "Events", width: "3rem", figures: true, cell: (deed) => count(eventsIn(deed)) },
];

export function Audit() {
  const [filter, setFilter] = useKept<AuditFilter>("filter", {});
  const people = useQuery({ queryKey: ["audit people"], queryFn: commands.auditPeople }).data ?? [];
  const rows = useRows({
    key: ["audit", filter],
    page: (before: number | null) =>
      commands.auditLog(filter, before).then(({ deeds, next }) => ({ rows: deeds, next })),
    idOf,
  });
  const field = (name: keyof AuditFilter) => ({
    value: filter[name] ?? "",
    onChange: (value: string) => setFilter({ ...filter, [name]: value || null }),
  });
  const actions = [
    { label: "Verify the store", run: () => openDialog(<VerifyDialog />) },
    { label: "Export all events", run: () => openDialog(<ExportEvents />) },
    { label: "Export this log", run: () => openDialog(<ExportLog filter={filter} />) },
  ];
  const empty = (
    <Empty icon={SearchX} title="Nothing matches">
      Nobody did anything that fits these filters.
    </Empty>
  );
  return (
    <Page
      fills
      title="Audit log"
      summary="What people did, and why"
      actions={<Actions title="Audit" actions={actions} />}
    >
      <Toolbar>
        <div className="w-44">
          <Select<string>
            bare
            label="Person"
            options={[["", "Everyone"], ...people.map((name) => [name, name] as const)]}
            {...field("person")}
          />
        </div>
        <div className="flex gap-3 pl-1 *:flex-row *:items-center *:gap-2">
          <DateField label="From" {...field("from")} />
          <DateField label="To" {...field("to")} />
        </div>
        {Object.values(filter).some(Boolean) && <Link onPress={() => setFilter({})}>Reset</Link>}
      </Toolbar>
      <Ledger
        label="Audit log"
        rows={rows}
        columns={COLUMNS}
        empty={empty}
        details={(deed) => <Events deed={deed} />}
      />
    </Page>
  );
}

function Events({ deed }: { deed: Deed }) {
  const [entries, setEntries] = useState(deed.entries);
  const unread = eventsIn(deed) - entries.length;
  const readOn = async () =>
    setEntries([
      ...entries,
      ...(await commands.auditEntries(deed.firstPosition + entries.length - 1, deed.lastPosition)),
    ]);
  return (
    <>
      {unread > 0 && (
        <Button small onPress={() => perform(readOn())}>
          Show more of {plural(unread, "further event")}
        </Button>
      )}
      <Story entries={entries} />
    </>
  );
}

function ExportLog({ filter }: { filter: AuditFilter }) {
  return (
    <SaveTable
      title="Export this log"
      name="audit-log"
      holds="every event of every deed that matches, with the reasons given"
      save={(path, replace) => commands.exportAuditLog(filter, path, replace)}
    />
  );
}

function ExportEvents() {
  return (
    <SaveFile
      title="Export all events"
      verb="Export"
      name="events.jsonl"
      hint="One JSON object a line, with no names or accounts. The digest chain can be checked from this file alone."
      save={async (path, replace) =>
        `${plural(await commands.exportEvents(path, replace), "event")} saved to ${path}`
      }
    />
  );
}
