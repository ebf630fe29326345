-- A record's digest is of its salt and body. Its commit covers that digest, unless it is from before this format.
ALTER TABLE records ADD COLUMN salt TEXT NOT NULL DEFAULT '';
ALTER TABLE records ADD COLUMN digest TEXT NOT NULL DEFAULT '';
ALTER TABLE records ADD COLUMN chained INTEGER NOT NULL DEFAULT 0;

-- The program gives these their salts and digests next, and then drops the index.
CREATE INDEX records_unsealed ON records (position) WHERE salt = '';
DROP TRIGGER records_stay;
CREATE TRIGGER records_stay BEFORE UPDATE ON records WHEN OLD.salt <> '' OR NEW.body <> OLD.body
BEGIN SELECT RAISE(ABORT, 'a record is never edited'); END;

-- The chain needs a record's digest for good.
CREATE TABLE deleted_records (
    position INTEGER PRIMARY KEY,
    digest   TEXT NOT NULL,
    chained  INTEGER NOT NULL
) STRICT;

CREATE TRIGGER records_leave_their_digest AFTER DELETE ON records
BEGIN INSERT OR IGNORE INTO deleted_records VALUES (OLD.position, OLD.digest, OLD.chained); END;

-- The search index has new terms. The program writes it anew, downwards from the record that this row names.
DELETE FROM record_terms;
INSERT INTO record_terms (term, position, part)
SELECT CAST(position AS text), -1, -1 FROM records ORDER BY records.position DESC LIMIT 1;

-- The list of policies. The program fills both tables as it opens a store that has policies and no buckets.
CREATE TABLE policy_index (
    id         TEXT PRIMARY KEY,
    bucket     INTEGER NOT NULL,
    by_holder  TEXT NOT NULL,
    by_premium TEXT NOT NULL,
    last_day   INTEGER,
    ended      INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX policy_index_by_id ON policy_index (bucket, id);
CREATE INDEX policy_index_by_holder ON policy_index (bucket, by_holder);
CREATE INDEX policy_index_by_premium ON policy_index (bucket, by_premium);
CREATE INDEX policy_index_by_last_day ON policy_index (ended, last_day) WHERE last_day IS NOT NULL;

CREATE TABLE policy_buckets (
    bucket INTEGER PRIMARY KEY,
    label TEXT NOT NULL,
    count INTEGER NOT NULL
) STRICT;

-- The journal and its running totals follow from the events. Days are written 2027-01-31, and no day as ''.
CREATE TABLE journal (
    number      INTEGER PRIMARY KEY,
    position    INTEGER NOT NULL,
    day         TEXT NOT NULL,
    belongs_on  TEXT NOT NULL,
    debit       TEXT NOT NULL,
    credit      TEXT NOT NULL,
    cents       INTEGER NOT NULL,
    currency    TEXT NOT NULL,
    kind        TEXT NOT NULL,
    policy      TEXT NOT NULL,
    subject     TEXT NOT NULL,
    statement   TEXT NOT NULL,
    words       TEXT NOT NULL,
    country     TEXT NOT NULL,
    product     TEXT NOT NULL,
    taxed_cents INTEGER NOT NULL
) STRICT;

CREATE TABLE journal_days (
    day          TEXT NOT NULL,
    debit        TEXT NOT NULL,
    credit       TEXT NOT NULL,
    kind         TEXT NOT NULL,
    currency     TEXT NOT NULL,
    country      TEXT NOT NULL,
    product      TEXT NOT NULL,
    late         INTEGER NOT NULL,
    count        INTEGER NOT NULL,
    cents        INTEGER NOT NULL,
    taxed_cents  INTEGER NOT NULL,
    first_number INTEGER NOT NULL,
    last_number  INTEGER NOT NULL,
    PRIMARY KEY (day, debit, credit, kind, currency, country, product, late)
) STRICT, WITHOUT ROWID;

-- What a month adds to an unpaid premium, an unmatched receipt or the rest of a balance.
CREATE TABLE journal_items (
    account  TEXT NOT NULL,
    due_on   TEXT NOT NULL,
    subject  TEXT NOT NULL,
    currency TEXT NOT NULL,
    period   TEXT NOT NULL,
    cents    INTEGER NOT NULL,
    PRIMARY KEY (account, due_on, subject, currency, period)
) STRICT, WITHOUT ROWID;
CREATE INDEX journal_items_settled ON journal_items (cents) WHERE cents = 0;

-- The same, added up over all subjects.
CREATE TABLE journal_ages (
    account  TEXT NOT NULL,
    due_on   TEXT NOT NULL,
    subject  TEXT NOT NULL,
    currency TEXT NOT NULL,
    period   TEXT NOT NULL,
    cents    INTEGER NOT NULL,
    PRIMARY KEY (account, due_on, subject, currency, period)
) STRICT, WITHOUT ROWID;
CREATE INDEX journal_ages_settled ON journal_ages (cents) WHERE cents = 0;

CREATE TABLE journal_cursor (
    one      INTEGER PRIMARY KEY,
    position INTEGER NOT NULL,
    number   INTEGER NOT NULL
) STRICT;

-- Finds what was recorded while the clock was ahead.
CREATE INDEX commits_by_time ON commits (at);
