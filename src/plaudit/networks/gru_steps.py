"""Both directions of a GRU with a written-out backward pass. On a CPU it trains faster than PyTorch's own."""

from typing import Any

import torch
from torch import Tensor

_sigmoid_slope = torch.ops.aten.sigmoid_backward.grad_input
_tanh_slope = torch.ops.aten.tanh_backward.default


class GruSteps(torch.autograd.Function):
    """The batch is the last axis, so that each gate is one block of memory. The weights are `nn.GRU`'s, stacked."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, w_in: Tensor, w_state: Tensor, b_in: Tensor, b_state: Tensor) -> Tensor:
        """inputs: (token, direction, input width, batch). Returns (token, direction, width, batch)."""
        tokens, directions, _, batch = inputs.shape
        width = w_state.shape[2]
        states = inputs.new_zeros(tokens + 1, directions, width, batch)
        b_in, b_state, ctx.steps = b_in[..., None], b_state[..., None], []
        for token, before, after in zip(inputs, states[:-1], states[1:], strict=True):
            read, read_new = torch.baddbmm(b_in, w_in, token).split(2 * width, dim=1)
            recalled, recalled_new = torch.baddbmm(b_state, w_state, before).split(2 * width, dim=1)
            reset, update = (read + recalled).sigmoid_().chunk(2, dim=1)
            new = torch.addcmul(read_new, reset, recalled_new).tanh_()
            torch.lerp(new, before, update, out=after)
            ctx.steps.append((token, before, reset, update, new, recalled_new))
        ctx.save_for_backward(inputs, w_in, w_state)
        return states[1:]

    @staticmethod
    def backward(ctx: Any, *slopes: Tensor) -> tuple[Tensor, ...]:
        """Each `d_` is the loss's slope along the thing named."""
        inputs, w_in, w_state = ctx.saved_tensors
        d_inputs, d_w_in, d_w_state = torch.empty_like(inputs), torch.zeros_like(w_in), torch.zeros_like(w_state)
        d_gates, d_b_in, d_b_state = inputs.new_zeros(3, *w_in.shape[:2], inputs.shape[3])
        d_reset, d_update, d_third = d_gates.chunk(3, dim=1)
        d_state = torch.zeros_like(d_third)
        for step, d_output, d_token in reversed(list(zip(ctx.steps, slopes[0], d_inputs, strict=True))):
            token, before, reset, update, new, recalled_new = step
            d_state += d_output
            d_before = d_state * update
            d_new = _tanh_slope(d_state - d_before, new)
            _sigmoid_slope(d_new * recalled_new, reset, grad_input=d_reset)
            _sigmoid_slope(d_state * (before - new), update, grad_input=d_update)
            # The third gate reads the state through the reset gate, and the token directly.
            torch.mul(d_new, reset, out=d_third)
            d_b_state += d_gates
            d_w_state.baddbmm_(d_gates, before.mT)
            d_state = d_before.baddbmm_(w_state.mT, d_gates)
            d_third.copy_(d_new)
            d_b_in += d_gates
            d_w_in.baddbmm_(d_gates, token.mT)
            torch.bmm(w_in.mT, d_gates, out=d_token)
        return d_inputs, d_w_in, d_w_state, d_b_in.sum(dim=-1), d_b_state.sum(dim=-1)
