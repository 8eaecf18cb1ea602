from argparse import ArgumentTypeError

import ifaddr
import pytest

from seren.runtime.addresses import public_url, venue_addresses


def test_the_venue_address_is_the_wifi_before_containers_and_vpns(monkeypatch):
    machine = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth0": "169.254.3.4",
        "tun0": "10.8.0.2",
        "wlp2s0": "192.168.1.20",
    }
    adapters = [ifaddr.Adapter(n, n, [ifaddr.IP(ip, 24, n)]) for n, ip in machine.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert venue_addresses() == ["192.168.1.20", "172.17.0.1", "10.8.0.2"]


def test_a_public_url_is_spelt_as_browsers_spell_an_origin():
    assert public_url(" HTTPS://Meet.Example.org:443/") == "https://meet.example.org"
    assert public_url("http://[::1]:8080") == "http://[::1]:8080"


@pytest.mark.parametrize("text", ["example.org", "ftp://a", "https://a/seren", "http://a:b", ""])
def test_other_addresses_are_refused(text):
    with pytest.raises(ArgumentTypeError, match="is not an address"):
        public_url(text)
