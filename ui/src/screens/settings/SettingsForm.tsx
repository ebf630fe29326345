import { useQuery } from "@tanstack/react-query";

import { commands, type MachineSettingView, type SettingView } from "@/bindings";
import { Button } from "@/kit/Button";
import { type Bound, Checkbox, Select, TextField } from "@/kit/Field";
import { Form, perform } from "@/kit/Form";
import { Loaded } from "@/kit/Notice";
import { PathField } from "@/kit/PathField";
import { toast } from "@/kit/Toast";
import { acted, problemOf } from "@/lib/api";
import { DraftScope, useDraft } from "@/lib/draft";
import { barred, useSession } from "@/lib/session";
import { railTitle } from "@/screens/lists/words";

type AllSettings = { business: SettingView[]; machine: MachineSettingView[] };

export function useSettings() {
  return useQuery({
    queryKey: ["settings"],
    queryFn: async (): Promise<AllSettings> => ({
      business: await commands.settings(),
      machine: await commands.machineSettings(),
    }),
  });
}

type Props = {
  /** Which settings it holds, by their keys. */
  holds: (key: string) => boolean;
  /** Leaves out numbers and switches, whose defaults will do for a start. */
  brief?: boolean;
  verb?: string;
  /** Runs once they are saved, and gives the words for success. It may refuse. */
  check?: () => Promise<string>;
  /** A second button, which tries what has been saved and gives the words for success. */
  trial?: { label: string; run: () => Promise<string> };
  onDone?: () => void;
};

/** Any choice of business and machine settings. What was changed is saved, all or none. */
export function SettingsForm(props: Props) {
  return (
    <Loaded query={useSettings()}>
      {(all) => {
        // The keys name the form, so that what was typed is still there after a look at another page.
        const scope = [...all.machine, ...all.business]
          .map(({ key }) => key)
          .filter(props.holds)
          .join();
        return (
          <DraftScope key={scope} value={`settings/${scope}`}>
            <Fields all={all} {...props} />
          </DraftScope>
        );
      }}
    </Loaded>
  );
}

function Fields({ all, holds, brief, verb = "Save", check, trial, onDone }: Props & { all: AllSettings }) {
  const session = useSession();
  const whyNot = barred(session, "configure");
  const [typed, setTyped] = useDraft<Record<string, string>>("typed", {});
  // What each field held when the person began to change it.
  const [seen, setSeen] = useDraft<Record<string, string>>("seen", {});
  const bound = (key: string, stored: string): Bound<string> => ({
    value: typed[key] ?? stored,
    onChange: (value) => {
      if (!(key in typed)) setSeen((old) => ({ ...old, [key]: stored }));
      setTyped((old) => ({ ...old, [key]: value }));
    },
  });
  async function save({ business }: AllSettings) {
    const isBusiness = ([key]: [string, string]) => business.some((setting) => setting.key === key);
    const changes = Object.entries(typed);
    try {
      await commands.saveSettings(
        changes.filter(isBusiness).map(([key, typed]) => ({ key, was: seen[key] ?? null, typed })),
        changes.filter((change) => !isBusiness(change)),
      );
    } catch (thrown) {
      // The refusal tells the person of a colleague's value, so their next try has seen it.
      if (problemOf(thrown).code === "SettingChanged") {
        const stored = await commands.settings();
        setSeen(() => Object.fromEntries(stored.map(({ key, value }) => [key, value])));
      }
      throw thrown;
    }
    await acted();
    setTyped(() => ({}));
    return (await check?.()) ?? "Saved.";
  }
  return (
    <Form
      verb={verb}
      whyNot={whyNot}
      submit={() => save(all)}
      done={(words) => {
        toast(words);
        onDone?.();
      }}
      beside={
        trial && (
          <Button
            whyNot={whyNot || (Object.keys(typed).length > 0 && "Save first.")}
            onPress={() => perform(trial.run().then(toast))}
          >
            {trial.label}
          </Button>
        )
      }
    >
      <div className="grid grid-cols-2 gap-x-4 gap-y-3">
        {all.machine
          .filter(
            ({ key, form }) => holds(key) && session.kind !== "demo" && !(brief && form.is === "number"),
          )
          .map((setting) => (
            <MachineField
              key={setting.key}
              setting={setting}
              edited={setting.key in typed}
              {...bound(setting.key, setting.value ?? "")}
            />
          ))}
        {all.business
          .filter(({ key, range, isSwitch }) => holds(key) && !(brief && (range || isSwitch)))
          .sort((a, b) => Number(b.isSwitch) - Number(a.isSwitch))
          .map((setting) => (
            <BusinessField key={setting.key} setting={setting} {...bound(setting.key, setting.value)} />
          ))}
      </div>
    </Form>
  );
}

function BusinessField({ setting, ...field }: { setting: SettingView } & Bound<string>) {
  const { rails } = useSession();
  const { key, label, range } = setting;
  if (setting.isSwitch) {
    return (
      <div className="col-span-2">
        <Checkbox
          label={label}
          value={field.value === "on"}
          onChange={(on) => field.onChange(on ? "on" : "off")}
        />
      </div>
    );
  }
  if (key === "time-zone") {
    const zones = [...new Set([setting.value, "UTC", ...Intl.supportedValuesOf("timeZone")])].sort();
    return <Select label={label} options={zones.map((zone) => [zone, zone])} {...field} />;
  }
  if (key === "default-rail") {
    const known = [...new Set([...rails, setting.value])]
      .filter(Boolean)
      .map((it) => [it, railTitle(it)] as const);
    return <Select label={label} options={[["", "The only one that is set up"], ...known]} {...field} />;
  }

  const hint = range && `From ${range[0]} to ${range[1]}. The default is ${setting.default}.`;
  return <TextField label={label} hint={hint} {...field} />;
}

type MachineProps = { setting: MachineSettingView; edited: boolean } & Bound<string>;

function MachineField({ setting: { label, form, source, variable, value }, edited, ...field }: MachineProps) {
  if (source === "environment") {
    return (
      <div className="flex min-w-0 flex-col gap-1">
        <p className="font-medium text-xs">{label}</p>
        <p className="control truncate border-line bg-side leading-7.5">{value ?? "••••••••"}</p>
        <p className="text-soft text-xs">Set by {variable}.</p>
      </div>
    );
  }
  if (form.is === "folder") return <PathField label={label} wanted={{ kind: "folder" }} {...field} />;
  if (form.is === "number") {
    return (
      <TextField
        label={label}
        placeholder={`${form.default}`}
        hint={`From ${form.least} to ${form.most}.`}
        {...field}
      />
    );
  }
  if (form.is !== "secret") return <TextField label={label} {...field} />;
  const kept = source === "keychain";
  const leaving = kept && edited && !field.value;
  return (
    <TextField
      secret
      label={label}
      placeholder={kept && !leaving ? "••••••••" : undefined}
      hint={leaving ? "Saving removes it." : `Kept in the system keychain, or set by ${variable}.`}
      beside={kept && <Button onPress={() => field.onChange("")}>Remove</Button>}
      {...field}
    />
  );
}
