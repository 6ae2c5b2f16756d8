"""Values, the levels at which they are grouped, and their descriptions."""

from axiolens.taxonomy.schema import Level, Taxonomy, Value, name_key, read_taxonomy, schwartz

__all__ = ["Level", "Taxonomy", "Value", "name_key", "read_taxonomy", "schwartz"]
