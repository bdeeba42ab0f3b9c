"""The training fonts, and their glyphs as the common rasterisers draw them."""

import ctypes
from dataclasses import dataclass
from functools import cache, lru_cache
from random import choice, choices, random
from typing import Literal, NamedTuple

import freetype
import numpy as np
from numpy.typing import NDArray
from sources import find

Pixels = NDArray[np.float32]
Hinting = Literal["native", "light", "none", "bilevel"]

# Glyphs are drawn three times too wide, one column for each of a pixel's red, green and blue parts.
SUBPIXELS = 3

# Go, Clear Sans and Charis SIL must stay out: the benchmark uses them as fonts that the model never saw.
_SANS = """
    OpenSans-Regular.ttf SourceSans3-Regular.ttf NotoSans-Regular.ttf Arimo-Regular.ttf Inter-Regular.otf
    Roboto-Regular.ttf DejaVuSans.ttf Carlito-Regular.ttf Cantarell-Regular.otf Lato-Regular.ttf PTS55F.ttf
    OpenSans-Regular.ttf SourceSans3-Regular.ttf Arimo-Regular.ttf NanumGothic.ttf
"""
_VARIED = """
    OpenSans-Semibold.ttf OpenSans-Bold.ttf OpenSans-Light.ttf OpenSans-Italic.ttf SourceSans3-Semibold.ttf
    SourceSans3-It.ttf NotoSans-Bold.ttf Arimo-Bold.ttf Arimo-Italic.ttf Inter-Medium.otf Inter-SemiBold.otf
    Inter-Light.otf Roboto-Medium.ttf RobotoCondensed-Regular.ttf DejaVuSans-Bold.ttf Carlito-Bold.ttf
    Cantarell-Bold.otf Lato-Bold.ttf PTC55F.ttf Manrope-Medium.ttf Oxygen-Sans.ttf Play-Regular.ttf
    LeagueSpartan-Regular.otf ComicNeue-Bold.otf wqy-microhei.ttc NanumSquareR.ttf NanumBarunGothic.ttf
"""
_SERIF = """
    Tinos-Regular.ttf Tinos-Regular.ttf Tinos-Bold.ttf Tinos-Italic.ttf NotoSerif-Regular.ttf DejaVuSerif.ttf
    PTF55F.ttf PTZ55F.ttf Caladea-Regular.ttf RobotoSlab-Regular.otf NotoSerif-Bold.ttf
"""
_MONO = """
    DejaVuSansMono.ttf DejaVuSansMono.ttf DejaVuSansMono-Bold.ttf Cousine-Regular.ttf Hack-Regular.ttf PTM55F.ttf
    FiraCode-Regular.ttf JetBrainsMono-Regular.ttf Inconsolata.otf NotoMono-Regular.ttf SourceCodePro-Regular.ttf
    cascadia-code-latin-400-normal.woff Courier_Prime.otf Anonymous_Pro.ttf NanumGothicCoding.ttf
"""
_BITMAP = """
    6x13.pcf.gz 6x13.pcf.gz 6x13.pcf.gz 6x13B.pcf.gz 7x14.pcf.gz 8x13.pcf.gz 9x15.pcf.gz 9x18B.pcf.gz 10x20.pcf.gz
    helvR12.pcf.gz helvR10.pcf.gz helvB12.pcf.gz helvR14.pcf.gz terminus-normal.otb terminus-bold.otb
"""
_CJK = """
    NotoSansCJK-Regular.ttc NotoSansCJK-Regular.ttc NotoSansCJK-Regular.ttc NotoSansCJK-Bold.ttc
    NotoSerifCJK-Regular.ttc wqy-microhei.ttc wqy-microhei.ttc NanumGothic.ttf
"""
_FALLBACKS = """
    DejaVuSans.ttf DejaVuSans-Bold.ttf NotoSans-Regular.ttf NotoSerif-Regular.ttf Arimo-Regular.ttf Roboto-Regular.ttf
    NotoSansThai-Regular.ttf NotoSansThai-Bold.ttf NotoSerifThai-Regular.ttf NotoLoopedThai-Regular.ttf
    Sarabun_400Regular.ttf Kanit_400Regular.ttf Prompt_400Regular.ttf NotoSansHebrew-Regular.ttf
    NotoSerifHebrew-Regular.ttf Assistant_400Regular.ttf Heebo_400Regular.ttf Rubik_400Regular.ttf
    NotoSansDevanagari-Regular.ttf Hind_400Regular.ttf Poppins_400Regular.ttf NotoSansGeorgian-Regular.ttf
"""
_GROUPS = {_SANS: 46, _VARIED: 21, _SERIF: 10, _MONO: 15, _BITMAP: 10, _CJK: 7}
_HINTINGS: dict[Hinting, int] = {"native": 40, "light": 27, "none": 28, "bilevel": 5}
_FLAGS: dict[Hinting, int] = {
    "native": freetype.FT_LOAD_NO_BITMAP,
    "light": freetype.FT_LOAD_NO_BITMAP | freetype.FT_LOAD_TARGET_LIGHT,
    "none": freetype.FT_LOAD_NO_BITMAP | freetype.FT_LOAD_NO_HINTING,
    "bilevel": freetype.FT_LOAD_TARGET_MONO,
}


class Font(NamedTuple):
    file: str
    size: int
    hinting: Hinting

    @property
    def is_cjk(self) -> bool:
        return self.file in _CJK

    @property
    def cap_height(self) -> int:
        return glyph(self, "H").cap_height


@dataclass(frozen=True, slots=True)
class Glyph:
    """Horizontal measures are in subpixels."""

    coverage: NDArray[np.uint8]
    left: int
    top: int
    advance: float

    @property
    def cap_height(self) -> int:
        """Bitmap fonts pad their glyphs, and unhinted ones start with a faint row."""
        strength = self.coverage.max(axis=1)
        return self.top - int(np.argmax(strength > strength.max() / 2))


@cache
def face_of(file: str) -> freetype.Face:
    return freetype.Face(str(find(file)))


@cache
def has_glyph(file: str, character: str) -> bool:
    return bool(face_of(file).get_char_index(character))


def random_font(size: int) -> Font:
    (group,) = choices(list(_GROUPS), list(_GROUPS.values()))
    file = choice(group.split())
    if group is _BITMAP:
        return Font(file, choice(face_of(file).available_sizes).y_ppem // 64, "bilevel")
    (hinting,) = choices(list(_HINTINGS), list(_HINTINGS.values()))
    if size > 20 or (hinting == "bilevel" and size < 12):
        hinting = "none"
    return Font(file, size, hinting)


def font_for_sign(font: Font, sign: str) -> Font:
    """Programs take a sign that their font lacks from another font, often one for the script of its country."""
    if has_glyph(font.file, sign) and (font.hinting == "bilevel" or random() < 0.75):
        return font
    file = choice([file for file in _FALLBACKS.split() if has_glyph(file, sign)])
    return Font(file, font.size, "native" if font.hinting == "bilevel" else font.hinting)


@lru_cache(maxsize=300_000)
def glyph(font: Font, character: str | int) -> Glyph:
    """A number is a glyph's index in the font."""
    face = face_of(font.file)
    bilevel = font.hinting == "bilevel"
    face.set_pixel_sizes(0, font.size)
    stretch = 1 if bilevel else SUBPIXELS
    face.set_transform(freetype.Matrix(stretch << 16, 0, 0, 1 << 16), freetype.Vector(0, 0))
    load = face.load_char if isinstance(character, str) else face.load_glyph
    load(character, freetype.FT_LOAD_RENDER | _FLAGS[font.hinting])
    slot = face.glyph
    bitmap = slot.bitmap
    # The public `buffer` builds a Python list, which is many times slower.
    data = ctypes.string_at(bitmap._FT_Bitmap.buffer, bitmap.rows * bitmap.pitch)
    coverage = np.frombuffer(data, np.uint8).reshape(bitmap.rows, bitmap.pitch)
    if bilevel:
        coverage = np.unpackbits(coverage, axis=1)[:, : bitmap.width].repeat(SUBPIXELS, axis=1) * np.uint8(255)
    widen = SUBPIXELS // stretch
    return Glyph(coverage, slot.bitmap_left * widen, slot.bitmap_top, slot.advance.x / 64 * widen)
