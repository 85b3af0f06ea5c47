"""The papers' networks: an LSTM encoder, and an attention decoder that writes the whole sentence.

Equation numbers are those of Hitomi et al. 2017. Lewis's network is the same, with an encoder that
only reads backwards and no tag head. Serving calls two stages, `encode` and `step`.
"""

import torch
from torch import Tensor, nn

from psg_lsp.model.diff import Tag
from psg_lsp.model.shape import RecurrentShape
from psg_lsp.model.tokenizer import PAD


def _lstm(shape: RecurrentShape) -> nn.LSTM:
    between = shape.dropout if shape.layers > 1 else 0
    lstm = nn.LSTM(shape.width, shape.width, shape.layers, batch_first=True, dropout=between)
    for name, parameter in lstm.named_parameters():
        if name.startswith("bias"):  # A layer has two, which add up. The second gate forgets.
            nn.init.zeros_(parameter)
            nn.init.constant_(parameter.chunk(4)[1], name.startswith("bias_ih"))
    return lstm


def _attend(queries: Tensor, keys: Tensor, values: Tensor, ids: Tensor) -> Tensor:
    scores = (queries @ keys.mT).masked_fill((ids == PAD)[:, None], -torch.inf)
    return scores.softmax(-1) @ values


class RecurrentNetwork(nn.Module):
    def __init__(self, shape: RecurrentShape) -> None:
        super().__init__()
        self.shape, width = shape, shape.width
        wide = width * (1 + shape.bidirectional)
        self.source_tokens = nn.Embedding(shape.vocabulary, width)
        self.target_tokens = nn.Embedding(shape.vocabulary, width)
        self.dropout = nn.Dropout(shape.dropout)
        self.backwards = _lstm(shape)
        self.forwards = _lstm(shape) if shape.bidirectional else None
        self.decoder = _lstm(shape)
        self.keys = nn.Linear(wide, width, bias=False)  # W_a
        # W_r in two halves, so that the encoder's half is applied once and not at each step.
        self.values = nn.Linear(wide, width, bias=False)
        self.own = nn.Linear(width, width, bias=False)
        self.out = nn.Linear(width, shape.vocabulary, bias=False)  # W_o
        attends = shape.tag_head == "attention"
        self.tag_mix = nn.Linear(width + wide, width, bias=False) if attends else None  # W_s
        tagged = shape.tag_head != "none"
        self.tags = nn.Linear(width if attends else wide, len(Tag), bias=False) if tagged else None

    def encode(self, ids: Tensor) -> tuple[Tensor, ...]:
        """The decoder's first state, its keys and values, and any tag logits (eq. 1-3, 11-15)."""
        x = self.dropout(self.source_tokens(ids))
        # Each row is mirrored within its own length, so that padding is read last.
        places = torch.arange(ids.shape[1], device=ids.device)
        last = (ids != PAD).sum(1, keepdim=True) - 1
        mirror = torch.where(places <= last, last - places, places)[..., None].expand_as(x)
        states = self.backwards(x.gather(1, mirror))[0].gather(1, mirror)
        first = states[:, :1].expand(-1, self.shape.layers, -1)
        if self.forwards:
            states = torch.cat([self.forwards(x)[0], states], -1)
        states = self.dropout(states)
        found = torch.cat([first, first * 0], -1), self.keys(states), self.values(states)
        if self.tag_mix:
            states = self.tag_mix(torch.cat([x, _attend(states, states, states, ids)], -1))
        return (*found, self.tags(states.tanh())) if self.tags else found

    def write(
        self, tokens: Tensor, state: Tensor, keys: Tensor, values: Tensor, ids: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The state after `tokens`, and what `out` reads after each of them (eq. 4, 7-9)."""
        before = tuple(half.contiguous() for half in state.transpose(0, 1).chunk(2, -1))
        hidden, after = self.decoder(self.dropout(self.target_tokens(tokens)), before)
        hidden = self.dropout(hidden)
        read = (_attend(hidden, keys, values, ids) + self.own(hidden)).tanh()
        return torch.cat(after, -1).transpose(0, 1), read

    def step(
        self,
        token: Tensor,
        state: Tensor,
        keys: Tensor,
        values: Tensor,
        ids: Tensor,
        wanted: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The new state, then the likeliest and the `wanted` tokens, with log probabilities."""
        state, read = self.write(token[:, None], state, keys, values, ids)
        scores = self.out(read[:, 0]).float().log_softmax(-1)
        tokens = torch.cat([scores.topk(min(self.shape.beam, scores.shape[1])).indices, wanted], 1)
        return state, tokens, scores.gather(1, tokens)
