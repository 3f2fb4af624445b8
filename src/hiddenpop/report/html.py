"""The report as one HTML file that needs no network."""

import base64
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

MOST_AT_ONCE = 300
"""With more figures, a browser lays out only what is near the window, and so opens far sooner."""


def render_html(document: Mapping[str, Any], figures: Mapping[str, bytes]) -> bytes:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    images = {file: base64.b64encode(svg).decode() for file, svg in figures.items()}
    template = environment.get_template("html.jinja")
    return template.render(**document, images=images, is_long=len(images) > MOST_AT_ONCE).encode()
