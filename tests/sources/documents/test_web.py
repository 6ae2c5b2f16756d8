import gzip

import pytest
from paper import text_of

from axiolens.errors import InputError


def test_only_the_content_is_text(tmp_path):
    page = """<!doctype html><title>Title</title><style>p {}</style><body class="sidebar">
    <header>Site</header><nav><div>Home</nav><!-- a comment --><script>let a = "<p>"</script>
    <div><a href=a>News</a> | <a href=b>Sport</a><br><a href=c>Weather</a></div>
    <article><header><h1>Our rivers</h1></header><p>We <del>hate</del> lo<b>ve</b>
    <a href=d>them</a> &amp; more.<p hidden>No<ul><li>One<li>Two</ul>
    <table><tr><td>A<td><p>B</table><pre>x\ny</pre></article><iframe src="other.txt"></iframe>
    <div class="cookie-banner">Accept</div><footer>Imprint</footer></body></html><p>Late."""
    (tmp_path / "other.txt").write_text("Other")
    expected = "Our rivers\nWe love them & more.\nOne\nTwo\nA\tB\nx\ny\nLate."
    assert text_of(tmp_path, page, "t.htm") == expected


def test_a_page_that_marks_its_main_part_is_read_by_that(tmp_path):
    page = "<div>Subscribe</div><div class=sidebar><main>Words<aside>Ad</aside></main></div>"
    assert text_of(tmp_path, page, "t.html") == "Words"


@pytest.mark.parametrize(
    "page",
    [
        "<head><title/><script src='a.js'/></head><body><div class='menu'/><p>Our rivers.</p>",
        "<div class='page sidebar'><p>Our rivers.</p><div class=sidebar>Ad</div></div>",
        "<header>Our rivers.",
    ],
)
def test_no_wrapper_hides_a_pages_text(tmp_path, page):
    assert text_of(tmp_path, page, "t.xhtml") == "Our rivers."


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("", "utf-8"),
        ("<meta charset=utf-8>", "utf-16"),
        ("<meta charset=utf-16>", "utf-8"),
        ('<meta http-equiv=Content-Type content="text/html; charset=iso-8859-1">', "cp1252"),
    ],
)
def test_the_declared_encoding_is_honoured_under_gzip_too(tmp_path, head, encoding):
    packed = gzip.compress(f"{head}<p>Caf\u00e9 \u2019".encode(encoding))
    assert text_of(tmp_path, packed, "t.html.gz") == "Caf\u00e9 \u2019"


def test_tags_left_open_lose_no_text_up_to_the_limit(tmp_path):
    assert text_of(tmp_path, "<font>a " * 3000, "t.html").count("a") == 3000
    with pytest.raises(InputError, match="limit of 20,000 elements"):
        text_of(tmp_path, "<div>" * 200_000, "t.html")
    with pytest.raises(InputError, match="limit of 1,000,000 tags"):
        text_of(tmp_path, "<p>" * 1_000_001, "t.html")


def test_a_page_that_unpacks_without_end_is_refused(tmp_path):
    with pytest.raises(InputError, match="limit of 50,000,000 characters"):
        text_of(tmp_path, gzip.compress(b" " * 10**6) * 1000, "t.html.gz")
