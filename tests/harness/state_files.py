"""Edits the files of a local store. The offsets are those of src/store/local/page.h."""

import struct
from pathlib import Path

VERSION = 8
POSITION, SEEN_MS = 2048, 2112
BOOT, PROMISED, SYNCED, LOW_WATER = 2176, 2184, 2192, 2200


def read_word(file: Path, offset: int) -> int:
    return int(struct.unpack_from("=Q", file.read_bytes(), offset)[0])


def overwrite(file: Path, offset: int, data: bytes) -> None:
    with open(file, "r+b") as stream:
        stream.seek(offset)
        stream.write(data)


def write_word(file: Path, offset: int, value: int) -> None:
    overwrite(file, offset, struct.pack("=Q", value))


def write_version(file: Path, version: int) -> None:
    overwrite(file, VERSION, struct.pack("=I", version))


def counter_file(directory: Path) -> Path:
    """The one file in it that has a cursor."""
    file, = (file for file in directory.iterdir() if file.suffix in (".node", ".stamp", ".name"))
    return file


def lose_power(directory: Path) -> None:
    """What is left after a reboot, if the disk got nothing beyond what a sync had confirmed."""
    file = counter_file(directory)
    write_word(file, PROMISED, read_word(file, SYNCED))
    for offset in POSITION, SEEN_MS, LOW_WATER:
        write_word(file, offset, 0)
    write_word(file, BOOT, read_word(file, BOOT) + 2)
