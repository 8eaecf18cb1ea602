import signal
import socket
import stat
import subprocess

import pytest

from tests.support.stack import PATIENCE, SEREN, Stack, environment, is_alive, wait_for


def seren(folder, *arguments, **variables):
    env = environment(folder, **variables)
    return subprocess.run(
        [*SEREN, *arguments], env=env, capture_output=True, text=True, timeout=PATIENCE
    )


def test_stopping_leaves_no_process_and_a_restart_finds_the_same_installation(tmp_path):
    with Stack(tmp_path) as first:
        children = first.pids.values()
        key = (first.data_dir / "secret-key").read_text()
        first.process.send_signal(signal.SIGINT)
        assert first.process.wait(PATIENCE) == 0
        assert [pid for pid in children if is_alive(pid)] == []
    with Stack(tmp_path) as second:
        assert (second.data_dir / "secret-key").read_text() == key
        assert second.password is None
        assert second.run(f"User.objects.get().check_password({first.password!r})")
        children = second.pids.values()
        second.process.kill()
        wait_for(lambda: not any(map(is_alive, children)))


def test_the_printed_password_opens_the_admin(stack):
    with stack.client() as browser:
        token = browser.get("/admin/login/").cookies["csrftoken"]
        form = {"username": stack.username, "password": stack.password, "next": "/admin/"}
        assert browser.post("/admin/login/", data=form).status_code == 403
        answer = browser.post("/admin/login/", data={**form, "csrfmiddlewaretoken": token})
    assert (answer.status_code, answer.headers["location"]) == (302, "/admin/")


def test_the_key_is_private(stack):
    assert stat.S_IMODE((stack.data_dir / "secret-key").stat().st_mode) == 0o600


def test_a_busy_port_is_refused_before_anything_is_written(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = seren(tmp_path / "data", "run", f"--port={port}")
    assert result.returncode == 1
    assert f"Cannot use port {port}: Address already in use" in result.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("command", "why"), [("run", "already running"), ("demo", "real data")])
def test_a_folder_in_use_is_refused(stack, command, why):
    result = seren(stack.data_dir, command, "--port=0", f"--data-dir={stack.data_dir}")
    assert result.returncode == 1
    assert why in result.stderr


def test_commands_say_when_there_is_no_data_and_help_needs_none(tmp_path):
    assert "seren demo" in seren(tmp_path / "data", "help").stdout
    assert "has not been set up" in seren(tmp_path / "data", "changepassword").stderr
    assert list(tmp_path.iterdir()) == []


def test_a_senseless_count_of_processes_is_refused(tmp_path):
    result = seren(tmp_path / "data", "run", "--port=0", "--web=0")
    assert (result.returncode, "a number from 1 to 32" in result.stderr) == (2, True)


def test_commands_use_the_servers_address(stack):
    code = "from django.conf import settings; print(settings.PUBLIC_URL)"
    assert seren(stack.data_dir, "shell", "-v0", "-c", code).stdout.strip() == stack.url


def test_behind_https_the_deployment_check_is_clean(tmp_path):
    arguments = ["check", "--deploy", "--tag=security", "--fail-level=WARNING"]
    result = seren(tmp_path, *arguments, SEREN_PUBLIC_URL="https://meet.example.org")
    assert result.returncode == 0, result.stderr
