"""Who may use the service: holders of the key if there is one, and never another site's page."""

import hmac
from collections.abc import Collection
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.datastructures import Headers

KEY_VARIABLE = "PLAUDIT_API_KEY"


@dataclass(frozen=True, slots=True, kw_only=True)
class Access:
    """`hosts` are the names that a service with no key answers to, besides localhost and addresses; None for any."""

    key: str | None = field(default=None, repr=False)
    hosts: Collection[str] | None = ()

    def check(self, method: str, headers: Headers) -> None:
        if self.key is not None:
            if not _has_key(headers, self.key):
                message = f"The API key is missing or wrong. Send `Authorization: Bearer <{KEY_VARIABLE}'s value>`."
                raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        elif self.hosts is not None and not _is_own_host(headers.get("host", ""), self.hosts):
            raise HTTPException(403, "The service does not answer to this host name. Use localhost, or --allow-host.")
        if method not in ("GET", "HEAD") and _is_cross_site(headers):
            raise HTTPException(403, "Another site's page may not use this service. Call it from a server instead.")


def _has_key(headers: Headers, key: str) -> bool:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    offered = (token.strip() if scheme.lower() == "bearer" else "", headers.get("x-api-key", ""))
    return any(hmac.compare_digest(text.encode(), key.encode()) for text in offered)


def _is_own_host(header: str, hosts: Collection[str]) -> bool:
    """A hostile page can point its own name at 127.0.0.1 (DNS rebinding), but the browser still sends that name."""
    try:
        name = urlsplit(f"//{header}").hostname or ""
        if name != "localhost" and name not in hosts:
            ip_address(name)
    except ValueError:
        return False
    return True


def _is_cross_site(headers: Headers) -> bool:
    """Browsers send Sec-Fetch-Site to secure and loopback addresses, and Origin to all. Other clients send neither."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")
