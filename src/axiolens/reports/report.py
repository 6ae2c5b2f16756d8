"""A profile as one HTML file that needs nothing else, and as a summary for a notebook."""

from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from axiolens.errors import Message, Setting, Wording, as_flag, as_keyword, worded
from axiolens.reports import reliability, sentences, tables
from axiolens.reports.methods_section import methods, references
from axiolens.reports.profile_charts import NARROW, WIDE, Chart, charts
from axiolens.reports.wording import Terms, by_prevalence, group_label, joined, number, plain
from axiolens.study.findings import Example, Extent, Profile


def render_report(profile: Profile, wording: Wording = as_flag) -> str:
    """The whole report. It has no script, and loads nothing.

    Args:
        profile: What was found.
        wording: How notes name a setting.
    """
    paragraphs = methods(profile)
    return _render(
        "report.html.jinja",
        profile,
        wording,
        charts={name: _embedded(chart, profile) for name, chart in charts(profile).items()},
        order=by_prevalence(profile).tolist(),
        advice=_advice(profile, wording),
        methods=paragraphs,
        references=references(paragraphs),
    )


def render_summary(profile: Profile) -> str:
    """The findings, warnings and main figures, as a piece of HTML that brings no style."""
    return _render("summary.html.jinja", profile, as_keyword)


def _render(template: str, profile: Profile, wording: Wording, **more: Any) -> str:
    page = _environment().get_template(template)
    return page.render(
        profile=profile,
        terms=Terms(profile),
        notes=[worded(note, wording) for note in profile.notes],
        warnings=[worded(warning, wording) for warning in profile.warnings],
        **more,
    )


def _embedded(chart: Chart, profile: Profile) -> dict[str, Any]:
    """A chart for a page and for a phone, and its files as addresses that hold their content."""
    from axiolens.reports.pdf import to_pdf

    drawing = chart.to_save(profile)
    svg, pdf = drawing.to_svg(chart.title), to_pdf(drawing, chart.title)
    return {
        "chart": chart,
        "wide": chart.draw(WIDE).to_svg(chart.title),
        "narrow": chart.draw(NARROW).to_svg(chart.title),
        "svg": f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}",
        "pdf": pdf and f"data:application/pdf;base64,{b64encode(pdf).decode()}",
    }


def _advice(profile: Profile, wording: Wording) -> str:
    """How to get better examples, if some are only openings."""
    shown = [e for found in profile.examples.values() for e in (*found.strongest, *found.typical)]
    if all(example.extent is not Extent.OPENING for example in shown):
        return ""
    return Message(
        "Long texts are quoted from their opening, which need not hold the value. For the part "
        "that does, score them with ",
        Setting("per", "passage"),
        " or ",
        Setting("evidence", "passages"),
        ".",
    ).worded(wording)


def _source(example: Example) -> str:
    """Where an example is from."""
    parts = [group_label(example.group)] if example.group else []
    parts += [plain(example.place), f"score {number(example.score)}"]
    if example.about:
        parts.append(f"read as an argument {plain(example.about)}")
    if example.extent is Extent.EVIDENCE:
        parts.append("part of a long text")
    elif example.extent is Extent.OPENING:
        parts.append("only the opening of a long text")
    return "; ".join(parts)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"reliability": reliability, "sentences": sentences, "tables": tables}
    environment.filters |= {"plain": plain, "joined": joined, "source": _source}
    return environment
