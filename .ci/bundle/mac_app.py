"""The Info.plist of Spriteloom.app: its version, the .loom type, and the other files that Finder may open with it."""

from importlib.metadata import version

from core.importers.registry import FORMATS

IDENTIFIER = "org.spriteloom.Spriteloom"
_PROJECT = "org.spriteloom.project"
ICON = "spriteloom.icns"


def info_plist() -> dict[str, object]:
    readable = [format for format in FORMATS if format.reader and not format.video]
    others = {suffix.removeprefix(".") for format in readable for suffix in format.suffixes} - {"loom"}
    return {
        "CFBundleShortVersionString": version("spriteloom"),
        "LSApplicationCategoryType": "public.app-category.graphics-design",
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": _PROJECT,
                "UTTypeDescription": "Spriteloom project",
                "UTTypeConformsTo": ["public.data", "public.content"],
                "UTTypeIconFile": ICON,
                "UTTypeTagSpecification": {"public.filename-extension": ["loom"]},
            }
        ],
        "CFBundleDocumentTypes": [
            _documents("Spriteloom project", "Owner", LSItemContentTypes=[_PROJECT], CFBundleTypeIconFile=ICON),
            _documents("Sprite art", "Alternate", CFBundleTypeExtensions=sorted(others)),
            _documents("Folder of sprites", "None", LSItemContentTypes=["public.folder"]),  # only by dropping it
        ],
    }


def _documents(name: str, rank: str, **keys: object) -> dict[str, object]:
    return {"CFBundleTypeName": name, "CFBundleTypeRole": "Editor", "LSHandlerRank": rank, **keys}
