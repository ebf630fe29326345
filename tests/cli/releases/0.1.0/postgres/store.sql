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
1	store	2027-01-02 08:57:06.546132+00	t	\\x24552acd8d4ec2a82afe937fac4ad2d4d26ecdfe0973addae24ae432116655758772a6169d288cf8da5036d0f8069d43	12606352
2	team	2027-01-02 08:57:06.559234+00	t	\\x41d1a1e79e6b37240863679f4b22f03374ebfe42af7ecb4a27e931a374cb33056ea0b158d323a37c93860959998f8377	5017243
\.


--
-- Data for Name: commits; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.commits (last_position, first_position, at, actor, automation, digest) FROM stdin;
1	1	1797768000	postgres	\N	9a0d7619b46506f0cf9fd3df8cf321d935656ff8f44c55a1c570e2a523017282
2	2	1797768000	postgres	\N	637ad4c1b22ba595188cac796325efbf4b6f0bada4d74929eaeb4fabc0e32995
3	3	1797768000	postgres	\N	789fe32fdb8cb714ec45313cc6344478c702ad37d5b9052c0c5dae9ec1b45d8f
4	4	1797768000	postgres	\N	608b8a7dbe10b4d9edb86441f50776124d1120a4903a9bd9944dc4f128d7d566
5	5	1797768000	postgres	\N	355f3b94e026647823e9f9a9e0233336a6547c7d88522c19d63aff4aaf33c0c9
6	6	1797768000	postgres	\N	a11e87f9aa8872ee3e22d1b30e19dec4f48614a1f2bc80a9cd8fb3dd2a86ed88
7	7	1797768000	postgres	\N	5518c139e99043dcaa04fbd5d7e894f77cea35515ee518e651877da2db764eb5
8	8	1797768000	postgres	\N	a04305685c5adf09118642893102eacec2d17f99a85deaefa1a6ba967b3ce1f3
9	9	1797768000	postgres	\N	d18324a20beb62518f8ac4dfc77bc815b391b296d0cd67edbf6aab570274e1f8
10	10	1797768000	postgres	\N	2c4bdc1ba72db818b862a0c97b2eab7dfa05d1a55e085bedb0fd76a2d9a661c8
22	11	1797768000	postgres	\N	2168249586011468902b448f5b071576b0231709c42c404884d2d5dea2d78fe8
23	23	1797768000	postgres	\N	b1dd264ccdff54f3b6b05b49eef6d28c3881932003c69f13a01dff5214fbc46b
25	24	1797768000	postgres	\N	1aa074ee84a6c7caf7bd999706e75d6135fdf737539437b92853890744470ad2
26	26	1797768000	postgres	\N	9b5cafef5ec8027754d98d9d485b3522c9003597212385f83c7fc0849463a52c
29	27	1797768000	postgres	\N	ae9d8a156925b825ea3cad400241d7beea99e5a79255418aa842887b08e7b07c
30	30	1798786800	postgres	runs	5c15b9de09465dab8a6acc4e5150815b7af4798d3b272091c197511eebcb99b1
33	31	1798786800	postgres	notices	421e19078793fd17f69e7e73618b5d4ea9d4e84d10f15123db182edce80d6ac9
34	34	1798786800	postgres	runs	d6b5c2b91955917aec05f9b8070a081da519bed03e1240bc390948da072b622c
35	35	1798786800	postgres	notices	8eca4a59a85ebfe007a7409913d076dec544241f38ea3b5b5c9b16d8250f2dad
49	36	1798786800	postgres	runs	ec9d045df19006bf845d259e5f40fb9215074b22c414bd4661c15d7950c8452b
50	50	1798786800	postgres	runs	e93a632fa557370866cdbdedcd57b70836da480d720c489b2ac7527e89355356
51	51	1798786800	postgres	runs	97eb84675dbec45608fe2fc4cc50f215640ea1914a614fa4e94c57bbef2eac70
63	52	1798786800	postgres	premiums	36ffc752ffd884582ee67513574d491b587c7adb8521c4c4b3f4c2bc55e10769
65	64	1798786800	postgres	notices	8acef463a7c47fc8b66a841d8a2a0770c1c565f40e1fa0e4d596da8188c77def
66	66	1798786800	postgres	notices	60877e86320f5e1040f2d7e969aa6ec5cc96dd9ffde1baea7abd97069cf3b74e
90	67	1798786800	postgres	premiums	e66484b9936d2089552cebec484492ee48bf5e8a07e94f8a5bff9d3c667556ba
95	91	1798786800	postgres	notices	d3acb54ea54f32a036a82356167b9b6cef86d2eac974dbf15b5e3b13fde22381
96	96	1798786800	postgres	inbox	ea823cef067f4c8c9470d70ac7126c4ca30a9416fe48a9996c0d86cb9881c527
98	97	1798786800	postgres	premiums	23a62ece59177e2ba1181446d8a1355fa57b7f7268398b553bb989127f79f18b
103	99	1798786800	postgres	notices	ba0b11fdec8792428304a8ce2ccfccb5e1465b03bd4777e3b54cc7e7150eb5a9
106	104	1798786800	postgres	premiums	fff6fa5827850cd2af7b4a9f863167239e6cf49835e466bcea0311210e843305
107	107	1798786800	postgres	inbox	a3ceb8959261fbc5044e33bf72094de519758f27e75f990c1637c85a63b288ff
109	108	1798786800	postgres	premiums	ddddd092dc052af55bb0420b71c8438d195714d66a07773d37fab1ae91d28837
110	110	1798786800	postgres	premiums	6bdccb16eae86cadd14cf149a6009fcd19a01659317dd5e7dcc119bffb964d6c
111	111	1798786800	postgres	premiums	71875fff2c4deed3c688b5174612ea664b33822bcea54a21c0a9fd428ebda10a
112	112	1798786800	postgres	premiums	fd2771faf01514ec7e16305877b3203877cb19f6820ac1973330a6ced1e4dca9
113	113	1798786800	postgres	inbox	d32d6676d1a8a2f9d9972b09adb118f5e64729099776b090506829258ede5d8b
114	114	1798786800	postgres	inbox	5df0f7495d46397af4088e1c84c42124869900a41e5e0bc1e758f57fce791e27
119	115	1798786800	postgres	inbox	149df9b9144d3fdc424153f0a7903248b3ab4a7ef3d88d44d29f2f400ae5d919
120	120	1798786800	postgres	inbox	c6eab6b7cd16e3bbbe9cba7f70fc713da3b83a3c6ca4f8910d2668419814dcaf
121	121	1798786800	postgres	notices	1ac09e07869c206da9f4d1e43229ca2e0dcaa585afe1073ae08c1cae28ae4c3f
122	122	1798786800	postgres	notices	a7c3f1b056168e0a21705006ee95f688b0448fa4eec46f5bc0df366f6b706c46
124	123	1798794000	postgres	premiums	a47f06df48cd08b9729a3a19c32bea154f0bdc72d1eacd7bba623b579aecd068
126	125	1798794000	postgres	premiums	97e4071150c2dcb362f4158506a08624b5dc070df7badf617313bd4384045041
127	127	1799323200	postgres	inbox	904f6e2ae4206a06ac113551308fee0d783678425dce64c6133605eca04fceda
128	128	1799323200	postgres	inbox	3e315e09a92d0bb3c8f259815458e862275de619701b9ae9c19fad5994bfc4d6
129	129	1799323200	postgres	inbox	be256d2c6ec2a167a5f49c00c6a0da48fab6c3f3066b701977e5815bcb66e689
130	130	1799323200	postgres	inbox	92001db0194f5039ce2ac7976ed65bf7c714b732860a6e4ded7dc1ca118e2c4c
131	131	1799323200	postgres	inbox	b572d973c47141b4aaefa412be1c685aae69c8e1e670b6fa2c18cb9d0e18f020
132	132	1799323200	postgres	inbox	262ead206ba49e34786161f588cf906c5f486e3f4c67524736404acea962d001
135	133	1799323200	postgres	premiums	279d80e80d8e9ccaec704d6a2ae887682eed461b6ef9df3ac8171ae6a7c8e466
141	136	1799323200	postgres	premiums	69cbe8ce887ea1ab25f120977d75a26ba3cde50513e92a9f43f04ec0a206ed2b
142	142	1799323200	postgres	notices	319efca131e2a1702b085195355f9ea5eaa65640b9d7b9bbe487740c5eb06ab7
143	143	1799323200	postgres	notices	3e7484690dbbb35ac479c02eda9df57da4edd8058f25e443062d6278c8287598
144	144	1799755200	postgres	inbox	24df67087a0aa6e7925ab65c17b734886cff37e0d3b279e83f9f872b0227cb16
145	145	1799755200	postgres	inbox	1bbfb2918a834c494487992ab8b6f7f19644178576d818dd633d7f9f419c6db3
148	146	1799755200	postgres	inbox	7d6c02e86e16e199bdd02ce465cf7d7692f66cc803fce87e23bca5dbed275fff
149	149	1799755200	postgres	inbox	23bd0d98af10a6d366f04860eb0c6ff87c1ca552046cdfc848f579d5808f90fe
150	150	1799755200	postgres	notices	99608f35741ac025d64e537f9f3379bfd4f7cb2a23457b458407d805c56386f9
153	151	1799928000	postgres	\N	3cdf49cedac60e36524b6d6ecefe82ca98ed732899a1bed2de338752d1a6a84e
156	154	1799928000	postgres	\N	73f5f1f1b5e5b269829a545db5c679b562afdf676bfc64983b5fb21f0f04b8dd
157	157	1800446400	postgres	refunds	8a85dc068ceb2cba44d8438630471c771a82e21c4a2834dbda696efead32fb1b
158	158	1800446400	postgres	premiums	6665db36886852914891a40e37b7a28c05e11e1529e40ea20e79cc625f8ec258
159	159	1800446400	postgres	premiums	b81d6891b88a112480e2e43d92045120b9c46f8f61e605e7269f17e4bcd6fc41
161	160	1800446400	postgres	notices	fc7a803eb55bc9019f10692d61ec29c738b16d65663035287ab6922e046bf48e
164	162	1800446400	postgres	payouts	6a71ee4f7bc2688901a88f78f5da94f203cbbd95afd641cd1c367cbf1b42e1d6
167	165	1800446400	postgres	premiums	45c63aec07450c33a01dfbbaaded607bf1a7ce460f00f1efedb41878bcea80a2
169	168	1800446400	postgres	premiums	20c3da00ad5b13960275fedcb2dfb505290ac6067754967e39ee18c4f3554880
172	170	1800446400	postgres	payouts	121543b4c81ecad5f4e23b8d2eca633a4479739ec44ff232eeaa2918c1325a52
173	173	1800446400	postgres	premiums	e65856a5d60084486b278cfc7c60cb1ae649e100f751342753af980d1e6ce55d
174	174	1800446400	postgres	notices	26d257d54212e3c1ac98a04ed82d8fe9240f3c65dfbe74abb390e2cf8263e512
175	175	1800446400	postgres	notices	11030d72a81cb4b9fe7282c64b303e8132c3d10dfcfab2959a377c383ce3cac5
178	176	1800446400	postgres	notices	5c80e34c56adaaa4f9d7ec19f457ff9781ae8c6668f37660d8f7f6f9a82fe18f
179	179	1800446400	postgres	notices	eb317bb2f99b467c5dcbdaea5a4d16d0565c58f3bc1d9e5bee6d18bff053a8d4
180	180	1800446400	postgres	notices	13bee2231614ad8b6590938bf526e25871cc423d2dc398a0a90fa4472d0daa95
181	181	1800446400	postgres	premiums	3cf7d8e33f5c2050dd44c97fc4f4344b82c8a27eb3fc84de91d7bbd12fe13f13
182	182	1800446400	postgres	premiums	e8d74a50552df1555ef6d7fb45d424e29a99df6d9e753373497f98d20a7fe257
183	183	1800446400	postgres	inbox	c94a29026aa54718134acf1ad37d4e9c3d0685398db05f5b42a0ef5338a73152
184	184	1800446400	postgres	premiums	74fa42ea8aaebaa7dbd3850d0e50875eb7959e75437a54d071fd7a473ab5dd0b
185	185	1800446400	postgres	inbox	8bc4b0a41934e0c08642b80df798c2e9e67ae1cccca684eef62f3bfcc65314fe
186	186	1800446400	postgres	inbox	358c3c192a296eff6e92be69297cd75deb2d97cfe0ea40586cbc2ffd147f3d3a
187	187	1800446400	postgres	inbox	bc0d3e3edd2013ed8e2850027b8abe6a5252cbd164e925c37aeb834e8e8b0c77
188	188	1801051200	postgres	inbox	2b9891f8704ba4131364148f2876a12855ffa430050dafde4f17406fc41313f8
189	189	1801051200	postgres	inbox	debd572bab0c0be85b09786311f725e1fd749fdd37a551a07bfb516e8cb8facb
190	190	1801051200	postgres	inbox	20b1f7f2c355a923913fae93c5b4062cde10c909abc587fbe10ab70eb236590b
193	191	1801051200	postgres	inbox	8925be490255546f2b0aa3b0dd831d61f99c0ccc6b8d7c1b19c4babe663ba949
194	194	1801051200	postgres	inbox	6d58abfff725730c4b341ee9876025a257dab8a9bcc8ea50ff5ba10a258d0f95
195	195	1801051200	postgres	inbox	9bf2ccc58f8661ac78e8c05fe0681c70b1ca9ec39ddf08a2a67d13b56ecd83e2
196	196	1801465200	postgres	cooling-off	6c2282d94efa066d7e198eba0ec0fe42ac04ea35d997789e225dc9c530697794
197	197	1801465200	postgres	runs	04837b6e75427da28bab6af8dbd2a0171ed5f1c948f852446ee81cc71eda802b
198	198	1801465200	postgres	runs	6ac330e7b8d898a8bb23aebaec4337456445aa92f17043e850a77a7596074321
209	199	1801465200	postgres	runs	31c2be947ba5bea5688e443647fa3f1588cebc4c5704cbddde69067d4c9528c2
210	210	1801465200	postgres	runs	9cd5d4685c44ab7fe7d8b6901cd23f9e425d296c999782ffb33eae4e1c562071
220	211	1801465200	postgres	premiums	f46e73731ccce4698555b34796e27bebe3ce09a51c649592b2225879dc47a06e
221	221	1801465200	postgres	runs	085b4199295b23de8d6bc497816d07ea2322b30f85931451d8329cb63787eaf0
238	222	1801465200	postgres	premiums	133c1af2e4dd827cd334e721e073febead8b35651acdf09d5b5860c44ea05060
241	239	1801465200	postgres	notices	8c14752970e97997127f8854609babcff1213410468902891baec92696905f6c
244	242	1801465200	postgres	notices	30f3b8162894ea24176f4aeb09aa189d997de098b00f52d30b649dd0bf45343c
245	245	1801465200	postgres	premiums	92f7f94b89e64dfe28f68848f1667167b15ac2abf7a61ea7b5b6bb1cb83174e2
247	246	1801465200	postgres	premiums	5599c5017c98517960d26bec0ac2e12b3365e8ff98c32b8270bd050c4d52620f
248	248	1801465200	postgres	premiums	0c49146f5515019b15b22e230d2978b4f73c1833c4be7b5a777429261d35dc46
249	249	1801465200	postgres	premiums	ee595eb7143d3fe64b7d26322fb7d21eecda74dc2e63e3dfb0c66adde6067897
250	250	1801465200	postgres	premiums	dfac1060acc60fae9ed9e7df44d8e8d321cabcbb93462d978f3b01fbe67ffbf6
251	251	1801465200	postgres	premiums	8a15c80f37824f405bf9b373fdd28df6a48a1b18a73beb4de3c4fdedd57237bd
252	252	1801465200	postgres	inbox	0ab83a6bfc1ff65d7a79950efb1fcf64d77b30b9ac4166db3a9f33baf02f2a2e
253	253	1801465200	postgres	inbox	67b083e34119f5997ac2930613172b0fb8b0baa0e20ff409ec0d91da1a00fcc4
254	254	1801465200	postgres	inbox	d4932a484f90e5b0e21fe863f52efad4e1a04293293bf3386ae0ab807539bdbc
255	255	1801465200	postgres	inbox	991c5ffec5d886b2dc7101469a23aa6d95e20d17b563352cc0e310ec581b315d
256	256	1802260800	postgres	inbox	61dd78603a4b1bc05992512e3709c73dba35b5271ccb7c6c9266f71fd026cf8e
257	257	1802260800	postgres	inbox	5f61eec64bcc1791b0f6beb016f465cb6d7b72522037249d007003a0b50d4572
258	258	1802260800	postgres	inbox	8d62fb8a403f97ed9c6c269dfc991212879fe2d5ebb729ef2423bccf7ed213ca
259	259	1802260800	postgres	inbox	49c116f38d31a0f344877920abf2e10e34e200d1423a5b73b9ed5b25723a7a92
262	260	1802260800	postgres	inbox	93813db066255d72cb74ca707ff76ed7ec9e39d53e05d0b1a8c261e55da61d2b
263	263	1802260800	postgres	inbox	d800ed8db084fd56880be999c7349708f9995424bf9615fc865fbf67450eb022
264	264	1802260800	postgres	inbox	bc821e907acf56d2357b59f746fa6d30c688415d58254083e962967a111ebb01
265	265	1802260800	postgres	inbox	7ccd3f000c65aadc66c27b0a32236305873d392355374351be23754c4f1611f8
266	266	1802260800	postgres	inbox	db3203a61f72a7bb80aac5b4479c836a27614bc27780a25202b8c6513dbb58cb
269	267	1802260800	postgres	notices	b097a5c125eb881139df941ccfd566cb7df3cf08f57858822638b74b9d5a188a
271	270	1802260800	postgres	premiums	d009b72d6a75cda4cba7db7e2191a98a1cc6bca601e13c8b39ef5465232efac9
272	272	1802260800	postgres	notices	c4c5e99406834dd5321c62479fb6d0b382259229cf385a8b100ef78da6000874
276	273	1802260800	postgres	premiums	05388399f2e3e5b8d7b86ffb21f66553d65c323a5d4ad288bcd22a85cfe2c1ae
282	277	1802260800	postgres	premiums	f77c4f3dd83c21dd7adf56a8fe6f321c2be97d2edf718475e30136415815bfbc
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
notices:2027-01	167
bank:files	168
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
1	StoreCreated	settings		{"storeId":"X5TSNM2S7G","rehearsal":true,"demo":false,"timeZone":"Etc/UTC"}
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
64	NoticeRequested	notice:debits-policy-S-1		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
46	PremiumFellDue	collection:2027-01:P-1011		{"amountCents":2730,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
47	PremiumFellDue	collection:2027-01:P-1012		{"amountCents":31000,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-02T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"}}
48	PremiumFellDue	collection:2027-01:S-1		{"amountCents":4000,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-07T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"},"rail":"sepa"}
49	PremiumFellDue	collection:2027-01:S-2		{"amountCents":5550,"currency":"EUR","dueAt":"2027-01-01T05:00:00Z","lateAt":"2027-01-07T05:00:00Z","cover":{"from":"2027-01-01","to":"2027-01-31"},"rail":"sepa"}
50	CollectionRunProgressed	run:2027-01		{"through":"S-2","part":{"billed":{"count":14,"totals":[{"cents":157770,"currency":"EUR"}]},"excluded":{}}}
51	CollectionRunBilled	run:2027-01		{}
96	MessageReceived	message:rehearsal-1-collection-P-1011-2027-01		{"rail":"rehearsal","at":"2027-01-01T07:00:00Z"}
97	PremiumCollectionRequested	collection:2027-01:S-1		{"attempt":1,"rail":"sepa","account":24,"amountCents":4000,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
98	PremiumCollectionRequested	collection:2027-01:S-2		{"attempt":1,"rail":"sepa","account":25,"amountCents":5550,"at":"2027-01-01T07:00:00Z","askAt":"2027-01-01T08:00:00Z"}
107	MessageTranslated	message:rehearsal-1-collection-P-1011-2027-01	message-about:collection:2027-01:P-1011	{"about":["collection:2027-01:P-1011"]}
110	BankFileStaged	bankfile:TEST6261CR-FD97-SZK9S3		{"token":"e2e798f2d9bbcbe3"}
115	PremiumCollectionAttemptFailed	collection:2027-01:S-1		{"attempt":1,"reason":{"code":"no_mandate","railCode":"MD01"},"unknown":false,"retryAt":null}
116	PremiumCollectionEscalated	collection:2027-01:S-1		{"attempts":1,"reason":{"code":"no_mandate","railCode":"MD01"}}
117	NoticeFellDue	notice:failed-payment-collection-S-1-2027-01	of:S-1notices:2026-12notices:2027-01	{"policy":"S-1","topic":"failed-payment","about":"collection:2027-01:S-1","dueAt":"2027-01-01T07:00:00Z","lateAt":"2027-01-02T07:00:00Z"}
118	NoticeFellDue	notice:lapse-warning-collection-S-1-2027-01	of:S-1notices:2027-01	{"policy":"S-1","topic":"lapse-warning","about":"collection:2027-01:S-1","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
119	BankFileAccepted	bankfile:TEST6261CR-FD97-SZK9S3		{}
65	NoticeEscalated	notice:debits-policy-S-2		{"reason":{"code":"no_email"}}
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
66	NoticeSent	notice:debits-policy-S-1		{"deadline":null}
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
91	NoticeRequested	notice:failed-payment-collection-P-1001-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
92	NoticeRequested	notice:failed-payment-collection-P-1004-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
93	NoticeRequested	notice:failed-payment-collection-P-1008-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
94	NoticeRequested	notice:failed-payment-collection-P-1009-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
95	NoticeRequested	notice:failed-payment-collection-P-1010-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
99	NoticeSent	notice:failed-payment-collection-P-1001-2027-01		{"deadline":null}
100	NoticeSent	notice:failed-payment-collection-P-1004-2027-01		{"deadline":null}
101	NoticeSent	notice:failed-payment-collection-P-1008-2027-01		{"deadline":null}
102	NoticeSent	notice:failed-payment-collection-P-1009-2027-01		{"deadline":null}
103	NoticeSent	notice:failed-payment-collection-P-1010-2027-01		{"deadline":null}
111	BankFilePutInOutbox	bankfile:TEST6261CR-FD97-SZK9S3		{}
114	BankImportReceived	bankimport:f8036676c404b4b87729	bank:imports	{"at":"2027-01-01T07:00:00Z","messageTypes":["pain.002.001.10"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
120	BankImportMatched	bankimport:f8036676c404b4b87729		{"counts":{"paid":0,"rejected":1,"returned":0,"alreadyKnown":0,"filesAccepted":1,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
122	NoticeSent	notice:failed-payment-collection-S-1-2027-01		{"deadline":null}
104	BankFileWritten	bankfile:TEST6261CR-FD97-SZK9S3	bank:files	{"contents":{"payouts":false,"total":{"cents":9550,"currency":"EUR"},"settlesOn":"2027-01-06","leavesAt":"2027-01-01T07:00:00Z","handInBy":"2027-01-04T09:00:00Z","staleAt":"2027-01-11T07:00:00Z","requests":[[97,98]]}}
105	PremiumCollectionPrepared	collection:2027-01:S-1		{"attempt":1,"reference":"TEST6261CR-D97-SZK9S3","indexed":false}
106	PremiumCollectionPrepared	collection:2027-01:S-2		{"attempt":1,"reference":"TEST6261CR-D98-PYC8GW","indexed":false}
113	BankImportPartStored	bankpart:f8036676c404b4b87729-0		{}
108	PremiumCollectionSubmitted	collection:2027-01:S-1		{"attempt":1,"askAt":"2027-01-11T07:00:00Z"}
109	PremiumCollectionSubmitted	collection:2027-01:S-2		{"attempt":1,"askAt":"2027-01-11T07:00:00Z"}
112	BankFileTaken	bankfile:TEST6261CR-FD97-SZK9S3		{}
121	NoticeRequested	notice:failed-payment-collection-S-1-2027-01		{"attempt":1,"givenUpAt":"2027-01-01T08:00:00Z"}
123	PremiumCollectionRequested	collection:2027-01:P-1002		{"attempt":2,"rail":"rehearsal","account":12,"amountCents":4250,"at":"2027-01-01T09:00:00Z","askAt":"2027-01-01T10:00:00Z"}
124	PremiumCollectionRequested	collection:2027-01:P-1012		{"attempt":2,"rail":"rehearsal","account":22,"amountCents":31000,"at":"2027-01-01T09:00:00Z","askAt":"2027-01-01T10:00:00Z"}
125	PremiumCollected	collection:2027-01:P-1002		{"attempt":2,"amountCents":4250,"at":"2027-01-01T09:00:00Z"}
126	PremiumCollected	collection:2027-01:P-1012		{"attempt":2,"amountCents":31000,"at":"2027-01-01T09:00:00Z"}
127	BankImportPartStored	bankpart:fd8b053d64b4f79906ea-0		{}
128	BankImportReceived	bankimport:fd8b053d64b4f79906ea	bank:imports	{"at":"2027-01-07T12:00:00Z","messageTypes":["camt.053.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
129	BankFileSumReported	bankfile:TEST6261CR-FD97-SZK9S3		{"sum":{"cents":5550,"feeCents":0,"count":1,"bookedOn":"2027-01-06","occurrence":1,"source":null}}
130	PremiumCollected	collection:2027-01:S-2		{"attempt":1,"amountCents":5550,"at":"2027-01-07T12:00:00Z"}
131	BankFileBooked	bankfile:TEST6261CR-FD97-SZK9S3		{}
132	BankImportMatched	bankimport:fd8b053d64b4f79906ea		{"counts":{"paid":1,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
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
144	BankImportPartStored	bankpart:c1a2ce191fe39f9c7656-0		{}
145	BankImportReceived	bankimport:c1a2ce191fe39f9c7656	bank:imports	{"at":"2027-01-12T12:00:00Z","messageTypes":["camt.054.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
146	PremiumReturned	collection:2027-01:S-2	returned:2027-01	{"attempt":1,"reason":{"code":"insufficient_funds","railCode":"AM04"},"fee":{"cents":300,"currency":"EUR"},"retryAt":"2027-01-15T12:00:00Z"}
147	NoticeFellDue	notice:failed-payment-collection-S-2-2027-01	of:S-2notices:2027-01	{"policy":"S-2","topic":"failed-payment","about":"collection:2027-01:S-2","dueAt":"2027-01-12T12:00:00Z","lateAt":"2027-01-13T12:00:00Z"}
148	NoticeFellDue	notice:lapse-warning-collection-S-2-2027-01	of:S-2notices:2027-01	{"policy":"S-2","topic":"lapse-warning","about":"collection:2027-01:S-2","dueAt":"2027-01-15T05:00:00Z","lateAt":"2027-01-16T05:00:00Z"}
149	BankImportMatched	bankimport:c1a2ce191fe39f9c7656		{"counts":{"paid":0,"rejected":0,"returned":1,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
150	NoticeEscalated	notice:failed-payment-collection-S-2-2027-01		{"reason":{"code":"no_email"}}
151	PolicyCancelledInCoolingOff	policy:S-1	cancelled:2027-01	{"receivedOn":"2027-01-14","at":"2027-01-14T12:00:00Z","refundLateAt":"2027-02-13T23:00:00Z"}
152	PremiumWithdrawn	collection:2027-01:S-1		{"why":"policy_cancelled"}
153	NoticeWithdrawn	notice:lapse-warning-collection-S-1-2027-01		{"why":"not_in_force"}
154	ClaimApproved	payout:claim-C-2001	like-claim:c-2001of:P-1001payouts:2027-01	{"policy":"P-1001","amountCents":42000,"currency":"EUR","dueAt":"2027-01-14T12:00:00Z","lateAt":"2027-01-21T12:00:00Z","rail":null,"account":null,"accountChanged":false,"asked":[],"premium":null}
155	ClaimApproved	payout:claim-C-2002	like-claim:c-2002of:P-1004payouts:2027-01	{"policy":"P-1004","amountCents":187550,"currency":"EUR","dueAt":"2027-01-14T12:00:00Z","lateAt":"2027-01-21T12:00:00Z","rail":null,"account":null,"accountChanged":false,"asked":[],"premium":null}
156	ClaimApproved	payout:claim-C-2003	like-claim:c-2003of:P-1010payouts:2027-01	{"policy":"P-1010","amountCents":9630,"currency":"EUR","dueAt":"2027-01-14T12:00:00Z","lateAt":"2027-01-21T12:00:00Z","rail":null,"account":null,"accountChanged":false,"asked":[],"premium":null}
157	CoolingOffNothingToRefund	policy:S-1		{}
158	PremiumCollectionRequested	collection:2027-01:S-2		{"attempt":2,"rail":"sepa","account":25,"amountCents":5550,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
159	PremiumCollectionRequested	collection:2027-01:P-1009		{"attempt":3,"rail":"rehearsal","account":19,"amountCents":5775,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
160	NoticeRequested	notice:lapse-warning-collection-P-1004-2027-01		{"attempt":1,"givenUpAt":"2027-01-20T13:00:00Z"}
161	NoticeRequested	notice:lapse-warning-collection-P-1008-2027-01		{"attempt":1,"givenUpAt":"2027-01-20T13:00:00Z"}
162	PayoutRequested	payout:claim-C-2001		{"attempt":1,"rail":"rehearsal","account":154,"amountCents":42000,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
163	PayoutRequested	payout:claim-C-2002		{"attempt":1,"rail":"rehearsal","account":155,"amountCents":187550,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
164	PayoutRequested	payout:claim-C-2003		{"attempt":1,"rail":"rehearsal","account":156,"amountCents":9630,"at":"2027-01-20T12:00:00Z","askAt":"2027-01-20T13:00:00Z"}
170	PayoutPaid	payout:claim-C-2001		{"attempt":1,"amountCents":42000,"at":"2027-01-20T12:00:00Z"}
171	PayoutPaid	payout:claim-C-2002		{"attempt":1,"amountCents":187550,"at":"2027-01-20T12:00:00Z"}
172	PayoutPaid	payout:claim-C-2003		{"attempt":1,"amountCents":9630,"at":"2027-01-20T12:00:00Z"}
181	BankFileStaged	bankfile:TEST6261CR-FD158-762WSF		{"token":"ef16676201a57dbf"}
186	BankFileAccepted	bankfile:TEST6261CR-FD158-762WSF		{}
168	BankFileWritten	bankfile:TEST6261CR-FD158-762WSF	bank:files	{"contents":{"payouts":false,"total":{"cents":5550,"currency":"EUR"},"settlesOn":"2027-01-25","leavesAt":"2027-01-20T12:00:00Z","handInBy":"2027-01-21T09:00:00Z","staleAt":"2027-01-30T12:00:00Z","requests":[[158,158]]}}
169	PremiumCollectionPrepared	collection:2027-01:S-2		{"attempt":2,"reference":"TEST6261CR-D158-762WSF","indexed":false}
180	NoticeSent	notice:failed-payment-collection-P-1009-2027-01		{"deadline":null}
182	BankFilePutInOutbox	bankfile:TEST6261CR-FD158-762WSF		{}
184	BankFileTaken	bankfile:TEST6261CR-FD158-762WSF		{}
187	BankImportMatched	bankimport:074b418842f2b1c4e679		{"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":1,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
173	PremiumCollectionSubmitted	collection:2027-01:S-2		{"attempt":2,"askAt":"2027-01-30T12:00:00Z"}
179	NoticeRequested	notice:failed-payment-collection-P-1009-2027-01		{"attempt":3,"givenUpAt":"2027-01-20T13:00:00Z"}
183	BankImportPartStored	bankpart:074b418842f2b1c4e679-0		{}
174	NoticeRequested	notice:lapse-warning-collection-P-1009-2027-01		{"attempt":1,"givenUpAt":"2027-01-20T13:00:00Z"}
175	NoticeEscalated	notice:lapse-warning-collection-S-2-2027-01		{"reason":{"code":"no_email"}}
188	BankImportPartStored	bankpart:e657a0baa0efda7ab836-0		{}
189	BankImportReceived	bankimport:e657a0baa0efda7ab836	bank:imports	{"at":"2027-01-27T12:00:00Z","messageTypes":["camt.053.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
194	BankFileBooked	bankfile:TEST6261CR-FD158-762WSF		{}
190	BankFileSumReported	bankfile:TEST6261CR-FD158-762WSF		{"sum":{"cents":5550,"feeCents":0,"count":1,"bookedOn":"2027-01-25","occurrence":1,"source":null}}
191	PremiumCollected	collection:2027-01:S-2		{"attempt":2,"amountCents":5550,"at":"2027-01-27T12:00:00Z"}
192	NoticeWithdrawn	notice:failed-payment-collection-S-2-2027-01		{"why":"no_longer_owed"}
193	NoticeWithdrawn	notice:lapse-warning-collection-S-2-2027-01		{"why":"no_longer_owed"}
195	BankImportMatched	bankimport:e657a0baa0efda7ab836		{"counts":{"paid":1,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
196	CoolingOffEnded	policy:S-2		{}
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
245	PremiumCollectionRequested	collection:2027-02:S-2		{"attempt":1,"rail":"sepa","account":25,"amountCents":5550,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
252	BankImportPartStored	bankpart:3c4def2a8b7b377c7b69-0		{}
197	CollectionRunScheduled	run:2027-03	runs	{"startsAt":"2027-03-01T05:00:00Z","dueAt":"2027-03-01T05:00:00Z"}
210	CollectionRunProgressed	run:2027-02		{"through":"S-2","part":{"billed":{"count":11,"totals":[{"cents":82730,"currency":"EUR"}]},"excluded":{"not_due":2,"cancelled":1}}}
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
250	BankFilePutInOutbox	bankfile:TEST6261CR-FD245-52VB1Z		{}
255	BankImportMatched	bankimport:3c4def2a8b7b377c7b69		{"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":1,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
198	CollectionRunStarted	run:2027-02	runs	{"at":"2027-02-01T07:00:00Z","dueAt":"2027-02-01T05:00:00Z","broughtForward":false}
221	CollectionRunBilled	run:2027-02		{}
239	NoticeRequested	notice:failed-payment-collection-P-1001-2027-02		{"attempt":1,"givenUpAt":"2027-02-01T08:00:00Z"}
240	NoticeRequested	notice:failed-payment-collection-P-1002-2027-02		{"attempt":1,"givenUpAt":"2027-02-01T08:00:00Z"}
241	NoticeRequested	notice:failed-payment-collection-P-1005-2027-02		{"attempt":1,"givenUpAt":"2027-02-01T08:00:00Z"}
246	BankFileWritten	bankfile:TEST6261CR-FD245-52VB1Z	bank:files	{"contents":{"payouts":false,"total":{"cents":5550,"currency":"EUR"},"settlesOn":"2027-02-03","leavesAt":"2027-02-01T07:00:00Z","handInBy":"2027-02-01T09:00:00Z","staleAt":"2027-02-11T07:00:00Z","requests":[[245,245]]}}
247	PremiumCollectionPrepared	collection:2027-02:S-2		{"attempt":1,"reference":"TEST6261CR-D245-52VB1Z","indexed":false}
211	PremiumCollectionRequested	collection:2027-02:P-1001		{"attempt":1,"rail":"rehearsal","account":11,"amountCents":8500,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
212	PremiumCollectionRequested	collection:2027-02:P-1002		{"attempt":1,"rail":"rehearsal","account":12,"amountCents":4250,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
213	PremiumCollectionRequested	collection:2027-02:P-1003		{"attempt":1,"rail":"rehearsal","account":13,"amountCents":1990,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
214	PremiumCollectionRequested	collection:2027-02:P-1004		{"attempt":1,"rail":"rehearsal","account":14,"amountCents":12000,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
215	PremiumCollectionRequested	collection:2027-02:P-1005		{"attempt":1,"rail":"rehearsal","account":15,"amountCents":6425,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
216	PremiumCollectionRequested	collection:2027-02:P-1006		{"attempt":1,"rail":"rehearsal","account":16,"amountCents":1200,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
217	PremiumCollectionRequested	collection:2027-02:P-1008		{"attempt":1,"rail":"rehearsal","account":18,"amountCents":3310,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
218	PremiumCollectionRequested	collection:2027-02:P-1009		{"attempt":1,"rail":"rehearsal","account":19,"amountCents":5775,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
219	PremiumCollectionRequested	collection:2027-02:P-1011		{"attempt":1,"rail":"rehearsal","account":21,"amountCents":2730,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
220	PremiumCollectionRequested	collection:2027-02:P-1012		{"attempt":1,"rail":"rehearsal","account":22,"amountCents":31000,"at":"2027-02-01T07:00:00Z","askAt":"2027-02-01T08:00:00Z"}
242	NoticeSent	notice:failed-payment-collection-P-1001-2027-02		{"deadline":null}
243	NoticeSent	notice:failed-payment-collection-P-1002-2027-02		{"deadline":null}
244	NoticeSent	notice:failed-payment-collection-P-1005-2027-02		{"deadline":null}
249	BankFileStaged	bankfile:TEST6261CR-FD245-52VB1Z		{"token":"7387c7765ed08df1"}
248	PremiumCollectionSubmitted	collection:2027-02:S-2		{"attempt":1,"askAt":"2027-02-11T07:00:00Z"}
251	BankFileTaken	bankfile:TEST6261CR-FD245-52VB1Z		{}
253	BankImportReceived	bankimport:3c4def2a8b7b377c7b69	bank:imports	{"at":"2027-02-01T07:00:00Z","messageTypes":["pain.002.001.10"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
254	BankFileAccepted	bankfile:TEST6261CR-FD245-52VB1Z		{}
256	BankImportPartStored	bankpart:ac59ccdcd57d386ddbc3-0		{}
266	BankImportMatched	bankimport:f9e4debf558a4d775a4e		{"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":1,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
270	PremiumCollected	collection:2027-02:P-1006		{"attempt":1,"amountCents":1200,"at":"2027-02-10T12:00:00Z"}
271	PremiumCollected	collection:2027-02:P-1012		{"attempt":1,"amountCents":31000,"at":"2027-02-10T12:00:00Z"}
272	NoticeEscalated	notice:failed-payment-collection-S-2-2027-02		{"reason":{"code":"no_email"}}
277	PremiumCollected	collection:2027-02:P-1004		{"attempt":2,"amountCents":12000,"at":"2027-02-10T12:00:00Z"}
278	PremiumCollectionAttemptFailed	collection:2027-02:P-1011		{"attempt":2,"reason":{"code":"technical_error"},"unknown":false,"retryAt":"2027-02-10T16:00:00Z"}
279	PremiumCollected	collection:2027-02:P-1001		{"attempt":2,"amountCents":8500,"at":"2027-02-10T12:00:00Z"}
280	NoticeWithdrawn	notice:lapse-warning-collection-P-1001-2027-02		{"why":"no_longer_owed"}
281	PremiumCollected	collection:2027-02:P-1005		{"attempt":2,"amountCents":6425,"at":"2027-02-10T12:00:00Z"}
282	NoticeWithdrawn	notice:lapse-warning-collection-P-1005-2027-02		{"why":"no_longer_owed"}
257	BankImportReceived	bankimport:ac59ccdcd57d386ddbc3	bank:imports	{"at":"2027-02-10T12:00:00Z","messageTypes":["camt.054.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
258	BankImportPartStored	bankpart:f9e4debf558a4d775a4e-0		{}
267	LapseDeadlinePassed	notice:lapse-warning-collection-P-1004-2027-01		{"lateAt":"2027-02-17T12:00:00Z"}
268	LapseDeadlinePassed	notice:lapse-warning-collection-P-1008-2027-01		{"lateAt":"2027-02-17T12:00:00Z"}
269	LapseDeadlinePassed	notice:lapse-warning-collection-P-1009-2027-01		{"lateAt":"2027-02-17T12:00:00Z"}
259	BankImportReceived	bankimport:f9e4debf558a4d775a4e	bank:imports	{"at":"2027-02-10T12:00:00Z","messageTypes":["camt.053.001.08"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
265	BankFileBooked	bankfile:TEST6261CR-FD245-52VB1Z		{}
273	PremiumCollectionRequested	collection:2027-02:P-1004		{"attempt":2,"rail":"rehearsal","account":14,"amountCents":12000,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
274	PremiumCollectionRequested	collection:2027-02:P-1011		{"attempt":2,"rail":"rehearsal","account":21,"amountCents":2730,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
275	PremiumCollectionRequested	collection:2027-02:P-1001		{"attempt":2,"rail":"rehearsal","account":11,"amountCents":8500,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
276	PremiumCollectionRequested	collection:2027-02:P-1005		{"attempt":2,"rail":"rehearsal","account":15,"amountCents":6425,"at":"2027-02-10T12:00:00Z","askAt":"2027-02-10T13:00:00Z"}
260	PremiumReturned	collection:2027-02:S-2	returned:2027-02	{"attempt":1,"reason":{"code":"insufficient_funds","railCode":"AM04"},"fee":{"cents":300,"currency":"EUR"},"retryAt":"2027-02-15T12:00:00Z"}
261	NoticeFellDue	notice:failed-payment-collection-S-2-2027-02	of:S-2notices:2027-02	{"policy":"S-2","topic":"failed-payment","about":"collection:2027-02:S-2","dueAt":"2027-02-10T12:00:00Z","lateAt":"2027-02-11T12:00:00Z"}
262	NoticeFellDue	notice:lapse-warning-collection-S-2-2027-02	of:S-2notices:2027-02	{"policy":"S-2","topic":"lapse-warning","about":"collection:2027-02:S-2","dueAt":"2027-02-15T05:00:00Z","lateAt":"2027-02-16T05:00:00Z"}
263	BankImportMatched	bankimport:ac59ccdcd57d386ddbc3		{"counts":{"paid":0,"rejected":0,"returned":1,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
264	BankFileSumReported	bankfile:TEST6261CR-FD245-52VB1Z		{"sum":{"cents":5550,"feeCents":0,"count":1,"bookedOn":"2027-02-03","occurrence":1,"source":null}}
165	PremiumCollectionAttemptFailed	collection:2027-01:P-1009		{"attempt":3,"reason":{"code":"insufficient_funds"},"unknown":false,"retryAt":null}
166	PremiumCollectionEscalated	collection:2027-01:P-1009		{"attempts":3,"reason":{"code":"insufficient_funds"}}
167	NoticeFellDueAgain	notice:failed-payment-collection-P-1009-2027-01	notices:2027-01	{"dueAt":"2027-01-20T12:00:00Z","lateAt":"2027-01-21T12:00:00Z"}
176	NoticeSent	notice:lapse-warning-collection-P-1004-2027-01		{"deadline":{"day":"2027-02-03","overAt":"2027-02-03T23:00:00Z"}}
177	NoticeSent	notice:lapse-warning-collection-P-1008-2027-01		{"deadline":{"day":"2027-02-03","overAt":"2027-02-03T23:00:00Z"}}
178	NoticeSent	notice:lapse-warning-collection-P-1009-2027-01		{"deadline":{"day":"2027-02-03","overAt":"2027-02-03T23:00:00Z"}}
185	BankImportReceived	bankimport:074b418842f2b1c4e679	bank:imports	{"at":"2027-01-20T12:00:00Z","messageTypes":["pain.002.001.10"],"parts":1,"counts":{"paid":0,"rejected":0,"returned":0,"alreadyKnown":0,"filesAccepted":0,"casesOpened":0,"notOurs":0,"notBooked":0,"filesSkipped":0}}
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
rail/rehearsal	1802260800	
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
rail/sepa	1802260800	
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
104	{"raw":"<?xml version=\\"1.0\\" encoding=\\"UTF-8\\"?>\\n<!-- REHEARSAL FILE: never send it to a bank -->\\n<Document xmlns=\\"urn:iso:std:iso:20022:tech:xsd:pain.008.001.08\\">\\n<CstmrDrctDbtInitn>\\n<GrpHdr><MsgId>TEST6261CR-FD97-SZK9S3</MsgId><CreDtTm>2027-01-01T07:00:00Z</CreDtTm><NbOfTxs>2</NbOfTxs><CtrlSum>95.50</CtrlSum><InitgPty><Nm>REHEARSAL Example Insurance</Nm></InitgPty></GrpHdr>\\n<PmtInf><PmtInfId>TEST6261CR-BD97-SZK9S3</PmtInfId><PmtMtd>DD</PmtMtd><BtchBookg>true</BtchBookg><NbOfTxs>2</NbOfTxs><CtrlSum>95.50</CtrlSum><PmtTpInf><SvcLvl><Cd>SEPA</Cd></SvcLvl><LclInstrm><Cd>CORE</Cd></LclInstrm><SeqTp>RCUR</SeqTp></PmtTpInf><ReqdColltnDt>2027-01-06</ReqdColltnDt><Cdtr><Nm>Example Insurance</Nm></Cdtr><CdtrAcct><Id><IBAN>DE02120300000000202051</IBAN></Id></CdtrAcct><CdtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></CdtrAgt><ChrgBr>SLEV</ChrgBr><CdtrSchmeId><Id><PrvtId><Othr><Id>DE98ZZZ09999999999</Id><SchmeNm><Prtry>SEPA</Prtry></SchmeNm></Othr></PrvtId></Id></CdtrSchmeId>\\n<DrctDbtTxInf><PmtId><EndToEndId>TEST6261CR-D97-SZK9S3</EndToEndId></PmtId><InstdAmt Ccy=\\"EUR\\">40.00</InstdAmt><DrctDbtTx><MndtRltdInf><MndtId>M-1</MndtId><DtOfSgntr>2026-12-01</DtOfSgntr></MndtRltdInf></DrctDbtTx><DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt><Dbtr><Nm>Zoe Example</Nm></Dbtr><DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct><RmtInf><Ustrd>REHEARSAL Premium 2027-01 policy S-1</Ustrd></RmtInf></DrctDbtTxInf>\\n<DrctDbtTxInf><PmtId><EndToEndId>TEST6261CR-D98-PYC8GW</EndToEndId></PmtId><InstdAmt Ccy=\\"EUR\\">55.50</InstdAmt><DrctDbtTx><MndtRltdInf><MndtId>M-2</MndtId><DtOfSgntr>2026-12-01</DtOfSgntr></MndtRltdInf></DrctDbtTx><DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt><Dbtr><Nm>Yann Sample</Nm></Dbtr><DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct><RmtInf><Ustrd>REHEARSAL Premium 2027-01 policy S-2</Ustrd></RmtInf></DrctDbtTxInf></PmtInf></CstmrDrctDbtInitn>\\n</Document>\\n"}
113	{"raw":"[{\\"Payment\\":[{\\"payout\\":false,\\"request\\":97,\\"check\\":871999267},{\\"Rejected\\":{\\"code\\":\\"MD01\\"}}]},{\\"File\\":[{\\"payout\\":false,\\"request\\":97,\\"check\\":871999267},\\"Accepted\\"]}]"}
114	{"raw":"REHEARSAL-370BA675-pain002.xml"}
127	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":97,\\"check\\":871999267},{\\"Booked\\":{\\"cents\\":5550,\\"feeCents\\":0,\\"count\\":1,\\"bookedOn\\":\\"2027-01-06\\",\\"occurrence\\":1,\\"source\\":null}}]}]"}
128	{"raw":"REHEARSAL-0085F035-camt053.xml"}
144	{"raw":"[{\\"Payment\\":[{\\"payout\\":false,\\"request\\":98,\\"check\\":770056732},{\\"Returned\\":{\\"cents\\":5850,\\"fee\\":300,\\"code\\":\\"AM04\\"}}]}]"}
145	{"raw":"REHEARSAL-2C8BCC43-camt054.xml"}
151	{"note":"Notice by email"}
154	{"person":{"holder":"Ada Example","iban":"DE72000000000000001001"}}
155	{"person":{"holder":"Dario Esempio","iban":"DE88000000000000001004"}}
156	{"person":{"holder":"Jörg Muster","iban":"DE23000000000000001010"}}
168	{"raw":"<?xml version=\\"1.0\\" encoding=\\"UTF-8\\"?>\\n<!-- REHEARSAL FILE: never send it to a bank -->\\n<Document xmlns=\\"urn:iso:std:iso:20022:tech:xsd:pain.008.001.08\\">\\n<CstmrDrctDbtInitn>\\n<GrpHdr><MsgId>TEST6261CR-FD158-762WSF</MsgId><CreDtTm>2027-01-20T12:00:00Z</CreDtTm><NbOfTxs>1</NbOfTxs><CtrlSum>55.50</CtrlSum><InitgPty><Nm>REHEARSAL Example Insurance</Nm></InitgPty></GrpHdr>\\n<PmtInf><PmtInfId>TEST6261CR-BD158-762WSF</PmtInfId><PmtMtd>DD</PmtMtd><BtchBookg>true</BtchBookg><NbOfTxs>1</NbOfTxs><CtrlSum>55.50</CtrlSum><PmtTpInf><SvcLvl><Cd>SEPA</Cd></SvcLvl><LclInstrm><Cd>CORE</Cd></LclInstrm><SeqTp>RCUR</SeqTp></PmtTpInf><ReqdColltnDt>2027-01-25</ReqdColltnDt><Cdtr><Nm>Example Insurance</Nm></Cdtr><CdtrAcct><Id><IBAN>DE02120300000000202051</IBAN></Id></CdtrAcct><CdtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></CdtrAgt><ChrgBr>SLEV</ChrgBr><CdtrSchmeId><Id><PrvtId><Othr><Id>DE98ZZZ09999999999</Id><SchmeNm><Prtry>SEPA</Prtry></SchmeNm></Othr></PrvtId></Id></CdtrSchmeId>\\n<DrctDbtTxInf><PmtId><EndToEndId>TEST6261CR-D158-762WSF</EndToEndId></PmtId><InstdAmt Ccy=\\"EUR\\">55.50</InstdAmt><DrctDbtTx><MndtRltdInf><MndtId>M-2</MndtId><DtOfSgntr>2026-12-01</DtOfSgntr></MndtRltdInf></DrctDbtTx><DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt><Dbtr><Nm>Yann Sample</Nm></Dbtr><DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct><RmtInf><Ustrd>REHEARSAL Premium 2027-01 policy S-2</Ustrd></RmtInf></DrctDbtTxInf></PmtInf></CstmrDrctDbtInitn>\\n</Document>\\n"}
183	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":158,\\"check\\":241267503},\\"Accepted\\"]}]"}
185	{"raw":"REHEARSAL-3ACE82BA-pain002.xml"}
188	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":158,\\"check\\":241267503},{\\"Booked\\":{\\"cents\\":5550,\\"feeCents\\":0,\\"count\\":1,\\"bookedOn\\":\\"2027-01-25\\",\\"occurrence\\":1,\\"source\\":null}}]}]"}
189	{"raw":"REHEARSAL-2C7E3C74-camt053.xml"}
246	{"raw":"<?xml version=\\"1.0\\" encoding=\\"UTF-8\\"?>\\n<!-- REHEARSAL FILE: never send it to a bank -->\\n<Document xmlns=\\"urn:iso:std:iso:20022:tech:xsd:pain.008.001.08\\">\\n<CstmrDrctDbtInitn>\\n<GrpHdr><MsgId>TEST6261CR-FD245-52VB1Z</MsgId><CreDtTm>2027-02-01T07:00:00Z</CreDtTm><NbOfTxs>1</NbOfTxs><CtrlSum>55.50</CtrlSum><InitgPty><Nm>REHEARSAL Example Insurance</Nm></InitgPty></GrpHdr>\\n<PmtInf><PmtInfId>TEST6261CR-BD245-52VB1Z</PmtInfId><PmtMtd>DD</PmtMtd><BtchBookg>true</BtchBookg><NbOfTxs>1</NbOfTxs><CtrlSum>55.50</CtrlSum><PmtTpInf><SvcLvl><Cd>SEPA</Cd></SvcLvl><LclInstrm><Cd>CORE</Cd></LclInstrm><SeqTp>RCUR</SeqTp></PmtTpInf><ReqdColltnDt>2027-02-03</ReqdColltnDt><Cdtr><Nm>Example Insurance</Nm></Cdtr><CdtrAcct><Id><IBAN>DE02120300000000202051</IBAN></Id></CdtrAcct><CdtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></CdtrAgt><ChrgBr>SLEV</ChrgBr><CdtrSchmeId><Id><PrvtId><Othr><Id>DE98ZZZ09999999999</Id><SchmeNm><Prtry>SEPA</Prtry></SchmeNm></Othr></PrvtId></Id></CdtrSchmeId>\\n<DrctDbtTxInf><PmtId><EndToEndId>TEST6261CR-D245-52VB1Z</EndToEndId></PmtId><InstdAmt Ccy=\\"EUR\\">55.50</InstdAmt><DrctDbtTx><MndtRltdInf><MndtId>M-2</MndtId><DtOfSgntr>2026-12-01</DtOfSgntr></MndtRltdInf></DrctDbtTx><DbtrAgt><FinInstnId><Othr><Id>NOTPROVIDED</Id></Othr></FinInstnId></DbtrAgt><Dbtr><Nm>Yann Sample</Nm></Dbtr><DbtrAcct><Id><IBAN>DE89370400440532013000</IBAN></Id></DbtrAcct><RmtInf><Ustrd>REHEARSAL Premium 2027-02 policy S-2</Ustrd></RmtInf></DrctDbtTxInf></PmtInf></CstmrDrctDbtInitn>\\n</Document>\\n"}
252	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":245,\\"check\\":170765375},\\"Accepted\\"]}]"}
253	{"raw":"REHEARSAL-26C027D4-pain002.xml"}
256	{"raw":"[{\\"Payment\\":[{\\"payout\\":false,\\"request\\":245,\\"check\\":170765375},{\\"Returned\\":{\\"cents\\":5850,\\"fee\\":300,\\"code\\":\\"AM04\\"}}]}]"}
257	{"raw":"REHEARSAL-260F00D1-camt054.xml"}
258	{"raw":"[{\\"File\\":[{\\"payout\\":false,\\"request\\":245,\\"check\\":170765375},{\\"Booked\\":{\\"cents\\":5550,\\"feeCents\\":0,\\"count\\":1,\\"bookedOn\\":\\"2027-02-03\\",\\"occurrence\\":1,\\"source\\":null}}]}]"}
259	{"raw":"REHEARSAL-30ED96B2-camt053.xml"}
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
-4598135807314639389	{"list":"cooling_off","lane":"closed","state":"done","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	13	0
3899972672956937555	{"list":"premiums","lane":"closed","state":"paid","currency":"EUR","period":"2027-01","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	9	127135
-3163215488516332383	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-01","rail":null,"lateAt":"2027-01-02T05:00:00Z","reason":"account_blocked","assignee":null,"snoozedUntil":null}	1	12000
6007156004222571236	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-01","rail":null,"lateAt":"2027-01-02T05:00:00Z","reason":"invalid_iban","assignee":null,"snoozedUntil":null}	1	3310
-152779583806164545	{"list":"notices","lane":"closed","state":"done","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	11	0
-6233911243487219837	{"list":"bank_files","lane":"closed","state":"done","currency":"EUR","period":null,"rail":"sepa","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	3	20650
2314696534829148125	{"list":"inbox","lane":"closed","state":"done","currency":"EUR","period":null,"rail":"rehearsal","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
4724634261650804452	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-01","rail":null,"lateAt":"2027-01-02T05:00:00Z","reason":"insufficient_funds","assignee":null,"snoozedUntil":null}	1	5775
8499813715538873728	{"list":"refunds","lane":"closed","state":"done","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
-7483071252461403214	{"list":"premiums","lane":"closed","state":"withdrawn","currency":"EUR","period":"2027-01","rail":"sepa","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	4000
3584642298816829448	{"list":"payouts","lane":"closed","state":"paid","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	3	239180
2418576281698295972	{"list":"inbox","lane":"closed","state":"done","currency":"EUR","period":null,"rail":"sepa","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	8	0
5474871702302027306	{"list":"notices","lane":"closed","state":"withdrawn","currency":"EUR","period":null,"rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	7	0
6650870701857283976	{"list":"premiums","lane":"closed","state":"paid","currency":"EUR","period":"2027-01","rail":"sepa","lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	5550
5530310777145860468	{"list":"runs","lane":"open","state":"open","currency":"EUR","period":"2027-03","rail":null,"lateAt":"2027-03-01T05:00:00Z","reason":null,"assignee":null,"snoozedUntil":null}	1	0
-8013432872197020993	{"list":"runs","lane":"closed","state":"done","currency":"EUR","period":"2027-02","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	1	0
-8080878620938722647	{"list":"premiums","lane":"attention","state":"needs_attention","currency":"EUR","period":"2027-02","rail":null,"lateAt":"2027-02-02T05:00:00Z","reason":"account_closed","assignee":null,"snoozedUntil":null}	1	4250
-4816692449104908959	{"list":"premiums","lane":"closed","state":"paid","currency":"EUR","period":"2027-02","rail":null,"lateAt":null,"reason":null,"assignee":null,"snoozedUntil":null}	8	70200
-2211347154279316358	{"list":"premiums","lane":"open","state":"retrying","currency":"EUR","period":"2027-02","rail":null,"lateAt":"2027-02-02T05:00:00Z","reason":"technical_error","assignee":null,"snoozedUntil":null}	1	2730
5946817802141199181	{"list":"premiums","lane":"open","state":"retrying","currency":"EUR","period":"2027-02","rail":"sepa","lateAt":"2027-02-05T05:00:00Z","reason":"insufficient_funds","assignee":null,"snoozedUntil":null}	1	5550
1408526814724525625	{"list":"notices","lane":"open","state":"open","currency":"EUR","period":null,"rail":null,"lateAt":"2027-02-16T05:00:00Z","reason":null,"assignee":null,"snoozedUntil":null}	2	0
-5559467171870889445	{"list":"notices","lane":"attention","state":"needs_attention","currency":"EUR","period":null,"rail":null,"lateAt":"2027-02-17T12:00:00Z","reason":"lapse_deadline_passed","assignee":null,"snoozedUntil":null}	3	0
-6717353558793480067	{"list":"notices","lane":"attention","state":"needs_attention","currency":"EUR","period":null,"rail":null,"lateAt":"2027-02-11T12:00:00Z","reason":"no_email","assignee":null,"snoozedUntil":null}	1	0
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
-- Name: FUNCTION complete_commit(); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public.complete_commit() FROM PUBLIC;


--
-- Name: FUNCTION set_roles(member text, held text[]); Type: ACL; Schema: public; Owner: -
--

REVOKE ALL ON FUNCTION public.set_roles(member text, held text[]) FROM PUBLIC;


--
-- PostgreSQL database dump complete
--


