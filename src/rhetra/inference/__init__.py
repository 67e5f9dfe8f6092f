"""From text to units, tree and links, given a network that scores them."""

import os

# ONNX Runtime reports its use to its makers, unless it finds this when it is first imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
