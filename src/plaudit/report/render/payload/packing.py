"""Values as compressed Base64, which assets/model/unpack.js reads."""

import json
import zlib
from base64 import b64encode
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def pack_json(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return b64encode(zlib.compress(text.encode(errors="replace"))).decode()


def pack_numbers(numbers: ArrayLike) -> str:
    """32-bit integers: all their lowest bytes, then all the next, so that the high bytes of small ones cost nothing."""
    planes = np.ascontiguousarray(numbers, "<i4").view(np.uint8).reshape(-1, 4).T
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    return b64encode(packer.compress(planes.tobytes()) + packer.flush()).decode()
