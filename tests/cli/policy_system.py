"""A policy system that shares nothing with Owed: it knows only the manual, and signs with the official library.
It plays the gateway too, so it knows who has really paid.

It sends three months of daily changes, some doubled, late or broken, and kills workers. Then it compares what it was
told with what Owed says. Arguments: the `owed` program, the manual, and the worker's database if it has a login.
"""

import csv, io, json, os, random, re, subprocess, sys, threading, time, urllib.error, urllib.request
from datetime import date, datetime, timedelta, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from jsonschema import Draft202012Validator
from standardwebhooks import Webhook

OWED, MANUAL, *WORKER_DATABASE = sys.argv[1:]
SCHEMAS = [json.loads(block) for block in re.findall(r"```json\n(.*?)```", Path(MANUAL).read_text(), re.S)]
SCHEMA = {schema["title"]: Draft202012Validator(schema) for schema in SCHEMAS}
INBOX, OUTBOX = (Path(os.environ["OWED_DATA_DIR"], name) for name in ("feed-in", "feed-out"))
COLUMNS = ["policy_id", "holder", "premium", "starts_on", "iban", "status", "paid_until"]
FIRST_DAY = date(2026, 12, 31)
dice = random.Random(20)

book, told, heard, payments, faults = {}, {}, {}, {}, []
receiver_is_away, message_came = False, threading.Event()
last_status_file, today = 0, FIRST_DAY


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        length = int(self.headers["content-length"])
        body = self.rfile.read(length)
        if len(body) < length:
            return
        try:
            message = Webhook(os.environ["OWED_FEED_SIGNING_SECRET"]).verify(body, dict(self.headers))
            SCHEMA["event"].validate(message)
            assert message["id"] == self.headers["webhook-id"]
            assert receiver_is_away or heard.setdefault(message["id"], message) == message
        except Exception as fault:
            faults.append((fault, body))
        message_came.set()
        self.send_response(503 if receiver_is_away else 204)
        self.end_headers()

    def log_message(self, *_):
        pass


class Gateway(Receiver):
    """P003 has no funds at first, P004's account is closed in February, and P005 never pays."""

    def do_POST(self):
        key, order = self.headers["idempotency-key"], json.loads(self.rfile.read(int(self.headers["content-length"])))
        answer = dict(status="succeeded", attempt=order["attempt"], amount_cents=order["amount_cents"])
        if order["policy_id"] == "P005" or (order["policy_id"], order["attempt"]) == ("P003", 1):
            answer.update(status="failed", failure_code="insufficient_funds")
        elif key == "collection-P004-2027-02":
            answer.update(status="rejected", failure_code="account_closed")
        payments[key] = answer
        self.answer(key)

    def do_GET(self):
        self.answer(self.path.split("/")[-1])

    def answer(self, key):
        self.send_response(200 if key in payments else 404)
        self.end_headers()
        self.wfile.write(json.dumps(payments.get(key)).encode())


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        """A worker that is killed hangs up."""


def command(*arguments):
    login = ["--database-url", *WORKER_DATABASE] if arguments[0] == "work" and WORKER_DATABASE else []
    return [OWED, "--now", f"{today}T13:00:00Z", *login, *arguments]


def owed(*arguments):
    ran = subprocess.run(command(*arguments), capture_output=True, text=True)
    assert ran.returncode == 0, (today, arguments, ran.stderr)
    return ran.stdout


def ask(*arguments):
    return json.loads(owed(*arguments, "--json"))


def cases(*lists):
    items = ask("dashboard", "--limit", "1000")["needsAttention"]["items"]
    return [(item["id"], item["reason"]) for item in items if item["list"] in lists]


def iban():
    account = dice.randrange(10**10)
    return f"DE{98 - (account * 10**6 + 131400) % 97:02}00000000{account:010}"


def new_policy(starts_on):
    id = f"P{len(book) + 1:03}"
    book[id] = dict(policy_id=id, holder=f"Holder {id} Example", premium=f"{dice.randrange(60, 90)}.50",
                    starts_on=str(starts_on), iban=iban(), status="in_force")
    return dict(book[id])


def change(id, **values):
    book[id].update(values)
    return dict(policy_id=id, **values)


def changes_of_the_day(spared=()):
    one, other = dice.sample([id for id in book if id not in spared], 2)
    rows = [change(one, premium=f"{dice.randrange(60, 90)}.{today.day:02}"), change(other, iban=iban())]
    return rows + ([new_policy((today + timedelta(days=35)).replace(day=1))] if today.day % 7 == 0 else [])


def table(rows, columns=COLUMNS):
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def drop(name, text):
    """Dated back a little, so that Owed need not wait for it to stand still."""
    draft = INBOX / f"{name}.part"
    draft.write_text(text)
    os.utime(draft, (time.time() - 10,) * 2)
    draft.rename(INBOX / name)


def post_rows(address, kind, id, rows, secret=None):
    SCHEMA[kind].validate({"rows": rows})
    return post(address, kind, id, {"rows": rows}, secret)


def post(address, kind, id, message, secret):
    body, now = json.dumps(message), datetime.now(timezone.utc)
    signature = Webhook(secret or os.environ["OWED_FEED_WEBHOOK_SECRET"]).sign(id, now, body)
    headers = {"webhook-id": id, "webhook-timestamp": str(int(now.timestamp())), "webhook-signature": signature}
    request = urllib.request.Request(f"http://{address}/webhooks/{kind}", body.encode(), headers)
    try:
        return json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request))["result"]
    except urllib.error.HTTPError as refusal:
        return refusal.code


def with_a_worker_that_is_killed(meanwhile):
    worker = subprocess.Popen(command("work", "--listen", "127.0.0.1:0"), stderr=subprocess.PIPE, text=True)
    try:
        meanwhile(next(line for line in worker.stderr if "listening on " in line).split()[-1])
    finally:
        worker.kill()
        worker.wait()


def until_the_files_are_taken(_):
    give_up = time.monotonic() + 120
    while any(INBOX.glob("*.csv")):
        assert time.monotonic() < give_up
        time.sleep(0.005)
    time.sleep(dice.random() * 0.05)


def send_by_webhook(address):
    rows, claim = changes_of_the_day(), dict(claim_id=f"C{today:%m%d}", policy_id="P060", amount=120.5)
    claim.update(holder=book["P060"]["holder"], iban=book["P060"]["iban"])
    returned = dict(id=f"evt_{today}", type="charge.returned", idempotency_key=f"collection-P006-{today:%Y-%m}",
                    attempt=1, failure_code="insufficient_funds")
    assert post(address, "gateway", returned["id"], returned, os.environ["OWED_GATEWAY_WEBHOOK_SECRET"]) == "Recorded"
    assert post_rows(address, "policies", f"msg_{today}", rows, secret="whsec_c29tZWJvZHkgZWxzZQ==") == 401
    assert post_rows(address, "policies", f"msg_{today}", rows) == "Recorded"
    assert post_rows(address, "policies", f"msg_{today}", rows) == "AlreadyKnown"
    assert post_rows(address, "claims", f"msg_{today}", [claim]) == "Recorded"


def read_status_files():
    global last_status_file
    for path in sorted(OUTBOX.glob("status-*.csv")):
        number = int(path.name.split("-")[1])
        assert number == last_status_file + 1, path
        told.update({row["policy_id"]: row for row in csv.DictReader(path.open())})
        last_status_file = number
        path.unlink()


def live_through(day, kept):
    """`kept` holds what the policy system has up its sleeve for a later day."""
    global receiver_is_away
    name = f"changes-{today}.csv"
    if day in kept:
        drop(*kept.pop(day))
    if day % 30 == 9:
        with_a_worker_that_is_killed(send_by_webhook)
    elif day % 30 == 12:
        # It is late, and the next day's file is about other policies.
        kept[day + 2] = (name, table([change("P001", premium=f"{day + 50}.00")]))
    elif day % 30 == 16:
        # A line is broken. The next file waits for it, and the day after that it is sent again.
        rows = changes_of_the_day(["P002"]) + [change("P002", premium="70.00")]
        drop(name, table(rows).replace("70.00", "seventy"))
        kept[day + 2] = (name, table(rows))
    elif day % 30 == 17:
        drop(name, table([change("P002", premium=f"{day + 40}.00")]))
        assert [reason for _, reason in cases("feeds")] == ["feed_rows_refused"]
    elif day % 30 == 22:
        # The whole book, with what Owed has said is paid.
        paid = lambda id: told.get(id, {}).get("paid_until", "")
        drop(f"book-{today}.csv", table([dict(row, paid_until=paid(id)) for id, row in book.items()]))
    elif day % 30 == 25:
        drop(name, table([change(f"P0{day}" if day < 60 else "P010", status="lapsed")]))
    else:
        text = table(changes_of_the_day(["P001"]))
        drop(name, text)
        if day % 10 == 1:
            kept[day + 3] = (name if day % 20 == 1 else f"copy of {name}", text)
        if day % 15 == 5:
            with_a_worker_that_is_killed(until_the_files_are_taken)
    if today == date(2027, 3, 1):
        message_came.clear()
        with_a_worker_that_is_killed(lambda _: message_came.wait(120))
    receiver_is_away = date(2027, 2, 1) <= today <= date(2027, 2, 3)
    if today == date(2027, 2, 4):
        assert cases("updates") == [("receiver-webhooks", "webhooks_not_taken")]
        owed("cases", "retry", "receiver-webhooks", "--reason", "It is back")
    owed("work", "--once")
    read_status_files()


def compare():
    assert not faults, faults
    assert cases("feeds", "updates") == []
    exported = {row["policy_id"]: row for row in csv.DictReader(io.StringIO(owed("policies", "export")))}
    assert exported.keys() == book.keys() == told.keys()
    net, standing = dict.fromkeys(book, 0), set()
    for message in heard.values():
        data, kind = message["data"], message["type"]
        if kind in ("premium.collected", "premium.returned"):
            assert (data["payment_id"] in standing) == (kind == "premium.returned"), f"out of order: {message}"
            standing ^= {data["payment_id"]}
            net[data["policy_id"]] += data["amount_cents"] * (1 if kind == "premium.collected" else -1)
    for id, row in book.items():
        assert {column: exported[id][column] for column in row} == row, (exported[id], row)
        account, line = ask("account", id), told[id]
        assert (line["paid_until"] or None, round(float(line["balance"]) * 100), line["status"]) == (
            account["paidUntil"], account["balanceCents"], row["status"]), (line, account)
        paid = -sum(it["amountCents"] for it in account["lines"] if it["kind"] in ("payment", "return"))
        assert net[id] == paid, (id, net[id], account)
        assert account["balanceCents"] >= 0, f"sending paid_until back must credit nothing: {account}"
        took = [it for key, it in payments.items() if key.startswith(f"collection-{id}-") and it["status"] == "succeeded"]
        assert net[id] == sum(it["amount_cents"] for it in took), (id, net[id], took)
    assert [told[id]["payment_method"] for id in ("P003", "P005")] == ["ok", "failing"]
    paid_up = sum(line["paid_until"] == "2027-03-31" for line in told.values())
    assert 40 < paid_up < len(book), paid_up
    kinds = {message["type"] for message in heard.values()}
    assert kinds >= {"ping", "premium.collected", "premium.returned", "claim.paid", "policy.lapsed",
                     "policy.account_changed"}, kinds
    owed("verify")


def serve(handler):
    server = Server(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


os.environ.update(OWED_FEED_URL=serve(Receiver) + "/owed", OWED_GATEWAY_URL=serve(Gateway),
                  OWED_GATEWAY_TOKEN="example", OWED_GATEWAY_WEBHOOK_SECRET="whsec_ZXhhbXBsZS1nYXRld2F5")
INBOX.mkdir()
owed("feeds", "check")
drop("book.csv", table([new_policy("2027-01-01") for _ in range(60)]))
owed("work", "--once")
kept = {}
for day in range(1, 91):
    today = FIRST_DAY + timedelta(days=day)
    live_through(day, kept)
compare()
