import { commands, events, type Wanted } from "@/bindings";
import { useHostEvent } from "@/lib/api";
import { Button } from "./Button";
import { type Bound, type Labelled, TextField } from "./Field";

/** A path can be typed or pasted, picked in the system's dialog, or, for a file to read, dropped on the window. */
export function PathField({ wanted, ...field }: Labelled & Bound<string> & { wanted: Wanted }) {
  useHostEvent(events.filesDropped, ([path]) => {
    if (path && wanted.kind === "file") field.onChange(path);
  });
  const browse = async () => field.onChange((await commands.choosePath(wanted, field.value)) ?? field.value);
  return (
    <TextField
      {...field}
      placeholder={wanted.kind === "file" ? "Drop a file on this window, or type its path" : undefined}
      beside={<Button onPress={browse}>Browse…</Button>}
    />
  );
}
