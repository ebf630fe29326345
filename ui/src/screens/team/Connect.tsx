import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type Problem, type TeamAddress } from "@/bindings";
import { type Binder, type Bound, Checkbox, TextField, useFields } from "@/kit/Field";
import { FormDialog } from "@/kit/Form";
import { PathField } from "@/kit/PathField";
import { Progress } from "@/kit/Progress";
import { toast } from "@/kit/Toast";
import { sentence } from "@/lib/format";
import { go } from "@/lib/route";
import { storeReplaced } from "@/lib/session";

export function useTeamAddress() {
  return useQuery({ queryKey: ["team address"], queryFn: commands.teamAddress }).data;
}

const NOWHERE: TeamAddress = {
  host: "",
  port: 5432,
  database: "owed",
  login: "",
  rootCertificate: null,
  unencrypted: false,
};

function typedOf(address: TeamAddress) {
  return { ...address, port: `${address.port}`, rootCertificate: address.rootCertificate ?? "" };
}

type Typed = ReturnType<typeof typedOf>;

/** A pasted `postgres://` URL fills in every field. */
function useAddress(known: TeamAddress) {
  const [typed, setTyped] = useState(typedOf(known));
  const field: Binder<Typed> = (name) => ({
    value: typed[name],
    onChange: (value) => setTyped((old) => ({ ...old, [name]: value })),
  });
  const unfold = () => {
    // A URL that cannot be read stays in the field, and is refused when the form is sent.
    if (typed.host.includes("://"))
      commands.pastedAddress(typed.host).then(
        (read) => setTyped(typedOf(read)),
        () => {},
      );
  };
  const address = { ...typed, port: Number(typed.port), rootCertificate: typed.rootCertificate || null };
  const isPort = /^\d{1,5}$/.test(typed.port) && address.port < 2 ** 16;
  return { address, field, unfold, whyNot: !isPort && "The port is a number up to 65535." };
}

function AddressFields({
  field,
  unfold,
  password,
}: ReturnType<typeof useAddress> & { password: Bound<string> }) {
  const { value: unencrypted } = field("unencrypted");
  const [unusual] = useState(unencrypted || !!field("rootCertificate").value);
  return (
    <>
      <div className="grid grid-cols-[1fr_6.5rem] gap-3">
        <TextField
          label="Server"
          required
          placeholder="db.example.com, or a postgres:// URL"
          onBlur={unfold}
          {...field("host")}
        />
        <TextField label="Port" required {...field("port")} />
      </div>
      <div className="grid grid-cols-2 gap-3">
        <TextField label="Database" required {...field("database")} />
        <TextField label="Login" required {...field("login")} />
      </div>
      <TextField label="Password" secret hint="It is kept in the system keychain." {...password} />
      <details open={unusual}>
        <summary className="text-soft">
          Encryption: {unencrypted ? "off" : "verified TLS, unless the server is on this machine"}
        </summary>
        <div className="mt-2 flex flex-col gap-2">
          {!unencrypted && (
            <PathField
              label="Certificate of a private authority"
              wanted={{ kind: "file", extensions: ["pem", "crt"] }}
              {...field("rootCertificate")}
            />
          )}
          <Checkbox
            label="Connect without encryption"
            hint="Anyone on the network can then read names and accounts."
            {...field("unencrypted")}
          />
        </div>
      </details>
    </>
  );
}

export function announce(done: string, notRemembered: Problem | null): void {
  if (notRemembered)
    toast(`${done} You will be asked again at the next start: ${sentence(notRemembered.message)}`, "bad");
  else toast(done);
}

type Props = { known?: TeamAddress | null; leaves?: boolean };

/** With `leaves`, this machine has a store of its own that it will stop working. */
export function Connect({ known, leaves }: Props) {
  const typed = useAddress(known ?? NOWHERE);
  const [{ password, create }, field] = useFields({ password: "", create: false });
  const done = (notRemembered: Problem | null) => {
    announce("Connected.", notRemembered);
    void storeReplaced();
    if (create) go({ screen: "setup" });
  };
  return (
    <FormDialog
      title="Connect to a team"
      verb={create ? "Create the store" : "Connect"}
      whyNot={typed.whyNot}
      submit={() => commands.connect(typed.address, password, create ? "live" : null)}
      done={done}
    >
      {leaves && (
        <p className="text-soft">
          This machine’s own store is kept, but nothing in it is collected or paid any more. To take it along,
          move it instead.
        </p>
      )}
      <AddressFields {...typed} password={field("password")} />
      <Checkbox
        label="The team is new: create a live store there"
        hint="This login becomes its owner."
        {...field("create")}
      />
    </FormDialog>
  );
}

export function MoveToTeam() {
  const typed = useAddress(NOWHERE);
  const [{ password }, field] = useFields({ password: "" });
  return (
    <FormDialog
      title="Move this store to a team"
      verb="Move for good"
      danger
      whyNot={typed.whyNot}
      submit={() => commands.moveToTeam(typed.address, password)}
      done={(notRemembered) => announce("The store was moved and checked.", notRemembered)}
      working={<Progress label="Copying and checking…" />}
    >
      <p className="text-soft">
        Everything is carried to an empty PostgreSQL database, whose login becomes the owner. The store on
        this machine is frozen first, so the two can never both collect.
      </p>
      <AddressFields {...typed} password={field("password")} />
    </FormDialog>
  );
}
