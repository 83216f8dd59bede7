"""The base of every part of a document."""

from typing import Any, Self

import msgspec


class Model(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An immutable value. Its fields are also the project file's schema, which allows no others."""

    def but(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)
