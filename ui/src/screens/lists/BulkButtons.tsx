import type { Filter, RowView, Selection } from "@/bindings";
import { Button } from "@/kit/Button";
import { openDialog } from "@/kit/Dialog";
import { asShortcut, Menu } from "@/kit/Menu";
import type { Rows } from "@/kit/table/useRows";
import { barred, useSession } from "@/lib/session";
import { useShortcuts } from "@/lib/shortcuts";
import { inBulk } from "@/screens/cases/acts";
import { Bulk } from "@/screens/cases/Bulk";

const AT_HAND = 1;

type Props = { onCases: boolean; rows: Rows<RowView>; filter: Filter };

/** While rows are selected, the keys of the acts mean the selection and not the row under the cursor. */
export function BulkButtons({ onCases, rows, filter }: Props) {
  const session = useSession();
  const selection = (): Selection =>
    rows.selection.allBut
      ? { kind: "matchingExcept", filter, except: [...rows.selection.ids] }
      : { kind: "rows", rows: rows.selected.map(({ subject, version }) => ({ subject, version })) };
  const finish = () => {
    rows.select();
    rows.letGo();
  };
  const kinds = inBulk(onCases, onCases ? undefined : filter.lists?.[0]);
  const actions = kinds.map(({ name, label, key, operation }) => ({
    label: `${label}…`,
    keys: key ? [key] : undefined,
    whyNot: barred(session, operation),
    run: () => openDialog(<Bulk kind={name} selection={selection()} onDone={finish} />),
  }));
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
