"""What programs write in a cell that holds nothing."""

import re
from collections.abc import Collection, Iterable

_MARKERS = frozenset(
    {
        *("na", "n/a", "<na>", "nan", "nat", "null", "(null)", "\\n", "undefined", "."),
        *("(blank)", "(missing)", "[blank]", "[missing]", "<missing>"),
        *("#n/a", "#na", "#nv", "#null!", "#value!", "#ref!", "#div/0!", "#name?", "#num!"),
        *("#spill!", "#calc!", "#error!"),
        *("consent_revoked", "data_expired"),  # Prolific's
        *("unk", "nask", "asku", "navu", "[not completed]"),  # REDCap's
    }
)
# What Reddit, chat exports and forums leave where a message was.
_PLACEHOLDER = re.compile(
    r"[\[<(] ?(?:(?:comment|post|message) )?(?:deleted|removed|redacted|unavailable)"
    r"(?: by [\w ]{1,30})? ?[\]>)]"
    r"|<?(?:media|image|video|audio|sticker|gif|document) omitted>?"
    r"|(?:this (?:message|tweet|post|comment) (?:was|has been) (?:deleted|removed)"
    r"|you deleted this message)\.?"
)
_LONGEST = 200  # characters, with any padding
_PLACE = "na"  # Namibia, or North America
# ISO 3166-1, and the codes that are used beside it for Greece, Britain, Kosovo and the EU.
_COUNTRIES = frozenset(
    """
    ad ae af ag ai al am ao aq ar as at au aw ax az ba bb bd be bf bg bh bi bj bl bm bn bo bq br bs
    bt bv bw by bz ca cc cd cf cg ch ci ck cl cm cn co cr cu cv cw cx cy cz de dj dk dm do dz ec ee
    eg eh er es et fi fj fk fm fo fr ga gb gd ge gf gg gh gi gl gm gn gp gq gr gs gt gu gw gy hk hm
    hn hr ht hu id ie il im in io iq ir is it je jm jo jp ke kg kh ki km kn kp kr kw ky kz la lb lc
    li lk lr ls lt lu lv ly ma mc md me mf mg mh mk ml mm mn mo mp mq mr ms mt mu mv mw mx my mz nc
    ne nf ng ni nl no np nr nu nz om pa pe pf pg ph pk pl pm pn pr ps pt pw py qa re ro rs ru rw sa
    sb sc sd se sg sh si sj sk sl sm sn so sr ss st sv sx sy sz tc td tf tg th tj tk tl tm tn to tr
    tt tv tw tz ua ug um us uy uz va vc ve vg vi vn vu wf ws ye yt za zm zw el uk xk eu
    """.split()  # noqa: SIM905
)
_REGIONS = frozenset(("emea", "apac", "apj", "latam", "amer", "mena", "anz", "dach", "oce"))
_NUMBER_OR_DATE = re.compile(r"[-+.]?\d[\d\s.,:/+tze-]*")


def marker_key(cell: str) -> str:
    """A cell without its letter case and spacing, which is how markers are compared."""
    return " ".join(cell.casefold().split())


def is_marker(cell: str) -> bool:
    """Whether a cell is a mark for nothing, such as `NA`, `#N/A` or `[deleted]`."""
    if len(cell) > _LONGEST:
        return False
    key = marker_key(cell)
    return key in _MARKERS or bool(_PLACEHOLDER.fullmatch(key))


def missing_among(cells: Iterable[str], more: Collection[str] = ()) -> set[str]:
    """The cells of one column of groups, dates or weights that stand for no value.

    Blank cells and markers do. `NA` does not among the codes of countries or regions. `None`
    and a dash do only among numbers or dates, since they can be a religion or a party.

    Args:
        cells: The whole column as text, or its distinct cells.
        more: The user's own markers, which are always missing.
    """
    own = set(map(marker_key, more))
    keys = {cell: marker_key(cell) for cell in cells}
    missing = {key for key in keys.values() if not key or key in own or is_marker(key)}
    present = set(keys.values()) - missing
    if present and (present <= _COUNTRIES or present & _REGIONS) and _PLACE not in own:
        missing.discard(_PLACE)
    doubtful = {"none", "-", "--"}
    if all(_NUMBER_OR_DATE.fullmatch(key) for key in present - doubtful):
        missing |= doubtful
    return {cell for cell, key in keys.items() if key in missing}
