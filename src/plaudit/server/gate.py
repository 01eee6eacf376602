"""What every request passes through: the access check, the size limit, safety headers and counting."""

import time
from dataclasses import dataclass

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from plaudit.server.access import Access
from plaudit.server.faults import log_fault
from plaudit.server.limits import Limits, as_megabytes
from plaudit.server.metrics import Metrics
from plaudit.server.page import PAGE_FILES

_HUNG_UP = 499  # nginx's number for it; only the metrics see it
_OPEN_PATHS = {"/healthz", *PAGE_FILES}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "sandbox; default-src 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass
class Gate:
    app: ASGIApp
    access: Access
    limits: Limits
    metrics: Metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        began, status = time.perf_counter(), 0

        async def send_marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, headers = message["status"], MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            await self.app(scope, self._admit(scope, receive), send_marked)
        except HTTPException as refusal:
            reply = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            await reply(scope, receive, send_marked)
        except ClientDisconnect:
            status = _HUNG_UP
        except Exception as error:
            log_fault("A request failed", error)
            if not status:
                reply = JSONResponse({"detail": "Plaudit failed. The service's log says where."}, 500)
                await reply(scope, receive, send_marked)
        # The route's pattern and not the path, which would let callers make labels without end.
        route = getattr(scope.get("route"), "path", "other")
        self.metrics.requests.labels(route, status).inc()
        self.metrics.seconds.labels(route).observe(time.perf_counter() - began)
        return None

    def _admit(self, scope: Scope, receive: Receive) -> Receive:
        """Refuse what the headers alone condemn, before any of the body is read."""
        path, headers = scope["path"], Headers(scope=scope)
        if path not in _OPEN_PATHS:
            self.access.check(scope["method"], headers)
        is_file = path.startswith("/uploads/") and path.endswith("/files")
        most, size = self.limits.upload_bytes if is_file else self.limits.body_bytes, 0

        def check_size(size: int) -> None:
            if size > most:
                remedy = "Run `plaudit report` on it instead." if is_file else "Send fewer texts at a time."
                raise HTTPException(413, f"This is over the limit of {as_megabytes(most)}. {remedy}")

        async def receive_counted() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            check_size(size)
            return message

        check_size(int(headers.get("content-length", 0)))
        return receive_counted
