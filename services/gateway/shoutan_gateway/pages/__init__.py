"""What every web page stands on: templates, static files, the stylesheet and the shared scripts."""

from shoutan_gateway.pages.rendering import render

__all__ = ["render"]
