"""The multi-task network: one encoder under two tag heads and a span decoder.

Serving calls four stages, `lower`, `upper`, `start` and `step`. Each is exported to ONNX as it
stands here, and training calls the same code.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from psg_lsp.model.diff import Tag
from psg_lsp.model.shape import BEAM, COMMON, Shape
from psg_lsp.model.tokenizer import END, PAD

REACH = 6  # The decoder tells positions apart up to this far from the span's start.
COPY_GAIN = 8.0  # Lets a gate of ordinary size outvote the vocabulary's logits.


def attention_bias(ids: Tensor, like: Tensor) -> Tensor:
    return ((ids == PAD).to(like.dtype) * -1e4)[:, None, None, :]


class Layer(nn.Module):
    """A post-norm transformer layer, as in RoBERTa."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads, self.size = shape.heads, shape.width // shape.heads
        self.qkv = nn.Linear(shape.width, 3 * shape.width)
        self.mix = nn.Linear(shape.width, shape.width)
        self.mix_norm = nn.LayerNorm(shape.width)
        self.up = nn.Linear(shape.width, shape.feed_forward)
        self.down = nn.Linear(shape.feed_forward, shape.width)
        self.down_norm = nn.LayerNorm(shape.width)

    def attend(self, qkv: Tensor, bias: Tensor) -> Tensor:
        q, k, v = qkv.unflatten(-1, (3, self.heads, self.size)).permute(2, 0, 3, 1, 4).unbind()
        # Written out: scaled_dot_product_attention is slower on short CPU batches.
        weights = (q @ k.mT * self.size**-0.5 + bias).softmax(-1)
        return (weights @ v).transpose(1, 2).flatten(2)

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        x = self.mix_norm(x + self.mix(self.attend(self.qkv(x), bias)))
        return self.down_norm(x + self.down(F.gelu(self.up(x))))


class Head(nn.Module):
    def __init__(self, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(inputs, hidden)
        self.out = nn.Linear(hidden, outputs)

    def forward(self, x: Tensor) -> Tensor:
        return self.out(F.gelu(self.hidden(x)))


class Decoder(nn.Module):
    """A GRU with attention that writes the text of one flagged span.

    Its output is added to the flagged word's state, so a pretrained masked-word head can read it
    from the first step of training. Each attention head also raises or lowers the logits of the
    tokens that it looks at, which is how the decoder copies.
    """

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        wide, narrow = shape.width, shape.decoder_width
        self.heads = shape.decoder_heads
        self.remember = nn.Linear(wide, 2 * narrow)
        self.place = nn.Embedding(2 * (2 * REACH + 1), 2 * narrow)
        self.begin = nn.Linear(2 * wide, narrow)
        self.inserting = nn.Embedding(2, narrow)
        self.token_norm = nn.LayerNorm(wide)
        self.from_token = nn.Linear(wide, 3 * narrow)
        self.from_state = nn.Linear(narrow, 3 * narrow)
        self.query = nn.Linear(narrow, narrow)
        self.write = Head(2 * narrow, wide, wide)
        self.gates = nn.Linear(2 * narrow, self.heads + 2)
        self.transform = nn.Linear(wide, wide)
        self.transform_norm = nn.LayerNorm(wide)
        self.bias = nn.Parameter(torch.zeros(shape.vocabulary))
        for weight in (self.write.out.weight, self.gates.weight, self.gates.bias):
            nn.init.zeros_(weight)
        for table in (self.place, self.inserting):
            nn.init.normal_(table.weight, std=0.5)

    def advance(
        self, token: Tensor, state: Tensor, anchor: Tensor, memory: Tensor, ids: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """One step: the new state, what to read out, and a bonus for each of `ids` and the end."""
        seen = self.from_token(self.token_norm(token)).chunk(3, -1)
        held = self.from_state(state).chunk(3, -1)
        reset, update = (seen[0] + held[0]).sigmoid(), (seen[1] + held[1]).sigmoid()
        state = update * state + (1 - update) * (seen[2] + reset * held[2]).tanh()

        keys, values = memory.unflatten(-1, (2, self.heads, -1)).permute(2, 0, 3, 1, 4).unbind()
        query = self.query(state).unflatten(-1, (self.heads, 1, -1))
        scores = query @ keys.mT * keys.shape[-1] ** -0.5
        weights = (scores + attention_bias(ids, scores)).softmax(-1)
        both = torch.cat([state, (weights @ values).flatten(1)], -1)

        copy, end, fade = self.gates(both).split([self.heads, 1, 1], -1)
        bonus = torch.cat([(copy[:, None] @ weights[:, :, 0])[:, 0], end], -1) * COPY_GAIN
        return state, anchor * (2 * fade.sigmoid()) + self.write(both), bonus


class Vocabulary(nn.Module):
    """One table that embeds tokens and scores them."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(shape.vocabulary, shape.width).normal_(std=0.1))

    def forward(self, ids: Tensor) -> Tensor:
        return F.embedding(ids, self.weight)

    def score(self, x: Tensor, count: int) -> Tensor:
        """Of the first `count` tokens."""
        return F.linear(x, self.weight[:count])


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.tokens = Vocabulary(shape)
        self.positions = nn.Embedding(shape.positions, shape.width)
        nn.init.normal_(self.positions.weight, std=0.1)
        self.input_norm = nn.LayerNorm(shape.width)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        self.early_tags = Head(shape.width, shape.decoder_width, len(Tag))
        self.tags = Head(shape.width, shape.decoder_width, len(Tag))
        self.decoder = Decoder(shape)

    def _through(self, layers: range, x: Tensor, ids: Tensor) -> Tensor:
        bias = attention_bias(ids, x)
        for index in layers:
            x = self.layers[index](x, bias)
        return x

    def lower(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The states at the exit layer, and that layer's tag logits."""
        places = torch.arange(ids.shape[1], device=ids.device)
        x = self.input_norm(self.tokens(ids) + self.positions(places))
        x = self._through(range(self.shape.exit_layer), x, ids)
        return x, self.early_tags(x)

    def upper(self, ids: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """The final states and tag logits."""
        x = self._through(range(self.shape.exit_layer, self.shape.layers), hidden, ids)
        return x, self.tags(x)

    def start(self, states: Tensor, spans: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The decoder's state, anchor and memory for each span: (sentence, first token, end token).

        An insertion is the empty span before the word that follows it.
        """
        rows, first, end = spans.unbind(1)
        anchor, last = states[rows, first], states[rows, end - 1]
        state = self.decoder.begin(torch.cat([anchor, last], -1))
        state = (state + self.decoder.inserting((first == end).long())).tanh()
        places = torch.arange(states.shape[1], device=states.device)
        inside = (places >= first[:, None]) & (places < end[:, None])
        place = 2 * ((places - first[:, None]).clamp(-REACH, REACH) + REACH) + inside.long()
        return state, anchor, self.decoder.remember(states)[rows] + self.decoder.place(place)

    def _query(self, output: Tensor) -> Tensor:
        return self.decoder.transform_norm(F.gelu(self.decoder.transform(output)))

    def read_out(self, output: Tensor, bonus: Tensor, ids: Tensor) -> Tensor:
        """The log probability of each next token."""
        logits = self.tokens.score(self._query(output), self.shape.vocabulary).float()
        logits = logits + self.decoder.bias
        favoured = F.pad(ids, (0, 1), value=END)
        return logits.scatter_add(1, favoured, bonus.float()).log_softmax(-1)

    def step(
        self,
        token: Tensor,
        state: Tensor,
        anchor: Tensor,
        memory: Tensor,
        ids: Tensor,
        wanted: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The new state, then the likeliest and the `wanted` tokens, with log probabilities."""
        state, output, bonus = self.decoder.advance(self.tokens(token), state, anchor, memory, ids)
        x, bias, count = self._query(output), self.decoder.bias, min(COMMON, self.shape.vocabulary)
        favoured, bonus = F.pad(ids, (0, 1), value=END), bonus.float()
        common = self.tokens.score(x, count).float() + bias[:count]
        common = common.scatter_add(1, favoured.clamp(max=count - 1), bonus * (favoured < count))
        own = (self.tokens(wanted) * x[:, None]).float().sum(-1) + bias[wanted]
        own = own + ((wanted[..., None] == favoured[:, None]) * bonus[:, None]).sum(-1)
        # Only the likeliest rare token joins the total: a sum would round with the batch's width.
        total = common.logsumexp(-1, keepdim=True)
        own = torch.where(wanted < count, common.gather(1, wanted.clamp(max=count - 1)), own)
        rare = own.masked_fill(wanted < count, -torch.inf).amax(-1, keepdim=True)
        total = torch.maximum(total, rare) + (-(total - rare).abs()).exp().add(1).log()
        best = common.topk(BEAM)
        scores = torch.cat([best.values, own], 1) - total
        return state, torch.cat([best.indices, wanted], 1), scores
