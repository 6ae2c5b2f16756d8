"""Write a table of texts from every genre for `distil.texts`, without the held-out ones.

    python benchmarks/broad_corpus.py FILE [PASSAGES]

It has the model-written and model-labelled texts, and then PASSAGES more, drawn from the genres in
turn. A larger table begins with a smaller one's texts, so the teacher's scores for those are kept.
"""

import csv
import random
import sys
from itertools import chain, islice, zip_longest
from pathlib import Path

from shared import DATA
from soft_labels import WRITTEN, is_argument, is_held_out, read

PASSAGES = 12_000


def write_broad_corpus(path, passages=PASSAGES):
    coded = [row for file in sorted(WRITTEN.glob("*.tsv")) for row in read(file)]
    coded += [row for row in read(DATA / "model-labelled.tsv") if not is_argument(row)]
    known = {row["Premise"] for row in coded}
    genres = [[row["text"] for row in read(file)] for file in sorted(DATA.glob("genres/*.tsv"))]
    for texts in genres:
        random.Random(0).shuffle(texts)
    in_turn = chain.from_iterable(zip_longest(*genres))
    drawn = islice((text for text in in_turn if text and text not in known), passages)
    texts = [*(row["Premise"] for row in coded if not is_held_out(row)), *drawn]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter="\t").writerows([["text"], *([text] for text in texts)])
    return path


if __name__ == "__main__":
    write_broad_corpus(Path(sys.argv[1]), *map(int, sys.argv[2:]))
