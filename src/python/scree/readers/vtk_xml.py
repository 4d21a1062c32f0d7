"""Parses the XML formats of VTK as Scree writes them, so that nobody need install VTK for that."""
import base64
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

import numpy as np

from scree.readers.errors import CutShort, ReadError
from scree.readers.frame import Array, Frame
from scree.readers.vtk_cells import (Arrays, NeedsLibrary, corner_count, frame_of_box, frame_of_cells,
                                     frame_of_grid, joined, parse_numbers, shaped)

TYPES = {"Float32": "<f4", "Float64": "<f8", "Int32": "<i4", "Int64": "<i8", "UInt8": "u1", "String": "i1"}
DECOMPRESSORS: dict[str, Callable[[bytes], bytes]] = {"vtkZLibDataCompressor": zlib.decompress,
                                                      "vtkLZMADataCompressor": lzma.decompress}
EARLY_ENDS = {expat.errors.codes[text] for text in (expat.errors.XML_ERROR_NO_ELEMENTS,
                                                    expat.errors.XML_ERROR_UNCLOSED_TOKEN)}
CELL_KINDS = {"NumberOfVerts": "Verts", "NumberOfLines": "Lines", "NumberOfPolys": "Polys",
              "NumberOfStrips": "Strips", "NumberOfCells": "Cells"}


def parse_xml(path: Path) -> Element:
    data = path.read_bytes()
    if b"<AppendedData" in data:  # It need not be valid XML.
        raise NeedsLibrary("appended data")
    try:
        return ElementTree.fromstring(data)
    except ElementTree.ParseError as error:
        if error.code in EARLY_ENDS:
            raise CutShort(path) from error
        cause = expat.ErrorString(error.code)
        raise ReadError(path, f"this is not valid XML: {cause}", error.position[0]) from error


def decompressed(text: str, decompress: Callable[[bytes], bytes]) -> bytes:
    """The header is encoded by itself: the number of blocks, two sizes, and the size of each block."""
    count = int.from_bytes(base64.b64decode(text[:8])[:4], "little")
    header_length = (4 * (3 + count) + 2) // 3 * 4
    ends = np.frombuffer(base64.b64decode(text[:header_length]), "<u4")[3:].cumsum().tolist()
    data = base64.b64decode(text[header_length:])
    try:
        return b"".join(decompress(data[start:end]) for start, end in zip([0, *ends], ends))
    except (zlib.error, lzma.LZMAError) as error:
        raise ValueError(f"an array cannot be decompressed: {error}") from error


def decode(element: Element, compressor: str | None) -> Array:
    kind, text = element.attrib["type"], (element.text or "").strip()
    if kind not in TYPES:
        raise NeedsLibrary(f"an array of the type {kind}")
    if element.attrib["format"] == "ascii":
        values = parse_numbers(text, TYPES[kind])
    elif compressor:
        values = np.frombuffer(decompressed(text, DECOMPRESSORS[compressor]), TYPES[kind])
    else:
        values = np.frombuffer(memoryview(base64.b64decode(text))[4:], TYPES[kind])
    if kind == "String":
        return np.array(values.tobytes().decode(errors="replace").split("\0")[:-1], dtype=str)
    return shaped(values, int(element.get("NumberOfComponents", 1)))


def arrays_in(piece: Element, group: str, compressor: str | None) -> Arrays:
    return {element.attrib["Name"]: decode(element, compressor) for element in piece.iterfind(f"{group}/*")}


def read_cells(piece: Element, compressor: str | None) -> Frame:
    points = np.concatenate([np.empty((0, 3)),
                             *(decode(element, compressor) for element in piece.iterfind("Points/*"))])
    counts = {group: count for key, group in CELL_KINDS.items() if (count := int(piece.get(key, 0)))}
    if len(counts) > 1:
        raise NeedsLibrary("cells of several kinds")
    connectivity = np.concatenate([np.empty(0, int), *(
        decode(element, compressor)
        for group in counts for element in piece.iterfind(f"{group}/*[@Name='connectivity']"))])
    point_data, cell_data = (arrays_in(piece, group, compressor) for group in ("PointData", "CellData"))
    count = corner_count(len(points), sum(counts.values()), connectivity, bool(cell_data))
    return frame_of_cells(points, count, point_data, cell_data)


def read_image(image: Element, compressor: str | None) -> Frame:
    origin, spacing, extent = (np.array(image.attrib[key].split(), dtype=float)
                               for key in ("Origin", "Spacing", "WholeExtent"))
    shape = tuple(int(count) for count in extent[1::2] - extent[::2])
    return frame_of_grid(origin + extent[::2] * spacing, spacing, shape,
                         arrays_in(image, "Piece/CellData", compressor))


def read_xml(root: Element) -> Frame:
    compressor = root.get("compressor")
    if compressor and compressor not in DECOMPRESSORS:
        raise NeedsLibrary(f"{compressor.removeprefix('vtk').removesuffix('DataCompressor')} compression")
    if root.get("header_type", "UInt32") != "UInt32" or root.get("byte_order") == "BigEndian":
        raise NeedsLibrary("the encoding of another program")
    data = root[0]
    if data.tag == "ImageData":
        return read_image(data, compressor)
    if data.tag == "RectilinearGrid":
        return frame_of_box([decode(along, compressor) for along in data.iterfind("Piece/Coordinates/*")])
    if data.tag not in ("PolyData", "UnstructuredGrid"):
        raise NeedsLibrary(data.tag)
    return joined([read_cells(piece, compressor) for piece in data.iterfind("Piece")])
