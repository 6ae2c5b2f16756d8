"""Small Word, OpenDocument and PDF files, written byte by byte."""

import io
import zipfile
import zlib

from support import read_file

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SCAN = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


def text_of(folder, content, name, **options):
    [[_, text]] = read_file(folder, content, name, **options).rows()
    return text


def run(text):
    return f'<r><t xml:space="preserve">{text}</t></r>'


def paragraphs(*texts):
    return "".join(f"<p>{run(text)}</p>" for text in texts)


def docx(body, *, namespace=W, prologue="", packing=zipfile.ZIP_DEFLATED, **parts):
    def links(**targets):
        each = (f'<Relationship Type="{_LINKS}/{k}" Target="{t}"/>' for k, t in targets.items())
        return f"<Relationships>{''.join(each)}</Relationships>"

    spaces = f'xmlns="{namespace}" xmlns:w="{namespace}" xmlns:mc="urn:mc"'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", packing) as archive:
        archive.writestr("_rels/.rels", links(officeDocument="/word/document2.xml"))
        document = f"{prologue}<document {spaces}><body>{body}</body></document>"
        archive.writestr("word/document2.xml", document)
        archive.writestr("word/_rels/document2.xml.rels", links(**{k: f"{k}.xml" for k in parts}))
        for kind, content in parts.items():
            archive.writestr(f"word/{kind}.xml", f"<{kind} {spaces}>{content}</{kind}>")
    return file.getvalue()


def odt(body, styles="", manifest=""):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        inside = f"<automatic-styles>{styles}</automatic-styles><body><text>{body}</text></body>"
        archive.writestr(
            "content.xml", f'<document-content xmlns="urn:o">{inside}</document-content>'
        )
        archive.writestr("META-INF/manifest.xml", f"<manifest>{manifest}</manifest>")
    return file.getvalue()


def line(text, y, font="F"):
    return f"BT /{font} 12 Tf 72 {y} Td ({text}) Tj ET\n"


def lines(*texts, top=720, step=14):
    return "".join(line(text, top - step * i) for i, text in enumerate(texts))


def pdf(*pages, locked=False, packings=1):
    """Each page is its drawing commands, on 600 by 800 points."""
    face = "<</Type /Font /Subtype /Type1 /BaseFont /Helvetica{}>>".format
    font = f"<</Font <</F {face('')} /B {face('-Bold')} >> >>"
    kids = " ".join(f"{3 + 2 * i} 0 R" for i in range(len(pages)))
    objects = [
        b"<</Type /Catalog /Pages 2 0 R>>",
        f"<</Type /Pages /Kids [{kids}] /Count {len(pages)}>>".encode(),
    ]
    for page in pages:
        packed, filters = page.encode(), b"/FlateDecode " * packings
        for _ in range(packings):
            packed = zlib.compress(packed, 1)
        objects += [
            f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources {font} "
            f"/Contents {len(objects) + 2} 0 R>>".encode(),
            b"<</Length %d /Filter [%b]>>\nstream\n%b\nendstream" % (len(packed), filters, packed),
        ]
    data, index = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    key = b"<" + b"ab" * 32 + b">"
    lock = b"/Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O %b /U %b>>" % (key, key)
    size = len(objects) + 1
    trailer = b"<</Size %d /Root 1 0 R %b>>" % (size, lock if locked else b"")
    end = b"xref\n0 %d\n%btrailer\n%b\nstartxref\n%d\n%%%%EOF" % (size, index, trailer, len(data))
    return data + end
