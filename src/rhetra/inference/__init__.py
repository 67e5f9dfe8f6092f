"""From text to units, tree and links, given a network that scores them."""
