--
-- PostgreSQL database dump
--

\restrict ifcuT4JbdHxNWBm3NMeFz9d3a8JXhrj3t67bLpUmHYycZd7sdgY2esn13Ss5ecQ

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
1	store	2027-01-02 05:12:17.276353+00	t	\\x43f188afa9886b8b0f0534c13b7b8b6df2607c10925c838306676fe71cfc9bde18d5cca8c538878cc48f5c2838d99e0f	20270263
2	team	2027-01-02 05:12:17.297782+00	t	\\x250d74eeff7f3a69bf417cd01395a215561098cfb438182779e8d998f3275051a735f86da3ecfff307fb42f1dfda9d12	11785929
\.


--
-- Data for Name: commits; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.commits (last_position, first_position, at, actor, automation, digest) FROM stdin;
1	1	1797768000	postgres	\N	0414f00de7b788aba7e07ccb59de2b9c66e8bacb39ce963ffa2ea12e018ff249
2	2	1797768000	postgres	\N	3c8a5dd1cb947d7e042cd31c3861ed35502497275addf786aec8f059a40b6114
3	3	1797768000	postgres	\N	3ed98a79dc0c31ffb8e69ee559eeafa0b341397877bda617cf17ae9963b39f49
4	4	1797768000	postgres	\N	531bd67887373573fc54cd041a3166cfbc7402155d308044229c74704cff740d
5	5	1797768000	postgres	\N	22dc7734ca1e08b0a2b441ce6aecb4132dbe12b15871541219de8dfa6d2f17ab
6	6	1797768000	postgres	\N	31116d83904da935d3b1c7ed0642fcfa163609213c5e74a26607b051b8222a47
7	7	1797768000	postgres	\N	b4ce752d4bf5549545a11c44feef2fd1e29e2495e047b8d6a6dfb60814494718
8	8	1797768000	postgres	\N	27cca438a9f0fe35aebfe234fd17b74e83c5c9637fdca040c06607160a08ce10
9	9	1797768000	postgres	\N	b48283e939790d44ef15d1949f5a39d2871152b1242c07084fb79360c6c8f096
10	10	1797768000	postgres	\N	8da576d87f552b18ce4a4a0e10565d48525eb15820bace53fec77653aca7dd12
22	11	1797768000	postgres	\N	dd9604cd019503178471439f26c641129d68a2d9e274a18cd087fdcf73392a22
23	23	1797768000	postgres	\N	fa9cb0684bae4ab23fd3bacbe5a01d82ca6c55ff56edad15e4e771555e392bdf
25	24	1797768000	postgres	\N	608fc1927b34ae3e979d8645b1d638d38ad30c2e51a7923b51c06a9038e885ec
26	26	1797768000	postgres	\N	e0c4a7330330a044b60a1d96eca04bd5ca736e7fae32b2a488aba6d3b0742f71
29	27	1797768000	postgres	\N	a0b47222c2778485b3dddc0a7128ed9be036959fa6024d80fdbd11803a8769ef
30	30	1798786800	postgres	runs	9072586f8b82ec9beb8b3a03fa11fb21b469bc019dc9ed774af9f6937399dac7
33	31	1798786800	postgres	notices	aba8a4da538ebfad186e427d93e23f565bb12924103af204f418e9dfd53e7de2
34	34	1798786800	postgres	runs	a27f7ad1d2d38864faefd365726024c27e7fab0180b4bdf77f41059f57bf924e
35	35	1798786800	postgres	notices	7f2bcb2d87b882da86ada2ebb633fca88345785194d40bd600aa39ecbf947592
49	36	1798786800	postgres	runs	178d71c6fffa123c73675218d16de886795c7eda1f66d272e6d1e33377c746aa
50	50	1798786800	postgres	runs	8ef5b6c25ea5d1eb79f8765602b8749dba48eee22b73df4397cf460ba9e3043c
51	51	1798786800	postgres	runs	9896c06cd3a5cd3dff4e70c02c4b3686f2ebce6c5aad222279a3e25db0869a3b
63	52	1798786800	postgres	premiums	e9c287cc78af7c0c98f811a9eb994439ffdf7995fae025b560b7a1b9cce882f8
65	64	1798786800	postgres	notices	c228bdb11ea6518d6a99ac202cb041f1942295c66ec7c0d020e0c93e18ad6581
66	66	1798786800	postgres	notices	7e615961d0dba9a82f80744f4f12b4399b45c3e4edf8542f1d2374f4888d7cd3
90	67	1798786800	postgres	premiums	8e955d65a5ef170bdb1f0883b6d64a175a97f375ade3d3a5c44b194f5026c611
95	91	1798786800	postgres	notices	ea52b13cdc23a3b8a82c02dc9a17a83389a06fafef50977d0f7200c2970682ad
96	96	1798786800	postgres	inbox	269774f878d8faa9ec6067f7e698a758aa6eefd130a8c25571fb671e3a6774ef
98	97	1798786800	postgres	premiums	3211e18e765a5fbad91159e5553caf80b0d3d7a116db5a3947714cce2799ed59
103	99	1798786800	postgres	notices	395d4f947cfe604471531a6feade6c0b420a9fd5149a24fa45a0d8cd7f26b0a9
106	104	1798786800	postgres	premiums	d5fe57ee34751812cd8ddaacf4b6b23fedebb25f87afa88fa21ec3d9fca6d9ec
107	107	1798786800	postgres	inbox	58d9e3541b9d6e1c503c0010259f442947093f53f7e084fe342662d6daf104ff
109	108	1798786800	postgres	premiums	a1fd57ed57390768de25a4d28cf104ab67a5bfbfa6fabefab9fe5164a332b0e7
110	110	1798786800	postgres	premiums	056265edd1bf3473ca4667c055e511cbecccaf41437ceea7c4476cb0942a5e25
111	111	1798786800	postgres	premiums	afcd1de67c232a5859b7bde4786be10396505de8455f89d765e7d2ecb2ad0e16
112	112	1798786800	postgres	premiums	612a04c89a1b91723b39720b6136554f02114542603780a0939aad6d91fcbd29
113	113	1798786800	postgres	inbox	1008602c625292d71cd7dcd594791d17bb4719db4c5d2559ef0a47142e246577
114	114	1798786800	postgres	inbox	1ae0ee7270b7260838fad2df9c9407fd67e3de587a943e0abcf6576cea615694
119	115	1798786800	postgres	inbox	5d4ef19048cc480decacedba3c381bbd56c6aa552cd1888e57f70ae1e43d3d6f
120	120	1798786800	postgres	inbox	c82e6e09c40f51d6dff7d67d33ad9d101e1926573e82475ebe83e8e6724240d6
121	121	1798786800	postgres	notices	96f3ece76a829a8f3d93aa904a05e148f73eb3e3431515b39469133658ed654a
122	122	1798786800	postgres	notices	9f0376abac078403779741ae9dad8e1b47fc54325d0fa22cb92c10a11dcaf7af
124	123	1798794000	postgres	premiums	9f31d8869ec73c042a0e11b46e42c438ddb5a934f5e3dbc0dce87de32b511554
126	125	1798794000	postgres	premiums	a33f4fafa6ecd8eda8d24fa2ec5cf76b8b2481e618244059b18235033b7d4f44
127	127	1799323200	postgres	inbox	cc54fd7d2f35a255dd752ea6f5cbf3cb65f3634aa8cf5a93e4a3567ee5c2d18b
128	128	1799323200	postgres	inbox	7e4cba94029d2860c89e07a338f82db6c28323ee7618fbc5d09d03a7c4982c6d
129	129	1799323200	postgres	inbox	a75de10818190cfae718d864db9175ad0a8a9c0bedb251e623f093c08d84da72
130	130	1799323200	postgres	inbox	f6fd0e9c8ce949ebab9c7d9dfc5c0f6e306bd889385689431be494f77935e3cf
131	131	1799323200	postgres	inbox	40969a98d7a0de270608e422bb1f23150dcd2e9c055aae825a53c06fcd50e1df
132	132	1799323200	postgres	inbox	dc293fd0ab2415d2edf826a658c5b11a4a5d1c83a42e79ff6183cc5d6eb20362
135	133	1799323200	postgres	premiums	e449c59e0bfbd795957eac9da2d3e027700032ac19b6971169e262e5395a8380
141	136	1799323200	postgres	premiums	0e7898fb324482da2e5cbdfb3462bc78c92528def60d95a5cf5af690110db938
142	142	1799323200	postgres	notices	57a7751e72b099c1d4b759667334aa914b3e971485772bfe2292b57713517bf9
143	143	1799323200	postgres	notices	c4150632fdffd4a570cd10532fd6d805ebcac485d8bf12f1de55766d0faa7b4f
144	144	1799755200	postgres	inbox	a281e6b91c2d69b9d8c99537057909c20394e4e34106955ede672d40e1440895
145	145	1799755200	postgres	inbox	25c2ad1ffb77ebbc50100d2d19b0b18712c3d275dacba8e804352e3d038b7f2a
148	146	1799755200	postgres	inbox	781e7baea8ab51990134ca1e3f203124f32abf6caf03c985c010be5ff4c50d97
149	149	1799755200	postgres	inbox	4dfde4d0d3d28f37634ffd3e03cd04598481095ea3276d540aaa54a9e177f210
150	150	1799755200	postgres	notices	f360bc3fcba30ccbd6576658a124f83704be719de13a8810d1d854f9d390a47c
153	151	1799928000	postgres	\N	a44f405b77c6d843c71c23aa7e67e88e01cc15e6c01aed7e694d1d651acc4a9a
156	154	1799928000	postgres	\N	8f133d4c653e13af848d6ca60d2af8658ae5170bf9a7a48c458bdd9faa05fe66
157	157	1800446400	postgres	refunds	cd71d7ae96bdafffd7c819b0d8b01a2242c0c59bdf3d374a52166a6b85177ee9
160	158	1800446400	postgres	payouts	e9b64a8c8af818e422c0902a79704036f769dc854a085359955dd1a62565518b
161	161	1800446400	postgres	premiums	d0b52aa1de36d2c9cb96ca2718d063fc0669750bfc0d517be08f4548260dde42
162	162	1800446400	postgres	premiums	0430b772be9d7c1dfed29006df2083324a200a469ebba3fac9a3d1ecc7a3765a
165	163	1800446400	postgres	payouts	587e1f72a6c12cdbd5caad18bb6790f9bb8ab3d08db5895e6bf921a0545f0cfc
167	166	1800446400	postgres	notices	7a4bfa622e33c6f8c13205b99594bec6156fcafecaba9670a5de9afe245d94b3
169	168	1800446400	postgres	premiums	c8f3224c9a4342cb4999f839cc1e59a5c3e3308eac0f33d1065109b65ddb1b9c
172	170	1800446400	postgres	premiums	e3e0640d1e1633fcf80332a45e51f5cb842bd21eb9d8787818a5ffe8d992a5cf
173	173	1800446400	postgres	premiums	422a6e90d50ec94e34bc71004f621135439bfc04c41a2c8e685d39d872c67ed4
175	174	1800446400	postgres	notices	d05c2a28350539786743bf869688df4f5a0e0bebaf19528dd01947b3ea9e059d
178	176	1800446400	postgres	notices	9fe48822d8077688eb4e9a86b31c9c35104ad13e3b9970a75e7d6cc2685dc6ec
179	179	1800446400	postgres	notices	ed1d7a77a33e525769a0d4f788cdfac9fdde88486147e836a023d1d027ee0e42
180	180	1800446400	postgres	notices	464842c9711851349a4cff29ac9ad1066a666562923c0740ddf7aebcbada63f4
181	181	1800446400	postgres	premiums	0ecdba29503b53439d1ebbe5458bf0e0f769335927d3ae459c099df5337c7c5f
182	182	1800446400	postgres	premiums	c046d949221f281ea2491ceb3dc74d9b0cce72c8fdae41dc7d697e912bc1f061
183	183	1800446400	postgres	premiums	34df309b5f5bce0ad89d1c58b3a69a2814eb82cf7112ca2f4182ef85fa8690d5
184	184	1800446400	postgres	inbox	c6178b2b79483371c279993d00e812ef7022c328aa9a4cf93be3e5a4ad803d0e
185	185	1800446400	postgres	inbox	e80dcb60b6d5c941c090ffece7adfc6dbaeb86f7558b39ef0f77655f6a07ffdb
186	186	1800446400	postgres	inbox	058b45b9bf3453e9852ac8ff2c74adc81bde79804514d6ff4e741042ad5ba989
187	187	1800446400	postgres	inbox	89f7fac777223ad660b852f66639648c2993976a5998f9776536ae80747325dc
188	188	1801051200	postgres	inbox	6f93bf3d91daed8fa7397cf611e4f105aaea6b945398d3cc8fd3ee9363737842
189	189	1801051200	postgres	inbox	d4f1436784172fc867b4e6a23b9593b25c141a3ec2d1f74b5bd0f1b9b8147bc6
190	190	1801051200	postgres	inbox	ca90421200093332d005168aa091f7fb410bd7c1fa5e34dc3ca9a603b5fb9531
193	191	1801051200	postgres	inbox	c308464a4705fe502b85d2693d6e2cf4030827e4ce270af52642c7bf65a4c103
194	194	1801051200	postgres	inbox	e9b1af5783cd6108622735365abbd5a51cf0f866fd3ecbfcee9efc5bd9ec7f2c
195	195	1801051200	postgres	inbox	d5a74d0bc58db5e1ac1350f7dfeaace1d604268474dacac343f0f44d80f8101a
196	196	1801465200	postgres	cooling-off	0a069b147868b19f89e4ef604a0cbbf0e8251645df5dadff6eb95b1783a6e264
197	197	1801465200	postgres	runs	041ea2b845f5d5f69f4877579d18529f5a31dab58016407fbd5f445c032ad0a4
198	198	1801465200	postgres	runs	7b9ea8b9d16f8ccb9076ba2698e7a9a48e8d7e6dbbdad88a3b277e9bc4c33297
209	199	1801465200	postgres	runs	66c3309b8e6c8d94f843d2d3a919a4718daeb0513aaf361eef95081ce38619a9
210	210	1801465200	postgres	runs	8032bb0e377084d3b0a6cf1eb3e4fc4c0640079fa78b6f9ab3a8afde53882d39
211	211	1801465200	postgres	runs	e4ab86840f6617341725be0d177ae9bf9e2a75ac2a2d2fdba0bf3878e28a6372
221	212	1801465200	postgres	premiums	6693d18c3bb062d663640dd1d63575e41279d6cb45214594f59a412509caac6e
238	222	1801465200	postgres	premiums	9a3edfa25ac8487f340c1e171a8597df2a3b622f7adcd2b68cfdb059f387b1e2
239	239	1801465200	postgres	premiums	f54d9dfb715a4b583f61ea396f9fcfc0bc54067a06c6c050f18eb29e647acb46
242	240	1801465200	postgres	notices	c0aa13ea4d0afa1bafae538eb446fb84d16fb98707572a1e5c69e7bf01d775e9
244	243	1801465200	postgres	premiums	1bfb0683a07d72ce2746296d85fab5c4f0a99550683f60cb415a4349d81e1c0a
247	245	1801465200	postgres	notices	1ee4ae6a1f00277a389b2f93910c38b8fd68dfbfed9f756e41d46320c5d9df40
248	248	1801465200	postgres	premiums	b678b277e7c07fa8d86ed34c2f53bcac73c0d6c546c3062c016dcb518a00af7d
249	249	1801465200	postgres	premiums	34bc847372d843e873554a23d19549568620b81836f37857b3fb8c6a60046854
250	250	1801465200	postgres	premiums	d2bf18d2a8e7dda75ecfb04a4faa59a4236946dda00fd2163eb346d491783516
251	251	1801465200	postgres	inbox	1869c7917f93708fdcb32982438b4cbadd347ce797861800b346d33bc070b8cd
252	252	1801465200	postgres	premiums	c7c52d764928a012afed039675f76d05bcf9fe8b0987541e523283b816e62bbd
253	253	1801465200	postgres	inbox	59a1bd4d9d1f3a3494d7f7625565fe586471fb844f4cd5461495ec6ad0f720c0
254	254	1801465200	postgres	inbox	300011a76152149575e6099115ba1ec9d1d3d7ec31f95893950284eacd7489c6
255	255	1801465200	postgres	inbox	a3b2e3743cb52a722ce1a6f1baae63d00f762a5c38316d25df45a9e0353b6b86
256	256	1802260800	postgres	inbox	3d408b3aedbe617c8a491321ba5d91f2a7e9e632f8dc258338b76a357060b6e6
257	257	1802260800	postgres	inbox	c5127f31f73ac89793c270773bdfb0acf53f6f9ff7fd7e9e25286b2c0a8c1f06
258	258	1802260800	postgres	inbox	09eea002b59564a71d9e7b7d9125b0cc9c2c7ba17a954c9818b6e989b9df6f46
259	259	1802260800	postgres	inbox	d715821f0e8e30e559c69843f250e72c962804af7c9be14a927c53f316135b57
260	260	1802260800	postgres	inbox	dc7f7b94e8d025f3472829f2c840ff0fc819a0feb804be4f231cb9a58999872e
261	261	1802260800	postgres	inbox	4411ce8730f506fcb16e3548664244b6e2334885277f9d01202622ea510da4a3
262	262	1802260800	postgres	inbox	2f468e0e4f414adad9535b89a477742149087aec7aa7e0e93e0d4477956c041a
263	263	1802260800	postgres	inbox	bfb0cf3cecbe6a0760aaf94c5d43cb23633907ca983ab818e576c7790387c68a
266	264	1802260800	postgres	inbox	f8f3b99faa3d664cda287b3ff09787fb594500c0e089612a3cb52e037c423438
267	267	1802260800	postgres	inbox	3523da8056cf258fdc1139d7538662caaf2b838a320387f2cf7077db4f6e53ea
270	268	1802260800	postgres	notices	a0e18338c7e8c3fd7a83bafd135142d0fd3b3675f9df0c45fad80f0d7b5f7f08
272	271	1802260800	postgres	premiums	a5158c830d124461570d5716df11041ca5959588173818e0645f7ad5edf22645
273	273	1802260800	postgres	notices	85090bfc40fae145c39b5c7d3dfad8be237f5f2f7b75f4ceb60949d72a36b6ae
277	274	1802260800	postgres	premiums	6e0d84debe994ddfa3bdc91910f20267ea93e3bc1e221177d039bbda83ca3cbb
283	278	1802260800	postgres	premiums	375a9d73ca5c52ee0dceaa18af16a4f83de890a0b48e302d8820ff8a04c1c228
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
bank:files	104
message-about:collection:2027-01:P-1011	107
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
bank:files	168
notices:2027-01	172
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
bank:files	243
bank:imports	253
bank:imports	257
bank:imports	259
notices:2027-02	265
notices:2027-02	266
of:S-2	265
of:S-2	266
returned:2027-02	264
\.


--
-- Data for Name: events; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.events ("position", type, subject, tags, data) FROM stdin;
1	StoreCreated	settings		{"storeId":"WKUJC3CMHX","rehearsal":true,"demo":false,"timeZone":"Etc/UTC"}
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
51	CollectionRunBilled	run:2027-01		{}
66	NoticeSent	notice:debits-policy-S-1		{"deadline":null}
46	PremiumFellDue	collection:2027-01:P-1011		{"amountCents":2730,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
47	PremiumFellDue	collection:2027-01:P-1012		{"amountCents":31000,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
48	PremiumFellDue	collection:2027-01:S-1		{"amountCents":4000,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-07T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"},"rail":"sepa"}
49	PremiumFellDue	collection:2027-01:S-2		{"amountCents":5550,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-07T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"},"rail":"sepa"}
50	CollectionRunProgressed	run:2027-01		{"through":"S-2","part":{"billed":{"count":14,"totals":[{"cents":157770,"currency":"EUR"}]},"excluded":{}}}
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
64	NoticeRequested	notice:debits-policy-S-1		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
65	NoticeEscalated	notice:debits-policy-S-2		{"reason":{"code":"no_email"}}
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
97	PremiumCollectionRequested	collection:2027-01:S-1		{"attempt":1,"rail":"sepa","account":24,"amountCents":4000,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
98	PremiumCollectionRequested	collection:2027-01:S-2		{"attempt":1,"rail":"sepa","account":25,"amountCents":5550,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
113	BankImportPartStored	bankpart:1989864c55591348222a-0		{}
91	NoticeRequested	notice:failed-payment-collection-P-1001-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
92	NoticeRequested	notice:failed-payment-collection-P-1004-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
93	NoticeRequested	notice:failed-payment-collection-P-1008-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
94	NoticeRequested	notice:failed-payment-collection-P-1009-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
95	NoticeRequested	notice:failed-payment-collection-P-1010-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
96	MessageReceived	message:rehearsal-1-collection-P-1011-2027-01		{"rail":"rehearsal","at":"2027-01-01T07:00:00Z"}
114	BankImportReceived	bankimport:1989864c55591348222a	bank:imports	{"at":"2027-01-01T07:00:00Z","messageTypes":["pain.002.001.10"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
115	PremiumCollectionAttemptFailed	collection:2027-01:S-1		{"attempt":1,"reason":{"code":"no_mandate","railCode":"MD01"},"unknown":false,"retryAt":null}
116	PremiumCollectionEscalated	collection:2027-01:S-1		{"attempts":1,"reason":{"code":"no_mandate","railCode":"MD01"}}
117	NoticeFellDue	notice:failed-payment-collection-S-1-2027-01	of:S-1notices:2026-12notices:2027-01	{"policy":"S-1","topic":"failed-payment","about":"collection:2027-01:S-1","dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
118	NoticeFellDue	notice:lapse-warning-collection-S-1-2027-01	of:S-1notices:2027-01	{"policy":"S-1","topic":"lapse-warning","about":"collection:2027-01:S-1","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
119	BankFileAccepted	bankfile:TESTD3QZSJ-FD97-SZK9S3		{}
121	NoticeRequested	notice:failed-payment-collection-S-1-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
99	NoticeSent	notice:failed-payment-collection-P-1001-2027-01		{"deadline":null}
100	NoticeSent	notice:failed-payment-collection-P-1004-2027-01		{"deadline":null}
101	NoticeSent	notice:failed-payment-collection-P-1008-2027-01		{"deadline":null}
102	NoticeSent	notice:failed-payment-collection-P-1009-2027-01		{"deadline":null}
103	NoticeSent	notice:failed-payment-collection-P-1010-2027-01		{"deadline":null}
108	PremiumCollectionSubmitted	collection:2027-01:S-1		{"attempt":1,"askAt":"2027-01-11T07:00:00Z"}
109	PremiumCollectionSubmitted	collection:2027-01:S-2		{"attempt":1,"askAt":"2027-01-11T07:00:00Z"}
104	BankFileWritten	bankfile:TESTD3QZSJ-FD97-SZK9S3	bank:files	{"contents":{"payouts":false,"total":{"cents":9550,"currency":"EUR"},"settlesOn":"2027-01-06","leavesAt":"2027-01-01T07:00:00Z","handInBy":"2027-01-04T09:00:00Z","staleAt":"2027-01-11T07:00:00Z","requests":[[97,98]]}}
105	PremiumCollectionPrepared	collection:2027-01:S-1		{"attempt":1,"reference":"TESTD3QZSJ-D97-SZK9S3","indexed":false}
106	PremiumCollectionPrepared	collection:2027-01:S-2		{"attempt":1,"reference":"TESTD3QZSJ-D98-PYC8GW","indexed":false}
120	BankImportMatched	bankimport:1989864c55591348222a		{"counts":{"paid":0,"rejected":1,"returned":0,"alreadyKnown":0,"filesAccepted":1,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
107	MessageTranslated	message:rehearsal-1-collection-P-1011-2027-01	message-about:collection:2027-01:P-1011	{"about":["collection:2027-01:P-1011"]}
110	BankFileStaged	bankfile:TESTD3QZSJ-FD97-SZK9S3		{"token":"57fda4bec656a096"}
111	BankFilePutInOutbox	bankfile:TESTD3QZSJ-FD97-SZK9S3		{}
112	BankFileTaken	bankfile:TESTD3QZSJ-FD97-SZK9S3		{}
122	NoticeSent	notice:failed-payment-collection-S-1-2027-01		{"deadline":null}
123	PremiumCollectionRequested	collection:2027-01:P-1002		{"attempt":2,"rail":"rehearsal","account":12,"amountCents":4250,"at":"2027-01-01T09:00:00Z","askAt":"2027-01-01T10:00:00Z"}
124	PremiumCollectionRequested	collection:2027-01:P-1012		{"attempt":2,"rail":"rehearsal","account":22,"amountCents":31000,"at":"2027-01-01T09:00:00Z","askAt":"2027-01-01T10:00:00Z"}
125	PremiumCollected	collection:2027-01:P-1002		{"attempt":2,"amountCents":4250,"at":"2027-01-01T09:00:00Z"}
126	PremiumCollected	collection:2027-01:P-1012		{"attempt":2,"amountCents":31000,"at":"2027-01-01T09:00:00Z"}
127	BankImportPartStored	bankpart:5d226aad8acb78cbd8d5-0		{}
128	BankImportReceived	bankimport:5d226aad8acb78cbd8d5	bank:imports	{"at":"2027-01-07T12:00:00Z","messageTypes":["camt.053.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
129	BankFileSumReported	bankfile:TESTD3QZSJ-FD97-SZK9S3		{"sum":{"cents":5550,"feeCents":0,"count":1,"bookedOn":"2027-01-06","occurrence":1,"source":null}}
130	PremiumCollected	collection:2027-01:S-2		{"attempt":1,"amountCents":5550,"at":"2027-01-07T12:00:00Z"}
131	BankFileBooked	bankfile:TESTD3QZSJ-FD97-SZK9S3		{}
132	BankImportMatched	bankimport:5d226aad8acb78cbd8d5		{"counts":{"paid":1,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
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
144	BankImportPartStored	bankpart:583e3038facd38ba6b13-0		{}
145	BankImportReceived	bankimport:583e3038facd38ba6b13	bank:imports	{"at":"2027-01-12T12:00:00Z","messageTypes":["camt.054.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
146	PremiumReturned	collection:2027-01:S-2	returned:2027-01	{"attempt":1,"reason":{"code":"insufficient_funds","railCode":"AM04"},"fee":{"cents":300,"currency":"EUR"},"retryAt":"2027-01-15T12:00:00Z"}
147	NoticeFellDue	notice:failed-payment-collection-S-2-2027-01	of:S-2notices:2027-01	{"policy":"S-2","topic":"failed-payment","about":"collection:2027-01:S-2","dueAt":"2027-01-12T12:00:00Z","lateAt":"2027-01-13T12:00:00Z"}
148	NoticeFellDue	notice:lapse-warning-collection-S-2-2027-01	of:S-2notices:2027-01	{"policy":"S-2","topic":"lapse-warning","about":"collection:2027-01:S-2","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
149	BankImportMatched	bankimport:583e3038facd38ba6b13		{"counts":{"paid":0,"rejected":0,"returned":1,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
150	NoticeEscalated	notice:failed-payment-collection-S-2-2027-01		{"reason":{"code":"no_email"}}
151	PolicyCancelledInCoolingOff	policy:S-1	cancelled:2027-01	{"receivedOn":"2027-01-14","at":"2027-01-14T12:00:00Z","refundLateAt":"2027-02-13T23:00:00Z"}
152	PremiumWithdrawn	collection:2027-01:S-1		{"why":"policy_cancelled"}
153	NoticeWithdrawn	notice:lapse-warning-collection-S-1-2027-01		{"why":"not_in_force"}
154	ClaimApproved	payout:claim-C-2001	like-claim:c-2001of:P-1001payouts:2027-01	{"policy":"P-1001","amountCents":42000,"currency":"EUR","dueAt":"2027-01-14T12:00:00Z","lateAt":"2027-01-21T12:00:00Z","rail":null,"account":null,"accountChanged":false,"asked":[],"premium":null}
155	ClaimApproved	payout:claim-C-2002	like-claim:c-2002of:P-1004payouts:2027-01	{"policy":"P-1004","amountCents":187550,"currency":"EUR","dueAt":"2027-01-14T12:00:00Z","lateAt":"2027-01-21T12:00:00Z","rail":null,"account":null,"accountChanged":false,"asked":[],"premium":null}
156	ClaimApproved	payout:claim-C-2003	like-claim:c-2003of:P-1010payouts:2027-01	{"policy":"P-1010","amountCents":9630,"currency":"EUR","dueAt":"2027-01-14T12:00:00Z","lateAt":"2027-01-21T12:00:00Z","rail":null,"account":null,"accountChanged":false,"asked":[],"premium":null}
157	CoolingOffNothingToRefund	policy:S-1		{}
158	PayoutRequested	payout:claim-C-2001		{"attempt":1,"rail":"rehearsal","account":154,"amountCents":42000,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
159	PayoutRequested	payout:claim-C-2002		{"attempt":1,"rail":"rehearsal","account":155,"amountCents":187550,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
160	PayoutRequested	payout:claim-C-2003		{"attempt":1,"rail":"rehearsal","account":156,"amountCents":9630,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
161	PremiumCollectionRequested	collection:2027-01:P-1009		{"attempt":3,"rail":"rehearsal","account":19,"amountCents":5775,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
162	PremiumCollectionRequested	collection:2027-01:S-2		{"attempt":2,"rail":"sepa","account":25,"amountCents":5550,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
163	PayoutPaid	payout:claim-C-2001		{"attempt":1,"amountCents":42000,"at":"2027-01-20T12:00:00Z"}
164	PayoutPaid	payout:claim-C-2002		{"attempt":1,"amountCents":187550,"at":"2027-01-20T12:00:00Z"}
165	PayoutPaid	payout:claim-C-2003		{"attempt":1,"amountCents":9630,"at":"2027-01-20T12:00:00Z"}
168	BankFileWritten	bankfile:TESTD3QZSJ-FD162-RDCBGB	bank:files	{"contents":{"payouts":false,"total":{"cents":5550,"currency":"EUR"},"settlesOn":"2027-01-25","leavesAt":"2027-01-20T12:00:00Z","handInBy":"2027-01-21T09:00:00Z","staleAt":"2027-01-30T12:00:00Z","requests":[[162,162]]}}
169	PremiumCollectionPrepared	collection:2027-01:S-2		{"attempt":2,"reference":"TESTD3QZSJ-D162-RDCBGB","indexed":false}
173	PremiumCollectionSubmitted	collection:2027-01:S-2		{"attempt":2,"askAt":"2027-01-30T12:00:00Z"}
179	NoticeRequested	notice:failed-payment-collection-P-1009-2027-01		{"attempt":3,"givenUpAt":"2027-01-20T13:00:00Z"}
166	NoticeRequested	notice:lapse-warning-collection-P-1004-2027-01		{"attempt":1,"givenUpAt":"2027-01-20T13:00:00Z"}
167	NoticeRequested	notice:lapse-warning-collection-P-1008-2027-01		{"attempt":1,"givenUpAt":"2027-01-20T13:00:00Z"}
170	PremiumCollectionAttemptFailed	collection:2027-01:P-1009		{"attempt":3,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":null}
171	PremiumCollectionEscalated	collection:2027-01:P-1009		{"attempts":3,"reason":{"code":"insufficient_funds"}}
172	NoticeFellDueAgain	notice:failed-payment-collection-P-1009-2027-01	notices:2027-01	{"dueAt":"2027-01-20T12:00:00Z","lateAt":"2027-01-21T12:00:00Z"}
174	NoticeRequested	notice:lapse-warning-collection-P-1009-2027-01		{"attempt":1,"givenUpAt":"2027-01-20T13:00:00Z"}
175	NoticeEscalated	notice:lapse-warning-collection-S-2-2027-01		{"reason":{"code":"no_email"}}
186	BankFileAccepted	bankfile:TESTD3QZSJ-FD162-RDCBGB		{}
176	NoticeSent	notice:lapse-warning-collection-P-1004-2027-01		{"deadline":{"day":"2027-02-03","overAt":"2027-02-03T23:00:00Z"}}
177	NoticeSent	notice:lapse-warning-collection-P-1008-2027-01		{"deadline":{"day":"2027-02-03","overAt":"2027-02-03T23:00:00Z"}}
178	NoticeSent	notice:lapse-warning-collection-P-1009-2027-01		{"deadline":{"day":"2027-02-03","overAt":"2027-02-03T23:00:00Z"}}
180	NoticeSent	notice:failed-payment-collection-P-1009-2027-01		{"deadline":null}
181	BankFileStaged	bankfile:TESTD3QZSJ-FD162-RDCBGB		{"token":"650a22312ac0e75d"}
182	BankFilePutInOutbox	bankfile:TESTD3QZSJ-FD162-RDCBGB		{}
183	BankFileTaken	bankfile:TESTD3QZSJ-FD162-RDCBGB		{}
184	BankImportPartStored	bankpart:0a89e8b4085c4a7cb687-0		{}
185	BankImportReceived	bankimport:0a89e8b4085c4a7cb687	bank:imports	{"at":"2027-01-20T12:00:00Z","messageTypes":["pain.002.001.10"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
187	BankImportMatched	bankimport:0a89e8b4085c4a7cb687		{"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":1,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
188	BankImportPartStored	bankpart:7344b7cdd0f29c316f0f-0		{}
189	BankImportReceived	bankimport:7344b7cdd0f29c316f0f	bank:imports	{"at":"2027-01-27T12:00:00Z","messageTypes":["camt.053.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
190	BankFileSumReported	bankfile:TESTD3QZSJ-FD162-RDCBGB		{"sum":{"cents":5550,"feeCents":0,"count":1,"bookedOn":"2027-01-25","occurrence":1,"source":null}}
191	PremiumCollected	collection:2027-01:S-2		{"attempt":2,"amountCents":5550,"at":"2027-01-27T12:00:00Z"}
192	NoticeWithdrawn	notice:failed-payment-collection-S-2-2027-01		{"why":"no_longer_owed"}
193	NoticeWithdrawn	notice:lapse-warning-collection-S-2-2027-01		{"why":"no_longer_owed"}
194	BankFileBooked	bankfile:TESTD3QZSJ-FD162-RDCBGB		{}
195	BankImportMatched	bankimport:7344b7cdd0f29c316f0f		{"counts":{"paid":1,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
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
239	PremiumCollectionRequested	collection:2027-02:S-2		{"attempt":1,"rail":"sepa","account":25,"amountCents":5550,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
245	NoticeSent	notice:failed-payment-collection-P-1001-2027-02		{"deadline":null}
246	NoticeSent	notice:failed-payment-collection-P-1002-2027-02		{"deadline":null}
247	NoticeSent	notice:failed-payment-collection-P-1005-2027-02		{"deadline":null}
253	BankImportReceived	bankimport:df79b1beb288754fc6cb	bank:imports	{"at":"2027-02-01T07:00:00Z","messageTypes":["pain.002.001.10"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
254	BankFileAccepted	bankfile:TESTD3QZSJ-FD239-PEARJ6		{}
240	NoticeRequested	notice:failed-payment-collection-P-1001-2027-02		{"attempt":1,"givenUpAt":"2027-02-01T08:00:00Z"}
241	NoticeRequested	notice:failed-payment-collection-P-1002-2027-02		{"attempt":1,"givenUpAt":"2027-02-01T08:00:00Z"}
242	NoticeRequested	notice:failed-payment-collection-P-1005-2027-02		{"attempt":1,"givenUpAt":"2027-02-01T08:00:00Z"}
249	BankFileStaged	bankfile:TESTD3QZSJ-FD239-PEARJ6		{"token":"fd9affdc12f9af5b"}
250	BankFilePutInOutbox	bankfile:TESTD3QZSJ-FD239-PEARJ6		{}
243	BankFileWritten	bankfile:TESTD3QZSJ-FD239-PEARJ6	bank:files	{"contents":{"payouts":false,"total":{"cents":5550,"currency":"EUR"},"settlesOn":"2027-02-03","leavesAt":"2027-02-01T07:00:00Z","handInBy":"2027-02-01T09:00:00Z","staleAt":"2027-02-11T07:00:00Z","requests":[[239,239]]}}
244	PremiumCollectionPrepared	collection:2027-02:S-2		{"attempt":1,"reference":"TESTD3QZSJ-D239-PEARJ6","indexed":false}
248	PremiumCollectionSubmitted	collection:2027-02:S-2		{"attempt":1,"askAt":"2027-02-11T07:00:00Z"}
251	BankImportPartStored	bankpart:df79b1beb288754fc6cb-0		{}
252	BankFileTaken	bankfile:TESTD3QZSJ-FD239-PEARJ6		{}
255	BankImportMatched	bankimport:df79b1beb288754fc6cb		{"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":1,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
256	BankImportPartStored	bankpart:63d5660cf1e147a93752-0		{}
257	BankImportReceived	bankimport:63d5660cf1e147a93752	bank:imports	{"at":"2027-02-10T12:00:00Z","messageTypes":["camt.053.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
258	BankImportPartStored	bankpart:7d4126e71a7ecf91ccfc-0		{}
259	BankImportReceived	bankimport:7d4126e71a7ecf91ccfc	bank:imports	{"at":"2027-02-10T12:00:00Z","messageTypes":["camt.054.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
260	BankFileSumReported	bankfile:TESTD3QZSJ-FD239-PEARJ6		{"sum":{"cents":5550,"feeCents":0,"count":1,"bookedOn":"2027-02-03","occurrence":1,"source":null}}
261	PremiumCollected	collection:2027-02:S-2		{"attempt":1,"amountCents":5550,"at":"2027-02-10T12:00:00Z"}
262	BankFileBooked	bankfile:TESTD3QZSJ-FD239-PEARJ6		{}
263	BankImportMatched	bankimport:63d5660cf1e147a93752		{"counts":{"paid":1,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
264	PremiumReturned	collection:2027-02:S-2	returned:2027-02	{"attempt":1,"reason":{"code":"insufficient_funds","railCode":"AM04"},"fee":{"cents":300,"currency":"EUR"},"retryAt":"2027-02-15T12:00:00Z"}
265	NoticeFellDue	notice:failed-payment-collection-S-2-2027-02	of:S-2notices:2027-02	{"policy":"S-2","topic":"failed-payment","about":"collection:2027-02:S-2","dueAt":"2027-02-10T12:00:00Z","lateAt":"2027-02-11T12:00:00Z"}
266	NoticeFellDue	notice:lapse-warning-collection-S-2-2027-02	of:S-2notices:2027-02	{"policy":"S-2","topic":"lapse-warning","about":"collection:2027-02:S-2","dueAt":"2027-02-15T05:00:00Z","lateAt":"2027-02-16T05:00:00Z"}
267	BankImportMatched	bankimport:7d4126e71a7ecf91ccfc		{"counts":{"paid":0,"rejected":0,"returned":1,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
268	LapseDeadlinePassed	notice:lapse-warning-collection-P-1004-2027-01		{"lateAt":"2027-02-17T12:00:00Z"}
269	LapseDeadlinePassed	notice:lapse-warning-collection-P-1008-2027-01		{"lateAt":"2027-02-17T12:00:00Z"}
270	LapseDeadlinePassed	notice:lapse-warning-collection-P-1009-2027-01		{"lateAt":"2027-02-17T12:00:00Z"}
271	PremiumCollected	collection:2027-02:P-1006		{"attempt":1,"amountCents":1200,"at":"2027-02-10T12:00:00Z"}
272	PremiumCollected	collection:2027-02:P-1012		{"attempt":1,"amountCents":31000,"at":"2027-02-10T12:00:00Z"}
273	NoticeEscalated	notice:failed-payment-collection-S-2-2027-02		{"reason":{"code":"no_email"}}
274	PremiumCollectionRequested	collection:2027-02:P-1004		{"attempt":2,"rail":"rehearsal","account":14,"amountCents":12000,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
275	PremiumCollectionRequested	collection:2027-02:P-1011		{"attempt":2,"rail":"rehearsal","account":21,"amountCents":2730,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
276	PremiumCollectionRequested	collection:2027-02:P-1001		{"attempt":2,"rail":"rehearsal","account":11,"amountCents":8500,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
277	PremiumCollectionRequested	collection:2027-02:P-1005		{"attempt":2,"rail":"rehearsal","account":15,"amountCents":6425,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
278	PremiumCollected	collection:2027-02:P-1004		{"attempt":2,"amountCents":12000,"at":"2027-02-10T12:00:00Z"}
279	PremiumCollectionAttemptFailed	collection:2027-02:P-1011		{"attempt":2,"reason":{"code":"technical_error"},"unknown":false,"retryAt":"2027-02-10T16:00:00Z"}
280	PremiumCollected	collection:2027-02:P-1001		{"attempt":2,"amountCents":8500,"at":"2027-02-10T12:00:00Z"}
281	NoticeWithdrawn	notice:lapse-warning-collection-P-1001-2027-02		{"why":"no_longer_owed"}
282	PremiumCollected	collection:2027-02:P-1005		{"attempt":2,"amountCents":6425,"at":"2027-02-10T12:00:00Z"}
283	NoticeWithdrawn	notice:lapse-warning-collection-P-1005-2027-02		{"why":"no_longer_owed"}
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
96	{"raw":"1 collection:2027-01:P-1011"}
104	{"raw":"<?xml version=\\"1.0\\" encoding=\\"UTF-8\\"?>\\n<!-- REHEARSAL FILE: never send it to a bank -->\\n<Document xmlns=\\"urn:iso:std:iso:20022:tech:xsd:pain.008.001.08\\">\\n<CstmrDrctDbtInitn>\\n<GrpHdr><MsgId>TESTD3QZSJ-FD97-SZK9S3</MsgId><CreDtTm>2027-01-01T07:00:00Z</CreDtTm><NbOfTxs>2</NbOfTxs><CtrlSum>95.50</CtrlSum><InitgPty><Nm>REHEARSAL Example Insurance</Nm></InitgPty></GrpHdr>\\n<PmtInf><PmtInfId>TESTD3QZSJ-BD97-SZK9S3</PmtInfId><PmtMtd>DD</PmtMtd><BtchBookg>true</BtchBookg><NbOfTxs>2</NbOfTxs><CtrlSum>95.50</CtrlSum><PmtTpInf><SvcLvl><Cd>SEPA</Cd></SvcLvl><LclInstrm><Cd>CORE</Cd></LclInstrm><SeqTp>RCUR</SeqTp></PmtTpInf><ReqdColltnDt>2027-01-06</ReqdColltnDt><Cdtr><Nm>Example Insurance</Nm></Cdtr><CdtrAcct><Id><IBAN>DE02120300000000202051</IBAN></Id></CdtrAcct><CdtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></CdtrAgt><ChrgBr>SLEV</ChrgBr><CdtrSchmeId><Id><PrvtId><Othr><Id>DE98ZZZ09999999999</Id><SchmeNm><Prtry>SEPA</Prtry></SchmeNm></Othr></PrvtId></Id></CdtrSchmeId>\\n<DrctDbtTxInf><PmtId><EndToEndId>TESTD3QZSJ-D97-SZK9S3</EndToEndId></PmtId><InstdAmt Ccy=\\"EUR\\">40.00</InstdAmt><DrctDbtTx><MndtRltdInf><MndtId>M-1</MndtId><DtOfSgntr>2026-12-01</DtOfSgntr></MndtRltdInf></DrctDbtTx><DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt><Dbtr><Nm>Zoe Example</Nm></Dbtr><DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct><RmtInf><Ustrd>REHEARSAL Premium 2027-01 policy S-1</Ustrd></RmtInf></DrctDbtTxInf>\\n<DrctDbtTxInf><PmtId><EndToEndId>TESTD3QZSJ-D98-PYC8GW</EndToEndId></PmtId><InstdAmt Ccy=\\"EUR\\">55.50</InstdAmt><DrctDbtTx><MndtRltdInf><MndtId>M-2</MndtId><DtOfSgntr>2026-12-01</DtOfSgntr></MndtRltdInf></DrctDbtTx><DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt><Dbtr><Nm>Yann Sample</Nm></Dbtr><DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct><RmtInf><Ustrd>REHEARSAL Premium 2027-01 policy S-2</Ustrd></RmtInf></DrctDbtTxInf></PmtInf></CstmrDrctDbtInitn>\\n</Document>\\n"}
113	{"raw":"[{\\"Payment\\":[{\\"payout\\":false,\\"request\\":97,\\"check\\":871999267},{\\"Rejected\\":{\\"code\\":\\"MD01\\"}}]},{\\"File\\":[{\\"payout\\":false,\\"request\\":97,\\"check\\":871999267},\\"Accepted\\"]}]"}
114	{"raw":"REHEARSAL-0FF84F4A-pain002.xml"}
127	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":97,\\"check\\":871999267},{\\"Booked\\":{\\"cents\\":5550,\\"feeCents\\":0,\\"count\\":1,\\"bookedOn\\":\\"2027-01-06\\",\\"occurrence\\":1,\\"source\\":null}}]}]"}
128	{"raw":"REHEARSAL-36F9F7AF-camt053.xml"}
144	{"raw":"[{\\"Payment\\":[{\\"payout\\":false,\\"request\\":98,\\"check\\":770056732},{\\"Returned\\":{\\"cents\\":5850,\\"fee\\":300,\\"code\\":\\"AM04\\"}}]}]"}
145	{"raw":"REHEARSAL-20E97309-camt054.xml"}
151	{"note":"Notice by email"}
154	{"person":{"holder":"Ada Example","iban":"DE72000000000000001001"}}
155	{"person":{"holder":"Dario Esempio","iban":"DE88000000000000001004"}}
156	{"person":{"holder":"Jörg Muster","iban":"DE23000000000000001010"}}
168	{"raw":"<?xml version=\\"1.0\\" encoding=\\"UTF-8\\"?>\\n<!-- REHEARSAL FILE: never send it to a bank -->\\n<Document xmlns=\\"urn:iso:std:iso:20022:tech:xsd:pain.008.001.08\\">\\n<CstmrDrctDbtInitn>\\n<GrpHdr><MsgId>TESTD3QZSJ-FD162-RDCBGB</MsgId><CreDtTm>2027-01-20T12:00:00Z</CreDtTm><NbOfTxs>1</NbOfTxs><CtrlSum>55.50</CtrlSum><InitgPty><Nm>REHEARSAL Example Insurance</Nm></InitgPty></GrpHdr>\\n<PmtInf><PmtInfId>TESTD3QZSJ-BD162-RDCBGB</PmtInfId><PmtMtd>DD</PmtMtd><BtchBookg>true</BtchBookg><NbOfTxs>1</NbOfTxs><CtrlSum>55.50</CtrlSum><PmtTpInf><SvcLvl><Cd>SEPA</Cd></SvcLvl><LclInstrm><Cd>CORE</Cd></LclInstrm><SeqTp>RCUR</SeqTp></PmtTpInf><ReqdColltnDt>2027-01-25</ReqdColltnDt><Cdtr><Nm>Example Insurance</Nm></Cdtr><CdtrAcct><Id><IBAN>DE02120300000000202051</IBAN></Id></CdtrAcct><CdtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></CdtrAgt><ChrgBr>SLEV</ChrgBr><CdtrSchmeId><Id><PrvtId><Othr><Id>DE98ZZZ09999999999</Id><SchmeNm><Prtry>SEPA</Prtry></SchmeNm></Othr></PrvtId></Id></CdtrSchmeId>\\n<DrctDbtTxInf><PmtId><EndToEndId>TESTD3QZSJ-D162-RDCBGB</EndToEndId></PmtId><InstdAmt Ccy=\\"EUR\\">55.50</InstdAmt><DrctDbtTx><MndtRltdInf><MndtId>M-2</MndtId><DtOfSgntr>2026-12-01</DtOfSgntr></MndtRltdInf></DrctDbtTx><DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt><Dbtr><Nm>Yann Sample</Nm></Dbtr><DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct><RmtInf><Ustrd>REHEARSAL Premium 2027-01 policy S-2</Ustrd></RmtInf></DrctDbtTxInf></PmtInf></CstmrDrctDbtInitn>\\n</Document>\\n"}
184	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":162,\\"check\\":819342859},\\"Accepted\\"]}]"}
185	{"raw":"REHEARSAL-15262DCF-pain002.xml"}
188	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":162,\\"check\\":819342859},{\\"Booked\\":{\\"cents\\":5550,\\"feeCents\\":0,\\"count\\":1,\\"bookedOn\\":\\"2027-01-25\\",\\"occurrence\\":1,\\"source\\":null}}]}]"}
189	{"raw":"REHEARSAL-1EBB5F42-camt053.xml"}
243	{"raw":"<?xml version=\\"1.0\\" encoding=\\"UTF-8\\"?>\\n<!-- REHEARSAL FILE: never send it to a bank -->\\n<Document xmlns=\\"urn:iso:std:iso:20022:tech:xsd:pain.008.001.08\\">\\n<CstmrDrctDbtInitn>\\n<GrpHdr><MsgId>TESTD3QZSJ-FD239-PEARJ6</MsgId><CreDtTm>2027-02-01T07:00:00Z</CreDtTm><NbOfTxs>1</NbOfTxs><CtrlSum>55.50</CtrlSum><InitgPty><Nm>REHEARSAL Example Insurance</Nm></InitgPty></GrpHdr>\\n<PmtInf><PmtInfId>TESTD3QZSJ-BD239-PEARJ6</PmtInfId><PmtMtd>DD</PmtMtd><BtchBookg>true</BtchBookg><NbOfTxs>1</NbOfTxs><CtrlSum>55.50</CtrlSum><PmtTpInf><SvcLvl><Cd>SEPA</Cd></SvcLvl><LclInstrm><Cd>CORE</Cd></LclInstrm><SeqTp>RCUR</SeqTp></PmtTpInf><ReqdColltnDt>2027-02-03</ReqdColltnDt><Cdtr><Nm>Example Insurance</Nm></Cdtr><CdtrAcct><Id><IBAN>DE02120300000000202051</IBAN></Id></CdtrAcct><CdtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></CdtrAgt><ChrgBr>SLEV</ChrgBr><CdtrSchmeId><Id><PrvtId><Othr><Id>DE98ZZZ09999999999</Id><SchmeNm><Prtry>SEPA</Prtry></SchmeNm></Othr></PrvtId></Id></CdtrSchmeId>\\n<DrctDbtTxInf><PmtId><EndToEndId>TESTD3QZSJ-D239-PEARJ6</EndToEndId></PmtId><InstdAmt Ccy=\\"EUR\\">55.50</InstdAmt><DrctDbtTx><MndtRltdInf><MndtId>M-2</MndtId><DtOfSgntr>2026-12-01</DtOfSgntr></MndtRltdInf></DrctDbtTx><DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt><Dbtr><Nm>Yann Sample</Nm></Dbtr><DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct><RmtInf><Ustrd>REHEARSAL Premium 2027-02 policy S-2</Ustrd></RmtInf></DrctDbtTxInf></PmtInf></CstmrDrctDbtInitn>\\n</Document>\\n"}
251	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":239,\\"check\\":753230406},\\"Accepted\\"]}]"}
253	{"raw":"REHEARSAL-23361BF3-pain002.xml"}
256	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":239,\\"check\\":753230406},{\\"Booked\\":{\\"cents\\":5550,\\"feeCents\\":0,\\"count\\":1,\\"bookedOn\\":\\"2027-02-03\\",\\"occurrence\\":1,\\"source\\":null}}]}]"}
257	{"raw":"REHEARSAL-0487DD4E-camt053.xml"}
258	{"raw":"[{\\"Payment\\":[{\\"payout\\":false,\\"request\\":239,\\"check\\":753230406},{\\"Returned\\":{\\"cents\\":5850,\\"fee\\":300,\\"code\\":\\"AM04\\"}}]}]"}
259	{"raw":"REHEARSAL-191BACF8-camt054.xml"}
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
6007156004222571236	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-01","rail":null,"lateAt":"2027-01-02T05:00:00Z","reason":"invalid_iban","assignee":null,"snoozedUntil":null}	1	3310
5146081126468089757	{"list":"runs","lane":"closed","state":"done","currency":"EUR","period":"2027-01","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
-2799715044858266957	{"list":"notices","lane":"attention","state":"needs_attention","currency":"EUR","period":null,"rail":null,"lateAt":"2027-01-02T07:00:00Z","reason":"no_email","assignee":null,"snoozedUntil":null}	1	0
-152779583806164545	{"list":"notices","lane":"closed","state":"done","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	11	0
-3163215488516332383	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-01","rail":null,"lateAt":"2027-01-02T05:00:00Z","reason":"account_blocked","assignee":null,"snoozedUntil":null}	1	12000
3899972672956937555	{"list":"premiums","lane":"closed","state":"paid","currency":"EUR","period":"2027-01","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	9	127135
2418576281698295972	{"list":"inbox","lane":"closed","state":"done","currency":"EUR","period":null,"rail":"sepa","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	8	0
-4598135807314639389	{"list":"cooling_off","lane":"closed","state":"done","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	13	0
2314696534829148125	{"list":"inbox","lane":"closed","state":"done","currency":"EUR","period":null,"rail":"rehearsal","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
-6233911243487219837	{"list":"bank_files","lane":"closed","state":"done","currency":"EUR","period":null,"rail":"sepa","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	3	20650
-7483071252461403214	{"list":"premiums","lane":"closed","state":"withdrawn","currency":"EUR","period":"2027-01","rail":"sepa","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	4000
8499813715538873728	{"list":"refunds","lane":"closed","state":"done","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
3584642298816829448	{"list":"payouts","lane":"closed","state":"paid","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	3	239180
5474871702302027306	{"list":"notices","lane":"closed","state":"withdrawn","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	7	0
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

\unrestrict ifcuT4JbdHxNWBm3NMeFz9d3a8JXhrj3t67bLpUmHYycZd7sdgY2esn13Ss5ecQ

