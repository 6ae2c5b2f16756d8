"""Downloads that hold many texts, whatever format they were saved in. Each is a table entry."""

import re
from collections.abc import Callable
from math import inf
from typing import NamedTuple

TEXT = "text"
Part = dict[str, str]
"""One text, under `TEXT`, and what the download says about it."""

_MONTHS = (
    *("jan|ene|gen", "f[eé][bv]", "m[aä]r|maa", "a[pvb]r", "ma[yig]|mei", "jun|juin|giu"),
    *("jul|juil|lug", "aug|ao[uû]|ago", "se[pt]", "o[cktu]t", "nov", "d[eéi][cz]"),
)
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[^\W\d]{{0,7}}\.?"
_DATE = re.compile(
    rf"(?i)(?:[^\W\d]{{5,13}},? )??(?:(?P<day>\d\d?)(?:\.|er)? (?:de )?)?{_MONTH},? "
    r"(?:(?P<late_day>\d\d?),? |de )?(?P<year>(?:1[89]|20)\d\d)\b.{0,60}"
)
_COPYRIGHT = re.compile(r"(?i).{0,120}(?:\bcopyright\b|©|\(c\)|rights reserved).{0,400}")
_NEXIS_FIELD = (
    "BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|HEADLINE|SERIES|GUESTS?|ANCHORS?|SHOW|SOURCE|URL|"
    "GRAPHIC|NOTES|TYPE|CORRECTION(?:-DATE)?|AUTOR|RUBRIK|LÄNGE|GRAFIK|AUTEUR|RUBRIQUE|LONGUEUR|"
    "ENCART|ORIGINE-DEPECHE"
)
_NEXIS_END = (
    r"LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|UPDATE(?=: .{5,20}\d{4}$)|SPRACHE|DATE-CHARGEMENT|LANGUE"
)
_EDITION = r"(?i)(?:\w+ ){0,2}edition(?: \d+)?(?:;.{0,60})?"
_WORD_COUNT = re.compile(r"[\d,. ]+ (?i:words|wörter|mots|palabras|parole|palavras|woorden|ord)")
_PUBLISHER = re.compile(
    r"(?:(?:[A-Z]\S*|&|and|of) ){1,7}(?:Ltd|Limited|Inc|LLC|plc|GmbH|Company)\.?"
)
_FACTIVA_FIELDS = (
    "SE|CLM|HD|BY|CR|WC|PD|ET|SN|SC|NGC|GC|ED|PG|VOL|LA|CY|LP|TD|CT|RF|ART|CO|IN|NS|RE|IPC|IPD|PUB"
)


def _iso_date(line: str) -> str | None:
    """The date that a line begins with, in one of the languages that the archives are sold in."""
    if not (found := _DATE.fullmatch(line)):
        return None
    month = [bool(re.fullmatch(names, found["month"], re.I)) for names in _MONTHS].index(True) + 1
    day = found["day"] or found["late_day"]
    return f"{found['year']}-{month:02}" + (f"-{int(day):02}" if day else "")


def _article(headline: str, date: str, source: str, body: list[str]) -> Part:
    about = {"headline": headline, "date": _iso_date(date) or date, "source": source}
    return {name: " ".join(cell.split()) for name, cell in about.items()} | {TEXT: "\n".join(body)}


def _first(pattern: str | re.Pattern[str], lines: list[str], start: int = 0) -> int:
    """The position of the first line that matches, or else the end."""
    matches = re.compile(pattern).fullmatch
    return next((at for at in range(start, len(lines)) if matches(lines[at])), len(lines))


def _lines(text: str) -> list[str]:
    return [kept for line in text.split("\n") if (kept := line.strip())]


def _nexis(text: str) -> Part | None:
    """Source, date and headline; fields in capitals; the body; and more fields."""
    field = rf"(?:{_NEXIS_FIELD}|BODY):.*"
    if "\n\n" in text.strip():  # lines are wrapped
        paragraphs = re.split(rf"(?m)\n\s*\n|\n(?=(?:{_NEXIS_FIELD}|{_NEXIS_END}|BODY):)", text)
        text = "\n".join("  ".join(_lines(paragraph)) for paragraph in paragraphs)
    lines = _lines(re.sub(r"(?m)^BODY:", "BODY:\n", text))
    start = head = _first(field, lines)
    if head == len(lines):
        return None
    while start < len(lines) and re.fullmatch(field, lines[start]):
        start += 1
    end = _first(rf"(?:{_NEXIS_END}):.*", lines, start)
    while end > start and (
        re.fullmatch(field, lines[end - 1]) or lines[end - 1][:9] == "Copyright"
    ):
        end -= 1
    dated = min(_first(_DATE, lines), head)
    source = lines[dated - 1].rpartition("  ")[2] if dated else ""
    headline = [line[9:] for line in lines[head:start] if line.startswith("HEADLINE:")]
    headline += [line for line in lines[dated + 1 : head] if not re.fullmatch(_EDITION, line)]
    date = lines[dated].partition("  ")[0] if dated < head else ""
    body = [line.replace("  ", " ") for line in lines[start:end]]
    return _article(" ".join(headline), date, source, body)


def _nexis_uni(text: str) -> Part | None:
    """After any cover page: headline, source and date; fields; "Body"; and what was added to it."""
    lines = _lines(text)
    body = _first("Body|Textkörper|Corps|Cuerpo", lines)
    fields = _first(r"(?:Length|Länge|Longueur|Extensión): ?\d.*|Copyright \d{4}.*", lines)
    if body == len(lines) or fields > body:
        return None
    end = _first("Classification|Graphic|Load-Date:.*", lines, body)
    dated = next((at for at in range(fields - 1, 0, -1) if _DATE.fullmatch(lines[at])), 0)
    if not dated:
        return _article(lines[0], "", "", lines[body + 1 : end])
    above = lines[: dated - 1]
    headline = above[-1:] if any(line.startswith("Client/Matter") for line in above) else above
    return _article(" ".join(headline), lines[dated], lines[dated - 1], lines[body + 1 : end])


def _factiva(text: str) -> Part | None:
    """Section, headline and author; words, date and source; a copyright line; and the body."""
    if indexed := re.search(r"(?m)^WC(\s)\s*\d", text):
        gap = r"[\t ]" if indexed[1] == " " else r"\t"
        _, *parts = re.split(rf"(?m)^({_FACTIVA_FIELDS})(?:{gap}|\s*$)", text)
        fields = dict.fromkeys(_FACTIVA_FIELDS.split("|"), "")
        for code, cell in zip(parts[::2], parts[1::2], strict=True):
            fields[code] += cell
        body = _lines(fields["LP"]) + _lines(fields["TD"])
        return _article(fields["HD"], fields["PD"].strip(), fields["SN"], body)
    lines = _lines(text)
    if (count := _first(_WORD_COUNT, lines)) + 2 >= len(lines):
        return None
    above = lines[max(0, count - 3) : count]
    authors = r"(?:By|Von|Par|Por) .*|(?:[A-Z][\w.'-]*(?:,| and| und)? ?){2,3}"
    if len(above) > 1 and re.fullmatch(authors, above[-1][:80]):
        above.pop()
    source = count + 2 + bool(re.match(r"\d\d?:\d\d", lines[count + 2]))
    last = _first(_COPYRIGHT, head := lines[: source + 8], source)
    if last == len(head):  # the line that names the language, or else the source, ends the head
        last = max(source, _first("English|Deutsch|Français|Español", head, source) % len(head))
    if len(lines) > last + 2 and (_PUBLISHER.fullmatch(lines[-1]) or lines[-1] in lines[last]):
        lines.pop()
    headline = max(above, key=len, default="")
    return _article(headline, lines[count + 1], "".join(lines[source:][:1]), lines[last + 1 :])


def _proquest(text: str) -> Part | None:
    if "\nProQuest document ID: " not in text:
        return None
    names = (
        "Title|Publication title|Publication date|Full text|Subject|Location|People|Credit|Volume"
    )
    _, *parts = re.split(rf"(?m)^({names}|Company / organization|Publication year): ", text)
    fields = dict(zip(parts[-2::-2], parts[::-2], strict=True))  # the first of each name
    about = ("Title", "Publication date", "Publication title")
    headline, date, source = (fields.get(name, "").partition("\n")[0] for name in about)
    return _article(headline, date, source, _lines(fields.get("Full text", "")))


def _parlamint(text: str) -> Part | None:
    """A speech on each line. The transcriber's notes stand in double brackets."""
    name, tab, speech = text.partition("\t")
    return {"id": name, TEXT: re.sub(r" ?\[\[[^\[\]]*\]\]", "", speech).strip()} if tab else None


class Download(NamedTuple):
    name: str
    divider: re.Pattern[str]
    """Stands between the texts, and is the download's signature."""
    part: Callable[[str], Part | None]
    """Reads what stands between two dividers. It gives None for a cover page."""
    most_dividers_in_prose: float = 2


def _line(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?m)^[^\S\n]*+(?:{pattern})[^\S\n]*+$")


PARLAMINT = re.compile(r"(?m)^(?=ParlaMint-[A-Z]{2}\S{1,200}\t)")
DOWNLOADS = (
    Download(
        "Nexis",
        _line(r"(?:FOCUS - )?\d+ \w{2,3} \d+ DO[CK]UMENT\w{0,2}|Do[ck]umento? \d+ \w{2,3} \d+"),
        _nexis,
    ),
    Download("Nexis Uni", _line("End of Document|Ende des Dokuments|Fin du document"), _nexis_uni),
    Download("Factiva", _line(r"(?:AN\s)?Do[ck]umento? [A-Za-z0-9]{6,10}\d{8}\w{5,10}"), _factiva),
    Download("ProQuest", _line("_{60}"), _proquest, inf),
    Download("ParlaMint", PARLAMINT, _parlamint),
)


def parts_of(text: str) -> tuple[str, list[Part]] | None:
    """The kind of download that a text is, and the texts in it; or None for any other text.

    An article whose head and foot cannot be told from its body has nothing but its `TEXT`.
    """
    text = re.sub(r"\r\n?", "\n", text).replace("\xa0", " ").replace("\ufeff", "")
    text = re.sub(r"(?m)^(\*\*?)(.+)\1$", r"\2", text)  # the marks of bold and italic type
    for download in DOWNLOADS:
        pieces = download.divider.split(text)
        parts = list(map(download.part, pieces)) if len(pieces) > 1 else []
        if any(parts):  # the first and the last piece may be covers
            pieces[0] = pieces[-1] = ""
        elif len(pieces) <= download.most_dividers_in_prose + 1:
            continue
        found = (part or {TEXT: piece.strip()} for part, piece in zip(parts, pieces, strict=True))
        return download.name, [part for part in found if any(part.values())]
    return None
