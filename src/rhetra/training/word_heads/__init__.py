"""The heads for signals and titles, which are trained on an exported model's frozen encoder."""
