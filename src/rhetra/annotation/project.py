"""A project: the documents with their proposals, and who annotates them."""

import secrets
import unicodedata
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rhetra.annotation import conflict_table, database
from rhetra.annotation.settings import Settings, read_settings, write_settings
from rhetra.document import Document
from rhetra.errors import InputError
from rhetra.formats.json_format import read_json, write_jsonl
from rhetra.formats.losses import encodable
from rhetra.formats.source import Source

if TYPE_CHECKING:
    from sqlite3 import Connection

PROPOSALS = "machine"
"""The name under which the proposals are exported, so no annotator may have it."""


class Account(NamedTuple):
    """An annotator's name, and the secret part of their page's address."""

    name: str
    key: str


class Project:
    """The documents and accounts in a project's file. `WorkStore` has each person's work."""

    def __init__(self, path: Path, *, create: bool = False) -> None:
        if create and not path.exists():
            database.create(path)
        database.check(path)
        self.path = path

    def add(self, document: Document, proposer: str) -> None:
        """The document has an id and sentences, and as its links the proposals, if any."""
        assert document.id is not None
        assert document.sentences
        opening = encodable(" ".join(document.text[:1000].split())[:120])
        with database.transaction(self.path, writes=True) as connection:
            if not self._has(connection, document.id, document.text):
                connection.execute(
                    "INSERT INTO documents (id, size, opening, proposer, json) "
                    "VALUES (?, ?, ?, ?, ?)",
                    (
                        document.id,
                        len(document.sentences),
                        opening,
                        proposer,
                        write_jsonl(document).rstrip(),
                    ),
                )

    def has(self, id: str, text: str) -> bool:
        """Raises if the name belongs to another text."""
        with database.transaction(self.path) as connection:
            return self._has(connection, id, text)

    def remove(self, id: str) -> None:
        """Only a document that nobody has worked on."""
        with database.transaction(self.path, writes=True) as connection:
            found = connection.execute(
                "SELECT number FROM documents WHERE id = ?", (encodable(id),)
            ).fetchone()
            if found is None:
                raise InputError(f"{self.path} has no document {id!r}; check its name on the page.")
            if worker := connection.execute(
                "SELECT annotator FROM sentences "
                "WHERE document = :it AND (target IS NOT NULL OR topics != '[]') "
                "UNION SELECT annotator FROM tree_steps WHERE document = :it AND id IS NOT NULL "
                "UNION SELECT annotator FROM mends WHERE document = :it",
                {"it": found[0]},
            ).fetchone():
                raise InputError(f"{id!r} stays, because {worker[0]} has worked on it.")
            for name, _ in _accounts(connection):
                if found[0] in conflict_table.read(connection, name):
                    raise InputError(f"{id!r} stays, because {name} has a conflict in it.")
            connection.execute("DELETE FROM edits WHERE document = ?", found)
            connection.execute("DELETE FROM sentences WHERE document = ?", found)
            connection.execute("DELETE FROM documents WHERE number = ?", found)

    def documents(self) -> list[Document]:
        """With the proposals as their links, in the order in which they were added."""
        with database.transaction(self.path) as connection:
            rows = connection.execute("SELECT json FROM documents ORDER BY number").fetchall()
        return [stored_document(self.path, json) for (json,) in rows]

    def proposers(self) -> dict[str, int]:
        """How many documents got their proposals in each way."""
        with database.transaction(self.path) as connection:
            return dict(connection.execute("SELECT proposer, COUNT(*) FROM documents GROUP BY 1"))

    def settings(self) -> Settings:
        with database.transaction(self.path) as connection:
            return read_settings(connection)

    def configure(self, **changes: Any) -> None:
        """Change some of the `Settings`."""
        with database.transaction(self.path, writes=True) as connection:
            write_settings(connection, replace(read_settings(connection), **changes))

    def adjudicators(self) -> list[str]:
        """The names of those whose work is a final version."""
        with database.transaction(self.path) as connection:
            return [name for (name,) in connection.execute("SELECT name FROM adjudicators")]

    def accounts(self) -> list[Account]:
        """In the order in which they were made."""
        with database.transaction(self.path) as connection:
            return _accounts(connection)

    def account(self, name: str) -> Account | None:
        """The account of that name, in any case, if there is one."""
        return _named(self.accounts(), name)

    def enrol(self, name: str, *, adjudicates: bool = False) -> Account:
        """The annotator's account, which is made if it is new. Its role never changes."""
        with database.transaction(self.path, writes=True) as connection:
            account = _named(_accounts(connection), name)
            if account is None:
                account = Account(checked_name(name), secrets.token_urlsafe(18))
                connection.execute("INSERT INTO annotators VALUES (?, ?)", account)
                if adjudicates:
                    connection.execute("INSERT INTO adjudicators VALUES (?)", [account.name])
        if adjudicates and account.name not in self.adjudicators():
            raise InputError(
                f"{account.name} is an annotator, and must not see the others' work. Give the "
                "adjudicator a name of its own with --annotator."
            )
        return account

    def _has(self, connection: "Connection", id: str, text: str) -> bool:
        found = connection.execute("SELECT json FROM documents WHERE id = ?", (id,)).fetchone()
        if found and stored_document(self.path, found[0]).text != text:
            raise InputError(
                f"The project has another text named {id!r}; rename this one, or take that one "
                "out with --remove."
            )
        return found is not None


@lru_cache(maxsize=4)  # each edit needs its document
def stored_document(path: Path, json: str) -> Document:
    """A document from its JSON in the project at `path`."""
    return next(read_json(Source(json, f"{path}, a document")))


def checked_name(name: str) -> str:
    """The name with single spaces. Raises if an annotator cannot have it."""
    name = " ".join(name.split())
    if not name or not name.isprintable() or len(name) > 80:
        raise InputError(f"{name!r:.90} cannot name an annotator; use 1 to 80 visible characters.")
    if name_key(name) == PROPOSALS:
        raise InputError(f"{name!r} stands for the proposals; give the annotator another name.")
    return name


def name_key(name: str) -> str:
    """A name is the same person's whatever its case, and however its accents were typed."""
    return unicodedata.normalize("NFC", " ".join(name.split()).casefold())


def _accounts(connection: "Connection") -> list[Account]:
    rows = connection.execute("SELECT name, key FROM annotators ORDER BY rowid")
    return [Account(*row) for row in rows]


def _named(accounts: list[Account], name: str) -> Account | None:
    return next((found for found in accounts if name_key(found.name) == name_key(name)), None)
