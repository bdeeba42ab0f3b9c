"""Fetches the fonts, text and pictures that the models learn from. Nothing is installed on the system."""

import subprocess
import tarfile
import tempfile
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / ".cache" / "training"
SOURCES = WORK / "sources"

# docs/ocr.md gives each one's licence.
DEBIAN = """
    chromium-l10n wamerican python3-skimage tango-icon-theme xfonts-base xfonts-75dpi
    fonts-anonymous-pro fonts-cantarell fonts-comic-neue fonts-courier-prime fonts-croscore fonts-crosextra-caladea
    fonts-crosextra-carlito fonts-dejavu-core fonts-firacode fonts-font-awesome fonts-hack fonts-inconsolata
    fonts-inter fonts-jetbrains-mono fonts-lato fonts-league-spartan fonts-manrope fonts-nanum fonts-noto-cjk
    fonts-noto-color-emoji fonts-noto-core fonts-noto-mono fonts-open-sans fonts-oxygen fonts-paratype fonts-play
    fonts-roboto-slab fonts-roboto-unhinted fonts-terminus-otb fonts-wqy-microhei
"""
NPM = "source-sans@3.52.0 source-code-pro@2.42.0 @fontsource/cascadia-code@5.3.0 @fluentui/react-icons@2.0.347"
GOOGLE_FONTS = """
    almarai@0.4.1 assistant@0.4.1 cairo@0.4.2 heebo@0.4.2 hind@0.4.1 ibm-plex-sans-arabic@0.4.2
    kanit@0.4.1 poppins@0.4.1 prompt@0.4.1 rubik@0.4.2 sarabun@0.4.1 tajawal@0.4.1
"""


def fetch() -> None:
    if SOURCES.exists():
        return
    WORK.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as temporary:
        downloads = Path(temporary)
        unpacked = downloads / "unpacked"
        subprocess.run(["apt-get", "download", *DEBIAN.split()], cwd=downloads, check=True)
        google_fonts = [f"@expo-google-fonts/{name}" for name in GOOGLE_FONTS.split()]
        subprocess.run(["npm", "pack", "--silent", *NPM.split(), *google_fonts], cwd=downloads, check=True)
        for package in downloads.glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", package, unpacked], check=True)
        for package in downloads.glob("*.tgz"):
            with tarfile.open(package) as archive:
                fonts = [member for member in archive if member.name.endswith((".ttf", ".woff"))]
                archive.extractall(unpacked / package.stem, fonts, filter="data")
        unpacked.rename(SOURCES)


@cache
def _files() -> dict[str, Path]:
    return {path.name.replace(" ", "_"): path for path in sorted(SOURCES.rglob("*")) if path.is_file()}


def find(name: str) -> Path:
    return _files()[name]
