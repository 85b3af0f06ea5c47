"""The papers' loss: the whole sentence, and any tags (Hitomi et al., eq. 16-17)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from psg_lsp.model.recurrent import RecurrentNetwork
from psg_lsp.model.tokenizer import BEGIN, PAD
from trainer.batches import IGNORED, Batch
from trainer.recipe import Recipe


class RecurrentLoss(nn.Module):
    """The tags' weight is fixed, or learned in one of two ways.

    "learned" is eq. 17 as written. The tags' loss is positive, so that weight can only fall.
    "uncertainty" (Kendall et al. 2018) also takes off the weight's logarithm, which holds it up.
    """

    def __init__(self, network: RecurrentNetwork, recipe: Recipe) -> None:
        super().__init__()
        self.network, self._weighting = network, recipe.weighting
        start = torch.tensor(float(recipe.tag_weight), device=network.out.weight.device)
        start = start.log() if recipe.weighting == "uncertainty" else start
        self.tag_weight = nn.Parameter(start, requires_grad=recipe.weighting != "fixed")

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        """The loss a target token, and figures to record, each summed over the batch."""
        rows = batch.spans[:, 0]
        ids, targets = batch.ids[rows], batch.targets
        state, keys, values, *tags = self.network.encode(ids)
        live = targets != IGNORED
        before = F.pad(targets.where(live, PAD)[:, :-1], (1, 0), value=BEGIN)
        _, read = self.network.write(before, state, keys, values, ids)
        loss = F.cross_entropy(self.network.out(read[live]), targets[live], reduction="sum")
        found = {"decoder": loss}
        if tags:
            found["tags"] = F.cross_entropy(tags[0].mT, batch.tags[rows], reduction="sum")
            if self._weighting == "uncertainty":
                weight = self.tag_weight.exp()
                loss = loss - self.tag_weight * len(ids)
            else:
                if self._weighting == "learned":
                    self.tag_weight.data.clamp_(0, 1)
                weight = self.tag_weight
            loss = loss + weight * found["tags"]
            found["weight"] = weight * ids.numel()
        return loss / live.sum(), found
