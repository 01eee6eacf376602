"""The routes by which the page turns an export into a report. They may change with the page."""

from dataclasses import asdict
from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, ConfigDict, Field

from plaudit.server.preview import Preview
from plaudit.server.reporting import Output, Status
from plaudit.server.shapes import refusals
from plaudit.server.uploads import MOST_FILES, Uploads
from plaudit.tables.output.json_text import to_json
from plaudit.tables.rows import ReadOptions

_Column = Annotated[str | None, Field(max_length=1000)]
_BINARY = {"schema": {"type": "string", "format": "binary"}}


class Choices(BaseModel):
    """What is left out is guessed. An empty name says that there is no such column."""

    model_config = ConfigDict(extra="forbid")

    text_column: _Column = None
    title_column: _Column = None
    rating_column: _Column = None
    date_column: _Column = None
    product_column: _Column = None
    sheet: _Column = None
    date_format: Literal["day-first", "month-first", "year-first"] | None = None
    as_of: date | None = None
    encoding: Literal["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp932", "gb18030", "mac-roman"] | None = None

    def options(self) -> ReadOptions:
        return ReadOptions(**self.model_dump(mode="json"))


class Order(BaseModel):
    """`files` has the choices for each file, in the order sent. `topics` is the text of a topics file."""

    model_config = ConfigDict(extra="forbid")

    files: list[Choices] = Field([], max_length=MOST_FILES)
    topics: str | None = None
    multilingual: bool | None = None


class Created(BaseModel):
    id: str


def upload_routes(uploads: Uploads) -> APIRouter:
    router = APIRouter(prefix="/uploads", tags=["page"], responses=refusals(400, 404, 409, 413, 422, 429))

    @router.post("", status_code=201)
    async def create_upload() -> Created:
        return Created(id=uploads.create())

    @router.post(
        "/{id}/files",
        status_code=204,
        responses=refusals(507),
        openapi_extra={"requestBody": {"content": {"application/octet-stream": _BINARY}}},
    )
    async def add_file(id: str, name: str, request: Request) -> None:
        await uploads.add_file(id, name, request.stream())

    @router.post("/{id}/preview", response_model=Preview)
    async def preview_file(
        id: str, choices: Choices, file: Annotated[int, Query(ge=0)] = 0, multilingual: bool | None = None
    ) -> Response:
        return _json(await uploads.preview(id, file, choices.options(), multilingual))

    @router.post("/{id}/report", status_code=202)
    async def start_report(id: str, order: Order) -> Status:
        return uploads.start_report(
            id, [choices.options() for choices in order.files], order.topics, order.multilingual
        )

    @router.delete("/{id}/report", status_code=204)
    async def cancel_report(id: str) -> None:
        uploads.get(id).cancel_report()

    @router.get("/{id}", response_model=Status)
    async def read_status(id: str) -> Response:
        return _json(uploads.get(id).status)

    @router.get("/{id}/outputs/{name}", response_class=Response, responses={200: {"content": {"*/*": _BINARY}}})
    async def read_output(id: str, name: Output) -> Response:
        upload = uploads.get(id)
        if upload.status.state != "done":
            raise HTTPException(409, "The report is not made yet. Wait for it.")
        return FileResponse(upload.folder / name, filename=name)

    @router.delete("/{id}", status_code=204)
    async def delete_upload(id: str) -> None:
        uploads.delete(id)

    return router


def _json(value: Preview | Status) -> Response:
    """These quote the file, which may hold half an emoji."""
    return Response(to_json(asdict(value)), media_type="application/json")
