"""Federation needs libraries that Seren is installed without, unless they are asked for."""

from importlib.util import find_spec

from seren.core.errors import Conflict
from seren.folders import IS_CHECKOUT

# Installing the other way would move the default data folder.
HOW_TO_INSTALL = f"pip install {'--editable ' if IS_CHECKOUT else ''}'.[federation]'"


def is_installed() -> bool:
    return all(map(find_spec, ("flwr", "opacus")))


def require_installed() -> None:
    if not is_installed():
        raise Conflict(
            "not_installed",
            "Federation is an optional part of Seren. To add it, run this in Seren's source "
            f"folder, with the pip of Seren's own environment: {HOW_TO_INSTALL}",
        )
