"""Running a network with PyTorch, in the largest batches that fit on the device."""

from collections.abc import Callable, Iterator, Sequence

import torch
from torch import Tensor, nn

from .layers import restore
from .pieces import Ids, pad_rows
from .weights import Floats, Weights

_MOST_PIECES = 2**18


class Accelerator:
    """Holds a network and the piece table on one device: in half precision if that is CUDA."""

    def __init__(self, network: nn.Module, weights: Weights, table: Floats, device: str) -> None:
        restore(network, weights)
        self._device, self._on_card = device, device != "cpu"
        precision = torch.float16 if self._on_card else torch.float32
        self.network = network.to(device, precision).eval()
        self.table = torch.from_numpy(table).to(device, precision)
        self.most_pieces = _MOST_PIECES

    def run(
        self, compute: Callable[[Tensor], Sequence[Tensor]], rows: Sequence[Ids]
    ) -> Iterator[tuple[list[int], list[Floats]]]:
        """Yield row indices with their outputs. `compute` gets the rows as a padded tensor.

        A batch is as large as the backlog allows. Running out of memory halves it for good and tries
        the same rows again; it raises only when one row alone does not fit.
        """
        waiting = sorted(range(len(rows)), key=lambda index: -len(rows[index]))
        while waiting:
            length = len(rows[waiting[0]])
            batch = waiting[: max(1, self.most_pieces // length)]
            try:
                with torch.inference_mode():
                    padded = self._upload(pad_rows([rows[at] for at in batch]))
                    outputs = [output.float().cpu().numpy() for output in compute(padded)]
            except torch.OutOfMemoryError:
                if len(batch) == 1:
                    raise
                self.most_pieces = len(batch) // 2 * length
                continue
            yield batch, outputs
            waiting = waiting[len(batch) :]

    def _upload(self, ids: Ids) -> Tensor:
        tensor = torch.from_numpy(ids)
        return tensor.pin_memory().to(self._device, non_blocking=True) if self._on_card else tensor
