"""The service's routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from itertools import accumulate
from typing import Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from fastapi.security import HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from plaudit.errors import DataError
from plaudit.runtime.analyzer import MAX_CHARACTERS, Analyzer
from plaudit.runtime.arguments import checked_tasks, checked_terms, result_for
from plaudit.server.access import Access
from plaudit.server.batching import Batcher, QueueFullError, Review
from plaudit.server.gate import Gate
from plaudit.server.hanging_up import while_connected
from plaudit.server.languages import Analyzers
from plaudit.server.limits import MOST_MENTIONS_PER_REQUEST, Limits
from plaudit.server.metrics import Metrics
from plaudit.server.page import page_routes
from plaudit.server.shapes import AnalyzeReply, AnalyzeRequest, Health, ModelsReply, refusals
from plaudit.server.upload_routes import upload_routes
from plaudit.server.uploads import Uploads
from plaudit.tables.output.json_text import to_json


def create_app(analyzer: Analyzer, access: Access, limits: Limits, *, lanes: int = 2) -> FastAPI:
    """`lanes` batches run at once. With two, one is tokenized while the other is in the networks."""
    metrics, analyzers, models = Metrics(), Analyzers(analyzer), analyzer.describe_models()
    batcher = Batcher(analyzer, metrics, most_load=limits.queued_texts, lanes=lanes)
    uploads = Uploads(analyzers, limits)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with batcher.running(), uploads.running():
            yield

    app = FastAPI(
        title="Plaudit",
        version=version("plaudit"),
        lifespan=lifespan,
        docs_url=None,  # these two pages load their scripts from another host
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"logs": False},  # they would quote requests
        exception_handlers={RequestValidationError: _refuse_invalid, DataError: _refuse_invalid},
    )
    app.add_middleware(Gate, access=access, limits=limits, metrics=metrics)
    # The gate checks the key; this only declares it in OpenAPI.
    keyed = [Depends(HTTPBearer(auto_error=False))] if access.key else []

    @app.post("/v1/analyze", response_model=AnalyzeReply, responses=refusals(400, 413, 422, 429), dependencies=keyed)
    async def analyze(request: AnalyzeRequest, caller: Request) -> Response:
        """Give one result for each text, in order."""
        reviews, tasks = _reviews(request, limits), checked_tasks(request.tasks)
        chosen = analyzers.chosen(request.multilingual)
        try:
            results = await while_connected(caller, batcher.analyze(reviews, tasks, chosen))
        except QueueFullError:
            message = f"The queue of {limits.queued_texts:,} texts is full. Try again in a moment."
            raise HTTPException(429, message, {"Retry-After": "1"}) from None
        used = models if chosen is analyzer else chosen.describe_models()
        body = b'{"results":[%b],"models":%b}' % (b",".join(results), to_json(used))
        return Response(body, media_type="application/json")

    @app.get("/v1/models", response_model=ModelsReply, responses=refusals(), dependencies=keyed)
    async def list_models() -> dict[str, Any]:
        """Name the models in use and the service's limits."""
        return {"models": models, "limits": limits}

    @app.get("/metrics", response_class=PlainTextResponse, dependencies=keyed)
    async def read_metrics() -> Response:
        """Give counts and timings in Prometheus's format."""
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @app.head("/healthz", include_in_schema=False)
    @app.get("/healthz")
    async def health() -> Health:
        """Answer once the models are loaded."""
        return Health()

    app.include_router(upload_routes(uploads), dependencies=keyed)
    app.include_router(page_routes())
    return app


def _reviews(request: AnalyzeRequest, limits: Limits) -> list[Review]:
    """Checked here, so that one request's mistake never reaches a batch that it shares with others."""
    if len(request.texts) > limits.texts_per_request:
        raise DataError(
            f"There are {len(request.texts):,} texts, and the limit is {limits.texts_per_request:,}. "
            "Split them between requests."
        )
    if request.terms is None:
        return [Review(text, None) for text in request.texts]
    terms = checked_terms(request.terms, [result_for(text, MAX_CHARACTERS) for text in request.texts])
    reviews = list(map(Review, request.texts, terms))
    if any(total > MOST_MENTIONS_PER_REQUEST for total in accumulate(map(_mentions, reviews))):
        raise DataError(f"The terms occur over {MOST_MENTIONS_PER_REQUEST:,} times. Split the texts between requests.")
    return reviews


def _mentions(review: Review) -> int:
    """About how many entries its terms can give: a short term in a long text may give thousands."""
    text = review.text[:MAX_CHARACTERS].lower() if isinstance(review.text, str) else ""
    return sum(text.count(term.strip().lower() or "\0") if isinstance(term, str) else 1 for term in review.terms or ())


async def _refuse_invalid(_: Request, error: Exception) -> Response:
    message = _first_fault(error) if isinstance(error, RequestValidationError) else str(error)
    return Response(to_json({"detail": message}), 422, media_type="application/json")


def _first_fault(error: RequestValidationError) -> str:
    fault = error.errors()[0]
    place, *inside = fault["loc"]
    if fault["type"] == "json_invalid":
        return f"The body is not valid JSON at character {inside[0]}: {fault['ctx']['error']}."
    if place == "body" and not inside:
        return "The body must be a JSON object, sent with `Content-Type: application/json`."
    if inside[:1] == ["terms"] and len(inside) > 2:
        return f"terms[{inside[1]}][{inside[2]}] is neither a string nor a [start, end] pair of whole numbers."
    if inside == ["texts"] and fault["type"] == "missing":
        return 'The body needs a list of texts, as in {"texts": ["A review."]}.'
    where = "".join(f"[{step}]" if isinstance(step, int) else f".{step[:60]}" for step in inside)
    return f"{where.removeprefix('.')}: {fault['msg']}."
