"""The project file: a zip of versioned JSON and PNG planes. See docs/project-format.md."""

from core.importers.loom.reading import read
from core.importers.loom.writing import ProjectEncoder

__all__ = ["ProjectEncoder", "read"]
