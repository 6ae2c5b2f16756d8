"""The losses that every method minimises."""

from torch import Tensor
from torch.nn.functional import softplus


def cross_entropy(logits: Tensor, targets: Tensor, negative_focus: float = 0) -> Tensor:
    """Binary cross-entropy of [batch, outputs] logits against [batch, 2, outputs] targets.

    A target says how much -log(p) and -log(1 - p) each count. That one form covers gold labels,
    positive weights, the finer level's weight and a teacher's soft scores. A `negative_focus`
    above 0 makes it the asymmetric loss, in which an easy negative counts for p to that power.
    """
    logits = logits.float()
    down = targets[:, 1] * logits.detach().sigmoid() ** negative_focus
    return (targets[:, 0] * softplus(-logits) + down * softplus(logits)).sum(1).mean()


def disagreement(first: Tensor, second: Tensor) -> Tensor:
    """For each pair of [batch, outputs] logits, their mean squared gap.

    Both sides move, so a network gives up cues that it can read in only one of two languages.
    """
    return (first.float() - second.float()).square().mean(1)
