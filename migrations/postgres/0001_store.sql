-- docs/architecture.md explains each table. Times are Unix seconds.

CREATE TABLE events (
    position bigint PRIMARY KEY,
    type     text COLLATE "C" NOT NULL,
    subject  text COLLATE "C" NOT NULL,
    tags     text COLLATE "C" NOT NULL,
    data     text COLLATE "C" NOT NULL
);
CREATE INDEX events_by_subject ON events (subject);

CREATE TABLE event_tags (
    tag      text COLLATE "C" NOT NULL,
    position bigint NOT NULL,
    PRIMARY KEY (tag, position)
);

CREATE TABLE commits (
    last_position  bigint PRIMARY KEY,
    first_position bigint NOT NULL,
    at             bigint NOT NULL,
    actor          text COLLATE "C" NOT NULL,
    automation     text COLLATE "C",
    digest         text COLLATE "C" NOT NULL
);

CREATE TABLE records (
    position bigint PRIMARY KEY,
    body     text COLLATE "C" NOT NULL
);

-- A bank file is compressed under the write lock, where the default method takes several times as long.
DO $$ BEGIN
    ALTER TABLE records ALTER body SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
END $$;

CREATE TABLE record_terms (
    term     text COLLATE "C" NOT NULL,
    position bigint NOT NULL,
    part     bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (part, term, position)
);

CREATE TABLE todo (
    id          text COLLATE "C" PRIMARY KEY,
    shelf       bigint NOT NULL,
    minus_cents bigint NOT NULL,
    queue       text COLLATE "C",
    next_at     bigint
);
CREATE INDEX todo_by_queue ON todo (queue, next_at, id) WHERE queue IS NOT NULL;
CREATE INDEX todo_by_shelf ON todo (shelf, minus_cents, id);

CREATE TABLE todo_totals (
    shelf        bigint PRIMARY KEY,
    label        text COLLATE "C" NOT NULL,
    count        bigint NOT NULL,
    amount_cents bigint NOT NULL
) WITH (fillfactor = 50);

CREATE TABLE pulses (
    name   text COLLATE "C" PRIMARY KEY,
    at     bigint NOT NULL,
    detail text COLLATE "C" NOT NULL
) WITH (fillfactor = 50);

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '%', TG_ARGV[0];
END $$;

CREATE TRIGGER events_stay BEFORE UPDATE OR DELETE OR TRUNCATE ON events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change('the log is never changed');
CREATE TRIGGER event_tags_stay BEFORE UPDATE OR DELETE OR TRUNCATE ON event_tags
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change('the log is never changed');
CREATE TRIGGER commits_stay BEFORE UPDATE OR DELETE OR TRUNCATE ON commits
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change('the log is never changed');
CREATE TRIGGER records_stay BEFORE UPDATE ON records
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change('a record is never edited');
