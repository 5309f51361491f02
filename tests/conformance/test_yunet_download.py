"""get_yunet of pipelines/setup.sh, against a server on this host in the publisher's place."""

import os
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support import ROOT
from support.launch import wait_until
from support.paths import YUNET

pytestmark = pytest.mark.one_tuning


class Publisher(BaseHTTPRequestHandler):
    """Like the real one, it redirects to where the file is."""

    def do_GET(self):
        self.server.requests += 1
        if self.path == "/model":
            status, headers, body = 302, {"Location": "/blob"}, b""
        else:
            status, headers, body = self.server.answer
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
        self.server.after_body(self.path)

    def log_message(self, *_):
        pass


@pytest.fixture
def publisher():
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.requests, server.after_body = 0, lambda path: None
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def start(publisher, folder):
    url = f"http://127.0.0.1:{publisher.server_port}/model"
    env = dict(
        os.environ, XDG_DATA_HOME=folder / "mes données", CLVISION_YUNET_URL=url, no_proxy="*"
    )
    command = ["bash", "-euc", '. "$1"; get_yunet', "bash", ROOT / "pipelines" / "setup.sh"]
    return subprocess.Popen(
        command, env=env, stderr=subprocess.PIPE, text=True, start_new_session=True
    )


def get(publisher, folder):
    """The complaint of a download that failed."""
    process = start(publisher, folder)
    text = process.communicate()[1]
    return text if process.returncode else None


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


@pytest.mark.skipif(not YUNET.exists(), reason="CLVISION_YUNET names no model")
def test_the_model_is_fetched_once_and_again_when_damaged(publisher, tmp_path):
    model = YUNET.read_bytes()
    publisher.answer = 200, {}, model
    assert get(publisher, tmp_path) is get(publisher, tmp_path) is None
    [kept] = files_in(tmp_path)
    assert (kept.read_bytes(), publisher.requests) == (model, 2)

    kept.write_bytes(model[:-1])
    assert get(publisher, tmp_path) is None
    assert kept.read_bytes() == model


WRONG_ANSWERS = {
    "absent": ((404, {}, b"Entry not found"), "404"),
    "web-page": ((200, {}, b"<!DOCTYPE html><p>Sign in</p>"), "SHA-256"),
    "lfs": ((200, {}, b"version https://git-lfs.github.com/spec/v1\n"), "SHA-256"),
    "cut": ((200, {"Content-Length": 2000}, bytes(1000)), "(18)"),
    "huge": ((200, {"Content-Length": 1 << 30}, b""), "(63)"),
}


@pytest.mark.parametrize("kind", WRONG_ANSWERS)
def test_a_wrong_answer_is_not_kept(kind, publisher, tmp_path):
    publisher.answer, cause = WRONG_ANSWERS[kind]
    complaint = get(publisher, tmp_path)
    assert cause in complaint and "YuNet was not installed" in complaint
    assert not files_in(tmp_path)


def test_an_interrupted_download_leaves_nothing(publisher, tmp_path):
    sent, done = threading.Event(), threading.Event()
    publisher.answer = 200, {"Content-Length": 200_000}, bytes(100_000)
    publisher.after_body = lambda path: path == "/blob" and (sent.set(), done.wait())
    process = start(publisher, tmp_path)
    try:
        wait_until(lambda: sent.is_set() and files_in(tmp_path), "the download did not start")
        os.killpg(process.pid, signal.SIGTERM)
        process.communicate()
    finally:
        done.set()
    assert process.returncode and not files_in(tmp_path)
