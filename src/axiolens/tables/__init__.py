"""Users' tables, scored tables and the shared task's files."""
