import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type TemplateView } from "@/bindings";
import { Button } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { TextField } from "@/kit/Field";
import { ProblemNotice } from "@/kit/Notice";
import { capital } from "@/lib/format";
import { barred, useSession } from "@/lib/session";
import { ProposalDialog } from "@/screens/confirm/Proposal";

/** The text beside what it gives with sample values, as it is typed. */
export function Template({ template }: { template: TemplateView }) {
  const { topic, language, title, values, builtIn } = template;
  const whyNot = barred(useSession(), "configure");
  const [source, setSource] = useState(template.source);
  const { data: preview, error } = useQuery({
    queryKey: ["template", topic, language, source],
    queryFn: () => commands.previewTemplate(topic, language, source),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const reset = !builtIn && (
    <Button whyNot={whyNot} onPress={() => openDialog(<Reset template={template} />)}>
      Use the built-in one
    </Button>
  );
  return (
    <ProposalDialog
      wide
      title={capital(title)}
      verb="Replace the template"
      whyNot={whyNot || (!!error && "Mend the template first.")}
      typed={source}
      propose={() => ({ kind: "replaceTemplate", topic, language, source })}
      beside={reset}
    >
      <div className="grid grid-cols-2 gap-4">
        <TextField label="Template" lines={16} value={source} onChange={setSource} />
        <section className="flex min-w-0 flex-col gap-1">
          <h3 className="font-medium text-xs">Preview</h3>
          {error ? (
            <ProblemNotice thrown={error} />
          ) : (
            <div className="wrap-anywhere grow whitespace-pre-wrap rounded-md bg-side px-3 py-2">
              <p className="mb-2 font-semibold">{preview?.subject}</p>
              {preview?.body}
            </div>
          )}
        </section>
      </div>
      <p className="text-soft text-xs">In double braces it can use: {values.join(", ")}.</p>
    </ProposalDialog>
  );
}

function Reset({ template: { topic, language, title } }: { template: TemplateView }) {
  return (
    <ProposalDialog
      title={capital(title)}
      verb="Use the built-in one"
      propose={() => ({ kind: "replaceTemplate", topic, language, source: null })}
    >
      <p className="text-soft">Your own text is no longer used, from the next notice on.</p>
    </ProposalDialog>
  );
}
