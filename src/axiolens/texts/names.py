"""What may stand in a transcript's label, and which labels mean one speaker."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

import regex

INTERVIEWERS = (
    "interviewer(?:in)?|moderator(?:in)?|facilitator|intervieweu(?:r|se)|enquêt(?:eur|rice)|"
    "(?:entrevist|moder)adora?|intervistat(?:ore|rice)"
)
_ROLES = (
    f"{INTERVIEWERS}|interviewee|respondent|researcher|participant|informant|speaker|host|guest"
)
_TITLES = "mrs?|ms|mx|dr|prof|sen|rep|gov|rev|hon|gen|lt|col|sgt|fr|mme"
_OFFICES = "miss|madam|sir|dame|lord|lady|baroness|senator|chairman|chairwoman|secretary|justice"
ABBREVIATION = rf"(?:(?i:{_TITLES}|st|jr|sr)|\p{{Lu}})\."
_PART = rf"(?:{ABBREVIATION}|[\p{{Lu}}\p{{Lo}}](?:\w|['-](?=\w)){{0,24}}+)"
_PARTICLE = "van|von|de|der|den|da|di|del|la|al|bin|of|for|the|and|pro"
NAME = (
    rf"(?:{_PART}|(?i:{_ROLES})\d*|[qair]\d*)"
    rf"(?: (?:(?:{_PARTICLE}) ){{0,2}}(?:{_PART}|#?\d{{1,4}}|(?<=(?i:speaker) )\?|tempore)){{0,4}}"
)
REMARK = r"(?:\([^()]{1,80}\)|\[[^\[\]\n]{1,40}\])"

_NAME = regex.compile(NAME)
_REMARK = regex.compile(rf" ?{REMARK}")
_ROLE = regex.compile(rf"{INTERVIEWERS}|interviewee|respondent|int|q|s\d\d|(?:{_ROLES})[ _]?\d+")
_OFFICIAL = regex.compile(
    rf"(?i:{_TITLES}|{_OFFICES})\.? \p{{Lu}}|The (?:\w+ )?\p{{Lu}}{{4}}|The .* \(\p{{Lu}}"
    r"|\p{Lu}.* \(\p{Lu}.*\) \(\p{Lu}"
)
# What stands before a colon in prose, in forms and at the head of a transcript.
_HEADING = regex.compile(
    r"(?:note|nb|ps|p\.s\.|warning|caution|important|remember|tip|example|source|reference|edit|"
    r"update|tldr|pro|con|advantage|disadvantage|strength|weakness|problem|issue|solution|reason|"
    r"result|cause|effect|goal|aim|objective|action|recommendation|finding|myth|fact|claim|"
    r"evidence|summary|conclusion|background|introduction|abstract|keyword|first|second|third|"
    r"finally|again|also|however|plus|step|option|item|point|figure|table|chapter|section|"
    r"article|part|page|title|topic|subject|from|to|cc|re|sent|date|time|duration|location|place|"
    r"name|age|gender|address|phone|email|transcript|interview|project|length|byline|"
    r"present|apologies|decision|ingredient|method|health|education|school|defen[cs]e|economy|job|"
    r"tax(?:es)?|environment|climate|nature|energy|housing|transport|immigration|crime|welfare|"
    r"security|safety|family|work|religion|culture|cost|benefit|risk|challenge|outcome)s? ?\d*"
)
# With one of these, the words before a colon are a clause: "She told me this: ...".
_CLAUSE = regex.compile(
    r"(?<!\S)(?:(?<=^|, )(?:well|yes|yeah|no|so|and|but|or|oh|ok|okay|right|sure|now|then|for|in|"
    r"look|correct|exactly|absolutely|thanks?|sorry|good|like|one|two|three)|i(?= \w\w|')|me|my|"
    r"we|our|you|your|she|they|it|this|that|these|there|here|is|are|was|were|be|been|has|have|had|"
    r"said|says?|asked|told|thought|what|why|how|if|because|following|follows|things?|example)"
    r"(?![^ ,'])"
)
_LONGEST = 6  # words
_DEPUTY = regex.compile(r"\d|\b(?:the|deputy|vice|acting)\b")


@lru_cache(4096)
def bare(label: str) -> str:
    """Ada Okafor for "Okafor, Ada (Guest)" and for "Ada Okafor, Host", and Q for "Q2"."""
    name: str = _REMARK.sub("", label).strip("~/-\u2013 ") or label.strip("[]() ")
    last, comma, first = name.partition(", ")
    if comma:
        name = last if " " in last else f"{first} {last}"
    return name[0] if regex.fullmatch(r"[Qq]\d+", name) else name


@lru_cache(1024)  # every layout asks for each of a transcript's labels many times
def key(label: str) -> str:
    return bare(label).casefold().replace(".", "")


def is_role(label: str) -> bool:
    return bool(_ROLE.fullmatch(key(label)))


def is_official(label: str) -> bool:
    """As parliaments name their members: with a title, an office, or a seat and a party."""
    return bool(_OFFICIAL.match(label))


def is_heading(label: str) -> bool:
    return bool(_HEADING.fullmatch(bare(label).casefold()))


def is_name(label: str) -> bool:
    """Whether a label is a name or a role by its capitals alone."""
    return bool(_NAME.fullmatch(bare(label))) or (is_official(label) and label.endswith(")"))


def is_clause(label: str) -> bool:
    return not is_official(label) and bool(_CLAUSE.search(_REMARK.sub("", label).lower()))


@lru_cache(4096)
def may_be_name(label: str) -> bool:
    """Whether it may describe a speaker, as "Ann's husband" and "Woman in audience" do."""
    name = bare(label)
    fits = regex.match(r"[\p{L}?+]", name) and len(name.split()) <= _LONGEST and '"' not in name
    return bool(fits) and not is_clause(label)


def speakers_by_label(labels: Sequence[str], *, accounts: bool) -> dict[str, str]:
    """The speaker whom each label means.

    Args:
        labels: That of each turn, in order.
        accounts: A program wrote them, so that labels which differ are different people.
    """
    spellings: dict[str, list[str]] = defaultdict(list)
    for label in dict.fromkeys(labels):
        spellings[key(label)].append(label)
    speakers: dict[str, str] = {}
    for same in spellings.values():
        if accounts:
            namesakes = len({label.casefold().lstrip("~/ ") for label in same}) > 1
        else:  # "Pupil (Ann)" and "Pupil (Bo)", but not "Ann" and "Ann (laughing)"
            remarks = set(map(_named_in_brackets, same))
            namesakes = len(remarks) > 1 and "" not in remarks
        speakers |= {label: label if namesakes else bare(same[0]) for label in same}
    if accounts:
        return speakers
    shortened = _shortened(labels, speakers)
    return {label: shortened.get(name, name) for label, name in speakers.items()}


def short_forms(name: str) -> set[str]:
    """The keys by which Dr Jane Smith may go later: Smith, Dr Smith, Jane, Jane Smith and JS."""
    words = key(name).split()
    own = words[1:] if is_official(name) else words
    if len(own) < 2 or _DEPUTY.search(key(name)):
        return set()
    initials = "".join(word[0] for word in own)
    return {own[0], own[-1], " ".join(own), f"{words[0]} {own[-1]}", initials} - {key(name)}


def _shortened(labels: Sequence[str], speakers: dict[str, str]) -> dict[str, str]:
    """For those who are introduced in full and then go by a short form, that form."""
    plain = Counter(speakers[label] for label in labels if label == bare(label))
    introduced: dict[str, set[str]] = defaultdict(set)
    seen, found = set(), {}
    for label, name in ((label, speakers[label]) for label in dict.fromkeys(labels)):
        if name not in seen and len(full := introduced[key(name)]) == 1:
            found[full.pop()] = name
        seen.add(name)
        if plain[name] <= (label == bare(label)):
            for form in short_forms(label) | {key(_named_in_brackets(label))}:
                introduced[form].add(name)
    return found


def _named_in_brackets(label: str) -> str:
    found = regex.search(r"\((\p{Lu}[^()]*)\)", label)
    return found[1] if found else ""
