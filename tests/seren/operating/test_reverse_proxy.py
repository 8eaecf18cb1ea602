"""deploy/nginx.conf, in front of a real Seren."""

import json
import shutil
import ssl
import subprocess
import uuid
from contextlib import contextmanager

import httpx
import pytest

from benchmarks.services import reserve_port
from tests.support.stack import PATIENCE, ROOT, SEREN, environment, wait_for

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def nginx(folder, port, upstream_port):
    """Yields what a client needs to trust it."""
    options = "-x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    files = ["-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"]
    subprocess.run(["openssl", "req", *options.split(), *files], check=True, capture_output=True)
    server = (ROOT / "deploy/nginx.conf").read_text().replace("443", f"127.0.0.1:{port}")
    server = server.replace(":8000", f":{upstream_port}").replace("/etc/ssl/seren", str(folder))
    paths = "".join(f"{name}_temp_path {folder}/{name};" for name in TEMPORARY)
    main = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {paths}\n{server} }}")
    with subprocess.Popen([NGINX, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            wait_for((folder / "pid").exists)
            yield ssl.create_default_context(cafile=folder / "fullchain.pem")
        finally:
            process.terminate()


@contextmanager
def seren(folder, *options):
    variables = environment(folder / "data")
    with subprocess.Popen([*SEREN, "run", *options], env=variables, stdout=subprocess.PIPE) as run:
        try:
            assert any(b"Ctrl-C" in line for line in run.stdout)
            code = "from tests.support.factories import make_event; make_event(slug='proxied')"
            subprocess.run([*SEREN, "shell", "--command", code], env=variables, check=True)
            yield
        finally:
            run.terminate()


@pytest.mark.skipif(not NGINX, reason="It needs nginx installed.")
def test_pages_cookies_and_streams_work_over_https(tmp_path):
    port, upstream = reserve_port(), reserve_port()
    url = f"https://127.0.0.1:{port}"
    with (
        nginx(tmp_path, port, upstream) as trust,
        seren(tmp_path, "--port", str(upstream), "--public-url", url),
        httpx.Client(base_url=url, verify=trust, timeout=PATIENCE) as phone,
    ):
        page = phone.get("/e/proxied/").raise_for_status()
        assert "Secure" in page.headers["Set-Cookie"]
        assert "Strict-Transport-Security" in page.headers

        api, key = "/api/v1/events/proxied", {"Idempotency-Key": str(uuid.uuid4())}
        token = phone.post(f"{api}/join", json={"name": "Ada"}, headers=key).json()["token"]
        phone.headers["Authorization"] = f"Bearer {token}"
        with phone.stream("GET", f"{api}/stream") as stream:
            phone.put(f"{api}/presence", json={"state": "here"}).raise_for_status()
            data = next(line for line in stream.iter_lines() if line.startswith("data:"))
        assert json.loads(data.removeprefix("data:"))["state"] == "here"
