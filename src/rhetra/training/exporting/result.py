"""What each architecture's export hands back."""

from typing import Any, NamedTuple


class ExportResult(NamedTuple):
    """What the manifest and the card need, once a model's own files are written."""

    settings: dict[str, Any]
    """For the manifest."""
    scores: dict[str, float]
    """On dev, of the model as it was read back from the folder."""
    uncalibrated_scores: dict[str, float]
    """The same before calibration, as training scores them."""
    summary: str
    """For the card."""
