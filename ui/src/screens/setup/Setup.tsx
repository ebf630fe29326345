import { Check } from "lucide-react";
import { useState } from "react";
import type { RailName } from "@/bindings";
import { Button } from "@/kit/Button";
import { Choice } from "@/kit/Field";
import { Loaded } from "@/kit/Notice";
import { Card, Page } from "@/kit/Page";
import { go, useKept } from "@/lib/route";
import { useSession } from "@/lib/session";
import { ImportBook } from "@/screens/book/ImportBook";
import { useOverview } from "@/screens/overview/useOverview";
import { useRuns } from "@/screens/runs/Runs";
import { ScheduleForm } from "@/screens/runs/Schedule";
import { RailForm, REAL_RAILS, usePassed } from "@/screens/settings/Rails";
import { SettingsForm, useSettings } from "@/screens/settings/SettingsForm";

/** The four steps from an empty store to a working one. Each can be left for later. */
export function Setup() {
  const { defaultRail } = useSession();
  const runs = useRuns();
  const policies = useOverview().data?.figures.policies ?? 0;
  const [step, setStep] = useKept("step", 0);
  const [rail, setRail] = useState<RailName>(REAL_RAILS.find(([one]) => one === defaultRail)?.[0] ?? "sepa");
  const passed = usePassed(rail);
  const next = () => setStep(step + 1);
  const steps: [title: string, done: boolean][] = [
    ["Time zone", step > 0],
    ["Rail", passed === true],
    ["Policies", policies > 0],
    ["Schedule", !!runs.data?.plan],
  ];
  const skip = (
    <Button look="quiet" onPress={step < steps.length - 1 ? next : () => go({ screen: "overview" })}>
      Do this later
    </Button>
  );
  return (
    <Page title="Set up your book" summary="Nobody is charged until there is a schedule" actions={skip}>
      <div className="mx-auto flex w-full max-w-4xl flex-col gap-4">
        <ol className="grid grid-cols-4 gap-2">
          {steps.map(([title, done], index) => (
            <li key={title}>
              <button
                type="button"
                aria-current={index === step ? "step" : undefined}
                onClick={() => setStep(index)}
                className={`flex h-9 w-full items-center gap-2 rounded-md border px-3 ${index === step ? "border-brand bg-chosen font-medium" : "hover:bg-hover"}`}
              >
                <span className="text-soft">{index + 1}</span>
                <span className="grow text-left">{title}</span>
                {done && <Check aria-label="Done" className="text-good" />}
              </button>
            </li>
          ))}
        </ol>
        {step === 0 && (
          <Card title="Where is your office?">
            <p className="text-soft">Runs, deadlines and every time on screen follow this zone.</p>
            <SettingsForm holds={(key) => key === "time-zone"} verb="Continue" onDone={next} />
          </Card>
        )}
        {step === 1 && (
          <Card title="How does your money move?">
            <div className="[&_fieldset]:grid [&_fieldset]:grid-cols-3">
              <Choice<RailName> label="Rail" options={REAL_RAILS} value={rail} onChange={setRail} />
            </div>
            <RailForm key={rail} rail={rail} brief onDone={next} />
          </Card>
        )}
        {step === 2 && (
          <Card title="Bring in your policies">
            <p className="text-soft">One policy a row, with its id, holder, premium and start date.</p>
            <ImportBook
              afterwards={
                <Button look="primary" onPress={next}>
                  Continue
                </Button>
              }
            />
          </Card>
        )}
        {step === 3 && (
          <Card title="When do you collect?">
            <Loaded query={runs}>
              {(view) => <ScheduleForm view={view} onDone={() => go({ screen: "runs" })} />}
            </Loaded>
          </Card>
        )}
        {step === 3 && rail === "sepa" && <AdvanceNotice />}
      </div>
    </Page>
  );
}

function AdvanceNotice() {
  const areOn = useSettings().data?.business.some(({ key, value }) => key === "notices" && value === "on");
  return (
    !areOn && (
      <Card title="Who gives the advance notice?">
        <p className="text-soft">
          A payer must be told of a SEPA debit beforehand, and Owed’s notices are off. Say who tells them, or
          turn notices on under Settings before you import policies.
        </p>
        <SettingsForm holds={(key) => key === "notices.advance-by"} />
      </Card>
    )
  );
}
