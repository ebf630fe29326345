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
-- Name: admit_commit(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.admit_commit() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'public', 'pg_temp'
    AS $$
BEGIN
    -- The store's write lock, and the limit on holding it idle, for clients that did not take them already.
    PERFORM pg_advisory_xact_lock(1870095716), set_config('idle_in_transaction_session_timeout', '8s', true);
    IF NEW.actor <> session_user::text THEN
        PERFORM refuse(format('%s may not write as somebody else', session_user));
    ELSIF NEW.automation IS NOT NULL AND NOT 'worker' = ANY (roles_held()) THEN
        PERFORM refuse(format('%s may not write as an automation: it takes the worker role', session_user));
    ELSIF NEW.last_position < NEW.first_position
        OR NEW.first_position <> (SELECT coalesce(max(last_position), 0) + 1 FROM commits) THEN
        PERFORM refuse('a commit must follow the one before without a gap');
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
-- Name: require_events(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.require_events() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'public', 'pg_temp'
    AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM events WHERE position = NEW.last_position) THEN
        PERFORM refuse('a commit must hold its events');
    END IF;
    RETURN NULL;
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
-- Name: event_kinds; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.event_kinds (
    type text NOT NULL COLLATE pg_catalog."C",
    roles text[] NOT NULL,
    subject text COLLATE pg_catalog."C",
    tags text[] NOT NULL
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
-- Name: members; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.members (
    login text NOT NULL COLLATE pg_catalog."C",
    roles text[] NOT NULL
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
1	store	2027-01-02 06:36:09.104035+00	t	\\x24552acd8d4ec2a82afe937fac4ad2d4d26ecdfe0973addae24ae432116655758772a6169d288cf8da5036d0f8069d43	12632261
2	team	2027-01-02 06:36:09.117187+00	t	\\x250d74eeff7f3a69bf417cd01395a215561098cfb438182779e8d998f3275051a735f86da3ecfff307fb42f1dfda9d12	5808203
\.


--
-- Data for Name: commits; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.commits (last_position, first_position, at, actor, automation, digest) FROM stdin;
1	1	1797768000	postgres	\N	cd45e5a4b9016532badcefd5150d26a63673357265c6e45c1456d3450b1a8de6
2	2	1797768000	postgres	\N	c214c5dea11ba7dc93fe00fa717558ea0beb1a6954eae9671853dd93b4b4931b
3	3	1797768000	postgres	\N	f6c4b65b28e7fb5266a6fed98f9835751e6f8a48e8bee5c595a35d460d44bde6
4	4	1797768000	postgres	\N	549d3e33ae7a21e16c6e8b7e1d46f1accf1fb901eac7a0df97c150bdb445cdf2
5	5	1797768000	postgres	\N	b10620fd723369a2b7a5924ff725e21f2bf8748ba18a4b74642410f655bb42a9
6	6	1797768000	postgres	\N	7c2b94531a2816877aa87bc6008a343baa5ba5b5a5bc108431d6b837f845f937
7	7	1797768000	postgres	\N	68f030db06e9574f2c6a6485ea38926725d958e7ad06309e31dd9f4bb0bb8234
8	8	1797768000	postgres	\N	1e14a89ad91c4504beb953ff17c547950b4912a6ca5ccc73b0cff9067dfb5ba9
9	9	1797768000	postgres	\N	f3518fbe587652376978be25b21ce7fd1ea7b983ff44cc5c55a6aaee334d3eb0
10	10	1797768000	postgres	\N	25b1392763c373e3b392c8df5261e57611b616b7982f345cb093ca901fc8f761
22	11	1797768000	postgres	\N	177b413da42d67d2158556241f61802a1d4952a758c7057630286ed3b7da9894
23	23	1797768000	postgres	\N	833802c79f6eb45b11ee1ad47d3da798ec44c9dbaeb1e3657e4efd45f03e7b3d
25	24	1797768000	postgres	\N	1ab551b90ab73fafe92dd4a8cfac2d64a559e2a2b1666b957f9310536f4e7965
26	26	1797768000	postgres	\N	3fc734357939373dfb2ebef2d3984e224273ca5d28672cdab5533c88676338eb
29	27	1797768000	postgres	\N	acfbf95b47c6fb20d10aed5f5e3b0f3a4bd8fa089bc95841f45eebec4e37bd69
30	30	1798786800	postgres	runs	fba4e589f83c34919e47405ad07afee619e0d0aa1a8f4b1de92d25973a23a03e
33	31	1798786800	postgres	notices	2da1668ae27dcb26d6fd5bb5be67e4c662d421b11e10b8c6f05e7e8fdb6441c1
34	34	1798786800	postgres	runs	2fdfe3488e0890a4c41eacada47df62ccce023866fb56d30aece819eb0a2e2c7
35	35	1798786800	postgres	notices	3a9a5dd18d152ab0d25331f7149b3aebea440e87fd8f8040e5bb0d4e2f7e2dc8
49	36	1798786800	postgres	runs	82b0884101327c5c4abdc937af08d1a48c2a3c9cd0ba014fcb8f3d65eb08ed30
50	50	1798786800	postgres	runs	ab295d1fed87933f37cc4a2c32d8d30eef15f998932a704f89094f2d0634d255
51	51	1798786800	postgres	runs	c0a530ea749d300fae8cf9f4d835ae9e79b34c949d2ca5b06cac371794007de1
63	52	1798786800	postgres	premiums	840b170eb78c69784cce3be1e11cee14e4cc09003625c7109e9d97d075f8dd53
65	64	1798786800	postgres	notices	a9a4e55495dfe43406f01d77d40e062e02d451f59b6613011d51e1db00d6cd22
66	66	1798786800	postgres	notices	23774109ca801578e697a3d4b120806f1a5971a9c9466c0b880229972f581589
90	67	1798786800	postgres	premiums	77d6ddc4de03ea3c3d638b94721810ba57167fda862cc7bbed5674e63aab222e
95	91	1798786800	postgres	notices	2931821d6e865913429605fd43133f3a29363ae68c8740bf9c076b2812d7e7fa
100	96	1798786800	postgres	notices	5a79ef8cc615dbaa6dcada6fbcc4b6c8df60577e13e2bca1b731d544820515d5
101	101	1798786800	postgres	inbox	e93245d4505d8bc8052a0c0fb7eee7bc52ee8f2bac7ddfe1d89babce710cd7ea
103	102	1798786800	postgres	premiums	c2c8284f0e819dcbecfdc6defe0933e112f9a7b58be470362d55581515efffb8
104	104	1798786800	postgres	inbox	9322c86bd116364b237b1269e97f8b9ca26d8fd550f1fd3a44818c21032606ae
107	105	1798786800	postgres	premiums	55d541120884188dddcda234cd8d68baa89bc4e8edc2ee81b9c1a4c0c943a83c
109	108	1798786800	postgres	premiums	e7913ac42a6259338aa8bd7df3547d470d93afb402b00d6acba6ed7ab092f724
110	110	1798786800	postgres	premiums	d7e9d1c6870fc5696bfcf5a9b80dfb0a7f2d54fdc2cb1d00aad496e584c81bed
111	111	1798786800	postgres	premiums	6f21999268f22215970053e6474760410d948c44da982709e26d9c9427a0e6bc
112	112	1798786800	postgres	inbox	48ae5aee00b3eb08ea15440ff2ea661c1e65c7702e6c0895d793156314795625
113	113	1798786800	postgres	premiums	4206b81de57afbfa530246fa007893858c5163584b39fbcb09d7f17f50dba1e5
114	114	1798786800	postgres	inbox	3283ceacb944c3ad7b69d8a085bed5b2965ce6a129bc61531303c0e93c7550e8
119	115	1798786800	postgres	inbox	355eae06eaa02ebf43990196ad6324b24cff074da36c9bee5131370531c82e63
120	120	1798786800	postgres	inbox	a6ef7a4b11ca0a23f3083bb85977a548e50bf1abd29dbece8ed34ccdb336eb86
121	121	1798786800	postgres	notices	9c3412702e8a7449c7ff1c3886531465943b7543ccdc7afac6709128acf2cdef
122	122	1798786800	postgres	notices	4a07f22e7f3e13cccc8348053174e81745d06f51fbe4f6264111479e66d36a45
124	123	1798794000	postgres	premiums	23c4258a53564983d11174ec64670a3c62e487776109c2d6a4052e74d3d59063
126	125	1798794000	postgres	premiums	9544b83ec35c0a776218cbf2021b3c0f80ad569a7a03be033fcaabbf62d264aa
127	127	1799323200	postgres	inbox	679beb83104e725074a97717889d0cbaf79333a33da868cf4efe1d47c4f55549
128	128	1799323200	postgres	inbox	691940a40922b4d601e1fc83e63e7a6cca5dc1c75f873b0d57da2bf16783400a
129	129	1799323200	postgres	inbox	6194cfdbab26b514a7e84deaccbdb0b8cd1b2b1b9a8eb2df60c25b8f2cab9c44
130	130	1799323200	postgres	inbox	d1a22f79a9c763232240702388c7e644c1d4d087ecfe8230b92e7a661022a68c
131	131	1799323200	postgres	inbox	0c5c7cb2732d4da3ece3a2ffa189441b40526329bc0b3a1a3534414c0e3d6345
132	132	1799323200	postgres	inbox	1c2741ac56bcfba6d0b855381abd540b0ad1dd2fca19e5a22b0ad255ae29556f
135	133	1799323200	postgres	premiums	342f58cb7d2dad24666761ab4a30f539292ca8a62f70e3cf796991d4e7fe2a53
141	136	1799323200	postgres	premiums	8f6eccadc71bda8783ce29fcd0584a288b31744a05f600ef54e77a7eab40d2d7
142	142	1799323200	postgres	notices	053eaed880cb8dd0cc229846fba217dae58a6da1c921dfcf10e9af96beff03b4
143	143	1799323200	postgres	notices	cdc35c0b6e36c38881eb0775bfb71e4fd1a68ed57090a0a9a08903e08828adff
144	144	1799755200	postgres	inbox	43826e8b5f50fc800fdfa00535ed8a6b46677089193bf5558f9f990a4afd1253
145	145	1799755200	postgres	inbox	001db9035a5828282456aea73b388cfae299fdba635c5d0805d353e32b047e80
148	146	1799755200	postgres	inbox	131ccd98d9aeaac8700d24ca2b11fdee7656d4662888a4047909750b2f06db4b
149	149	1799755200	postgres	inbox	96695277f92d3e2e6f5b6363c65888d81475f9ef9b88b6884ac2ead669945ef9
150	150	1799755200	postgres	notices	d873ad6b7a9b7fae84b3d9a487f8e1e77a114fa973d6d50289f0f781dc2df9bc
153	151	1799928000	postgres	\N	e19f135630b31fbc21e7a93e25388b4b5a8b9d04147874ea061b18efa8db81f4
156	154	1799928000	postgres	\N	933b4547559e81783da13914f1f3463a50a3ad20f03c5a18212cf7c9396652b9
157	157	1800446400	postgres	refunds	ffb33bfd2701da0dd73e7a993389574fba98cca9c8f6c219b171a382579bdaea
161	158	1800446400	postgres	notices	8cf1a7beb54c4e75d5f71d60c125d81f906e656767efdd0ebdf42e3550da4a79
162	162	1800446400	postgres	premiums	6e0dda8def02ac3f7941c5c33c4bb41b8304d1ae7d2f9e52ad7257120beff797
163	163	1800446400	postgres	premiums	90a6a1f2f320e2148a9a0c03d55ea5ca3c7132de420e1ec408ab819549247679
166	164	1800446400	postgres	notices	9b1c80acd72445b1a7704aebd129c911e22f252a5d346d5f6862619a18ea5894
169	167	1800446400	postgres	payouts	c28af914c4e97e152e993578baa939ffbef9af7cba330cb7df6247281383da3f
171	170	1800446400	postgres	premiums	2e19e62888461b3805f852cfc73fb5b344561b88652be416372ff6f242fd8799
174	172	1800446400	postgres	payouts	98057d6b49c145fa1060c21eab5dbe26d4e97648ff6bcb9a792c170085a6164c
175	175	1800446400	postgres	premiums	f644a8ce60bca4b0c52503caa13d81c23692790883e222076a6f05474d014431
178	176	1800446400	postgres	premiums	c5614c0fe9bd041b1beaf94a7a5f81cfac71f9c0ca63a1d2234a4c3661144321
179	179	1800446400	postgres	notices	8c5799556564beae60d4472602cbc4afdb0f53bff7897fbe4c9fcd58830f9f40
180	180	1800446400	postgres	notices	324508ea6c3ce57b0f56237040b19141e18dbf113070f91b1bcd506c23abc737
181	181	1800446400	postgres	premiums	5e1f823ef72e2343847716924a17fcf2c4e06f0e0be0a49b8fc80d40b8c2219d
182	182	1800446400	postgres	premiums	b700423b658e48bb8be65bde3b89372998e02b018f0b90271a6b0fdf5045240c
183	183	1800446400	postgres	premiums	1ec46ea65ec8a94491f4fc30ccab205a4a6d07f176b9558550f81eb85083016f
184	184	1800446400	postgres	inbox	fbc27978a658183b5e7f2f5bd06efcd97c140cb61cea170ddf994320bf49a004
185	185	1800446400	postgres	inbox	c4a13ccbcd59324032a468141139a51c7f9ba30eafec834f3ae1414ffaf79183
186	186	1800446400	postgres	inbox	f3809ec62a96e9e2c5758114b2421271b01e8a10f33ed4e54ef6e6c16e791af1
187	187	1800446400	postgres	inbox	fee611422e9b7bde80c32f214654c96d4d64d1f36001f77569c27d647a13c316
188	188	1801051200	postgres	inbox	15269564cc68d534bb22b68ce74d1f601e65742da2c60093653ae37b41479574
189	189	1801051200	postgres	inbox	c9264745161ee87b735739b42f522b23fc7f55af0f01f04089b677cd289bc000
190	190	1801051200	postgres	inbox	95ae919d7871c8c87ec3d40d7b53e0c05047a62b7a49029b398a17f9323723e4
193	191	1801051200	postgres	inbox	30db23a6f1b9f602a05e576c9ffa6ae03469b662c63f97407dcdb822ccf6f584
194	194	1801051200	postgres	inbox	b7cab2d33522e6a286ad1ec49510d1b6cfc0ea40b434df22c00a059919460f19
195	195	1801051200	postgres	inbox	b29d22c44a7420b75c76cccb0a5c40efbd581813affc5c361ca9e17c02ddf58d
196	196	1801465200	postgres	cooling-off	841866ae944f060f2fbd26ce1158a7da5906559898ec2b25fa4fb589ff7fc957
197	197	1801465200	postgres	runs	f6c43a64d6a6383bf98ce3565653c432aff9768efd20ba982cbe1b3aeeb4e24c
198	198	1801465200	postgres	runs	e3c8a5579e5fd555d2b64e87a7edbcfc312680a89423a1b6dfd1bb16dd0f2068
209	199	1801465200	postgres	runs	4296f67b8af7ceda321cf1b87fcdb469e9c87bca6502be5c0ecd823c1d6c5d97
210	210	1801465200	postgres	runs	4142f5d24c79cc7f9ad40b263dae9540e7fbd2f996f804dbde8d7606a81cbfe4
211	211	1801465200	postgres	runs	0387a66c024095e036c44e4bce4cde95e50b46668a7e48de3a9ce8d51b793bbd
221	212	1801465200	postgres	premiums	8ea7cc3735daf68f91b8ebe9bf47a75bb23551219964c402014f372924d579f1
238	222	1801465200	postgres	premiums	26970d4448cb04755ee9d7a9273d9248b591b9ea70fa78a6e443286b0eaea11a
239	239	1801465200	postgres	premiums	d3553bc165e5281731b622133bfb3eee36fe3c9804a91e93523e2070c88e548a
242	240	1801465200	postgres	notices	d3e8e1063354c4d7cd1a7a6820c014f7ee35114847fe570769214e431973b3c6
245	243	1801465200	postgres	notices	d9114fc78f5d9249ba1cd9c47fc4f096aede2002f3a3cf24b0621d1bd8da7065
247	246	1801465200	postgres	premiums	06ed4a2247939af98a371d2048fad78c6e2a8dd8f58948420cd0fa0e78cf9a59
248	248	1801465200	postgres	premiums	9e4c65f26a83df5aac3accabb358849aef9da91e171440a3d86a69264d86368c
249	249	1801465200	postgres	premiums	7b380346280773fa4ba617b326cf1834fdf61c1ad4814f7572a81a930e0c435f
250	250	1801465200	postgres	premiums	e114e3a49e989632606a4e9ef99e1ba7912a42f9a3a86143d2751bc29392ac80
251	251	1801465200	postgres	inbox	1b5a69e91daeb795bec413e9ce28fc3f6f961df68a438539d2077b3ae9583844
252	252	1801465200	postgres	premiums	56190b3a27368bfa5df8d007794f43aedce2c08df62dd19f862ababd8880397a
253	253	1801465200	postgres	inbox	76a3bf49d0e023d4a66018cd7d753dc27d6ab85092a95d9728dc027bb0da5955
254	254	1801465200	postgres	inbox	80effa5dca7b1f14dafc6bc32fe29c5b55f854e1fb938a2859fdf47c1e41ab09
255	255	1801465200	postgres	inbox	de92f9d253e876562d741322da87173e631649f3d88e862cdfe3644885d56d3c
256	256	1802260800	postgres	inbox	9cd87b1a994f224f4afd44a58cf5dad1b0cd82a279eec00547a1793ed8b3bac2
257	257	1802260800	postgres	inbox	8d188577b25fd254d06244c85467c7759199d542cefc637291e847056c672138
258	258	1802260800	postgres	inbox	42ea049363996ed676156ff3cf1254698b1b10d3098ce81d9e64ee2a8fafc3f4
259	259	1802260800	postgres	inbox	afdb096333e248146196f7585cdf1660251173550725eb72cc97ec8a2e49f79e
262	260	1802260800	postgres	inbox	cbd4f1ddf393f1a9bd5cec97a4d28037e26aa9ecbbbca8f4cb04223a23ab74bb
263	263	1802260800	postgres	inbox	880cea4c53647ab5643e24b6d1f5e4e091e04ee4135476281116fefb35d10ed7
264	264	1802260800	postgres	inbox	d63f0a167baef2a161274ddd2f8523b1c009f5d78de7dc632afb74bcbe0f8ed2
265	265	1802260800	postgres	inbox	76fb02097cb1b2d231c8076da327f145ba5df9ca5b4159414946c060e579ea74
266	266	1802260800	postgres	inbox	83c3f8148caa3b0c129e7d38dbd5773bf6daaed6e315b15d68765b7e01a758f0
269	267	1802260800	postgres	notices	7f511a073597b1a697d7d970311c2839af3ee7e4a957f0d6838c8a5ae82f24b2
271	270	1802260800	postgres	premiums	9ad73d694f7bc91dcaed43e90d4ed9de67ce91ef3403b8df14de5fedf25120cf
275	272	1802260800	postgres	premiums	459aefb05a329cbf2c54d5e5ee348fcd24de905313c330b501f274f87f4b47a8
276	276	1802260800	postgres	notices	a0861163685e77e5d24e06dda5b3e20d0646b57b48ac12a2be82107b5f2b02c7
282	277	1802260800	postgres	premiums	64e0cb1a796eb961dbfc4afa86cf63eecee1c4a5387a6066550b4c3752b42b12
\.


--
-- Data for Name: event_kinds; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.event_kinds (type, roles, subject, tags) FROM stdin;
ArrivalNotBilled	{staff,supervisor,admin,worker}	\N	{}
AutomationPaused	{admin}	\N	{}
AutomationResumed	{admin}	\N	{}
BankCaseExplained	{worker}	\N	{}
BankCaseOpened	{worker}	\N	{}
BankFileAccepted	{worker}	\N	{}
BankFileBooked	{worker}	\N	{}
BankFileHeld	{worker}	\N	{}
BankFilePutInOutbox	{worker}	\N	{}
BankFileRejected	{worker}	\N	{}
BankFileSaved	{admin}	\N	{}
BankFileStaged	{worker}	\N	{}
BankFileSumReported	{worker}	\N	{}
BankFileTaken	{admin,worker}	\N	{}
BankFileUploaded	{admin}	\N	{}
BankFileWithdrawn	{admin,worker}	\N	{}
BankFileWritten	{worker}	\N	{}
BankFilesConfirmed	{admin}	\N	{}
BankImportMatched	{worker}	\N	{}
BankImportPartStored	{admin,worker}	\N	{}
BankImportReceived	{admin,worker}	\N	{}
BankImportRefused	{worker}	\N	{}
BillingFailed	{admin,worker}	\N	{}
BookImported	{admin}	\N	{}
CaseAssigned	{staff,supervisor,admin}	\N	{}
CaseNoted	{staff,supervisor,admin}	\N	{}
CaseRetried	{staff,supervisor,admin}	\N	{}
CaseSettledElsewhere	{staff,supervisor,admin}	\N	{}
CaseSnoozed	{staff,supervisor,admin}	\N	{}
CaseWrittenOff	{supervisor,admin}	\N	{}
ClaimApproved	{staff,supervisor,admin}	payout	{of,payouts,like-claim}
ClockMoved	{admin}	\N	{}
CollectionRunBilled	{admin,worker}	\N	{}
CollectionRunProgressed	{admin,worker}	\N	{}
CollectionRunScheduled	{admin,worker}	\N	{}
CollectionRunStarted	{admin,worker}	\N	{}
CollectionRunUnscheduled	{admin}	\N	{}
CollectionScheduleSet	{admin}	\N	{}
CoolingOffEnded	{worker}	\N	{}
CoolingOffNothingToRefund	{worker}	\N	{}
CoolingOffRefundCompleted	{staff,supervisor,admin,worker}	\N	{}
CoolingOffRefundDeferred	{worker}	\N	{}
CoolingOffRefundEscalated	{worker}	\N	{}
CoolingOffRefundIssued	{worker}	payout	{}
CoolingOffRefundStated	{staff,supervisor,admin}	payout	{of,payouts}
DiscrepancyFound	{worker}	\N	{}
FirstPremiumOwed	{staff,supervisor,admin}	\N	{}
InstalmentLeftOut	{staff,supervisor,admin,worker}	\N	{left-out}
LapseDeadlinePassed	{worker}	\N	{}
LapseDecided	{staff,supervisor,admin}	\N	{}
MailingFellDue	{admin}	\N	{}
MailingFinished	{worker}	\N	{}
MailingProgressed	{worker}	\N	{}
MemberRolesChanged	{admin}	\N	{}
MessageKeptAsCase	{worker}	\N	{}
MessageReceived	{worker}	\N	{}
MessageTranslated	{worker}	\N	{}
NoticeAttemptFailed	{worker}	\N	{}
NoticeDeferred	{worker}	\N	{}
NoticeEscalated	{worker}	\N	{}
NoticeFellDue	{staff,supervisor,admin,worker}	\N	{of,notices}
NoticeFellDueAgain	{staff,supervisor,admin,worker}	\N	{notices}
NoticeGivenBack	{worker}	\N	{}
NoticePosted	{staff,supervisor,admin}	\N	{}
NoticeRequested	{worker}	\N	{}
NoticeRetried	{staff,supervisor,admin}	\N	{}
NoticeSent	{worker}	\N	{}
NoticeTemplateReplaced	{admin}	\N	{}
NoticeWithdrawn	{staff,supervisor,admin,worker}	\N	{}
PayoutAccountCorrected	{staff,supervisor,admin}	payout	{}
PayoutApproved	{supervisor,admin}	payout	{}
PayoutAttemptFailed	{worker}	payout	{}
PayoutDeclined	{supervisor,admin}	payout	{}
PayoutEscalated	{worker}	payout	{}
PayoutGivenBack	{admin,worker}	payout	{}
PayoutPaid	{worker}	payout	{}
PayoutPrepared	{worker}	payout	{}
PayoutRecovered	{worker}	payout	{}
PayoutRejected	{worker}	payout	{}
PayoutRequested	{worker}	payout	{}
PayoutRerouted	{staff,supervisor,admin}	payout	{}
PayoutRetried	{staff,supervisor,admin}	payout	{}
PayoutReturned	{worker}	payout	{}
PayoutSettledElsewhere	{staff,supervisor,admin}	payout	{}
PayoutStatedNotPaid	{staff,supervisor,admin}	payout	{}
PayoutSubmitted	{worker}	payout	{}
PayoutTraced	{worker}	payout	{}
PayoutUnanswered	{worker}	payout	{}
PayoutWithdrawn	{worker}	payout	{}
PayoutWrittenOff	{supervisor,admin}	payout	{}
PolicyAccountChanged	{staff,supervisor,admin}	\N	{}
PolicyCancelledInCoolingOff	{staff,supervisor,admin}	\N	{cancelled}
PolicyCorrectionConfirmed	{admin}	\N	{}
PolicyDetailsChanged	{staff,supervisor,admin}	\N	{}
PolicyEnded	{staff,supervisor,admin}	\N	{}
PolicyHeld	{staff,supervisor,admin}	\N	{}
PolicyIssued	{staff,supervisor,admin}	\N	{like}
PolicyJoinedLate	{staff,supervisor,admin}	\N	{}
PolicyLapsed	{staff,supervisor,admin}	\N	{}
PolicyPremiumChanged	{admin}	\N	{}
PolicyReinstated	{staff,supervisor,admin}	\N	{}
PolicyReleased	{staff,supervisor,admin}	\N	{}
PolicyTermsChanged	{admin}	\N	{}
PolicyholderErased	{admin}	\N	{}
PremiumCollected	{worker}	collection	{}
PremiumCollectionAttemptFailed	{worker}	collection	{}
PremiumCollectionEscalated	{staff,supervisor,admin,worker}	collection	{}
PremiumCollectionGivenBack	{admin,worker}	collection	{}
PremiumCollectionPrepared	{worker}	collection	{}
PremiumCollectionRecovered	{worker}	collection	{}
PremiumCollectionRequested	{worker}	collection	{}
PremiumCollectionRetried	{staff,supervisor,admin}	collection	{}
PremiumCollectionSubmitted	{worker}	collection	{}
PremiumCollectionTraced	{worker}	collection	{}
PremiumCollectionUnanswered	{worker}	collection	{}
PremiumFellDue	{admin,worker}	collection	{}
PremiumHeld	{staff,supervisor,admin,worker}	collection	{}
PremiumPayBackOrdered	{supervisor,admin}	payout	{of,payouts}
PremiumPostponed	{staff,supervisor,admin}	collection	{}
PremiumReleased	{staff,supervisor,admin}	collection	{}
PremiumRerouted	{staff,supervisor,admin,worker}	collection	{}
PremiumReturned	{worker}	collection	{}
PremiumSettledElsewhere	{staff,supervisor,admin}	collection	{}
PremiumStatedNotPaid	{staff,supervisor,admin}	collection	{}
PremiumWithdrawn	{staff,supervisor,admin,worker}	collection	{}
PremiumWrittenOff	{supervisor,admin}	collection	{}
RowStalled	{worker}	\N	{}
SettingChanged	{admin}	\N	{}
StoreCreated	{admin}	\N	{}
StoreWentBack	{admin,worker}	\N	{}
WriteOffAsked	{supervisor,admin}	\N	{}
WriteOffDeclined	{supervisor,admin}	\N	{}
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
runs	30
notices:2026-12	31
notices:2026-12	32
notices:2027-01	31
notices:2027-01	32
of:S-1	31
of:S-2	32
runs	34
notices:2026-12	68
notices:2026-12	74
notices:2026-12	81
notices:2026-12	84
notices:2026-12	87
notices:2027-01	68
notices:2027-01	69
notices:2027-01	74
notices:2027-01	75
notices:2027-01	81
notices:2027-01	82
notices:2027-01	84
notices:2027-01	85
notices:2027-01	87
notices:2027-01	88
of:P-1001	68
of:P-1001	69
of:P-1004	74
of:P-1004	75
of:P-1008	81
of:P-1008	82
of:P-1009	84
of:P-1009	85
of:P-1010	87
of:P-1010	88
message-about:collection:2027-01:P-1011	104
bank:files	105
bank:imports	114
notices:2026-12	117
notices:2027-01	117
notices:2027-01	118
of:S-1	117
of:S-1	118
bank:imports	128
notices:2027-01	139
bank:imports	145
notices:2027-01	147
notices:2027-01	148
of:S-2	147
of:S-2	148
returned:2027-01	146
cancelled:2027-01	151
like-claim:c-2001	154
like-claim:c-2002	155
like-claim:c-2003	156
of:P-1001	154
of:P-1004	155
of:P-1010	156
payouts:2027-01	154
payouts:2027-01	155
payouts:2027-01	156
bank:files	170
notices:2027-01	178
bank:imports	185
bank:imports	189
runs	197
runs	198
notices:2027-01	223
notices:2027-01	227
notices:2027-01	232
notices:2027-02	223
notices:2027-02	224
notices:2027-02	227
notices:2027-02	228
notices:2027-02	232
notices:2027-02	233
of:P-1001	223
of:P-1001	224
of:P-1002	227
of:P-1002	228
of:P-1005	232
of:P-1005	233
bank:files	246
bank:imports	253
bank:imports	257
bank:imports	259
notices:2027-02	261
notices:2027-02	262
of:S-2	261
of:S-2	262
returned:2027-02	260
\.


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events ("position", type, subject, tags, data) FROM stdin;
1	StoreCreated	settings		{"storeId":"IXDUS0YDF7","rehearsal":true,"demo":false,"timeZone":"Etc/UTC"}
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
23	BookImported	imports		{"new":12,"changed":0,"unchanged":0,"refused":0,"absent":{"count":0,"ids":[]}}
24	PolicyIssued	policy:S-1	like:s-1	{"terms":{"premiumCents":4000,"currency":"EUR","frequency":"monthly","startsOn":"2027-01-01","rail":"sepa"},"windowClosesAt":"2027-01-31T23:00:00Z"}
25	PolicyIssued	policy:S-2	like:s-2	{"terms":{"premiumCents":5550,"currency":"EUR","frequency":"monthly","startsOn":"2027-01-01","rail":"sepa"},"windowClosesAt":"2027-01-31T23:00:00Z"}
26	BookImported	imports		{"new":2,"changed":0,"unchanged":0,"refused":0,"absent":{"count":12,"ids":["P-1001","P-1002","P-1003","P-1004","P-1005","P-1006","P-1007","P-1008","P-1009","P-1010","P-1011","P-1012"]}}
27	CollectionScheduleSet	schedule	runs	{"from":"2027-01","day":1}
28	CollectionRunScheduled	run:2027-01	runs	{"startsAt":"2027-01-01T05:00:00Z","dueAt":"2027-01-01T05:00:00Z"}
29	MailingFellDue	mailing:advance-notices		{"at":"2026-12-20T12:00:00Z"}
30	CollectionRunScheduled	run:2027-02	runs	{"startsAt":"2027-02-01T05:00:00Z","dueAt":"2027-02-01T05:00:00Z"}
31	NoticeFellDue	notice:debits-policy-S-1	of:S-1notices:2026-12notices:2027-01	{"policy":"S-1","topic":"debits","about":null,"dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
32	NoticeFellDue	notice:debits-policy-S-2	of:S-2notices:2026-12notices:2027-01	{"policy":"S-2","topic":"debits","about":null,"dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
33	MailingProgressed	mailing:advance-notices		{"through":"policy:S-2"}
34	CollectionRunStarted	run:2027-01	runs	{"at":"2027-01-01T07:00:00Z","dueAt":"2027-01-01T05:00:00Z","broughtForward":false}
35	MailingFinished	mailing:advance-notices		{}
36	PremiumFellDue	collection:2027-01:P-1001		{"amountCents":8500,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
37	PremiumFellDue	collection:2027-01:P-1002		{"amountCents":4250,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
38	PremiumFellDue	collection:2027-01:P-1003		{"amountCents":1990,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
39	PremiumFellDue	collection:2027-01:P-1004		{"amountCents":12000,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
40	PremiumFellDue	collection:2027-01:P-1005		{"amountCents":6425,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
41	PremiumFellDue	collection:2027-01:P-1006		{"amountCents":1200,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
42	PremiumFellDue	collection:2027-01:P-1007		{"amountCents":23040,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-03-31"}}
43	PremiumFellDue	collection:2027-01:P-1008		{"amountCents":3310,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
44	PremiumFellDue	collection:2027-01:P-1009		{"amountCents":5775,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
45	PremiumFellDue	collection:2027-01:P-1010		{"amountCents":48000,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-12-31"}}
50	CollectionRunProgressed	run:2027-01		{"through":"S-2","part":{"billed":{"count":14,"totals":[{"cents":157770,"currency":"EUR"}]},"excluded":{}}}
46	PremiumFellDue	collection:2027-01:P-1011		{"amountCents":2730,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
47	PremiumFellDue	collection:2027-01:P-1012		{"amountCents":31000,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
48	PremiumFellDue	collection:2027-01:S-1		{"amountCents":4000,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-07T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"},"rail":"sepa"}
49	PremiumFellDue	collection:2027-01:S-2		{"amountCents":5550,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-07T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"},"rail":"sepa"}
51	CollectionRunBilled	run:2027-01		{}
67	PremiumCollectionAttemptFailed	collection:2027-01:P-1001		{"attempt":1,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":"2027-01-06T07:00:00Z"}
68	NoticeFellDue	notice:failed-payment-collection-P-1001-2027-01	of:P-1001notices:2026-12notices:2027-01	{"policy":"P-1001","topic":"failed-payment","about":"collection:2027-01:P-1001","dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
69	NoticeFellDue	notice:lapse-warning-collection-P-1001-2027-01	of:P-1001notices:2027-01	{"policy":"P-1001","topic":"lapse-warning","about":"collection:2027-01:P-1001","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
70	PremiumCollectionAttemptFailed	collection:2027-01:P-1002		{"attempt":1,"reason":{"code":"technical_error"},"unknown":false,"retryAt":"2027-01-01T08:00:00Z"}
71	PremiumCollected	collection:2027-01:P-1003		{"attempt":1,"amountCents":1990,"at":"2027-01-01T07:00:00Z"}
72	PremiumCollectionAttemptFailed	collection:2027-01:P-1004		{"attempt":1,"reason":{"code":"account_blocked"},"unknown":false,"retryAt":null}
73	PremiumCollectionEscalated	collection:2027-01:P-1004		{"attempts":1,"reason":{"code":"account_blocked"}}
74	NoticeFellDue	notice:failed-payment-collection-P-1004-2027-01	of:P-1004notices:2026-12notices:2027-01	{"policy":"P-1004","topic":"failed-payment","about":"collection:2027-01:P-1004","dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
75	NoticeFellDue	notice:lapse-warning-collection-P-1004-2027-01	of:P-1004notices:2027-01	{"policy":"P-1004","topic":"lapse-warning","about":"collection:2027-01:P-1004","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
76	PremiumCollected	collection:2027-01:P-1005		{"attempt":1,"amountCents":6425,"at":"2027-01-01T07:00:00Z"}
77	PremiumCollected	collection:2027-01:P-1006		{"attempt":1,"amountCents":1200,"at":"2027-01-01T07:00:00Z"}
78	PremiumCollected	collection:2027-01:P-1007		{"attempt":1,"amountCents":23040,"at":"2027-01-01T07:00:00Z"}
79	PremiumCollectionAttemptFailed	collection:2027-01:P-1008		{"attempt":1,"reason":{"code":"invalid_iban"},"unknown":false,"retryAt":null}
80	PremiumCollectionEscalated	collection:2027-01:P-1008		{"attempts":1,"reason":{"code":"invalid_iban"}}
81	NoticeFellDue	notice:failed-payment-collection-P-1008-2027-01	of:P-1008notices:2026-12notices:2027-01	{"policy":"P-1008","topic":"failed-payment","about":"collection:2027-01:P-1008","dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
82	NoticeFellDue	notice:lapse-warning-collection-P-1008-2027-01	of:P-1008notices:2027-01	{"policy":"P-1008","topic":"lapse-warning","about":"collection:2027-01:P-1008","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
83	PremiumCollectionAttemptFailed	collection:2027-01:P-1009		{"attempt":1,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":"2027-01-06T07:00:00Z"}
84	NoticeFellDue	notice:failed-payment-collection-P-1009-2027-01	of:P-1009notices:2026-12notices:2027-01	{"policy":"P-1009","topic":"failed-payment","about":"collection:2027-01:P-1009","dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
85	NoticeFellDue	notice:lapse-warning-collection-P-1009-2027-01	of:P-1009notices:2027-01	{"policy":"P-1009","topic":"lapse-warning","about":"collection:2027-01:P-1009","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
86	PremiumCollectionAttemptFailed	collection:2027-01:P-1010		{"attempt":1,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":"2027-01-06T07:00:00Z"}
87	NoticeFellDue	notice:failed-payment-collection-P-1010-2027-01	of:P-1010notices:2026-12notices:2027-01	{"policy":"P-1010","topic":"failed-payment","about":"collection:2027-01:P-1010","dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
88	NoticeFellDue	notice:lapse-warning-collection-P-1010-2027-01	of:P-1010notices:2027-01	{"policy":"P-1010","topic":"lapse-warning","about":"collection:2027-01:P-1010","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
89	PremiumCollected	collection:2027-01:P-1011		{"attempt":1,"amountCents":2730,"at":"2027-01-01T07:00:00Z"}
90	PremiumCollectionAttemptFailed	collection:2027-01:P-1012		{"attempt":1,"reason":{"code":"technical_error"},"unknown":false,"retryAt":"2027-01-01T08:00:00Z"}
108	PremiumCollectionSubmitted	collection:2027-01:S-1		{"attempt":1,"askAt":"2027-01-11T07:00:00Z"}
109	PremiumCollectionSubmitted	collection:2027-01:S-2		{"attempt":1,"askAt":"2027-01-11T07:00:00Z"}
110	BankFileStaged	bankfile:TESTSQ2H7G-FD102-JCKESY		{"token":"613372ce6621524c"}
114	BankImportReceived	bankimport:4cbe1bc70a0a9d20b91a	bank:imports	{"at":"2027-01-01T07:00:00Z","messageTypes":["pain.002.001.10"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
120	BankImportMatched	bankimport:4cbe1bc70a0a9d20b91a		{"counts":{"paid":0,"rejected":1,"returned":0,"alreadyKnown":0,"filesAccepted":1,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
52	PremiumCollectionRequested	collection:2027-01:P-1001		{"attempt":1,"rail":"rehearsal","account":11,"amountCents":8500,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
53	PremiumCollectionRequested	collection:2027-01:P-1002		{"attempt":1,"rail":"rehearsal","account":12,"amountCents":4250,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
54	PremiumCollectionRequested	collection:2027-01:P-1003		{"attempt":1,"rail":"rehearsal","account":13,"amountCents":1990,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
55	PremiumCollectionRequested	collection:2027-01:P-1004		{"attempt":1,"rail":"rehearsal","account":14,"amountCents":12000,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
56	PremiumCollectionRequested	collection:2027-01:P-1005		{"attempt":1,"rail":"rehearsal","account":15,"amountCents":6425,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
57	PremiumCollectionRequested	collection:2027-01:P-1006		{"attempt":1,"rail":"rehearsal","account":16,"amountCents":1200,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
58	PremiumCollectionRequested	collection:2027-01:P-1007		{"attempt":1,"rail":"rehearsal","account":17,"amountCents":23040,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
59	PremiumCollectionRequested	collection:2027-01:P-1008		{"attempt":1,"rail":"rehearsal","account":18,"amountCents":3310,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
60	PremiumCollectionRequested	collection:2027-01:P-1009		{"attempt":1,"rail":"rehearsal","account":19,"amountCents":5775,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
61	PremiumCollectionRequested	collection:2027-01:P-1010		{"attempt":1,"rail":"rehearsal","account":20,"amountCents":48000,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
62	PremiumCollectionRequested	collection:2027-01:P-1011		{"attempt":1,"rail":"rehearsal","account":21,"amountCents":2730,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
63	PremiumCollectionRequested	collection:2027-01:P-1012		{"attempt":1,"rail":"rehearsal","account":22,"amountCents":31000,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
96	NoticeSent	notice:failed-payment-collection-P-1001-2027-01		{"deadline":null}
97	NoticeSent	notice:failed-payment-collection-P-1004-2027-01		{"deadline":null}
98	NoticeSent	notice:failed-payment-collection-P-1008-2027-01		{"deadline":null}
99	NoticeSent	notice:failed-payment-collection-P-1009-2027-01		{"deadline":null}
100	NoticeSent	notice:failed-payment-collection-P-1010-2027-01		{"deadline":null}
102	PremiumCollectionRequested	collection:2027-01:S-1		{"attempt":1,"rail":"sepa","account":24,"amountCents":4000,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
103	PremiumCollectionRequested	collection:2027-01:S-2		{"attempt":1,"rail":"sepa","account":25,"amountCents":5550,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
104	MessageTranslated	message:rehearsal-1-collection-P-1011-2027-01	message-about:collection:2027-01:P-1011	{"about":["collection:2027-01:P-1011"]}
105	BankFileWritten	bankfile:TESTSQ2H7G-FD102-JCKESY	bank:files	{"contents":{"payouts":false,"total":{"cents":9550,"currency":"EUR"},"settlesOn":"2027-01-06","leavesAt":"2027-01-01T07:00:00Z","handInBy":"2027-01-04T09:00:00Z","staleAt":"2027-01-11T07:00:00Z","requests":[[102,103]]}}
106	PremiumCollectionPrepared	collection:2027-01:S-1		{"attempt":1,"reference":"TESTSQ2H7G-D102-JCKESY","indexed":false}
107	PremiumCollectionPrepared	collection:2027-01:S-2		{"attempt":1,"reference":"TESTSQ2H7G-D103-2TEGD2","indexed":false}
111	BankFilePutInOutbox	bankfile:TESTSQ2H7G-FD102-JCKESY		{}
112	BankImportPartStored	bankpart:4cbe1bc70a0a9d20b91a-0		{}
121	NoticeRequested	notice:failed-payment-collection-S-1-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
64	NoticeRequested	notice:debits-policy-S-1		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
65	NoticeEscalated	notice:debits-policy-S-2		{"reason":{"code":"no_email"}}
91	NoticeRequested	notice:failed-payment-collection-P-1001-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
92	NoticeRequested	notice:failed-payment-collection-P-1004-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
93	NoticeRequested	notice:failed-payment-collection-P-1008-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
94	NoticeRequested	notice:failed-payment-collection-P-1009-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
95	NoticeRequested	notice:failed-payment-collection-P-1010-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
101	MessageReceived	message:rehearsal-1-collection-P-1011-2027-01		{"rail":"rehearsal","at":"2027-01-01T07:00:00Z"}
113	BankFileTaken	bankfile:TESTSQ2H7G-FD102-JCKESY		{}
115	PremiumCollectionAttemptFailed	collection:2027-01:S-1		{"attempt":1,"reason":{"code":"no_mandate","railCode":"MD01"},"unknown":false,"retryAt":null}
116	PremiumCollectionEscalated	collection:2027-01:S-1		{"attempts":1,"reason":{"code":"no_mandate","railCode":"MD01"}}
117	NoticeFellDue	notice:failed-payment-collection-S-1-2027-01	of:S-1notices:2026-12notices:2027-01	{"policy":"S-1","topic":"failed-payment","about":"collection:2027-01:S-1","dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
118	NoticeFellDue	notice:lapse-warning-collection-S-1-2027-01	of:S-1notices:2027-01	{"policy":"S-1","topic":"lapse-warning","about":"collection:2027-01:S-1","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
119	BankFileAccepted	bankfile:TESTSQ2H7G-FD102-JCKESY		{}
122	NoticeSent	notice:failed-payment-collection-S-1-2027-01		{"deadline":null}
66	NoticeSent	notice:debits-policy-S-1		{"deadline":null}
123	PremiumCollectionRequested	collection:2027-01:P-1002		{"attempt":2,"rail":"rehearsal","account":12,"amountCents":4250,"at":"2027-01-01T09:00:00Z","askAt":"2027-01-01T10:00:00Z"}
124	PremiumCollectionRequested	collection:2027-01:P-1012		{"attempt":2,"rail":"rehearsal","account":22,"amountCents":31000,"at":"2027-01-01T09:00:00Z","askAt":"2027-01-01T10:00:00Z"}
125	PremiumCollected	collection:2027-01:P-1002		{"attempt":2,"amountCents":4250,"at":"2027-01-01T09:00:00Z"}
126	PremiumCollected	collection:2027-01:P-1012		{"attempt":2,"amountCents":31000,"at":"2027-01-01T09:00:00Z"}
127	BankImportPartStored	bankpart:29370279469c1ad96a3c-0		{}
128	BankImportReceived	bankimport:29370279469c1ad96a3c	bank:imports	{"at":"2027-01-07T12:00:00Z","messageTypes":["camt.053.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
129	BankFileSumReported	bankfile:TESTSQ2H7G-FD102-JCKESY		{"sum":{"cents":5550,"feeCents":0,"count":1,"bookedOn":"2027-01-06","occurrence":1,"source":null}}
130	PremiumCollected	collection:2027-01:S-2		{"attempt":1,"amountCents":5550,"at":"2027-01-07T12:00:00Z"}
131	BankFileBooked	bankfile:TESTSQ2H7G-FD102-JCKESY		{}
132	BankImportMatched	bankimport:29370279469c1ad96a3c		{"counts":{"paid":1,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
133	PremiumCollectionRequested	collection:2027-01:P-1001		{"attempt":2,"rail":"rehearsal","account":11,"amountCents":8500,"at":"2027-01-07T12:00:00Z","askAt":"2027-01-07T13:00:00Z"}
134	PremiumCollectionRequested	collection:2027-01:P-1009		{"attempt":2,"rail":"rehearsal","account":19,"amountCents":5775,"at":"2027-01-07T12:00:00Z","askAt":"2027-01-07T13:00:00Z"}
135	PremiumCollectionRequested	collection:2027-01:P-1010		{"attempt":2,"rail":"rehearsal","account":20,"amountCents":48000,"at":"2027-01-07T12:00:00Z","askAt":"2027-01-07T13:00:00Z"}
136	PremiumCollected	collection:2027-01:P-1001		{"attempt":2,"amountCents":8500,"at":"2027-01-07T12:00:00Z"}
137	NoticeWithdrawn	notice:lapse-warning-collection-P-1001-2027-01		{"why":"no_longer_owed"}
138	PremiumCollectionAttemptFailed	collection:2027-01:P-1009		{"attempt":2,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":"2027-01-14T12:00:00Z"}
139	NoticeFellDueAgain	notice:failed-payment-collection-P-1009-2027-01	notices:2027-01	{"dueAt":"2027-01-07T12:00:00Z","lateAt":"2027-01-08T12:00:00Z"}
140	PremiumCollected	collection:2027-01:P-1010		{"attempt":2,"amountCents":48000,"at":"2027-01-07T12:00:00Z"}
141	NoticeWithdrawn	notice:lapse-warning-collection-P-1010-2027-01		{"why":"no_longer_owed"}
142	NoticeRequested	notice:failed-payment-collection-P-1009-2027-01		{"attempt":2,"givenUpAt":"2027-01-07T13:00:00Z"}
143	NoticeSent	notice:failed-payment-collection-P-1009-2027-01		{"deadline":null}
144	BankImportPartStored	bankpart:3431b01678143e2607fc-0		{}
145	BankImportReceived	bankimport:3431b01678143e2607fc	bank:imports	{"at":"2027-01-12T12:00:00Z","messageTypes":["camt.054.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
146	PremiumReturned	collection:2027-01:S-2	returned:2027-01	{"attempt":1,"reason":{"code":"insufficient_funds","railCode":"AM04"},"fee":{"cents":300,"currency":"EUR"},"retryAt":"2027-01-15T12:00:00Z"}
147	NoticeFellDue	notice:failed-payment-collection-S-2-2027-01	of:S-2notices:2027-01	{"policy":"S-2","topic":"failed-payment","about":"collection:2027-01:S-2","dueAt":"2027-01-12T12:00:00Z","lateAt":"2027-01-13T12:00:00Z"}
148	NoticeFellDue	notice:lapse-warning-collection-S-2-2027-01	of:S-2notices:2027-01	{"policy":"S-2","topic":"lapse-warning","about":"collection:2027-01:S-2","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
149	BankImportMatched	bankimport:3431b01678143e2607fc		{"counts":{"paid":0,"rejected":0,"returned":1,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
150	NoticeEscalated	notice:failed-payment-collection-S-2-2027-01		{"reason":{"code":"no_email"}}
151	PolicyCancelledInCoolingOff	policy:S-1	cancelled:2027-01	{"receivedOn":"2027-01-14","at":"2027-01-14T12:00:00Z","refundLateAt":"2027-02-13T23:00:00Z"}
152	PremiumWithdrawn	collection:2027-01:S-1		{"why":"policy_cancelled"}
153	NoticeWithdrawn	notice:lapse-warning-collection-S-1-2027-01		{"why":"not_in_force"}
154	ClaimApproved	payout:claim-C-2001	like-claim:c-2001of:P-1001payouts:2027-01	{"policy":"P-1001","amountCents":42000,"currency":"EUR","dueAt":"2027-01-14T12:00:00Z","lateAt":"2027-01-21T12:00:00Z","rail":null,"account":null,"accountChanged":false,"asked":[],"premium":null}
155	ClaimApproved	payout:claim-C-2002	like-claim:c-2002of:P-1004payouts:2027-01	{"policy":"P-1004","amountCents":187550,"currency":"EUR","dueAt":"2027-01-14T12:00:00Z","lateAt":"2027-01-21T12:00:00Z","rail":null,"account":null,"accountChanged":false,"asked":[],"premium":null}
156	ClaimApproved	payout:claim-C-2003	like-claim:c-2003of:P-1010payouts:2027-01	{"policy":"P-1010","amountCents":9630,"currency":"EUR","dueAt":"2027-01-14T12:00:00Z","lateAt":"2027-01-21T12:00:00Z","rail":null,"account":null,"accountChanged":false,"asked":[],"premium":null}
157	CoolingOffNothingToRefund	policy:S-1		{}
158	NoticeRequested	notice:lapse-warning-collection-P-1004-2027-01		{"attempt":1,"givenUpAt":"2027-01-20T13:00:00Z"}
159	NoticeRequested	notice:lapse-warning-collection-P-1008-2027-01		{"attempt":1,"givenUpAt":"2027-01-20T13:00:00Z"}
160	NoticeRequested	notice:lapse-warning-collection-P-1009-2027-01		{"attempt":1,"givenUpAt":"2027-01-20T13:00:00Z"}
161	NoticeEscalated	notice:lapse-warning-collection-S-2-2027-01		{"reason":{"code":"no_email"}}
162	PremiumCollectionRequested	collection:2027-01:P-1009		{"attempt":3,"rail":"rehearsal","account":19,"amountCents":5775,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
163	PremiumCollectionRequested	collection:2027-01:S-2		{"attempt":2,"rail":"sepa","account":25,"amountCents":5550,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
164	NoticeSent	notice:lapse-warning-collection-P-1004-2027-01		{"deadline":{"day":"2027-02-03","overAt":"2027-02-03T23:00:00Z"}}
165	NoticeSent	notice:lapse-warning-collection-P-1008-2027-01		{"deadline":{"day":"2027-02-03","overAt":"2027-02-03T23:00:00Z"}}
166	NoticeSent	notice:lapse-warning-collection-P-1009-2027-01		{"deadline":{"day":"2027-02-03","overAt":"2027-02-03T23:00:00Z"}}
167	PayoutRequested	payout:claim-C-2001		{"attempt":1,"rail":"rehearsal","account":154,"amountCents":42000,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
168	PayoutRequested	payout:claim-C-2002		{"attempt":1,"rail":"rehearsal","account":155,"amountCents":187550,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
169	PayoutRequested	payout:claim-C-2003		{"attempt":1,"rail":"rehearsal","account":156,"amountCents":9630,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
175	PremiumCollectionSubmitted	collection:2027-01:S-2		{"attempt":2,"askAt":"2027-01-30T12:00:00Z"}
180	NoticeSent	notice:failed-payment-collection-P-1009-2027-01		{"deadline":null}
184	BankImportPartStored	bankpart:d41cda2f2abc5ba8eb50-0		{}
185	BankImportReceived	bankimport:d41cda2f2abc5ba8eb50	bank:imports	{"at":"2027-01-20T12:00:00Z","messageTypes":["pain.002.001.10"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
170	BankFileWritten	bankfile:TESTSQ2H7G-FD163-31SW3T	bank:files	{"contents":{"payouts":false,"total":{"cents":5550,"currency":"EUR"},"settlesOn":"2027-01-25","leavesAt":"2027-01-20T12:00:00Z","handInBy":"2027-01-21T09:00:00Z","staleAt":"2027-01-30T12:00:00Z","requests":[[163,163]]}}
171	PremiumCollectionPrepared	collection:2027-01:S-2		{"attempt":2,"reference":"TESTSQ2H7G-D163-31SW3T","indexed":false}
172	PayoutPaid	payout:claim-C-2001		{"attempt":1,"amountCents":42000,"at":"2027-01-20T12:00:00Z"}
173	PayoutPaid	payout:claim-C-2002		{"attempt":1,"amountCents":187550,"at":"2027-01-20T12:00:00Z"}
174	PayoutPaid	payout:claim-C-2003		{"attempt":1,"amountCents":9630,"at":"2027-01-20T12:00:00Z"}
176	PremiumCollectionAttemptFailed	collection:2027-01:P-1009		{"attempt":3,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":null}
177	PremiumCollectionEscalated	collection:2027-01:P-1009		{"attempts":3,"reason":{"code":"insufficient_funds"}}
178	NoticeFellDueAgain	notice:failed-payment-collection-P-1009-2027-01	notices:2027-01	{"dueAt":"2027-01-20T12:00:00Z","lateAt":"2027-01-21T12:00:00Z"}
179	NoticeRequested	notice:failed-payment-collection-P-1009-2027-01		{"attempt":3,"givenUpAt":"2027-01-20T13:00:00Z"}
182	BankFilePutInOutbox	bankfile:TESTSQ2H7G-FD163-31SW3T		{}
186	BankFileAccepted	bankfile:TESTSQ2H7G-FD163-31SW3T		{}
187	BankImportMatched	bankimport:d41cda2f2abc5ba8eb50		{"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":1,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
181	BankFileStaged	bankfile:TESTSQ2H7G-FD163-31SW3T		{"token":"6a0ec05842b0d654"}
183	BankFileTaken	bankfile:TESTSQ2H7G-FD163-31SW3T		{}
188	BankImportPartStored	bankpart:6256b62888e06973f438-0		{}
189	BankImportReceived	bankimport:6256b62888e06973f438	bank:imports	{"at":"2027-01-27T12:00:00Z","messageTypes":["camt.053.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
190	BankFileSumReported	bankfile:TESTSQ2H7G-FD163-31SW3T		{"sum":{"cents":5550,"feeCents":0,"count":1,"bookedOn":"2027-01-25","occurrence":1,"source":null}}
191	PremiumCollected	collection:2027-01:S-2		{"attempt":2,"amountCents":5550,"at":"2027-01-27T12:00:00Z"}
192	NoticeWithdrawn	notice:failed-payment-collection-S-2-2027-01		{"why":"no_longer_owed"}
193	NoticeWithdrawn	notice:lapse-warning-collection-S-2-2027-01		{"why":"no_longer_owed"}
194	BankFileBooked	bankfile:TESTSQ2H7G-FD163-31SW3T		{}
195	BankImportMatched	bankimport:6256b62888e06973f438		{"counts":{"paid":1,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
196	CoolingOffEnded	policy:S-2		{}
197	CollectionRunScheduled	run:2027-03	runs	{"startsAt":"2027-03-01T05:00:00Z","dueAt":"2027-03-01T05:00:00Z"}
198	CollectionRunStarted	run:2027-02	runs	{"at":"2027-02-01T07:00:00Z","dueAt":"2027-02-01T05:00:00Z","broughtForward":false}
199	PremiumFellDue	collection:2027-02:P-1001		{"amountCents":8500,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
200	PremiumFellDue	collection:2027-02:P-1002		{"amountCents":4250,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
201	PremiumFellDue	collection:2027-02:P-1003		{"amountCents":1990,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
202	PremiumFellDue	collection:2027-02:P-1004		{"amountCents":12000,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
203	PremiumFellDue	collection:2027-02:P-1005		{"amountCents":6425,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
204	PremiumFellDue	collection:2027-02:P-1006		{"amountCents":1200,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
205	PremiumFellDue	collection:2027-02:P-1008		{"amountCents":3310,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
206	PremiumFellDue	collection:2027-02:P-1009		{"amountCents":5775,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
207	PremiumFellDue	collection:2027-02:P-1011		{"amountCents":2730,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
208	PremiumFellDue	collection:2027-02:P-1012		{"amountCents":31000,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-02T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"}}
209	PremiumFellDue	collection:2027-02:S-2		{"amountCents":5550,"currency":"EUR","dueAt":"2027-02-01T05:00:00Z","lateAt":"2027-02-05T05:00:00Z","cover":{"from":"2027-02-01","to":"2027-02-28"},"rail":"sepa"}
210	CollectionRunProgressed	run:2027-02		{"through":"S-2","part":{"billed":{"count":11,"totals":[{"cents":82730,"currency":"EUR"}]},"excluded":{"not_due":2,"cancelled":1}}}
211	CollectionRunBilled	run:2027-02		{}
212	PremiumCollectionRequested	collection:2027-02:P-1001		{"attempt":1,"rail":"rehearsal","account":11,"amountCents":8500,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
213	PremiumCollectionRequested	collection:2027-02:P-1002		{"attempt":1,"rail":"rehearsal","account":12,"amountCents":4250,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
214	PremiumCollectionRequested	collection:2027-02:P-1003		{"attempt":1,"rail":"rehearsal","account":13,"amountCents":1990,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
215	PremiumCollectionRequested	collection:2027-02:P-1004		{"attempt":1,"rail":"rehearsal","account":14,"amountCents":12000,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
216	PremiumCollectionRequested	collection:2027-02:P-1005		{"attempt":1,"rail":"rehearsal","account":15,"amountCents":6425,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
217	PremiumCollectionRequested	collection:2027-02:P-1006		{"attempt":1,"rail":"rehearsal","account":16,"amountCents":1200,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
218	PremiumCollectionRequested	collection:2027-02:P-1008		{"attempt":1,"rail":"rehearsal","account":18,"amountCents":3310,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
219	PremiumCollectionRequested	collection:2027-02:P-1009		{"attempt":1,"rail":"rehearsal","account":19,"amountCents":5775,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
220	PremiumCollectionRequested	collection:2027-02:P-1011		{"attempt":1,"rail":"rehearsal","account":21,"amountCents":2730,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
221	PremiumCollectionRequested	collection:2027-02:P-1012		{"attempt":1,"rail":"rehearsal","account":22,"amountCents":31000,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
222	PremiumCollectionAttemptFailed	collection:2027-02:P-1001		{"attempt":1,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":"2027-02-04T07:00:00Z"}
223	NoticeFellDue	notice:failed-payment-collection-P-1001-2027-02	of:P-1001notices:2027-01notices:2027-02	{"policy":"P-1001","topic":"failed-payment","about":"collection:2027-02:P-1001","dueAt":"2027-02-01T07:00:00Z","lateAt":"2027-02-02T07:00:00Z"}
224	NoticeFellDue	notice:lapse-warning-collection-P-1001-2027-02	of:P-1001notices:2027-02	{"policy":"P-1001","topic":"lapse-warning","about":"collection:2027-02:P-1001","dueAt":"2027-02-15T05:00:00Z","lateAt":"2027-02-16T05:00:00Z"}
225	PremiumCollectionAttemptFailed	collection:2027-02:P-1002		{"attempt":1,"reason":{"code":"account_closed"},"unknown":false,"retryAt":null}
226	PremiumCollectionEscalated	collection:2027-02:P-1002		{"attempts":1,"reason":{"code":"account_closed"}}
227	NoticeFellDue	notice:failed-payment-collection-P-1002-2027-02	of:P-1002notices:2027-01notices:2027-02	{"policy":"P-1002","topic":"failed-payment","about":"collection:2027-02:P-1002","dueAt":"2027-02-01T07:00:00Z","lateAt":"2027-02-02T07:00:00Z"}
228	NoticeFellDue	notice:lapse-warning-collection-P-1002-2027-02	of:P-1002notices:2027-02	{"policy":"P-1002","topic":"lapse-warning","about":"collection:2027-02:P-1002","dueAt":"2027-02-15T05:00:00Z","lateAt":"2027-02-16T05:00:00Z"}
229	PremiumCollected	collection:2027-02:P-1003		{"attempt":1,"amountCents":1990,"at":"2027-02-01T07:00:00Z"}
230	PremiumCollectionAttemptFailed	collection:2027-02:P-1004		{"attempt":1,"reason":{"code":"technical_error"},"unknown":false,"retryAt":"2027-02-01T08:00:00Z"}
231	PremiumCollectionAttemptFailed	collection:2027-02:P-1005		{"attempt":1,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":"2027-02-04T07:00:00Z"}
232	NoticeFellDue	notice:failed-payment-collection-P-1005-2027-02	of:P-1005notices:2027-01notices:2027-02	{"policy":"P-1005","topic":"failed-payment","about":"collection:2027-02:P-1005","dueAt":"2027-02-01T07:00:00Z","lateAt":"2027-02-02T07:00:00Z"}
233	NoticeFellDue	notice:lapse-warning-collection-P-1005-2027-02	of:P-1005notices:2027-02	{"policy":"P-1005","topic":"lapse-warning","about":"collection:2027-02:P-1005","dueAt":"2027-02-15T05:00:00Z","lateAt":"2027-02-16T05:00:00Z"}
234	PremiumCollectionSubmitted	collection:2027-02:P-1006		{"attempt":1,"askAt":"2027-02-01T08:00:00Z"}
235	PremiumCollected	collection:2027-02:P-1008		{"attempt":1,"amountCents":3310,"at":"2027-02-01T07:00:00Z"}
236	PremiumCollected	collection:2027-02:P-1009		{"attempt":1,"amountCents":5775,"at":"2027-02-01T07:00:00Z"}
237	PremiumCollectionAttemptFailed	collection:2027-02:P-1011		{"attempt":1,"reason":{"code":"technical_error"},"unknown":false,"retryAt":"2027-02-01T08:00:00Z"}
238	PremiumCollectionSubmitted	collection:2027-02:P-1012		{"attempt":1,"askAt":"2027-02-01T08:00:00Z"}
243	NoticeSent	notice:failed-payment-collection-P-1001-2027-02		{"deadline":null}
244	NoticeSent	notice:failed-payment-collection-P-1002-2027-02		{"deadline":null}
245	NoticeSent	notice:failed-payment-collection-P-1005-2027-02		{"deadline":null}
249	BankFileStaged	bankfile:TESTSQ2H7G-FD239-PEARJ6		{"token":"543f07d811e6a89f"}
239	PremiumCollectionRequested	collection:2027-02:S-2		{"attempt":1,"rail":"sepa","account":25,"amountCents":5550,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
248	PremiumCollectionSubmitted	collection:2027-02:S-2		{"attempt":1,"askAt":"2027-02-11T07:00:00Z"}
252	BankFileTaken	bankfile:TESTSQ2H7G-FD239-PEARJ6		{}
240	NoticeRequested	notice:failed-payment-collection-P-1001-2027-02		{"attempt":1,"givenUpAt":"2027-02-01T08:00:00Z"}
241	NoticeRequested	notice:failed-payment-collection-P-1002-2027-02		{"attempt":1,"givenUpAt":"2027-02-01T08:00:00Z"}
242	NoticeRequested	notice:failed-payment-collection-P-1005-2027-02		{"attempt":1,"givenUpAt":"2027-02-01T08:00:00Z"}
246	BankFileWritten	bankfile:TESTSQ2H7G-FD239-PEARJ6	bank:files	{"contents":{"payouts":false,"total":{"cents":5550,"currency":"EUR"},"settlesOn":"2027-02-03","leavesAt":"2027-02-01T07:00:00Z","handInBy":"2027-02-01T09:00:00Z","staleAt":"2027-02-11T07:00:00Z","requests":[[239,239]]}}
247	PremiumCollectionPrepared	collection:2027-02:S-2		{"attempt":1,"reference":"TESTSQ2H7G-D239-PEARJ6","indexed":false}
250	BankFilePutInOutbox	bankfile:TESTSQ2H7G-FD239-PEARJ6		{}
251	BankImportPartStored	bankpart:cabb3ab67673f55c7511-0		{}
253	BankImportReceived	bankimport:cabb3ab67673f55c7511	bank:imports	{"at":"2027-02-01T07:00:00Z","messageTypes":["pain.002.001.10"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
254	BankFileAccepted	bankfile:TESTSQ2H7G-FD239-PEARJ6		{}
255	BankImportMatched	bankimport:cabb3ab67673f55c7511		{"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":1,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
256	BankImportPartStored	bankpart:87f42dc2493df6ff6bb2-0		{}
257	BankImportReceived	bankimport:87f42dc2493df6ff6bb2	bank:imports	{"at":"2027-02-10T12:00:00Z","messageTypes":["camt.054.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
258	BankImportPartStored	bankpart:9277f0f1a2c8e8dfca76-0		{}
259	BankImportReceived	bankimport:9277f0f1a2c8e8dfca76	bank:imports	{"at":"2027-02-10T12:00:00Z","messageTypes":["camt.053.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
260	PremiumReturned	collection:2027-02:S-2	returned:2027-02	{"attempt":1,"reason":{"code":"insufficient_funds","railCode":"AM04"},"fee":{"cents":300,"currency":"EUR"},"retryAt":"2027-02-15T12:00:00Z"}
261	NoticeFellDue	notice:failed-payment-collection-S-2-2027-02	of:S-2notices:2027-02	{"policy":"S-2","topic":"failed-payment","about":"collection:2027-02:S-2","dueAt":"2027-02-10T12:00:00Z","lateAt":"2027-02-11T12:00:00Z"}
262	NoticeFellDue	notice:lapse-warning-collection-S-2-2027-02	of:S-2notices:2027-02	{"policy":"S-2","topic":"lapse-warning","about":"collection:2027-02:S-2","dueAt":"2027-02-15T05:00:00Z","lateAt":"2027-02-16T05:00:00Z"}
263	BankImportMatched	bankimport:87f42dc2493df6ff6bb2		{"counts":{"paid":0,"rejected":0,"returned":1,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
264	BankFileSumReported	bankfile:TESTSQ2H7G-FD239-PEARJ6		{"sum":{"cents":5550,"feeCents":0,"count":1,"bookedOn":"2027-02-03","occurrence":1,"source":null}}
265	BankFileBooked	bankfile:TESTSQ2H7G-FD239-PEARJ6		{}
266	BankImportMatched	bankimport:9277f0f1a2c8e8dfca76		{"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":1,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
267	LapseDeadlinePassed	notice:lapse-warning-collection-P-1004-2027-01		{"lateAt":"2027-02-17T12:00:00Z"}
268	LapseDeadlinePassed	notice:lapse-warning-collection-P-1008-2027-01		{"lateAt":"2027-02-17T12:00:00Z"}
269	LapseDeadlinePassed	notice:lapse-warning-collection-P-1009-2027-01		{"lateAt":"2027-02-17T12:00:00Z"}
270	PremiumCollected	collection:2027-02:P-1006		{"attempt":1,"amountCents":1200,"at":"2027-02-10T12:00:00Z"}
271	PremiumCollected	collection:2027-02:P-1012		{"attempt":1,"amountCents":31000,"at":"2027-02-10T12:00:00Z"}
272	PremiumCollectionRequested	collection:2027-02:P-1004		{"attempt":2,"rail":"rehearsal","account":14,"amountCents":12000,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
273	PremiumCollectionRequested	collection:2027-02:P-1011		{"attempt":2,"rail":"rehearsal","account":21,"amountCents":2730,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
274	PremiumCollectionRequested	collection:2027-02:P-1001		{"attempt":2,"rail":"rehearsal","account":11,"amountCents":8500,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
275	PremiumCollectionRequested	collection:2027-02:P-1005		{"attempt":2,"rail":"rehearsal","account":15,"amountCents":6425,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
276	NoticeEscalated	notice:failed-payment-collection-S-2-2027-02		{"reason":{"code":"no_email"}}
277	PremiumCollected	collection:2027-02:P-1004		{"attempt":2,"amountCents":12000,"at":"2027-02-10T12:00:00Z"}
278	PremiumCollectionAttemptFailed	collection:2027-02:P-1011		{"attempt":2,"reason":{"code":"technical_error"},"unknown":false,"retryAt":"2027-02-10T16:00:00Z"}
279	PremiumCollected	collection:2027-02:P-1001		{"attempt":2,"amountCents":8500,"at":"2027-02-10T12:00:00Z"}
280	NoticeWithdrawn	notice:lapse-warning-collection-P-1001-2027-02		{"why":"no_longer_owed"}
281	PremiumCollected	collection:2027-02:P-1005		{"attempt":2,"amountCents":6425,"at":"2027-02-10T12:00:00Z"}
282	NoticeWithdrawn	notice:lapse-warning-collection-P-1005-2027-02		{"why":"no_longer_owed"}
\.


--
-- Data for Name: members; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.members (login, roles) FROM stdin;
\.


--
-- Data for Name: pulses; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pulses (name, at, detail) FROM stdin;
rail/sepa	1802260800	
rail-outage/rehearsal/premiums	1802260800	
rail-worked/rehearsal	1802260800	
automation/runs	1802260800	
automation/cooling-off	1802260800	
automation/refunds	1802260800	
automation/notices	1802260800	
automation/inbox	1802260800	
automation/premiums	1802260800	
automation/payouts	1802260800	
rail-outage/sepa/premiums	1801465200	
rail-worked/sepa	1801465200	
rail-outage/rehearsal/payouts	1800446400	
rail/rehearsal	1802260800	
\.


--
-- Data for Name: record_terms; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.record_terms (term, "position", part) FROM stdin;
ada example	11	0
bakery ltd example	22	0
beispiel edda	15	0
ben sample	12	0
cleo specimen	13	0
dario esempio	14	0
de07000000000000001007	17	0
de18000000000000001003	13	0
de23000000000000001010	20	0
de34000000000000001006	16	0
de45000000000000001002	12	0
de50000000000000001009	19	0
de61000000000000001005	15	0
de66000000000000001012	22	0
de72000000000000001001	11	0
de77000000000000001008	18	0
de88000000000000001004	14	0
de93000000000000001011	21	0
edda beispiel	15	0
ejemplo hugo	18	0
esempio dario	14	0
example ada	11	0
example bakery ltd	22	0
exemple gael	17	0
exemplo ines	19	0
femke voorbeeld	16	0
gael exemple	17	0
hugo ejemplo	18	0
ines exemplo	19	0
jorg muster	20	0
kit placeholder	21	0
ltd example bakery	22	0
muster jorg	20	0
placeholder kit	21	0
sample ben	12	0
specimen cleo	13	0
voorbeeld femke	16	0
de89370400440532013000	24	0
de89370400440532013000	25	0
example zoe	24	0
sample yann	25	0
yann sample	25	0
zoe example	24	0
ada example	154	0
dario esempio	155	0
de23000000000000001010	156	0
de72000000000000001001	154	0
de88000000000000001004	155	0
esempio dario	155	0
example ada	154	0
jorg muster	156	0
muster jorg	156	0
\.


--
-- Data for Name: records; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.records ("position", body) FROM stdin;
11	{"person":{"holder":"Ada Example","iban":"DE72000000000000001001","email":"ada@example.com","mandateId":"M-1001","mandateSignedOn":"2025-01-01"}}
12	{"person":{"holder":"Ben Sample","iban":"DE45000000000000001002","email":"ben@example.com","mandateId":"M-1002","mandateSignedOn":"2025-02-01"}}
13	{"person":{"holder":"Cleo Specimen","iban":"DE18000000000000001003","email":"cleo@example.com","mandateId":"M-1003","mandateSignedOn":"2025-03-01"}}
14	{"person":{"holder":"Dario Esempio","iban":"DE88000000000000001004","email":"dario@example.com","mandateId":"M-1004","mandateSignedOn":"2025-04-01"}}
15	{"person":{"holder":"Edda Beispiel","iban":"DE61000000000000001005","email":"edda@example.com","mandateId":"M-1005","mandateSignedOn":"2025-05-01"}}
16	{"person":{"holder":"Femke Voorbeeld","iban":"DE34000000000000001006","email":"femke@example.com","mandateId":"M-1006","mandateSignedOn":"2025-06-01"}}
17	{"person":{"holder":"Gaël Exemple","iban":"DE07000000000000001007","email":"gael@example.com","mandateId":"M-1007","mandateSignedOn":"2025-01-01"}}
18	{"person":{"holder":"Hugo Ejemplo","iban":"DE77000000000000001008","email":"hugo@example.com","mandateId":"M-1008","mandateSignedOn":"2025-08-01"}}
19	{"person":{"holder":"Ines Exemplo","iban":"DE50000000000000001009","email":"ines@example.com","mandateId":"M-1009","mandateSignedOn":"2025-09-01"}}
20	{"person":{"holder":"Jörg Muster","iban":"DE23000000000000001010","email":"joerg@example.com","mandateId":"M-1010","mandateSignedOn":"2025-01-01"}}
21	{"person":{"holder":"Kit Placeholder","iban":"DE93000000000000001011","email":"kit@example.com","mandateId":"M-1011","mandateSignedOn":"2025-11-01"}}
22	{"person":{"holder":"Example Bakery Ltd","iban":"DE66000000000000001012","email":"bakery@example.com","mandateId":"M-1012","mandateSignedOn":"2025-12-01"}}
24	{"person":{"holder":"Zoë Example","iban":"DE89370400440532013000","email":"zoe@example.com","mandateId":"M-1","mandateSignedOn":"2026-12-01"}}
25	{"person":{"holder":"Yann Sample","iban":"DE89370400440532013000","mandateId":"M-2","mandateSignedOn":"2026-12-01"}}
101	{"raw":"1 collection:2027-01:P-1011"}
105	{"raw":"<?xml version=\\"1.0\\" encoding=\\"UTF-8\\"?>\\n<!-- REHEARSAL FILE: never send it to a bank -->\\n<Document xmlns=\\"urn:iso:std:iso:20022:tech:xsd:pain.008.001.08\\">\\n<CstmrDrctDbtInitn>\\n<GrpHdr><MsgId>TESTSQ2H7G-FD102-JCKESY</MsgId><CreDtTm>2027-01-01T07:00:00Z</CreDtTm><NbOfTxs>2</NbOfTxs><CtrlSum>95.50</CtrlSum><InitgPty><Nm>REHEARSAL Example Insurance</Nm></InitgPty></GrpHdr>\\n<PmtInf><PmtInfId>TESTSQ2H7G-BD102-JCKESY</PmtInfId><PmtMtd>DD</PmtMtd><BtchBookg>true</BtchBookg><NbOfTxs>2</NbOfTxs><CtrlSum>95.50</CtrlSum><PmtTpInf><SvcLvl><Cd>SEPA</Cd></SvcLvl><LclInstrm><Cd>CORE</Cd></LclInstrm><SeqTp>RCUR</SeqTp></PmtTpInf><ReqdColltnDt>2027-01-06</ReqdColltnDt><Cdtr><Nm>Example Insurance</Nm></Cdtr><CdtrAcct><Id><IBAN>DE02120300000000202051</IBAN></Id></CdtrAcct><CdtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></CdtrAgt><ChrgBr>SLEV</ChrgBr><CdtrSchmeId><Id><PrvtId><Othr><Id>DE98ZZZ09999999999</Id><SchmeNm><Prtry>SEPA</Prtry></SchmeNm></Othr></PrvtId></Id></CdtrSchmeId>\\n<DrctDbtTxInf><PmtId><EndToEndId>TESTSQ2H7G-D102-JCKESY</EndToEndId></PmtId><InstdAmt Ccy=\\"EUR\\">40.00</InstdAmt><DrctDbtTx><MndtRltdInf><MndtId>M-1</MndtId><DtOfSgntr>2026-12-01</DtOfSgntr></MndtRltdInf></DrctDbtTx><DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt><Dbtr><Nm>Zoe Example</Nm></Dbtr><DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct><RmtInf><Ustrd>REHEARSAL Premium 2027-01 policy S-1</Ustrd></RmtInf></DrctDbtTxInf>\\n<DrctDbtTxInf><PmtId><EndToEndId>TESTSQ2H7G-D103-2TEGD2</EndToEndId></PmtId><InstdAmt Ccy=\\"EUR\\">55.50</InstdAmt><DrctDbtTx><MndtRltdInf><MndtId>M-2</MndtId><DtOfSgntr>2026-12-01</DtOfSgntr></MndtRltdInf></DrctDbtTx><DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt><Dbtr><Nm>Yann Sample</Nm></Dbtr><DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct><RmtInf><Ustrd>REHEARSAL Premium 2027-01 policy S-2</Ustrd></RmtInf></DrctDbtTxInf></PmtInf></CstmrDrctDbtInitn>\\n</Document>\\n"}
112	{"raw":"[{\\"Payment\\":[{\\"payout\\":false,\\"request\\":102,\\"check\\":617200446},{\\"Rejected\\":{\\"code\\":\\"MD01\\"}}]},{\\"File\\":[{\\"payout\\":false,\\"request\\":102,\\"check\\":617200446},\\"Accepted\\"]}]"}
114	{"raw":"REHEARSAL-1AB55A0B-pain002.xml"}
127	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":102,\\"check\\":617200446},{\\"Booked\\":{\\"cents\\":5550,\\"feeCents\\":0,\\"count\\":1,\\"bookedOn\\":\\"2027-01-06\\",\\"occurrence\\":1,\\"source\\":null}}]}]"}
128	{"raw":"REHEARSAL-1CDAAA2A-camt053.xml"}
144	{"raw":"[{\\"Payment\\":[{\\"payout\\":false,\\"request\\":103,\\"check\\":94847394},{\\"Returned\\":{\\"cents\\":5850,\\"fee\\":300,\\"code\\":\\"AM04\\"}}]}]"}
145	{"raw":"REHEARSAL-3723653C-camt054.xml"}
151	{"note":"Notice by email"}
154	{"person":{"holder":"Ada Example","iban":"DE72000000000000001001"}}
155	{"person":{"holder":"Dario Esempio","iban":"DE88000000000000001004"}}
156	{"person":{"holder":"Jörg Muster","iban":"DE23000000000000001010"}}
170	{"raw":"<?xml version=\\"1.0\\" encoding=\\"UTF-8\\"?>\\n<!-- REHEARSAL FILE: never send it to a bank -->\\n<Document xmlns=\\"urn:iso:std:iso:20022:tech:xsd:pain.008.001.08\\">\\n<CstmrDrctDbtInitn>\\n<GrpHdr><MsgId>TESTSQ2H7G-FD163-31SW3T</MsgId><CreDtTm>2027-01-20T12:00:00Z</CreDtTm><NbOfTxs>1</NbOfTxs><CtrlSum>55.50</CtrlSum><InitgPty><Nm>REHEARSAL Example Insurance</Nm></InitgPty></GrpHdr>\\n<PmtInf><PmtInfId>TESTSQ2H7G-BD163-31SW3T</PmtInfId><PmtMtd>DD</PmtMtd><BtchBookg>true</BtchBookg><NbOfTxs>1</NbOfTxs><CtrlSum>55.50</CtrlSum><PmtTpInf><SvcLvl><Cd>SEPA</Cd></SvcLvl><LclInstrm><Cd>CORE</Cd></LclInstrm><SeqTp>RCUR</SeqTp></PmtTpInf><ReqdColltnDt>2027-01-25</ReqdColltnDt><Cdtr><Nm>Example Insurance</Nm></Cdtr><CdtrAcct><Id><IBAN>DE02120300000000202051</IBAN></Id></CdtrAcct><CdtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></CdtrAgt><ChrgBr>SLEV</ChrgBr><CdtrSchmeId><Id><PrvtId><Othr><Id>DE98ZZZ09999999999</Id><SchmeNm><Prtry>SEPA</Prtry></SchmeNm></Othr></PrvtId></Id></CdtrSchmeId>\\n<DrctDbtTxInf><PmtId><EndToEndId>TESTSQ2H7G-D163-31SW3T</EndToEndId></PmtId><InstdAmt Ccy=\\"EUR\\">55.50</InstdAmt><DrctDbtTx><MndtRltdInf><MndtId>M-2</MndtId><DtOfSgntr>2026-12-01</DtOfSgntr></MndtRltdInf></DrctDbtTx><DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt><Dbtr><Nm>Yann Sample</Nm></Dbtr><DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct><RmtInf><Ustrd>REHEARSAL Premium 2027-01 policy S-2</Ustrd></RmtInf></DrctDbtTxInf></PmtInf></CstmrDrctDbtInitn>\\n</Document>\\n"}
184	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":163,\\"check\\":102559866},\\"Accepted\\"]}]"}
185	{"raw":"REHEARSAL-3BA034E9-pain002.xml"}
188	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":163,\\"check\\":102559866},{\\"Booked\\":{\\"cents\\":5550,\\"feeCents\\":0,\\"count\\":1,\\"bookedOn\\":\\"2027-01-25\\",\\"occurrence\\":1,\\"source\\":null}}]}]"}
189	{"raw":"REHEARSAL-1730DA40-camt053.xml"}
246	{"raw":"<?xml version=\\"1.0\\" encoding=\\"UTF-8\\"?>\\n<!-- REHEARSAL FILE: never send it to a bank -->\\n<Document xmlns=\\"urn:iso:std:iso:20022:tech:xsd:pain.008.001.08\\">\\n<CstmrDrctDbtInitn>\\n<GrpHdr><MsgId>TESTSQ2H7G-FD239-PEARJ6</MsgId><CreDtTm>2027-02-01T07:00:00Z</CreDtTm><NbOfTxs>1</NbOfTxs><CtrlSum>55.50</CtrlSum><InitgPty><Nm>REHEARSAL Example Insurance</Nm></InitgPty></GrpHdr>\\n<PmtInf><PmtInfId>TESTSQ2H7G-BD239-PEARJ6</PmtInfId><PmtMtd>DD</PmtMtd><BtchBookg>true</BtchBookg><NbOfTxs>1</NbOfTxs><CtrlSum>55.50</CtrlSum><PmtTpInf><SvcLvl><Cd>SEPA</Cd></SvcLvl><LclInstrm><Cd>CORE</Cd></LclInstrm><SeqTp>RCUR</SeqTp></PmtTpInf><ReqdColltnDt>2027-02-03</ReqdColltnDt><Cdtr><Nm>Example Insurance</Nm></Cdtr><CdtrAcct><Id><IBAN>DE02120300000000202051</IBAN></Id></CdtrAcct><CdtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></CdtrAgt><ChrgBr>SLEV</ChrgBr><CdtrSchmeId><Id><PrvtId><Othr><Id>DE98ZZZ09999999999</Id><SchmeNm><Prtry>SEPA</Prtry></SchmeNm></Othr></PrvtId></Id></CdtrSchmeId>\\n<DrctDbtTxInf><PmtId><EndToEndId>TESTSQ2H7G-D239-PEARJ6</EndToEndId></PmtId><InstdAmt Ccy=\\"EUR\\">55.50</InstdAmt><DrctDbtTx><MndtRltdInf><MndtId>M-2</MndtId><DtOfSgntr>2026-12-01</DtOfSgntr></MndtRltdInf></DrctDbtTx><DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt><Dbtr><Nm>Yann Sample</Nm></Dbtr><DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct><RmtInf><Ustrd>REHEARSAL Premium 2027-02 policy S-2</Ustrd></RmtInf></DrctDbtTxInf></PmtInf></CstmrDrctDbtInitn>\\n</Document>\\n"}
251	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":239,\\"check\\":753230406},\\"Accepted\\"]}]"}
253	{"raw":"REHEARSAL-114F9FAB-pain002.xml"}
256	{"raw":"[{\\"Payment\\":[{\\"payout\\":false,\\"request\\":239,\\"check\\":753230406},{\\"Returned\\":{\\"cents\\":5850,\\"fee\\":300,\\"code\\":\\"AM04\\"}}]}]"}
257	{"raw":"REHEARSAL-32FE7DD1-camt054.xml"}
258	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":239,\\"check\\":753230406},{\\"Booked\\":{\\"cents\\":5550,\\"feeCents\\":0,\\"count\\":1,\\"bookedOn\\":\\"2027-02-03\\",\\"occurrence\\":1,\\"source\\":null}}]}]"}
259	{"raw":"REHEARSAL-3F0C93BC-camt053.xml"}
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
notice:lapse-warning-collection-P-1002-2027-02	1408526814724525625	0	notices	1802667600
collection:2027-02:P-1002	-8080878620938722647	-4250	\N	\N
notice:lapse-warning-collection-S-2-2027-02	1408526814724525625	0	notices	1802667600
collection:2027-02:S-2	5946817802141199181	-5550	premiums/sepa	1802692800
notice:lapse-warning-collection-P-1004-2027-01	-5559467171870889445	0	\N	\N
notice:lapse-warning-collection-P-1008-2027-01	-5559467171870889445	0	\N	\N
notice:lapse-warning-collection-P-1009-2027-01	-5559467171870889445	0	\N	\N
notice:failed-payment-collection-S-2-2027-02	-6717353558793480067	0	\N	\N
collection:2027-02:P-1011	-2211347154279316358	-2730	premiums	1802275200
\.


--
-- Data for Name: todo_totals; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.todo_totals (shelf, label, count, amount_cents) FROM stdin;
5146081126468089757	{"list":"runs","lane":"closed","state":"done","currency":"EUR","period":"2027-01","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
-2799715044858266957	{"list":"notices","lane":"attention","state":"needs_attention","currency":"EUR","period":null,"rail":null,"lateAt":"2027-01-02T07:00:00Z","reason":"no_email","assignee":null,"snoozedUntil":null}	1	0
6007156004222571236	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-01","rail":null,"lateAt":"2027-01-02T05:00:00Z","reason":"invalid_iban","assignee":null,"snoozedUntil":null}	1	3310
2314696534829148125	{"list":"inbox","lane":"closed","state":"done","currency":"EUR","period":null,"rail":"rehearsal","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
-4598135807314639389	{"list":"cooling_off","lane":"closed","state":"done","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	13	0
3899972672956937555	{"list":"premiums","lane":"closed","state":"paid","currency":"EUR","period":"2027-01","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	9	127135
-152779583806164545	{"list":"notices","lane":"closed","state":"done","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	11	0
-6233911243487219837	{"list":"bank_files","lane":"closed","state":"done","currency":"EUR","period":null,"rail":"sepa","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	3	20650
-3163215488516332383	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-01","rail":null,"lateAt":"2027-01-02T05:00:00Z","reason":"account_blocked","assignee":null,"snoozedUntil":null}	1	12000
-7483071252461403214	{"list":"premiums","lane":"closed","state":"withdrawn","currency":"EUR","period":"2027-01","rail":"sepa","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	4000
8499813715538873728	{"list":"refunds","lane":"closed","state":"done","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
2418576281698295972	{"list":"inbox","lane":"closed","state":"done","currency":"EUR","period":null,"rail":"sepa","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	8	0
5474871702302027306	{"list":"notices","lane":"closed","state":"withdrawn","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	7	0
3584642298816829448	{"list":"payouts","lane":"closed","state":"paid","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	3	239180
4724634261650804452	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-01","rail":null,"lateAt":"2027-01-02T05:00:00Z","reason":"insufficient_funds","assignee":null,"snoozedUntil":null}	1	5775
6650870701857283976	{"list":"premiums","lane":"closed","state":"paid","currency":"EUR","period":"2027-01","rail":"sepa","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	5550
5530310777145860468	{"list":"runs","lane":"open","state":"open","currency":"EUR","period":"2027-03","rail":null,"lateAt":"2027-03-01T05:00:00Z","reason":null,"assignee":null,"snoozedUntil":null}	1	0
-8013432872197020993	{"list":"runs","lane":"closed","state":"done","currency":"EUR","period":"2027-02","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
-8080878620938722647	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-02","rail":null,"lateAt":"2027-02-02T05:00:00Z","reason":"account_closed","assignee":null,"snoozedUntil":null}	1	4250
1408526814724525625	{"list":"notices","lane":"open","state":"open","currency":"EUR","period":null,"rail":null,"lateAt":"2027-02-16T05:00:00Z","reason":null,"assignee":null,"snoozedUntil":null}	2	0
-4816692449104908959	{"list":"premiums","lane":"closed","state":"paid","currency":"EUR","period":"2027-02","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	8	70200
5946817802141199181	{"list":"premiums","lane":"open","state":"retrying","currency":"EUR","period":"2027-02","rail":"sepa","lateAt":"2027-02-05T05:00:00Z","reason":"insufficient_funds","assignee":null,"snoozedUntil":null}	1	5550
-5559467171870889445	{"list":"notices","lane":"attention","state":"needs_attention","currency":"EUR","period":null,"rail":null,"lateAt":"2027-02-17T12:00:00Z","reason":"lapse_deadline_passed","assignee":null,"snoozedUntil":null}	3	0
-6717353558793480067	{"list":"notices","lane":"attention","state":"needs_attention","currency":"EUR","period":null,"rail":null,"lateAt":"2027-02-11T12:00:00Z","reason":"no_email","assignee":null,"snoozedUntil":null}	1	0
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
-- Name: members members_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (login);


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
-- Name: events_by_subject; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX events_by_subject ON public.events USING btree (subject);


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
-- Name: commits commits_filled; Type: TRIGGER; Schema: public; Owner: -
--

CREATE CONSTRAINT TRIGGER commits_filled AFTER INSERT ON public.commits DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION public.require_events();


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
-- Name: records records_stay; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER records_stay BEFORE UPDATE ON public.records FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change('a record is never edited');


--
-- Name: records erased; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY erased ON public.records FOR DELETE USING (true);


--
-- Name: record_terms; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.record_terms ENABLE ROW LEVEL SECURITY;

--
-- Name: records; Type: ROW SECURITY; Schema: public; Owner: -
--

ALTER TABLE public.records ENABLE ROW LEVEL SECURITY;

--
-- Name: records redacted; Type: POLICY; Schema: public; Owner: -
--

CREATE POLICY redacted ON public.records FOR INSERT WITH CHECK ((( SELECT ('admin'::text = ANY (public.roles_held()))) AND (body ~~ '{"raw":%'::text) AND (NOT ((body)::jsonb ? 'person'::text))));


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
-- Name: FUNCTION require_events(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public.require_events() FROM PUBLIC;


--
-- Name: FUNCTION set_roles(member text, held text[]); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public.set_roles(member text, held text[]) FROM PUBLIC;


--
-- PostgreSQL database dump complete
--


