import { useQuery } from "@tanstack/react-query";
import { Landmark } from "lucide-react";
import { type BankFileView, type BankImportView, commands, events } from "@/bindings";
import { Actions } from "@/kit/Actions";
import { openDialog } from "@/kit/Dialog";
import { Segments } from "@/kit/Field";
import { asShortcut } from "@/kit/Menu";
import { Empty } from "@/kit/Notice";
import { Page, Toolbar } from "@/kit/Page";
import { Ledger } from "@/kit/table/Ledger";
import type { Column } from "@/kit/table/Table";
import { useRows } from "@/kit/table/useRows";
import { useHostEvent } from "@/lib/api";
import { capital, count, day, money } from "@/lib/format";
import { useKept } from "@/lib/route";
import { barred, useSession } from "@/lib/session";
import { useShortcuts } from "@/lib/shortcuts";
import { BankFile, FileState } from "./BankFile";
import { BankImport, ImportOutcome } from "./BankImport";
import { ImportBankFiles } from "./ImportBankFiles";

const WAYS = [
  ["out", "To the bank"],
  ["in", "From the bank"],
] as const;

export function Bank() {
  const [way, setWay] = useKept<"out" | "in">("way", "out");
  const folders = useQuery({ queryKey: ["bank folders"], queryFn: commands.bankFolders }).data;
  const whyNot = barred(useSession(), "import");
  const importing = (dropped?: string[]) => ({
    label: "Import from the bank",
    keys: ["i"],
    whyNot,
    run: () => openDialog(<ImportBankFiles dropped={dropped} onImported={() => setWay("in")} />),
  });
  useHostEvent(events.filesDropped, (paths) => asShortcut(importing(paths)).run());
  useShortcuts(
    "Bank files",
    WAYS.map(([one, label], at) => ({
      label: `Show: ${label}`,
      keys: [`${at + 1}`],
      run: () => setWay(one),
    })),
  );
  const route =
    way === "out"
      ? folders?.outbox
        ? `Outbox: ${folders.outbox}`
        : "This machine has no outbox folder. Save each file and upload it."
      : folders?.inbox
        ? `Inbox: ${folders.inbox}`
        : "This machine has no inbox folder. Drop the bank’s files on this window.";
  return (
    <Page
      fills
      title="Bank files"
      summary="SEPA debits and payouts, and what the bank answered"
      actions={<Actions title="Bank files" actions={[importing()]} />}
    >
      <Toolbar>
        <Segments label="Which files" options={WAYS} value={way} onChange={setWay} />
        <span className="grow truncate text-right text-soft">{folders && route}</span>
      </Toolbar>
      {way === "out" ? <Sent /> : <Received />}
    </Page>
  );
}

const subjectOf = ({ subject }: { subject: string }) => subject;

const FILE_COLUMNS: Column<BankFileView>[] = [
  { title: "Written", width: "5.75rem", cell: (file) => day(file.writtenAt) },
  { title: "Kind", width: "3.5rem", cell: (file) => (file.payouts ? "Payouts" : "Debits") },
  { title: "State", width: "minmax(0, 1fr)", cell: (file) => <FileState file={file} /> },
  { title: "Payments", width: "4rem", figures: true, cell: (file) => count(file.count) },
  { title: "Total", width: "7rem", figures: true, cell: (file) => money(file.total) },
  { title: "Settles", width: "5.75rem", figures: true, cell: (file) => day(file.settlesOn) },
];

function Sent() {
  const rows = useRows({
    key: ["bank files"],
    page: (before: number | null) =>
      commands.bankFiles(before).then(({ items, next }) => ({ rows: items, next })),
    idOf: subjectOf,
  });
  const empty = (
    <Empty icon={Landmark} title="No file has been written">
      Owed writes one as soon as a premium or payout is due by SEPA.
    </Empty>
  );
  return (
    <Ledger<BankFileView>
      label="Files to the bank"
      rows={rows}
      columns={FILE_COLUMNS}
      empty={empty}
      details={(file) => <BankFile file={file} />}
    />
  );
}

const IMPORT_COLUMNS: Column<BankImportView>[] = [
  { title: "Received", width: "5.75rem", cell: ({ at }) => day(at) },
  { title: "File", width: "minmax(0, 1fr)", cell: ({ name }) => <span title={name}>{name}</span> },
  { title: "State", width: "7.5rem", cell: (taken) => <ImportOutcome taken={taken} /> },
  {
    title: "What it did",
    width: "minmax(0, 1fr)",
    cell: ({ summary }) => <span title={summary}>{capital(summary)}</span>,
  },
];

function Received() {
  const rows = useRows({
    key: ["bank imports"],
    page: (before: number | null) =>
      commands.bankImports(before).then(({ items, next }) => ({ rows: items, next })),
    idOf: subjectOf,
  });
  const empty = (
    <Empty icon={Landmark} title="Nothing has come from the bank">
      Drop a status report, a statement or a zip of them on this window.
    </Empty>
  );
  return (
    <Ledger<BankImportView>
      label="Files from the bank"
      rows={rows}
      columns={IMPORT_COLUMNS}
      empty={empty}
      details={(taken) => <BankImport taken={taken} />}
    />
  );
}
