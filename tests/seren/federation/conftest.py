import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from seren.federation.invitations import Address, Keyring, read_invitation


@pytest.fixture
def hub(tmp_path):
    """A coordinator's end on loopback, with the members a, b and c, that asks nothing by itself."""
    from seren.federation.flower.link import Link

    keyring = Keyring(tmp_path / "federation")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        files = {name: keyring.invite(name, Address(*listener.getsockname())) for name in "abc"}
        invitations = {name: read_invitation(path) for name, path in files.items()}
        link = Link(keyring, list(files))
        with ThreadPoolExecutor() as pool, link.serving(listener):
            yield SimpleNamespace(
                link=link, keyring=keyring, files=files, invitations=invitations, start=pool.submit
            )


@pytest.fixture(autouse=True)
def _sigterm_as_before():
    handler = signal.getsignal(signal.SIGTERM)
    yield
    signal.signal(signal.SIGTERM, handler)
