"""The HTTP API, and what guards every request."""
