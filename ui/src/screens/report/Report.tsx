import { useQuery } from "@tanstack/react-query";
import {
  commands,
  type PeriodReport,
  type ReportLine,
  type ReportRunStage,
  type ReportSection,
  type Tally,
} from "@/bindings";
import { Actions } from "@/kit/Actions";
import { Badge } from "@/kit/Badge";
import { Button } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { Select } from "@/kit/Field";
import { Loaded, Notice } from "@/kit/Notice";
import { Card, Facts, Line, Page } from "@/kit/Page";
import { SaveFile } from "@/kit/SaveFile";
import { count, moment, money, month, months } from "@/lib/format";
import { go, useKept } from "@/lib/route";
import { useSession } from "@/lib/session";
import { Digest, VerifyDialog } from "@/screens/audit/Verify";
import { useOverview } from "@/screens/overview/useOverview";
import { ExportRows } from "./ReportRows";

const MONTHS_BACK = 120;

const STAGES: Record<ReportRunStage, string> = {
  not_scheduled: "Not scheduled",
  not_started: "Not started",
  billing: "Still billing",
  billed: "Has billed every policy",
};

export function Report() {
  const present = useSession().now.slice(0, 7);
  const latest = useOverview().data?.figures.currentRun?.period ?? present;
  const [period, setPeriod] = useKept("period", latest);
  // It is as of one commit, and can take seconds, so it does not follow each change.
  const query = useQuery({
    queryKey: ["report", period],
    queryFn: () => commands.report(period),
    staleTime: "static",
    gcTime: 0,
  });
  const choice = { period, asOf: query.data?.headPosition ?? null, section: null, line: null };
  const report = query.data;
  const whyNot = !report && "Wait for the report.";
  const actions = [
    {
      label: "Export the figures",
      whyNot,
      run: () => report && openDialog(<ExportFigures report={report} />),
    },
    { label: "Export every row", whyNot, run: () => openDialog(<ExportRows choice={choice} />) },
  ];
  const controls = (
    <>
      <Select<string>
        bare
        label="Period"
        options={months(present, MONTHS_BACK, 2).reverse()}
        value={period}
        onChange={setPeriod}
      />
      <Actions title="The report" actions={actions} />
    </>
  );
  return (
    <Page title="Period report" summary="Every policy and every cent in exactly one line" actions={controls}>
      <Loaded query={query}>
        {(report) => (
          <div className="grid grid-cols-[minmax(0,1fr)_20rem] items-start gap-4">
            <div className="flex flex-col gap-4">
              {report.sections
                .filter(
                  ({ section, lines, balanced }) => section === "premiums" || lines.length > 0 || !balanced,
                )
                .map((section) => (
                  <Section key={section.section} report={report} section={section} />
                ))}
            </div>
            <Seal report={report} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Section({ report, section }: { report: PeriodReport; section: ReportSection }) {
  const row = (label: string, { count: rows, totals: amounts }: Tally, line: ReportLine["line"] | null) => {
    const choice = { period: report.period, asOf: report.headPosition, section: section.section, line };
    return (
      <Line
        key={label}
        onPress={() => go({ screen: "reportRows", choice, title: line ? label : section.title })}
      >
        <span className="grid w-full grid-cols-[minmax(0,1fr)_5rem_10rem] gap-3 py-1.25 tabular-nums">
          <span className="truncate normal-nums">{label}</span>
          <span data-count className="text-right">
            {count(rows)}
          </span>
          <span className="flex flex-col items-end whitespace-nowrap">
            {amounts.length === 0 ? "–" : amounts.map((one) => <span key={one.currency}>{money(one)}</span>)}
          </span>
        </span>
      </Line>
    );
  };
  const lines = (due: boolean) =>
    section.lines.filter((it) => it.due === due).map((it) => row(it.label, it, it.line));
  return (
    <Card flush title={section.title} aside={!section.balanced && <Badge tone="bad">Does not add up</Badge>}>
      {lines(true)}
      <div className="bg-side font-semibold">{row(section.totalLabel, section.total, null)}</div>
      <div className="text-soft">{lines(false)}</div>
    </Card>
  );
}

function Seal({ report }: { report: PeriodReport }) {
  return (
    <Card title={month(report.period)}>
      {report.balanced ? (
        <Notice tone="good">Every section adds up to the cent.</Notice>
      ) : (
        <Notice tone="bad">The lists differ from the events. A verification says where.</Notice>
      )}
      <Facts
        facts={[
          ["As of", moment(report.at)],
          ["Run", STAGES[report.run]],
          ["Policies", count(report.policies)],
          ["Events", count(report.headPosition)],
          ["Digest", <Digest key="digest" value={report.headDigest} />],
        ]}
      />
      <p className="text-soft text-xs">
        Keep the digest outside Owed. Verifying against it later shows that nothing up to this report has
        changed.
      </p>
      <Button onPress={() => openDialog(<VerifyDialog />)}>Verify the store</Button>
    </Card>
  );
}

function ExportFigures({ report: { period, headDigest } }: { report: PeriodReport }) {
  return (
    <SaveFile
      title={`Export the figures of ${month(period)}`}
      verb="Export"
      name={`report-${period}.xlsx`}
      hint="End the name in .xlsx or .csv. The file holds the figures as they are shown here, with their digest."
      save={(path, replace) =>
        commands.exportReport(period, headDigest, path, replace).then(() => `The report is saved to ${path}`)
      }
    />
  );
}
