"""Opening a pretrained encoder and its tokenizer, from the hub or a folder."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from rhetra.errors import ModelError
from rhetra.inference.windows import SpecialTokens

_FAMILIES = ("bert", "distilbert", "roberta", "xlm-roberta", "camembert")
_REMEDY = "give the hub id or folder of a BERT- or RoBERTa-family model with safetensors weights"


def load_encoder(name: str) -> Any:
    with _loading(name) as transformers:
        family = transformers.AutoConfig.from_pretrained(name).model_type
        if family not in _FAMILIES:
            raise ModelError(f"The encoder {name!r} is a {family} model; {_REMEDY}.")
        model = transformers.AutoModel.from_pretrained(name, use_safetensors=True)
    model.pooler = None
    return model.float().eval()


def blank_encoder(config: dict[str, Any]) -> Any:
    """An encoder of the shape that `model.config.to_dict()` gave, for weights that we hold."""
    with _loading(config["model_type"]) as transformers:
        model = transformers.AutoModel.from_config(transformers.AutoConfig.for_model(**config))
    model.pooler = None
    return model.float().eval()


def layers_of(model: Any) -> nn.ModuleList:
    stack = model.transformer if model.config.model_type == "distilbert" else model.encoder
    layers: nn.ModuleList = stack.layer
    return layers


def run_layers(layers: Iterable[nn.Module], states: Tensor) -> Tensor:
    """On a batch with no padding."""
    for layer in layers:
        output: Tensor | tuple[Tensor, ...] = layer(states)
        states = output[0] if isinstance(output, tuple) else output
    return states


def run_windows(layer: Any, states: Tensor, lengths: Sequence[int]) -> Tensor:
    """One layer over windows that lie end to end in [tokens, width], each attending to itself.

    A CPU makes one large product faster than several small ones, and padding would be waste.
    """
    if len(lengths) == 1:
        return run_layers([layer], states[None])[0]
    if not hasattr(layer, "intermediate"):  # DistilBERT's parts differ
        windows = torch.split(states, [*lengths])
        return torch.cat([run_layers([layer], window[None])[0] for window in windows])
    attention = layer.attention.self
    shape = (1, len(states), attention.num_attention_heads, -1)
    queries, keys, values = (
        project(states).view(shape).transpose(1, 2).split(lengths, dim=2)
        for project in (attention.query, attention.key, attention.value)
    )
    dropout = attention.dropout.p if layer.training else 0.0
    contexts = [
        functional.scaled_dot_product_attention(query, key, value, dropout_p=dropout)[0]
        for query, key, value in zip(queries, keys, values, strict=True)
    ]
    attended = layer.attention.output(torch.cat(contexts, 1).transpose(0, 1).flatten(1), states)
    output: Tensor = layer.output(layer.intermediate(attended), attended)
    return output


def set_dropout(part: nn.Module, chance: float) -> None:
    for module in part.modules():
        if isinstance(module, nn.Dropout):
            module.p = chance


def longest_input(model: Any) -> int:
    """RoBERTa's first two positions are not for tokens."""
    is_bert = model.config.model_type in ("bert", "distilbert")
    return int(model.config.max_position_embeddings) - (0 if is_bert else 2)


def load_tokenizer(name: str) -> tuple[Tokenizer, SpecialTokens]:
    with _loading(name) as transformers:
        pretrained = transformers.AutoTokenizer.from_pretrained(name)
    tokenizer = tokenizer_from(pretrained.backend_tokenizer.to_str())
    line_break = tokenizer.encode("\n", add_special_tokens=False).ids or [pretrained.sep_token_id]
    return tokenizer, SpecialTokens(
        start=pretrained.cls_token_id,
        end=pretrained.sep_token_id,
        paragraph=line_break[-1],
        unknown=pretrained.unk_token_id,
    )


def tokenizer_from(description: str) -> Tokenizer:
    tokenizer = Tokenizer.from_str(description)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # "<s>" in a user's text is text
    return tokenizer


@contextmanager
def _loading(name: str) -> Iterator[Any]:
    import transformers  # takes seconds, and the LSTM recipes do without it

    logging = transformers.logging
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # the parts that we leave out would be reported as unused
    logging.disable_progress_bar()
    try:
        yield transformers
    except (OSError, ValueError, TypeError) as error:
        cause = str(error).partition("\n")[0]
        raise ModelError(f"The encoder {name!r} cannot be loaded ({cause}); {_REMEDY}.") from error
    finally:
        logging.set_verbosity(verbosity)
