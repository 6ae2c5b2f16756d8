"""Label-aware NLI through the backbone's own head."""

from typing import Any

from torch import Tensor, nn

from axiolens.networks.backbone import encode, finish_first_token_only


class Entailment(nn.Module):
    """A value's logit is entailment minus contradiction. Neutral is unused."""

    def __init__(self, model: Any, classes: tuple[int, int]) -> None:
        super().__init__()
        self.encoder, (self.entailment, self.contradiction) = model, classes
        finish_first_token_only(model)

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Tensor:
        """Three [pairs, tokens] inputs to [pairs, 1] logits."""
        if self.encoder.config.model_type == "bart":
            # BART's own forward refuses a batch whose inputs differ in their number of separators.
            states = self.encoder.model(input_ids, attention_mask, use_cache=False)[0]
            last = (attention_mask.sum(1) - 1)[:, None, None].expand(-1, 1, states.shape[2])
            classes: Tensor = self.encoder.classification_head(states.gather(1, last)[:, 0])
        else:
            classes = encode(self.encoder, input_ids, attention_mask, token_type_ids)
        return (classes[:, self.entailment] - classes[:, self.contradiction]).unsqueeze(1)
