"""The server behind mailbox.rs: Dovecot 2.3 on loopback. Its arguments are a password and a certificate's folder."""

import grp
import os
import pwd
import socket
import subprocess
import sys
import time

password, certificates = sys.argv[1:]
here = os.getcwd()
# Dovecot does not serve mail as root.
user = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
os.chmod(here, 0o755)
for folder in ["mail", "mail/new", "mail/cur", "mail/tmp"]:
    os.mkdir(folder)
    os.chown(folder, user.pw_uid, user.pw_gid)
with socket.create_server(("127.0.0.1", 0)) as free:
    port = free.getsockname()[1]

with open("dovecot.conf", "w") as file:
    file.write(f"""
base_dir = {here}/run
state_dir = {here}/state
log_path = {here}/log
listen = 127.0.0.1
protocols = imap
default_internal_user = {user.pw_name}
default_internal_group = {grp.getgrgid(user.pw_gid).gr_name}
default_login_user = {user.pw_name}
first_valid_uid = 1
ssl = required
ssl_cert = <{certificates}/certificate.pem
ssl_key = <{certificates}/key.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
mail_location = maildir:{here}/mail
passdb {{
  driver = static
  args = password={password} nodelay=y
}}
userdb {{
  driver = static
  args = uid={user.pw_uid} gid={user.pw_gid} home={here}/mail
}}
service anvil {{
  chroot =
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = 0
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
""")

server = subprocess.Popen(["/usr/sbin/dovecot", "-F", "-c", "dovecot.conf"], stdin=subprocess.DEVNULL)
while server.poll() is None:
    try:
        socket.create_connection(("127.0.0.1", port)).close()
        print(port, flush=True)
        # The input ends with the test, even one that is killed.
        sys.stdin.read()
        server.terminate()
        server.wait()
    except ConnectionRefusedError:
        time.sleep(0.02)
