"""Names a pack's animations after its files and folders, and tells its characters apart."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from core.base.names import unique_names, valid_text
from core.importers.file_groups import common_folder
from core.importers.tags import is_generic_name, stem_and_number
from core.model.source import Source

Files = Sequence[Path]  # one file, or a numbered series


def files_of(source: Source) -> Files:
    """A series that is linked as its folder gives its pictures."""
    return (
        [file.path for file in source.files]
        if source.files and source.files[0].path.parent == source.path
        else source.paths
    )


def member_names(members: Sequence[Files]) -> list[str]:
    """Each one's stem or its folder's name, after its character's folder, and as many more as tell it from others."""
    chains = _chains(members)
    keep = [len(chain) for chain in chains] if _characters_by_folder(chains) else [1] * len(chains)
    for _ in range(max(map(len, chains))):
        names = ["/".join(chain[-count:]) for chain, count in zip(chains, keep, strict=True)]
        uses = Counter(names)
        keep = [count + (uses[name] > 1) for name, count in zip(names, keep, strict=True)]
    return unique_names(map(valid_text, names))


def characters(members: Sequence[Files]) -> dict[str, list[Path]]:
    """What to open for each character, if there are several: by folder, or by a first word as in orc_run.png."""
    chains = _chains(members)
    root = common_folder([files[0] for files in members])
    if _characters_by_folder(chains):
        loose = [path for files in members for path in files if path.parent == root]
        folders = dict.fromkeys(path.parts[len(root.parts)] for path, *_ in members if path.parent != root)
        return {name: [root / name] for name in folders} | ({root.name: loose} if loose else {})
    chains = [re.split(r"[ _-]+", chain[-1], maxsplit=1) for chain in chains]
    if not _characters_by_folder(chains) or any(len(chain) < 2 for chain in chains):
        return {}
    found: dict[str, list[Path]] = {}
    for chain, files in zip(chains, members, strict=True):
        found.setdefault(chain[0], []).extend(files)
    return found


def _chains(members: Sequence[Files]) -> list[list[str]]:
    """For each, the folders below those that all share, then its own name."""
    root = common_folder([files[0] for files in members])
    sharing = Counter(files[0].parent for files in members)
    chains = []
    for files in members:
        path, series = files[0], len(files) > 1
        folders = list(path.parent.parts[len(root.parts) :])
        stem, number = stem_and_number(path.stem)
        alone = sharing[path.parent] == 1
        own = stem if series or (number is not None and alone and is_generic_name(stem)) else path.stem
        by_folder = not own or (alone and (is_generic_name(own) or (series and folders)))
        chains.append((folders or [path.parent.name]) if by_folder else [*folders, own])
    return chains


def _characters_by_folder(chains: Sequence[Sequence[str]]) -> bool:
    """Whether several first names each hold several animations, and two have one of the same name."""
    held: dict[str, set[str]] = {}
    for first, *rest in chains:
        if rest:
            held.setdefault(first, set()).add(rest[-1].casefold().removeprefix(first.casefold()).strip(" _-"))
    uses = Counter(name for names in held.values() if len(names) > 1 for name in names)
    return any(count > 1 for count in uses.values())
