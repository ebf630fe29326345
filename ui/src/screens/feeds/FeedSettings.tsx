import { commands } from "@/bindings";
import { Card } from "@/kit/Page";
import { SettingsForm } from "@/screens/settings/SettingsForm";

export function FeedSettings() {
  return (
    <Card title="Policy system">
      <p className="text-soft">
        Owed imports the files and webhooks that the policy system sends, and tells it who has paid. The check
        writes to each folder and sends a ping.
      </p>
      <SettingsForm
        holds={(key) => key.startsWith("feeds.")}
        trial={{ label: "Check", run: async () => (await commands.checkFeeds()).join(" ") }}
      />
    </Card>
  );
}
