"""A Nestling model with the biaffine head, as one would write it with PyTorch and transformers."""

import json
import unicodedata
from functools import cache
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence
from transformers import BertConfig, BertModel

MAX_PIECES_PER_WORD = 5
KEPT_AT_EACH_END = 7
UNKNOWN, BOUNDARY, RESERVED = 0, 1, 2


def linear(weights, name):
    layer = nn.Linear(*reversed(weights[f"{name}.weight"].shape))
    layer.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return layer


def bert(spec, weights):
    """RoBERTa is the same network with other position ids."""
    size = spec["config"]
    config = BertConfig(
        vocab_size=size["vocabulary"],
        hidden_size=size["width"],
        num_hidden_layers=size["layers"],
        num_attention_heads=size["heads"],
        intermediate_size=size["innerWidth"],
        max_position_embeddings=size["positions"],
        type_vocab_size=size["tokenTypes"],
        layer_norm_eps=size["epsilon"],
        hidden_dropout_prob=spec["dropout"],
        attention_probs_dropout_prob=spec["dropout"],
        pad_token_id=None,
        attn_implementation="sdpa",
    )
    model = BertModel(config, add_pooling_layer=False)
    model.load_state_dict({name: weights[name] for name in model.state_dict()}, assign=True)
    return model


def bi_lstm(spec, weights):
    def in_torch_order(tensor):
        i, o, f, g = tensor.chunk(4)
        return torch.cat([i, f, g, o])

    lstm = nn.LSTM(weights["lstm.0.forward.W"].shape[1], spec["width"], batch_first=True, bidirectional=True)
    state = {}
    for direction, suffix in [("forward", "l0"), ("backward", "l0_reverse")]:
        for ours, theirs in [("W", "weight_ih"), ("R", "weight_hh"), ("b", "bias_ih")]:
            state[f"{theirs}_{suffix}"] = in_torch_order(weights[f"lstm.0.{direction}.{ours}"])
        state[f"bias_hh_{suffix}"] = torch.zeros(4 * spec["width"])
    lstm.load_state_dict(state)
    return lstm


class SpanModel(nn.Module):
    def __init__(self, folder):
        super().__init__()
        folder = Path(folder)
        self.spec = spec = json.loads((folder / "model.json").read_text("utf8"))
        if spec["head"]["name"] != "biaffine" or spec["lstm"]["layers"] != 1 or "words" in spec:
            raise SystemExit(f"{folder}: choose a run of the preset quick, multilingual or frozen, with its own head.")
        weights = load_file(folder / "model.safetensors")
        self.encoder = bert(spec["transformer"], weights)
        self.mix = nn.ParameterDict({name: weights[f"mix.{name}"] for name in ("theta", "kappa") if f"mix.{name}" in weights})
        self.alphabet = {character: RESERVED + index for index, character in enumerate(spec["characters"]["alphabet"])}
        self.characters = nn.Embedding.from_pretrained(weights["characters.embedding"], freeze=False)
        self.convolution = linear(weights, "characters.convolution")
        self.lstm = bi_lstm(spec["lstm"], weights)
        self.start, self.end = linear(weights, "head.start"), linear(weights, "head.end")
        self.U, self.V, self.b, self.widths = (nn.Parameter(weights[f"head.{name}"]) for name in ("U", "V", "b", "widths"))

        definition = (folder / "tokenizer.json").read_text("utf8")
        tokenizer = Tokenizer.from_str(definition)
        tokenizer.no_padding()
        prefix = " " if '"ByteLevel"' in json.dumps(json.loads(definition).get("pre_tokenizer")) else ""
        self.opening, self.closing = tokenizer.encode("").ids
        self.pieces_of = cache(lambda word: tokenizer.encode(prefix + word, add_special_tokens=False).ids[:MAX_PIECES_PER_WORD])

    def padded(self, rows, value=0):
        return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value).to(self.b.device)

    def encoded_words(self, sentences):
        pieces = [[self.pieces_of(word) for word in words] for words in sentences]
        ids = self.padded([[self.opening, *(id for word in words for id in word), self.closing] for words in pieces], -1)
        counts = self.padded([[len(word) for word in words] for words in pieces])
        firsts = 1 + counts.cumsum(1) - counts
        positions = torch.arange(ids.shape[1], device=ids.device)
        output = self.encoder(
            input_ids=ids.clamp(min=0),
            attention_mask=ids >= 0,
            position_ids=positions[None] + self.spec["transformer"]["config"]["firstPosition"],
            output_hidden_states=len(self.mix) > 0,
        )
        if len(self.mix) > 0:
            rows = torch.arange(len(sentences), device=ids.device)[:, None]
            states = torch.stack([layer[rows, firsts] for layer in output.hidden_states[1:]])
            return torch.tensordot(self.mix["theta"].softmax(0) * self.mix["kappa"], states, 1)
        is_own = (firsts[..., None] <= positions) & (positions < (firsts + counts)[..., None])
        return (is_own / counts.clamp(min=1)[..., None]) @ output.last_hidden_state

    def spelt_words(self, sentences):
        def spelling(word):
            word = unicodedata.normalize("NFC", word)
            kept = word if len(word) <= 2 * KEPT_AT_EACH_END else word[:KEPT_AT_EACH_END] + word[-KEPT_AT_EACH_END:]
            return [self.alphabet.get(character, UNKNOWN) for character in kept]

        distinct = {word: index for index, word in enumerate(dict.fromkeys(word for words in sentences for word in words))}
        ids = self.padded([spelling(word) for word in distinct], BOUNDARY)
        trigrams = self.characters(F.pad(ids, (1, 1), value=BOUNDARY).unfold(1, 3, 1)).flatten(2)
        pooled = self.convolution(trigrams).masked_fill((ids == BOUNDARY)[..., None], -1e9).amax(1).relu()
        return pooled[self.padded([[distinct[word] for word in words] for words in sentences])]

    def forward(self, sentences):
        """Logits [sentence, first word, last word, class], and which of those spans exist."""

        def dropout(x, rate):
            return F.dropout(x, rate, self.training)

        lengths = torch.tensor([len(words) for words in sentences])
        x = dropout(torch.cat([self.encoded_words(sentences), self.spelt_words(sentences)], -1), self.spec["lstm"]["dropout"])
        h, _ = pad_packed_sequence(self.lstm(pack_padded_sequence(x, lengths, True, False))[0], True)
        a, g = (dropout(layer(dropout(h, 0.4)).relu(), 0.2) for layer in (self.start, self.end))

        positions = torch.arange(h.shape[1], device=h.device)
        extra_words = positions[None] - positions[:, None]
        of_start, of_end, of_width = self.V.split([a.shape[-1], g.shape[-1], self.widths.shape[1]], 1)
        logits = (
            torch.einsum("bsx,becx->bsec", a, torch.einsum("cxy,bey->becx", self.U, g))
            + (a @ of_start.T)[:, :, None]
            + (g @ of_end.T)[:, None]
            + (self.widths @ of_width.T + self.b)[extra_words.clamp(0, len(self.widths) - 1)]
        )
        fits = (extra_words >= 0) & (extra_words < self.spec["head"]["maxSpanWidth"])
        return logits, fits & (positions < lengths.to(h.device)[:, None, None])
