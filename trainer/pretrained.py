"""Starts a network from a pretrained RoBERTa."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file

from psg_lsp.model.network import Network
from psg_lsp.model.shape import Shape

FILES = ["config.json", "model.safetensors", "tokenizer.json"]
_LAYER_NAMES = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}
_OTHER_NAMES = {
    "input_norm": "roberta.embeddings.LayerNorm",
    "decoder.transform": "lm_head.dense",
    "decoder.transform_norm": "lm_head.layer_norm",
}


def from_roberta(folder: Path) -> Network:
    """The encoder and the masked-word head are RoBERTa's; the other layers are new."""
    config = json.loads((folder / "config.json").read_bytes())
    shape = Shape(
        vocabulary=config["vocab_size"],
        width=config["hidden_size"],
        layers=config["num_hidden_layers"],
        heads=config["num_attention_heads"],
        feed_forward=config["intermediate_size"],
        exit_layer=config["num_hidden_layers"] // 2,
        decoder_width=config["hidden_size"] // 2,
    )
    theirs = load_file(folder / "model.safetensors")
    # RoBERTa counts positions from 2, and adds its single token type to every token.
    positions = theirs["roberta.embeddings.position_embeddings.weight"][2 : 2 + shape.positions]
    ours = {
        "tokens.weight": theirs["roberta.embeddings.word_embeddings.weight"],
        "positions.weight": positions + theirs["roberta.embeddings.token_type_embeddings.weight"],
        "decoder.bias": theirs["lm_head.bias"],
    }
    for part in ("weight", "bias"):
        ours |= {f"{new}.{part}": theirs[f"{old}.{part}"] for new, old in _OTHER_NAMES.items()}
        for index in range(shape.layers):
            layer = f"roberta.encoder.layer.{index}"
            for new, old in _LAYER_NAMES.items():
                ours[f"layers.{index}.{new}.{part}"] = theirs[f"{layer}.{old}.{part}"]
            ours[f"layers.{index}.qkv.{part}"] = torch.cat(
                [theirs[f"{layer}.attention.self.{x}.{part}"] for x in ("query", "key", "value")]
            )
    network = Network(shape)
    network.load_state_dict(ours, strict=False)
    return network
