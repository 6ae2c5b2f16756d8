"""What the server takes. Beyond these, a request gets a quick refusal."""

BODY_BYTES = 4_000_000
UPLOAD_BYTES = 50_000_000
BUFFERED_BYTES = 250_000_000
"""The bodies of all requests in flight, together."""
BATCH_TEXTS = 1000
QUEUE_PASSAGES = 256
TABLES = 16
TABLE_SECONDS = 3600
RETRY_SECONDS = 1
