"""The page's own files."""

from pathlib import Path

from fastapi import APIRouter, Request, Response

_ASSETS = Path(__file__).parent / "assets"
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_PAGE_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
# A report has inline script, so it is shown in a frame that can reach neither the page nor the network.
_VIEWER_POLICY = (
    "sandbox allow-scripts allow-forms allow-downloads allow-modals; default-src 'none'; script-src 'unsafe-inline'; "
    "style-src 'unsafe-inline'; img-src data:; form-action 'none'; frame-ancestors 'self'"
)

PAGE_FILES = {"/": _ASSETS / "index.html"} | {
    f"/assets/{file.name}": file for file in _ASSETS.iterdir() if file.suffix in _TYPES and file.stem != "index"
}


def page_routes() -> APIRouter:
    router = APIRouter(include_in_schema=False)
    contents = {path: file.read_bytes() for path, file in PAGE_FILES.items()}

    async def page_file(request: Request) -> Response:
        path = request.scope["path"]
        policy = _VIEWER_POLICY if PAGE_FILES[path].stem == "viewer" else _PAGE_POLICY
        return Response(contents[path], 200, {"Content-Security-Policy": policy}, _TYPES[PAGE_FILES[path].suffix])

    for path in PAGE_FILES:
        router.add_api_route(path, page_file, methods=["GET", "HEAD"])
    return router
