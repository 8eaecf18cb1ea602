"""The address that links and QR codes carry."""

from argparse import ArgumentTypeError
from ipaddress import IPv4Address
from urllib.parse import urlsplit

import ifaddr

# Containers, virtual machines and VPNs: networks that no phone in the hall is on.
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tap", "wg", "tail")


def venue_addresses() -> list[str]:
    """This machine's IPv4 addresses, likeliest first, read from its adapters: nothing is sent."""
    found = [
        (adapter.name, IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4
    ]
    ranked = sorted(
        (name.startswith(VIRTUAL), not address.is_private, not name.startswith("wl"), name, address)
        for name, address in found
        if not address.is_loopback and not address.is_link_local
    )
    return [str(entry[-1]) for entry in ranked]


def public_url(text: str) -> str:
    """As a browser spells an origin, which the CSRF check compares it with."""
    try:
        url = urlsplit(text.strip().lower())
        usual_port = {"http": 80, "https": 443}[url.scheme]
        if url.hostname and not (url.path.strip("/") or url.query or url.fragment or url.username):
            host = url.netloc.removesuffix(f":{usual_port}") if url.port else url.netloc
            return f"{url.scheme}://{host}"
    except (KeyError, ValueError):
        pass
    raise ArgumentTypeError(f"{text!r} is not an address like https://meet.example.org (no path).")
