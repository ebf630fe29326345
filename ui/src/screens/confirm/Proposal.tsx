import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useId } from "react";
import { commands, type Done, type Proposal } from "@/bindings";
import { Form, FormDialog } from "@/kit/Form";
import { ProblemNotice } from "@/kit/Notice";
import { toast } from "@/kit/Toast";
import { actions } from "@/lib/api";
import { Movements } from "./Movements";
import { useSince } from "./useSince";

type Own = {
  /** All that the proposal is made from. The preview follows it. */
  typed?: unknown;
  propose: () => Proposal | Promise<Proposal>;
  reason?: string;
  /** Shows a refusal at once. Otherwise a half-typed form shows none until it is sent. */
  eager?: boolean;
  /** Runs once the core's message is shown. */
  done?: (done: Done) => void;
  children?: ReactNode;
};

type With<Props> = Own & Omit<Props, "submit" | "done">;

/** Shows what the core would do, and sends that preview's digest back. The preview holds still while colleagues work. */
function useProposal({ typed = null, propose, reason = "", eager, done, children }: Own) {
  const since = useSince();
  const input = JSON.stringify(typed);
  const { data, error } = useQuery({
    queryKey: ["proposal", useId(), actions.use(), input],
    queryFn: async () => {
      const proposal = await propose();
      return { input, proposal, preview: await commands.preview(proposal, await since()) };
    },
    placeholderData: keepPreviousData,
    staleTime: "static",
    gcTime: 0,
  });
  const shown = data?.input === input ? data : undefined;
  return {
    submit: async (answered: boolean) =>
      commands.confirm(shown?.proposal ?? (await propose()), {
        since: await since(),
        digest: shown?.preview.digest ?? null,
        reason,
        answered,
      }),
    done: (outcome: Done) => {
      toast(outcome.message);
      done?.(outcome);
    },
    whyNotYet: eager && !!error && "Put right what is said above.",
    children: (
      <>
        {children}
        {data && <Movements {...data.preview} />}
        {eager && error ? <ProblemNotice thrown={error} /> : null}
      </>
    ),
  };
}

export function ProposalForm(props: With<ComponentProps<typeof Form<Done>>>) {
  const { whyNotYet, ...bound } = useProposal(props);
  return <Form<Done> {...props} {...bound} whyNot={props.whyNot || whyNotYet} />;
}

export function ProposalDialog(props: With<ComponentProps<typeof FormDialog<Done>>>) {
  const { whyNotYet, ...bound } = useProposal(props);
  return <FormDialog<Done> {...props} {...bound} whyNot={props.whyNot || whyNotYet} />;
}
