"""Searching for hyper-parameters. The TOML files here are the built-in searches."""
