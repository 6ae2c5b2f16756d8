"""The loss that every method minimises."""

from torch import Tensor
from torch.nn.functional import softplus


def cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    """Binary cross-entropy of [batch, outputs] logits against [batch, 2, outputs] targets.

    A target says how much -log(p) and -log(1 - p) each count. That one form covers gold labels,
    positive weights, the finer level's weight and a teacher's soft scores.
    """
    logits = logits.float()
    return (targets[:, 0] * softplus(-logits) + targets[:, 1] * softplus(logits)).sum(1).mean()
