#!/bin/sh
# Prints handbook.html to handbook.pdf. The running header needs Chromium 131 or later.
# Any arguments are passed to Chromium.
cd "$(dirname "$0")" || exit
chromium --headless --no-pdf-header-footer --print-to-pdf=handbook.pdf "$@" handbook.html
