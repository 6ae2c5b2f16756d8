"""The torch networks. Imported only for training, and for models that are not ONNX."""

from axiolens.errors import needs_extra

with needs_extra("train", "A model that runs on torch"):
    import peft  # noqa: F401
    import torch  # noqa: F401
    import transformers  # noqa: F401
