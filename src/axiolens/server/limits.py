"""What the server takes, and how long it waits. Beyond these, a request gets a quick refusal."""

HEAD_BYTES = 64_000
BODY_BYTES = 4_000_000
UPLOAD_BYTES = 50_000_000
OWN_UPLOAD_BYTES = 2_000_000_000
"""In `axiolens app`, whose files come from the user of this machine."""
BUFFERED_BYTES = 250_000_000
"""What has arrived of all bodies in flight. Files for studies have as much again."""
SMALL_BODY_BYTES = 64_000
"""A body up to this size is never refused for the size of others."""
CONCLUSION_CHARACTERS = 800
BATCH_TEXTS = 1000
QUEUE_PASSAGES = 256
STUDIES = 16
STUDY_FILES = 1000
STUDY_SECONDS = 3600
RETRY_SECONDS = 1

STALL_SECONDS = 30
PROGRESS_BYTES = 16_000
"""What a client must move in STALL_SECONDS. A dial-up line moves ten times as much."""

SHUTDOWN_SECONDS = 20
"""For the requests in flight. Kubernetes kills after 30."""
SHUTDOWN_STALL_SECONDS = 3
"""Of those, for a client to end its body or go on reading."""
