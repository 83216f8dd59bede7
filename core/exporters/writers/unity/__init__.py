"""Unity's assets: each page's import settings with its sprites, a clip for each animation, a controller and a prefab.

A `.meta` that is already there is read, as scenes find assets by the ids in it.
"""

from core.exporters.writers.unity.assets import describe

__all__ = ["describe"]
