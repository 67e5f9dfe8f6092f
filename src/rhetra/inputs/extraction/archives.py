"""The zip archives that Word files and EPUB books are, opened within limits."""

import io
import zipfile
import zlib

from lxml import etree

from rhetra.inputs.extraction.source import MAX_BYTES, SourceFile

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class Archive:
    """An archive in memory. Every fault in it is raised as one `InputError`."""

    def __init__(self, source: SourceFile, description: str) -> None:
        self._source = source
        self._damaged = source.damaged(description)
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(source.data))
        except _ZIP_ERRORS:
            raise self._damaged from None
        members = self._zip.infolist()
        self.names = {member.filename for member in members}
        if (size := sum(member.file_size for member in members)) > MAX_BYTES:
            raise source.error(
                f"it unpacks to {size / 10**6:,.0f} MB, past the limit of {MAX_BYTES // 10**6} MB; "
                "split it, or save it without its pictures."
            )
        if any(member.flag_bits & 1 for member in members):
            raise source.error("it is locked with a password; save a copy without one.")
        # Both formats allow only these two methods, and zipfile bounds no other's output.
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise self._damaged

    def read(self, name: str) -> bytes:
        try:
            with self._zip.open(name) as member:
                return member.read(self._zip.getinfo(name).file_size + 1)
        except (KeyError, *_ZIP_ERRORS):
            raise self._damaged from None

    def read_xml(self, name: str) -> etree._Element:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
        try:
            root = etree.fromstring(self.read(name).lstrip(), parser)
        except etree.XMLSyntaxError:
            raise self._damaged from None
        declarations = root.getroottree().docinfo.internalDTD
        if declarations is not None and declarations.entities():  # type: ignore[union-attr]
            raise self._source.error("it declares XML entities, which are not read; save it again.")
        return root
