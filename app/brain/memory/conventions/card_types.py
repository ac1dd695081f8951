"""The types of card that a vault has in effect: those of its schema, or those that were learnt."""

from functools import cached_property

from brain.memory.conventions.kinds import NOTE_FOLDERS, CardKind, bare, kind_of
from brain.memory.conventions.learning import TOP, Learner
from brain.memory.conventions.survey import Survey
from brain.memory.index.columns import listed
from brain.memory.index.database import Index
from brain.vault.authorship.lineage import Lineage
from brain.vault.journal import Action, Journal, Role
from brain.vault.obsidian.bases import Mark, Place
from brain.vault.schema import CardType, Schema, built_in

NOTE = "note"
# With fewer notes of its own than this, and nothing learnt, a vault is as good as new.
MIN_NOTES = 10
_MEETING = "A meeting or a call"


class Conventions:
    """Works out a vault's types of card and their notes, as far as it is indexed."""

    def __init__(self, index: Index) -> None:
        self._index, self._vault, self.survey = index, index.vault, Survey(index)
        self._schema = Schema.readable(index.vault)

    @cached_property
    def own(self) -> dict[str, CardType]:
        """Return the types that the vault keeps in its own way, as the owner has corrected them."""
        found: dict[str, CardType] = {}
        for name, changes in [*self._learnt.items(), *self._schema.ways.items()]:
            if changes is not None:
                update = changes.model_dump(exclude_unset=True)
                if "properties" in update:  # Our rules are for cards that are marked our way.
                    update = {"required": [], "status": []} | update
                found[name] = (found.get(name) or self._default_type(name)).model_copy(
                    update=update
                )
        return found

    @cached_property
    def types(self) -> dict[str, CardType]:
        others = {
            name: self._default_type(name) for name in self._schema.types if name not in self.own
        }
        return self.own | others

    @property
    def are_ours(self) -> bool:
        """Whether all is as the schema says, so that there is nothing to tell."""
        return self.types == self._schema.types

    def cards(self, kind: CardKind) -> set[str]:
        """Return the notes of a kind, in whichever way each is marked."""
        survey = self.survey
        found = set[str]().union(*survey.marks_of(kind).values())
        if marks := self._learner.base_marks(kind):
            found |= survey.cards_having(marks, kind)
        for card in filter(None, (self._schema.ways.get(kind), self._schema.types.get(kind))):
            if marks := _marks(card):
                found |= survey.having(marks)
        for alias, name in self._schema.type_aliases.items():
            if name == kind:
                found |= survey.having([Mark(Place.PROPERTY, alias, "type")])
        # A folder may hold other things too, so it counts only where nothing else marks a card.
        correction = self._schema.ways.get(kind, CardType())
        folder = correction.folder.strip(TOP)
        if folder and not any(map(_marks, filter(None, (correction, self._learnt.get(kind))))):
            found |= set(survey.folders.get(folder, ())) - survey.typed_otherwise(kind)
        return found

    @cached_property
    def other_marks(self) -> list[Mark]:
        """Return what the Bases of other things, such as books, select by."""
        bases = (marks for path, marks in self.survey.bases.items() if path not in self._outside)
        return list(dict.fromkeys(marks[0] for marks in bases if not kind_of(marks[0].value)))

    def _default_type(self, name: str) -> CardType:
        """Return one of our types. In somebody's own vault it gets no new folder."""
        if not (card := self._schema.types.get(name)):
            about = _MEETING if name == CardKind.MEETING else ""
            return CardType(description=about, folder=self._note_folder)
        is_there = card.folder and (self._vault.root / card.folder).is_dir()
        if self._schema.has_rules or self._schema.is_owners or is_there or not self._is_settled:
            return card
        properties = {} if name == NOTE else {"type": name}
        return card.model_copy(update={"folder": self._note_folder, "properties": properties})

    @cached_property
    def _is_settled(self) -> bool:
        ours = {card.folder for card in built_in().types.values()}
        folders = self.survey.folders.items()
        return sum(len(paths) for folder, paths in folders if folder not in ours) >= MIN_NOTES

    @cached_property
    def _note_folder(self) -> str:
        """Return where a note of no kind goes. An inbox is for notes that are yet to be filed."""
        folders, chosen = self.survey.folders, self._vault.settings.note_folder
        if chosen and "inbox" not in bare(chosen):
            return chosen
        if 2 * len(folders.get("", ())) > len(self.survey.notes):
            return TOP
        tops = {bare(top): top for top in sorted(folder.partition("/")[0] for folder in folders)}
        return next((tops[name] for name in NOTE_FOLDERS if name in tops), TOP)

    @cached_property
    def _learnt(self) -> dict[str, CardType | None]:
        kinds = () if self._schema.is_owners else CardKind
        return {
            str(kind): self._learner.learn(kind, self._schema.types.get(kind)) for kind in kinds
        }

    @cached_property
    def _learner(self) -> Learner:
        return Learner(self.survey, self._vault, self._index.clock.local(), self._outside)

    @cached_property
    def _outside(self) -> set[str]:
        """Return the notes that outside text made, and the templates and Bases that it changed."""
        journal = Journal(self._index.store)
        routes = Lineage(self._index.store).routes()
        return {
            place
            for path in journal.outside_paths()
            for place in routes.onward([path])
            if place not in self.survey.notes
            or any(
                author.role is Role.OUTSIDE and change.action is Action.CREATE
                for author, change in journal.history(path)
            )
        }


def _marks(card: CardType) -> list[Mark]:
    return [
        Mark(Place.TAG, value) if key == "tags" else Mark(Place.PROPERTY, value, key)
        for key, values in card.properties.items()
        for value in listed(values)
    ]
