"""Sphinx's settings for the book. The lessons arrive already run."""

project = html_title = "Pendulum Kit"
author = "the authors of Pendulum Kit"
language = "en"
extensions = ["myst_nb"]
templates_path = ["templates"]
exclude_patterns = ["extra"]

nb_execution_mode = "off"
nb_merge_streams = True
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
mathjax_path = "mathjax/tex-chtml.js"
mathjax3_config = {"options": {"enableMenu": False}}  # The menu would fetch more from elsewhere.

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,  # Each page links to the notebook as students should get it.
    "use_fullscreen_button": False,
    "home_page_in_toc": True,
    "navbar_persistent": [],  # The search box is in the sidebar already.
    "footer_content_items": ["extra-footer.html"],
    "extra_footer": "The lessons are under CC BY 4.0, and the code under the MIT licence.",
}
html_static_path = ["static"]
html_extra_path = ["extra"]
html_css_files = ["player.css", "book.css"]
html_js_files = ["player.js", "book.js"]
html_copy_source = False
html_use_index = False
