"""Flower's Fleet API, as the transport. No other package imports Flower.

The Fleet API is what today's SuperLink and SuperNodes speak, and the only way of running Flower
that authenticates members: the deprecated `start_server` and `start_client` admit anyone. But the
stock programs are built to ship code. A SuperNode downloads the coordinator's app (a FAB) and runs
it, and a SuperLink accepts such apps on its Control API. So Seren uses their two halves as
libraries, without the calls that carry apps. These modules have no promise of stability, which is
why pyproject.toml pins Flower's minor version.
"""

import logging
import os

# Flower reads these as it is imported, so they are set before any module here can import it.
os.environ["FLWR_TELEMETRY_ENABLED"] = "0"
os.environ["FLWR_DISABLE_UPDATE_CHECK"] = "1"

# It logs every poll, and quotes what the other side sent. Seren says what matters by itself.
logging.getLogger("flwr").disabled = True
logging.getLogger("httpx").setLevel(logging.WARNING)
