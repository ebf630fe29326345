import { commands } from "@/bindings";
import { Actions } from "@/kit/Actions";
import { openDialog } from "@/kit/Dialog";
import { TextField, useFields } from "@/kit/Field";
import { FormDialog } from "@/kit/Form";
import { Notice } from "@/kit/Notice";
import { Card, Facts } from "@/kit/Page";
import { useSession } from "@/lib/session";
import { SettingsForm } from "@/screens/settings/SettingsForm";
import { announce, Connect, MoveToTeam, useTeamAddress } from "./Connect";
import { People } from "./People";

export function Team() {
  const { team, kind } = useSession();
  if (kind === "demo")
    return <Notice>The demo is a store for one person. Leave it to join or found a team.</Notice>;
  return (
    <>
      {team ? <Joined /> : <Alone />}
      <Card title="Alerts">
        <p className="text-soft">
          A machine that works the lists sends one message when a run is overdue, a rail is down or an
          automation has stopped.
        </p>
        <SettingsForm
          holds={(key) => key.startsWith("alerts.")}
          trial={{
            label: "Send a test alert",
            run: () => commands.sendTestAlert().then(() => "The test alert was accepted."),
          }}
        />
      </Card>
    </>
  );
}

function Alone() {
  const actions = [
    { label: "Connect to a team", run: () => openDialog(<Connect leaves />) },
    { label: "Move this store to a team", run: () => openDialog(<MoveToTeam />) },
  ];
  return (
    <Card title="This store is for one person">
      <p className="text-soft">
        On PostgreSQL, each person has a login and a role, risky payouts need two people, and workers go on
        when every laptop is shut.
      </p>
      <div className="flex justify-end gap-2">
        <Actions title="Team" actions={actions} />
      </div>
    </Card>
  );
}

function Joined() {
  const address = useTeamAddress();
  const actions = [
    { label: "Change my password", run: () => openDialog(<ChangePassword />) },
    { label: "Change the connection", run: () => openDialog(<Connect known={address} />) },
  ];
  return (
    <>
      <Card title="Connection" actions={<Actions small title="Team" actions={actions} />}>
        <Facts
          facts={[
            ["Database", address && `${address.database} on ${address.host}:${address.port}`],
            ["Login", address?.login],
          ]}
        />
      </Card>
      <People />
      <Card title="Two people for the risky things">
        <SettingsForm holds={(key) => key.startsWith("approvals")} />
      </Card>
    </>
  );
}

function ChangePassword() {
  const [{ password, again }, field] = useFields({ password: "", again: "" });
  return (
    <FormDialog
      title="Change my password"
      verb="Change the password"
      whyNot={password !== again && "Type the same password twice."}
      submit={() => commands.changePassword(password)}
      done={(notRemembered) => announce("The password was changed.", notRemembered)}
    >
      <TextField label="New password" secret required hint="At least 12 characters." {...field("password")} />
      <TextField label="The same again" secret required {...field("again")} />
    </FormDialog>
  );
}
