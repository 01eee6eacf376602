"""Work that is wanted only while its caller waits."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, Request

Answer = TypeVar("Answer")


async def while_connected(caller: Request, work: Coroutine[Any, Any, Answer]) -> Answer:
    """Cancel `work` if the caller hangs up, which the server does not do. The body must have been read."""
    working, leaving = asyncio.create_task(work), asyncio.create_task(_hung_up(caller))
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


async def _hung_up(caller: Request) -> None:
    while (await caller.receive())["type"] != "http.disconnect":
        pass
