import { useState } from "react";
import type { Automation } from "@/bindings";
import { Status } from "@/kit/Badge";
import { Button } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { TextField } from "@/kit/Field";
import { asShortcut } from "@/kit/Menu";
import { Card, Line } from "@/kit/Page";
import { capital } from "@/lib/format";
import { barred, useSession } from "@/lib/session";
import { useShortcuts } from "@/lib/shortcuts";
import { ProposalDialog } from "@/screens/confirm/Proposal";
import { useOverview } from "@/screens/overview/useOverview";

const nameOf = (automation: Automation) => (automation === "runs" ? "automatic starts" : automation);

/** Resuming is confirmed too, as it can set money moving. */
function PauseDialog({
  automation,
  pause,
  title,
}: {
  automation: Automation;
  pause: boolean;
  title: string;
}) {
  const [reason, setReason] = useState("");
  const paused =
    automation === "runs"
      ? "No run starts by itself. An admin can still start one."
      : "Its rows stay on their list and grow late. What has been sent is not called back.";
  const resumed =
    automation === "runs"
      ? "A run that is due starts at once, unless several are."
      : "Everything on its list that is due is worked at once.";
  return (
    <ProposalDialog
      title={title}
      verb={pause ? "Pause" : "Resume"}
      reason={reason}
      propose={() => ({ kind: "pause", automation, paused: pause })}
    >
      <p className="text-soft">{pause ? paused : resumed}</p>
      <TextField label="Reason, if any" value={reason} onChange={setReason} />
    </ProposalDialog>
  );
}

export function Pauses() {
  const session = useSession();
  const actions = (useOverview().data?.health.automations ?? []).map(({ automation }) => {
    const paused = session.paused.includes(automation);
    const label = `${paused ? "Resume" : "Pause"} ${nameOf(automation)}`;
    const run = () => openDialog(<PauseDialog automation={automation} pause={!paused} title={label} />);
    return { automation, paused, label, run, whyNot: barred(session, "pauseAutomations") };
  });
  useShortcuts("Automations", actions.map(asShortcut));
  return (
    <Card flush title="Automations">
      {actions.map(({ automation, paused, label, run, whyNot }) => (
        <Line key={automation}>
          <span className="grow truncate">{capital(nameOf(automation))}</span>
          {paused && <Status tone="warn">Paused</Status>}
          <Button small look={paused ? "plain" : "quiet"} label={label} whyNot={whyNot} onPress={run}>
            {paused ? "Resume" : "Pause"}
          </Button>
        </Line>
      ))}
    </Card>
  );
}
