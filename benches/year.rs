//! Twelve runs in a row, and then each feature on that year of history.

use crate::{
    console, feeds,
    letters::{self, STATEMENTS_ARE_DUE},
    receipts,
    rig::{Outcome, Rig},
    screening,
};

const IN_DECEMBER: &str = "2027-12-02T06:00:00Z";
const NEW_YEAR: &str = "2028-01-01T06:00:00Z";
const WORK: &[&str] = &["work", "--once"];

pub async fn run(policies: usize) -> Outcome {
    let rig = Rig::new(Vec::new()).await?;
    rig.import(policies)?;
    for month in 1..=12 {
        let run = rig.owed(&format!("2027-{month:02}-01T06:00:00Z"), &["work", "--once", "--json"])?;
        assert_eq!(run.json()?["collected"]["count"], policies, "premiums collected");
        rig.tell(&format!("run of month {month}"), policies, &run);
    }
    let year = Year { rig: &rig, policies };
    year.subledger()?;
    year.screening()?;
    year.feeds()?;
    year.bordereau()?;
    year.statements()?;
    rig.owed(STATEMENTS_ARE_DUE, &["resume", "runs"])?;
    console::look_at_an_open_run(&rig, STATEMENTS_ARE_DUE, policies).await?.close().await;
    receipts::take_in(&rig, STATEMENTS_ARE_DUE, policies, policies / 10)?;
    #[cfg(target_os = "linux")]
    crate::window::look_at_an_open_run(&rig, STATEMENTS_ARE_DUE, policies).await?;
    rig.finish().await
}

struct Year<'a> {
    rig: &'a Rig,
    policies: usize,
}

impl Year<'_> {
    fn time(&self, step: &str, now: &str, command: &[&str]) -> Outcome {
        self.rig.owed(now, command).map(|timed| self.rig.tell(step, self.policies, &timed))
    }

    fn path(&self, name: &str) -> String {
        self.rig.folder.path().join(name).display().to_string()
    }

    fn table(&self, name: &str, header: &str, rows: impl IntoIterator<Item = String>) -> Outcome<String> {
        std::fs::write(
            self.path(name),
            rows.into_iter().fold(format!("{header}\n"), |all, row| all + &row + "\n"),
        )?;
        Ok(self.path(name))
    }

    fn subledger(&self) -> Outcome {
        let rows = (1..=self.policies).step_by(100).map(|number| format!("P{number:08},301.00,2027-07-01"));
        let changes = self.table("changes.csv", "policy_id,premium,effective_from", rows)?;
        let journal = self.path("journal.csv");
        let steps = [
            ("book the last run", WORK),
            ("month end", &["month-end", "2027-11"]),
            ("journal as CSV", &["journal", "2027-11", "--export", &journal]),
            ("close", &["close", "2027-11", "--yes"]),
            ("account", &["account", "P00000001"]),
            ("report", &["report", "2027-11"]),
            ("backdate one premium in a hundred by five months", &["policies", "import", &changes]),
            ("book that", WORK),
        ];
        steps.into_iter().try_for_each(|(step, command)| self.time(step, IN_DECEMBER, command))
    }

    fn screening(&self) -> Outcome {
        let names = screening::names(2, 20_000, 15_000, 4).into_iter().enumerate();
        let list = self.table("list.csv", "id,name", names.map(|(at, name)| format!("N{at},{name}")))?;
        self.time("load a sanctions list", IN_DECEMBER, &["screening", "load", &list])?;
        self.time("screen the book", IN_DECEMBER, WORK)
    }

    /// A rehearsal writes status files only while it has these folders.
    fn feeds(&self) -> Outcome {
        let folders = ["data/feed-in", "data/feed-out"].map(|name| self.path(name));
        folders.iter().try_for_each(std::fs::create_dir_all)?;
        self.time("full status file", IN_DECEMBER, WORK)?;
        feeds::feed_changes(self.rig, IN_DECEMBER, self.policies)?;
        Ok(folders.iter().try_for_each(std::fs::remove_dir_all)?)
    }

    fn bordereau(&self) -> Outcome {
        let treaty = "(none),Example Re,40,2027-11-01".to_owned();
        let treaties = self.table("treaties.csv", "product,reinsurer,share_percent,from", [treaty])?;
        self.rig.owed(IN_DECEMBER, &["treaties", "import", &treaties])?;
        self.rig.owed(IN_DECEMBER, &["pause", "runs"])?;
        self.time("the first bordereau, which accounts for all earlier months", IN_DECEMBER, WORK)?;
        self.time("the next bordereau", NEW_YEAR, WORK)?;
        self.time("save it", NEW_YEAR, &["bordereau", "2027-12", "--save", &self.path("to-send")])
    }

    fn statements(&self) -> Outcome {
        letters::switch_notices_on(self.rig, NEW_YEAR)?;
        self.rig.owed(NEW_YEAR, &["settings", "set", "notices.statements", "on"])?;
        letters::open_statements(self.rig, self.policies)
    }
}
