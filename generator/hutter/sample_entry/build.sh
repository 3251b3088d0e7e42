#!/bin/sh
# Runs offline. The source is at /entry, and the programs that the manifest names go to /work.
set -eu
cc -O2 -s -o /work/comp9 /entry/squeeze.c
