"""Install every supported release of mpy-cross into this Python environment."""

from .compiler import install_releases

install_releases()
