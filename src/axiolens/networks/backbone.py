"""Pretrained encoders from Hugging Face or a local folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    PreTrainedConfig,
    PreTrainedModel,
)

from axiolens.errors import ModelError, listing


@dataclass(frozen=True)
class Backbone:
    """Where an encoder comes from, and all of it but its weights."""

    name: str
    revision: str | None
    config: PreTrainedConfig
    tokenizer: Tokenizer

    @classmethod
    def fetch(cls, name: str, revision: str | None = None) -> Self:
        with _fetching(name):
            config = AutoConfig.from_pretrained(name, revision=revision, trust_remote_code=False)
            loaded = AutoTokenizer.from_pretrained(name, revision=revision, trust_remote_code=False)
        if not Path(name).is_dir():
            # The cache files a download under its commit, which is what pins it.
            cached = try_to_load_from_cache(name, "config.json", revision=revision)
            revision = Path(cached).parent.name if isinstance(cached, str) else revision
        return cls(name, revision, config, loaded.backend_tokenizer)

    @property
    def positions(self) -> int:
        """The longest input. Some families keep the first two positions for padding."""
        limit: int = getattr(self.config, "max_position_embeddings", 512)
        return limit - 2 if self.config.pad_token_id == 1 else limit

    @property
    def nli_classes(self) -> tuple[int, int] | None:
        """Entailment and contradiction, found by name: their order differs between models."""
        classes = {str(name).lower(): int(i) for i, name in (self.config.id2label or {}).items()}
        against = classes.get("contradiction", classes.get("not_entailment"))
        if "entailment" not in classes or against is None:
            return None
        return classes["entailment"], against

    def encoder(self, *, pretrained: bool = True, with_head: bool = False) -> nn.Module:
        """The encoder, or the encoder half of an encoder-decoder; or all of it with its head."""
        kind = AutoModelForSequenceClassification if with_head else AutoModel
        # float32 is asked for because float16, as some are stored, turns AdamW's steps into NaN.
        model: nn.Module
        if not pretrained:
            model = kind.from_config(self.config, dtype=torch.float32)
            return model if with_head else without_head(model)
        with _fetching(self.name):
            model, report = kind.from_pretrained(
                self.name,
                revision=self.revision,
                config=self.config,
                dtype=torch.float32,
                trust_remote_code=False,
                output_loading_info=True,
            )
        unused = () if with_head else ("pooler.", "decoder.")
        if missing := sorted(key for key in report["missing_keys"] if not key.startswith(unused)):
            raise ModelError(f"The backbone {self.name!r} has no weights for {listing(missing)}.")
        return model if with_head else without_head(model)


def without_head(model: Any) -> nn.Module:
    encoder = model.get_encoder() if model.config.is_encoder_decoder else model.base_model
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    assert isinstance(encoder, nn.Module)
    return encoder


def encode(
    encoder: Any, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor
) -> Tensor:
    """The model's first output. Only some families take token types."""
    segments = getattr(encoder.config, "type_vocab_size", 0) > 1
    extra = {"token_type_ids": token_type_ids} if segments else {}
    output: Tensor = encoder(input_ids=input_ids, attention_mask=attention_mask, **extra)[0]
    return output


def layers_of(encoder: nn.Module) -> nn.ModuleList:
    """The stack of transformer layers, whatever its family calls it."""
    stacks = [module for module in encoder.modules() if isinstance(module, nn.ModuleList)]
    return max(stacks, key=lambda stack: sum(p.numel() for p in stack.parameters()))


def unfuse_attention(network: nn.Module) -> None:
    """Compute attention by plain matrix products, in place of torch's fused kernel."""
    for module in network.modules():
        if isinstance(module, PreTrainedModel):
            module.set_attn_implementation("eager")


def finish_first_token_only(encoder: Any) -> None:
    """Past the last layer's attention, compute only the token that [CLS] pooling reads."""
    if encoder.config.model_type in ("bert", "roberta", "xlm-roberta"):
        after_attention = layers_of(encoder)[-1].get_submodule("attention.output")
        after_attention.register_forward_pre_hook(lambda _, inputs: tuple(x[:, :1] for x in inputs))


@contextmanager
def _fetching(name: str) -> Iterator[None]:
    # transformers reports every head that it leaves behind, which here is the intent.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        raise ModelError(
            f"Cannot load the backbone {name!r}. Check its name and the network, or name a "
            f"local folder. ({str(error).strip().splitlines()[0]})"
        ) from error
