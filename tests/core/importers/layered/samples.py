"""Small layered files, written as their makers write them."""

import base64
import json
import plistlib
import struct
import zipfile
from io import BytesIO

import numpy as np
import zstandard
from PIL import Image

from core.compositor.cutout import cut_out
from tests.core.codecs.psd_samples import on_white
from tests.core.importers.samples import noise, shown

W, H = 6, 5
A, B, C = (noise(seed, W, H) for seed in (1, 2, 3))


def flat(colour, w=W, h=H):
    return np.full((h, w, 4), (*colour, 255)[:4], np.uint8)


def placed(pixels, x, y, w=W, h=H):
    canvas = Image.new("RGBA", (w, h))
    canvas.paste(Image.fromarray(pixels), (x, y))
    return np.array(canvas)


def over(*pictures):
    result = Image.fromarray(pictures[0])
    for picture in pictures[1:]:
        result = Image.alpha_composite(result, Image.fromarray(picture))
    return np.array(result)


def look(document, frame=None):
    return shown(cut_out(document, None if frame is None else document.frames[frame].rect).keyed)


def near(got, wanted, levels=1):
    return got.shape == wanted.shape and np.abs(got.astype(int) - shown(wanted)).max() <= levels


def png(pixels):
    Image.fromarray(np.ascontiguousarray(pixels)).save(content := BytesIO(), "PNG")
    return content.getvalue()


def zipped(members):
    with zipfile.ZipFile(content := BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def unzipped(content):
    with zipfile.ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _sized(content):
    return struct.pack(">I", len(content)) + content


def psd_layer(name, pixels=None, at=(0, 0), mode=b"norm", opacity=255, shown=True, clipped=False, mask=None, **blocks):
    """A list of one layer's record and its channels. A mask lies at the canvas's corner and hides all around it."""
    h, w = (0, 0) if pixels is None else pixels.shape[:2]
    planes = {id: b"" if pixels is None else pixels[..., id].tobytes() for id in (-1, 0, 1, 2)}
    planes |= {} if mask is None else {-2: mask.tobytes()}
    record = struct.pack(">4iH", at[1], at[0], at[1] + h, at[0] + w, len(planes))
    record += b"".join(struct.pack(">hI", id, 2 + len(plane)) for id, plane in planes.items())
    extra = _sized(b"" if mask is None else struct.pack(">4i4x", 0, 0, *mask.shape)) + bytes(4)
    extra += bytes([len(name)]) + name.encode() + bytes(-(len(name) + 1) % 4)
    extra += b"".join(b"8BIM" + key.encode() + _sized(content) for key, content in blocks.items())
    record += b"8BIM" + mode + bytes([opacity, clipped, 0 if shown else 2, 0]) + _sized(extra)
    return [(record, b"".join(b"\0\0" + plane for plane in planes.values()))]


def psd_group(name, members, mode=b"pass", **options):
    start = psd_layer("</Layer group>", lsct=struct.pack(">I", 3))
    return start + members + psd_layer(name, lsct=struct.pack(">I", 2) + b"8BIM" + mode, **options)


def psd(path, layers, picture):
    info = struct.pack(">h", -len(layers)) + b"".join(part[index] for index in (0, 1) for part in layers)
    header = b"8BPS" + struct.pack(">H6xHIIHH8x", 1, 4, *picture.shape[:2], 8, 3)
    section = _sized(_sized(info + bytes(-len(info) % 4)) + bytes(4))
    path.write_bytes(header + section + b"\0\0" + np.array(on_white(picture), np.uint8).tobytes())
    return path


def every_psd_feature(path):
    mask = np.array([[255, 0], [0, 255]], np.uint8)
    members = psd_layer("arm", B[:2, :3], (-1, 1)) + psd_layer("tint", flat((0, 0, 0)), mode=b"mul ", clipped=True)
    layers = psd_layer("ground", A, lspf=struct.pack(">I", 1 << 31), lclr=struct.pack(">H6x", 4))
    layers += psd_group("body", members) + psd_layer("sketch", C, shown=False, opacity=128, iOpa=b"\x80\0\0\0")
    layers += psd_layer("eyes", C, mask=mask, lspf=struct.pack(">I", 1))
    picture = over(A, placed(flat((0, 0, 0), 3, 2), -1, 1), placed(C[:2, :2] * (mask[..., None] > 0), 0, 0))
    return psd(path, layers, picture)


def ora(path, stack, size=(W, H), version="0.0.5", **pictures):
    xml = f'<image w="{size[0]}" h="{size[1]}" version="{version}"><stack>{stack}</stack></image>'
    members = {f"{name}.png": png(pixels) for name, pixels in ({"a": A, "b": B, "c": C} | pictures).items()}
    path.write_bytes(zipped({"mimetype": "image/openraster", "stack.xml": xml} | members))
    return path


def every_ora_feature(path):
    stack = """<layer name="sketch" src="c.png" visibility="hidden" opacity="0,5" composite-op="svg:color-dodge"/>
        <stack name="open" isolation="auto"><stack name="body" x="1" y="1" edit-locked="true">
          <layer name="paint" src="c.png" x="-1" y="-1" composite-op="svg:src-atop"/>
          <layer name="arm" src="./arm.png" x="3"/>
        </stack></stack>
        <layer name="ground" src="a.png"/>"""
    return ora(path, stack, arm=B[:2, :3])


def pxo(path, kind="zip", mode=0, version=4):
    """Three frames. Its ground is linked in the first two, and its arm is a tilemap where the file can have one."""
    arm = placed(B[:2, :2], 1, 1)
    layers = [
        {"name": "ground", "type": 0, "locked": True, "link_sets": [{"cels": [0, 1], "hue": 0.3}]},
        {"name": "arm", "type": 3 * (kind == "zip"), "parent": 2, "blend_mode": mode, "opacity": 1.0},
        {"name": "body", "type": 1, "blend_mode": -2, "expanded": False},
    ]
    frames = [{"cels": [{"opacity": 1}, {"opacity": o}, {}], "duration": d} for o, d in ((1, 1), (0, 2.5), (1, 1.0))]
    project = {"pxo_version": version, "size_x": W, "size_y": H, "fps": 10.0, "layers": layers, "frames": frames}
    text = json.dumps(project | {"tags": [{"name": "walk", "color": "ff0000ff", "from": 1, "to": 2}]}).encode()
    cels = {
        f"image_data/frames/{frame}/layer_{layer}": pixels.tobytes()
        for frame, ground in enumerate((A, A, C), 1)
        for layer, pixels in enumerate((ground, arm), 1)
    }
    content = zipped({"data.json": text} | cels) if kind == "zip" else text + b"\n" + b"".join(cels.values())
    if kind == "compressed":
        blocks = [zstandard.compress(content[at : at + 100]) for at in range(0, len(content) + 1, 100)]
        head = struct.pack(f"<{3 + len(blocks)}I", 2, 100, len(content), *map(len, blocks))
        content = b"GCPF" + head + b"".join(blocks) + b"GCPF"
    path.write_bytes(content)
    return path


def data_url(pixels):
    return "data:image/png;base64," + base64.b64encode(png(pixels)).decode()


def piskel(path, layers=None, model=2, size=(W, H), **fields):
    chunks = [{"layout": [[2, 0]], "base64PNG": data_url(np.vstack([C, A]))}]
    layers = layers or [
        {"name": "ground", "frameCount": 3, "chunks": [*chunks, {"layout": [[1]], "base64PNG": data_url(B)}]},
        {"name": "veil", "opacity": 0.2, "frameCount": 3, "base64PNG": data_url(np.hstack([B, 0 * B, 0 * B]))},
    ]
    sprite = {"width": size[0], "height": size[1], "layers": [json.dumps(layer) for layer in layers], **fields}
    path.write_text(json.dumps({"modelVersion": model, "piskel": sprite}))
    return path


def cocos(path, format, binary=False, page=None, metadata=(), **more):
    """One frame of 10x8 with A at (3, 1). It lies at (2, 1) on the page, turned clockwise if the format allows."""
    stored = np.rot90(A, -1) if format >= 2 else A
    path.with_suffix(".png").write_bytes(png(placed(stored, 2, 1, 9, 9) if page is None else page))
    old = {"frame": "{{2,1},{6,5}}", "offset": "{1, 0.5}", "sourceSize": "{10,8}"}
    new = {"textureRect": "{{2,1},{6,5}}", "spriteOffset": "{1,0.5}", "spriteSourceSize": "{10,8}"}
    frame = [
        {"x": 2, "y": 1, "width": 6, "height": 5, "offsetX": 1, "offsetY": 0.5}
        | {"originalWidth": -10, "originalHeight": 8},
        old,
        old | {"rotated": True},
        new | {"spriteSize": "{6,5}", "textureRotated": True, "aliases": ["walk_2.png"], "anchor": "{0.2,0.25}"},
    ][format]
    root = {"frames": {"walk_1.png": frame | more}}
    root |= {"metadata": {"format": format, "textureFileName": f"{path.stem}.png", **dict(metadata)}} if format else {}
    path.write_bytes(plistlib.dumps(root, fmt=plistlib.FMT_BINARY if binary else plistlib.FMT_XML))
    return path
