import { useState } from "react";
import { commands, type EntryFilter, type MonthEnd } from "@/bindings";
import { Checkbox, Choice } from "@/kit/Field";
import { FormDialog } from "@/kit/Form";
import { Facts } from "@/kit/Page";
import { SaveFile } from "@/kit/SaveFile";
import { money, month, plural } from "@/lib/format";

/** It closes the figures that were on the screen when it was opened, or nothing. */
export function CloseMonth({ shown: { period, digest, figures, closesFrom } }: { shown: MonthEnd }) {
  const closing = (account: "receivables" | "bank") =>
    figures.map((it) => money({ cents: it[account].closing.cents, currency: it.currency })).join(" + ");
  return (
    <FormDialog
      title={`Close ${month(period)}`}
      verb="Close for good"
      submit={(confirmed) => commands.closeMonth(period, digest, confirmed)}
      done={`${month(period)} is closed`}
    >
      <p>
        Its figures are fixed, and this cannot be undone. Whatever comes later for it is booked in the next
        open month, and says so.
      </p>
      <Facts
        facts={[
          ["Receivables", closing("receivables")],
          ["Bank account", closing("bank")],
          ["Closes with it", closesFrom && `Every month from ${month(closesFrom)} on`],
        ]}
      />
    </FormDialog>
  );
}

const FORMATS = [
  ["xlsx", "Excel workbook"],
  ["csv", "CSV"],
  ["datev", "DATEV booking batch", "It needs the ledger's account numbers and DATEV's own, under Settings."],
] as const;

export function ExportJournal({ filter }: { filter: EntryFilter }) {
  const [format, setFormat] = useState<(typeof FORMATS)[number][0]>("xlsx");
  const [byDay, setByDay] = useState(false);
  const choice = { filter, byDay, format: format === "datev" ? format : ("table" as const) };
  const name = `journal-${filter.to.slice(0, 7)}`;
  return (
    <SaveFile
      title="Export the journal"
      verb="Export"
      name={format === "datev" ? `EXTF_${name}.csv` : `${name}.${format}`}
      hint="The file holds policy numbers, but no names."
      save={async (path, replace) =>
        `${plural(await commands.exportJournal(choice, path, replace), "row")} saved to ${path}`
      }
    >
      <Choice label="Format" options={FORMATS} value={format} onChange={setFormat} />
      <Checkbox label="Sum each day's entries" value={byDay} onChange={setByDay} />
    </SaveFile>
  );
}

export function ExportWorkbook({ period }: { period: string }) {
  return (
    <SaveFile
      title={`The workbook of ${month(period)}`}
      verb="Export"
      name={`month-end-${period}.xlsx`}
      hint="For the auditor: every figure and the rows behind it, with policy numbers but no names."
      save={(path, replace) =>
        commands.exportMonthEnd(period, path, replace).then(() => `The workbook is saved to ${path}`)
      }
    />
  );
}
