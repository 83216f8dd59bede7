"""Takes the place of scipy.optimize in a bundle, which saves 10 MB.

scipy.interpolate imports it for smoothing splines, and psd-tools uses only interpolating ones.
"""


def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)

    def missing(*arguments, **options):
        raise ImportError(f"scipy.optimize.{name} is not in this bundle")

    return missing
