import { CircleCheck, FileUp, SearchX, TriangleAlert } from "lucide-react";
import { Button } from "@/kit/Button";
import { Empty, Loaded } from "@/kit/Notice";
import { time } from "@/lib/format";
import { go } from "@/lib/route";
import { useOverview } from "@/screens/overview/useOverview";

/** An empty table says why it is empty. While work has stopped, that is never "all clear". */
export function Nothing({ clear, onReset }: { clear: string; onReset?: () => void }) {
  const query = useOverview();
  if (onReset) {
    return (
      <Empty
        icon={SearchX}
        title="Nothing matches"
        action={<Button onPress={onReset}>Clear the filters</Button>}
      >
        No row here fits these filters.
      </Empty>
    );
  }
  const overview = <Button onPress={() => go({ screen: "overview" })}>Go to the overview</Button>;
  return (
    <Loaded query={query}>
      {({ health: { level, concerns, checkedAt } }) =>
        level === "stopped" ? (
          <Empty icon={TriangleAlert} tone="warn" title="Empty, but not all is working" action={overview}>
            {concerns[0]?.text}
          </Empty>
        ) : level === "not_set_up" ? (
          <Empty icon={FileUp} title="Not set up yet" action={overview}>
            {concerns[0]?.text}
          </Empty>
        ) : (
          <Empty icon={CircleCheck} tone="good" title="All clear">
            {clear} Checked at {time(checkedAt)}.
          </Empty>
        )
      }
    </Loaded>
  );
}
