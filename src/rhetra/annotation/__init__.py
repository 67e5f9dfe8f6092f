"""Projects for annotating trees and topic chains: a machine proposes, and people decide."""
