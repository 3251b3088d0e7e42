"""What the live round's servers allow. docs/reference/live.md lists them."""

MAX_BODY_BYTES = 131_072
MAX_CODE_BYTES = 32_768
BODY_SECONDS = 30
REQUESTS_A_SECOND = 10  # for each token, in each web process
REQUEST_BURST = 100
BYTES_A_REQUEST = 4096  # a larger body counts as several requests, since measuring code takes time
MAX_WAITING = 50_000
MOST_ATTEMPTS = 4
MAX_CANDIDATES = 100_000
