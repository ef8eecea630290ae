"""Self-attention within windows of one length."""

import torch
from torch import Tensor
from torch.nn import functional


def attend(projected: Tensor, bias: Tensor, scale: float = 1.0) -> Tensor:
    """Queries, keys and values side by side (n_pieces, 3 * width) to (n_pieces, width).

    `bias` (n_windows, n_heads, length, length) is added to the scaled scores.
    """
    n_windows, n_heads, length, _ = bias.shape
    queries, keys, values = projected.view(n_windows, length, 3, n_heads, -1).permute(2, 0, 3, 1, 4)
    if queries.is_cpu and queries.dtype == torch.bfloat16:
        # Faster than torch's fused kernel, which does not use bfloat16 instructions. A window at
        # a time, so that oneDNN needs kernels only for each length.
        windows = zip(
            queries if scale == 1 else queries * scale, keys.mT, values, bias, strict=True
        )
        heads = torch.stack([q.bmm(k).add_(b).softmax(dim=-1).bmm(v) for q, k, v, b in windows])
    else:
        heads = functional.scaled_dot_product_attention(queries, keys, values, bias, scale=scale)
    return heads.transpose(1, 2).reshape(len(projected), -1)
