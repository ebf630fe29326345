import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { commands } from "@/bindings";
import { FormDialog } from "@/kit/Form";
import { PathField } from "@/kit/PathField";
import { Progress } from "@/kit/Progress";
import { toast } from "@/kit/Toast";
import { plural } from "@/lib/format";
import { useSession } from "@/lib/session";
import type { View } from "./source";

export function Export({ title, view }: { title: string; view: View }) {
  const name = `${title.toLowerCase().replaceAll(" ", "-")}-${useSession().now.slice(0, 10)}.xlsx`;
  const folder = useQuery({ queryKey: ["desktop"], queryFn: commands.desktop }).data?.saveFolder ?? "";
  const [typed, setTyped] = useState<string>();
  const path = typed ?? folder + name;
  return (
    <FormDialog
      title="Export these rows"
      verb="Export"
      submit={(replace) => commands.exportRows(view.filter, view.sort, path, replace)}
      done={(rows) => toast(`${plural(rows, "row")} saved to ${path}`)}
      working={<Progress label="Writing the rows…" />}
    >
      <PathField
        label="Save as"
        required
        hint="End the name in .xlsx or .csv. The file holds every row that matches, with names but no accounts."
        wanted={{ kind: "new_file", name }}
        value={path}
        onChange={setTyped}
      />
    </FormDialog>
  );
}
