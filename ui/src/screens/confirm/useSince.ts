import { queryOptions, useQuery } from "@tanstack/react-query";
import { useId } from "react";
import { commands } from "@/bindings";
import { actions, queries } from "@/lib/api";

/**
 * Where the log stood when a form was opened. It moves on with each of the person's own tries, since a refusal has
 * told them what changed.
 */
export function useSince(): () => Promise<number> {
  const options = queryOptions({
    queryKey: ["since", useId(), actions.use()],
    queryFn: commands.head,
    staleTime: "static",
    gcTime: 0,
  });
  useQuery(options);
  return () => queries.fetchQuery(options);
}
