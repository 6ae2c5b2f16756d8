"""The torch networks. Imported only for training, and for models that run on torch."""

from importlib.util import find_spec

from axiolens.errors import needs_extra

# Looking for a GPU needs torch alone, and importing the others would take seconds.
with needs_extra("train", "A model that runs on torch"):
    for _name in ("torch", "transformers", "peft"):
        if not find_spec(_name):
            raise ModuleNotFoundError(name=_name)
