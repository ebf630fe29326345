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
1	store	2027-01-02 05:50:38.660936+00	t	\\x43f188afa9886b8b0f0534c13b7b8b6df2607c10925c838306676fe71cfc9bde18d5cca8c538878cc48f5c2838d99e0f	9022557
2	team	2027-01-02 05:50:38.670275+00	t	\\x250d74eeff7f3a69bf417cd01395a215561098cfb438182779e8d998f3275051a735f86da3ecfff307fb42f1dfda9d12	5969904
\.


--
-- Data for Name: commits; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.commits (last_position, first_position, at, actor, automation, digest) FROM stdin;
1	1	1797768000	postgres	\N	e0f5cfcccf0975155c792a16fed7437ce9dd796ac77efc6c231f67900b04fbd4
2	2	1797768000	postgres	\N	b2ef702705eeccd4cedefebb59a337e7f6d80ace9a93e5b8bc21421e7e800635
3	3	1797768000	postgres	\N	1fb3471c91c1e5b51b9b6a24a0581c766e997b9c7bb60d595630a63ab0016880
4	4	1797768000	postgres	\N	46f6bd422b3c0e98b91f94da2df7891cac193aeebc1c0a453c067d5ccc640dc5
5	5	1797768000	postgres	\N	9f48db15c7e66a23214fe835983081525d26d0a4662a186a1f43d42dd51e7493
6	6	1797768000	postgres	\N	771ccedf11e91d07e98f0c308dcc8a8f2fd6f76e045ec22b455ac151c5b07931
7	7	1797768000	postgres	\N	b9504294245322fc4c07b9d25fc21a38a0fe3d3e309a83b09074db2c368d4d36
8	8	1797768000	postgres	\N	8691f268a314914a219ebd99d669807f824c3fff4c5e319d36d585b81e518061
9	9	1797768000	postgres	\N	8a74f6a48ef301d9b38f818efc4aaa7fc7c675f077850de4ae60b0e8a67341f3
10	10	1797768000	postgres	\N	d4fe4b053b549af3f20396b3d9dbdfe67f0880d7d07d3063b33927c35c6cd3e5
22	11	1797768000	postgres	\N	4d699cc7507ff30db9f9c594462c48a2968ab2eef3e1b5828422602c56a4dd22
23	23	1797768000	postgres	\N	8f7f0a3fabcbfc062c0ca2240f1faa05fca38badd8def63c347d6ff2f8a0d1dd
25	24	1797768000	postgres	\N	3cbb1c2d611a69f7fac09e1d47aebdff20a57368d6f238bc2f3c23272d5b2176
26	26	1797768000	postgres	\N	d1737b11e1414d282cfe8868aa3c4ecb9d3190524538181950c6dac43faf5544
29	27	1797768000	postgres	\N	27eaf31bdcc89fd19f84a2b59dede0e7803bcaff8507e5f184501689643781ce
30	30	1798786800	postgres	runs	0ca0043575c0e795c90f9e9c679eb592c2fef19783b16ff4febb24f1ac10492b
33	31	1798786800	postgres	notices	e27d130a188567db9838551e76dbd5f67b7f1ce1d7c85c05ee61f0dfd792ff0b
34	34	1798786800	postgres	runs	cf39a26a7099d9d47770a3e140a3f95764619e7e23be66d944d4d5f4e0ee38d9
35	35	1798786800	postgres	notices	318ea6fc72e337417288331ca852d37177d4ea859aaba4f69a53b5eb263a2983
49	36	1798786800	postgres	runs	f69fccd15002fbf7d8f14f807ddf987bcd31d1eef36115b7b44b752c8df1503d
50	50	1798786800	postgres	runs	69f7bc0f958889f5561b4b5e816f0415dd8b8739ab385efc77d919c706508d69
62	51	1798786800	postgres	premiums	8af12e9877afb76073b63fc90097876c85ee8bb815db29dddefec9b41d206823
64	63	1798786800	postgres	notices	7c34fb4c59d57d18c11e2ce15fbe53b67d9e38c6e9ff31294d282a345348a86a
65	65	1798786800	postgres	runs	e4aa56f0be71308d410e846f0a277908ebf9040e5e127954d59c075f0720311d
66	66	1798786800	postgres	notices	db6963ffc9504abaa0f86c93cc44ab65ff3e4a16b95f2814d796dc91f5ac83c5
90	67	1798786800	postgres	premiums	239685363c461c9660cfaddf9ea0a8390f64678746914310b0b7c0a0b62e47c2
95	91	1798786800	postgres	notices	9be3ccc94ea8fa6390d14639f30aab5e084e6c339d4744fc0375520d02bca477
96	96	1798786800	postgres	inbox	07263a2969dcfd5f0ae0fa7dabf41274cff427aa65b741bd799326520ac7cefe
98	97	1798786800	postgres	premiums	f5c462851e3e160589aee278d837d01eba4821761becba84baea8fe419f44900
103	99	1798786800	postgres	notices	2e26a34bfb7b23ca27f836cfa96cbdddbff747b93a8666f3403103981cc0f383
106	104	1798786800	postgres	premiums	0b02c9d4492cbc3f1dfffff435c8950c4db4df63bfcd838daaa402a3af00781c
107	107	1798786800	postgres	inbox	660474fe0225a428d0ed3b78f0f14ab5b0a3bea1cb9676411f022e03ede20ce0
109	108	1798786800	postgres	premiums	81f8e4944f668d825ade635bfc2e1ad6707cdbbf75d8c561de487f2121595796
110	110	1798786800	postgres	premiums	665ff73daba1aa2a7ee2b9ef1ec1a0edc4967a07e52dd6e4fcbc7d28300604af
111	111	1798786800	postgres	premiums	5307b9510fa552726b0bc0366a457ad6e503d4b345d7bd188fb602aee5cd71a1
112	112	1798786800	postgres	premiums	1ae77ee6b1ead4257196d14803ce8158aae337c6e490a32b841d2b745fa6c87b
113	113	1798786800	postgres	inbox	8d95f82a2ab93a7075c72f3656c46de5a0e76601f235b1ad69c47c792b8cd446
114	114	1798786800	postgres	inbox	3625dbd8799227ddeb281e304494b2dd4f9a2af1b01566342154a8a55cbd9cd8
119	115	1798786800	postgres	inbox	de55fa60481317f1255fde6075fa7db20402722afcd585218711f193db03028a
120	120	1798786800	postgres	inbox	efbe8328afa70ff0f15e52354c568fc27da6a6da685d8ee3ac58cb64fed1ec61
121	121	1798786800	postgres	notices	627213a3d34481e4f3a485c2a228999cc560145305d0c2800d9dfbf2fff19fd6
122	122	1798786800	postgres	notices	6f82fcf44ad7a1d8ec2f13d845d990b5c07b1c3892ae12b50dea6fc0e8a2d1e1
124	123	1798794000	postgres	premiums	4545a557acdf754a516c931f5c292ca2442f70a287f628290131034b5e8eba0f
126	125	1798794000	postgres	premiums	69456c8cf7c70065c5ba70f38ae619ee7ad63f8a60405732776e5efd1c24ed59
127	127	1799323200	postgres	inbox	a94d3333fbeefa58476cec6091324251c45e203dca41f4e6d6a6f3234334050b
128	128	1799323200	postgres	inbox	d4fd186fbaa6aecb36b32b0c66b05e4b1d5dd023a72e471b04d4aa0c183a95a4
129	129	1799323200	postgres	inbox	5f30087b3aa703457da53f2840efba6bde527f0a2105b3366789fbaa7f5619df
130	130	1799323200	postgres	inbox	0da1c652ccd1bdb1f977fcdfffa331df7cfcc4c0391b83e326bbf8a15aaa823b
131	131	1799323200	postgres	inbox	ca25e4c82447f2d6bfc30f480c60c3166c4f82f8e39f8b24a6146b04e3bfc6e4
132	132	1799323200	postgres	inbox	da956217044593252a3fe14cadde5b674c81d3db0daaad9919c2097f34337935
135	133	1799323200	postgres	premiums	82fa5acd2bbdad168d5d1aa72faa27c36403bc28e45a6be6f6ae709899d8defb
141	136	1799323200	postgres	premiums	4f229d58b88295eda887b1e82dc1c749a6f2af09c1b5fa6e4879f60f1373d49a
142	142	1799323200	postgres	notices	185f80471f2d3e5a9aac68a21406407d9a38dc2d936a4672b2ad8bba367b5f84
143	143	1799323200	postgres	notices	a4e79f1a52c356334d598516e85929202f855691b44312a8571fc329a0c885b3
144	144	1799755200	postgres	inbox	b4aa82aab3f4a3b37c5e3b6f1ba4821459288ffbdcf2471df7e470bd7e38db66
145	145	1799755200	postgres	inbox	6b37bbfe066ba1d90aac2a23811dc88bce6a546aae70422e1a319b04ddebfcaa
148	146	1799755200	postgres	inbox	e43400abbc391f5752cb547ec462f70c81785595cbf5b76fb5c1077899f37a9f
149	149	1799755200	postgres	inbox	42d0c22348d13cde2e5d8355f1768c1885841260288a5c444ade3a9216a72d53
150	150	1799755200	postgres	notices	cf2d03a42ec64e41d9f02b1fa537aa45fb067730900627bc3fd3238844d71078
153	151	1799928000	postgres	\N	85f07fb1b8b340712de71554c63b250b6a7dc6a27228ade27549943180176fdc
156	154	1799928000	postgres	\N	34af56abf75331e18ffac451ba4d58940376dff078c9e6e0c153cdf97be89428
157	157	1800446400	postgres	premiums	09139e3fa281d533fe103b3bc6b3eec635f4ec43645f250425217658bc2a0e70
158	158	1800446400	postgres	refunds	6787b3d0d4417b339aa3a61660a616c3b91fdc120f276c0b26c6f80f3e340421
161	159	1800446400	postgres	payouts	5842a7569c6290a9b310bbc5b9f2c4f4a973773a10b22f2cbde670292ae0bfe6
162	162	1800446400	postgres	premiums	1f5efb3447fc51d33f84bab68b1ab5a4b19a0217eac3bf8c7c017a4c58c7bc50
165	163	1800446400	postgres	premiums	7628e4682386c20d17b26b9807ab1399d8eec3887d582b5e333adfc67c3955b1
168	166	1800446400	postgres	payouts	ff3a2d68041d0bcb8832466d1eac5af925a49e855df2ef4e2284ce2967bc90aa
170	169	1800446400	postgres	notices	3d6ea72e87d4f48def3f989457d89991d1a5b6535e0da9e4178dfd4d930ebe60
172	171	1800446400	postgres	premiums	34c43d876ea995a6d2402bd8dea8b733a667d38da588cf5317c0f7c20715b94e
173	173	1800446400	postgres	notices	5fcca0aafac3643bb935c92419e68b4078ea55caa1f281751863d927078c625a
174	174	1800446400	postgres	premiums	cb59d741d51c18d8668d51ac61e21f8d305895e400e90b400242dd8061d209e3
175	175	1800446400	postgres	notices	2dfb354b25e9321dee9ba3e1820a7ee46056645c24e91fbd50b49279c9c17217
178	176	1800446400	postgres	notices	2209f716db62932f2182a9e190f80827f690024c5d029d891c5c7fde03c3c1e2
179	179	1800446400	postgres	notices	927e7a1214cf5e1498ea41045d6aaebfb5e1f78501ebda14a6eafdbfd99c4508
180	180	1800446400	postgres	notices	5ae338df34b8aa5afb4bba3a93c6f95dc41925abd23a762706e400baf98343e5
181	181	1800446400	postgres	premiums	4db4a0bb07a6b21b42e816c51ed5ebb6b454a35ad666747aba3b96b713a482f3
182	182	1800446400	postgres	premiums	2b63d4c2691dc00009096c5b613853787847f4a442e65e0c58660bff8a5e24e9
183	183	1800446400	postgres	inbox	82bd63a679d0f91817176ca98ced3174500ce8be8b7068bb2f85ecc0ddaaa19b
184	184	1800446400	postgres	premiums	5329cef34d9c5542da7c9570a2d88fcadf3776aa9ea81860feb61193abb0e366
185	185	1800446400	postgres	inbox	9f5d65225fd07ec03fb94f38d1d8ae2865f898c0f2c4d2894792e9549cef5d57
186	186	1800446400	postgres	inbox	678d9483ab61f052051c1f4cff5e3136b19098a515cfa1be04558efc55e4eb51
187	187	1800446400	postgres	inbox	d99e1f6356a454edfa716c23546568d62d8c50e860163afc06f9ac9507468fcc
188	188	1801051200	postgres	inbox	7124e024d0a025c5ed1601f7e3ab99b80744df8039c4d18bb73916fd3fac69bf
189	189	1801051200	postgres	inbox	3eec2b1a7d296b511c578f28a85d7cbc10ff812b135f283cf694e7b8eb15a47e
190	190	1801051200	postgres	inbox	ad97159d82b13071dfd169b230195945b47d86b1a2fdb21401e699f5f58ef40f
193	191	1801051200	postgres	inbox	a19ae76c8ee4384fdb0aae7cc3f364f000635ec7bfe749772f07606bf0cb8d5f
194	194	1801051200	postgres	inbox	d498f3079df24fa0ae49539ae10f6132c299c1ea814458054a331d1fbe2383e6
195	195	1801051200	postgres	inbox	4fbb394592c6cfefe6df90d234b2ae5e55a950fc282010d2001863039ce6652c
196	196	1801465200	postgres	runs	5c6948e7366194fa3a6bc9ea63b9cf07a51a06c68627bfb0a3530dc3de04618d
197	197	1801465200	postgres	cooling-off	ee582391fb01b3206bd1b64e02f854ab5b8bae5970e4d43bc55d77286b758bed
198	198	1801465200	postgres	runs	58ef37b23787eb9ec1571972d2cd2506168bffe9e042423e1484da3e39dff77e
209	199	1801465200	postgres	runs	92c4af51cc720b876f65d864b0fa9e027502d2577fcf1dc06ee1bbc169680f9c
210	210	1801465200	postgres	runs	a7f161da683bd70d7261cebf2c7ee18b676b69af27d981dad614e134cf26e91a
211	211	1801465200	postgres	runs	6230b3f42a695b34f62de601706b7057141aecd4653f1e8bd4aa4c04e1f521ab
221	212	1801465200	postgres	premiums	e0e69ee5bec6aa8a56d4f98f85ea356270833d6469e37da0572989620bf2db9c
238	222	1801465200	postgres	premiums	8fbf9eb3739dc79b4503efa0586aac2fd0ccb3ec51cde74d16ae8179c7ceb73a
239	239	1801465200	postgres	premiums	acf616075265b0cdf02c7d11acfe7e7b8b4b0feda6ae8b2764117481d096936a
242	240	1801465200	postgres	notices	43cc716cbaec82ff2e8b3ffbb38f76069613d7cc705034bc198319f784773826
244	243	1801465200	postgres	premiums	43043cb752936fdd1815a81ab9467348db4b3329e869cf79004179b1f0947791
247	245	1801465200	postgres	notices	589842e81b35d459b334ddebe9c3edd81a7a0f94c0d16a8fcf639dcee10da302
248	248	1801465200	postgres	premiums	34b476be93928313a44a76733ba09dd95985c4a1e42695270a454dc220128ba5
249	249	1801465200	postgres	premiums	daee2f03eb3f6f7857bd1f7178ad3a1856dde2f5b9ae9dcf05da122ac3e167b4
250	250	1801465200	postgres	premiums	b6e281959fe99a8677514dc5bac18911f1f716cc670422d925ff95fb252e94b2
251	251	1801465200	postgres	inbox	46ec55234f7fb5d040e990cbedd9efb0e3d2befd3c6f0d22ba35c1f2d78e4df8
252	252	1801465200	postgres	premiums	c9ad30bb779fc15a52cf7c5f0922fcb288549a34c4b9df79d00a214e4e912aa6
253	253	1801465200	postgres	inbox	70673308807e976f2f8e6987656399dd2b43a8ddd19c6afad7b5a52aeb23d814
254	254	1801465200	postgres	inbox	e132939eb4019081d33c0db514aed6c8259ba3a9cf2f47a6944eb12bb9bb8bb9
255	255	1801465200	postgres	inbox	7783c5131a28f84d51d234fb039796de48498898f5c6498b7be29c0e6e8ba768
256	256	1802260800	postgres	inbox	29125d74596906e324a4cf63152417e3a096bc2f646217fa69cf7c89e0e5ab7d
257	257	1802260800	postgres	inbox	89ca5e26f17038ecfe933534c0132b33eb78a731cedfa822d5a240017cdb89ea
258	258	1802260800	postgres	inbox	60b820aadfc4382272b71b5f5bd9c8c6e9d444c6d57fb70367181b6067715a5e
259	259	1802260800	postgres	inbox	ae24eaf21465899071e5fd7fc61fb506f4451c7458881e4dd9423ed8793d4012
262	260	1802260800	postgres	inbox	1c1e5f3372dc892f14a74a9c621f34e708f31c897b52ea7dd18b46b65ba8afb6
263	263	1802260800	postgres	inbox	c0fce02c190dfef79006e8699882b1f5490c4dd970334ee4c9098e9080b379b1
264	264	1802260800	postgres	inbox	1a707955baefa64fdd10a439688ad4477f3c318690168294382b60ea4f8e0313
265	265	1802260800	postgres	inbox	d654b85afae4c719ecd3f692ab7656f33201ae6c28569a5e284bbb28088824b0
266	266	1802260800	postgres	inbox	3e1eec390d5081041bd3bed2f9092f21fdb2abf7a59d78f83efb503c1965c2f7
269	267	1802260800	postgres	notices	7a14683ccd8470e0a155a3bd7c2568af11a89bf882bd211c90a55df642dcdb4c
271	270	1802260800	postgres	premiums	b8a344358f11084c4b879b2eb701cd567e287c8abe8e7735f690294d33664226
272	272	1802260800	postgres	notices	ff0fbca5bbbf29fcb13683c99ac6677b7bb2f96a3df01dbdcf14df49d4b88886
276	273	1802260800	postgres	premiums	9ff30dab38adf57389f47ec1c8934bccd7437ec989537b2c03e5dff7f21fc3d6
282	277	1802260800	postgres	premiums	a1a3172d7e6039a59465b7ddabd2f18d4a52f7f2fd45e94c6d46450036babd2f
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
notices:2027-01	165
bank:files	171
bank:imports	185
bank:imports	189
runs	196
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
1	StoreCreated	settings		{"storeId":"Q1LN5GN97A","rehearsal":true,"demo":false,"timeZone":"Etc/UTC"}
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
63	NoticeRequested	notice:debits-policy-S-1		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
46	PremiumFellDue	collection:2027-01:P-1011		{"amountCents":2730,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
47	PremiumFellDue	collection:2027-01:P-1012		{"amountCents":31000,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
48	PremiumFellDue	collection:2027-01:S-1		{"amountCents":4000,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-07T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"},"rail":"sepa"}
49	PremiumFellDue	collection:2027-01:S-2		{"amountCents":5550,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-07T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"},"rail":"sepa"}
50	CollectionRunProgressed	run:2027-01		{"through":"S-2","part":{"billed":{"count":14,"totals":[{"cents":157770,"currency":"EUR"}]},"excluded":{}}}
51	PremiumCollectionRequested	collection:2027-01:P-1001		{"attempt":1,"rail":"rehearsal","account":11,"amountCents":8500,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
52	PremiumCollectionRequested	collection:2027-01:P-1002		{"attempt":1,"rail":"rehearsal","account":12,"amountCents":4250,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
53	PremiumCollectionRequested	collection:2027-01:P-1003		{"attempt":1,"rail":"rehearsal","account":13,"amountCents":1990,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
54	PremiumCollectionRequested	collection:2027-01:P-1004		{"attempt":1,"rail":"rehearsal","account":14,"amountCents":12000,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
55	PremiumCollectionRequested	collection:2027-01:P-1005		{"attempt":1,"rail":"rehearsal","account":15,"amountCents":6425,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
56	PremiumCollectionRequested	collection:2027-01:P-1006		{"attempt":1,"rail":"rehearsal","account":16,"amountCents":1200,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
57	PremiumCollectionRequested	collection:2027-01:P-1007		{"attempt":1,"rail":"rehearsal","account":17,"amountCents":23040,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
58	PremiumCollectionRequested	collection:2027-01:P-1008		{"attempt":1,"rail":"rehearsal","account":18,"amountCents":3310,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
59	PremiumCollectionRequested	collection:2027-01:P-1009		{"attempt":1,"rail":"rehearsal","account":19,"amountCents":5775,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
60	PremiumCollectionRequested	collection:2027-01:P-1010		{"attempt":1,"rail":"rehearsal","account":20,"amountCents":48000,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
61	PremiumCollectionRequested	collection:2027-01:P-1011		{"attempt":1,"rail":"rehearsal","account":21,"amountCents":2730,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
62	PremiumCollectionRequested	collection:2027-01:P-1012		{"attempt":1,"rail":"rehearsal","account":22,"amountCents":31000,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
66	NoticeSent	notice:debits-policy-S-1		{"deadline":null}
91	NoticeRequested	notice:failed-payment-collection-P-1001-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
92	NoticeRequested	notice:failed-payment-collection-P-1004-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
93	NoticeRequested	notice:failed-payment-collection-P-1008-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
94	NoticeRequested	notice:failed-payment-collection-P-1009-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
95	NoticeRequested	notice:failed-payment-collection-P-1010-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
97	PremiumCollectionRequested	collection:2027-01:S-1		{"attempt":1,"rail":"sepa","account":24,"amountCents":4000,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
98	PremiumCollectionRequested	collection:2027-01:S-2		{"attempt":1,"rail":"sepa","account":25,"amountCents":5550,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
99	NoticeSent	notice:failed-payment-collection-P-1001-2027-01		{"deadline":null}
100	NoticeSent	notice:failed-payment-collection-P-1004-2027-01		{"deadline":null}
101	NoticeSent	notice:failed-payment-collection-P-1008-2027-01		{"deadline":null}
102	NoticeSent	notice:failed-payment-collection-P-1009-2027-01		{"deadline":null}
103	NoticeSent	notice:failed-payment-collection-P-1010-2027-01		{"deadline":null}
104	BankFileWritten	bankfile:TESTE5ZNFQ-FD97-SZK9S3	bank:files	{"contents":{"payouts":false,"total":{"cents":9550,"currency":"EUR"},"settlesOn":"2027-01-06","leavesAt":"2027-01-01T07:00:00Z","handInBy":"2027-01-04T09:00:00Z","staleAt":"2027-01-11T07:00:00Z","requests":[[97,98]]}}
105	PremiumCollectionPrepared	collection:2027-01:S-1		{"attempt":1,"reference":"TESTE5ZNFQ-D97-SZK9S3","indexed":false}
106	PremiumCollectionPrepared	collection:2027-01:S-2		{"attempt":1,"reference":"TESTE5ZNFQ-D98-PYC8GW","indexed":false}
110	BankFileStaged	bankfile:TESTE5ZNFQ-FD97-SZK9S3		{"token":"98bc0cbcaa15e258"}
111	BankFilePutInOutbox	bankfile:TESTE5ZNFQ-FD97-SZK9S3		{}
113	BankImportPartStored	bankpart:d7ee920b973d20d0da59-0		{}
115	PremiumCollectionAttemptFailed	collection:2027-01:S-1		{"attempt":1,"reason":{"code":"no_mandate","railCode":"MD01"},"unknown":false,"retryAt":null}
116	PremiumCollectionEscalated	collection:2027-01:S-1		{"attempts":1,"reason":{"code":"no_mandate","railCode":"MD01"}}
117	NoticeFellDue	notice:failed-payment-collection-S-1-2027-01	of:S-1notices:2026-12notices:2027-01	{"policy":"S-1","topic":"failed-payment","about":"collection:2027-01:S-1","dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
118	NoticeFellDue	notice:lapse-warning-collection-S-1-2027-01	of:S-1notices:2027-01	{"policy":"S-1","topic":"lapse-warning","about":"collection:2027-01:S-1","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
119	BankFileAccepted	bankfile:TESTE5ZNFQ-FD97-SZK9S3		{}
64	NoticeEscalated	notice:debits-policy-S-2		{"reason":{"code":"no_email"}}
65	CollectionRunBilled	run:2027-01		{}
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
96	MessageReceived	message:rehearsal-1-collection-P-1011-2027-01		{"rail":"rehearsal","at":"2027-01-01T07:00:00Z"}
107	MessageTranslated	message:rehearsal-1-collection-P-1011-2027-01	message-about:collection:2027-01:P-1011	{"about":["collection:2027-01:P-1011"]}
108	PremiumCollectionSubmitted	collection:2027-01:S-1		{"attempt":1,"askAt":"2027-01-11T07:00:00Z"}
109	PremiumCollectionSubmitted	collection:2027-01:S-2		{"attempt":1,"askAt":"2027-01-11T07:00:00Z"}
112	BankFileTaken	bankfile:TESTE5ZNFQ-FD97-SZK9S3		{}
114	BankImportReceived	bankimport:d7ee920b973d20d0da59	bank:imports	{"at":"2027-01-01T07:00:00Z","messageTypes":["pain.002.001.10"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
120	BankImportMatched	bankimport:d7ee920b973d20d0da59		{"counts":{"paid":0,"rejected":1,"returned":0,"alreadyKnown":0,"filesAccepted":1,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
121	NoticeRequested	notice:failed-payment-collection-S-1-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
122	NoticeSent	notice:failed-payment-collection-S-1-2027-01		{"deadline":null}
123	PremiumCollectionRequested	collection:2027-01:P-1002		{"attempt":2,"rail":"rehearsal","account":12,"amountCents":4250,"at":"2027-01-01T09:00:00Z","askAt":"2027-01-01T10:00:00Z"}
124	PremiumCollectionRequested	collection:2027-01:P-1012		{"attempt":2,"rail":"rehearsal","account":22,"amountCents":31000,"at":"2027-01-01T09:00:00Z","askAt":"2027-01-01T10:00:00Z"}
125	PremiumCollected	collection:2027-01:P-1002		{"attempt":2,"amountCents":4250,"at":"2027-01-01T09:00:00Z"}
126	PremiumCollected	collection:2027-01:P-1012		{"attempt":2,"amountCents":31000,"at":"2027-01-01T09:00:00Z"}
127	BankImportPartStored	bankpart:28d6b26d79c6b8563736-0		{}
128	BankImportReceived	bankimport:28d6b26d79c6b8563736	bank:imports	{"at":"2027-01-07T12:00:00Z","messageTypes":["camt.053.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
131	BankFileBooked	bankfile:TESTE5ZNFQ-FD97-SZK9S3		{}
129	BankFileSumReported	bankfile:TESTE5ZNFQ-FD97-SZK9S3		{"sum":{"cents":5550,"feeCents":0,"count":1,"bookedOn":"2027-01-06","occurrence":1,"source":null}}
130	PremiumCollected	collection:2027-01:S-2		{"attempt":1,"amountCents":5550,"at":"2027-01-07T12:00:00Z"}
132	BankImportMatched	bankimport:28d6b26d79c6b8563736		{"counts":{"paid":1,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
133	PremiumCollectionRequested	collection:2027-01:P-1001		{"attempt":2,"rail":"rehearsal","account":11,"amountCents":8500,"at":"2027-01-07T12:00:00Z","askAt":"2027-01-07T13:00:00Z"}
134	PremiumCollectionRequested	collection:2027-01:P-1009		{"attempt":2,"rail":"rehearsal","account":19,"amountCents":5775,"at":"2027-01-07T12:00:00Z","askAt":"2027-01-07T13:00:00Z"}
135	PremiumCollectionRequested	collection:2027-01:P-1010		{"attempt":2,"rail":"rehearsal","account":20,"amountCents":48000,"at":"2027-01-07T12:00:00Z","askAt":"2027-01-07T13:00:00Z"}
136	PremiumCollected	collection:2027-01:P-1001		{"attempt":2,"amountCents":8500,"at":"2027-01-07T12:00:00Z"}
137	NoticeWithdrawn	notice:lapse-warning-collection-P-1001-2027-01		{"why":"no_longer_owed"}
138	PremiumCollectionAttemptFailed	collection:2027-01:P-1009		{"attempt":2,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":"2027-01-14T12:00:00Z"}
139	NoticeFellDueAgain	notice:failed-payment-collection-P-1009-2027-01	notices:2027-01	{"dueAt":"2027-01-07T12:00:00Z","lateAt":"2027-01-08T12:00:00Z"}
140	PremiumCollected	collection:2027-01:P-1010		{"attempt":2,"amountCents":48000,"at":"2027-01-07T12:00:00Z"}
141	NoticeWithdrawn	notice:lapse-warning-collection-P-1010-2027-01		{"why":"no_longer_owed"}
143	NoticeSent	notice:failed-payment-collection-P-1009-2027-01		{"deadline":null}
142	NoticeRequested	notice:failed-payment-collection-P-1009-2027-01		{"attempt":2,"givenUpAt":"2027-01-07T13:00:00Z"}
144	BankImportPartStored	bankpart:bb3bd911096505167599-0		{}
145	BankImportReceived	bankimport:bb3bd911096505167599	bank:imports	{"at":"2027-01-12T12:00:00Z","messageTypes":["camt.054.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
146	PremiumReturned	collection:2027-01:S-2	returned:2027-01	{"attempt":1,"reason":{"code":"insufficient_funds","railCode":"AM04"},"fee":{"cents":300,"currency":"EUR"},"retryAt":"2027-01-15T12:00:00Z"}
147	NoticeFellDue	notice:failed-payment-collection-S-2-2027-01	of:S-2notices:2027-01	{"policy":"S-2","topic":"failed-payment","about":"collection:2027-01:S-2","dueAt":"2027-01-12T12:00:00Z","lateAt":"2027-01-13T12:00:00Z"}
148	NoticeFellDue	notice:lapse-warning-collection-S-2-2027-01	of:S-2notices:2027-01	{"policy":"S-2","topic":"lapse-warning","about":"collection:2027-01:S-2","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
149	BankImportMatched	bankimport:bb3bd911096505167599		{"counts":{"paid":0,"rejected":0,"returned":1,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
150	NoticeEscalated	notice:failed-payment-collection-S-2-2027-01		{"reason":{"code":"no_email"}}
151	PolicyCancelledInCoolingOff	policy:S-1	cancelled:2027-01	{"receivedOn":"2027-01-14","at":"2027-01-14T12:00:00Z","refundLateAt":"2027-02-13T23:00:00Z"}
152	PremiumWithdrawn	collection:2027-01:S-1		{"why":"policy_cancelled"}
153	NoticeWithdrawn	notice:lapse-warning-collection-S-1-2027-01		{"why":"not_in_force"}
154	ClaimApproved	payout:claim-C-2001	like-claim:c-2001of:P-1001payouts:2027-01	{"policy":"P-1001","amountCents":42000,"currency":"EUR","dueAt":"2027-01-14T12:00:00Z","lateAt":"2027-01-21T12:00:00Z","rail":null,"account":null,"accountChanged":false,"asked":[],"premium":null}
155	ClaimApproved	payout:claim-C-2002	like-claim:c-2002of:P-1004payouts:2027-01	{"policy":"P-1004","amountCents":187550,"currency":"EUR","dueAt":"2027-01-14T12:00:00Z","lateAt":"2027-01-21T12:00:00Z","rail":null,"account":null,"accountChanged":false,"asked":[],"premium":null}
156	ClaimApproved	payout:claim-C-2003	like-claim:c-2003of:P-1010payouts:2027-01	{"policy":"P-1010","amountCents":9630,"currency":"EUR","dueAt":"2027-01-14T12:00:00Z","lateAt":"2027-01-21T12:00:00Z","rail":null,"account":null,"accountChanged":false,"asked":[],"premium":null}
157	PremiumCollectionRequested	collection:2027-01:P-1009		{"attempt":3,"rail":"rehearsal","account":19,"amountCents":5775,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
158	CoolingOffNothingToRefund	policy:S-1		{}
159	PayoutRequested	payout:claim-C-2001		{"attempt":1,"rail":"rehearsal","account":154,"amountCents":42000,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
160	PayoutRequested	payout:claim-C-2002		{"attempt":1,"rail":"rehearsal","account":155,"amountCents":187550,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
161	PayoutRequested	payout:claim-C-2003		{"attempt":1,"rail":"rehearsal","account":156,"amountCents":9630,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
162	PremiumCollectionRequested	collection:2027-01:S-2		{"attempt":2,"rail":"sepa","account":25,"amountCents":5550,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
163	PremiumCollectionAttemptFailed	collection:2027-01:P-1009		{"attempt":3,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":null}
164	PremiumCollectionEscalated	collection:2027-01:P-1009		{"attempts":3,"reason":{"code":"insufficient_funds"}}
165	NoticeFellDueAgain	notice:failed-payment-collection-P-1009-2027-01	notices:2027-01	{"dueAt":"2027-01-20T12:00:00Z","lateAt":"2027-01-21T12:00:00Z"}
166	PayoutPaid	payout:claim-C-2001		{"attempt":1,"amountCents":42000,"at":"2027-01-20T12:00:00Z"}
167	PayoutPaid	payout:claim-C-2002		{"attempt":1,"amountCents":187550,"at":"2027-01-20T12:00:00Z"}
168	PayoutPaid	payout:claim-C-2003		{"attempt":1,"amountCents":9630,"at":"2027-01-20T12:00:00Z"}
169	NoticeRequested	notice:lapse-warning-collection-P-1004-2027-01		{"attempt":1,"givenUpAt":"2027-01-20T13:00:00Z"}
170	NoticeRequested	notice:lapse-warning-collection-P-1008-2027-01		{"attempt":1,"givenUpAt":"2027-01-20T13:00:00Z"}
171	BankFileWritten	bankfile:TESTE5ZNFQ-FD162-RDCBGB	bank:files	{"contents":{"payouts":false,"total":{"cents":5550,"currency":"EUR"},"settlesOn":"2027-01-25","leavesAt":"2027-01-20T12:00:00Z","handInBy":"2027-01-21T09:00:00Z","staleAt":"2027-01-30T12:00:00Z","requests":[[162,162]]}}
172	PremiumCollectionPrepared	collection:2027-01:S-2		{"attempt":2,"reference":"TESTE5ZNFQ-D162-RDCBGB","indexed":false}
173	NoticeRequested	notice:lapse-warning-collection-P-1009-2027-01		{"attempt":1,"givenUpAt":"2027-01-20T13:00:00Z"}
174	PremiumCollectionSubmitted	collection:2027-01:S-2		{"attempt":2,"askAt":"2027-01-30T12:00:00Z"}
175	NoticeEscalated	notice:lapse-warning-collection-S-2-2027-01		{"reason":{"code":"no_email"}}
176	NoticeSent	notice:lapse-warning-collection-P-1004-2027-01		{"deadline":{"day":"2027-02-03","overAt":"2027-02-03T23:00:00Z"}}
177	NoticeSent	notice:lapse-warning-collection-P-1008-2027-01		{"deadline":{"day":"2027-02-03","overAt":"2027-02-03T23:00:00Z"}}
178	NoticeSent	notice:lapse-warning-collection-P-1009-2027-01		{"deadline":{"day":"2027-02-03","overAt":"2027-02-03T23:00:00Z"}}
179	NoticeRequested	notice:failed-payment-collection-P-1009-2027-01		{"attempt":3,"givenUpAt":"2027-01-20T13:00:00Z"}
180	NoticeSent	notice:failed-payment-collection-P-1009-2027-01		{"deadline":null}
181	BankFileStaged	bankfile:TESTE5ZNFQ-FD162-RDCBGB		{"token":"378e562d64024eeb"}
182	BankFilePutInOutbox	bankfile:TESTE5ZNFQ-FD162-RDCBGB		{}
183	BankImportPartStored	bankpart:7e5d0b318942350ab68d-0		{}
184	BankFileTaken	bankfile:TESTE5ZNFQ-FD162-RDCBGB		{}
185	BankImportReceived	bankimport:7e5d0b318942350ab68d	bank:imports	{"at":"2027-01-20T12:00:00Z","messageTypes":["pain.002.001.10"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
186	BankFileAccepted	bankfile:TESTE5ZNFQ-FD162-RDCBGB		{}
187	BankImportMatched	bankimport:7e5d0b318942350ab68d		{"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":1,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
188	BankImportPartStored	bankpart:170fff7c9a2bedbf63e0-0		{}
189	BankImportReceived	bankimport:170fff7c9a2bedbf63e0	bank:imports	{"at":"2027-01-27T12:00:00Z","messageTypes":["camt.053.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
190	BankFileSumReported	bankfile:TESTE5ZNFQ-FD162-RDCBGB		{"sum":{"cents":5550,"feeCents":0,"count":1,"bookedOn":"2027-01-25","occurrence":1,"source":null}}
191	PremiumCollected	collection:2027-01:S-2		{"attempt":2,"amountCents":5550,"at":"2027-01-27T12:00:00Z"}
192	NoticeWithdrawn	notice:failed-payment-collection-S-2-2027-01		{"why":"no_longer_owed"}
193	NoticeWithdrawn	notice:lapse-warning-collection-S-2-2027-01		{"why":"no_longer_owed"}
194	BankFileBooked	bankfile:TESTE5ZNFQ-FD162-RDCBGB		{}
195	BankImportMatched	bankimport:170fff7c9a2bedbf63e0		{"counts":{"paid":1,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
196	CollectionRunScheduled	run:2027-03	runs	{"startsAt":"2027-03-01T05:00:00Z","dueAt":"2027-03-01T05:00:00Z"}
197	CoolingOffEnded	policy:S-2		{}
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
240	NoticeRequested	notice:failed-payment-collection-P-1001-2027-02		{"attempt":1,"givenUpAt":"2027-02-01T08:00:00Z"}
249	BankFileStaged	bankfile:TESTE5ZNFQ-FD239-PEARJ6		{"token":"3078397559964120"}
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
243	BankFileWritten	bankfile:TESTE5ZNFQ-FD239-PEARJ6	bank:files	{"contents":{"payouts":false,"total":{"cents":5550,"currency":"EUR"},"settlesOn":"2027-02-03","leavesAt":"2027-02-01T07:00:00Z","handInBy":"2027-02-01T09:00:00Z","staleAt":"2027-02-11T07:00:00Z","requests":[[239,239]]}}
244	PremiumCollectionPrepared	collection:2027-02:S-2		{"attempt":1,"reference":"TESTE5ZNFQ-D239-PEARJ6","indexed":false}
252	BankFileTaken	bankfile:TESTE5ZNFQ-FD239-PEARJ6		{}
254	BankFileAccepted	bankfile:TESTE5ZNFQ-FD239-PEARJ6		{}
241	NoticeRequested	notice:failed-payment-collection-P-1002-2027-02		{"attempt":1,"givenUpAt":"2027-02-01T08:00:00Z"}
242	NoticeRequested	notice:failed-payment-collection-P-1005-2027-02		{"attempt":1,"givenUpAt":"2027-02-01T08:00:00Z"}
245	NoticeSent	notice:failed-payment-collection-P-1001-2027-02		{"deadline":null}
246	NoticeSent	notice:failed-payment-collection-P-1002-2027-02		{"deadline":null}
247	NoticeSent	notice:failed-payment-collection-P-1005-2027-02		{"deadline":null}
251	BankImportPartStored	bankpart:2860743d20ba44281376-0		{}
253	BankImportReceived	bankimport:2860743d20ba44281376	bank:imports	{"at":"2027-02-01T07:00:00Z","messageTypes":["pain.002.001.10"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
255	BankImportMatched	bankimport:2860743d20ba44281376		{"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":1,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
248	PremiumCollectionSubmitted	collection:2027-02:S-2		{"attempt":1,"askAt":"2027-02-11T07:00:00Z"}
250	BankFilePutInOutbox	bankfile:TESTE5ZNFQ-FD239-PEARJ6		{}
256	BankImportPartStored	bankpart:7ea305e8b875d9d43028-0		{}
257	BankImportReceived	bankimport:7ea305e8b875d9d43028	bank:imports	{"at":"2027-02-10T12:00:00Z","messageTypes":["camt.053.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
258	BankImportPartStored	bankpart:4983953f406f580734d0-0		{}
259	BankImportReceived	bankimport:4983953f406f580734d0	bank:imports	{"at":"2027-02-10T12:00:00Z","messageTypes":["camt.054.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
260	PremiumReturned	collection:2027-02:S-2	returned:2027-02	{"attempt":1,"reason":{"code":"insufficient_funds","railCode":"AM04"},"fee":{"cents":300,"currency":"EUR"},"retryAt":"2027-02-15T12:00:00Z"}
261	NoticeFellDue	notice:failed-payment-collection-S-2-2027-02	of:S-2notices:2027-02	{"policy":"S-2","topic":"failed-payment","about":"collection:2027-02:S-2","dueAt":"2027-02-10T12:00:00Z","lateAt":"2027-02-11T12:00:00Z"}
262	NoticeFellDue	notice:lapse-warning-collection-S-2-2027-02	of:S-2notices:2027-02	{"policy":"S-2","topic":"lapse-warning","about":"collection:2027-02:S-2","dueAt":"2027-02-15T05:00:00Z","lateAt":"2027-02-16T05:00:00Z"}
263	BankImportMatched	bankimport:4983953f406f580734d0		{"counts":{"paid":0,"rejected":0,"returned":1,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
264	BankFileSumReported	bankfile:TESTE5ZNFQ-FD239-PEARJ6		{"sum":{"cents":5550,"feeCents":0,"count":1,"bookedOn":"2027-02-03","occurrence":1,"source":null}}
265	BankFileBooked	bankfile:TESTE5ZNFQ-FD239-PEARJ6		{}
266	BankImportMatched	bankimport:7ea305e8b875d9d43028		{"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":1,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
267	LapseDeadlinePassed	notice:lapse-warning-collection-P-1004-2027-01		{"lateAt":"2027-02-17T12:00:00Z"}
268	LapseDeadlinePassed	notice:lapse-warning-collection-P-1008-2027-01		{"lateAt":"2027-02-17T12:00:00Z"}
269	LapseDeadlinePassed	notice:lapse-warning-collection-P-1009-2027-01		{"lateAt":"2027-02-17T12:00:00Z"}
270	PremiumCollected	collection:2027-02:P-1006		{"attempt":1,"amountCents":1200,"at":"2027-02-10T12:00:00Z"}
271	PremiumCollected	collection:2027-02:P-1012		{"attempt":1,"amountCents":31000,"at":"2027-02-10T12:00:00Z"}
272	NoticeEscalated	notice:failed-payment-collection-S-2-2027-02		{"reason":{"code":"no_email"}}
273	PremiumCollectionRequested	collection:2027-02:P-1004		{"attempt":2,"rail":"rehearsal","account":14,"amountCents":12000,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
274	PremiumCollectionRequested	collection:2027-02:P-1011		{"attempt":2,"rail":"rehearsal","account":21,"amountCents":2730,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
275	PremiumCollectionRequested	collection:2027-02:P-1001		{"attempt":2,"rail":"rehearsal","account":11,"amountCents":8500,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
276	PremiumCollectionRequested	collection:2027-02:P-1005		{"attempt":2,"rail":"rehearsal","account":15,"amountCents":6425,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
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
96	{"raw":"1 collection:2027-01:P-1011"}
104	{"raw":"<?xml version=\\"1.0\\" encoding=\\"UTF-8\\"?>\\n<!-- REHEARSAL FILE: never send it to a bank -->\\n<Document xmlns=\\"urn:iso:std:iso:20022:tech:xsd:pain.008.001.08\\">\\n<CstmrDrctDbtInitn>\\n<GrpHdr><MsgId>TESTE5ZNFQ-FD97-SZK9S3</MsgId><CreDtTm>2027-01-01T07:00:00Z</CreDtTm><NbOfTxs>2</NbOfTxs><CtrlSum>95.50</CtrlSum><InitgPty><Nm>REHEARSAL Example Insurance</Nm></InitgPty></GrpHdr>\\n<PmtInf><PmtInfId>TESTE5ZNFQ-BD97-SZK9S3</PmtInfId><PmtMtd>DD</PmtMtd><BtchBookg>true</BtchBookg><NbOfTxs>2</NbOfTxs><CtrlSum>95.50</CtrlSum><PmtTpInf><SvcLvl><Cd>SEPA</Cd></SvcLvl><LclInstrm><Cd>CORE</Cd></LclInstrm><SeqTp>RCUR</SeqTp></PmtTpInf><ReqdColltnDt>2027-01-06</ReqdColltnDt><Cdtr><Nm>Example Insurance</Nm></Cdtr><CdtrAcct><Id><IBAN>DE02120300000000202051</IBAN></Id></CdtrAcct><CdtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></CdtrAgt><ChrgBr>SLEV</ChrgBr><CdtrSchmeId><Id><PrvtId><Othr><Id>DE98ZZZ09999999999</Id><SchmeNm><Prtry>SEPA</Prtry></SchmeNm></Othr></PrvtId></Id></CdtrSchmeId>\\n<DrctDbtTxInf><PmtId><EndToEndId>TESTE5ZNFQ-D97-SZK9S3</EndToEndId></PmtId><InstdAmt Ccy=\\"EUR\\">40.00</InstdAmt><DrctDbtTx><MndtRltdInf><MndtId>M-1</MndtId><DtOfSgntr>2026-12-01</DtOfSgntr></MndtRltdInf></DrctDbtTx><DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt><Dbtr><Nm>Zoe Example</Nm></Dbtr><DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct><RmtInf><Ustrd>REHEARSAL Premium 2027-01 policy S-1</Ustrd></RmtInf></DrctDbtTxInf>\\n<DrctDbtTxInf><PmtId><EndToEndId>TESTE5ZNFQ-D98-PYC8GW</EndToEndId></PmtId><InstdAmt Ccy=\\"EUR\\">55.50</InstdAmt><DrctDbtTx><MndtRltdInf><MndtId>M-2</MndtId><DtOfSgntr>2026-12-01</DtOfSgntr></MndtRltdInf></DrctDbtTx><DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt><Dbtr><Nm>Yann Sample</Nm></Dbtr><DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct><RmtInf><Ustrd>REHEARSAL Premium 2027-01 policy S-2</Ustrd></RmtInf></DrctDbtTxInf></PmtInf></CstmrDrctDbtInitn>\\n</Document>\\n"}
113	{"raw":"[{\\"Payment\\":[{\\"payout\\":false,\\"request\\":97,\\"check\\":871999267},{\\"Rejected\\":{\\"code\\":\\"MD01\\"}}]},{\\"File\\":[{\\"payout\\":false,\\"request\\":97,\\"check\\":871999267},\\"Accepted\\"]}]"}
114	{"raw":"REHEARSAL-10D6970F-pain002.xml"}
127	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":97,\\"check\\":871999267},{\\"Booked\\":{\\"cents\\":5550,\\"feeCents\\":0,\\"count\\":1,\\"bookedOn\\":\\"2027-01-06\\",\\"occurrence\\":1,\\"source\\":null}}]}]"}
128	{"raw":"REHEARSAL-223C9426-camt053.xml"}
144	{"raw":"[{\\"Payment\\":[{\\"payout\\":false,\\"request\\":98,\\"check\\":770056732},{\\"Returned\\":{\\"cents\\":5850,\\"fee\\":300,\\"code\\":\\"AM04\\"}}]}]"}
145	{"raw":"REHEARSAL-38415FD4-camt054.xml"}
151	{"note":"Notice by email"}
154	{"person":{"holder":"Ada Example","iban":"DE72000000000000001001"}}
155	{"person":{"holder":"Dario Esempio","iban":"DE88000000000000001004"}}
156	{"person":{"holder":"Jörg Muster","iban":"DE23000000000000001010"}}
171	{"raw":"<?xml version=\\"1.0\\" encoding=\\"UTF-8\\"?>\\n<!-- REHEARSAL FILE: never send it to a bank -->\\n<Document xmlns=\\"urn:iso:std:iso:20022:tech:xsd:pain.008.001.08\\">\\n<CstmrDrctDbtInitn>\\n<GrpHdr><MsgId>TESTE5ZNFQ-FD162-RDCBGB</MsgId><CreDtTm>2027-01-20T12:00:00Z</CreDtTm><NbOfTxs>1</NbOfTxs><CtrlSum>55.50</CtrlSum><InitgPty><Nm>REHEARSAL Example Insurance</Nm></InitgPty></GrpHdr>\\n<PmtInf><PmtInfId>TESTE5ZNFQ-BD162-RDCBGB</PmtInfId><PmtMtd>DD</PmtMtd><BtchBookg>true</BtchBookg><NbOfTxs>1</NbOfTxs><CtrlSum>55.50</CtrlSum><PmtTpInf><SvcLvl><Cd>SEPA</Cd></SvcLvl><LclInstrm><Cd>CORE</Cd></LclInstrm><SeqTp>RCUR</SeqTp></PmtTpInf><ReqdColltnDt>2027-01-25</ReqdColltnDt><Cdtr><Nm>Example Insurance</Nm></Cdtr><CdtrAcct><Id><IBAN>DE02120300000000202051</IBAN></Id></CdtrAcct><CdtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></CdtrAgt><ChrgBr>SLEV</ChrgBr><CdtrSchmeId><Id><PrvtId><Othr><Id>DE98ZZZ09999999999</Id><SchmeNm><Prtry>SEPA</Prtry></SchmeNm></Othr></PrvtId></Id></CdtrSchmeId>\\n<DrctDbtTxInf><PmtId><EndToEndId>TESTE5ZNFQ-D162-RDCBGB</EndToEndId></PmtId><InstdAmt Ccy=\\"EUR\\">55.50</InstdAmt><DrctDbtTx><MndtRltdInf><MndtId>M-2</MndtId><DtOfSgntr>2026-12-01</DtOfSgntr></MndtRltdInf></DrctDbtTx><DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt><Dbtr><Nm>Yann Sample</Nm></Dbtr><DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct><RmtInf><Ustrd>REHEARSAL Premium 2027-01 policy S-2</Ustrd></RmtInf></DrctDbtTxInf></PmtInf></CstmrDrctDbtInitn>\\n</Document>\\n"}
183	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":162,\\"check\\":819342859},\\"Accepted\\"]}]"}
185	{"raw":"REHEARSAL-27692C6B-pain002.xml"}
188	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":162,\\"check\\":819342859},{\\"Booked\\":{\\"cents\\":5550,\\"feeCents\\":0,\\"count\\":1,\\"bookedOn\\":\\"2027-01-25\\",\\"occurrence\\":1,\\"source\\":null}}]}]"}
189	{"raw":"REHEARSAL-39E0E6FC-camt053.xml"}
243	{"raw":"<?xml version=\\"1.0\\" encoding=\\"UTF-8\\"?>\\n<!-- REHEARSAL FILE: never send it to a bank -->\\n<Document xmlns=\\"urn:iso:std:iso:20022:tech:xsd:pain.008.001.08\\">\\n<CstmrDrctDbtInitn>\\n<GrpHdr><MsgId>TESTE5ZNFQ-FD239-PEARJ6</MsgId><CreDtTm>2027-02-01T07:00:00Z</CreDtTm><NbOfTxs>1</NbOfTxs><CtrlSum>55.50</CtrlSum><InitgPty><Nm>REHEARSAL Example Insurance</Nm></InitgPty></GrpHdr>\\n<PmtInf><PmtInfId>TESTE5ZNFQ-BD239-PEARJ6</PmtInfId><PmtMtd>DD</PmtMtd><BtchBookg>true</BtchBookg><NbOfTxs>1</NbOfTxs><CtrlSum>55.50</CtrlSum><PmtTpInf><SvcLvl><Cd>SEPA</Cd></SvcLvl><LclInstrm><Cd>CORE</Cd></LclInstrm><SeqTp>RCUR</SeqTp></PmtTpInf><ReqdColltnDt>2027-02-03</ReqdColltnDt><Cdtr><Nm>Example Insurance</Nm></Cdtr><CdtrAcct><Id><IBAN>DE02120300000000202051</IBAN></Id></CdtrAcct><CdtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></CdtrAgt><ChrgBr>SLEV</ChrgBr><CdtrSchmeId><Id><PrvtId><Othr><Id>DE98ZZZ09999999999</Id><SchmeNm><Prtry>SEPA</Prtry></SchmeNm></Othr></PrvtId></Id></CdtrSchmeId>\\n<DrctDbtTxInf><PmtId><EndToEndId>TESTE5ZNFQ-D239-PEARJ6</EndToEndId></PmtId><InstdAmt Ccy=\\"EUR\\">55.50</InstdAmt><DrctDbtTx><MndtRltdInf><MndtId>M-2</MndtId><DtOfSgntr>2026-12-01</DtOfSgntr></MndtRltdInf></DrctDbtTx><DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt><Dbtr><Nm>Yann Sample</Nm></Dbtr><DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct><RmtInf><Ustrd>REHEARSAL Premium 2027-02 policy S-2</Ustrd></RmtInf></DrctDbtTxInf></PmtInf></CstmrDrctDbtInitn>\\n</Document>\\n"}
251	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":239,\\"check\\":753230406},\\"Accepted\\"]}]"}
253	{"raw":"REHEARSAL-2558D0C6-pain002.xml"}
256	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":239,\\"check\\":753230406},{\\"Booked\\":{\\"cents\\":5550,\\"feeCents\\":0,\\"count\\":1,\\"bookedOn\\":\\"2027-02-03\\",\\"occurrence\\":1,\\"source\\":null}}]}]"}
257	{"raw":"REHEARSAL-17BB3F1B-camt053.xml"}
258	{"raw":"[{\\"Payment\\":[{\\"payout\\":false,\\"request\\":239,\\"check\\":753230406},{\\"Returned\\":{\\"cents\\":5850,\\"fee\\":300,\\"code\\":\\"AM04\\"}}]}]"}
259	{"raw":"REHEARSAL-24BC9618-camt054.xml"}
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
-3163215488516332383	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-01","rail":null,"lateAt":"2027-01-02T05:00:00Z","reason":"account_blocked","assignee":null,"snoozedUntil":null}	1	12000
-2799715044858266957	{"list":"notices","lane":"attention","state":"needs_attention","currency":"EUR","period":null,"rail":null,"lateAt":"2027-01-02T07:00:00Z","reason":"no_email","assignee":null,"snoozedUntil":null}	1	0
3899972672956937555	{"list":"premiums","lane":"closed","state":"paid","currency":"EUR","period":"2027-01","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	9	127135
5146081126468089757	{"list":"runs","lane":"closed","state":"done","currency":"EUR","period":"2027-01","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
-4598135807314639389	{"list":"cooling_off","lane":"closed","state":"done","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	13	0
-152779583806164545	{"list":"notices","lane":"closed","state":"done","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	11	0
6007156004222571236	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-01","rail":null,"lateAt":"2027-01-02T05:00:00Z","reason":"invalid_iban","assignee":null,"snoozedUntil":null}	1	3310
2418576281698295972	{"list":"inbox","lane":"closed","state":"done","currency":"EUR","period":null,"rail":"sepa","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	8	0
2314696534829148125	{"list":"inbox","lane":"closed","state":"done","currency":"EUR","period":null,"rail":"rehearsal","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
-7483071252461403214	{"list":"premiums","lane":"closed","state":"withdrawn","currency":"EUR","period":"2027-01","rail":"sepa","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	4000
8499813715538873728	{"list":"refunds","lane":"closed","state":"done","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
-6233911243487219837	{"list":"bank_files","lane":"closed","state":"done","currency":"EUR","period":null,"rail":"sepa","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	3	20650
5474871702302027306	{"list":"notices","lane":"closed","state":"withdrawn","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	7	0
4724634261650804452	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-01","rail":null,"lateAt":"2027-01-02T05:00:00Z","reason":"insufficient_funds","assignee":null,"snoozedUntil":null}	1	5775
3584642298816829448	{"list":"payouts","lane":"closed","state":"paid","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	3	239180
6650870701857283976	{"list":"premiums","lane":"closed","state":"paid","currency":"EUR","period":"2027-01","rail":"sepa","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	5550
5530310777145860468	{"list":"runs","lane":"open","state":"open","currency":"EUR","period":"2027-03","rail":null,"lateAt":"2027-03-01T05:00:00Z","reason":null,"assignee":null,"snoozedUntil":null}	1	0
-8013432872197020993	{"list":"runs","lane":"closed","state":"done","currency":"EUR","period":"2027-02","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
-8080878620938722647	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-02","rail":null,"lateAt":"2027-02-02T05:00:00Z","reason":"account_closed","assignee":null,"snoozedUntil":null}	1	4250
-6717353558793480067	{"list":"notices","lane":"attention","state":"needs_attention","currency":"EUR","period":null,"rail":null,"lateAt":"2027-02-11T12:00:00Z","reason":"no_email","assignee":null,"snoozedUntil":null}	1	0
5946817802141199181	{"list":"premiums","lane":"open","state":"retrying","currency":"EUR","period":"2027-02","rail":"sepa","lateAt":"2027-02-05T05:00:00Z","reason":"insufficient_funds","assignee":null,"snoozedUntil":null}	1	5550
-4816692449104908959	{"list":"premiums","lane":"closed","state":"paid","currency":"EUR","period":"2027-02","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	8	70200
1408526814724525625	{"list":"notices","lane":"open","state":"open","currency":"EUR","period":null,"rail":null,"lateAt":"2027-02-16T05:00:00Z","reason":null,"assignee":null,"snoozedUntil":null}	2	0
-5559467171870889445	{"list":"notices","lane":"attention","state":"needs_attention","currency":"EUR","period":null,"rail":null,"lateAt":"2027-02-17T12:00:00Z","reason":"lapse_deadline_passed","assignee":null,"snoozedUntil":null}	3	0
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


