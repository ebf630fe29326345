import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands, type TemplateView } from "@/bindings";
import { Button } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { TextField } from "@/kit/Field";
import { FormDialog } from "@/kit/Form";
import { ProblemNotice } from "@/kit/Notice";
import { capital } from "@/lib/format";
import { barred, useSession } from "@/lib/session";

/** The text beside what it gives with sample values, as it is typed. */
export function Template({ template }: { template: TemplateView }) {
  const { topic, title, values, builtIn } = template;
  const whyNot = barred(useSession(), "configure");
  const [source, setSource] = useState(template.source);
  const { data: preview, error } = useQuery({
    queryKey: ["template", topic, source],
    queryFn: () => commands.previewTemplate(topic, source),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const reset = !builtIn && (
    <Button whyNot={whyNot} onPress={() => openDialog(<Reset template={template} />)}>
      Use the built-in one
    </Button>
  );
  return (
    <FormDialog
      wide
      title={capital(title)}
      verb="Replace the template"
      whyNot={whyNot || (!!error && "Mend the template first.")}
      submit={() => commands.replaceTemplate(topic, source)}
      done="The template is replaced."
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
    </FormDialog>
  );
}

function Reset({ template: { topic, title } }: { template: TemplateView }) {
  return (
    <FormDialog
      title={capital(title)}
      verb="Use the built-in one"
      submit={() => commands.replaceTemplate(topic, null)}
      done="The built-in template is back."
    >
      <p className="text-soft">Your own text is no longer used, from the next notice on.</p>
    </FormDialog>
  );
}
