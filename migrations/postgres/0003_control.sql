SELECT set_config('search_path', quote_ident(current_schema()) || ', pg_temp', true);

-- Every event type names its kinds of subject. The owner's program fills the table again as it opens the store.
DELETE FROM event_kinds;
ALTER TABLE event_kinds DROP COLUMN subject, ADD COLUMN subjects text[] NOT NULL;

-- Events come before their rows in a commit, so this sees the row as it was.
CREATE FUNCTION admit_closing(closing text, subject text, held text[]) RETURNS void LANGUAGE plpgsql
    SET search_path FROM CURRENT AS $$
DECLARE
    listed constant jsonb := (SELECT label::jsonb FROM todo JOIN todo_totals USING (shelf) WHERE id = subject);
BEGIN
    IF closing ^@ 'Case' AND listed ->> 'lane' IS DISTINCT FROM 'attention' THEN
        PERFORM refuse(format('%s is no case, so it cannot be closed as one', subject));
    ELSIF listed ->> 'state' = 'awaiting_approval' AND NOT held && '{supervisor,admin}' THEN
        PERFORM refuse(format('%s waits for a supervisor to approve or decline it', subject));
    END IF;
END $$;

CREATE OR REPLACE FUNCTION admit_events() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
    SET search_path FROM CURRENT SET work_mem = '32MB' AS $$
DECLARE
    held constant text[] := roles_held();
    own constant int8range := own_commit();
    missing bigint := upper(own) - lower(own);
    tagged boolean := false;
    of_members boolean := false;
    batch record;
    kind event_kinds;
BEGIN
    FOR batch IN
        SELECT type, count(*), int8range(min(position), max(position), '[]') AS positions,
               min(subject) AS first_subject, max(subject) AS last_subject, string_agg(tags, '') AS tags,
               holds_framing(type) OR holds_framing(string_agg(subject, ''))
                   -- The data is the last field, which only the end of an event could break out of.
                   OR strpos(string_agg(data, ''), E'\x1e') > 0 AS framed
        FROM added GROUP BY type
    LOOP
        SELECT * INTO kind FROM event_kinds WHERE type = batch.type;
        IF NOT own @> batch.positions THEN
            PERFORM refuse('events must belong to a commit of the same transaction');
        ELSIF batch.framed OR holds_framing(replace(batch.tags, E'\x1d', '')) THEN
            PERFORM refuse('an event must hold no control characters');
        ELSIF kind.type IS NULL AND NOT owns_store(session_user) THEN
            PERFORM refuse('this store does not know that event type. Its owner must open it once with this version of Owed');
        ELSIF NOT held && kind.roles THEN
            PERFORM refuse(format('%s may not record %s', session_user, kind.type));
        ELSIF NOT (split_part(batch.first_subject, ':', 1) = ANY (kind.subjects)
                   AND batch.first_subject ^@ (split_part(batch.last_subject, ':', 1) || ':')
                   AND batch.last_subject ^@ (split_part(batch.first_subject, ':', 1) || ':')) THEN
            -- Subjects that sort between two of one kind are of that kind. Only otherwise is each looked at.
            PERFORM refuse(format('%s belongs to a %s', kind.type, array_to_string(kind.subjects, ' or ')))
            FROM added WHERE type = batch.type AND split_part(subject, ':', 1) <> ALL (kind.subjects);
        END IF;
        IF batch.type IN ('CaseSettledElsewhere', 'CaseWrittenOff', 'PayoutSettledElsewhere', 'ClaimWithdrawn',
                          'PremiumSettledElsewhere') THEN
            PERFORM admit_closing(type, subject, held) FROM added WHERE type = batch.type;
        END IF;
        missing := missing - batch.count;
        tagged := tagged OR batch.tags <> '';
        of_members := of_members OR batch.type = 'MemberRolesChanged';
    END LOOP;
    IF missing <> 0 THEN
        PERFORM refuse('a commit must hold its events');
    END IF;
    IF tagged THEN
        IF NOT held && '{worker,admin}' THEN
            PERFORM refuse(format('%s carries no such tag', added.type))
            FROM added JOIN event_kinds declared USING (type), unnest(string_to_array(added.tags, E'\x1d')) AS tag
            WHERE split_part(tag, ':', 1) <> ALL (declared.tags);
        END IF;
        INSERT INTO event_tags (tag, position)
        SELECT DISTINCT unnest(string_to_array(tags, E'\x1d')), position FROM added ORDER BY 1, 2;
    END IF;
    IF of_members THEN
        FOR batch IN SELECT data::json AS change FROM added WHERE type = 'MemberRolesChanged' ORDER BY position LOOP
            PERFORM set_roles(batch.change ->> 'login', ARRAY(SELECT json_array_elements_text(batch.change -> 'roles')));
        END LOOP;
    END IF;
    RETURN NULL;
END $$;

-- A record's digest is of its salt and body. Its commit covers that digest, unless it is from before this format.
ALTER TABLE records
    ADD COLUMN salt    text COLLATE "C" NOT NULL DEFAULT md5(gen_random_uuid()::text),
    ADD COLUMN digest  text COLLATE "C" NOT NULL DEFAULT '',
    ADD COLUMN chained bigint NOT NULL DEFAULT 0;
ALTER TABLE records ALTER salt SET DEFAULT '',
    ALTER digest TYPE text COLLATE "C" USING left(encode(sha256(convert_to(salt || body, 'UTF8')), 'hex'), 32);

-- A redacted copy now comes with an event of its own, so nobody can put another record under an old event.
DROP POLICY redacted ON records;

-- The chain needs a record's digest for good.
CREATE TABLE deleted_records (
    position bigint PRIMARY KEY,
    digest   text COLLATE "C" NOT NULL,
    chained  bigint NOT NULL
);
GRANT SELECT ON deleted_records TO PUBLIC;
ALTER TABLE deleted_records ENABLE ROW LEVEL SECURITY;
CREATE POLICY seen_by_members ON deleted_records FOR SELECT USING ((SELECT roles_held() <> '{}'));

CREATE FUNCTION keep_digests() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
BEGIN
    INSERT INTO deleted_records SELECT position, digest, chained FROM deleted ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;
REVOKE ALL ON FUNCTION keep_digests FROM PUBLIC;

CREATE TRIGGER records_leave_their_digest AFTER DELETE ON records REFERENCING OLD TABLE AS deleted
    FOR EACH STATEMENT EXECUTE FUNCTION keep_digests();

-- Whoever sets a password can log in with it, so an admin may reset only a login that has nothing but this store.
CREATE FUNCTION may_reset_password(whose text) RETURNS void LANGUAGE plpgsql SECURITY DEFINER
    SET search_path FROM CURRENT AS $$
DECLARE
    here constant oid := (SELECT oid FROM pg_database WHERE datname = current_database());
BEGIN
    IF NOT 'admin' = ANY (roles_held()) THEN
        PERFORM refuse(format('%s may not reset a password: it takes the admin role', session_user));
    ELSIF NOT EXISTS (SELECT FROM members WHERE login = whose) THEN
        PERFORM refuse(format('%s is not on the team', whose));
    ELSIF NOT (SELECT rolcreaterole OR rolsuper FROM pg_roles WHERE rolname = current_user) THEN
        PERFORM refuse(format('the store''s owner %s lacks CREATEROLE, so the server''s administrator must reset it', current_user));
    ELSIF EXISTS (
        SELECT FROM pg_roles r WHERE rolname::text = whose AND (
            rolsuper OR rolcreaterole OR rolcreatedb OR rolreplication OR rolbypassrls
            OR EXISTS (SELECT FROM pg_auth_members m WHERE m.member = r.oid)
            OR EXISTS (SELECT FROM pg_shdepend d WHERE d.refobjid = r.oid AND here NOT IN (d.dbid, d.objid)))
    ) THEN
        PERFORM refuse(format('%s has rights beyond this store, so the server''s administrator must reset it', whose));
    END IF;
END $$;

CREATE FUNCTION reset_password(whose text) RETURNS text LANGUAGE plpgsql SECURITY DEFINER
    SET search_path FROM CURRENT AS $$
DECLARE
    password constant text := translate(encode(uuid_send(gen_random_uuid()), 'base64'), '+/=', 'xy') || '-7aZ';
    latest constant bigint := (SELECT max(position) FROM events WHERE subject = 'team');
BEGIN
    PERFORM may_reset_password(whose);
    IF NOT EXISTS (SELECT FROM events WHERE position = latest AND type = 'MemberPasswordReset'
                                        AND data::json ->> 'login' = whose)
        OR (SELECT actor FROM commits WHERE last_position >= latest ORDER BY last_position LIMIT 1) <> session_user::text
    THEN
        PERFORM refuse('a reset must be on record first');
    END IF;
    BEGIN
        EXECUTE format('ALTER ROLE %I PASSWORD %L', whose, password);
    EXCEPTION WHEN OTHERS THEN
        -- Raised anew, since the original would put the statement and its password in the server's log.
        RAISE insufficient_privilege USING MESSAGE = SQLERRM;
    END;
    RETURN password;
END $$;

-- The search index has new terms. The program writes it anew, downwards from the record that this row names.
TRUNCATE record_terms;
INSERT INTO record_terms (term, position, part)
SELECT CAST(position AS text), -1, -1 FROM records ORDER BY records.position DESC LIMIT 1;

-- The list of policies. The program fills both tables as it opens a store that has policies and no buckets.
CREATE TABLE policy_index (
    id         text COLLATE "C" PRIMARY KEY,
    bucket     bigint NOT NULL,
    by_holder  text COLLATE "C" NOT NULL,
    by_premium text COLLATE "C" NOT NULL,
    last_day   bigint,
    ended      bigint NOT NULL
);
CREATE INDEX policy_index_by_id ON policy_index (bucket, id);
CREATE INDEX policy_index_by_holder ON policy_index (bucket, by_holder);
CREATE INDEX policy_index_by_premium ON policy_index (bucket, by_premium);
CREATE INDEX policy_index_by_last_day ON policy_index (ended, last_day) WHERE last_day IS NOT NULL;

CREATE TABLE policy_buckets (
    bucket bigint PRIMARY KEY,
    label text COLLATE "C" NOT NULL,
    count bigint NOT NULL
) WITH (fillfactor = 50);

-- Every member writes them, even one who only reads: no event says that a last day of cover has passed. Nothing is
-- billed or paid by them, and `owed rebuild` makes them anew.
GRANT SELECT, INSERT, UPDATE, DELETE ON policy_index, policy_buckets TO PUBLIC;
ALTER TABLE policy_index ENABLE ROW LEVEL SECURITY;
CREATE POLICY for_members ON policy_index USING ((SELECT roles_held() <> '{}'));
ALTER TABLE policy_buckets ENABLE ROW LEVEL SECURITY;
CREATE POLICY for_members ON policy_buckets USING ((SELECT roles_held() <> '{}'));

-- The journal and its running totals follow from the events. Days are written 2027-01-31, and no day as ''.
CREATE TABLE journal (
    number      bigint PRIMARY KEY,
    position    bigint NOT NULL,
    day         text COLLATE "C" NOT NULL,
    belongs_on  text COLLATE "C" NOT NULL,
    debit       text COLLATE "C" NOT NULL,
    credit      text COLLATE "C" NOT NULL,
    cents       bigint NOT NULL,
    currency    text COLLATE "C" NOT NULL,
    kind        text COLLATE "C" NOT NULL,
    policy      text COLLATE "C" NOT NULL,
    subject     text COLLATE "C" NOT NULL,
    statement   text COLLATE "C" NOT NULL,
    words       text COLLATE "C" NOT NULL,
    country     text COLLATE "C" NOT NULL,
    product     text COLLATE "C" NOT NULL,
    taxed_cents bigint NOT NULL
);

CREATE TABLE journal_days (
    day          text COLLATE "C" NOT NULL,
    debit        text COLLATE "C" NOT NULL,
    credit       text COLLATE "C" NOT NULL,
    kind         text COLLATE "C" NOT NULL,
    currency     text COLLATE "C" NOT NULL,
    country      text COLLATE "C" NOT NULL,
    product      text COLLATE "C" NOT NULL,
    late         bigint NOT NULL,
    count        bigint NOT NULL,
    cents        bigint NOT NULL,
    taxed_cents  bigint NOT NULL,
    first_number bigint NOT NULL,
    last_number  bigint NOT NULL,
    PRIMARY KEY (day, debit, credit, kind, currency, country, product, late)
);

-- What a month adds to an unpaid premium, an unmatched receipt or the rest of a balance.
CREATE TABLE journal_items (
    account  text COLLATE "C" NOT NULL,
    due_on   text COLLATE "C" NOT NULL,
    subject  text COLLATE "C" NOT NULL,
    currency text COLLATE "C" NOT NULL,
    period   text COLLATE "C" NOT NULL,
    cents    bigint NOT NULL,
    PRIMARY KEY (account, due_on, subject, currency, period)
);
CREATE INDEX journal_items_settled ON journal_items (cents) WHERE cents = 0;

-- The same, added up over all subjects.
CREATE TABLE journal_ages (
    account  text COLLATE "C" NOT NULL,
    due_on   text COLLATE "C" NOT NULL,
    subject  text COLLATE "C" NOT NULL,
    currency text COLLATE "C" NOT NULL,
    period   text COLLATE "C" NOT NULL,
    cents    bigint NOT NULL,
    PRIMARY KEY (account, due_on, subject, currency, period)
);
CREATE INDEX journal_ages_settled ON journal_ages (cents) WHERE cents = 0;

CREATE TABLE journal_cursor (
    one      bigint PRIMARY KEY,
    position bigint NOT NULL,
    number   bigint NOT NULL
);

-- Every member reads the journal. Workers keep it, and so does whoever may read reports and finds it behind. Nobody
-- edits an entry, only an admin's rebuild deletes any, and `owed verify` compares all of it with the events.
DO $$
DECLARE
    keeper constant text := '(SELECT roles_held() && ''{worker,supervisor,admin}'')';
    name text;
BEGIN
    FOREACH name IN ARRAY '{journal,journal_days,journal_items,journal_ages,journal_cursor}'::text[] LOOP
        EXECUTE format('GRANT SELECT, INSERT, DELETE ON %I TO PUBLIC', name);
        EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY', name);
        EXECUTE format('CREATE POLICY seen_by_members ON %I FOR SELECT USING ((SELECT roles_held() <> ''{}''))', name);
        IF name = 'journal' THEN
            EXECUTE format('CREATE POLICY kept ON journal FOR INSERT WITH CHECK (%s)', keeper);
            CREATE POLICY rebuilt ON journal FOR DELETE USING ((SELECT 'admin' = ANY (roles_held())));
        ELSE
            EXECUTE format('GRANT UPDATE ON %I TO PUBLIC', name);
            EXECUTE format('CREATE POLICY kept ON %I USING (%s)', name, keeper);
        END IF;
    END LOOP;
END $$;

-- A backup login is no member, and `pg_dump --enable-row-security` would leave these rows out without a word.
DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY '{deleted_records,policy_index,policy_buckets,
                            journal,journal_days,journal_items,journal_ages,journal_cursor}'::text[] LOOP
        EXECUTE format('CREATE POLICY seen_by_backups ON %I FOR SELECT TO pg_read_all_data USING (true)', name);
    END LOOP;
END $$;

-- A dump holds no logins, so its grants fail on a new server. With --no-acl it holds none of the other rights either.
CREATE FUNCTION restore_rights() RETURNS void LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    REVOKE ALL ON FUNCTION set_roles, admit_commit, complete_commit, admit_events, keep_digests FROM PUBLIC;
    GRANT SELECT ON deleted_records TO PUBLIC;
    GRANT SELECT, INSERT, UPDATE, DELETE ON policy_index, policy_buckets, journal_days, journal_items, journal_ages,
        journal_cursor TO PUBLIC;
    GRANT SELECT, INSERT, DELETE ON journal TO PUBLIC;
    PERFORM set_roles(login, roles) FROM members WHERE NOT owns_store(login::name);
END $$;

-- Finds what was recorded while the clock was ahead.
CREATE INDEX commits_by_time ON commits (at);
