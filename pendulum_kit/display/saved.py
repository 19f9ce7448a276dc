"""A scene as an output that needs no kernel: it survives saving, reopening and export to HTML.

The output is the player with its data in one script, around a still picture for the readers that
run no scripts (GitHub, a PDF, an untrusted notebook).
"""

from base64 import b64encode
from html import escape
from typing import Any

from pendulum_kit.display import bundle
from pendulum_kit.display.packing import pack_assets, pack_scene


def saved_output(data: dict[str, Any], *, name: str = "", caption: str = "") -> dict[str, str]:
    """Return an encoded scene by MIME type. A live player hides the copy that has its ``name``."""
    from pendulum_kit.display.still import draw

    description = data["description"]
    output = {"text/plain": description}
    picture = b64encode(draw(data, data["t"][0])._repr_png_()).decode()
    output["image/png"] = picture
    still = f'<img alt="{escape(description)}" src="data:image/png;base64,{picture}">'
    trust = [data["trust"]["text"]] if data.get("trust") else []
    if sentences := " ".join(data["notes"] + trust):
        still += f"<p>{escape(sentences)}</p>"
    packet, assets = pack_scene(data)
    packets = ",".join(f'"{b64encode(part).decode()}"' for part in (packet, pack_assets(assets)))
    output["text/html"] = (
        f'<div class="pk-saved {name} mathjax_ignore tex2jax_ignore">'
        f'<style>{bundle.stylesheet()}</style><div class="pk-still">{still}</div>'
        + (f'<p class="pk-caption">{escape(caption)}</p>' if caption else "")
        + f"<script>(() => {{{bundle.script('saved.js')}"
        f"mountSaved(document.currentScript.parentElement,{packets});}})();</script></div>"
    )
    return output
