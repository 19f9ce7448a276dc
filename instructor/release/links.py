"""The README of the students' repository, with its links to Binder and to a JupyterHub."""

import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from urllib.parse import parse_qs, quote, urlencode, urlsplit

import jinja2

from ..common import InputError

_FIRST_PAGE = "notebooks/00_start_here.ipynb"


@dataclass(frozen=True, kw_only=True)
class Links:
    """Where the students' repository will be published, and the hub that will serve it.

    None means as at the last release.
    """

    repo: str | None = None
    hub: str | None = None
    branch: str | None = None

    def after(self, earlier: "Links") -> "Links":
        """Return these links, with the earlier ones in place of any that were not given."""
        return replace(earlier, **{k: v for k, v in asdict(self).items() if v is not None})


def links_in(readme: str) -> Links:
    """Recover the links from a README, which is the only place where version 1 kept them."""
    link = re.search(
        r"\((https?://\S+?)(/hub/user-redirect/git-pull|/link\.html)\?(\S+?)\)", readme
    )
    if not link:
        return Links()
    query = {key: values[0] for key, values in parse_qs(link[3]).items()}
    hub = link[1] if link[2].startswith("/hub") else None
    branch = query.get("branch")
    return Links(repo=query.get("repo"), hub=hub, branch=None if branch == "main" else branch)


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
    binder = hub = link_maker = ""
    if links.hub and not links.repo:
        raise InputError("--hub needs --repo, the address from which the hub fetches the workbook.")
    if links.repo:
        repo, _ = _repository(links.repo)
        binder = binder_link(links.repo, links.branch, _FIRST_PAGE)
        landing = f"lab/tree/{repo.rpartition('/')[2]}/{_FIRST_PAGE}"  # nbgitpuller keeps any .git
        query = urlencode({"repo": repo, "branch": links.branch or "main", "urlpath": landing})
        link_maker = f"https://nbgitpuller.readthedocs.io/en/latest/link.html?{query}"
        if links.hub:
            _address("--hub", links.hub)
            hub = f"{links.hub.rstrip('/').removesuffix('/hub')}/hub/user-redirect/git-pull?{query}"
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
