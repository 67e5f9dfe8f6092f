"""A project's SQLite file: its tables, its version, and transactions that reach the disk."""

import os
import shutil
import uuid
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from rhetra._helpers.files import open_whole
from rhetra.errors import Error, FormatError, InputError, RhetraWarning

# Some Pythons are built without sqlite3, and the other commands must still run there.
if TYPE_CHECKING:
    from sqlite3 import Connection

VERSION = 2
_APPLICATION = int.from_bytes(b"RHTA", "big")
_SECONDS_TO_WAIT = 20  # for another writer; the page gives a request 30
_TABLES = f"""
PRAGMA application_id = {_APPLICATION};
CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    size INTEGER NOT NULL,  -- in sentences
    opening TEXT NOT NULL,
    proposer TEXT NOT NULL,
    json TEXT NOT NULL  -- Rhetra's JSON, whose links are the proposals
);
CREATE TABLE annotators (
    name TEXT PRIMARY KEY,
    key TEXT NOT NULL  -- the secret part of their page's address
);
CREATE TABLE sentences (
    annotator TEXT NOT NULL REFERENCES annotators,
    document INTEGER NOT NULL REFERENCES documents,
    sentence INTEGER NOT NULL,
    target INTEGER,  -- -1 is no link, and NULL is not decided yet
    topics TEXT NOT NULL,  -- JSON
    PRIMARY KEY (annotator, document, sentence)
);
CREATE TABLE edits (
    number INTEGER PRIMARY KEY,
    annotator TEXT NOT NULL REFERENCES annotators,
    document INTEGER NOT NULL REFERENCES documents,
    id TEXT NOT NULL,
    time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    json TEXT NOT NULL,
    UNIQUE (annotator, document, id)
);
"""
# Version 2 adds these tables, and changes none.
_NEW_TABLES = (
    "settings (name TEXT PRIMARY KEY, json TEXT NOT NULL)",
    "adjudicators (name TEXT PRIMARY KEY REFERENCES annotators)",
    """mends (
        number INTEGER PRIMARY KEY,
        annotator TEXT NOT NULL REFERENCES annotators,
        document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
        id TEXT NOT NULL,  -- of its edit
        size INTEGER NOT NULL,  -- in sentences
        starts TEXT NOT NULL,  -- JSON
        before TEXT NOT NULL,  -- JSON: the links and topics, for undo
        after TEXT NOT NULL,
        UNIQUE (annotator, document, id)
    )""",
    """tree_steps (
        annotator TEXT NOT NULL REFERENCES annotators,
        document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
        step INTEGER NOT NULL,
        id TEXT,  -- of its edit; NULL for a step that no person made on this layer
        time TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        edit TEXT,  -- JSON
        conflicts INTEGER NOT NULL,
        undo INTEGER,
        redo INTEGER,
        size INTEGER NOT NULL,  -- in boundaries between EDUs
        done INTEGER NOT NULL,
        draft BLOB NOT NULL,  -- JSON, compressed with zlib
        PRIMARY KEY (annotator, document, step),
        UNIQUE (annotator, document, id)
    )""",
    """agreed (
        adjudicator TEXT NOT NULL REFERENCES annotators,
        document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
        layer TEXT NOT NULL,
        json TEXT NOT NULL,  -- what the annotators had in common, when it was last looked at
        PRIMARY KEY (adjudicator, document, layer)
    )""",
)


class StorageError(Error):
    """The project's file cannot be read or written now. Nothing in it was changed."""


def is_database(path: Path) -> bool:
    """Whether the file is SQLite's, be it a project or not."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(16) == b"SQLite format 3\0"


def is_copy_of(file: Path, project: Path) -> bool:
    """Whether the file is what a migration of the project left."""
    return file.name.startswith(f"{project.name}.v1") and is_database(file)


def create(path: Path) -> None:
    """Make an empty project, whole or not at all, unless another process is first."""
    import sqlite3

    partial = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(partial)) as connection:
            connection.executescript(f"BEGIN; {_TABLES}")
            _add_new_tables(connection)
            connection.commit()
        try:
            os.link(partial, path)  # unlike renaming, this never replaces a file
        except OSError:
            if not path.exists():  # the file system has no hard links
                partial.rename(path)
    except (OSError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", error)
        raise InputError(f"{path}: cannot be written ({reason}); choose another place.") from None
    finally:
        if partial.exists():
            partial.unlink()


def check(path: Path) -> None:
    """Raises unless the file is a project that this release can read. An old one is migrated."""
    if not path.exists():
        raise InputError(
            f"{path}: no such project. To start one, name its texts: rhetra annotate {path} TEXTS"
        )
    application = version = None
    if is_database(path):
        with transaction(path) as connection:
            (application,) = connection.execute("PRAGMA application_id").fetchone()
            (version,) = connection.execute("PRAGMA user_version").fetchone()
    if application != _APPLICATION:
        raise FormatError(
            f"{path} is not an annotation project. To annotate texts, name a new file for the "
            f"project first: rhetra annotate project.db {path}"
        )
    if version == 1:
        _migrate(path)
    elif version != VERSION:
        raise FormatError(
            f"{path} is a project of version {version}, but this Rhetra reads version {VERSION}; "
            "upgrade Rhetra."
        )


def _migrate(path: Path) -> None:
    """A file that cannot be written, such as a collected copy, stays as it is and is still read."""
    try:
        # Closing any handle on a file drops SQLite's locks, so this one outlives the transaction.
        with path.open("rb") as old, transaction(path, writes=True) as connection:
            if _version(connection) == VERSION:
                return  # another process was first
            _add_new_tables(connection)
            copy = _keep_copy(path, old.read())  # the file changes only at the commit
    except (StorageError, OSError, InputError):
        return
    warnings.warn(
        f"{path} is now a project of version {VERSION}, which earlier releases cannot open. "
        f"The file as it was is {copy}.",
        RhetraWarning,
        stacklevel=4,
    )


def _keep_copy(path: Path, data: bytes) -> Path:
    names = (f"{path.name}.v1{f'-{number}' if number > 1 else ''}" for number in count(1))
    copy = next(c for c in map(path.with_name, names) if not c.exists() or c.read_bytes() == data)
    with open_whole(copy) as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    shutil.copymode(path, copy)  # it holds the annotators' keys
    return copy


def _add_new_tables(connection: "Connection") -> None:
    for table in _NEW_TABLES:
        connection.execute(f"CREATE TABLE {table}")
    connection.execute(f"PRAGMA user_version = {VERSION}")


def _version(connection: "Connection") -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


@contextmanager
def transaction(path: Path, *, writes: bool = False) -> Iterator["Connection"]:
    """What the block wrote is on disk when it ends; after an error, none of it is.

    A connection for each lets threads and processes share the file. The journal is SQLite's
    default and not WAL, so that a project at rest is one file, which can be copied.
    """
    import sqlite3

    address = f"{path.absolute().as_uri()}?mode=rw"  # never make a new file for one that was moved
    try:
        with closing(
            sqlite3.connect(address, timeout=_SECONDS_TO_WAIT, isolation_level=None, uri=True)
        ) as connection:
            connection.executescript(
                "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;"
            )
            connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            if not writes and _version(connection) == 1:
                for table in _NEW_TABLES:
                    connection.execute(f"CREATE TEMP TABLE {table}")
            yield connection
            connection.execute("COMMIT")
    except sqlite3.OperationalError as error:
        raise StorageError(
            f"{path}: {error}. See that the file is there, that it and its folder can be written, "
            "that the disk has room, and that no other program holds it."
        ) from None
    except sqlite3.DatabaseError as error:
        raise StorageError(f"{path} is damaged ({error}); restore it from a copy.") from None
