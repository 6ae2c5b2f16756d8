"""The part of a font that a PDF needs, as a composite font (ISO 32000-1, section 9.7)."""

import hashlib
import re
from collections.abc import Sequence

import pydyf
import uharfbuzz as hb

from axiolens.reports.fonts import Glyph

_EM = 1000
"""PDF measures glyphs in thousandths of an em."""
_TO_UNICODE = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <ffff> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""


class Subset:
    """Glyphs of one font. Each one's code in the PDF is its number in the subset."""

    def __init__(self, glyphs: Sequence[Glyph]) -> None:
        self._font = font = glyphs[0].font
        wanted = hb.SubsetInput()
        wanted.glyph_set.update({glyph.id for glyph in glyphs})
        wanted.flags = hb.SubsetFlags.CFF_IDENTITY_CHARSET | hb.SubsetFlags.NO_HINTING
        wanted.drop_table_tag_set.update(set(map(int.from_bytes, (b"GSUB", b"GPOS", b"MATH"))))
        plan = hb.SubsetPlan(font.face, wanted)
        self._face, self._codes = plan.execute(), dict(plan.old_to_new_glyph_mapping.items())
        self._texts = {self._codes[glyph.id]: glyph.text for glyph in glyphs if glyph.text}
        # Different subsets of a font must differ in their first six letters.
        tag = "".join(chr(ord("A") + n % 26) for n in hashlib.sha256(self._face.blob.data).digest())
        name = font.face.get_name(hb.OTNameIdPredefined.POSTSCRIPT_NAME) or "Font"
        self.name = f"{tag[:6]}+{re.sub('[^A-Za-z0-9-]', '', name)}"

    def shown(self, glyph: Glyph) -> str:
        """Its part of an array for the operator TJ, where a number moves the pen to the left."""
        before = round(-_EM * glyph.offset[0])
        after = self._width(glyph.id) - round(_EM * glyph.advance) - before
        return f"{before or ''}<{self._codes[glyph.id]:04x}>{after or ''} "

    def embed(self, document: pydyf.PDF) -> bytes:
        """Returns a reference to the font."""
        true_type = "glyf" in self._face.table_tags
        system = {"Registry": "(Adobe)", "Ordering": "(Identity)", "Supplement": 0}
        widths = [f"{code} [{self._width(glyph)}]" for glyph, code in sorted(self._codes.items())]
        glyphs = {
            "Type": "/Font",
            "Subtype": "/CIDFontType2" if true_type else "/CIDFontType0",
            "BaseFont": f"/{self.name}",
            "CIDSystemInfo": pydyf.Dictionary(system),
            "FontDescriptor": _added(document, self._descriptor(document, true_type)),
            "W": pydyf.Array(widths),
            **({"CIDToGIDMap": "/Identity"} if true_type else {}),
        }
        meanings = "\n".join(
            f"1 beginbfchar <{code:04x}> <{text.encode('utf-16-be').hex()}> endbfchar"
            for code, text in sorted(self._texts.items())
        )
        to_unicode = pydyf.Stream([_TO_UNICODE.format(meanings)], compress=True)
        composite = {
            "Type": "/Font",
            "Subtype": "/Type0",
            "BaseFont": f"/{self.name}",
            "Encoding": "/Identity-H",
            "DescendantFonts": pydyf.Array([_added(document, pydyf.Dictionary(glyphs))]),
            "ToUnicode": _added(document, to_unicode),
        }
        return _added(document, pydyf.Dictionary(composite))

    def _descriptor(self, document: pydyf.PDF, true_type: bool) -> pydyf.Dictionary:
        if true_type:
            key, data = "FontFile2", self._face.blob.data
            file = pydyf.Stream([data], {"Length1": len(data)}, compress=True)
        else:
            key, data = "FontFile3", self._face.reference_table("CFF ").data
            file = pydyf.Stream([data], {"Subtype": "/CIDFontType0C"}, compress=True)
        extents = self._font.get_font_extents("ltr")
        top, bottom = self._scaled(extents.ascender), self._scaled(extents.descender)
        entries = {
            "Type": "/FontDescriptor",
            "FontName": f"/{self.name}",
            "FontBBox": pydyf.Array([-_EM, bottom, 2 * _EM, top]),
            key: _added(document, file),
        }
        metrics = {"Ascent": top, "CapHeight": top, "Descent": bottom, "ItalicAngle": 0}
        return pydyf.Dictionary(entries | metrics | {"StemV": 80, "Flags": 4})

    def _width(self, glyph: int) -> int:
        return self._scaled(self._font.get_glyph_h_advance(glyph))

    def _scaled(self, units: float) -> int:
        return round(float(_EM * units / self._face.upem))


def _added(document: pydyf.PDF, part: pydyf.Object) -> bytes:
    document.add_object(part)
    return bytes(part.reference)
