"""Importing any part of the harness keeps every afterglow that this process starts on loopback.

offline.json switches each metadata service off, and gives each issuer of credentials an address that is no URL, until a
test names its own stand-in. AFTERGLOW_LOOPBACK_ONLY makes the program refuse whatever other host a setting may name.
The browser tests read the same file.
"""

from __future__ import annotations

import json
import os
from pathlib import Path

OFFLINE: dict[str, str] = json.loads(Path(__file__).with_name("offline.json").read_text())

os.environ.update(OFFLINE)
