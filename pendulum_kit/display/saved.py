"""A scene as an output that needs no kernel: it survives saving, reopening and export to HTML.

The output is the player with its data in one script, around a still picture for the readers that
run no scripts (GitHub, a PDF, an untrusted notebook).
"""

import json
from base64 import b64encode
from html import escape
from typing import Any

from pendulum_kit.display import bundle
from pendulum_kit.display.packing import pack_assets, pack_scene


def saved_output(
    data: dict[str, Any], *, name: str = "", pinned: object = None, still: bool = True
) -> dict[str, str]:
    """Return an encoded scene by MIME type. A live player hides the copy that has its ``name``."""
    description, trust = data["description"], data.get("trust")
    output = {"text/plain": description}
    stand_in = ""
    if still:
        from pendulum_kit.display.still import draw

        picture = output["image/png"] = _text(draw(data, data["t"][0])._repr_png_())
        stand_in = f'<img alt="{escape(description)}" src="data:image/png;base64,{picture}">'
        if sentences := " ".join(data["notes"] + ([trust["text"]] if trust else [])):
            stand_in += f"<p>{escape(sentences)}</p>"
    packet, assets = pack_scene(data)
    run = {"scene": _text(packet), "assets": _text(pack_assets(assets)), "trust": trust}
    runs = json.dumps({"run": run, "pinned": pinned})
    mount = bundle.shared("saved.js", "mountSaved")
    output["text/html"] = (
        f'<div class="pk-saved {name} mathjax_ignore tex2jax_ignore" data-runs="{escape(runs)}">'
        f'<style>{bundle.stylesheet()}</style><div class="pk-still">{stand_in}</div>'
        f'<p class="pk-caption">{escape(data.get("caption", ""))}</p>'
        f"<script>{mount}(document.currentScript.parentElement);</script></div>"
    )
    return output


def _text(data: bytes) -> str:
    return b64encode(data).decode()
