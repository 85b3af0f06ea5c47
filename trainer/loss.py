"""The joint loss of the tag heads and the decoder."""

from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from psg_lsp.model.diff import Tag
from psg_lsp.model.network import Network
from psg_lsp.model.tokenizer import BEGIN
from trainer.batches import IGNORED, Batch
from trainer.recipe import Recipe

WEIGHTS = {"tags": 1.0, "early": 0.4, "decoder": 0.5}
_RESTYLED = 0.001  # How often an editor gives a correct word each other tag.


class JointLoss(nn.Module):
    """A recipe's `teacher` is the share of each synthetic row's labels that a teacher supplies.

    The teacher is the network as it is now, so that it keeps what it knows while it learns more.

    With `overlooked` above 0, the tags of a real row are taken as noisy: its editor missed that
    share of the mistakes, and changed a few words that were right. So the network sifts its own
    data, and learns little from a label that it is sure is wrong.
    """

    def __init__(self, network: Network, recipe: Recipe) -> None:
        super().__init__()
        taught, overlooked = recipe.teacher, recipe.overlooked
        self.network, self._taught, self._tokens = network, taught, recipe.batch_tokens
        noise = torch.eye(len(Tag)).repeat(2, 1, 1)  # Real or synthetic; the true tag; the label.
        if overlooked:
            for matrix, missed in zip(noise, (overlooked, overlooked / 8), strict=True):
                matrix[1:] *= 1 - missed
                matrix[1:, Tag.KEEP] = missed
            noise[0, Tag.KEEP, 1:] = _RESTYLED
        self.noise = nn.Buffer(noise.to(network.tokens.weight.device))
        self.teacher = deepcopy(network).requires_grad_(False) if taught else None

    def forward(self, batch: Batch) -> tuple[Tensor, dict[str, Tensor]]:
        """The loss a token, and each task's negative log likelihood, summed over the batch."""
        ours, labels, rows = predict(self.network, batch)
        theirs = predict(self.teacher, batch)[0] if self.teacher else {}
        found = {}
        for name, scores in ours.items():
            if name == "decoder":
                loss = F.nll_loss(scores, labels[name], reduction="none")
            else:
                chances = self.noise[batch.synthetic[rows[name]].long(), :, labels[name]]
                loss = -(scores + chances.log()).logsumexp(-1)
            if theirs:
                soft = -(theirs[name].exp() * scores).sum(-1)
                loss = torch.lerp(loss, soft, self._taught * batch.synthetic[rows[name]].float())
            found[name] = loss.sum()
        joint = torch.stack([WEIGHTS[name] * loss for name, loss in found.items()]).sum()
        return joint / self._tokens, found


def predict(network: Network, batch: Batch) -> tuple[dict[str, Tensor], ...]:
    """By task: log probabilities, their labels, and the row of the batch that each is from."""
    hidden, early = network.lower(batch.ids)
    states, tags = network.upper(batch.ids, hidden)
    at = (batch.tags != IGNORED).nonzero(as_tuple=True)
    found = {
        name: (logits[at].float().log_softmax(-1), batch.tags[at], at[0])
        for name, logits in (("tags", tags), ("early", early))
    }
    if len(batch.spans):
        found["decoder"] = _decode(network, states, batch)
    return tuple({name: parts[part] for name, parts in found.items()} for part in range(3))


def _decode(network: Network, states: Tensor, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
    state, anchor, memory = network.start(states, batch.spans)
    rows = batch.spans[:, 0]
    ids = batch.ids[rows]
    token = torch.full_like(rows, BEGIN)
    steps = []
    for live, target in zip(
        (batch.targets != IGNORED).sum(0).tolist(), batch.targets.T, strict=True
    ):
        state, output, bonus = network.decoder.advance(
            network.tokens(token[:live]), state[:live], anchor[:live], memory[:live], ids[:live]
        )
        token = target[:live]
        steps.append((output, bonus, token, rows[:live]))
    # The vocabulary is by far the largest layer, so all steps are read out at once.
    output, bonus, targets, rows = map(torch.cat, zip(*steps, strict=True))
    return network.read_out(output, bonus, batch.ids[rows]), targets, rows
