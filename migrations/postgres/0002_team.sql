-- Roles, enforced by the database itself. docs/team.md says what each may do.
-- Rights are granted to logins table by table, so they hold in this database alone.

-- Each function keeps this path, so that nobody's temporary table can stand in for one of the store's.
SELECT set_config('search_path', quote_ident(current_schema()) || ', pg_temp', true);

-- Follows the MemberRolesChanged events.
CREATE TABLE members (
    login text COLLATE "C" PRIMARY KEY,
    roles text[] NOT NULL
);

-- A copy of what the program's event families declare, renewed whenever the store's owner opens it.
CREATE TABLE event_kinds (
    type    text COLLATE "C" PRIMARY KEY,
    roles   text[] NOT NULL,
    subject text COLLATE "C",
    tags    text[] NOT NULL
);

CREATE FUNCTION refuse(why text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE insufficient_privilege USING MESSAGE = why;
END $$;

-- The owner and superusers could drop any guard, so they are not pretended to be bound by roles.
CREATE FUNCTION owns_store(login name) RETURNS boolean LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
BEGIN
    RETURN (SELECT pg_has_role(login, relowner, 'USAGE') FROM pg_class WHERE oid = 'events'::regclass);
END $$;

CREATE FUNCTION roles_held() RETURNS text[] LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path FROM CURRENT AS $$
BEGIN
    IF owns_store(session_user) THEN
        RETURN '{admin,worker}';
    END IF;
    RETURN coalesce((SELECT roles FROM members WHERE login = session_user::text), '{}');
END $$;

-- The positions of the commit that this transaction is making. Empty if it makes none.
CREATE FUNCTION own_commit() RETURNS int8range LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
BEGIN
    RETURN coalesce((
        SELECT int8range(first_position, last_position, '[]')
        FROM (SELECT xmin AS made_in, * FROM commits ORDER BY last_position DESC LIMIT 1) AS latest
        WHERE made_in = pg_current_xact_id()::xid
    ), 'empty');
END $$;

CREATE FUNCTION admit_commit() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
BEGIN
    -- The store's write lock, and the limit on holding it idle, for clients that did not take them already.
    -- Only automations may share it.
    IF NEW.automation IS NULL THEN
        PERFORM pg_advisory_xact_lock(1870095716);
    END IF;
    PERFORM pg_advisory_xact_lock_shared(1870095716), set_config('idle_in_transaction_session_timeout', '8s', true);
    IF NEW.actor <> session_user::text THEN
        PERFORM refuse(format('%s may not write as somebody else', session_user));
    ELSIF NEW.automation IS NOT NULL AND NOT 'worker' = ANY (roles_held()) THEN
        PERFORM refuse(format('%s may not write as an automation: it takes the worker role', session_user));
    ELSIF NEW.last_position < NEW.first_position THEN
        PERFORM refuse('a commit must hold its events');
    ELSIF abs(NEW.at - extract(epoch FROM clock_timestamp())) > 600 THEN
        IF (SELECT data LIKE '%"rehearsal":false%' FROM events WHERE position = 1) THEN
            RAISE 'a live store takes only commits that bear its own time; try again';
        END IF;
    END IF;
    RETURN NEW;
END $$;

CREATE TRIGGER commits_admitted BEFORE INSERT ON commits FOR EACH ROW EXECUTE FUNCTION admit_commit();

-- A commit may be written before the one that it follows has ended, so its place is checked last. Both checks read
-- one snapshot, or another's commit could slip between them and its events be taken for this one's.
CREATE FUNCTION complete_commit() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
BEGIN
    PERFORM CASE
        WHEN NEW.first_position <> (SELECT coalesce(max(last_position), 0) + 1 FROM commits
                                    WHERE last_position <> NEW.last_position)
            THEN refuse('a commit must follow the one before without a gap')
        WHEN NOT EXISTS (SELECT FROM events WHERE position = NEW.last_position)
            THEN refuse('a commit must hold its events')
    END;
    RETURN NULL;
END $$;

CREATE CONSTRAINT TRIGGER commits_complete AFTER INSERT ON commits INITIALLY DEFERRED
    FOR EACH ROW EXECUTE FUNCTION complete_commit();

CREATE FUNCTION set_roles(member text, held text[]) RETURNS void LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    tables constant text := '_sqlx_migrations, members, event_kinds, commits, events, event_tags, records, '
                            'record_terms, todo, todo_totals, pulses';
BEGIN
    DELETE FROM members WHERE login = member;
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname::text = member) THEN
        IF held = '{}' THEN RETURN; END IF;
        PERFORM refuse(format('there is no login %s', member));
    ELSIF owns_store(member) THEN
        IF held = '{}' THEN RETURN; END IF;
        PERFORM refuse(format('%s owns the store, and always has every role', member));
    ELSIF NOT held <@ '{staff,supervisor,admin,worker}' THEN
        PERFORM refuse('there is no such role');
    END IF;
    EXECUTE format('REVOKE ALL ON %s FROM %I', tables, member);
    IF held = '{}' THEN
        EXECUTE format('REVOKE ALL ON SCHEMA %I FROM %I', current_schema(), member);
        EXECUTE format('REVOKE CONNECT ON DATABASE %I FROM %I', current_database(), member);
        RETURN;
    END IF;
    INSERT INTO members VALUES (member, held);
    EXECUTE format('GRANT CONNECT ON DATABASE %I TO %I', current_database(), member);
    EXECUTE format('GRANT USAGE ON SCHEMA %I TO %I', current_schema(), member);
    EXECUTE format('GRANT SELECT ON %s TO %I', tables, member);
    EXECUTE format('GRANT INSERT ON commits, events, records, record_terms TO %I', member);
    EXECUTE format('GRANT INSERT, UPDATE, DELETE ON todo, todo_totals TO %I', member);
    IF held && '{worker,admin}' THEN
        EXECUTE format('GRANT INSERT, UPDATE, DELETE ON pulses TO %I', member);
    END IF;
    IF 'admin' = ANY (held) THEN
        EXECUTE format('GRANT DELETE ON records, record_terms TO %I', member);
        EXECUTE format('GRANT TRUNCATE ON todo, todo_totals TO %I', member);
    END IF;
END $$;
REVOKE ALL ON FUNCTION set_roles FROM PUBLIC;

-- The reader frames tags, events and fields with these three characters.
CREATE FUNCTION holds_framing(content text) RETURNS boolean LANGUAGE sql IMMUTABLE
    RETURN strpos(content, E'\x1d') + strpos(content, E'\x1e') + strpos(content, E'\x1f') > 0;

-- One statement brings all events of a commit, so each check is made once for each type and not for each event.
CREATE FUNCTION admit_events() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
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
        ELSIF NOT (batch.first_subject ^@ (kind.subject || ':') AND batch.last_subject ^@ (kind.subject || ':')) THEN
            PERFORM refuse(format('%s belongs to a %s', kind.type, kind.subject));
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

CREATE TRIGGER events_admitted AFTER INSERT ON events REFERENCING NEW TABLE AS added
    FOR EACH STATEMENT EXECUTE FUNCTION admit_events();

-- A trigger function that runs as the owner must not be hung on anyone else's table.
REVOKE ALL ON FUNCTION admit_commit, complete_commit, admit_events FROM PUBLIC;

ALTER TABLE records ADD CONSTRAINT records_hold_no_control_characters CHECK (NOT holds_framing(body));

-- Records and rows change only along with a commit, except when an admin erases or rebuilds. Each sub-select
-- is worked out once for a statement.
ALTER TABLE records ENABLE ROW LEVEL SECURITY;
CREATE POLICY seen ON records FOR SELECT USING (true);
CREATE POLICY erased ON records FOR DELETE USING (true);
CREATE POLICY with_its_event ON records FOR INSERT WITH CHECK ((SELECT own_commit()) @> position);
-- Erasure replaces a shared bank file by a redacted copy. No account can be slipped under an old event that way.
CREATE POLICY redacted ON records FOR INSERT
    WITH CHECK ((SELECT 'admin' = ANY (roles_held())) AND body LIKE '{"raw":%' AND NOT body::jsonb ? 'person');

ALTER TABLE record_terms ENABLE ROW LEVEL SECURITY;
CREATE POLICY seen ON record_terms FOR SELECT USING (true);
CREATE POLICY with_its_event ON record_terms
    USING ((SELECT 'admin' = ANY (roles_held())) OR (SELECT own_commit()) @> position);

ALTER TABLE todo ENABLE ROW LEVEL SECURITY;
CREATE POLICY seen ON todo FOR SELECT USING (true);
CREATE POLICY with_its_event ON todo USING (
    (SELECT roles_held() && '{worker,admin}')
    OR id IN (SELECT subject FROM events WHERE position >= (SELECT lower(own_commit())))
);

ALTER TABLE todo_totals ENABLE ROW LEVEL SECURITY;
CREATE POLICY seen ON todo_totals FOR SELECT USING (true);
CREATE POLICY with_a_commit ON todo_totals
    USING ((SELECT 'admin' = ANY (roles_held()) OR NOT isempty(own_commit())));

-- Gives the first password of a new login, or nothing if the login is there. It borrows the owner's right to
-- create logins, and so never alters one.
CREATE FUNCTION create_login(login text) RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
DECLARE
    password constant text := translate(encode(uuid_send(gen_random_uuid()), 'base64'), '+/=', 'xy') || '-7aZ';
BEGIN
    IF NOT 'admin' = ANY (roles_held()) THEN
        PERFORM refuse(format('%s may not add people: it takes the admin role', session_user));
    ELSIF EXISTS (SELECT FROM pg_roles WHERE rolname::text = login) THEN
        RETURN NULL;
    END IF;
    BEGIN
        EXECUTE format('CREATE ROLE %I LOGIN PASSWORD %L', login, password);
    EXCEPTION WHEN OTHERS THEN
        -- Raised anew, since the original would put the statement and its password in the server's log.
        RAISE USING ERRCODE = SQLSTATE, MESSAGE = SQLERRM;
    END;
    RETURN password;
END $$;

-- The server gets the password itself, so that its password rules can judge it.
CREATE FUNCTION change_password(password text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER ROLE SESSION_USER PASSWORD %L', password);
EXCEPTION WHEN OTHERS THEN
    RAISE insufficient_privilege USING MESSAGE = SQLERRM;
END $$;
