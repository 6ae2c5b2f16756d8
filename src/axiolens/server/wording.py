"""Settings in the page's terms."""

from axiolens.errors import Setting, as_flag

_FIELDS = ("sheet", "encoding")


def as_field(setting: Setting) -> str:
    if setting.name not in _FIELDS:
        return f"the command line's {as_flag(setting)}"
    field = f"the field “{setting.name}”"
    return field if setting.value is None else f"{setting.value} in {field}"
