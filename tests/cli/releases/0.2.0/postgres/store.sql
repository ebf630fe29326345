--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: admit_closing(text, text, text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.admit_closing(closing text, subject text, held text[]) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'public', 'pg_temp'
    AS $$
DECLARE
    listed constant jsonb := (SELECT label::jsonb FROM todo JOIN todo_totals USING (shelf) WHERE id = subject);
BEGIN
    IF closing ^@ 'Case' AND listed ->> 'lane' IS DISTINCT FROM 'attention' THEN
        PERFORM refuse(format('%s is no case, so it cannot be closed as one', subject));
    ELSIF listed ->> 'state' = 'awaiting_approval' AND NOT held && '{supervisor,admin}' THEN
        PERFORM refuse(format('%s waits for a supervisor to approve or decline it', subject));
    END IF;
END $$;


--
-- Name: admit_commit(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.admit_commit() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'public', 'pg_temp'
    AS $$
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


--
-- Name: admit_events(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.admit_events() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'public', 'pg_temp'
    SET work_mem TO '32MB'
    AS $$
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


--
-- Name: change_password(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.change_password(password text) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    EXECUTE format('ALTER ROLE SESSION_USER PASSWORD %L', password);
EXCEPTION WHEN OTHERS THEN
    RAISE insufficient_privilege USING MESSAGE = SQLERRM;
END $$;


--
-- Name: complete_commit(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.complete_commit() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'public', 'pg_temp'
    AS $$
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


--
-- Name: create_login(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.create_login(login text) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'public', 'pg_temp'
    AS $$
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


--
-- Name: holds_framing(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.holds_framing(content text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (((strpos(content, ''::text) + strpos(content, ''::text)) + strpos(content, ''::text)) > 0);


--
-- Name: keep_digests(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.keep_digests() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'public', 'pg_temp'
    AS $$
BEGIN
    INSERT INTO deleted_records SELECT position, digest, chained FROM deleted ON CONFLICT DO NOTHING;
    RETURN NULL;
END $$;


--
-- Name: may_reset_password(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.may_reset_password(whose text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'public', 'pg_temp'
    AS $$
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


--
-- Name: own_commit(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.own_commit() RETURNS int8range
    LANGUAGE plpgsql STABLE
    SET search_path TO 'public', 'pg_temp'
    AS $$
BEGIN
    RETURN coalesce((
        SELECT int8range(first_position, last_position, '[]')
        FROM (SELECT xmin AS made_in, * FROM commits ORDER BY last_position DESC LIMIT 1) AS latest
        WHERE made_in = pg_current_xact_id()::xid
    ), 'empty');
END $$;


--
-- Name: owns_store(name); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.owns_store(login name) RETURNS boolean
    LANGUAGE plpgsql STABLE
    SET search_path TO 'public', 'pg_temp'
    AS $$
BEGIN
    RETURN (SELECT pg_has_role(login, relowner, 'USAGE') FROM pg_class WHERE oid = 'events'::regclass);
END $$;


--
-- Name: refuse(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.refuse(why text) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE insufficient_privilege USING MESSAGE = why;
END $$;


--
-- Name: refuse_change(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION '%', TG_ARGV[0];
END $$;


--
-- Name: reset_password(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.reset_password(whose text) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'public', 'pg_temp'
    AS $$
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


--
-- Name: restore_rights(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.restore_rights() RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'public', 'pg_temp'
    AS $$
BEGIN
    REVOKE ALL ON FUNCTION set_roles, admit_commit, complete_commit, admit_events, keep_digests FROM PUBLIC;
    GRANT SELECT ON deleted_records TO PUBLIC;
    GRANT SELECT, INSERT, UPDATE, DELETE ON policy_index, policy_buckets, journal_days, journal_items, journal_ages,
        journal_cursor TO PUBLIC;
    GRANT SELECT, INSERT, DELETE ON journal TO PUBLIC;
    PERFORM set_roles(login, roles) FROM members WHERE NOT owns_store(login::name);
END $$;


--
-- Name: roles_held(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.roles_held() RETURNS text[]
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'public', 'pg_temp'
    AS $$
BEGIN
    IF owns_store(session_user) THEN
        RETURN '{admin,worker}';
    END IF;
    RETURN coalesce((SELECT roles FROM members WHERE login = session_user::text), '{}');
END $$;


--
-- Name: set_roles(text, text[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.set_roles(member text, held text[]) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'public', 'pg_temp'
    AS $$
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


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: _sqlx_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);


--
-- Name: commits; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.commits (
    last_position bigint NOT NULL,
    first_position bigint NOT NULL,
    at bigint NOT NULL,
    actor text NOT NULL COLLATE pg_catalog."C",
    automation text COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: deleted_records; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.deleted_records (
    "position" bigint NOT NULL,
    digest text NOT NULL COLLATE pg_catalog."C",
    chained bigint NOT NULL
);


--
-- Name: event_kinds; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.event_kinds (
    type text NOT NULL COLLATE pg_catalog."C",
    roles text[] NOT NULL,
    tags text[] NOT NULL,
    subjects text[] NOT NULL
);


--
-- Name: event_tags; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.event_tags (
    tag text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL
);


--
-- Name: events; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.events (
    "position" bigint NOT NULL,
    type text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    tags text NOT NULL COLLATE pg_catalog."C",
    data text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: journal; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.journal (
    number bigint NOT NULL,
    "position" bigint NOT NULL,
    day text NOT NULL COLLATE pg_catalog."C",
    belongs_on text NOT NULL COLLATE pg_catalog."C",
    debit text NOT NULL COLLATE pg_catalog."C",
    credit text NOT NULL COLLATE pg_catalog."C",
    cents bigint NOT NULL,
    currency text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    policy text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    statement text NOT NULL COLLATE pg_catalog."C",
    words text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    product text NOT NULL COLLATE pg_catalog."C",
    taxed_cents bigint NOT NULL
);


--
-- Name: journal_ages; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.journal_ages (
    account text NOT NULL COLLATE pg_catalog."C",
    due_on text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    period text NOT NULL COLLATE pg_catalog."C",
    cents bigint NOT NULL
);


--
-- Name: journal_cursor; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.journal_cursor (
    one bigint NOT NULL,
    "position" bigint NOT NULL,
    number bigint NOT NULL
);


--
-- Name: journal_days; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.journal_days (
    day text NOT NULL COLLATE pg_catalog."C",
    debit text NOT NULL COLLATE pg_catalog."C",
    credit text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    country text NOT NULL COLLATE pg_catalog."C",
    product text NOT NULL COLLATE pg_catalog."C",
    late bigint NOT NULL,
    count bigint NOT NULL,
    cents bigint NOT NULL,
    taxed_cents bigint NOT NULL,
    first_number bigint NOT NULL,
    last_number bigint NOT NULL
);


--
-- Name: journal_items; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.journal_items (
    account text NOT NULL COLLATE pg_catalog."C",
    due_on text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    period text NOT NULL COLLATE pg_catalog."C",
    cents bigint NOT NULL
);


--
-- Name: members; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.members (
    login text NOT NULL COLLATE pg_catalog."C",
    roles text[] NOT NULL
);


--
-- Name: policy_buckets; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.policy_buckets (
    bucket bigint NOT NULL,
    label text NOT NULL COLLATE pg_catalog."C",
    count bigint NOT NULL
)
WITH (fillfactor='50');


--
-- Name: policy_index; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.policy_index (
    id text NOT NULL COLLATE pg_catalog."C",
    bucket bigint NOT NULL,
    by_holder text NOT NULL COLLATE pg_catalog."C",
    by_premium text NOT NULL COLLATE pg_catalog."C",
    last_day bigint,
    ended bigint NOT NULL
);


--
-- Name: pulses; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pulses (
    name text NOT NULL COLLATE pg_catalog."C",
    at bigint NOT NULL,
    detail text NOT NULL COLLATE pg_catalog."C"
)
WITH (fillfactor='50');


--
-- Name: record_terms; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.record_terms (
    term text NOT NULL COLLATE pg_catalog."C",
    "position" bigint NOT NULL,
    part bigint DEFAULT 0 NOT NULL
);


--
-- Name: records; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.records (
    "position" bigint NOT NULL,
    body text NOT NULL COLLATE pg_catalog."C",
    salt text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    digest text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    chained bigint DEFAULT 0 NOT NULL,
    CONSTRAINT records_hold_no_control_characters CHECK ((NOT public.holds_framing(body)))
);
ALTER TABLE ONLY public.records ALTER COLUMN body SET COMPRESSION lz4;


--
-- Name: todo; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.todo (
    id text NOT NULL COLLATE pg_catalog."C",
    shelf bigint NOT NULL,
    minus_cents bigint NOT NULL,
    queue text COLLATE pg_catalog."C",
    next_at bigint
);


--
-- Name: todo_totals; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.todo_totals (
    shelf bigint NOT NULL,
    label text NOT NULL COLLATE pg_catalog."C",
    count bigint NOT NULL,
    amount_cents bigint NOT NULL
)
WITH (fillfactor='50');


--
-- Data for Name: _sqlx_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	store	2027-01-04 01:57:53.354706+00	t	\\x24552acd8d4ec2a82afe937fac4ad2d4d26ecdfe0973addae24ae432116655758772a6169d288cf8da5036d0f8069d43	14677798
2	team	2027-01-04 01:57:53.369752+00	t	\\x41d1a1e79e6b37240863679f4b22f03374ebfe42af7ecb4a27e931a374cb33056ea0b158d323a37c93860959998f8377	7614868
3	control	2027-01-04 01:57:53.377494+00	t	\\x4c2b51eb80837e91f7748d9ae884e0013c66ab2d0e80514731b0525ceeff08c42ae831729d2100aa2bb8683171f9e0dd	23455491
\.


--
-- Data for Name: commits; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.commits (last_position, first_position, at, actor, automation, digest) FROM stdin;
1	1	1797768000	postgres	\N	832346750a70744247d95789a744352115af57f4aface33553c916786b1d52ce
2	2	1797768000	postgres	\N	1dc4c49f89c1006259d5523f3a1e2cd5ab0afad80fe1d685cd071101be54cded
3	3	1797768000	postgres	\N	be9003b67523000ccf699e17b0a3950a49700fa0775e2ff25c5580d60443e8dd
4	4	1797768000	postgres	\N	455a07d7753afd07f2e5e4a6c261e0a956ef50dddfcfb24ed5e025710c3505be
5	5	1797768000	postgres	\N	de064f7c1a4db3b11b238274148034e9aae5c8e83c702b4d7b82ea3dd86add82
6	6	1797768000	postgres	\N	79473e7e08345e64bd00aca2a2d07fc22a0ff4fd2286f29eadf6e03b0f3154aa
7	7	1797768000	postgres	\N	bebe45fa08e75ddbd347bf3d1d32ebe9c342ad122d2e05a1a05fa2071acc90df
8	8	1797768000	postgres	\N	360b7c15c91ad57fdef9f8064136262511f79c8f966faac79525f5660e9a5518
9	9	1797768000	postgres	\N	843917dbfcc83c076af6aef5925cf082c1ec62ba3717e5704d4cbcbe2d795a12
10	10	1797768000	postgres	\N	c659d3b28c788936f842ff1beee0a9f39e4771cc66f9d108fd075c57a32ea017
22	11	1797768000	postgres	\N	f3474a001ea5c955d2bbd285b2a8cd8f98051da7761eb32f7f629e58cb618dba
23	23	1797768000	postgres	\N	8b25a7996bd23e151ebe7d380ac377a86f79a23340e325007f741e6899abcd0c
25	24	1797768000	postgres	\N	766d17d5b7aeff96f982fb6396680d31c73a9323b1ca64434f04daf9c7fa523d
26	26	1797768000	postgres	\N	8c6cb84f119b83f6d0baee2c17bd8ba37a8fe7e5d1baf0ee8d79b0ac01be6bb0
29	27	1797768000	postgres	\N	51e864a3bb68ef7dafc81878ee65b295fafa2f1027fc6ad880a6e1198625edc8
32	30	1798786800	postgres	notices	4963385e6c8512d7e8c4eb78c839a0fa873bbd0ecb7f108325ca93eb08be8c92
33	33	1798786800	postgres	runs	b1d5254866a9e4fe22cbeef20277df2c354ee9906a22a6b48927e1b3f3ede5c8
34	34	1798786800	postgres	notices	36206e66765d6595ce964c8c8974f580cba460a84344480be61f161764b7f065
35	35	1798786800	postgres	runs	ef913b835935ee4587528f142ae346fdbec586af120c96bf78fda9b641128e44
49	36	1798786800	postgres	runs	1eb505aeecf956fec7b751fc46d0d3909e5930d0831ab8d6c451bae7dd9520a2
50	50	1798786800	postgres	runs	10cbb0fbb2bf543fda2379a577444ba646c49a0d4c702570cccacc2bc75ec89d
51	51	1798786800	postgres	runs	912b634d8c81b34801bb65cbed482fe338539512e5527ac7db63004c37bfc8e2
53	52	1798786800	postgres	notices	fe9477170da06d49d924c0095fdf1ed9ec222ab600194f049d651e112a67024e
54	54	1798786800	postgres	notices	372b6787429030df87d26ccedda7991b7f61418db27249d8b091038019e82ff5
56	55	1798786800	postgres	premiums	01e9e7607ac79cbdddb86576f9ff5dc3b00247303baf7ce3159ee32f39e43f85
68	57	1798786800	postgres	premiums	0113eeb3d3beba4b3d5044bfdf26da5b7e7b5453c56cef3a997ce9c21a936ea4
96	69	1798786800	postgres	premiums	6bfba85d875c5504385b283f2bbdb252b0faa9fac65854956bbe63f9f086da89
97	97	1798786800	postgres	inbox	dfeb625b99cb03241016949de24ec61bb26b4ad1491df4dcb1492e33c99b1afd
102	98	1798786800	postgres	notices	684b71d2e36792fc3af2b0bdb0bd0ac3ac9cc13fdf2f18731a20cc4de9bb6af9
103	103	1798786800	postgres	inbox	9ea2c61b23593c3bb1447855fc5db26bd29e4d8adc135ae57775c3131e126268
108	104	1798786800	postgres	notices	84f4a292242f7d8d7c9d1e42a024a03bba2a2d4acb2c45e0c9d62b12cc763fca
110	109	1798794000	postgres	premiums	cec94b8b171ed0234a0de80a487661aa6bfcac2445af2817d8be5d8280437c08
112	111	1798794000	postgres	premiums	6e9033a76cfb5e5bc4e9c446bf0b08f58f341d04411ebf7ae24aaede1c038512
115	113	1799323200	postgres	premiums	83ccdf3fd9b7bb0f5929511554246d163efd2ce00fc9d513d8975b50fc9bcde3
121	116	1799323200	postgres	premiums	cba2badb3b10f3b7569d10aa519eab9d844e52b4846647c1d17d941857bea00b
122	122	1799323200	postgres	notices	48d56e9259740353e9046070ee269d425c0a6a4557e13433ae52c779ed65548c
123	123	1799323200	postgres	notices	18edc237616290e744fe9d4c61f7a9987e56af175d01e70a6b93aae603e6a49d
125	124	1799928000	postgres	\N	a965257db53fd6451a289d56fd613fce079bdf31ec675ea4b2e646956dcffa79
128	126	1799928000	postgres	\N	05863aecef63f8ab673e8d79f0fcf9ec03d9b1c6add3c7823a804ae7f9e4b627
131	129	1800446400	postgres	notices	dac8f960d069ada884e0cb5f16c578883798f101d1912197917fa08d9493cd7d
132	132	1800446400	postgres	refunds	388d0cb9fe29b2c237429eb71f7e9bc982935e94cbc9454ce0d1211f61e4afa6
133	133	1800446400	postgres	premiums	38c68290ac7cd3d217d91e9d19e7a3c00593235ebca0289be8b13b5f8098e7b2
136	134	1800446400	postgres	notices	2046f76f9bb5b713d8bcd57f6ac6bb2943efbd417ee1ff676ce0c59c01c86b88
137	137	1800446400	postgres	premiums	7a5450ecd9b0a37ae28a6eb2b4af0b9e3402d00cb0500d1f6bd1dc925ccbe2d6
140	138	1800446400	postgres	payouts	d8eb4c10cbce08a0ab6c0c20cc0083bfb1ef4d05b7e0923700fe847f315d80a8
143	141	1800446400	postgres	premiums	ace73335b95ffba1b2957810efc46bb538efbbedc927f4f457ec936052256aa4
146	144	1800446400	postgres	payouts	68531dc0792f3eb26b0970ead49f311cf9b9624ec827e4e49c08f738bd7ab94f
147	147	1800446400	postgres	notices	3936384f36d8eb666643c6ffa061a901c83672302b6bc0af8726203e88c8144e
148	148	1800446400	postgres	notices	5fbe6df11fd8b8464f697ad61c9b1c6121760caa5abf8caaf04b53d9cd564565
149	149	1801465200	postgres	cooling-off	501934e4fc2420ceb5259d0981f064f1722931c5f5b631a899bfbb50bb67f328
150	150	1801465200	postgres	runs	ad52f0754d94aa7767874702f67c3436883f10106b77fb7b47e1af4f05a48ef9
151	151	1801465200	postgres	runs	326d984625f6f5dc001c16afe9dcca4c37894fe31b569feb911261e15e9ec570
162	152	1801465200	postgres	runs	aaf043246b685e634d073ca8215ad3b81db0030ed0f91fc2e8046fda227e2b27
163	163	1801465200	postgres	runs	73fdc0ed03fdd1dccdeca6c22d84c40775ef250ed3f6d521a4e8d4f0049d9cc1
164	164	1801465200	postgres	runs	7914aa975c9894b058c33c636ede28314279880f452f21201b2726112e3bb28d
165	165	1801465200	postgres	premiums	091f6a542c407eb3c8c04a80b54c12adb092fcc48044790b54eff335802bc359
175	166	1801465200	postgres	premiums	0e31640fed124115d2aae37f5468bc71ca27506d87c043fbca662e92868aec2d
192	176	1801465200	postgres	premiums	c2620d13a68936f6f908596744db46e251fb48dae7e9e915ecd5c748783a1c79
195	193	1801465200	postgres	notices	ca09c77a1c98708212cc67ea5752dcbe3262c9dae15ef39001499a71cdcc05cc
198	196	1801465200	postgres	notices	deb394c77d997925c5b9292140ff63a02b46cedcce0c7a8f299eeee5fbdd548c
201	199	1802260800	postgres	notices	ecc6031ff563bc967ee97734aa0675f15ea5c9bddbc89f03f11ae519c47f0993
202	202	1802260800	postgres	premiums	4845917c137653ec335735863bcdac1b14a2ebfdeecc6d7f354f1bc5d496c9bf
204	203	1802260800	postgres	premiums	d9beb65c16cbcab544b36d714fefe1adbdd0359be01b172e714b1d01677e4c82
207	205	1802260800	postgres	premiums	52f23066b348a9778b0220f613704b1e89b678e51d1c47be36f4dfc73749b0e6
212	208	1802260800	postgres	premiums	aaac057f9476ec39530fc55941a2ba3deb0c10d48cc74cc82cd1393f527e2afe
215	213	1802260800	postgres	notices	0bf626f732aede6b31bdfd5c49eb0992378c573230211bff0594d621d13b9cd7
\.


--
-- Data for Name: deleted_records; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.deleted_records ("position", digest, chained) FROM stdin;
\.


--
-- Data for Name: event_kinds; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.event_kinds (type, roles, tags, subjects) FROM stdin;
AccountsOpened	{worker}	{}	{accounts}
ArrearsCameBack	{staff,supervisor,admin,worker}	{}	{notice}
ArrivalNotBilled	{staff,supervisor,admin,worker}	{}	{collection}
AutomationPaused	{admin}	{}	{settings}
AutomationResumed	{admin}	{}	{settings}
BalanceCarried	{staff,supervisor,admin,worker}	{account}	{policy}
BankBalanceAdjusted	{staff,supervisor,admin,worker}	{}	{bankaccount}
BankCaseExplained	{worker}	{}	{bankcase}
BankCaseOpened	{worker}	{}	{bankcase}
BankDayMoved	{worker}	{}	{bankaccount}
BankEntryRecorded	{worker}	{}	{bankentry}
BankFileAccepted	{worker}	{}	{bankfile}
BankFileBooked	{worker}	{}	{bankfile}
BankFileHeld	{worker}	{}	{bankfile}
BankFileOvertaken	{worker}	{}	{bankfile}
BankFilePutInOutbox	{worker}	{}	{bankfile}
BankFileRejected	{worker}	{}	{bankfile}
BankFileSaved	{admin}	{}	{bankfile}
BankFileStaged	{worker}	{}	{bankfile}
BankFileSumReported	{worker}	{}	{bankfile}
BankFileTaken	{admin,worker}	{}	{bankfile}
BankFileUploaded	{admin}	{}	{bankfile}
BankFileWithdrawn	{admin,worker}	{}	{bankfile}
BankFileWritten	{worker}	{}	{bankfile}
BankFilesConfirmed	{admin}	{}	{settings}
BankImportMatched	{worker}	{}	{bankimport}
BankImportPartStored	{admin,worker}	{}	{bankpart}
BankImportReceived	{admin,worker}	{}	{bankimport}
BankImportRefused	{worker}	{}	{bankimport}
BankLinesSeen	{worker}	{}	{bankday}
BankMovementBooked	{worker}	{}	{bankday,bankdebit,receipt}
BankReturnMatched	{worker}	{}	{bankcase}
BankReturnPicked	{staff,supervisor,admin,worker}	{}	{bankcase}
BankReturnReported	{worker}	{}	{bankcase}
BankStatementRecorded	{worker}	{}	{bankaccount}
BillingFailed	{admin,worker}	{}	{collection}
BookImported	{admin,worker}	{}	{imports}
BordereauPutInOutbox	{worker}	{}	{bordereau}
BordereauRunFinished	{worker}	{}	{cession}
BordereauRunScheduled	{admin,worker}	{}	{cession}
BordereauSent	{supervisor,admin}	{}	{bordereau}
BordereauWritten	{worker}	{}	{bordereau}
CaseAssigned	{staff,supervisor,admin}	{}	{bankcase,bankfile,bankimport,bordereau,cession,collection,cover,credit,discrepancy,evidence,feed,hit,mailing,message,notice,payout,policy,product,receipt,receiver,run,sanctions,screening,statements,status}
CaseNoted	{staff,supervisor,admin}	{}	{bankcase,bankfile,bankimport,bordereau,cession,collection,cover,credit,discrepancy,evidence,feed,hit,mailing,message,notice,payout,policy,product,receipt,receiver,run,sanctions,screening,statements,status}
CaseRetried	{staff,supervisor,admin}	{}	{bankcase,bankfile,bankimport,bordereau,cession,collection,cover,credit,discrepancy,evidence,feed,hit,mailing,message,notice,payout,policy,product,receipt,receiver,run,sanctions,screening,statements,status}
CaseSettledElsewhere	{staff,supervisor,admin}	{}	{bankcase,bankimport,credit,discrepancy,message,policy}
CaseSnoozed	{staff,supervisor,admin}	{}	{bankcase,bankfile,bankimport,bordereau,cession,collection,cover,credit,discrepancy,evidence,feed,hit,mailing,message,notice,payout,policy,product,receipt,receiver,run,sanctions,screening,statements,status}
CaseWrittenOff	{supervisor,admin}	{}	{bankcase,bankimport,credit,discrepancy,message,policy}
HoldersScreened	{worker}	{}	{screening}
ChargeAdded	{staff,supervisor,admin}	{account}	{policy}
ClaimApproved	{staff,supervisor,admin,worker}	{of,payouts,like-claim}	{payout}
ClaimCorrected	{staff,supervisor,admin}	{}	{payout}
ClaimWithdrawn	{staff,supervisor,admin}	{}	{payout}
ClockMoved	{admin}	{}	{settings}
CollectionRunBilled	{admin,worker}	{}	{run}
CollectionRunProgressed	{admin,worker}	{}	{run}
CollectionRunScheduled	{admin,worker}	{}	{run}
CollectionRunStarted	{admin,worker}	{}	{run}
CollectionRunUnscheduled	{admin}	{}	{run}
CollectionScheduleSet	{admin}	{}	{schedule}
CoolingOffEnded	{worker}	{}	{policy}
CoolingOffNothingToRefund	{worker}	{}	{policy}
CoolingOffRefundCompleted	{staff,supervisor,admin,worker}	{}	{policy}
CoolingOffRefundDeferred	{worker}	{}	{policy}
CoolingOffRefundEscalated	{worker}	{}	{policy}
CoolingOffRefundIssued	{worker}	{}	{payout}
CoolingOffRefundStated	{staff,supervisor,admin}	{of,payouts}	{payout}
CoverCharged	{admin}	{account}	{policy}
CoverRepriced	{staff,supervisor,admin,worker}	{account}	{policy}
CoverWaived	{admin}	{account}	{policy}
CreditAdded	{supervisor,admin}	{account}	{policy}
CreditAwaitsRefund	{staff,supervisor,admin,worker}	{of,credits}	{credit}
CreditClosed	{staff,supervisor,admin,worker}	{account}	{policy}
CreditRefunded	{staff,supervisor,admin,worker}	{account}	{policy}
CreditSettled	{staff,supervisor,admin,worker}	{}	{credit}
DifferencesCleared	{staff,supervisor,admin,worker}	{}	{cover}
DifferencesListed	{staff,supervisor,admin,worker}	{of,differences}	{cover}
DiscrepancyFound	{admin,worker}	{}	{discrepancy}
EvidenceAskedByHand	{staff,supervisor,admin}	{}	{evidence}
EvidenceChaseEscalated	{staff,supervisor,admin,worker}	{}	{evidence}
EvidenceChaseRetried	{staff,supervisor,admin}	{}	{evidence}
EvidenceMailFailed	{worker}	{}	{evidence}
EvidenceMailGivenBack	{worker}	{}	{evidence}
EvidenceMailRequested	{worker}	{}	{evidence}
EvidenceMailSent	{worker}	{}	{evidence}
EvidenceReceived	{staff,supervisor,admin,worker}	{}	{evidence}
EvidenceReopened	{staff,supervisor,admin}	{}	{evidence}
EvidenceRequestCorrected	{staff,supervisor,admin,worker}	{}	{evidence}
EvidenceRequested	{staff,supervisor,admin,worker}	{of,evidence-id,evidence-in}	{evidence}
EvidenceWaived	{staff,supervisor,admin}	{}	{evidence}
FeedAccepted	{worker}	{}	{feed}
FeedCameAgain	{worker}	{}	{feed}
FeedConfirmed	{admin}	{}	{feed}
FeedDiscarded	{admin}	{}	{feed}
FeedGoodRowsAllowed	{admin}	{}	{feed}
FeedHeldBack	{worker}	{}	{feed}
FeedImported	{worker}	{}	{feed}
FeedReceived	{worker}	{}	{feed}
FeedReplaced	{worker}	{}	{feed}
FeedRetried	{staff,supervisor,admin}	{}	{feed}
FeedStopped	{worker}	{}	{feed}
FirstPremiumOwed	{staff,supervisor,admin,worker}	{}	{collection}
FormalNoticeFellDue	{worker}	{notices}	{notice}
InstalmentKept	{worker}	{}	{notice}
InstalmentLeftOut	{staff,supervisor,admin,worker}	{left-out}	{collection}
InstalmentListedAgain	{staff,supervisor,admin,worker}	{}	{collection}
InstalmentMissed	{worker}	{}	{notice}
InstalmentsAgreed	{staff,supervisor,admin}	{}	{notice}
LapseDeadlinePassed	{worker}	{}	{notice}
LapseDecided	{staff,supervisor,admin}	{}	{notice}
LetterPrinted	{staff,supervisor,admin,worker}	{}	{notice}
MailingFellDue	{admin}	{}	{mailing}
MailingFinished	{worker}	{}	{mailing}
MailingProgressed	{worker}	{}	{mailing}
MatchingsRemembered	{admin}	{}	{matchings}
MemberPasswordReset	{admin}	{}	{team}
MemberRolesChanged	{admin}	{}	{team}
MessageKeptAsCase	{worker}	{}	{message}
MessageReceived	{worker}	{}	{message}
MessageTranslated	{worker}	{}	{message}
NoticeAttemptFailed	{worker}	{}	{notice}
NoticeAwaitsTemplate	{worker}	{}	{notice}
NoticeBounced	{worker}	{}	{notice}
NoticeDeferred	{worker}	{}	{notice}
NoticeEscalated	{worker}	{}	{notice}
NoticeFellDue	{staff,supervisor,admin,worker}	{of,notices}	{notice}
NoticeFellDueAgain	{staff,supervisor,admin,worker}	{notices}	{notice}
NoticeGivenBack	{worker}	{}	{notice}
NoticeLeftToThePost	{worker}	{}	{notice}
NoticePosted	{staff,supervisor,admin}	{}	{notice}
NoticeRequested	{worker}	{}	{notice}
NoticeRetried	{staff,supervisor,admin}	{}	{notice}
NoticeSent	{worker}	{}	{notice}
NoticeTakenUpAgain	{staff,supervisor,admin,worker}	{}	{notice}
NoticeTemplateReplaced	{admin}	{}	{templates}
NoticeWithdrawn	{staff,supervisor,admin,worker}	{}	{notice}
PaidElsewhere	{staff,supervisor,admin}	{account}	{policy}
PayerForgotten	{staff,supervisor,admin}	{payers}	{receipt}
PayerRemembered	{staff,supervisor,admin}	{payers}	{receipt}
PaymentMethodCaseMoved	{staff,supervisor,admin,worker}	{stop-case}	{stop}
PaymentMethodResumed	{staff,supervisor,admin,worker}	{}	{stop}
PaymentMethodStopped	{worker}	{}	{stop}
PayoutAccountCorrected	{staff,supervisor,admin}	{}	{payout}
PayoutApproved	{supervisor,admin}	{}	{payout}
PayoutAttemptFailed	{worker}	{}	{payout}
PayoutDeclined	{supervisor,admin}	{}	{payout}
PayoutEscalated	{worker}	{}	{payout}
PayoutFeeCharged	{worker}	{}	{payout}
PayoutGivenBack	{admin,worker}	{}	{payout}
PayoutHeld	{worker}	{}	{payout}
PayoutPaid	{worker}	{}	{payout}
PayoutPrepared	{worker}	{}	{payout}
PayoutReasonGiven	{worker}	{}	{payout}
PayoutRecovered	{worker}	{}	{payout}
PayoutRejected	{worker}	{}	{payout}
PayoutReleased	{supervisor,admin}	{}	{payout}
PayoutRequested	{worker}	{}	{payout}
PayoutRerouted	{staff,supervisor,admin}	{}	{payout}
PayoutRetried	{staff,supervisor,admin}	{}	{payout}
PayoutReturned	{worker}	{}	{payout}
PayoutScreened	{worker}	{}	{payout}
PayoutSettledElsewhere	{staff,supervisor,admin}	{}	{payout}
PayoutSettlementStated	{staff,supervisor,admin}	{}	{payout}
PayoutStatedNotPaid	{staff,supervisor,admin}	{}	{payout}
PayoutSubmitted	{worker}	{}	{payout}
PayoutTraced	{worker}	{}	{payout}
PayoutUnanswered	{worker}	{}	{payout}
PayoutWithdrawn	{worker}	{}	{payout}
PayoutWrittenOff	{supervisor,admin}	{}	{payout}
PeriodClosed	{supervisor,admin}	{}	{periods}
PolicyAccountChanged	{staff,supervisor,admin,worker}	{}	{policy}
PolicyAccountTyped	{staff,supervisor,admin}	{}	{policy}
PolicyBookNoted	{admin,worker}	{}	{policy}
PolicyCancelledInCoolingOff	{staff,supervisor,admin}	{cancelled}	{policy}
PolicyCorrectionConfirmed	{admin,worker}	{}	{policy}
PolicyDetailsChanged	{staff,supervisor,admin,worker}	{}	{policy}
PolicyEndOverruled	{staff,supervisor,admin}	{}	{policy}
PolicyEnded	{staff,supervisor,admin}	{}	{policy}
PolicyHeld	{staff,supervisor,admin}	{}	{policy}
PolicyIssued	{staff,supervisor,admin,worker}	{like}	{policy}
PolicyJoinedLate	{staff,supervisor,admin,worker}	{}	{collection}
PolicyLapsed	{staff,supervisor,admin,worker}	{}	{policy}
PolicyPaymentResumed	{staff,supervisor,admin,worker}	{}	{policy}
PolicyPaymentStopped	{worker}	{}	{policy}
PolicyPremiumChanged	{admin,worker}	{}	{policy}
PolicyPremiumDated	{staff,supervisor,admin,worker}	{}	{policy}
PolicyReinstated	{staff,supervisor,admin,worker}	{}	{policy}
PolicyReleased	{staff,supervisor,admin}	{}	{policy}
PolicyTermsChanged	{admin,worker}	{}	{policy}
PolicyholderDied	{staff,supervisor,admin}	{}	{policy}
PolicyholderErased	{admin}	{}	{policy}
PremiumAdjusted	{staff,supervisor,admin,worker}	{adjusted}	{collection}
PremiumAwaitsNotice	{worker}	{}	{collection}
PremiumBlocked	{worker}	{}	{collection}
PremiumCollected	{worker}	{}	{collection}
PremiumCollectionAttemptFailed	{worker}	{}	{collection}
PremiumCollectionEscalated	{staff,supervisor,admin,worker}	{}	{collection}
PremiumCollectionGivenBack	{admin,worker}	{}	{collection}
PremiumCollectionPrepared	{worker}	{}	{collection}
PremiumCollectionRecovered	{worker}	{}	{collection}
PremiumCollectionRequested	{worker}	{}	{collection}
PremiumCollectionRetried	{staff,supervisor,admin,worker}	{}	{collection}
PremiumCollectionSubmitted	{worker}	{}	{collection}
PremiumCollectionTraced	{worker}	{}	{collection}
PremiumCollectionUnanswered	{worker}	{}	{collection}
PremiumDoubtOverruled	{staff,supervisor,admin}	{}	{collection}
PremiumFeeCharged	{worker}	{}	{collection}
PremiumFellDue	{admin,worker}	{}	{collection}
PremiumHeld	{staff,supervisor,admin,worker}	{}	{collection}
PremiumPaidByTransfer	{staff,supervisor,admin,worker}	{}	{collection}
PremiumPartlyReturned	{worker}	{}	{collection}
PremiumPayBackOrdered	{supervisor,admin}	{of,payouts}	{payout}
PremiumPostponed	{staff,supervisor,admin}	{}	{collection}
PremiumReasonGiven	{worker}	{}	{collection}
PremiumReleased	{staff,supervisor,admin,worker}	{}	{collection}
PremiumRerouted	{staff,supervisor,admin,worker}	{}	{collection}
PremiumReturned	{worker}	{}	{collection}
PremiumSettledElsewhere	{staff,supervisor,admin}	{}	{collection}
PremiumSettlementStated	{staff,supervisor,admin}	{}	{collection}
PremiumStatedNotPaid	{staff,supervisor,admin}	{}	{collection}
PremiumWithdrawn	{staff,supervisor,admin,worker}	{}	{collection}
PremiumWrittenOff	{supervisor,admin}	{}	{collection}
ProductFoundUnmapped	{worker}	{}	{product}
ProductMapped	{admin}	{}	{product}
ReceiptCredited	{staff,supervisor,admin,worker}	{account}	{policy}
ReceiptDescribed	{worker}	{}	{receipt}
ReceiptLeftToAPerson	{staff,supervisor,admin,worker}	{}	{receipt}
ReceiptPayBackOrdered	{supervisor,admin}	{payouts}	{payout}
ReceiptPayBackWithdrawn	{staff,supervisor,admin}	{}	{payout}
ReceiptPlaced	{staff,supervisor,admin,worker}	{}	{receipt}
RecordRedacted	{admin}	{}	{bankfile,bankpart}
RecordsErased	{admin}	{}	{bankcase,bankfile,bankimport,bordereau,cession,collection,cover,credit,discrepancy,evidence,feed,hit,mailing,message,notice,payout,policy,product,receipt,receiver,run,sanctions,screening,statements,status}
ReturnFeePassedOn	{worker}	{account}	{policy}
RowRedated	{worker}	{}	{bankcase,bankfile,bankimport,bordereau,cession,collection,cover,credit,discrepancy,evidence,feed,hit,mailing,message,notice,payout,policy,product,receipt,receiver,run,sanctions,screening,statements,status}
RowStalled	{worker}	{}	{bankcase,bankfile,bankimport,bordereau,cession,collection,cover,credit,discrepancy,evidence,feed,hit,mailing,message,notice,payout,policy,product,receipt,receiver,run,sanctions,screening,statements,status}
SanctionsHitCleared	{supervisor,admin}	{}	{hit}
SanctionsHitConfirmed	{supervisor,admin}	{}	{hit}
SanctionsHitDelisted	{worker}	{}	{hit}
SanctionsHitRaised	{worker}	{}	{hit}
SanctionsHitRaisedAgain	{worker}	{}	{hit}
SanctionsListLoaded	{admin,worker}	{}	{screening}
SanctionsListRenewed	{admin,worker}	{}	{sanctions}
SanctionsListRetired	{admin}	{}	{sanctions}
SettingChanged	{admin}	{}	{settings}
ShortfallWrittenOff	{staff,supervisor,admin,worker}	{account}	{policy}
StatementRunCalledOff	{admin}	{}	{statements}
StatementRunFinished	{worker}	{}	{statements}
StatementRunProgressed	{worker}	{}	{statements}
StatementRunScheduled	{admin,worker}	{}	{statements}
StatusFileFellDue	{admin,worker}	{}	{status}
StatusFileWritten	{worker}	{}	{status}
StoreCreated	{admin}	{}	{settings}
StoreWentBack	{admin,worker}	{}	{settings}
TemplateFailed	{worker}	{}	{mailing}
TemplateMended	{staff,supervisor,admin}	{}	{mailing}
TemplateStopEnded	{worker}	{}	{mailing}
TreatiesImported	{admin}	{}	{treaties}
WebhookFailed	{worker}	{}	{receiver}
WebhookSkipped	{admin}	{}	{receiver}
WebhooksResumed	{worker}	{}	{receiver}
WebhooksRetried	{staff,supervisor,admin}	{}	{receiver}
WriteOffAsked	{supervisor,admin}	{}	{bankcase,bankfile,bankimport,bordereau,cession,collection,cover,credit,discrepancy,evidence,feed,hit,mailing,message,notice,payout,policy,product,receipt,receiver,run,sanctions,screening,statements,status}
WriteOffDeclined	{supervisor,admin}	{}	{bankcase,bankfile,bankimport,bordereau,cession,collection,cover,credit,discrepancy,evidence,feed,hit,mailing,message,notice,payout,policy,product,receipt,receiver,run,sanctions,screening,statements,status}
\.


--
-- Data for Name: event_tags; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.event_tags (tag, "position") FROM stdin;
like:p-1001	11
like:p-1002	12
like:p-1003	13
like:p-1004	14
like:p-1005	15
like:p-1006	16
like:p-1007	17
like:p-1008	18
like:p-1009	19
like:p-1010	20
like:p-1011	21
like:p-1012	22
like:s-1	24
like:s-2	25
runs	27
runs	28
notices:2026-12	30
notices:2026-12	31
notices:2027-01	30
notices:2027-01	31
of:S-1	30
of:S-2	31
runs	33
runs	35
mail:52d0635f776725d8b688365c33b7ced5	52
method-group:137	76
method-group:53	85
notices:2026-12	70
notices:2026-12	78
notices:2026-12	87
notices:2026-12	90
notices:2026-12	93
notices:2027-01	70
notices:2027-01	71
notices:2027-01	78
notices:2027-01	79
notices:2027-01	87
notices:2027-01	88
notices:2027-01	90
notices:2027-01	91
notices:2027-01	93
notices:2027-01	94
of:P-1001	70
of:P-1001	71
of:P-1004	78
of:P-1004	79
of:P-1008	87
of:P-1008	88
of:P-1009	90
of:P-1009	91
of:P-1010	93
of:P-1010	94
stop-case:2027-01:P-1004	76
stop-case:2027-01:P-1008	85
stopped-by:collection-P-1004-2027-01-2	77
stopped-by:collection-P-1008-2027-01-2	86
stops	76
stops	85
mail:a08c9fa42d2c02fd8fe82fa7c87e6a5e	100
mail:a72bf490f289b9253324512dd7abe95c	98
mail:b32bf225e9f0c1fdcf7bdf1590cf3dda	102
mail:c6bb6987171d63e18f196abcf387f2ba	99
mail:d742106fc533d54d2bbae9b39176b782	101
message-about:collection:2027-01:P-1011	103
notices:2027-01	119
mail:b842bddaca2c2ad4193a5f2326b5b828	122
cancelled:2027-01	124
like-claim:c-2001	126
like-claim:c-2002	127
like-claim:c-2003	128
of:P-1001	126
of:P-1004	127
of:P-1010	128
payouts:2027-01	126
payouts:2027-01	127
payouts:2027-01	128
mail:1bebae82afd47deed9d95c5ca21bcb44	130
mail:c510f64b300b8e7a798402a01251e631	131
mail:df3a971a43ba7e8ad1c9af2016d0e9a8	129
payees:694:1db	139
payees:694:cbb	140
payees:694:e15	138
notices:2027-01	143
mail:2ec2e81653fb7844575b31310243a594	147
runs	150
runs	151
method-group:98	181
notices:2027-01	177
notices:2027-01	183
notices:2027-01	187
notices:2027-02	177
notices:2027-02	178
notices:2027-02	183
notices:2027-02	184
notices:2027-02	187
notices:2027-02	188
of:P-1001	177
of:P-1001	178
of:P-1002	183
of:P-1002	184
of:P-1005	187
of:P-1005	188
stop-case:2027-02:P-1002	181
stopped-by:collection-P-1002-2027-02-2	182
stops	181
mail:36644597dbfd91e5e1dee57fa622917a	193
mail:41632786d2038c431402ca6ae9f29f5f	194
mail:a9f87d3ff956553f5c7a414fd4a93c55	195
notices:2027-02	199
notices:2027-02	200
notices:2027-02	201
\.


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events ("position", type, subject, tags, data) FROM stdin;
1	StoreCreated	settings		{"storeId":"2A0L4GXFMB","rehearsal":true,"demo":false,"timeZone":"Etc/UTC","keepsAccounts":true}
2	SettingChanged	settings		{"key":"time-zone","value":"Europe/Berlin"}
3	SettingChanged	settings		{"key":"default-rail","value":"rehearsal"}
4	SettingChanged	settings		{"key":"rehearsal.trouble-percent","value":"60"}
5	SettingChanged	settings		{"key":"rehearsal.bank","value":"on"}
6	SettingChanged	settings		{"key":"creditor.name","value":"Example Insurance"}
7	SettingChanged	settings		{"key":"creditor.iban","value":"DE02120300000000202051"}
8	SettingChanged	settings		{"key":"creditor.id","value":"DE98ZZZ09999999999"}
9	SettingChanged	settings		{"key":"notices.from","value":"office@example.com"}
10	SettingChanged	settings		{"key":"notices","value":"on"}
11	PolicyIssued	policy:P-1001	like:p-1001	{"terms":{"premiumCents":8500,"currency":"EUR","frequency":"monthly","startsOn":"2025-01-01","product":"Home"}}
12	PolicyIssued	policy:P-1002	like:p-1002	{"terms":{"premiumCents":4250,"currency":"EUR","frequency":"monthly","startsOn":"2025-02-01","product":"Motor"}}
13	PolicyIssued	policy:P-1003	like:p-1003	{"terms":{"premiumCents":1990,"currency":"EUR","frequency":"monthly","startsOn":"2025-03-01","product":"Travel"}}
14	PolicyIssued	policy:P-1004	like:p-1004	{"terms":{"premiumCents":12000,"currency":"EUR","frequency":"monthly","startsOn":"2025-04-01","product":"Liability"}}
15	PolicyIssued	policy:P-1005	like:p-1005	{"terms":{"premiumCents":6425,"currency":"EUR","frequency":"monthly","startsOn":"2025-05-01","product":"Home"}}
16	PolicyIssued	policy:P-1006	like:p-1006	{"terms":{"premiumCents":1200,"currency":"EUR","frequency":"monthly","startsOn":"2025-06-01","product":"Motor"}}
17	PolicyIssued	policy:P-1007	like:p-1007	{"terms":{"premiumCents":23040,"currency":"EUR","frequency":"quarterly","startsOn":"2025-01-01","product":"Travel"}}
18	PolicyIssued	policy:P-1008	like:p-1008	{"terms":{"premiumCents":3310,"currency":"EUR","frequency":"monthly","startsOn":"2025-08-01","product":"Liability"}}
19	PolicyIssued	policy:P-1009	like:p-1009	{"terms":{"premiumCents":5775,"currency":"EUR","frequency":"monthly","startsOn":"2025-09-01","product":"Home"}}
20	PolicyIssued	policy:P-1010	like:p-1010	{"terms":{"premiumCents":48000,"currency":"EUR","frequency":"yearly","startsOn":"2025-01-01","product":"Motor"}}
21	PolicyIssued	policy:P-1011	like:p-1011	{"terms":{"premiumCents":2730,"currency":"EUR","frequency":"monthly","startsOn":"2025-11-01","product":"Travel"}}
22	PolicyIssued	policy:P-1012	like:p-1012	{"terms":{"premiumCents":31000,"currency":"EUR","frequency":"monthly","startsOn":"2025-12-01","product":"Liability"}}
23	BookImported	imports		{"new":12,"changed":0,"unchanged":0,"refused":0,"absent":{"count":0,"ids":[]},"file":{"savedAt":"2027-01-04T00:46:10.698072630Z","digest":"6942a9e32d894ec9aa5eed1eea5f4c15"}}
24	PolicyIssued	policy:S-1	like:s-1	{"terms":{"premiumCents":4000,"currency":"EUR","frequency":"monthly","startsOn":"2027-01-01","rail":"sepa"},"windowClosesAt":"2027-01-31T23:00:00Z"}
25	PolicyIssued	policy:S-2	like:s-2	{"terms":{"premiumCents":5550,"currency":"EUR","frequency":"monthly","startsOn":"2027-01-01","rail":"sepa"},"windowClosesAt":"2027-01-31T23:00:00Z"}
26	BookImported	imports		{"new":2,"changed":0,"unchanged":0,"refused":0,"absent":{"count":12,"ids":["P-1001","P-1002","P-1003","P-1004","P-1005","P-1006","P-1007","P-1008","P-1009","P-1010","P-1011","P-1012"]},"file":{"savedAt":"2027-01-04T01:57:54.531586438Z","digest":"fe4e3e281efb9c364f5b4bc489fdeed2"}}
27	CollectionScheduleSet	schedule	runs	{"from":"2027-01","day":1}
28	CollectionRunScheduled	run:2027-01	runs	{"startsAt":"2027-01-01T05:00:00Z","dueAt":"2027-01-01T05:00:00Z"}
29	MailingFellDue	mailing:advance-notices		{"at":"2026-12-20T12:00:00Z"}
30	NoticeFellDue	notice:debits-policy-S-1	of:S-1notices:2026-12notices:2027-01	{"policy":"S-1","topic":"debits","about":null,"dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
31	NoticeFellDue	notice:debits-policy-S-2	of:S-2notices:2026-12notices:2027-01	{"policy":"S-2","topic":"debits","about":null,"dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
32	MailingProgressed	mailing:advance-notices		{"through":"policy:S-2"}
33	CollectionRunScheduled	run:2027-02	runs	{"startsAt":"2027-02-01T05:00:00Z","dueAt":"2027-02-01T05:00:00Z"}
34	MailingFinished	mailing:advance-notices		{}
35	CollectionRunStarted	run:2027-01	runs	{"at":"2027-01-01T07:00:00Z","dueAt":"2027-01-01T05:00:00Z","broughtForward":false}
36	PremiumFellDue	collection:2027-01:P-1001		{"amountCents":8500,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
37	PremiumFellDue	collection:2027-01:P-1002		{"amountCents":4250,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
38	PremiumFellDue	collection:2027-01:P-1003		{"amountCents":1990,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
39	PremiumFellDue	collection:2027-01:P-1004		{"amountCents":12000,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
40	PremiumFellDue	collection:2027-01:P-1005		{"amountCents":6425,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
41	PremiumFellDue	collection:2027-01:P-1006		{"amountCents":1200,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
42	PremiumFellDue	collection:2027-01:P-1007		{"amountCents":23040,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-03-31"}}
43	PremiumFellDue	collection:2027-01:P-1008		{"amountCents":3310,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
44	PremiumFellDue	collection:2027-01:P-1009		{"amountCents":5775,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
54	NoticeSent	notice:debits-policy-S-1		{"deadline":null,"debitsFrom":"2027-01-15"}
45	PremiumFellDue	collection:2027-01:P-1010		{"amountCents":48000,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-12-31"}}
46	PremiumFellDue	collection:2027-01:P-1011		{"amountCents":2730,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
47	PremiumFellDue	collection:2027-01:P-1012		{"amountCents":31000,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
48	PremiumFellDue	collection:2027-01:S-1		{"amountCents":4000,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-07T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"},"rail":"sepa"}
49	PremiumFellDue	collection:2027-01:S-2		{"amountCents":5550,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-07T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"},"rail":"sepa"}
50	CollectionRunProgressed	run:2027-01		{"through":"S-2","part":{"billed":{"count":14,"totals":[{"cents":157770,"currency":"EUR"}]},"excluded":{}}}
51	CollectionRunBilled	run:2027-01		{}
52	NoticeRequested	notice:debits-policy-S-1	mail:52d0635f776725d8b688365c33b7ced5	{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
53	NoticeEscalated	notice:debits-policy-S-2		{"reason":{"code":"no_email"}}
57	PremiumCollectionRequested	collection:2027-01:P-1001		{"attempt":1,"rail":"rehearsal","account":11,"amountCents":8500,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
58	PremiumCollectionRequested	collection:2027-01:P-1002		{"attempt":1,"rail":"rehearsal","account":12,"amountCents":4250,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
59	PremiumCollectionRequested	collection:2027-01:P-1003		{"attempt":1,"rail":"rehearsal","account":13,"amountCents":1990,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
60	PremiumCollectionRequested	collection:2027-01:P-1004		{"attempt":1,"rail":"rehearsal","account":14,"amountCents":12000,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
61	PremiumCollectionRequested	collection:2027-01:P-1005		{"attempt":1,"rail":"rehearsal","account":15,"amountCents":6425,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
62	PremiumCollectionRequested	collection:2027-01:P-1006		{"attempt":1,"rail":"rehearsal","account":16,"amountCents":1200,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
63	PremiumCollectionRequested	collection:2027-01:P-1007		{"attempt":1,"rail":"rehearsal","account":17,"amountCents":23040,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
64	PremiumCollectionRequested	collection:2027-01:P-1008		{"attempt":1,"rail":"rehearsal","account":18,"amountCents":3310,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
65	PremiumCollectionRequested	collection:2027-01:P-1009		{"attempt":1,"rail":"rehearsal","account":19,"amountCents":5775,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
66	PremiumCollectionRequested	collection:2027-01:P-1010		{"attempt":1,"rail":"rehearsal","account":20,"amountCents":48000,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
67	PremiumCollectionRequested	collection:2027-01:P-1011		{"attempt":1,"rail":"rehearsal","account":21,"amountCents":2730,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
68	PremiumCollectionRequested	collection:2027-01:P-1012		{"attempt":1,"rail":"rehearsal","account":22,"amountCents":31000,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
69	PremiumCollectionAttemptFailed	collection:2027-01:P-1001		{"attempt":1,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":"2027-01-06T07:00:00Z"}
70	NoticeFellDue	notice:failed-payment-collection-P-1001-2027-01	of:P-1001notices:2026-12notices:2027-01	{"policy":"P-1001","topic":"failed-payment","about":"collection:2027-01:P-1001","dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
71	NoticeFellDue	notice:lapse-warning-collection-P-1001-2027-01	of:P-1001notices:2027-01	{"policy":"P-1001","topic":"lapse-warning","about":"collection:2027-01:P-1001","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
72	PremiumCollectionAttemptFailed	collection:2027-01:P-1002		{"attempt":1,"reason":{"code":"technical_error"},"unknown":false,"retryAt":"2027-01-01T08:00:00Z"}
73	PremiumCollected	collection:2027-01:P-1003		{"attempt":1,"amountCents":1990,"at":"2027-01-01T07:00:00Z"}
74	PremiumCollectionAttemptFailed	collection:2027-01:P-1004		{"attempt":1,"reason":{"code":"account_blocked"},"unknown":false,"retryAt":null}
75	PremiumCollectionEscalated	collection:2027-01:P-1004		{"attempts":1,"reason":{"code":"account_blocked"}}
76	PaymentMethodStopped	stop:collection-P-1004-2027-01-2	stopsmethod-group:137stop-case:2027-01:P-1004	{"policy":"P-1004","premium":"collection:2027-01:P-1004","attempt":1,"sentOn":"2027-01-01","account":14,"rail":"rehearsal","reason":{"code":"account_blocked"},"group":137}
77	PolicyPaymentStopped	policy:P-1004	stopped-by:collection-P-1004-2027-01-2	{"stop":"stop:collection-P-1004-2027-01-2","reason":{"code":"account_blocked"}}
78	NoticeFellDue	notice:failed-payment-collection-P-1004-2027-01	of:P-1004notices:2026-12notices:2027-01	{"policy":"P-1004","topic":"failed-payment","about":"collection:2027-01:P-1004","dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
79	NoticeFellDue	notice:lapse-warning-collection-P-1004-2027-01	of:P-1004notices:2027-01	{"policy":"P-1004","topic":"lapse-warning","about":"collection:2027-01:P-1004","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
80	PremiumCollected	collection:2027-01:P-1005		{"attempt":1,"amountCents":6425,"at":"2027-01-01T07:00:00Z"}
81	PremiumCollected	collection:2027-01:P-1006		{"attempt":1,"amountCents":1200,"at":"2027-01-01T07:00:00Z"}
82	PremiumCollected	collection:2027-01:P-1007		{"attempt":1,"amountCents":23040,"at":"2027-01-01T07:00:00Z"}
83	PremiumCollectionAttemptFailed	collection:2027-01:P-1008		{"attempt":1,"reason":{"code":"invalid_iban"},"unknown":false,"retryAt":null}
84	PremiumCollectionEscalated	collection:2027-01:P-1008		{"attempts":1,"reason":{"code":"invalid_iban"}}
85	PaymentMethodStopped	stop:collection-P-1008-2027-01-2	stopsmethod-group:53stop-case:2027-01:P-1008	{"policy":"P-1008","premium":"collection:2027-01:P-1008","attempt":1,"sentOn":"2027-01-01","account":18,"rail":"rehearsal","reason":{"code":"invalid_iban"},"group":53}
86	PolicyPaymentStopped	policy:P-1008	stopped-by:collection-P-1008-2027-01-2	{"stop":"stop:collection-P-1008-2027-01-2","reason":{"code":"invalid_iban"}}
55	PremiumAwaitsNotice	collection:2027-01:S-1		{"until":"2027-01-15T05:00:00Z","lateAt":"2027-01-23T05:00:00Z"}
56	PremiumAwaitsNotice	collection:2027-01:S-2		{"until":"2027-01-15T05:00:00Z","lateAt":"2027-01-23T05:00:00Z"}
87	NoticeFellDue	notice:failed-payment-collection-P-1008-2027-01	of:P-1008notices:2026-12notices:2027-01	{"policy":"P-1008","topic":"failed-payment","about":"collection:2027-01:P-1008","dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
88	NoticeFellDue	notice:lapse-warning-collection-P-1008-2027-01	of:P-1008notices:2027-01	{"policy":"P-1008","topic":"lapse-warning","about":"collection:2027-01:P-1008","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
89	PremiumCollectionAttemptFailed	collection:2027-01:P-1009		{"attempt":1,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":"2027-01-06T07:00:00Z"}
90	NoticeFellDue	notice:failed-payment-collection-P-1009-2027-01	of:P-1009notices:2026-12notices:2027-01	{"policy":"P-1009","topic":"failed-payment","about":"collection:2027-01:P-1009","dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
91	NoticeFellDue	notice:lapse-warning-collection-P-1009-2027-01	of:P-1009notices:2027-01	{"policy":"P-1009","topic":"lapse-warning","about":"collection:2027-01:P-1009","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
92	PremiumCollectionAttemptFailed	collection:2027-01:P-1010		{"attempt":1,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":"2027-01-06T07:00:00Z"}
93	NoticeFellDue	notice:failed-payment-collection-P-1010-2027-01	of:P-1010notices:2026-12notices:2027-01	{"policy":"P-1010","topic":"failed-payment","about":"collection:2027-01:P-1010","dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
94	NoticeFellDue	notice:lapse-warning-collection-P-1010-2027-01	of:P-1010notices:2027-01	{"policy":"P-1010","topic":"lapse-warning","about":"collection:2027-01:P-1010","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
95	PremiumCollected	collection:2027-01:P-1011		{"attempt":1,"amountCents":2730,"at":"2027-01-01T07:00:00Z"}
96	PremiumCollectionAttemptFailed	collection:2027-01:P-1012		{"attempt":1,"reason":{"code":"technical_error"},"unknown":false,"retryAt":"2027-01-01T08:00:00Z"}
97	MessageReceived	message:rehearsal-1-collection-P-1011-2027-01		{"rail":"rehearsal","at":"2027-01-01T07:00:00Z"}
98	NoticeRequested	notice:failed-payment-collection-P-1001-2027-01	mail:a72bf490f289b9253324512dd7abe95c	{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
99	NoticeRequested	notice:failed-payment-collection-P-1004-2027-01	mail:c6bb6987171d63e18f196abcf387f2ba	{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
100	NoticeRequested	notice:failed-payment-collection-P-1008-2027-01	mail:a08c9fa42d2c02fd8fe82fa7c87e6a5e	{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
101	NoticeRequested	notice:failed-payment-collection-P-1009-2027-01	mail:d742106fc533d54d2bbae9b39176b782	{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
102	NoticeRequested	notice:failed-payment-collection-P-1010-2027-01	mail:b32bf225e9f0c1fdcf7bdf1590cf3dda	{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
103	MessageTranslated	message:rehearsal-1-collection-P-1011-2027-01	message-about:collection:2027-01:P-1011	{"about":["collection:2027-01:P-1011"]}
104	NoticeSent	notice:failed-payment-collection-P-1001-2027-01		{"deadline":null}
105	NoticeSent	notice:failed-payment-collection-P-1004-2027-01		{"deadline":null}
106	NoticeSent	notice:failed-payment-collection-P-1008-2027-01		{"deadline":null}
107	NoticeSent	notice:failed-payment-collection-P-1009-2027-01		{"deadline":null}
108	NoticeSent	notice:failed-payment-collection-P-1010-2027-01		{"deadline":null}
109	PremiumCollectionRequested	collection:2027-01:P-1002		{"attempt":2,"rail":"rehearsal","account":12,"amountCents":4250,"at":"2027-01-01T09:00:00Z","askAt":"2027-01-01T10:00:00Z"}
110	PremiumCollectionRequested	collection:2027-01:P-1012		{"attempt":2,"rail":"rehearsal","account":22,"amountCents":31000,"at":"2027-01-01T09:00:00Z","askAt":"2027-01-01T10:00:00Z"}
111	PremiumCollected	collection:2027-01:P-1002		{"attempt":2,"amountCents":4250,"at":"2027-01-01T09:00:00Z"}
112	PremiumCollected	collection:2027-01:P-1012		{"attempt":2,"amountCents":31000,"at":"2027-01-01T09:00:00Z"}
113	PremiumCollectionRequested	collection:2027-01:P-1001		{"attempt":2,"rail":"rehearsal","account":11,"amountCents":8500,"at":"2027-01-07T12:00:00Z","askAt":"2027-01-07T13:00:00Z"}
114	PremiumCollectionRequested	collection:2027-01:P-1009		{"attempt":2,"rail":"rehearsal","account":19,"amountCents":5775,"at":"2027-01-07T12:00:00Z","askAt":"2027-01-07T13:00:00Z"}
115	PremiumCollectionRequested	collection:2027-01:P-1010		{"attempt":2,"rail":"rehearsal","account":20,"amountCents":48000,"at":"2027-01-07T12:00:00Z","askAt":"2027-01-07T13:00:00Z"}
116	PremiumCollected	collection:2027-01:P-1001		{"attempt":2,"amountCents":8500,"at":"2027-01-07T12:00:00Z"}
117	NoticeWithdrawn	notice:lapse-warning-collection-P-1001-2027-01		{"why":"no_longer_owed"}
118	PremiumCollectionAttemptFailed	collection:2027-01:P-1009		{"attempt":2,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":"2027-01-14T12:00:00Z"}
119	NoticeFellDueAgain	notice:failed-payment-collection-P-1009-2027-01	notices:2027-01	{"dueAt":"2027-01-07T12:00:00Z","lateAt":"2027-01-08T12:00:00Z"}
120	PremiumCollected	collection:2027-01:P-1010		{"attempt":2,"amountCents":48000,"at":"2027-01-07T12:00:00Z"}
121	NoticeWithdrawn	notice:lapse-warning-collection-P-1010-2027-01		{"why":"no_longer_owed"}
122	NoticeRequested	notice:failed-payment-collection-P-1009-2027-01	mail:b842bddaca2c2ad4193a5f2326b5b828	{"attempt":2,"givenUpAt":"2027-01-07T13:00:00Z"}
123	NoticeSent	notice:failed-payment-collection-P-1009-2027-01		{"deadline":null}
124	PolicyCancelledInCoolingOff	policy:S-1	cancelled:2027-01	{"receivedOn":"2027-01-14","at":"2027-01-14T12:00:00Z","refundLateAt":"2027-02-13T23:00:00Z"}
125	PremiumWithdrawn	collection:2027-01:S-1		{"why":"policy_cancelled"}
126	ClaimApproved	payout:claim-C-2001	like-claim:c-2001of:P-1001payouts:2027-01	{"policy":"P-1001","amountCents":42000,"currency":"EUR","dueAt":"2027-01-14T12:00:00Z","lateAt":"2027-01-21T12:00:00Z","rail":null,"account":null,"accountChanged":false,"asked":[],"premium":null}
127	ClaimApproved	payout:claim-C-2002	like-claim:c-2002of:P-1004payouts:2027-01	{"policy":"P-1004","amountCents":187550,"currency":"EUR","dueAt":"2027-01-14T12:00:00Z","lateAt":"2027-01-21T12:00:00Z","rail":null,"account":null,"accountChanged":false,"asked":[],"premium":null}
128	ClaimApproved	payout:claim-C-2003	like-claim:c-2003of:P-1010payouts:2027-01	{"policy":"P-1010","amountCents":9630,"currency":"EUR","dueAt":"2027-01-14T12:00:00Z","lateAt":"2027-01-21T12:00:00Z","rail":null,"account":null,"accountChanged":false,"asked":[],"premium":null}
129	NoticeRequested	notice:lapse-warning-collection-P-1004-2027-01	mail:df3a971a43ba7e8ad1c9af2016d0e9a8	{"attempt":1,"givenUpAt":"2027-01-20T13:00:00Z"}
130	NoticeRequested	notice:lapse-warning-collection-P-1008-2027-01	mail:1bebae82afd47deed9d95c5ca21bcb44	{"attempt":1,"givenUpAt":"2027-01-20T13:00:00Z"}
131	NoticeRequested	notice:lapse-warning-collection-P-1009-2027-01	mail:c510f64b300b8e7a798402a01251e631	{"attempt":1,"givenUpAt":"2027-01-20T13:00:00Z"}
132	CoolingOffNothingToRefund	policy:S-1		{}
133	PremiumAwaitsNotice	collection:2027-01:S-2		{"until":"2027-02-03T05:00:00Z","lateAt":"2027-02-11T05:00:00Z"}
134	NoticeSent	notice:lapse-warning-collection-P-1004-2027-01		{"deadline":{"day":"2027-02-03","overAt":"2027-02-03T23:00:00Z","premiums":["collection:2027-01:P-1004"]}}
135	NoticeSent	notice:lapse-warning-collection-P-1008-2027-01		{"deadline":{"day":"2027-02-03","overAt":"2027-02-03T23:00:00Z","premiums":["collection:2027-01:P-1008"]}}
136	NoticeSent	notice:lapse-warning-collection-P-1009-2027-01		{"deadline":{"day":"2027-02-03","overAt":"2027-02-03T23:00:00Z","premiums":["collection:2027-01:P-1009"]}}
137	PremiumCollectionRequested	collection:2027-01:P-1009		{"attempt":3,"rail":"rehearsal","account":19,"amountCents":5775,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
138	PayoutRequested	payout:claim-C-2001	payees:694:e15	{"attempt":1,"rail":"rehearsal","account":126,"amountCents":42000,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
139	PayoutRequested	payout:claim-C-2002	payees:694:1db	{"attempt":1,"rail":"rehearsal","account":127,"amountCents":187550,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
140	PayoutRequested	payout:claim-C-2003	payees:694:cbb	{"attempt":1,"rail":"rehearsal","account":128,"amountCents":9630,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
141	PremiumCollectionAttemptFailed	collection:2027-01:P-1009		{"attempt":3,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":null}
142	PremiumCollectionEscalated	collection:2027-01:P-1009		{"attempts":3,"reason":{"code":"insufficient_funds"}}
143	NoticeFellDueAgain	notice:failed-payment-collection-P-1009-2027-01	notices:2027-01	{"dueAt":"2027-01-20T12:00:00Z","lateAt":"2027-01-21T12:00:00Z"}
144	PayoutPaid	payout:claim-C-2001		{"attempt":1,"amountCents":42000,"at":"2027-01-20T12:00:00Z"}
145	PayoutPaid	payout:claim-C-2002		{"attempt":1,"amountCents":187550,"at":"2027-01-20T12:00:00Z"}
146	PayoutPaid	payout:claim-C-2003		{"attempt":1,"amountCents":9630,"at":"2027-01-20T12:00:00Z"}
147	NoticeRequested	notice:failed-payment-collection-P-1009-2027-01	mail:2ec2e81653fb7844575b31310243a594	{"attempt":3,"givenUpAt":"2027-01-20T13:00:00Z"}
148	NoticeSent	notice:failed-payment-collection-P-1009-2027-01		{"deadline":null}
149	CoolingOffEnded	policy:S-2		{}
150	CollectionRunScheduled	run:2027-03	runs	{"startsAt":"2027-03-01T05:00:00Z","dueAt":"2027-03-01T05:00:00Z"}
196	NoticeSent	notice:failed-payment-collection-P-1001-2027-02		{"deadline":null}
197	NoticeSent	notice:failed-payment-collection-P-1002-2027-02		{"deadline":null}
198	NoticeSent	notice:failed-payment-collection-P-1005-2027-02		{"deadline":null}
151	CollectionRunStarted	run:2027-02	runs	{"at":"2027-02-01T07:00:00Z","dueAt":"2027-02-01T05:00:00Z","broughtForward":false}
152	PremiumFellDue	collection:2027-02:P-1001		{"amountCents":8500,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
153	PremiumFellDue	collection:2027-02:P-1002		{"amountCents":4250,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
154	PremiumFellDue	collection:2027-02:P-1003		{"amountCents":1990,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
155	PremiumFellDue	collection:2027-02:P-1004		{"amountCents":12000,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
156	PremiumFellDue	collection:2027-02:P-1005		{"amountCents":6425,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
157	PremiumFellDue	collection:2027-02:P-1006		{"amountCents":1200,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
158	PremiumFellDue	collection:2027-02:P-1008		{"amountCents":3310,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
159	PremiumFellDue	collection:2027-02:P-1009		{"amountCents":5775,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
160	PremiumFellDue	collection:2027-02:P-1011		{"amountCents":2730,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
161	PremiumFellDue	collection:2027-02:P-1012		{"amountCents":31000,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
162	PremiumFellDue	collection:2027-02:S-2		{"amountCents":5550,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-05T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"},"rail":"sepa"}
163	CollectionRunProgressed	run:2027-02		{"through":"S-2","part":{"billed":{"count":11,"totals":[{"cents":82730,"currency":"EUR"}]},"excluded":{"not_due":2,"cancelled":1}}}
164	CollectionRunBilled	run:2027-02		{}
165	PremiumAwaitsNotice	collection:2027-02:S-2		{"until":"2027-02-15T05:00:00Z","lateAt":"2027-02-23T05:00:00Z"}
166	PremiumCollectionRequested	collection:2027-02:P-1001		{"attempt":1,"rail":"rehearsal","account":11,"amountCents":8500,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
167	PremiumCollectionRequested	collection:2027-02:P-1002		{"attempt":1,"rail":"rehearsal","account":12,"amountCents":4250,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
168	PremiumCollectionRequested	collection:2027-02:P-1003		{"attempt":1,"rail":"rehearsal","account":13,"amountCents":1990,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
169	PremiumBlocked	collection:2027-02:P-1004		{"reason":{"code":"account_blocked"}}
170	PremiumCollectionRequested	collection:2027-02:P-1005		{"attempt":1,"rail":"rehearsal","account":15,"amountCents":6425,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
171	PremiumCollectionRequested	collection:2027-02:P-1006		{"attempt":1,"rail":"rehearsal","account":16,"amountCents":1200,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
172	PremiumBlocked	collection:2027-02:P-1008		{"reason":{"code":"invalid_iban"}}
173	PremiumCollectionRequested	collection:2027-02:P-1009		{"attempt":1,"rail":"rehearsal","account":19,"amountCents":5775,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
174	PremiumCollectionRequested	collection:2027-02:P-1011		{"attempt":1,"rail":"rehearsal","account":21,"amountCents":2730,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
175	PremiumCollectionRequested	collection:2027-02:P-1012		{"attempt":1,"rail":"rehearsal","account":22,"amountCents":31000,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
176	PremiumCollectionAttemptFailed	collection:2027-02:P-1001		{"attempt":1,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":"2027-02-04T07:00:00Z"}
177	NoticeFellDue	notice:failed-payment-collection-P-1001-2027-02	of:P-1001notices:2027-01notices:2027-02	{"policy":"P-1001","topic":"failed-payment","about":"collection:2027-02:P-1001","dueAt":"2027-02-01T07:00:00Z","lateAt":"2027-02-02T07:00:00Z"}
178	NoticeFellDue	notice:lapse-warning-collection-P-1001-2027-02	of:P-1001notices:2027-02	{"policy":"P-1001","topic":"lapse-warning","about":"collection:2027-02:P-1001","dueAt":"2027-02-15T05:00:00Z","lateAt":"2027-02-16T05:00:00Z"}
179	PremiumCollectionAttemptFailed	collection:2027-02:P-1002		{"attempt":1,"reason":{"code":"account_closed"},"unknown":false,"retryAt":null}
180	PremiumCollectionEscalated	collection:2027-02:P-1002		{"attempts":1,"reason":{"code":"account_closed"}}
181	PaymentMethodStopped	stop:collection-P-1002-2027-02-2	stopsmethod-group:98stop-case:2027-02:P-1002	{"policy":"P-1002","premium":"collection:2027-02:P-1002","attempt":1,"sentOn":"2027-02-01","account":12,"rail":"rehearsal","reason":{"code":"account_closed"},"group":98}
182	PolicyPaymentStopped	policy:P-1002	stopped-by:collection-P-1002-2027-02-2	{"stop":"stop:collection-P-1002-2027-02-2","reason":{"code":"account_closed"}}
183	NoticeFellDue	notice:failed-payment-collection-P-1002-2027-02	of:P-1002notices:2027-01notices:2027-02	{"policy":"P-1002","topic":"failed-payment","about":"collection:2027-02:P-1002","dueAt":"2027-02-01T07:00:00Z","lateAt":"2027-02-02T07:00:00Z"}
184	NoticeFellDue	notice:lapse-warning-collection-P-1002-2027-02	of:P-1002notices:2027-02	{"policy":"P-1002","topic":"lapse-warning","about":"collection:2027-02:P-1002","dueAt":"2027-02-15T05:00:00Z","lateAt":"2027-02-16T05:00:00Z"}
185	PremiumCollected	collection:2027-02:P-1003		{"attempt":1,"amountCents":1990,"at":"2027-02-01T07:00:00Z"}
186	PremiumCollectionAttemptFailed	collection:2027-02:P-1005		{"attempt":1,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":"2027-02-04T07:00:00Z"}
187	NoticeFellDue	notice:failed-payment-collection-P-1005-2027-02	of:P-1005notices:2027-01notices:2027-02	{"policy":"P-1005","topic":"failed-payment","about":"collection:2027-02:P-1005","dueAt":"2027-02-01T07:00:00Z","lateAt":"2027-02-02T07:00:00Z"}
188	NoticeFellDue	notice:lapse-warning-collection-P-1005-2027-02	of:P-1005notices:2027-02	{"policy":"P-1005","topic":"lapse-warning","about":"collection:2027-02:P-1005","dueAt":"2027-02-15T05:00:00Z","lateAt":"2027-02-16T05:00:00Z"}
189	PremiumCollectionSubmitted	collection:2027-02:P-1006		{"attempt":1,"askAt":"2027-02-01T08:00:00Z"}
190	PremiumCollected	collection:2027-02:P-1009		{"attempt":1,"amountCents":5775,"at":"2027-02-01T07:00:00Z"}
191	PremiumCollectionAttemptFailed	collection:2027-02:P-1011		{"attempt":1,"reason":{"code":"technical_error"},"unknown":false,"retryAt":"2027-02-01T08:00:00Z"}
192	PremiumCollectionSubmitted	collection:2027-02:P-1012		{"attempt":1,"askAt":"2027-02-01T08:00:00Z"}
193	NoticeRequested	notice:failed-payment-collection-P-1001-2027-02	mail:36644597dbfd91e5e1dee57fa622917a	{"attempt":1,"givenUpAt":"2027-02-01T08:00:00Z"}
194	NoticeRequested	notice:failed-payment-collection-P-1002-2027-02	mail:41632786d2038c431402ca6ae9f29f5f	{"attempt":1,"givenUpAt":"2027-02-01T08:00:00Z"}
195	NoticeRequested	notice:failed-payment-collection-P-1005-2027-02	mail:a9f87d3ff956553f5c7a414fd4a93c55	{"attempt":1,"givenUpAt":"2027-02-01T08:00:00Z"}
199	FormalNoticeFellDue	notice:lapse-warning-collection-P-1004-2027-01	notices:2027-02	{"dueAt":"2027-02-03T23:00:00Z","lateAt":"2027-02-11T12:00:00Z"}
200	FormalNoticeFellDue	notice:lapse-warning-collection-P-1008-2027-01	notices:2027-02	{"dueAt":"2027-02-03T23:00:00Z","lateAt":"2027-02-11T12:00:00Z"}
201	FormalNoticeFellDue	notice:lapse-warning-collection-P-1009-2027-01	notices:2027-02	{"dueAt":"2027-02-03T23:00:00Z","lateAt":"2027-02-11T12:00:00Z"}
202	PremiumAwaitsNotice	collection:2027-01:S-2		{"until":"2027-02-24T05:00:00Z","lateAt":"2027-03-04T05:00:00Z"}
203	PremiumCollected	collection:2027-02:P-1006		{"attempt":1,"amountCents":1200,"at":"2027-02-10T12:00:00Z"}
204	PremiumCollected	collection:2027-02:P-1012		{"attempt":1,"amountCents":31000,"at":"2027-02-10T12:00:00Z"}
205	PremiumCollectionRequested	collection:2027-02:P-1011		{"attempt":2,"rail":"rehearsal","account":21,"amountCents":2730,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
206	PremiumCollectionRequested	collection:2027-02:P-1001		{"attempt":2,"rail":"rehearsal","account":11,"amountCents":8500,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
207	PremiumCollectionRequested	collection:2027-02:P-1005		{"attempt":2,"rail":"rehearsal","account":15,"amountCents":6425,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
208	PremiumCollectionAttemptFailed	collection:2027-02:P-1011		{"attempt":2,"reason":{"code":"technical_error"},"unknown":false,"retryAt":"2027-02-10T16:00:00Z"}
209	PremiumCollected	collection:2027-02:P-1001		{"attempt":2,"amountCents":8500,"at":"2027-02-10T12:00:00Z"}
210	NoticeWithdrawn	notice:lapse-warning-collection-P-1001-2027-02		{"why":"no_longer_owed"}
211	PremiumCollected	collection:2027-02:P-1005		{"attempt":2,"amountCents":6425,"at":"2027-02-10T12:00:00Z"}
212	NoticeWithdrawn	notice:lapse-warning-collection-P-1005-2027-02		{"why":"no_longer_owed"}
213	NoticeEscalated	notice:lapse-warning-collection-P-1004-2027-01		{"reason":{"code":"no_postal_address"}}
214	NoticeEscalated	notice:lapse-warning-collection-P-1008-2027-01		{"reason":{"code":"no_postal_address"}}
215	NoticeEscalated	notice:lapse-warning-collection-P-1009-2027-01		{"reason":{"code":"no_postal_address"}}
\.


--
-- Data for Name: journal; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.journal (number, "position", day, belongs_on, debit, credit, cents, currency, kind, policy, subject, statement, words, country, product, taxed_cents) FROM stdin;
1	36	2027-01-01		receivable	premium	8500	EUR	billed	P-1001	collection:2027-01:P-1001		Premium for January 2027			0
2	37	2027-01-01		receivable	premium	4250	EUR	billed	P-1002	collection:2027-01:P-1002		Premium for January 2027			0
3	38	2027-01-01		receivable	premium	1990	EUR	billed	P-1003	collection:2027-01:P-1003		Premium for January 2027			0
4	39	2027-01-01		receivable	premium	12000	EUR	billed	P-1004	collection:2027-01:P-1004		Premium for January 2027			0
5	40	2027-01-01		receivable	premium	6425	EUR	billed	P-1005	collection:2027-01:P-1005		Premium for January 2027			0
6	41	2027-01-01		receivable	premium	1200	EUR	billed	P-1006	collection:2027-01:P-1006		Premium for January 2027			0
7	42	2027-01-01		receivable	premium	23040	EUR	billed	P-1007	collection:2027-01:P-1007		Premium for January 2027			0
8	43	2027-01-01		receivable	premium	3310	EUR	billed	P-1008	collection:2027-01:P-1008		Premium for January 2027			0
9	44	2027-01-01		receivable	premium	5775	EUR	billed	P-1009	collection:2027-01:P-1009		Premium for January 2027			0
10	45	2027-01-01		receivable	premium	48000	EUR	billed	P-1010	collection:2027-01:P-1010		Premium for January 2027			0
11	46	2027-01-01		receivable	premium	2730	EUR	billed	P-1011	collection:2027-01:P-1011		Premium for January 2027			0
12	47	2027-01-01		receivable	premium	31000	EUR	billed	P-1012	collection:2027-01:P-1012		Premium for January 2027			0
13	48	2027-01-01		receivable	premium	4000	EUR	billed	S-1	collection:2027-01:S-1		Premium for January 2027			0
14	49	2027-01-01		receivable	premium	5550	EUR	billed	S-2	collection:2027-01:S-2		Premium for January 2027			0
15	73	2027-01-01		transit:rehearsal	receivable	1990	EUR	collected	P-1003	collection:2027-01:P-1003		Payment for January 2027			0
16	80	2027-01-01		transit:rehearsal	receivable	6425	EUR	collected	P-1005	collection:2027-01:P-1005		Payment for January 2027			0
17	81	2027-01-01		transit:rehearsal	receivable	1200	EUR	collected	P-1006	collection:2027-01:P-1006		Payment for January 2027			0
18	82	2027-01-01		transit:rehearsal	receivable	23040	EUR	collected	P-1007	collection:2027-01:P-1007		Payment for January 2027			0
19	95	2027-01-01		transit:rehearsal	receivable	2730	EUR	collected	P-1011	collection:2027-01:P-1011		Payment for January 2027			0
20	111	2027-01-01		transit:rehearsal	receivable	4250	EUR	collected	P-1002	collection:2027-01:P-1002		Payment for January 2027			0
21	112	2027-01-01		transit:rehearsal	receivable	31000	EUR	collected	P-1012	collection:2027-01:P-1012		Payment for January 2027			0
22	116	2027-01-07		transit:rehearsal	receivable	8500	EUR	collected	P-1001	collection:2027-01:P-1001		Payment for January 2027			0
23	120	2027-01-07		transit:rehearsal	receivable	48000	EUR	collected	P-1010	collection:2027-01:P-1010		Payment for January 2027			0
24	124	2027-01-14		premium	receivable	4000	EUR	credited	S-1	policy:S-1		Cancelled in cooling-off			0
25	144	2027-01-20		claims	transit:rehearsal	42000	EUR	claim	P-1001	payout:claim-C-2001		Claim C-2001 paid			0
26	145	2027-01-20		claims	transit:rehearsal	187550	EUR	claim	P-1004	payout:claim-C-2002		Claim C-2002 paid			0
27	146	2027-01-20		claims	transit:rehearsal	9630	EUR	claim	P-1010	payout:claim-C-2003		Claim C-2003 paid			0
28	152	2027-02-01		receivable	premium	8500	EUR	billed	P-1001	collection:2027-02:P-1001		Premium for February 2027			0
29	153	2027-02-01		receivable	premium	4250	EUR	billed	P-1002	collection:2027-02:P-1002		Premium for February 2027			0
30	154	2027-02-01		receivable	premium	1990	EUR	billed	P-1003	collection:2027-02:P-1003		Premium for February 2027			0
31	155	2027-02-01		receivable	premium	12000	EUR	billed	P-1004	collection:2027-02:P-1004		Premium for February 2027			0
32	156	2027-02-01		receivable	premium	6425	EUR	billed	P-1005	collection:2027-02:P-1005		Premium for February 2027			0
33	157	2027-02-01		receivable	premium	1200	EUR	billed	P-1006	collection:2027-02:P-1006		Premium for February 2027			0
34	158	2027-02-01		receivable	premium	3310	EUR	billed	P-1008	collection:2027-02:P-1008		Premium for February 2027			0
35	159	2027-02-01		receivable	premium	5775	EUR	billed	P-1009	collection:2027-02:P-1009		Premium for February 2027			0
36	160	2027-02-01		receivable	premium	2730	EUR	billed	P-1011	collection:2027-02:P-1011		Premium for February 2027			0
37	161	2027-02-01		receivable	premium	31000	EUR	billed	P-1012	collection:2027-02:P-1012		Premium for February 2027			0
38	162	2027-02-01		receivable	premium	5550	EUR	billed	S-2	collection:2027-02:S-2		Premium for February 2027			0
39	185	2027-02-01		transit:rehearsal	receivable	1990	EUR	collected	P-1003	collection:2027-02:P-1003		Payment for February 2027			0
40	190	2027-02-01		transit:rehearsal	receivable	5775	EUR	collected	P-1009	collection:2027-02:P-1009		Payment for February 2027			0
\.


--
-- Data for Name: journal_ages; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.journal_ages (account, due_on, subject, currency, period, cents) FROM stdin;
receivable	2027-01-01		EUR	2027-01	26635
receivable	2027-02-01		EUR	2027-02	74965
\.


--
-- Data for Name: journal_cursor; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.journal_cursor (one, "position", number) FROM stdin;
1	198	40
\.


--
-- Data for Name: journal_days; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.journal_days (day, debit, credit, kind, currency, country, product, late, count, cents, taxed_cents, first_number, last_number) FROM stdin;
2027-01-01	receivable	premium	billed	EUR			0	14	157770	0	1	14
2027-01-01	transit:rehearsal	receivable	collected	EUR			0	7	70635	0	15	21
2027-01-07	transit:rehearsal	receivable	collected	EUR			0	2	56500	0	22	23
2027-01-14	premium	receivable	credited	EUR			0	1	4000	0	24	24
2027-01-20	claims	transit:rehearsal	claim	EUR			0	3	239180	0	25	27
2027-02-01	receivable	premium	billed	EUR			0	11	82730	0	28	38
2027-02-01	transit:rehearsal	receivable	collected	EUR			0	2	7765	0	39	40
\.


--
-- Data for Name: journal_items; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.journal_items (account, due_on, subject, currency, period, cents) FROM stdin;
receivable	2027-01-01	collection:2027-01:P-1004	EUR	2027-01	12000
receivable	2027-01-01	collection:2027-01:P-1008	EUR	2027-01	3310
receivable	2027-01-01	collection:2027-01:P-1009	EUR	2027-01	5775
receivable	2027-01-01	collection:2027-01:S-2	EUR	2027-01	5550
receivable	2027-02-01	collection:2027-02:P-1001	EUR	2027-02	8500
receivable	2027-02-01	collection:2027-02:P-1002	EUR	2027-02	4250
receivable	2027-02-01	collection:2027-02:P-1004	EUR	2027-02	12000
receivable	2027-02-01	collection:2027-02:P-1005	EUR	2027-02	6425
receivable	2027-02-01	collection:2027-02:P-1006	EUR	2027-02	1200
receivable	2027-02-01	collection:2027-02:P-1008	EUR	2027-02	3310
receivable	2027-02-01	collection:2027-02:P-1011	EUR	2027-02	2730
receivable	2027-02-01	collection:2027-02:P-1012	EUR	2027-02	31000
receivable	2027-02-01	collection:2027-02:S-2	EUR	2027-02	5550
\.


--
-- Data for Name: members; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.members (login, roles) FROM stdin;
\.


--
-- Data for Name: policy_buckets; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.policy_buckets (bucket, label, count) FROM stdin;
-3866136911961223168	{"standing":"in_force","product":"Home","rail":null,"unusable_on":["stripe"]}	3
-7286130962103485696	{"standing":"in_force","product":"Travel","rail":null,"unusable_on":["stripe"]}	3
3620663988093050880	{"standing":"in_force","product":"Liability","rail":null,"unusable_on":["stripe"]}	1
771543616114167552	{"standing":"in_force","product":"Liability","rail":null,"unusable_on":["gateway","sepa","stripe","rehearsal","transfer"]}	2
-3667755111912155904	{"standing":"cancelled","product":null,"rail":"sepa","unusable_on":[]}	1
-7077160242414777856	{"standing":"in_force","product":null,"rail":"sepa","unusable_on":[]}	1
-1459158918875500544	{"standing":"in_force","product":"Motor","rail":null,"unusable_on":["gateway","sepa","stripe","rehearsal","transfer"]}	1
-7260944624563285760	{"standing":"in_force","product":"Motor","rail":null,"unusable_on":["stripe"]}	2
\.


--
-- Data for Name: policy_index; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.policy_index (id, bucket, by_holder, by_premium, last_day, ended) FROM stdin;
P-1001	-3866136911961223168	ada example\tP-1001	EUR000000008500\tP-1001	\N	0
P-1003	-7286130962103485696	cleo specimen\tP-1003	EUR000000001990\tP-1003	\N	0
P-1005	-3866136911961223168	edda beispiel\tP-1005	EUR000000006425\tP-1005	\N	0
P-1006	-7260944624563285760	femke voorbeeld\tP-1006	EUR000000001200\tP-1006	\N	0
P-1007	-7286130962103485696	gael exemple\tP-1007	EUR000000023040\tP-1007	\N	0
P-1009	-3866136911961223168	ines exemplo\tP-1009	EUR000000005775\tP-1009	\N	0
P-1010	-7260944624563285760	jorg muster\tP-1010	EUR000000048000\tP-1010	\N	0
P-1011	-7286130962103485696	kit placeholder\tP-1011	EUR000000002730\tP-1011	\N	0
P-1012	3620663988093050880	example bakery ltd\tP-1012	EUR000000031000\tP-1012	\N	0
S-2	-7077160242414777856	yann sample\tS-2	EUR000000005550\tS-2	\N	0
P-1004	771543616114167552	dario esempio\tP-1004	EUR000000012000\tP-1004	\N	0
P-1008	771543616114167552	hugo ejemplo\tP-1008	EUR000000003310\tP-1008	\N	0
S-1	-3667755111912155904	zoe example\tS-1	EUR000000004000\tS-1	\N	0
P-1002	-1459158918875500544	ben sample\tP-1002	EUR000000004250\tP-1002	\N	0
\.


--
-- Data for Name: pulses; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pulses (name, at, detail) FROM stdin;
automation/journal	1802260800	
automation/notices	1802260800	
automation/payouts	1802260800	
automation/premiums	1802260800	
automation/refunds	1802260800	
automation/runs	1802260800	
automation/screening	1802260800	
rail/sepa	1802260800	
rail/rehearsal	1802260800	
automation/statements	1802260800	
rail-outage/rehearsal/premiums	1802260800	
rail-outage/rehearsal/payouts	1800446400	
automation/updates	1802260800	
rail-worked/rehearsal	1802260800	
pass/postgres vm /tmp/tmp.VNMfJREPHE	1799027877	{"login":"postgres","host":"vm","program":"owed","version":"0.2.0","rails":["sepa","rehearsal"],"failures":[],"leftToOthers":[],"lastSeen":"2027-01-04T01:57:57Z","alive":true}
automation/bordereaux	1802260800	
automation/cooling-off	1802260800	
automation/evidence	1802260800	
automation/feeds	1802260800	
automation/inbox	1802260800	
\.


--
-- Data for Name: record_terms; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.record_terms (term, "position", part) FROM stdin;
#1001 m mandate	11	0
#1001 p	11	0
#1002 m mandate	12	0
#1002 p	12	0
#1003 m mandate	13	0
#1003 p	13	0
#1004 m mandate	14	0
#1004 p	14	0
#1005 m mandate	15	0
#1005 p	15	0
#1006 m mandate	16	0
#1006 p	16	0
#1007 m mandate	17	0
#1007 p	17	0
#1008 m mandate	18	0
#1008 p	18	0
#1009 m mandate	19	0
#1009 p	19	0
#1010 m mandate	20	0
#1010 p	20	0
#1011 m mandate	21	0
#1011 p	21	0
#1012 m mandate	22	0
#1012 p	22	0
*1001	11	0
*1002	12	0
*1003	13	0
*1004	14	0
*1005	15	0
*1006	16	0
*1007	17	0
*1008	18	0
*1009	19	0
*1010	20	0
*1011	21	0
*1012	22	0
=de07000000000000001007	17	0
=de18000000000000001003	13	0
=de23000000000000001010	20	0
=de34000000000000001006	16	0
=de45000000000000001002	12	0
=de50000000000000001009	19	0
=de61000000000000001005	15	0
=de66000000000000001012	22	0
=de72000000000000001001	11	0
=de77000000000000001008	18	0
=de88000000000000001004	14	0
=de93000000000000001011	21	0
@ada@example.com	11	0
@bakery@example.com	22	0
@ben@example.com	12	0
@cleo@example.com	13	0
@dario@example.com	14	0
@edda@example.com	15	0
@femke@example.com	16	0
@gael@example.com	17	0
@hugo@example.com	18	0
@ines@example.com	19	0
@joerg@example.com	20	0
@kit@example.com	21	0
ada example	11	0
bakeri ltd example	22	0
beispiel eda	15	0
ben sample	12	0
cleo specimen	13	0
dario esempio	14	0
eda beispiel	15	0
ejemplo hugo	18	0
esempio dario	14	0
example ada	11	0
example bakeri ltd	22	0
exemple gal	17	0
exemplo ines	19	0
femke vorbeld	16	0
gal exemple	17	0
hugo ejemplo	18	0
ines exemplo	19	0
jorg muster	20	0
kit placeholder	21	0
ltd example bakeri	22	0
muster jorg	20	0
placeholder kit	21	0
sample ben	12	0
specimen cleo	13	0
vorbeld femke	16	0
#1 m mandate	24	0
#1 s	24	0
#2 m mandate	25	0
#2 s	25	0
*3000	24	0
*3000	25	0
=de89370400440532013000	24	0
=de89370400440532013000	25	0
@zoe@example.com	24	0
example zo	24	0
ian sample	25	0
sample ian	25	0
zo example	24	0
*1001	126	0
*1004	127	0
*1010	128	0
=de23000000000000001010	128	0
=de72000000000000001001	126	0
=de88000000000000001004	127	0
ada example	126	0
dario esempio	127	0
esempio dario	127	0
example ada	126	0
jorg muster	128	0
muster jorg	128	0
\.


--
-- Data for Name: records; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.records ("position", body, salt, digest, chained) FROM stdin;
11	{"person":{"holder":"Ada Example","iban":"DE72000000000000001001","email":"ada@example.com","mandateId":"M-1001","mandateSignedOn":"2025-01-01"}}	506306f9fe9feec1d26ae8a977e41d96	e850f4c7621e3ae59dd0e329cdc6be46	1
12	{"person":{"holder":"Ben Sample","iban":"DE45000000000000001002","email":"ben@example.com","mandateId":"M-1002","mandateSignedOn":"2025-02-01"}}	57f78e07ef868faba4b8a12a1fe671c4	3909c3f637e7d5aab27ac2ecc0488d70	1
13	{"person":{"holder":"Cleo Specimen","iban":"DE18000000000000001003","email":"cleo@example.com","mandateId":"M-1003","mandateSignedOn":"2025-03-01"}}	f0f9368414f642a7e9b6ae39f9b26d84	5de7061227be9fa703eb967bb73d2eb2	1
14	{"person":{"holder":"Dario Esempio","iban":"DE88000000000000001004","email":"dario@example.com","mandateId":"M-1004","mandateSignedOn":"2025-04-01"}}	c6644bebb29817001482ef47458a5189	bdd4a8ad8fc87185eaa0d10cce39c245	1
15	{"person":{"holder":"Edda Beispiel","iban":"DE61000000000000001005","email":"edda@example.com","mandateId":"M-1005","mandateSignedOn":"2025-05-01"}}	08c7ee1ac329624d0bd8d2f47d0ae091	c87985f7b6c62d71a8eb883b1c7f3586	1
16	{"person":{"holder":"Femke Voorbeeld","iban":"DE34000000000000001006","email":"femke@example.com","mandateId":"M-1006","mandateSignedOn":"2025-06-01"}}	c3e50ea6a2035aa380c7282e882db8e4	76345d0d41620ca55bb500565eee4cf3	1
17	{"person":{"holder":"Gaël Exemple","iban":"DE07000000000000001007","email":"gael@example.com","mandateId":"M-1007","mandateSignedOn":"2025-01-01"}}	8d7bf4724b2a820269a1aed1a9658a90	1768c2eb8725e82fc6bd642344ed306f	1
18	{"person":{"holder":"Hugo Ejemplo","iban":"DE77000000000000001008","email":"hugo@example.com","mandateId":"M-1008","mandateSignedOn":"2025-08-01"}}	13daedd040105ad96219ac731e456219	3fcc0e3c4a64693e69df97f6565737c0	1
19	{"person":{"holder":"Ines Exemplo","iban":"DE50000000000000001009","email":"ines@example.com","mandateId":"M-1009","mandateSignedOn":"2025-09-01"}}	04d456f6b3fdf872b6e179b71c1588c2	f0b9e7d0c5454b6973039ad76708534a	1
20	{"person":{"holder":"Jörg Muster","iban":"DE23000000000000001010","email":"joerg@example.com","mandateId":"M-1010","mandateSignedOn":"2025-01-01"}}	e7acd41b04d27e94ca6549d48adb50d3	7cbe2c1d763f17b2b969ee217c8381ed	1
21	{"person":{"holder":"Kit Placeholder","iban":"DE93000000000000001011","email":"kit@example.com","mandateId":"M-1011","mandateSignedOn":"2025-11-01"}}	590873724fd4fe43cac9f5b53c1ef0bc	67bf8fdd138d8bcba8d0bb84c9ff4682	1
22	{"person":{"holder":"Example Bakery Ltd","iban":"DE66000000000000001012","email":"bakery@example.com","mandateId":"M-1012","mandateSignedOn":"2025-12-01"}}	25e3ac8af8d98047e2c862420215828c	3e0425c87b5bcffd4b800bf3bbd77286	1
24	{"person":{"holder":"Zoë Example","iban":"DE89370400440532013000","email":"zoe@example.com","mandateId":"M-1","mandateSignedOn":"2026-12-01"}}	c2aa73c5ef9e4a8bd2f1dc73b3f2a37a	62715c51400d955a0c93a075cf809ba5	1
25	{"person":{"holder":"Yann Sample","iban":"DE89370400440532013000","mandateId":"M-2","mandateSignedOn":"2026-12-01"}}	2e92902bc9520e5ccbcfaada60e12eca	93d5e7d86d7b7283969b35640cacfbc6	1
54	{"raw":"{\\"topic\\":\\"debits\\",\\"language\\":\\"en\\",\\"from\\":\\"Example Insurance\\",\\"fromAddress\\":[],\\"date\\":\\"2027-01-01\\",\\"dated\\":\\"1 Jan 2027\\",\\"policy\\":\\"Policy S-1\\",\\"reference\\":\\"Reference RF09 S150 1\\",\\"to\\":[\\"Zoë Example\\"],\\"email\\":\\"zoe@example.com\\",\\"subject\\":\\"Direct debit for policy S-1\\",\\"body\\":\\"Dear Zoë Example,\\\\n\\\\nWe will collect 40.00 EUR for policy S-1 by SEPA direct debit on or shortly after 15 Jan 2027, and monthly from then on.\\\\n\\\\nAccount: DE89 •••• 3000\\\\nMandate: M-1\\\\nCreditor id: DE98ZZZ09999999999\\\\n\\\\nPlease see that the account holds enough on that day.\\\\n\\\\nExample Insurance\\\\n\\",\\"items\\":[],\\"payment\\":null}"}	cffeb165032faf731880a112737d4f63	4f8b403977f76400354c0b76a221bb6d	1
97	{"raw":"1 collection:2027-01:P-1011"}	4725777cb17518d37b431cde222038e6	78d7b5c8585a52725bd91823f43decde	1
104	{"raw":"{\\"topic\\":\\"failed-payment\\",\\"language\\":\\"en\\",\\"from\\":\\"Example Insurance\\",\\"fromAddress\\":[],\\"date\\":\\"2027-01-01\\",\\"dated\\":\\"1 Jan 2027\\",\\"policy\\":\\"Policy P-1001\\",\\"reference\\":\\"Reference RF30 P100 1582\\",\\"to\\":[\\"Ada Example\\"],\\"email\\":\\"ada@example.com\\",\\"subject\\":\\"We could not collect your premium for policy P-1001\\",\\"body\\":\\"Dear Ada Example,\\\\n\\\\nWe could not collect the premium of 85.00 EUR for January 2027.\\\\nThe reason: Not enough money in the account.\\\\n\\\\nWe will try again on or shortly after 6 Jan 2027. If your payment details have changed, please tell us before then.\\\\n\\\\nExample Insurance\\\\n\\",\\"items\\":[],\\"payment\\":null}"}	86f78d9612f0080c547a4e6635bcb36b	249a91f03ae2fd364645f3c386cc3a79	1
105	{"raw":"{\\"topic\\":\\"failed-payment\\",\\"language\\":\\"en\\",\\"from\\":\\"Example Insurance\\",\\"fromAddress\\":[],\\"date\\":\\"2027-01-01\\",\\"dated\\":\\"1 Jan 2027\\",\\"policy\\":\\"Policy P-1004\\",\\"reference\\":\\"Reference RF68 P100 4681\\",\\"to\\":[\\"Dario Esempio\\"],\\"email\\":\\"dario@example.com\\",\\"subject\\":\\"We could not collect your premium for policy P-1004\\",\\"body\\":\\"Dear Dario Esempio,\\\\n\\\\nWe could not collect the premium of 120.00 EUR for January 2027.\\\\nThe reason: Account blocked for this payment.\\\\n\\\\nPlease get in touch, so that we can agree how it is paid.\\\\n\\\\nExample Insurance\\\\n\\",\\"items\\":[],\\"payment\\":{\\"title\\":\\"Pay by bank transfer\\",\\"lines\\":[[\\"Payee\\",\\"Example Insurance\\"],[\\"IBAN\\",\\"DE02 1203 0000 0000 2020 51\\"],[\\"Amount\\",\\"120.00 EUR\\"],[\\"Reference\\",\\"RF68 P100 4681\\"]],\\"code\\":\\"BCD\\\\n002\\\\n1\\\\nSCT\\\\n\\\\nExample Insurance\\\\nDE02120300000000202051\\\\nEUR120.00\\\\n\\\\nRF68P1004681\\",\\"codeCaption\\":\\"Scan with your bank's app\\"}}"}	d40da34e580925f20155cdc92fd03eea	99c0c5908badde8674d933a9f137f519	1
106	{"raw":"{\\"topic\\":\\"failed-payment\\",\\"language\\":\\"en\\",\\"from\\":\\"Example Insurance\\",\\"fromAddress\\":[],\\"date\\":\\"2027-01-01\\",\\"dated\\":\\"1 Jan 2027\\",\\"policy\\":\\"Policy P-1008\\",\\"reference\\":\\"Reference RF37 P100 8052\\",\\"to\\":[\\"Hugo Ejemplo\\"],\\"email\\":\\"hugo@example.com\\",\\"subject\\":\\"We could not collect your premium for policy P-1008\\",\\"body\\":\\"Dear Hugo Ejemplo,\\\\n\\\\nWe could not collect the premium of 33.10 EUR for January 2027.\\\\nThe reason: Wrong account number.\\\\n\\\\nPlease get in touch, so that we can agree how it is paid.\\\\n\\\\nExample Insurance\\\\n\\",\\"items\\":[],\\"payment\\":{\\"title\\":\\"Pay by bank transfer\\",\\"lines\\":[[\\"Payee\\",\\"Example Insurance\\"],[\\"IBAN\\",\\"DE02 1203 0000 0000 2020 51\\"],[\\"Amount\\",\\"33.10 EUR\\"],[\\"Reference\\",\\"RF37 P100 8052\\"]],\\"code\\":\\"BCD\\\\n002\\\\n1\\\\nSCT\\\\n\\\\nExample Insurance\\\\nDE02120300000000202051\\\\nEUR33.10\\\\n\\\\nRF37P1008052\\",\\"codeCaption\\":\\"Scan with your bank's app\\"}}"}	977dd81a2709297eb79cc3751ffc9737	42c46a23b50607326289e06b728c6b67	1
107	{"raw":"{\\"topic\\":\\"failed-payment\\",\\"language\\":\\"en\\",\\"from\\":\\"Example Insurance\\",\\"fromAddress\\":[],\\"date\\":\\"2027-01-01\\",\\"dated\\":\\"1 Jan 2027\\",\\"policy\\":\\"Policy P-1009\\",\\"reference\\":\\"Reference RF65 P100 9585\\",\\"to\\":[\\"Ines Exemplo\\"],\\"email\\":\\"ines@example.com\\",\\"subject\\":\\"We could not collect your premium for policy P-1009\\",\\"body\\":\\"Dear Ines Exemplo,\\\\n\\\\nWe could not collect the premium of 57.75 EUR for January 2027.\\\\nThe reason: Not enough money in the account.\\\\n\\\\nWe will try again on or shortly after 6 Jan 2027. If your payment details have changed, please tell us before then.\\\\n\\\\nExample Insurance\\\\n\\",\\"items\\":[],\\"payment\\":null}"}	328f57259289ebb9e1b880298b3d82ed	1efe775f48c50074aa4c930b7ded8d7c	1
108	{"raw":"{\\"topic\\":\\"failed-payment\\",\\"language\\":\\"en\\",\\"from\\":\\"Example Insurance\\",\\"fromAddress\\":[],\\"date\\":\\"2027-01-01\\",\\"dated\\":\\"1 Jan 2027\\",\\"policy\\":\\"Policy P-1010\\",\\"reference\\":\\"Reference RF56 P101 0620\\",\\"to\\":[\\"Jörg Muster\\"],\\"email\\":\\"joerg@example.com\\",\\"subject\\":\\"We could not collect your premium for policy P-1010\\",\\"body\\":\\"Dear Jörg Muster,\\\\n\\\\nWe could not collect the premium of 480.00 EUR for January 2027.\\\\nThe reason: Not enough money in the account.\\\\n\\\\nWe will try again on or shortly after 6 Jan 2027. If your payment details have changed, please tell us before then.\\\\n\\\\nExample Insurance\\\\n\\",\\"items\\":[],\\"payment\\":null}"}	f56c5ad72566cb945ff76bf46b0d5298	1f52bc5cbe89257cf122a4e24acf8530	1
123	{"raw":"{\\"topic\\":\\"failed-payment\\",\\"language\\":\\"en\\",\\"from\\":\\"Example Insurance\\",\\"fromAddress\\":[],\\"date\\":\\"2027-01-07\\",\\"dated\\":\\"7 Jan 2027\\",\\"policy\\":\\"Policy P-1009\\",\\"reference\\":\\"Reference RF65 P100 9585\\",\\"to\\":[\\"Ines Exemplo\\"],\\"email\\":\\"ines@example.com\\",\\"subject\\":\\"We could not collect your premium for policy P-1009\\",\\"body\\":\\"Dear Ines Exemplo,\\\\n\\\\nWe could not collect the premium of 57.75 EUR for January 2027.\\\\nThe reason: Not enough money in the account.\\\\n\\\\nWe will try again on or shortly after 14 Jan 2027. If your payment details have changed, please tell us before then.\\\\n\\\\nExample Insurance\\\\n\\",\\"items\\":[],\\"payment\\":null}"}	5c5e12d3a3895e671dd6211383204dd5	6af895038e296f5ae1ff68c2a0752bb1	1
124	{"note":"Notice by email"}	167883ba6bcce96f073feca61b9626da	f22c46b9e325743e843f1c7c3a84e647	1
126	{"person":{"holder":"Ada Example","iban":"DE72000000000000001001"}}	7a345c07bf3a9c141b96d7bd3df0cecf	7ce07c2557662a88c0bed10312d7ffed	1
127	{"person":{"holder":"Dario Esempio","iban":"DE88000000000000001004"}}	b962172d5513e4fed9074c5e244ea124	771069491f3d85fd61725cb45a658d03	1
128	{"person":{"holder":"Jörg Muster","iban":"DE23000000000000001010"}}	7fe6dd5c4663f7da1e73ea747b637c33	b03f7781c09685ec6378fcd0d233bc05	1
134	{"raw":"{\\"topic\\":\\"lapse-warning\\",\\"language\\":\\"en\\",\\"from\\":\\"Example Insurance\\",\\"fromAddress\\":[],\\"date\\":\\"2027-01-20\\",\\"dated\\":\\"20 Jan 2027\\",\\"policy\\":\\"Policy P-1004\\",\\"reference\\":\\"Reference RF68 P100 4681\\",\\"to\\":[\\"Dario Esempio\\"],\\"email\\":\\"dario@example.com\\",\\"subject\\":\\"Policy P-1004 may lapse: please pay by 3 Feb 2027\\",\\"body\\":\\"Dear Dario Esempio,\\\\n\\\\n120.00 EUR is still unpaid on your policy, as listed below.\\\\n\\\\nIf it has not reached us by 3 Feb 2027, we will send you a formal notice. Policy P-1004 may then lapse, and you would have no cover.\\\\n\\\\nIf you cannot pay it all at once, please get in touch. If you have paid in the meantime, you need do nothing.\\\\n\\\\nExample Insurance\\\\n\\",\\"items\\":[[\\"Premium for January 2027\\",\\"120.00 EUR\\"],[\\"To pay\\",\\"120.00 EUR\\"]],\\"payment\\":{\\"title\\":\\"Pay by bank transfer\\",\\"lines\\":[[\\"Payee\\",\\"Example Insurance\\"],[\\"IBAN\\",\\"DE02 1203 0000 0000 2020 51\\"],[\\"Amount\\",\\"120.00 EUR\\"],[\\"Reference\\",\\"RF68 P100 4681\\"]],\\"code\\":\\"BCD\\\\n002\\\\n1\\\\nSCT\\\\n\\\\nExample Insurance\\\\nDE02120300000000202051\\\\nEUR120.00\\\\n\\\\nRF68P1004681\\",\\"codeCaption\\":\\"Scan with your bank's app\\"}}"}	70cd862514980edbf52b32c7a2771def	30ec1989d8d12db23f29fe1b2391b3e5	1
135	{"raw":"{\\"topic\\":\\"lapse-warning\\",\\"language\\":\\"en\\",\\"from\\":\\"Example Insurance\\",\\"fromAddress\\":[],\\"date\\":\\"2027-01-20\\",\\"dated\\":\\"20 Jan 2027\\",\\"policy\\":\\"Policy P-1008\\",\\"reference\\":\\"Reference RF37 P100 8052\\",\\"to\\":[\\"Hugo Ejemplo\\"],\\"email\\":\\"hugo@example.com\\",\\"subject\\":\\"Policy P-1008 may lapse: please pay by 3 Feb 2027\\",\\"body\\":\\"Dear Hugo Ejemplo,\\\\n\\\\n33.10 EUR is still unpaid on your policy, as listed below.\\\\n\\\\nIf it has not reached us by 3 Feb 2027, we will send you a formal notice. Policy P-1008 may then lapse, and you would have no cover.\\\\n\\\\nIf you cannot pay it all at once, please get in touch. If you have paid in the meantime, you need do nothing.\\\\n\\\\nExample Insurance\\\\n\\",\\"items\\":[[\\"Premium for January 2027\\",\\"33.10 EUR\\"],[\\"To pay\\",\\"33.10 EUR\\"]],\\"payment\\":{\\"title\\":\\"Pay by bank transfer\\",\\"lines\\":[[\\"Payee\\",\\"Example Insurance\\"],[\\"IBAN\\",\\"DE02 1203 0000 0000 2020 51\\"],[\\"Amount\\",\\"33.10 EUR\\"],[\\"Reference\\",\\"RF37 P100 8052\\"]],\\"code\\":\\"BCD\\\\n002\\\\n1\\\\nSCT\\\\n\\\\nExample Insurance\\\\nDE02120300000000202051\\\\nEUR33.10\\\\n\\\\nRF37P1008052\\",\\"codeCaption\\":\\"Scan with your bank's app\\"}}"}	d6acdfd5874e9cdf87b61e786869ece6	e86a54f2aba4170378feb4c0ed3ccf6e	1
136	{"raw":"{\\"topic\\":\\"lapse-warning\\",\\"language\\":\\"en\\",\\"from\\":\\"Example Insurance\\",\\"fromAddress\\":[],\\"date\\":\\"2027-01-20\\",\\"dated\\":\\"20 Jan 2027\\",\\"policy\\":\\"Policy P-1009\\",\\"reference\\":\\"Reference RF65 P100 9585\\",\\"to\\":[\\"Ines Exemplo\\"],\\"email\\":\\"ines@example.com\\",\\"subject\\":\\"Policy P-1009 may lapse: please pay by 3 Feb 2027\\",\\"body\\":\\"Dear Ines Exemplo,\\\\n\\\\n57.75 EUR is still unpaid on your policy, as listed below.\\\\n\\\\nIf it has not reached us by 3 Feb 2027, we will send you a formal notice. Policy P-1009 may then lapse, and you would have no cover.\\\\n\\\\nIf you cannot pay it all at once, please get in touch. If you have paid in the meantime, you need do nothing.\\\\n\\\\nExample Insurance\\\\n\\",\\"items\\":[[\\"Premium for January 2027\\",\\"57.75 EUR\\"],[\\"To pay\\",\\"57.75 EUR\\"]],\\"payment\\":{\\"title\\":\\"Pay by bank transfer\\",\\"lines\\":[[\\"Payee\\",\\"Example Insurance\\"],[\\"IBAN\\",\\"DE02 1203 0000 0000 2020 51\\"],[\\"Amount\\",\\"57.75 EUR\\"],[\\"Reference\\",\\"RF65 P100 9585\\"]],\\"code\\":\\"BCD\\\\n002\\\\n1\\\\nSCT\\\\n\\\\nExample Insurance\\\\nDE02120300000000202051\\\\nEUR57.75\\\\n\\\\nRF65P1009585\\",\\"codeCaption\\":\\"Scan with your bank's app\\"}}"}	82c2bfb8ab0dafc057cfd3e9e2d5f191	54cabdbea08c94103066408ba84fb315	1
148	{"raw":"{\\"topic\\":\\"failed-payment\\",\\"language\\":\\"en\\",\\"from\\":\\"Example Insurance\\",\\"fromAddress\\":[],\\"date\\":\\"2027-01-20\\",\\"dated\\":\\"20 Jan 2027\\",\\"policy\\":\\"Policy P-1009\\",\\"reference\\":\\"Reference RF65 P100 9585\\",\\"to\\":[\\"Ines Exemplo\\"],\\"email\\":\\"ines@example.com\\",\\"subject\\":\\"We could not collect your premium for policy P-1009\\",\\"body\\":\\"Dear Ines Exemplo,\\\\n\\\\nWe could not collect the premium of 57.75 EUR for January 2027.\\\\nThe reason: Not enough money in the account.\\\\n\\\\nPlease get in touch, so that we can agree how it is paid.\\\\n\\\\nExample Insurance\\\\n\\",\\"items\\":[],\\"payment\\":{\\"title\\":\\"Pay by bank transfer\\",\\"lines\\":[[\\"Payee\\",\\"Example Insurance\\"],[\\"IBAN\\",\\"DE02 1203 0000 0000 2020 51\\"],[\\"Amount\\",\\"57.75 EUR\\"],[\\"Reference\\",\\"RF65 P100 9585\\"]],\\"code\\":\\"BCD\\\\n002\\\\n1\\\\nSCT\\\\n\\\\nExample Insurance\\\\nDE02120300000000202051\\\\nEUR57.75\\\\n\\\\nRF65P1009585\\",\\"codeCaption\\":\\"Scan with your bank's app\\"}}"}	19b52ed816b282e3301d72a9df12641d	118eab8051701b7ca118a37b32f3817e	1
196	{"raw":"{\\"topic\\":\\"failed-payment\\",\\"language\\":\\"en\\",\\"from\\":\\"Example Insurance\\",\\"fromAddress\\":[],\\"date\\":\\"2027-02-01\\",\\"dated\\":\\"1 Feb 2027\\",\\"policy\\":\\"Policy P-1001\\",\\"reference\\":\\"Reference RF30 P100 1582\\",\\"to\\":[\\"Ada Example\\"],\\"email\\":\\"ada@example.com\\",\\"subject\\":\\"We could not collect your premium for policy P-1001\\",\\"body\\":\\"Dear Ada Example,\\\\n\\\\nWe could not collect the premium of 85.00 EUR for February 2027.\\\\nThe reason: Not enough money in the account.\\\\n\\\\nWe will try again on or shortly after 4 Feb 2027. If your payment details have changed, please tell us before then.\\\\n\\\\nExample Insurance\\\\n\\",\\"items\\":[],\\"payment\\":null}"}	614b8b57f4daaf406a2d27a9f2d0747a	d6cc6141c2eff0e6da905ed082381a7b	1
197	{"raw":"{\\"topic\\":\\"failed-payment\\",\\"language\\":\\"en\\",\\"from\\":\\"Example Insurance\\",\\"fromAddress\\":[],\\"date\\":\\"2027-02-01\\",\\"dated\\":\\"1 Feb 2027\\",\\"policy\\":\\"Policy P-1002\\",\\"reference\\":\\"Reference RF31 P100 2534\\",\\"to\\":[\\"Ben Sample\\"],\\"email\\":\\"ben@example.com\\",\\"subject\\":\\"We could not collect your premium for policy P-1002\\",\\"body\\":\\"Dear Ben Sample,\\\\n\\\\nWe could not collect the premium of 42.50 EUR for February 2027.\\\\nThe reason: Account closed.\\\\n\\\\nPlease get in touch, so that we can agree how it is paid.\\\\n\\\\nExample Insurance\\\\n\\",\\"items\\":[],\\"payment\\":{\\"title\\":\\"Pay by bank transfer\\",\\"lines\\":[[\\"Payee\\",\\"Example Insurance\\"],[\\"IBAN\\",\\"DE02 1203 0000 0000 2020 51\\"],[\\"Amount\\",\\"42.50 EUR\\"],[\\"Reference\\",\\"RF31 P100 2534\\"]],\\"code\\":\\"BCD\\\\n002\\\\n1\\\\nSCT\\\\n\\\\nExample Insurance\\\\nDE02120300000000202051\\\\nEUR42.50\\\\n\\\\nRF31P1002534\\",\\"codeCaption\\":\\"Scan with your bank's app\\"}}"}	4cac079b349e70ae37520a80ea7edd75	a3b0d3ff045edaf2d632038d99397377	1
198	{"raw":"{\\"topic\\":\\"failed-payment\\",\\"language\\":\\"en\\",\\"from\\":\\"Example Insurance\\",\\"fromAddress\\":[],\\"date\\":\\"2027-02-01\\",\\"dated\\":\\"1 Feb 2027\\",\\"policy\\":\\"Policy P-1005\\",\\"reference\\":\\"Reference RF94 P100 5183\\",\\"to\\":[\\"Edda Beispiel\\"],\\"email\\":\\"edda@example.com\\",\\"subject\\":\\"We could not collect your premium for policy P-1005\\",\\"body\\":\\"Dear Edda Beispiel,\\\\n\\\\nWe could not collect the premium of 64.25 EUR for February 2027.\\\\nThe reason: Not enough money in the account.\\\\n\\\\nWe will try again on or shortly after 4 Feb 2027. If your payment details have changed, please tell us before then.\\\\n\\\\nExample Insurance\\\\n\\",\\"items\\":[],\\"payment\\":null}"}	e3e066cb9e483188c539d76dd7929d5b	c69d8c8197086f3e3305139076f0e552	1
\.


--
-- Data for Name: todo; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.todo (id, shelf, minus_cents, queue, next_at) FROM stdin;
notice:debits-policy-S-2	-2799715044858266957	0	\N	\N
collection:2027-01:P-1004	-3163215488516332383	-12000	\N	\N
collection:2027-01:P-1008	6007156004222571236	-3310	\N	\N
collection:2027-01:P-1009	4724634261650804452	-5775	\N	\N
run:2027-03	5530310777145860468	0	runs	1803877200
collection:2027-02:P-1004	-1876255803904407152	-12000	\N	\N
collection:2027-02:P-1008	5455566774058865054	-3310	\N	\N
collection:2027-02:P-1002	-8080878620938722647	-4250	\N	\N
collection:2027-01:S-2	6073852181239678484	-5550	premiums/sepa	1803445200
collection:2027-02:P-1011	-2211347154279316358	-2730	premiums	1802275200
notice:lapse-warning-collection-P-1004-2027-01	-2049717787387299031	0	\N	\N
notice:lapse-warning-collection-P-1008-2027-01	-2049717787387299031	0	\N	\N
notice:lapse-warning-collection-P-1009-2027-01	-2049717787387299031	0	\N	\N
collection:2027-02:S-2	8594853654702971602	-5550	premiums/sepa	1802667600
notice:lapse-warning-collection-P-1002-2027-02	1408526814724525625	0	notices	1802667600
\.


--
-- Data for Name: todo_totals; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.todo_totals (shelf, label, count, amount_cents) FROM stdin;
5146081126468089757	{"list":"runs","lane":"closed","state":"done","currency":"EUR","period":"2027-01","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
-3163215488516332383	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-01","rail":null,"lateAt":"2027-01-02T05:00:00Z","reason":"account_blocked","assignee":null,"snoozedUntil":null}	1	12000
-2799715044858266957	{"list":"notices","lane":"attention","state":"needs_attention","currency":"EUR","period":null,"rail":null,"lateAt":"2027-01-02T07:00:00Z","reason":"no_email","assignee":null,"snoozedUntil":null}	1	0
3899972672956937555	{"list":"premiums","lane":"closed","state":"paid","currency":"EUR","period":"2027-01","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	9	127135
-4598135807314639389	{"list":"cooling_off","lane":"closed","state":"done","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	13	0
-152779583806164545	{"list":"notices","lane":"closed","state":"done","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	10	0
6007156004222571236	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-01","rail":null,"lateAt":"2027-01-02T05:00:00Z","reason":"invalid_iban","assignee":null,"snoozedUntil":null}	1	3310
2314696534829148125	{"list":"inbox","lane":"closed","state":"done","currency":"EUR","period":null,"rail":"rehearsal","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
5474871702302027306	{"list":"notices","lane":"closed","state":"withdrawn","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	4	0
-7483071252461403214	{"list":"premiums","lane":"closed","state":"withdrawn","currency":"EUR","period":"2027-01","rail":"sepa","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	4000
8499813715538873728	{"list":"refunds","lane":"closed","state":"done","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
4724634261650804452	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-01","rail":null,"lateAt":"2027-01-02T05:00:00Z","reason":"insufficient_funds","assignee":null,"snoozedUntil":null}	1	5775
3584642298816829448	{"list":"payouts","lane":"closed","state":"paid","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	3	239180
5530310777145860468	{"list":"runs","lane":"open","state":"open","currency":"EUR","period":"2027-03","rail":null,"lateAt":"2027-03-01T05:00:00Z","reason":null,"assignee":null,"snoozedUntil":null}	1	0
-8013432872197020993	{"list":"runs","lane":"closed","state":"done","currency":"EUR","period":"2027-02","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
8594853654702971602	{"list":"premiums","lane":"open","state":"open","currency":"EUR","period":"2027-02","rail":"sepa","lateAt":"2027-02-23T05:00:00Z","reason":null,"assignee":null,"snoozedUntil":null}	1	5550
5455566774058865054	{"list":"premiums","lane":"open","state":"waiting","currency":"EUR","period":"2027-02","rail":null,"lateAt":"2027-02-02T05:00:00Z","reason":"invalid_iban","assignee":null,"snoozedUntil":null}	1	3310
-1876255803904407152	{"list":"premiums","lane":"open","state":"waiting","currency":"EUR","period":"2027-02","rail":null,"lateAt":"2027-02-02T05:00:00Z","reason":"account_blocked","assignee":null,"snoozedUntil":null}	1	12000
-8080878620938722647	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-02","rail":null,"lateAt":"2027-02-02T05:00:00Z","reason":"account_closed","assignee":null,"snoozedUntil":null}	1	4250
6073852181239678484	{"list":"premiums","lane":"open","state":"open","currency":"EUR","period":"2027-01","rail":"sepa","lateAt":"2027-03-04T05:00:00Z","reason":null,"assignee":null,"snoozedUntil":null}	1	5550
1408526814724525625	{"list":"notices","lane":"open","state":"open","currency":"EUR","period":null,"rail":null,"lateAt":"2027-02-16T05:00:00Z","reason":null,"assignee":null,"snoozedUntil":null}	1	0
-2049717787387299031	{"list":"notices","lane":"attention","state":"needs_attention","currency":"EUR","period":null,"rail":null,"lateAt":"2027-02-11T12:00:00Z","reason":"no_postal_address","assignee":null,"snoozedUntil":null}	3	0
-4816692449104908959	{"list":"premiums","lane":"closed","state":"paid","currency":"EUR","period":"2027-02","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	6	54890
-2211347154279316358	{"list":"premiums","lane":"open","state":"retrying","currency":"EUR","period":"2027-02","rail":null,"lateAt":"2027-02-02T05:00:00Z","reason":"technical_error","assignee":null,"snoozedUntil":null}	1	2730
\.


--
-- Name: _sqlx_migrations _sqlx_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);


--
-- Name: commits commits_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (last_position);


--
-- Name: deleted_records deleted_records_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.deleted_records
    ADD CONSTRAINT deleted_records_pkey PRIMARY KEY ("position");


--
-- Name: event_kinds event_kinds_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.event_kinds
    ADD CONSTRAINT event_kinds_pkey PRIMARY KEY (type);


--
-- Name: event_tags event_tags_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.event_tags
    ADD CONSTRAINT event_tags_pkey PRIMARY KEY (tag, "position");


--
-- Name: events events_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY ("position");


--
-- Name: journal_ages journal_ages_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.journal_ages
    ADD CONSTRAINT journal_ages_pkey PRIMARY KEY (account, due_on, subject, currency, period);


--
-- Name: journal_cursor journal_cursor_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.journal_cursor
    ADD CONSTRAINT journal_cursor_pkey PRIMARY KEY (one);


--
-- Name: journal_days journal_days_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.journal_days
    ADD CONSTRAINT journal_days_pkey PRIMARY KEY (day, debit, credit, kind, currency, country, product, late);


--
-- Name: journal_items journal_items_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.journal_items
    ADD CONSTRAINT journal_items_pkey PRIMARY KEY (account, due_on, subject, currency, period);


--
-- Name: journal journal_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (number);


--
-- Name: members members_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (login);


--
-- Name: policy_buckets policy_buckets_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.policy_buckets
    ADD CONSTRAINT policy_buckets_pkey PRIMARY KEY (bucket);


--
-- Name: policy_index policy_index_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.policy_index
    ADD CONSTRAINT policy_index_pkey PRIMARY KEY (id);


--
-- Name: pulses pulses_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pulses
    ADD CONSTRAINT pulses_pkey PRIMARY KEY (name);


--
-- Name: record_terms record_terms_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.record_terms
    ADD CONSTRAINT record_terms_pkey PRIMARY KEY (part, term, "position");


--
-- Name: records records_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.records
    ADD CONSTRAINT records_pkey PRIMARY KEY ("position");


--
-- Name: todo todo_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.todo
    ADD CONSTRAINT todo_pkey PRIMARY KEY (id);


--
-- Name: todo_totals todo_totals_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.todo_totals
    ADD CONSTRAINT todo_totals_pkey PRIMARY KEY (shelf);


--
-- Name: commits_by_time; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX commits_by_time ON public.commits USING btree (at);


--
-- Name: events_by_subject; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_by_subject ON public.events USING btree (subject);


--
-- Name: journal_ages_settled; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX journal_ages_settled ON public.journal_ages USING btree (cents) WHERE (cents = 0);


--
-- Name: journal_items_settled; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX journal_items_settled ON public.journal_items USING btree (cents) WHERE (cents = 0);


--
-- Name: policy_index_by_holder; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX policy_index_by_holder ON public.policy_index USING btree (bucket, by_holder);


--
-- Name: policy_index_by_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX policy_index_by_id ON public.policy_index USING btree (bucket, id);


--
-- Name: policy_index_by_last_day; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX policy_index_by_last_day ON public.policy_index USING btree (ended, last_day) WHERE (last_day IS NOT NULL);


--
-- Name: policy_index_by_premium; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX policy_index_by_premium ON public.policy_index USING btree (bucket, by_premium);


--
-- Name: todo_by_queue; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX todo_by_queue ON public.todo USING btree (queue, next_at, id) WHERE (queue IS NOT NULL);


--
-- Name: todo_by_shelf; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX todo_by_shelf ON public.todo USING btree (shelf, minus_cents, id);


--
-- Name: commits commits_admitted; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER commits_admitted BEFORE INSERT ON public.commits FOR EACH ROW EXECUTE FUNCTION public.admit_commit();


--
-- Name: commits commits_complete; Type: TRIGGER; Schema: public; Owner: -
--

CREATE CONSTRAINT TRIGGER commits_complete AFTER INSERT ON public.commits DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION public.complete_commit();


--
-- Name: commits commits_stay; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER commits_stay BEFORE DELETE OR UPDATE OR TRUNCATE ON public.commits FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change('the log is never changed');


--
-- Name: event_tags event_tags_stay; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER event_tags_stay BEFORE DELETE OR UPDATE OR TRUNCATE ON public.event_tags FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change('the log is never changed');


--
-- Name: events events_admitted; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER events_admitted AFTER INSERT ON public.events REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION public.admit_events();


--
-- Name: events events_stay; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER events_stay BEFORE DELETE OR UPDATE OR TRUNCATE ON public.events FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change('the log is never changed');


--
-- Name: records records_leave_their_digest; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER records_leave_their_digest AFTER DELETE ON public.records REFERENCING OLD TABLE AS deleted FOR EACH STATEMENT EXECUTE FUNCTION public.keep_digests();


--
-- Name: records records_stay; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER records_stay BEFORE UPDATE ON public.records FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change('a record is never edited');


--
-- Name: deleted_records; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.deleted_records ENABLE ROW LEVEL SECURITY;

--
-- Name: records erased; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY erased ON public.records FOR DELETE USING (true);


--
-- Name: policy_buckets for_members; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY for_members ON public.policy_buckets USING (( SELECT (public.roles_held() <> '{}'::text[])));


--
-- Name: policy_index for_members; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY for_members ON public.policy_index USING (( SELECT (public.roles_held() <> '{}'::text[])));


--
-- Name: journal; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.journal ENABLE ROW LEVEL SECURITY;

--
-- Name: journal_ages; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.journal_ages ENABLE ROW LEVEL SECURITY;

--
-- Name: journal_cursor; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.journal_cursor ENABLE ROW LEVEL SECURITY;

--
-- Name: journal_days; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.journal_days ENABLE ROW LEVEL SECURITY;

--
-- Name: journal_items; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.journal_items ENABLE ROW LEVEL SECURITY;

--
-- Name: journal kept; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY kept ON public.journal FOR INSERT WITH CHECK (( SELECT (public.roles_held() && '{worker,supervisor,admin}'::text[])));


--
-- Name: journal_ages kept; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY kept ON public.journal_ages USING (( SELECT (public.roles_held() && '{worker,supervisor,admin}'::text[])));


--
-- Name: journal_cursor kept; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY kept ON public.journal_cursor USING (( SELECT (public.roles_held() && '{worker,supervisor,admin}'::text[])));


--
-- Name: journal_days kept; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY kept ON public.journal_days USING (( SELECT (public.roles_held() && '{worker,supervisor,admin}'::text[])));


--
-- Name: journal_items kept; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY kept ON public.journal_items USING (( SELECT (public.roles_held() && '{worker,supervisor,admin}'::text[])));


--
-- Name: policy_buckets; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.policy_buckets ENABLE ROW LEVEL SECURITY;

--
-- Name: policy_index; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.policy_index ENABLE ROW LEVEL SECURITY;

--
-- Name: journal rebuilt; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY rebuilt ON public.journal FOR DELETE USING (( SELECT ('admin'::text = ANY (public.roles_held()))));


--
-- Name: record_terms; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.record_terms ENABLE ROW LEVEL SECURITY;

--
-- Name: records; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.records ENABLE ROW LEVEL SECURITY;

--
-- Name: record_terms seen; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen ON public.record_terms FOR SELECT USING (true);


--
-- Name: records seen; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen ON public.records FOR SELECT USING (true);


--
-- Name: todo seen; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen ON public.todo FOR SELECT USING (true);


--
-- Name: todo_totals seen; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen ON public.todo_totals FOR SELECT USING (true);


--
-- Name: deleted_records seen_by_backups; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen_by_backups ON public.deleted_records FOR SELECT TO pg_read_all_data USING (true);


--
-- Name: journal seen_by_backups; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen_by_backups ON public.journal FOR SELECT TO pg_read_all_data USING (true);


--
-- Name: journal_ages seen_by_backups; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen_by_backups ON public.journal_ages FOR SELECT TO pg_read_all_data USING (true);


--
-- Name: journal_cursor seen_by_backups; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen_by_backups ON public.journal_cursor FOR SELECT TO pg_read_all_data USING (true);


--
-- Name: journal_days seen_by_backups; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen_by_backups ON public.journal_days FOR SELECT TO pg_read_all_data USING (true);


--
-- Name: journal_items seen_by_backups; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen_by_backups ON public.journal_items FOR SELECT TO pg_read_all_data USING (true);


--
-- Name: policy_buckets seen_by_backups; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen_by_backups ON public.policy_buckets FOR SELECT TO pg_read_all_data USING (true);


--
-- Name: policy_index seen_by_backups; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen_by_backups ON public.policy_index FOR SELECT TO pg_read_all_data USING (true);


--
-- Name: deleted_records seen_by_members; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen_by_members ON public.deleted_records FOR SELECT USING (( SELECT (public.roles_held() <> '{}'::text[])));


--
-- Name: journal seen_by_members; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen_by_members ON public.journal FOR SELECT USING (( SELECT (public.roles_held() <> '{}'::text[])));


--
-- Name: journal_ages seen_by_members; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen_by_members ON public.journal_ages FOR SELECT USING (( SELECT (public.roles_held() <> '{}'::text[])));


--
-- Name: journal_cursor seen_by_members; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen_by_members ON public.journal_cursor FOR SELECT USING (( SELECT (public.roles_held() <> '{}'::text[])));


--
-- Name: journal_days seen_by_members; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen_by_members ON public.journal_days FOR SELECT USING (( SELECT (public.roles_held() <> '{}'::text[])));


--
-- Name: journal_items seen_by_members; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY seen_by_members ON public.journal_items FOR SELECT USING (( SELECT (public.roles_held() <> '{}'::text[])));


--
-- Name: todo; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.todo ENABLE ROW LEVEL SECURITY;

--
-- Name: todo_totals; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.todo_totals ENABLE ROW LEVEL SECURITY;

--
-- Name: todo_totals with_a_commit; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY with_a_commit ON public.todo_totals USING (( SELECT (('admin'::text = ANY (public.roles_held())) OR (NOT isempty(public.own_commit())))));


--
-- Name: record_terms with_its_event; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY with_its_event ON public.record_terms USING ((( SELECT ('admin'::text = ANY (public.roles_held()))) OR (( SELECT public.own_commit() AS own_commit) @> "position")));


--
-- Name: records with_its_event; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY with_its_event ON public.records FOR INSERT WITH CHECK ((( SELECT public.own_commit() AS own_commit) @> "position"));


--
-- Name: todo with_its_event; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY with_its_event ON public.todo USING ((( SELECT (public.roles_held() && '{worker,admin}'::text[])) OR (id IN ( SELECT events.subject
   FROM public.events
  WHERE (events."position" >= ( SELECT lower(public.own_commit()) AS lower))))));


--
-- Name: FUNCTION admit_commit(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public.admit_commit() FROM PUBLIC;


--
-- Name: FUNCTION admit_events(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public.admit_events() FROM PUBLIC;


--
-- Name: FUNCTION complete_commit(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public.complete_commit() FROM PUBLIC;


--
-- Name: FUNCTION keep_digests(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public.keep_digests() FROM PUBLIC;


--
-- Name: FUNCTION set_roles(member text, held text[]); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public.set_roles(member text, held text[]) FROM PUBLIC;


--
-- Name: TABLE deleted_records; Type: ACL; Schema: public; Owner: -
--

GRANT SELECT ON TABLE public.deleted_records TO PUBLIC;


--
-- Name: TABLE journal; Type: ACL; Schema: public; Owner: -
--

GRANT SELECT,INSERT,DELETE ON TABLE public.journal TO PUBLIC;


--
-- Name: TABLE journal_ages; Type: ACL; Schema: public; Owner: -
--

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.journal_ages TO PUBLIC;


--
-- Name: TABLE journal_cursor; Type: ACL; Schema: public; Owner: -
--

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.journal_cursor TO PUBLIC;


--
-- Name: TABLE journal_days; Type: ACL; Schema: public; Owner: -
--

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.journal_days TO PUBLIC;


--
-- Name: TABLE journal_items; Type: ACL; Schema: public; Owner: -
--

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.journal_items TO PUBLIC;


--
-- Name: TABLE policy_buckets; Type: ACL; Schema: public; Owner: -
--

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.policy_buckets TO PUBLIC;


--
-- Name: TABLE policy_index; Type: ACL; Schema: public; Owner: -
--

GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE public.policy_index TO PUBLIC;


--
-- PostgreSQL database dump complete
--


