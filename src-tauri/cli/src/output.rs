//! Tables, times and progress bars for a terminal.

use comfy_table::{CellAlignment, ContentArrangement, Table, presets};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use owed_core::engine::{Error, Instant, Result, Zone};
use std::{io::Write, time::Duration};

pub fn print(text: &str) -> Result<()> {
    written(writeln!(std::io::stdout(), "{}", text.trim_end()))
}

/// A reader that has seen enough, such as `head`, is no error.
pub fn written(outcome: std::io::Result<()>) -> Result<()> {
    match outcome {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::unavailable("OutputUnavailable", cause))
        }
        _ => Ok(()),
    }
}

/// People's text stays text: an escape sequence in a name never reaches the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

/// A header that starts with `>` is that of a column of figures, which is aligned right.
pub fn table(headers: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
    table.set_header(headers.iter().map(|header| header.trim_start_matches('>').to_uppercase()));
    table.add_rows(rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect::<Vec<_>>()));
    for (column, _) in table.column_iter_mut().zip(headers).filter(|(_, header)| header.starts_with('>')) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table.trim_fmt()
}

pub fn time(zone: Zone, at: Instant) -> String {
    at.with_timezone(&zone).format("%Y-%m-%d %H:%M").to_string()
}

/// `needs_attention` as `needs attention`.
pub fn words(code: impl ToString) -> String {
    code.to_string().replace('_', " ")
}

/// A bar for one of the office's long jobs: `office.rebuild(&progress("Rebuilding"))`.
pub fn progress(what: &str) -> impl Fn(u64, Option<u64>) + Sync {
    let bar = Progress::new(what);
    move |done, of| bar.show(done, of)
}

/// On standard error, and only on a terminal. It goes away when it is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(what: &str) -> Self {
        let bar =
            ProgressBar::new_spinner().with_message(what.to_owned()).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(200));
        Self(bar)
    }

    pub fn show(&self, done: u64, of: Option<u64>) {
        if self.0.length() != of || self.0.position() == 0 {
            let template = if of.is_some() {
                "{msg} {wide_bar} {human_pos}/{human_len}, {eta} left"
            } else {
                "{spinner} {msg} {human_pos}"
            };
            self.0.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
            of.into_iter().for_each(|length| self.0.set_length(length));
        }
        self.0.set_position(done);
    }

    /// Does some work, and meanwhile asks now and then how far it has got.
    pub async fn following<T>(
        &self,
        work: impl Future<Output = T>,
        how_far: impl AsyncFn() -> Result<(i64, i64)>,
    ) -> T {
        let follow = async {
            while !self.0.is_hidden() {
                tokio::time::sleep(Duration::from_millis(250)).await;
                how_far()
                    .await
                    .into_iter()
                    .for_each(|(done, of)| self.show(done.max(0) as u64, Some(of.max(done) as u64)));
            }
            std::future::pending().await
        };
        tokio::select! {
            outcome = work => outcome,
            never = follow => never,
        }
    }
}
