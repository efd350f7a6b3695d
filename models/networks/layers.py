"""The two encoders in PyTorch, for training and for CUDA. `graph` holds their twins for the CPU."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from .graph import CLIP, HEADS, LAYERS, POSITIONS
from .pieces import WIDTH
from .weights import Floats, Weights


def standardise(values: Tensor) -> Tensor:
    """Layer normalisation without weights. Its bounded output lets serving use one static int8 scale."""
    return functional.layer_norm(values, values.shape[-1:]).clamp(-CLIP, CLIP)


def masked_max(values: Tensor, mask: Tensor) -> Tensor:
    return values.masked_fill(~mask[..., None], -1e4).amax(dim=1)


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)


def drop(values: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout with one mask for all of a row's positions: drawing one for each costs a third of a step."""
    if not training:
        return values
    return values * functional.dropout(torch.ones_like(values[:, :1]), rate)


class ConvEncoder(nn.Module):
    """Residual dilated convolutions of width three. The last `informed` also see a summary of the text."""

    def __init__(self, width: int, dilations: Sequence[int], informed: int = 1, dropout: float = 0.1) -> None:
        super().__init__()
        self.dilations, self.informed, self.dropout = list(dilations), informed, dropout
        self.project: nn.Linear | None = nn.Linear(WIDTH, width)
        """None in a network whose own table already has the width."""
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in dilations)
        self.summary = nn.Linear(width, width)

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        if self.project:
            hidden = self.project(drop(standardise(hidden), self.dropout, self.training))
        length = hidden.shape[1]
        for layer, step in zip(self.layers, self.dilations, strict=True):
            if layer is self.layers[-self.informed]:
                hidden = hidden + self.summary(standardise(masked_max(hidden, mask)))[:, None]
            padded = functional.pad(standardise(hidden) * mask[..., None], (0, 0, step, step))
            windows = torch.cat([padded[:, at : at + length] for at in (0, step, 2 * step)], dim=-1)
            hidden = hidden + drop(layer(windows).relu(), self.dropout, self.training)
        return hidden


class TransformerLayer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attend = nn.Linear(WIDTH, 3 * WIDTH)
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.mixed = nn.LayerNorm(WIDTH, eps=1e-12)
        self.widen = nn.Linear(WIDTH, 4 * WIDTH)
        self.narrow = nn.Linear(4 * WIDTH, WIDTH)
        self.narrowed = nn.LayerNorm(WIDTH, eps=1e-12)

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        query, key, value = self.attend(hidden).unflatten(-1, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        # Written out, because on a CPU the fused attention's backward pass is slow in bfloat16.
        scores = (query * query.shape[-1] ** -0.5) @ key.transpose(2, 3)
        attended = (scores + (~mask[:, None, None] * -1e4).to(scores.dtype)).softmax(dim=-1) @ value
        hidden = self.mixed(hidden + drop(self.mix(attended.transpose(1, 2).flatten(2)), 0.1, self.training))
        change = self.narrow(functional.gelu(self.widen(hidden)))
        output: Tensor = self.narrowed(hidden + drop(change, 0.1, self.training))
        return output


class TransformerEncoder(nn.Module):
    """MiniLM-L6 without its word table, which all networks share."""

    def __init__(self, layers: int = LAYERS, positions: int = POSITIONS) -> None:
        super().__init__()
        self.position_vectors = nn.Embedding(positions, WIDTH)
        self.embedded = nn.LayerNorm(WIDTH, eps=1e-12)
        self.layers = nn.ModuleList(TransformerLayer() for _ in range(layers))

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        hidden: Tensor = self.embedded(vectors + self.position_vectors.weight[: vectors.shape[1]])
        hidden = drop(hidden, 0.1, self.training)
        for layer in self.layers:
            hidden = layer(hidden, mask)
        return hidden


def arrays_of(network: nn.Module) -> dict[str, Floats]:
    return {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}


def restore(network: nn.Module, weights: Weights) -> None:
    network.load_state_dict({name: torch.from_numpy(weights.floats(name)) for name in network.state_dict()})


def pad(rows: Sequence[Sequence[int]], device: torch.device | str = "cpu") -> Tensor:
    """Rows of ids as one tensor, filled with 0, which is the padding piece."""
    length = max(map(len, rows))
    return torch.tensor([[*row, *[0] * (length - len(row))] for row in rows], device=device)
