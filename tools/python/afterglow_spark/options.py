"""The data source's options, checked."""

from __future__ import annotations

import os
import re
import ssl
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

from afterglow_spark.client import AfterglowError, Client
from afterglow_spark.limits import ReadAllAvailable, ReadLimit, ReadMaxBytes, ReadMaxFiles, ReadMinRows

COMMON = ("url", "path", "resource", "token", "caFile", "timeout", "retries", "ignoreMissing")
FILTERS = ("status", "minDate", "maxDate", "minEndDate", "maxEndDate", "limit")  # as the route `applications` has them
LIMITS = {
    "maxApplicationsPerTrigger": ReadMaxFiles,
    "maxBytesPerTrigger": ReadMaxBytes,
    "minApplicationsPerTrigger": ReadMinRows,
}
FOR_BATCHES = ("applications", *FILTERS)
FOR_STREAMS = ("startingOffset", "maxTriggerDelay", *LIMITS)
NAMES = {name.lower(): name for name in (*COMMON, *FOR_BATCHES, *FOR_STREAMS)}

SIZE_UNITS = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}
TIME_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}


@dataclass(frozen=True)
class Resource:
    """A route whose rows are read, with its query."""

    route: str
    is_per_application: bool

    @staticmethod
    def parse(text: str) -> Resource:
        is_of_server = text.startswith("/") or text.partition("?")[0] in ("applications", "feed")
        return Resource(quote(text.lstrip("/"), safe="/?&=%+,:"), not is_of_server)


class Options:
    """Names are in any case, as Spark has them."""

    def __init__(self, given: Mapping[str, str]) -> None:
        if unknown := [name for name in given if name.lower() not in NAMES]:
            raise AfterglowError(f'unknown option "{unknown[0]}"; these exist: {", ".join(NAMES.values())}')
        self._given = {NAMES[name.lower()]: value for name, value in given.items()}
        self.client = Client(
            self._url(),
            self._token(),
            self._certificates(),
            self._number("timeout", "300", 1, TIME_UNITS),
            self._number("retries", "4", 0),
        )
        self.resource = Resource.parse(self._given.get("resource", "tasks"))
        self.ignores_missing = self._flag("ignoreMissing")
        self.filters = {name: self._given[name] for name in FILTERS if name in self._given}
        self.starting_offset = self._given.get("startingOffset", "earliest")
        self.longest_delay = self._number("maxTriggerDelay", "15m", 0, TIME_UNITS)

    @property
    def app_ids(self) -> list[str] | None:
        if "applications" not in self._given:
            return None
        return list(dict.fromkeys(filter(None, map(str.strip, self._given["applications"].split(",")))))

    @property
    def read_limit(self) -> ReadLimit:
        names = [name for name in LIMITS if name in self._given]
        if len(names) > 1:
            raise AfterglowError(f"Spark takes one limit from a Python source, but there are {' and '.join(names)}")
        if not names:
            return ReadAllAvailable()
        kind = LIMITS[names[0]]
        limit: ReadLimit = kind(self._number(names[0], "", 1, SIZE_UNITS if kind is ReadMaxBytes else None))
        return limit

    def refuse(self, names: tuple[str, ...], where: str) -> None:
        """An option that would have no effect is a mistake."""
        for name in names:
            if name in self._given:
                raise AfterglowError(f'the option "{name}" does not apply to {where}')

    def _url(self) -> str:
        url = self._given.get("url") or self._given.get("path") or ""
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc or parts.query:
            raise AfterglowError('the option "url" must be an address such as http://host:18080, without credentials')
        return url.rstrip("/").removesuffix("/api/v1")

    def _token(self) -> str | None:
        token = self._given.get("token", os.environ.get("AFTERGLOW_TOKEN", "")).strip()
        if not re.fullmatch(r"[!-~]*", token):
            raise AfterglowError("the token holds a space, or a character that a header cannot")
        return token or None

    def _certificates(self) -> str | None:
        if "caFile" not in self._given:
            return None
        try:
            # A bundle's comments need not be ASCII, which is all that the ssl module takes.
            text = Path(self._given["caFile"]).read_text(encoding="ascii", errors="ignore")
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=text)
        except (OSError, ValueError) as error:
            raise AfterglowError(f'the option "caFile": no certificates in {self._given["caFile"]}: {error}') from None
        return text

    def _flag(self, name: str) -> bool:
        text = self._given.get(name, "false").lower()
        if text not in ("true", "false"):
            raise AfterglowError(f'the option "{name}" must be true or false, not "{text}"')
        return text == "true"

    def _number(self, name: str, fallback: str, least: int, units: Mapping[str, int] | None = None) -> int:
        text, factors = self._given.get(name, fallback), units or {"": 1}
        found = re.fullmatch(r"([0-9]{1,18})([a-z]?)", text.strip().lower())
        if not found or found[2] not in factors or int(found[1]) < least:
            suffixes = f", perhaps followed by one of {', '.join(filter(None, factors))}" if units else ""
            raise AfterglowError(f'the option "{name}" must be an integer from {least}{suffixes}, not "{text}"')
        return int(found[1]) * factors[found[2]]
