"""A profile's findings in sentences, as plain text.

`Finding.significant` is the only verdict. What is not clear is never called absent.
"""

from axiolens.reports.sentences.answer import Answer
from axiolens.reports.sentences.overview import answers, basis, meaning, what_clear_means

__all__ = ["Answer", "answers", "basis", "meaning", "what_clear_means"]
