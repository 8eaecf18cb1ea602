"""The coordinator's certificate, its members' keys, and the files that carry both to a member."""

import ipaddress
import json
import re
import ssl
import tempfile
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from seren import folders
from seren.core.errors import NotFound, Refusal

NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
ADDRESS = re.compile(r"(?P<host>[A-Za-z0-9][A-Za-z0-9.-]*|\[[0-9A-Fa-f:]+\]):(?P<port>[0-9]{1,5})")
MAX_BYTES = 16_384
CERTIFICATE_LIFE = timedelta(days=3650)

Key = ec.EllipticCurvePrivateKey


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        match = ADDRESS.fullmatch(text)
        if match is None or int(match["port"]) > 65535:
            raise Refusal("address", f"{text!r} is not HOST:PORT, such as fed.example.org:9092.")
        return cls(match["host"].strip("[]").lower(), int(match["port"]))

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Invitation:
    member: str
    address: Address
    certificate: str
    key: Key


def read_invitation(path: Path) -> Invitation:
    try:
        with path.open("rb") as file:
            fields = json.loads(file.read(MAX_BYTES))
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=fields["certificate"])
        return Invitation(
            checked_name(fields["member"]),
            Address.parse(fields["address"]),
            fields["certificate"],
            load_key(fields["key"].encode()),
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, ssl.SSLError) as error:
        raise Refusal(
            "invitation", f"{path} is not an invitation from `seren coordinate`, or is damaged."
        ) from error
    except OSError as error:
        raise Refusal("invitation", f"{path}: {error.strerror}.") from error


def checked_name(text: str) -> str:
    if not NAME.fullmatch(name := text.lower()):
        raise Refusal(
            "member_name",
            f"{text!r} cannot name a member. Use up to 40 letters (a to z), digits, - and _.",
        )
    return name


class Keyring:
    """The coordinator's folder. Keys outlast a run, so that an invitation is sent only once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.identity_file = folder / "certificate-and-key.pem"

    def invite(self, name: str, address: Address) -> Path:
        for folder in (self.folder.parent, self.folder):
            folders.create(folder)
        if not self.identity_file.exists():
            _write_secret(self.identity_file, _new_identity())
        if not self._key_file(name).exists():
            _write_secret(self._key_file(name), _pem(_new_key()))
        certificate = x509.load_pem_x509_certificate(self.identity_file.read_bytes())
        fields = {
            "member": name,
            "address": str(address),
            "certificate": certificate.public_bytes(serialization.Encoding.PEM).decode(),
            "key": self._key_file(name).read_text(),
        }
        _write_secret(self._invitation_file(name), json.dumps(fields, indent=2).encode())
        return self._invitation_file(name)

    def revoke(self, name: str) -> None:
        if not self._key_file(name).exists():
            raise NotFound("unknown_member", f"No member named {name} has a key in {self.folder}.")
        self._key_file(name).unlink()
        self._invitation_file(name).unlink(missing_ok=True)

    def key_of(self, name: str) -> bytes:
        """Empty once it is revoked."""
        try:
            return self._key_file(name).read_bytes()
        except FileNotFoundError:
            return b""

    def _key_file(self, name: str) -> Path:
        return self.folder / f"{name}.key"

    def _invitation_file(self, name: str) -> Path:
        return self.folder / f"{name}.invitation"


def _new_key() -> Key:
    return ec.generate_private_key(ec.SECP256R1())


def _new_identity() -> bytes:
    key, today = _new_key(), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Seren coordinator")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(today - timedelta(days=1))
        .not_valid_after(today + CERTIFICATE_LIFE)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    return certificate.public_bytes(serialization.Encoding.PEM) + _pem(key)


def _pem(key: Key) -> bytes:
    return key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )


def load_key(pem: bytes) -> Key:
    key = serialization.load_pem_private_key(pem, password=None)
    if not isinstance(key, Key):
        raise TypeError("Flower signs with elliptic curves.")
    return key


def _write_secret(path: Path, content: bytes) -> None:
    """Readable by its owner alone, and whole or not at all."""
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(content)
    Path(draft.name).replace(path)
