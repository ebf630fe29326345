import { useQuery } from "@tanstack/react-query";
import { commands } from "@/bindings";
import { Badge } from "@/kit/Badge";
import { openDialog } from "@/kit/Dialog";
import { Loaded } from "@/kit/Notice";
import { Card, Line } from "@/kit/Page";
import { capital } from "@/lib/format";
import { useSession } from "@/lib/session";
import { SettingsForm } from "@/screens/settings/SettingsForm";
import { Template } from "./Template";

export function Notices() {
  const templates = useQuery({ queryKey: ["templates"], queryFn: commands.noticeTemplates });
  const isDemo = useSession().kind === "demo";
  return (
    <>
      <Card title="Sending">
        <p className="text-soft">
          Policyholders are told of coming debits, failed payments, refunds and a threatened lapse. Turning
          this on sends nothing for the past.
        </p>
        <SettingsForm holds={(key) => key.startsWith("notices") || key === "creditor.name"} />
      </Card>
      <Card flush title="Templates">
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
      {!isDemo && (
        <Card title="This machine’s mail server">
          <SettingsForm
            holds={(key) => key.startsWith("smtp.")}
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
