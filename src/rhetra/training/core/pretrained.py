"""Opening a pretrained encoder and its tokenizer, from the hub or a folder."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from rhetra.errors import ModelError
from rhetra.inference.windows import SpecialTokens

_FAMILIES = ("bert", "distilbert", "roberta", "xlm-roberta", "camembert")
_REMEDY = "give the hub id or folder of a BERT- or RoBERTa-family model with safetensors weights"

_Module = TypeVar("_Module", bound=nn.Module)


def load_encoder(name: str) -> Any:
    """A pretrained model in float32, without its pooler."""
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
    """The transformer's layers, from the bottom."""
    stack = model.transformer if model.config.model_type == "distilbert" else model.encoder
    layers: nn.ModuleList = stack.layer
    return layers


def run_layers(layers: Iterable[nn.Module], states: Tensor) -> Tensor:
    """On a batch with no padding."""
    for layer in layers:
        output: Tensor | tuple[Tensor, ...] = layer(states)
        states = output[0] if isinstance(output, tuple) else output
    return states


def run_windows(
    layer: Any, states: Tensor, lengths: Sequence[int], only: Sequence[int] | None = None
) -> Tensor:
    """One layer over windows that lie end to end in [tokens, width], each attending to itself.

    A CPU makes one large product faster than several small ones, and padding would be waste.
    `only` lists, in order, the tokens whose outputs are wanted; the others' are not computed.
    """
    if len(lengths) == 1 and only is None:  # as the ONNX export traces it
        return run_layers([layer], states[None])[0]
    wanted = slice(None) if only is None else list(only)
    if not hasattr(layer, "intermediate"):  # DistilBERT's parts differ
        windows = torch.split(states, [*lengths])
        return torch.cat([run_layers([layer], window[None])[0] for window in windows])[wanted]
    attention, asking = layer.attention.self, states[wanted]
    window_of = np.repeat(range(len(lengths)), lengths)
    query_counts = np.bincount(window_of[wanted], minlength=len(lengths)).tolist()

    def by_window(vectors: Tensor, counts: Sequence[int]) -> Sequence[Tensor]:
        """Each is [1, heads, tokens, width of a head]."""
        by_head = vectors.view(1, len(vectors), attention.num_attention_heads, -1).transpose(1, 2)
        return torch.split(by_head, [*counts], dim=2)

    queries = by_window(attention.query(asking), query_counts)
    keys = by_window(attention.key(states), lengths)
    values = by_window(attention.value(states), lengths)
    dropout = attention.dropout.p if layer.training else 0.0
    contexts = [_attend(*window, dropout)[0] for window in zip(queries, keys, values, strict=True)]
    attended = layer.attention.output(torch.cat(contexts, 1).transpose(0, 1).flatten(1), asking)
    output: Tensor = layer.output(layer.intermediate(attended), attended)
    return output


def _attend(query: Tensor, key: Tensor, value: Tensor, dropout: float) -> Tensor:
    if query.is_cpu and query.dtype == torch.bfloat16 and query.requires_grad:
        # Here torch's fused kernel takes over twice as long to find the gradient.
        probs = (query * query.size(-1) ** -0.5 @ key.mT).softmax(-1)
        return functional.dropout(probs, dropout) @ value
    return functional.scaled_dot_product_attention(query, key, value, dropout_p=dropout)


def set_dropout(part: nn.Module, probability: float) -> None:
    """Set it for every dropout layer inside the part."""
    for module in part.modules():
        if isinstance(module, nn.Dropout):
            module.p = probability


def keep_attention_whole(layer: Any) -> None:
    """Turn off the dropout on attention weights, which far outnumber a long window's states."""
    getattr(layer.attention, "self", layer.attention).dropout.p = 0.0


def replace_modules(
    part: nn.Module, kind: type[_Module], make: Callable[[_Module], nn.Module]
) -> None:
    """Put `make(module)` in the place of every module of that kind inside the part."""
    for parent in list(part.modules()):
        for name, child in parent.named_children():
            if isinstance(child, kind):
                setattr(parent, name, make(child))


def longest_input(model: Any) -> int:
    """RoBERTa's first two positions are not for tokens."""
    is_bert = model.config.model_type in ("bert", "distilbert")
    return int(model.config.max_position_embeddings) - (0 if is_bert else 2)


def load_tokenizer(name: str) -> tuple[Tokenizer, SpecialTokens]:
    """An encoder's tokenizer, and the ids that mark a window's ends and its paragraphs."""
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
    """A tokenizer from its JSON, which neither pads nor cuts."""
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
