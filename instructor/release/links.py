"""The README of the students' repository, with its links to Binder and to a JupyterHub."""

import re
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

import jinja2

from ..common import InputError

_FIRST_PAGE = "notebooks/00_start_here.ipynb"
Links = dict[str, str | None]  # the options `repo`, `hub` and `branch`


def binder_link(repo: str, branch: str | None, page: str) -> str:
    """Return the address that opens a notebook of a public repository on Binder."""
    _, spec = _repository(repo)
    query = urlencode({"urlpath": f"lab/tree/{page}"})
    return f"https://mybinder.org/v2/{spec}/{quote(branch or 'HEAD', safe='')}?{query}"


def _repository(typed: str) -> tuple[str, str]:
    """Return a repository's web address, and Binder's name for it."""
    repo = re.sub(r"^git@([^:/]+):", r"https://\1/", typed).rstrip("/")
    host, path = _address("--repo", repo)
    path = path.removesuffix(".git")
    if host != "github.com":
        return repo, f"git/{quote(repo, safe='')}"
    if path.count("/") != 1:
        raise InputError(f"--repo must look like https://github.com/you/course, got {repo}.")
    return repo.removesuffix(".git"), f"gh/{path}"


def readme(titles: dict[str, str], links: Links) -> str:
    """Return the README, which lists the assignments with these titles."""
    address, server, branch = map(links.get, ("repo", "hub", "branch"))
    binder = hub = link_maker = ""
    if server and not address:
        raise InputError("--hub needs --repo, the address from which the hub fetches the workbook.")
    if address:
        repo, _ = _repository(address)
        binder = binder_link(address, branch, _FIRST_PAGE)
        landing = f"lab/tree/{repo.rpartition('/')[2]}/{_FIRST_PAGE}"  # nbgitpuller keeps any .git
        query = urlencode({"repo": repo, "branch": branch or "main", "urlpath": landing})
        link_maker = f"https://nbgitpuller.readthedocs.io/en/latest/link.html?{query}"
        if server:
            _address("--hub", server)
            hub = f"{server.rstrip('/').removesuffix('/hub')}/hub/user-redirect/git-pull?{query}"
    source = Path(__file__).with_name("README.template.md").read_text(encoding="utf-8")
    template = jinja2.Template(source, trim_blocks=True, keep_trailing_newline=True)
    return template.render(
        assignments=titles.items(), binder=binder, hub=hub, link_maker=link_maker
    )


def _address(option: str, url: str) -> tuple[str, str]:
    if not re.fullmatch(r"https?://[\w.:-]+(/[^\s()]*)?", url):
        raise InputError(f"{option} must be a web address, https://..., with no login in it.")
    parts = urlsplit(url)
    return parts.netloc.lower().removeprefix("www."), parts.path.strip("/")
