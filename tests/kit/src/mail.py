"""The server behind mail.rs. With a password as its argument, it asks for TLS and a login."""

import asyncio
import base64
import email
import email.policy
import http.server
import json
import logging
import os
import ssl
import subprocess
import sys
import threading
import urllib.parse
import warnings

from aiosmtpd.smtp import SMTP, AuthResult

REFUSALS = {"gone": "550 5.1.1 No such user", "busy": "450 4.2.0 Try again later"}


class Handler:
    hung_up = False

    async def auth_XOAUTH2(self, server, arguments):
        right = f"user=office\1auth=Bearer {sys.argv[1]}\1\1"
        return AuthResult(success=base64.b64decode(arguments[1]).decode() == right, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if address.startswith("banned@"):
            return "550 5.7.1 Sender not allowed"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if envelope.mail_from.startswith("foreign@"):
            return "553 5.7.1 Sender address rejected: not owned by user"
        if refusal := REFUSALS.get(address.split("@")[0]):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if os.path.exists("refusal"):
            return open("refusal").read()
        if envelope.rcpt_tos[0].startswith("filtered@"):
            return "554 5.7.1 Message rejected by policy"
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        headers = [(name, str(value)) for name, value in message.items()]
        mail = {"recipients": envelope.rcpt_tos, "headers": headers, "body": message.get_content()}
        mail["hello"] = session.host_name
        with open("received", "a") as file:
            print(json.dumps(mail), file=file)
        if envelope.rcpt_tos[0].startswith("lost@") and not self.hung_up:
            self.hung_up = True
            server.transport.abort()
        return "250 OK"


class Tokens(http.server.BaseHTTPRequestHandler):
    """Gives the password as a token, for Microsoft's grant and for Google's."""

    def do_POST(self):
        form = dict(urllib.parse.parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        grants = [
            {"grant_type": "client_credentials", "scope": "https://outlook.office365.com/.default"},
            {"grant_type": "refresh_token", "refresh_token": "refresh"},
        ]
        client = {"client_id": "owed", "client_secret": "client-secret"}
        is_right = self.path == "/tenant/oauth2/v2.0/token" and form in [grant | client for grant in grants]
        answer = {"access_token": sys.argv[1], "expires_in": 3599} if is_right else {"error": "invalid_client"}
        self.send_response_only(200 if is_right else 401)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())


def encrypted(password):
    tokens = http.server.HTTPServer(("127.0.0.1", 0), Tokens)
    threading.Thread(target=tokens.serve_forever, daemon=True).start()
    with open("token-port", "w") as file:
        file.write(str(tokens.server_port))
    command = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=localhost "
        "-addext subjectAltName=DNS:localhost -addext basicConstraints=critical,CA:FALSE "
        "-keyout key.pem -out certificate.pem"
    )
    subprocess.run(command.split(), check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("certificate.pem", "key.pem")

    def login(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == password.encode(), handled=False)

    return {"tls_context": context, "require_starttls": True, "auth_required": True, "authenticator": login}


async def main():
    handler, options = Handler(), encrypted(sys.argv[1]) if sys.argv[1:] else {}
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: SMTP(handler, hostname="localhost", **options), "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    # The input ends with the test, even one that is killed.
    await loop.run_in_executor(None, sys.stdin.read)


warnings.simplefilter("ignore")
logging.disable()
asyncio.run(main())
