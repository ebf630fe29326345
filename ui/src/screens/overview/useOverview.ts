import { useQuery } from "@tanstack/react-query";
import { commands } from "@/bindings";

export function useOverview() {
  return useQuery({ queryKey: ["overview"], queryFn: commands.overview });
}
