"""The bundled model's architecture: one encoder under heads for units, trees and links."""
