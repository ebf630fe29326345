import type { ActKind, Filter, RowView, Selection } from "@/bindings";
import { Button } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { asShortcut, Menu } from "@/kit/Menu";
import type { Rows } from "@/kit/table/useRows";
import { barred, useSession } from "@/lib/session";
import { useShortcuts } from "@/lib/shortcuts";
import { ACTS } from "@/screens/cases/acts";
import { Bulk } from "@/screens/cases/Bulk";

const AT_HAND = 1;

/** While rows are selected, the keys of the acts mean the selection and not the row under the cursor. */
export function BulkButtons({
  kinds,
  rows,
  filter,
}: {
  kinds: ActKind[];
  rows: Rows<RowView>;
  filter: Filter;
}) {
  const session = useSession();
  const selection = (): Selection =>
    rows.selection.allBut
      ? { kind: "matchingExcept", filter, except: [...rows.selection.ids] }
      : { kind: "rows", rows: rows.selected.map(({ subject, version }) => ({ subject, version })) };
  const finish = () => {
    rows.select();
    rows.letGo();
  };
  const actions = kinds.map((kind) => {
    const { label, key, needs } = ACTS[kind];
    return {
      label: `${label}…`,
      keys: key ? [key] : undefined,
      whyNot: barred(session, needs ?? "workCases"),
      run: () => openDialog(<Bulk kind={kind} selection={selection()} onDone={finish} />),
    };
  });
  useShortcuts("Selected rows", actions.map(asShortcut), true);
  return (
    <>
      {actions.slice(0, AT_HAND).map(({ label, run, whyNot }) => (
        <Button key={label} small onPress={run} whyNot={whyNot}>
          {label}
        </Button>
      ))}
      {actions.length > AT_HAND && (
        <Menu actions={actions.slice(AT_HAND)}>
          <Button small>More…</Button>
        </Menu>
      )}
    </>
  );
}
