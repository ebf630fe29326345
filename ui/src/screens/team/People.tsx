import { useQuery } from "@tanstack/react-query";
import { commands, type Member, type Role } from "@/bindings";
import { Actions } from "@/kit/Actions";
import { Button } from "@/kit/Button";
import { Outcome, openDialog } from "@/kit/Dialog";
import { Checkbox, Choice, TextField, useFields } from "@/kit/Field";
import { FormDialog } from "@/kit/Form";
import { Loaded } from "@/kit/Notice";
import { Card, Line } from "@/kit/Page";
import { toast } from "@/kit/Toast";
import { capital } from "@/lib/format";
import { barred, useSession } from "@/lib/session";
import { ProposalDialog } from "@/screens/confirm/Proposal";
import { useSince } from "@/screens/confirm/useSince";

const RANKS = [
  ["staff", "Staff", "Sees everything, works cases, changes and cancels policies."],
  ["supervisor", "Supervisor", "Also approves, writes off, pays back and sees reports."],
  ["admin", "Admin", "Also starts runs, pauses, imports, configures and manages people."],
  ["worker", "A worker only", "Not a person: a server that runs the automations."],
] as const;

export function People() {
  const whyNot = barred(useSession(), "configure");
  const query = useQuery({ queryKey: ["members"], queryFn: commands.members });
  const add = { label: "Add a person", whyNot, run: () => openDialog(<Membership />) };
  return (
    <Card flush title="People" actions={<Actions small title="Team" actions={[add]} />}>
      <Loaded query={query}>
        {(members) =>
          members.map((member) => (
            <Line key={member.login}>
              <span className="w-1/3 truncate font-medium">{member.login}</span>
              <span className="grow text-soft">
                {member.owner ? "Owner, with every role" : capital(member.roles.join(", "))}
              </span>
              {!member.owner && (
                <>
                  <Button
                    small
                    look="quiet"
                    label={`Change the role of ${member.login}`}
                    whyNot={whyNot}
                    onPress={() => openDialog(<Membership member={member} />)}
                  >
                    Change
                  </Button>
                  <Button
                    small
                    look="quiet"
                    label={`Reset the password of ${member.login}`}
                    whyNot={whyNot}
                    onPress={() => openDialog(<ResetPassword login={member.login} />)}
                  >
                    Reset the password
                  </Button>
                  <Button
                    small
                    look="quiet"
                    label={`Remove ${member.login}`}
                    whyNot={whyNot}
                    onPress={() => openDialog(<Remove login={member.login} />)}
                  >
                    Remove
                  </Button>
                </>
              )}
            </Line>
          ))
        }
      </Loaded>
    </Card>
  );
}

function Membership({ member }: { member?: Member }) {
  const [{ login, rank, works }, field] = useFields({
    login: member?.login ?? "",
    rank: member ? (member.roles.find((role) => role !== "worker") ?? "worker") : ("staff" as Role),
    works: !!member?.roles.includes("worker"),
  });
  const roles: Role[] = works && rank !== "worker" ? [rank, "worker"] : [rank];
  const fields = (
    <>
      <Choice<Role> label="Role" options={RANKS} {...field("rank")} />
      {rank !== "worker" && <Checkbox label="Their desktop also runs the automations" {...field("works")} />}
    </>
  );
  if (member) {
    return (
      <ProposalDialog
        title={`Change the role of ${login}`}
        verb="Change the role"
        typed={roles}
        propose={() => ({ kind: "changeRoles", login, roles })}
      >
        {fields}
      </ProposalDialog>
    );
  }
  const done = (password: string | null) =>
    password
      ? openDialog(<Password title={`The first password of ${login}`} password={password} />)
      : toast(`${login} is now: ${roles.join(", ")}.`);
  return (
    <FormDialog title="Add a person" verb="Add" submit={() => commands.addMember(login, roles)} done={done}>
      <TextField
        label="Login"
        required
        hint="Their PostgreSQL login. It is created if the server has none of that name."
        {...field("login")}
      />
      {fields}
    </FormDialog>
  );
}

function ResetPassword({ login }: { login: string }) {
  const since = useSince();
  return (
    <FormDialog
      title={`Reset the password of ${login}`}
      verb="Reset the password"
      danger
      submit={async () => commands.resetPassword(login, await since())}
      done={(password) => openDialog(<Password title={`The new password of ${login}`} password={password} />)}
    >
      <p className="text-soft">The old one stops working at once, and the reset goes into the audit log.</p>
    </FormDialog>
  );
}

function Password({ title, password }: { title: string; password: string }) {
  return (
    <Outcome title={title}>
      <code className="wrap-anywhere select-all rounded-md bg-side px-3 py-2">{password}</code>
      <p className="text-soft">
        It is shown this once. Pass it on, and ask them to change it under Settings, Team.
      </p>
    </Outcome>
  );
}

function Remove({ login }: { login: string }) {
  return (
    <ProposalDialog
      title={`Remove ${login}`}
      verb="Remove"
      danger
      propose={() => ({ kind: "removeMember", login })}
    >
      <p className="text-soft">
        They lose this store at once. What they did stays in the audit log, and their login stays on the
        server.
      </p>
    </ProposalDialog>
  );
}
