"""The class: who is in it, and which of them an LMS means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from rnn_grader.course.filenames import safe_name

# The ids that people know themselves by, best first. Any other kind is an LMS's inner number.
OWN_KINDS = ("number", "login", "email")


@dataclass
class Person:
    """Someone on a roster, or as much of them as a download tells.

    `keys` maps a kind of id to its value. `id` is their folder's name, once they have one.
    """

    keys: dict[str, str] = field(default_factory=dict)
    name: str = ""
    first: str = ""
    last: str = ""
    id: str = ""

    @classmethod
    def called_any(cls, ids: list[str], name: str = "") -> "Person":
        """Return someone who has one of these ids, of no known kind."""
        return cls({f"any {n}": key for n, key in enumerate(ids)}, name)

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


def squash(text: str) -> str:
    """Return the letters and digits of `text`, in lower case and one Unicode form."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(letter for letter in folded if unicodedata.category(letter)[0] in "LMN")


def _exact(key: str) -> str:
    return unicodedata.normalize("NFC", key).casefold()


def _loose(key: str) -> str:
    """Spreadsheets drop leading zeros, and a user name is often the start of an email."""
    return _exact(key).partition("@")[0].lstrip("0")


def _unaccented(name: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name))


def _orders(name: str) -> set[str]:
    """Return a name squashed, starting from each of its words: LMSs differ on which is first."""
    words = [squash(word) for word in re.split(r"[\s,]+", name)[:20]]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))} - {""}


class Directory:
    """People, indexed by every id and name that an LMS may use for them."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.people = {person.id: person for person in people}
        self._index: dict[tuple[str, str], set[str]] = defaultdict(set)
        for person in self.people.values():
            for kind, key in person.keys.items():
                self._index[f"key {kind}", _exact(key)].add(person.id)
                if kind in OWN_KINDS:
                    self._index["own", _exact(key)].add(person.id)
                    self._index["loose", _loose(key)].add(person.id)
            self._index["own", _exact(person.id)].add(person.id)
            for order in _orders(person.name):
                self._index["name", order].add(person.id)
                self._index["unaccented", _unaccented(order)].add(person.id)

    def called(self, key: str) -> list[Person]:
        """Return everyone whose id, number, user name or email is `key`."""
        return self._get(self._ids("own", _exact(key)) or self._ids("loose", _loose(key)))

    def named(self, name: str) -> list[Person]:
        """Return everyone with this name, in any order of its words."""
        name = squash(name)
        return self._get(self._ids("name", name) or self._ids("unaccented", _unaccented(name)))

    def matching(self, who: Person) -> list[Person]:
        """Return the people who share an id with `who`; the surest kind of match decides."""
        same = {
            found
            for kind, key in who.keys.items()
            for found in self._ids(f"key {kind}", _exact(key))
        }
        if same:
            return self._get(same)
        # An LMS's inner number may equal someone's student number by chance.
        keys = [key for kind, key in who.keys.items() if kind.startswith((*OWN_KINDS, "any"))]
        ids = {person.id for key in keys for person in self.called(key)}
        return [person for person in self._get(ids) if could_be(person, who)]

    def _ids(self, index: str, key: str) -> set[str]:
        return self._index.get((index, key), set()) if key else set()

    def _get(self, ids: set[str]) -> list[Person]:
        return [self.people[found] for found in sorted(ids)]


def could_be(person: Person, who: Person) -> bool:
    """Return whether no id of the same kind tells the two apart."""
    # Someone known only by a folder's name has an id of no particular kind.
    shared = (person.keys.keys() & who.keys.keys()) if person.name else set()
    return all(
        _exact(person.keys[kind]).lstrip("0") == _exact(who.keys[kind]).lstrip("0")
        for kind in shared
    )


def merge(known: Iterable[Person], rows: list[Person]) -> list[Person]:
    """Give each row of a roster its `id`, and return the known people updated by the rows.

    A row keeps the id of the one known person that it matches, unless another row matches them
    better. Any other row is a new person, named after the best id that it has.
    """
    directory = Directory(known)
    people = dict(directory.people)
    claims: dict[str, list[Person]] = defaultdict(list)
    for row in rows:
        if len(found := directory.matching(row)) == 1:
            claims[found[0].id].append(row)
    for known_id, rivals in claims.items():
        old = people[known_id]
        exact = [row for row in rivals if set(row.keys.values()) & set(old.keys.values())]
        if len(best := exact or rivals) == 1:
            new = best[0]
            new.id = known_id
            named = new if new.name else old
            people[known_id] = Person(
                old.keys | new.keys, named.name, named.first, named.last, known_id
            )
    taken = {_exact(known_id) for known_id in people}
    for row in rows:
        if not row.id:
            row.id = _new_id(row, taken)
            people[row.id] = row
    return list(people.values())


def _new_id(person: Person, taken: set[str]) -> str:
    key = next(person.keys[kind] for kind in (*OWN_KINDS, *person.keys) if kind in person.keys)
    # Stock nbgrader puts ids into patterns, and formgrader into pages, unescaped.
    base = safe_name(re.sub(r"[^\w.@-]|^[.@-]", "_", key))
    new, copy = base, 1
    while _exact(new) in taken:
        copy += 1
        new = f"{base}-{copy}"
    taken.add(_exact(new))
    return new
