"""A study's history of codes, tied to the rows of its scored table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from axiolens.app.changes import Known, Scheme, SetCode, SetSettled
from axiolens.app.history import History
from axiolens.errors import InputError
from axiolens.scored import columns
from axiolens.scored.factors import number, numbers
from axiolens.scored.table import ScoredTable
from axiolens.stats.arrays import Flags
from axiolens.study.coding.codes import Code, Coder, Codes, Draw, Final, Mark, Text, Ticket
from axiolens.study.coding.sampling import pool_of, texts_at
from axiolens.study.training_texts import LearntRows

Within = tuple[str, str] | None
SETTLED = "settled"


class Coded:
    """Texts go by their numbers in the history, which no later sample or wave changes.

    Args:
        history: The study's.
        source: Its scored table.
        waves: For each wave's folder, what tells its rows from the others.
    """

    def __init__(self, history: History, source: ScoredTable, waves: Mapping[str, Within]) -> None:
        self.history, self.source, self.waves = history, source, waves
        self._places: dict[int, Code] = {}
        self._codes = -1, Codes()
        self._finals: tuple[int, dict[int, Final]] = -1, {}

    @property
    def scheme(self) -> Scheme:
        if not (scheme := self.history.scheme):
            raise InputError("This study has no sample yet. Draw one under “Coding”.")
        return scheme

    @property
    def drawn(self) -> list[int]:
        """The sample's texts, in the order of coding."""
        return sample.texts if (sample := self.history.sample) else []

    def learnt(self) -> Flags:
        """The rows that a draw skips, since the model was trained on their texts.

        A codebook's model learns from the sample itself, and has held-out scores for it.
        """
        scheme = self.history.scheme
        return np.zeros_like(self._learnt) if scheme and scheme.is_codebook else self._learnt

    @cached_property
    def _learnt(self) -> Flags:
        model = self.source.sidecar.model if self.source.sidecar else None  # of all waves
        return LearntRows.of(self.source, self.source.layout.level, model).learnt

    def positions(self) -> dict[int, int]:
        return {text: position for position, text in enumerate(self.drawn, 1)}

    def places(self) -> dict[int, Code]:
        """Each text as the table has it, with its row. One that it lacks has no row."""
        known = self.history.texts
        if len(self._places) < len(known):
            self._places |= self._placed({t: known[t] for t in known if t not in self._places})
        return self._places

    def numbered(
        self, rows: Sequence[int], along: Mapping[int, Known] | None = None
    ) -> tuple[list[int], dict[int, Known]]:
        """The rows' numbers, and the texts that a change must bring along to use them.

        Args:
            rows: Of the scored table.
            along: Texts that the same change brings along already.
        """
        texts = dict(along or {})
        numbers = {code.at: text for text, code in (self.places() | self._placed(texts)).items()}
        new = [row for row in dict.fromkeys(rows) if row not in numbers]
        waves = {row: wave for wave in self.waves if new for row in self._rows(wave, new)}
        first = max([0, *self.history.texts, *texts]) + 1
        for i, text in enumerate(texts_at(self.source, np.array(new, np.intp)) if new else []):
            numbers[new[i]] = first + i
            texts[first + i] = Known(wave=waves[new[i]], text=text)
        return [numbers[row] for row in rows], texts

    def blank(self) -> dict[int, Code]:
        """The sample's texts with their tickets, and without marks."""
        sample, places, blank = self.history.sample, self.places(), {}
        taken: Counter[str] = Counter()
        for text in self.drawn:
            assert sample
            wave = self.history.texts[text].wave
            taken[wave] += 1
            seed = sample.seed + list(sample.pools).index(wave)
            draw = Draw(seed, sample.pools[wave], tuple(sample.by), self.waves.get(wave))
            blank[text] = replace(places[text], ticket=Ticket(draw, taken[wave]))
        return blank

    def gaps(self) -> list[int]:
        """The positions that nobody has coded, though later ones are."""
        codes, positions = self.history.all(SetCode), self.positions()
        last = max((positions.get(c.text, 0) for c in codes if not c.chosen), default=0)
        done = {code.text for code in codes}
        return [positions[text] for text in self.drawn[:last] if text not in done]

    def codes(self) -> Codes:
        if self._codes[0] != len(self.history.changes):
            self._codes = len(self.history.changes), self._as_codes()
        return self._codes[1]

    def _as_codes(self) -> Codes:
        """A picked text counts as drawn once the coding of the sample has reached it."""
        places, blank, entries = self.places(), self.blank(), self.history.all(SetCode)
        done = {entry.text for entry in entries}
        waiting = next((i for i, text in enumerate(self.drawn) if text not in done), len(blank))
        reached = {*self.drawn[:waiting], *(entry.text for entry in entries if not entry.chosen)}
        lines = {text: line for text, line in blank.items() if text in reached}
        lines |= {t: replace(places[t], chosen=True) for t in sorted(done) if t not in lines}
        coders = []
        for name in self.history.coders:
            if own := self.history.codes_of(name):
                marked = [replace(lines[t], marks=own[t].value or {}) for t in lines if t in own]
                coders.append(Coder(name, marked))
        return Codes(coders, [Coder(SETTLED, self._standing(lines))])

    def finals(self) -> dict[int, Final]:
        """For each coded text, in the sample's order."""
        if self._finals[0] != len(self.history.changes):
            finals = {(f.code.text, f.code.at): f for f in self.codes().final()}
            places = self.places()
            keys = {t: (places[t].text, places[t].at) for t in [*self.drawn, *places]}
            found = {text: finals[key] for text, key in keys.items() if key in finals}
            self._finals = len(self.history.changes), found
        return self._finals[1]

    def _standing(self, lines: Mapping[int, Code]) -> list[Code]:
        """A settlement lapses when the coders come to agree."""
        settled: dict[int, dict[str, Mark]] = defaultdict(dict)
        coders = self.history.coders
        for entry in self.history.all(SetSettled):
            said = (self.history.now(SetCode(coder=c, text=entry.text)).value or {} for c in coders)
            if entry.value and len({own.get(entry.category) for own in said} - {None}) > 1:
                settled[entry.text][entry.category] = entry.value
        return [replace(lines[text], marks=marks) for text, marks in settled.items()]

    def _rows(self, wave: str, among: Iterable[int]) -> list[int]:
        within = self.waves.get(wave)
        rows = np.array(list(among), np.intp)
        if within:
            rows = np.intersect1d(rows, pool_of(self.source, within))
        return list(rows.tolist()) if wave in self.waves else []

    def _placed(self, known: Mapping[int, Known]) -> dict[int, Code]:
        places: dict[int, Code] = {}
        for wave in dict.fromkeys(entry.wave for entry in known.values()):
            own = {text: entry.text for text, entry in known.items() if entry.wave == wave}
            places |= zip(own, self._find(wave, list(own.values())), strict=True)
        return places

    def _find(self, wave: str, texts: list[Text]) -> list[Code]:
        """By words and place. A further wave may add parts to a place, such as a question."""
        wanted = np.isin(numbers(self.source.own(columns.ROW)), [number(t.row) for t in texts])
        rows = self._rows(wave, np.flatnonzero(wanted & self.source.ok))
        candidates = defaultdict(list)
        for row, text in zip(rows, texts_at(self.source, np.array(rows, np.intp)), strict=True):
            candidates[text.row, text.words.strip()].append(Code(text, {}, at=row))

        def place(text: Text) -> Code:
            for code in candidates[text.row, text.words.strip()]:
                own = code.text.key
                if all(own.get(name, cell) == cell for name, cell in text.key.items() if cell):
                    return code
            return Code(text, {})

        return list(map(place, texts))
