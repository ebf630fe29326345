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
  return (
    <SaveTable
      title="Export these rows"
      name={title.toLowerCase().replaceAll(" ", "-")}
      holds="every row that matches, with names but no accounts"
      save={(path, replace) => commands.exportRows(view.filter, view.sort, path, replace)}
    />
  );
}

type Props = {
  title: string;
  /** The start of the file's name. */
  name: string;
  holds: string;
  /** Gives the number of rows. */
  save: (path: string, replace: boolean) => Promise<number>;
};

export function SaveTable({ title, name: start, holds, save }: Props) {
  const name = `${start}-${useSession().now.slice(0, 10)}.xlsx`;
  const folder = useQuery({ queryKey: ["desktop"], queryFn: commands.desktop }).data?.saveFolder ?? "";
  const [typed, setTyped] = useState<string>();
  const path = typed ?? folder + name;
  return (
    <FormDialog
      title={title}
      verb="Export"
      submit={(replace) => save(path, replace)}
      done={(rows) => toast(`${plural(rows, "row")} saved to ${path}`)}
      working={<Progress label="Writing the rows…" />}
    >
      <PathField
        label="Save as"
        required
        hint={`End the name in .xlsx or .csv. The file holds ${holds}.`}
        wanted={{ kind: "new_file", name }}
        value={path}
        onChange={setTyped}
      />
    </FormDialog>
  );
}
