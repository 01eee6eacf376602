"""The bodies of requests and replies, as OpenAPI describes them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictInt

from plaudit.results import Label, Result
from plaudit.server.limits import MOST_TERMS_PER_TEXT, Limits

Task = Literal["rating", "title", "highlights", "aspects", "statements"]
Terms = Annotated[list[str | tuple[StrictInt, StrictInt]], Field(max_length=MOST_TERMS_PER_TEXT, fail_fast=True)]

_REFUSALS = {
    400: "The body cannot be decoded.",
    401: "The API key is missing or wrong.",
    403: "The host name is unknown, or another site's page sent the request.",
    404: "There is no such upload or file.",
    409: "The upload is not at this step.",
    413: "The body is too large.",
    422: "The request is not valid.",
    429: "The service is full. Try again after `Retry-After` seconds.",
    507: "The service's disk is full.",
}


class Refusal(BaseModel):
    detail: str = Field(description="The cause and the remedy.")


def refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Refusal, "description": _REFUSALS[status]} for status in (401, 403, *statuses)}


class AnalyzeRequest(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"texts": ["Lovely sound, but the battery died in a week."]}]}
    )

    texts: list[Any] = Field(description="Strings. A null comes back `empty`, and any other value `malformed`.")
    tasks: Annotated[list[Task], Field(min_length=1, fail_fast=True)] | None = Field(None, description="Default: all.")
    terms: Annotated[list[Terms | None], Field(fail_fast=True)] | None = Field(
        None, description="For each text, the aspects to judge: strings, or [start, end] in code points."
    )
    multilingual: bool | None = Field(None, description="Whether to read other languages. Default: as it was started.")


class Model(BaseModel):
    kind: Literal["rating", "aspects", "statements", "multilingual"]
    name: str
    fingerprint: str
    labels: list[Label]


class AnalyzeReply(BaseModel):
    results: list[Result]
    models: list[Model]


class ModelsReply(BaseModel):
    models: list[Model]
    limits: Limits


class Health(BaseModel):
    status: Literal["ok"] = "ok"
