"""How a scene is shown: sliders, the browser player and matplotlib stills."""
