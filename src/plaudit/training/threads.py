"""A limit on the cores that training uses."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from threadpoolctl import threadpool_limits


@contextmanager
def using_threads(threads: int | None) -> Iterator[None]:
    """Holds PyTorch and NumPy to `threads`, and then gives them back what they had. None leaves them alone."""
    if threads is None:
        yield
        return
    before = torch.get_num_threads()
    try:
        with threadpool_limits(threads, user_api="blas"):
            torch.set_num_threads(threads)
            yield
    finally:
        torch.set_num_threads(before)
