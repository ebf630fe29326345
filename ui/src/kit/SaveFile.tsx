import { type ReactNode, useState } from "react";
import { useDesktop } from "@/lib/session";
import { FormDialog } from "./Form";
import { PathField } from "./PathField";
import { Progress } from "./Progress";
import { toast } from "./Toast";

type Props = {
  title: string;
  verb: string;
  /** The name that is offered, in the folder for downloads. */
  name: string;
  hint: string;
  /** Gives the words for success. */
  save: (path: string, replace: boolean) => Promise<string>;
  /** Choices about what the file holds. */
  children?: ReactNode;
};

export function SaveFile({ title, verb, name, hint, save, children }: Props) {
  const folder = useDesktop().data?.saveFolder ?? "";
  const [typed, setTyped] = useState<string>();
  const path = typed ?? folder + name;
  return (
    <FormDialog
      title={title}
      verb={verb}
      submit={(replace) => save(path, replace)}
      done={toast}
      working={<Progress label="Writing the file…" />}
    >
      {children}
      <PathField
        label="Save as"
        required
        hint={hint}
        wanted={{ kind: "new_file", name }}
        value={path}
        onChange={setTyped}
      />
    </FormDialog>
  );
}
