"""The project file: a zip of versioned JSON and PNG planes. See docs/project-format.md."""

from core.formats.loom.reading import read
from core.formats.loom.writing import ProjectEncoder

__all__ = ["ProjectEncoder", "read"]
