"""A partner: a finished model that reads the same windows as a new one, and votes with it."""

from pathlib import Path

from rhetra.errors import InputError
from rhetra.inference.loading import open_model
from rhetra.inference.locating import locate
from rhetra.inference.network import Model


def find_partner(name: str, model: Model) -> Path:
    """The partner's folder, if the two can read and answer alike."""
    folder = locate(name, None)
    partner = open_model(folder)
    faults = {
        "has a partner of its own": partner.settings.partner_from > 0,
        "has another vocabulary": partner.tokenizer.get_vocab() != model.tokenizer.get_vocab(),
        "has other labels": partner.settings.labels != model.settings.labels,
        "gives no topic links": model.settings.has_links and not partner.settings.has_links,
    }
    for fault, is_found in faults.items():
        if is_found:
            raise InputError(
                f"{name!r} cannot be this model's partner, since it {fault}; give one that was "
                "trained on the same data, from an encoder with the same tokenizer."
            )
    return folder
