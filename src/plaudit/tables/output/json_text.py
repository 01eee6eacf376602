"""Values as strict JSON."""

import json
from typing import Any

import pydantic_core


def to_json(value: Any) -> bytes:
    """Dates become ISO text, bytes become base64 and NaN becomes null."""
    try:
        return pydantic_core.to_json(value, inf_nan_mode="null", bytes_mode="base64", fallback=str)
    except pydantic_core.PydanticSerializationError:
        # Half an emoji, as a cut-off export leaves, can only be written as an escape.
        strict = json.loads(json.dumps(value, default=str), parse_constant=lambda _: None)
        return json.dumps(strict, separators=(",", ":")).encode()
