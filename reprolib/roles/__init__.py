"""Issue, Reason and Conclusion: the role of each sentence in a decision (Xu et al., 2020).

What is imported here needs no PyTorch. The paper's own models are in ``forest`` and ``deep``, and
``comparison`` cross-validates role models on any labelled documents.
"""

from typing import TYPE_CHECKING

from reprolib.lazy import late_imports

if TYPE_CHECKING:
    from reprolib.roles.context import ContextModel, load_model
    from reprolib.roles.shipped import default_model

__all__ = ["ContextModel", "default_model", "load_model"]
__getattr__ = late_imports(__name__, __all__, ["context", "shipped"])
