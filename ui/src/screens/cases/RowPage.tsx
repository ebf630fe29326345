import { ArrowLeft } from "lucide-react";
import { Button } from "@/kit/Button";
import { Loaded } from "@/kit/Notice";
import { Page } from "@/kit/Page";
import { back } from "@/lib/route";
import { kindOf } from "@/screens/lists/words";
import { RowDetail, useRow } from "./RowDetail";
import { Story } from "./Story";

/** Any one row, open or closed, reached from a search, a policy or the overview. */
export function RowPage({ subject }: { subject: string }) {
  const query = useRow(subject);
  const row = query.data?.row;
  const leave = (
    <Button icon={ArrowLeft} shortcut="Escape" onPress={back}>
      Back
    </Button>
  );
  return (
    <Page title={row ? kindOf(row) : "Row"} summary={row?.policy && row.id} actions={leave}>
      <Loaded query={query}>
        {(view) => (
          <div className="grid grid-cols-[28rem_1fr] gap-10">
            <RowDetail view={view} />
            <Story subject={subject} entries={view.timeline} next={view.next} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
