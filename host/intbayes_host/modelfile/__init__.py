"""A model file on the host: typed views of its sections, and a board's answers from them."""

from .model import Model, load

__all__ = ["Model", "load"]
