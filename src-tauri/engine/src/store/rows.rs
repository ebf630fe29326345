//! Binding a table of values, in the form that each database takes fastest.

use sqlx::{AssertSqlSafe, Postgres, Sqlite};
use std::ops::Range;

/// From this many rows on, a column that holds one value throughout is bound only once.
const SHARED_FROM_ROWS: usize = 128;

/// One column of `{rows}`, where they are called `column1`, `column2` and so on.
pub enum Column<'a> {
    Int(Vec<i64>),
    Text(Vec<&'a str>),
    IntOrNull(Vec<Option<i64>>),
    TextOrNull(Vec<Option<&'a str>>),
}

impl Column<'_> {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Int(values) => values.len(),
            Self::Text(values) => values.len(),
            Self::IntOrNull(values) => values.len(),
            Self::TextOrNull(values) => values.len(),
        }
    }

    fn is_uniform(&self, rows: Range<usize>) -> bool {
        fn all<T>(values: &[T], same: impl Fn(&T, &T) -> bool) -> bool {
            values.len() >= SHARED_FROM_ROWS && values.iter().all(|value| same(value, &values[0]))
        }
        match self {
            Self::Int(values) => all(&values[rows], PartialEq::eq),
            // `memcmp` is slow on the address of an empty text, which the tags of a run's events are.
            Self::Text(values) => all(&values[rows], |a, b| (a.is_empty() && b.is_empty()) || a == b),
            Self::IntOrNull(values) => all(&values[rows], PartialEq::eq),
            Self::TextOrNull(values) => all(&values[rows], PartialEq::eq),
        }
    }
}

/// Binds one value of a column, or with a range, several as an array.
macro_rules! bind {
    ($query:expr, $column:expr, $index:expr) => {
        match $column {
            Column::Int(values) => $query.bind(&values[$index]),
            Column::Text(values) => $query.bind(&values[$index]),
            Column::IntOrNull(values) => $query.bind(&values[$index]),
            Column::TextOrNull(values) => $query.bind(&values[$index]),
        }
    };
}

type TextQuery<'q, DB> = sqlx::query::QueryScalar<'q, DB, Option<String>, <DB as sqlx::Database>::Arguments>;

/// Which columns are bound once. The first never is, since something has to count the rows.
fn shared(columns: &[Column], rows: Range<usize>) -> Vec<bool> {
    columns.iter().enumerate().map(|(nth, column)| nth > 0 && column.is_uniform(rows.clone())).collect()
}

pub(super) fn postgres_rows<'q>(sql: &str, columns: &'q [Column<'q>]) -> TextQuery<'q, Postgres> {
    let shared = shared(columns, 0..columns[0].len());
    let select = (1..).zip(&shared).map(|(n, shared)| match shared {
        true => format!("${n} AS column{n}"),
        false => format!("unnest(${n}) AS column{n}"),
    });
    let rows = format!("SELECT {}", select.collect::<Vec<_>>().join(", "));
    let query = sqlx::query_scalar(AssertSqlSafe(sql.replace("{in}", "= ANY ($1)").replace("{rows}", &rows)));
    columns.iter().zip(shared).fold(query, |query, (column, shared)| match shared {
        true => bind!(query, column, 0),
        false => bind!(query, column, ..),
    })
}

pub(super) fn sqlite_rows<'q>(
    sql: &str,
    columns: &'q [Column<'q>],
    part: Range<usize>,
) -> TextQuery<'q, Sqlite> {
    let shared = shared(columns, part.clone());
    let those = |wanted: bool| {
        columns.iter().zip(&shared).filter(move |(_, it)| **it == wanted).map(|(column, _)| column)
    };
    let row = format!("({}?),", "?,".repeat(those(false).count() - 1));
    let mut rows = format!("VALUES {}", row.repeat(part.len()).trim_end_matches(','));
    if shared.contains(&true) {
        let select = (1..).zip(&shared).map(|(n, is_shared)| match is_shared {
            true => format!("? AS column{n}"),
            false => format!("column{} AS column{n}", shared[..n].iter().filter(|it| !**it).count()),
        });
        // Without a WHERE, the ON of an upsert would be read as a join's.
        rows = format!("SELECT {} FROM ({rows}) WHERE true", select.collect::<Vec<_>>().join(", "));
    }
    // A statement that fails takes its transaction with it, so SQLite need not copy each page to undo it alone.
    let sql = sql.replacen("INSERT INTO", "INSERT OR FAIL INTO", 1);
    let query =
        sqlx::query_scalar(AssertSqlSafe(sql.replace("{in}", "IN ({rows})").replace("{rows}", &rows)));
    let query = those(true).fold(query, |query, column| bind!(query, column, part.start));
    part.fold(query, |query, index| those(false).fold(query, |query, column| bind!(query, column, index)))
}
