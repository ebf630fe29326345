import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type Language } from "@/bindings";
import { Badge } from "@/kit/Badge";
import { openDialog } from "@/kit/Dialog";
import { Segments } from "@/kit/Field";
import { Loaded } from "@/kit/Notice";
import { Card, Line } from "@/kit/Page";
import { capital } from "@/lib/format";
import { useSession } from "@/lib/session";
import { SettingsForm } from "@/screens/settings/SettingsForm";
import { Template } from "./Template";

const LANGUAGES: [Language, string][] = [
  ["en", "English"],
  ["de", "German"],
  ["fr", "French"],
  ["nl", "Dutch"],
];

const ARREARS = /^notices\.(warn-|days-to-pay|formal-days|countries)/;
const PAPER = /^(notices\.window|letters\.|creditor\.(street|postcode|town|country|iban))/;
const STATEMENTS = /^notices\.statement/;

const isOfSending = (key: string) =>
  key === "creditor.name" ||
  (key.startsWith("notices") && ![ARREARS, PAPER, STATEMENTS].some((it) => it.test(key)));

function Templates() {
  const [chosen, choose] = useState<Language | null>(null);
  const templates = useQuery({
    queryKey: ["templates", chosen],
    queryFn: () => commands.noticeTemplates(chosen),
    placeholderData: keepPreviousData,
  });
  const language = chosen ?? templates.data?.[0]?.language ?? "en";
  return (
    <Card
      flush
      title="Templates"
      aside={<Segments<Language> label="Language" options={LANGUAGES} value={language} onChange={choose} />}
    >
      <Loaded query={templates}>
        {(all) =>
          all.map((template) => (
            <Line key={template.topic} onPress={() => openDialog(<Template template={template} />)}>
              <span className="grow">{capital(template.title)}</span>
              <Badge tone={template.builtIn ? "plain" : "busy"}>
                {template.builtIn ? "Built in" : "Your own"}
              </Badge>
            </Line>
          ))
        }
      </Loaded>
    </Card>
  );
}

export function Notices() {
  const isDemo = useSession().kind === "demo";
  return (
    <>
      <Card title="Sending">
        <p className="text-soft">
          Policyholders are told of coming debits, failed payments, refunds and arrears, by email or else by
          post. Turning this on sends nothing for the past. The built-in wording was written by a language
          model, so have it reviewed by your legal team.
        </p>
        <SettingsForm holds={isOfSending} />
      </Card>
      <Card title="Arrears">
        <SettingsForm holds={(key) => ARREARS.test(key)} />
      </Card>
      <Card title="Annual statements">
        <SettingsForm holds={(key) => STATEMENTS.test(key)} />
      </Card>
      <Card title="On paper">
        <SettingsForm holds={(key) => PAPER.test(key)} />
      </Card>
      <Templates />
      {!isDemo && (
        <Card title="This machine’s mail server">
          <SettingsForm
            holds={(key) => key.startsWith("smtp.") || key.startsWith("imap.")}
            trial={{
              label: "Check the mail server",
              run: commands.checkMail,
            }}
          />
        </Card>
      )}
    </>
  );
}
