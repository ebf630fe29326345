import { commands } from "@/bindings";
import { Button } from "@/kit/Button";
import { Checkbox, Segments } from "@/kit/Field";
import { perform } from "@/kit/Form";
import { Loaded, Notice, ProblemNotice } from "@/kit/Notice";
import { Card, Facts, Page } from "@/kit/Page";
import { words } from "@/lib/format";
import { useKept } from "@/lib/route";
import { barred, storeReplaced, useDesktop, useSession } from "@/lib/session";
import { type Theme, theme } from "@/lib/theme";
import { FeedSettings } from "@/screens/feeds/FeedSettings";
import { Notices } from "@/screens/notices/Notices";
import { Store } from "@/screens/store/Store";
import { Team } from "@/screens/team/Team";
import { belongsTo, RailForm, RailStatus, REAL_RAILS } from "./Rails";
import { SettingsForm, useSettings } from "./SettingsForm";

export const PARTS = [
  ["business", "Business"],
  ["rails", "Rails"],
  ["notices", "Notices"],
  ["feeds", "Policy system"],
  ["team", "Team"],
  ["store", "Backups and checks"],
  ["machine", "This machine"],
] as const;

type Part = (typeof PARTS)[number][0];

/** A setting's card is named after the first word of its key, unless it is one of these. */
const CARDS: Record<string, string> = {
  "time-zone": "Times",
  "grace-hours": "Times",
  "answer-window-minutes": "Times",
  runs: "Times",
  retry: "Waits between attempts",
  ledger: "Accounts in the general ledger",
  datev: "DATEV",
};

const ELSEWHERE = [
  "default-rail",
  "database",
  "notices",
  "smtp",
  "imap",
  "letters",
  "approvals",
  "alerts",
  "feeds",
];

function cardOf(key: string): string | undefined {
  const [first = ""] = key.split(".");
  const isElsewhere = ELSEWHERE.includes(first) || REAL_RAILS.some(([rail]) => belongsTo(rail, key));
  return isElsewhere ? undefined : (CARDS[first] ?? words(first));
}

export function Settings({ part: asked = "business" }: { part?: Part }) {
  const [part, setPart] = useKept("part", asked);
  const Shown = {
    business: Business,
    rails: Rails,
    notices: Notices,
    feeds: FeedSettings,
    team: Team,
    store: Store,
    machine: Machine,
  }[part];
  const readOnly =
    barred(useSession(), "configure") && ["business", "rails", "notices", "feeds"].includes(part);
  return (
    <Page
      title="Settings"
      actions={<Segments label="Part" options={PARTS} value={part} onChange={setPart} />}
    >
      <div className="mx-auto flex w-full max-w-4xl flex-col gap-4">
        {readOnly && <Notice>Only an admin can change these.</Notice>}
        <Shown />
      </div>
    </Page>
  );
}

function Business() {
  return (
    <Loaded query={useSettings()}>
      {({ business }) =>
        [...new Set(business.flatMap(({ key }) => cardOf(key) ?? []))].map((title) => (
          <Card key={title} title={title}>
            <SettingsForm holds={(key) => cardOf(key) === title} />
          </Card>
        ))
      }
    </Loaded>
  );
}

function Rails() {
  const { railsProblem, kind } = useSession();
  const isDemo = kind === "demo";
  return (
    <>
      {railsProblem && <ProblemNotice thrown={railsProblem} />}
      {isDemo && (
        <Notice>The demo has only its own pretend rails, and knows nothing of this machine’s.</Notice>
      )}
      <Card title="Default rail">
        <SettingsForm holds={(key) => key === "default-rail"} />
      </Card>
      {REAL_RAILS.filter(([rail]) => !isDemo || rail === "sepa").map(([rail, name, about]) => (
        <Card key={rail} title={name} aside={<RailStatus rail={rail} />}>
          <p className="text-soft">{about}</p>
          <RailForm rail={rail} />
        </Card>
      ))}
    </>
  );
}

const THEMES = (["system", "light", "dark"] as const).map((one) => [one, words(one)] as const);

function Machine() {
  const { kind, team } = useSession();
  const chosen = theme.use();
  const desktop = useDesktop();
  return (
    <Loaded query={desktop}>
      {({ startsAtLogin, dataFolder, logFolder, version }) => (
        <>
          <Card title="This desktop">
            <Segments<Theme> label="Theme" options={THEMES} value={chosen} onChange={theme.set} />
            <Checkbox
              label="Start Owed when I log in"
              hint="It starts in the tray, so that runs begin and payments go out without anyone opening it."
              value={startsAtLogin}
              onChange={(on) => perform(commands.setStartAtLogin(on))}
            />
          </Card>
          <Card title="About">
            <Facts
              facts={[
                ["Store", `${words(kind)}, ${team ? "on the team’s PostgreSQL" : "on this machine"}`],
                ["Data folder", dataFolder],
                ["Log folder", logFolder],
                ["Version", version],
              ]}
            />
          </Card>
          {kind !== "demo" && (
            <Card title="The demo">
              <p className="text-soft">
                Fictional policies to practise on. While it is open, this window does not work your own lists.
              </p>
              <div className="flex justify-end">
                <Button onPress={() => perform(commands.showDemo(true).then(storeReplaced))}>
                  Open the demo
                </Button>
              </div>
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}
