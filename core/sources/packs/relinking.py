"""Finds a pack that has moved, from where one of its files or folders now is."""

from collections.abc import Callable, Iterator
from pathlib import Path

from core.base.errors import UserError
from core.importers.archives import archive_of, entries_of, is_folder
from core.importers.file_groups import group_paths
from core.importers.image_sequence import pictures_in
from core.importers.reading import absolute
from core.model.document import Document
from core.model.source import Source, SourceFile
from core.sources.packs.reload import source_at, with_source

Move = tuple[Path, Path]  # a folder or file as it was, and as it is


def relinked_pack(document: Document, path: Path, found: Path) -> Document:
    """`found` is the source at `path` in its new place, or a folder or zip that holds it.

    Every missing file that has moved the same way is relinked with it.
    """
    source, found = source_at(document, path), absolute(found)
    if source is None:
        raise UserError(f"{path.name} is no longer a source of this sheet")
    missing = [each for each in document.pack.sources if each is source or not _exists(each.path)]
    if found.name != path.name:  # any of the missing files will do
        source = next((each for each in missing if each.path.name == found.name), source)
        path = source.path

    def finds(move: Move) -> int:
        return sum(_exists(new) for each in missing if (new := _moved(each.path, move)) != each.path)

    moves = [move for move in _possible_moves(source, found) if _exists(_moved(source.path, move))]
    if not moves and is_folder(found):
        raise UserError(f"{path.name} is not in {found}")
    if not moves:  # under another name
        series = (
            next(g for g in group_paths([found, *pictures_in(found.parent, 0)]) if found in g)
            if source.others
            else [found]
        )
        files = tuple(SourceFile(each, "") for each in series)
        _check_unused(document, source, series[0])
        return with_source(document, path, source.but(path=series[0], others=tuple(series[1:]), files=files))
    move = max(moves, key=lambda move: (finds(move), move[0] in document.pack.folders))
    _check_unused(document, source, _moved(path, move))
    lost = {each.path for each in missing if _exists(_moved(each.path, move))}

    def follow(old: Path) -> Path:
        return _moved(old, move)

    def if_gone(old: Path) -> Path:
        return old if _exists(old) else follow(old)

    pack = document.pack.but(
        sources=tuple(_at(each, follow) if each.path in lost else each for each in document.pack.sources),
        folders=tuple(map(if_gone, document.pack.folders)),
        set_aside=tuple(each.but(path=if_gone(each.path)) for each in document.pack.set_aside),
    )
    return document.but(pack=pack)


def _possible_moves(source: Source, found: Path) -> Iterator[Move]:
    """The chosen folder may be any that held the source; and those above it may have moved along."""
    if is_folder(found):
        pairs = [(old, found) for old in source.path.parents]
        pairs += [(source.path, found)] if source.files and source.files[0].path.parent == source.path else []
    else:
        pairs = [(file.path.parent, found.parent) for file in source.files if file.path.name == found.name][:1]
    for old, new in pairs:
        yield old, new
        while old.name == new.name and old.parent != old:
            yield (old := old.parent), (new := new.parent)


def _check_unused(document: Document, source: Source, path: Path) -> None:
    if any(each is not source and each.path == path for each in document.pack.sources):
        raise UserError(f"{path.name} is a source of this sheet already")


def _moved(path: Path, move: Move) -> Path:
    return move[1] / path.relative_to(move[0]) if path.is_relative_to(move[0]) else path


def _at(source: Source, follow: Callable[[Path], Path]) -> Source:
    """Its digests are kept, so that a file that is as it was is not read again."""
    recipe = source.recipe
    return source.but(
        path=follow(source.path),
        others=tuple(map(follow, source.others)),
        files=tuple(file.but(path=follow(file.path)) for file in source.files),
        recipe=recipe and recipe.but(mask=recipe.mask and follow(recipe.mask)),
    )


def _exists(path: Path) -> bool:
    archive = archive_of(path)
    return path.exists() or bool(archive and (path in entries_of(archive) or is_folder(path)))
