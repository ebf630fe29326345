-- docs/architecture.md explains each table. Times are Unix seconds.

CREATE TABLE events (
    position INTEGER PRIMARY KEY,
    type     TEXT NOT NULL,
    subject  TEXT NOT NULL,
    tags     TEXT NOT NULL,
    data     TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_subject ON events (subject);

CREATE TABLE event_tags (
    tag      TEXT NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (tag, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE commits (
    last_position  INTEGER PRIMARY KEY,
    first_position INTEGER NOT NULL,
    at             INTEGER NOT NULL,
    actor          TEXT NOT NULL,
    automation     TEXT,
    digest         TEXT NOT NULL
) STRICT;

CREATE TABLE records (
    position INTEGER PRIMARY KEY,
    body     TEXT NOT NULL
) STRICT;

CREATE TABLE record_terms (
    term     TEXT NOT NULL,
    position INTEGER NOT NULL,
    part     INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (part, term, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE todo (
    id          TEXT PRIMARY KEY,
    shelf       INTEGER NOT NULL,
    minus_cents INTEGER NOT NULL,
    queue       TEXT,
    next_at     INTEGER
) STRICT, WITHOUT ROWID;
CREATE INDEX todo_by_queue ON todo (queue, next_at, id) WHERE queue IS NOT NULL;
CREATE INDEX todo_by_shelf ON todo (shelf, minus_cents, id);

CREATE TABLE todo_totals (
    shelf        INTEGER PRIMARY KEY,
    label        TEXT NOT NULL,
    count        INTEGER NOT NULL,
    amount_cents INTEGER NOT NULL
) STRICT;

CREATE TABLE pulses (
    name   TEXT PRIMARY KEY,
    at     INTEGER NOT NULL,
    detail TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TRIGGER events_stay BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'the log is never changed'); END;
CREATE TRIGGER events_remain BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'the log is never changed'); END;
CREATE TRIGGER event_tags_stay BEFORE UPDATE ON event_tags BEGIN SELECT RAISE(ABORT, 'the log is never changed'); END;
CREATE TRIGGER event_tags_remain BEFORE DELETE ON event_tags BEGIN SELECT RAISE(ABORT, 'the log is never changed'); END;
CREATE TRIGGER commits_stay BEFORE UPDATE ON commits BEGIN SELECT RAISE(ABORT, 'the log is never changed'); END;
CREATE TRIGGER commits_remain BEFORE DELETE ON commits BEGIN SELECT RAISE(ABORT, 'the log is never changed'); END;
CREATE TRIGGER records_stay BEFORE UPDATE ON records BEGIN SELECT RAISE(ABORT, 'a record is never edited'); END;
