#!/bin/sh
# Runs as root, with a network. It sees no source.
set -eu
command -v cc >/dev/null || { apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev; }
