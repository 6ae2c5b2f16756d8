"""Whose data a model owes credit to."""

from collections.abc import Iterable, Mapping

from axiolens.datasets.download import CHECKSUMS
from axiolens.models.folder import ModelFolder

VALUEEVAL = (
    "Touché23-ValueEval (Mirzakhmedova et al. 2023), labelled by crowdworkers; "
    "doi:10.5281/zenodo.6814563; CC BY-SA 4.0"
)
MODEL_WRITTEN = "Model-written and model-labelled examples that come with axiolens; CC BY-SA 4.0"


def credits_for(
    data: Mapping[str, str], parents: Iterable[ModelFolder], named: Iterable[str]
) -> tuple[str, ...]:
    """The data known by its hash or name, what the recipe names, and the parents' credits."""
    credits = [VALUEEVAL] if set(data.values()) & set(CHECKSUMS.values()) else []
    credits += [MODEL_WRITTEN] if "model-written.tsv" in data else []
    inherited = [credit for parent in parents for credit in parent.manifest.credits]
    return tuple(dict.fromkeys([*credits, *named, *inherited]))
