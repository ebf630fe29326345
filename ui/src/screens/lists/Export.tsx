import { commands } from "@/bindings";
import { SaveFile } from "@/kit/SaveFile";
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

export function SaveTable({ title, name, holds, save }: Props) {
  return (
    <SaveFile
      title={title}
      verb="Export"
      name={`${name}-${useSession().now.slice(0, 10)}.xlsx`}
      hint={`End the name in .xlsx or .csv. The file holds ${holds}.`}
      save={async (path, replace) => `${plural(await save(path, replace), "row")} saved to ${path}`}
    />
  );
}
