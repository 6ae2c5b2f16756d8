"""The scored table: one builder, one reader."""
