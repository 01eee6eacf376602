import json
import os
import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from plaudit.server.access import KEY_VARIABLE, Access
from plaudit.server.run import access_for


@pytest.fixture(autouse=True)
def no_key(monkeypatch):
    monkeypatch.delenv(KEY_VARIABLE, raising=False)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "0", "192.0.2.1"])
def test_another_address_is_refused_without_a_key(cli, monkeypatch, host):
    monkeypatch.setattr(socket.socket, "bind", lambda *_: pytest.fail("It tried to listen."))
    finished = cli("serve", "--host", host)
    assert finished.status == 2
    assert KEY_VARIABLE in finished.err and "--allow-no-key" in finished.err


def test_a_key_or_the_flag_permits_another_address(monkeypatch):
    assert access_for("192.0.2.1", [], allow_no_key=True) == Access(hosts=None)
    monkeypatch.setenv(KEY_VARIABLE, "sesame\n")
    assert access_for("192.0.2.1", [], allow_no_key=False) == Access(key="sesame")


def test_a_port_in_use_gives_one_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        finished = cli("serve", "--port", taken.getsockname()[1])
    assert (finished.status, finished.err.count("\n")) == (2, 1)
    assert "Choose another --port" in finished.err


def test_sigterm_finishes_what_is_in_flight_and_deletes_uploads(tmp_path, until):
    command = [sys.executable, "-m", "plaudit", "serve", "--port", "0", "--threads", "1"]
    environment = os.environ | {"TMPDIR": str(tmp_path), KEY_VARIABLE: "sesame"}
    service = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    try:
        url, port = re.search(r"(http://127\.0\.0\.1:(\d+))", service.stdout.readline()).groups()
        with httpx.Client(base_url=url, headers={"X-API-Key": "sesame"}, timeout=60, trust_env=False) as client:
            client.post("/uploads")
        assert list(tmp_path.glob("plaudit-upload-*"))

        def has_stopped_listening():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", int(port)))

        body = json.dumps({"texts": ["A private lid."] * 50}).encode()
        with socket.create_connection(("127.0.0.1", int(port)), 60) as caller, caller.makefile("rb") as replies:
            caller.sendall(
                b"POST /v1/analyze HTTP/1.1\r\nHost: localhost\r\nX-API-Key: sesame\r\nExpect: 100-continue\r\n"
                b"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n" % len(body)
            )
            assert b"100 Continue" in replies.readline()
            service.send_signal(signal.SIGTERM)
            until(has_stopped_listening)
            caller.sendall(body)
            reply = replies.read()
        assert len(json.loads(reply.rpartition(b"\r\n")[2])["results"]) == 50
        assert (service.communicate(timeout=60)[0], service.returncode) == ("", 0)
        assert not list(tmp_path.glob("plaudit-upload-*"))
    finally:
        service.kill()
