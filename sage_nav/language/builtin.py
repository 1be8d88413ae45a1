"""The built-in parser: reads an instruction clause by clause, with the wordings of data/grammar.yaml."""

from __future__ import annotations

from sage_nav.language.grammar import Cursor, tokenize
from sage_nav.language.itinerary import Itinerary
from sage_nav.language.motions import (
    move,
    read_constraint,
    read_referent,
    read_travel,
    read_turn,
    skip_clause,
)
from sage_nav.language.places import (
    STAND_IN,
    changed,
    is_known,
    name_length,
    read_details,
    read_noun_phrase,
    read_place,
    read_statement,
)
from sage_nav.language.query import Constraint, Description, Query, Step, check_instruction
from sage_nav.language.spelling import corrected
from sage_nav.language.stop import is_stop


class BuiltinParser:
    """Needs no model and no map. Words that give no order move nothing."""

    def parse(self, text: str) -> Query:
        if is_stop(text):
            return Query(status="ok", steps=(Step(action="stop"),))
        check_instruction(text)
        return _Reader([corrected(word) for word in tokenize(text)]).read()


class _Reader:
    """Each `_read_` method reads one kind of clause into the plan, and says whether it found one."""

    def __init__(self, words: list[str]) -> None:
        self.cursor = Cursor(words)
        self.plan = Itinerary()
        self.nouns_are_goals = True  # until a remark: "I bought a lamp, a rug, a bed" sends nobody to the bed

    def read(self) -> Query:
        cursor = self.cursor
        rules = (
            self._read_link, self._read_negation, self._read_limit, self._read_statement, self._read_question,
            self._read_order, self._read_bare_motion, self._read_setting, self._read_bare_place, self._read_remark,
        )  # fmt: skip
        while not cursor.done:
            start = cursor.at
            for rule in rules:
                if rule():
                    break
                cursor.at = start
        return self.plan.query()

    def _read_link(self) -> bool:
        """Fillers, politeness, and the words that join clauses."""
        cursor, plan = self.cursor, self.plan
        kind = max(("filler", "request", "then", "and", "correction", "instead"), key=cursor.length)
        rivals = ("negation", "verb", "it_is", "there_is", "constraint")
        if not cursor.sees(kind) or cursor.length(kind) < max(map(cursor.length, rivals)):
            return cursor.take_word(";")
        if cursor.word() == "no" and cursor.sees("verb", ahead=1) and cursor.word(1).endswith("ing"):
            return False
        cursor.take(kind)
        if kind == "then":
            plan.after_then = True
        elif kind == "correction" and plan.steps and not cursor.sees("harmless"):
            plan.retract()
        elif kind == "instead":
            del plan.steps[:-1]
        return True

    def _read_negation(self) -> bool:
        """ "Don't go to X" withdraws a goal; any other "don't" limits the whole errand."""
        cursor, plan, start = self.cursor, self.plan, self.cursor.at
        if not cursor.take("negation"):
            return False
        cursor.skip("filler")
        if cursor.take("harmless"):
            return True
        if cursor.word() == ";" and cursor.word(-1) == "not":  # "... no, don't"
            plan.steps.clear()
            return True
        word, verb = cursor.word(), cursor.take("verb")
        as_goal = verb is None or (verb == "go" and cursor.word() in ("to", "there"))
        enters = (
            cursor.take("goal") or cursor.take("constraint") or verb == "reach" or word in ("cross", "use")
        )
        place = read_referent(cursor, plan)
        skip_clause(cursor) if not cursor.sees("verb") else None
        if place and as_goal and word not in ("through", "via", "anywhere") and (verb or is_known(place)):
            plan.retract(place)
        else:
            kind = "avoid" if place and enters else "prohibition"
            plan.constraints.append(Constraint(type=kind, text=cursor.text_since(start), place=place))
        return True

    def _read_limit(self) -> bool:
        return self.cursor.length("constraint") >= self.cursor.length("verb") and read_constraint(
            self.cursor, self.plan
        )

    def _read_statement(self) -> bool:
        """ "It is next to the sofa" adds to the topic; "there is a towel" makes a new one."""
        cursor, plan = self.cursor, self.plan
        if plan.topic and cursor.take("it_is"):
            plan.refine(read_statement(cursor, plan.topic))
            return True
        if not (cursor.take("there_is") and (place := read_place(cursor))):
            return False
        place = changed(place, any=False)
        in_a_room = plan.last_goal is not None and plan.last_goal.object is None
        gives_directions = plan.setting.region is not None or any(r.anchors for r in plan.setting.relations)
        if gives_directions or (in_a_room and is_known(place)):
            plan.go(place, nearby=True)
        else:
            plan.mention(place)
        return True

    def _read_question(self) -> bool:
        if not self.cursor.take("question"):
            return False
        self._skip_sentence()
        return True

    def _read_order(self) -> bool:
        cursor, plan, start = self.cursor, self.plan, self.cursor.at
        if name_length(cursor) > cursor.length("verb"):  # "water cooler"
            return False
        verb = cursor.take("verb")
        word = cursor.words[start]
        if verb == "go":
            return self._read_go(start)
        if verb == "turn":
            return read_turn(cursor, plan) or self._read_errand("act", word)
        if verb in ("wait", "stop"):
            return self._read_halt(verb)
        if verb == "follow":
            place = read_place(cursor) or Description()
            plan.steps.append(Step(**dict(place), action="follow"))
            return True
        return verb is not None and self._read_errand(verb, word)

    def _read_go(self, start: int) -> bool:
        cursor, plan, word = self.cursor, self.plan, self.cursor.words[start]
        if word == "take" and cursor.sees("metres", ahead=-1):  # the distance of "take 2 steps"
            cursor.at = start + 1
        after_verb = cursor.at
        if read_travel(cursor, plan, word):
            return True
        if (
            cursor.at == after_verb
            and cursor.sees("determiner", "pronoun")
            and word in ("move", "walk", "return", "run")
        ):
            return self._read_errand("take", word)
        if cursor.at == after_verb and not cursor.sees("verb") and (place := read_place(cursor)):
            if is_known(place) or word in ("goto", "navigate"):  # "go kitchen"
                plan.go(place)
        return True

    def _read_halt(self, verb: str) -> bool:
        cursor, plan = self.cursor, self.plan
        cursor.take_word("for")
        if cursor.word(-1) == "for":
            cursor.take_word("me", "us")
        duration_s = cursor.quantity("seconds")
        arrives = not cursor.sees("here") and read_travel(cursor, plan)
        if duration_s is not None:
            plan.steps.append(Step(action="wait", duration_s=abs(duration_s)))
        elif not (arrives or plan.steps) and verb == "stop":
            plan.steps.append(Step(action="stop"))
        return True

    def _read_errand(self, verb: str, word: str) -> bool:
        """A verb with an object. Handling a thing asks for travel only along with fetching or going."""
        cursor, plan = self.cursor, self.plan
        cursor.take_word("me", "us")
        in_hand, start = cursor.meaning("determiner") == "in_hand", cursor.at
        place = read_referent(cursor, plan)
        if place is None and not (cursor.at > start and verb in ("carry", "take")):
            return verb == "reach" and read_travel(cursor, plan)
        if place and verb in ("reach", "find", "search"):
            plan.go(place, nearby=verb != "reach")
            if verb == "search" and cursor.take_word("for") and (sought := read_referent(cursor, plan)):
                plan.go(sought, nearby=True)
            return True
        from_afar = verb == "take" and (
            "from" in cursor.words[start : cursor.at] or "go" in cursor.words[max(start - 3, 0) : start]
        )
        cursor.take_word("up", "back", "over", "out")
        has_destination = cursor.word() in ("to", "into", "onto", "toward", "towards") and verb != "act"
        carries = (
            verb == "carry"
            or (verb == "take" and has_destination)
            or (verb == "put" and plan.held is not None)
        )
        if verb == "put":
            self._put(place, carries or bool(plan.steps), start)
        elif (
            place
            and not in_hand
            and (carries or from_afar or (plan.steps and (is_known(place) or cursor.words[start] == "the")))
        ):
            plan.go(place, word, nearby=True)
        elif place:
            plan.mention(place)
        plan.held = plan.topic if verb == "take" else plan.held
        if verb in ("carry", "take") and not cursor.take("here"):
            read_travel(cursor, plan)
        return True

    def _put(self, thing: Description | None, travels: bool, start: int) -> None:
        """In "put it on the table" the goal is the table, whatever is put there."""
        cursor, plan = self.cursor, self.plan
        if not travels:
            read_travel(cursor, Itinerary())
            return
        if plan.held and not any(step.task for step in plan.steps):
            plan.go(plan.held, "take")
        cursor.at = start
        if not cursor.take("pronoun"):
            read_noun_phrase(cursor)
        read_travel(cursor, plan)

    def _read_bare_motion(self) -> bool:
        """ "Forward two steps", "back up", "(and then) to the bedroom"."""
        cursor, plan = self.cursor, self.plan
        if cursor.take("reverse"):
            plan.steps.append(move("backward", cursor.quantity("metres")))
            return True
        start = cursor.at
        if cursor.meaning("direction") in ("left", "right") and cursor.sees("degrees", ahead=2):
            return read_turn(cursor, plan)
        has_distance = cursor.quantity("metres") is not None or (
            cursor.take("direction") and cursor.quantity("metres")
        )
        alone = (
            cursor.at > start
            and cursor.word() == ";"
            and (start == 0 or plan.after_then)
            and cursor.word(-1) != "right"
        )
        cursor.at = start
        leads_on = cursor.sees("goal") and (
            "to" in cursor.words[start : start + cursor.length("goal")] or plan.after_then
        )
        is_relation = cursor.sees("relation") and not plan.after_then
        opens = start == 0 or bool(plan.steps)
        return bool(has_distance or alone or (leads_on and opens and not is_relation)) and read_travel(
            cursor, plan
        )

    def _read_setting(self) -> bool:
        """ "In the bathroom, next to the sink, ..." waits for its noun."""
        cursor, plan, start = self.cursor, self.plan, self.cursor.at
        setting = read_details(cursor, changed(plan.setting, object=STAND_IN))
        if cursor.at == start:
            return False
        plan.setting = changed(setting, object=None)
        if cursor.sees("copula") and cursor.sees("determiner", ahead=1):  # "next to the sink is a towel"
            cursor.at += 1
        return True

    def _read_bare_place(self) -> bool:
        """ "The red chair" is an order; "the chair is red" is not."""
        cursor, plan, start = self.cursor, self.plan, self.cursor.at
        if cursor.sees("small_talk", "not_an_order") or (place := read_place(cursor)) is None:
            return False
        words = Cursor(cursor.words[start : cursor.at])
        if cursor.take("copula"):
            if plan.topic and place.object == plan.topic.object and place.object:
                plan.refine(read_statement(cursor, plan.topic))
            else:
                plan.mention(read_statement(cursor, place))
            return True
        cursor.skip("filler")
        stands_alone = (
            cursor.word() in (";", ",")
            or cursor.sees("then", "instead", "constraint")
            or (cursor.word() == "and" and bool(plan.steps))
        )
        chats = any(words.sees("small_talk", ahead=index) for index in range(len(words.words)))
        says_only_this = (
            all(word == ";" for word in cursor.words[cursor.at :])
            and not plan.steps
            and len(words.words) <= 3
        )
        is_place = (
            is_known(place)
            or place.object == STAND_IN
            or words.meaning("determiner") == "definite"
            or says_only_this
        )
        if not stands_alone or chats or not is_place or not self.nouns_are_goals:
            return False
        plan.after_then |= cursor.words[start - 1] == "and"
        plan.go(place)
        return True

    def _read_remark(self) -> bool:
        """Words that give no order. They may name what a later "it" means."""
        cursor = self.cursor
        self.nouns_are_goals = False
        while not cursor.done and cursor.word() not in (",", ";"):
            start = cursor.at
            if cursor.sees("determiner") and (place := read_place(cursor)):
                self.plan.mention(place)
            elif cursor.sees("not_an_order") and cursor.sees("verb", "negation", ahead=1):
                self._skip_sentence()
            else:
                cursor.at = start + 1
            if cursor.sees("request", "verb", "then", "it_is", "there_is", "constraint", "negation"):
                break
        return True

    def _skip_sentence(self) -> None:
        """Up to its end, or to a request within it."""
        cursor = self.cursor
        self.nouns_are_goals = False
        cursor.at += 1
        while cursor.word() != ";" and not (
            cursor.word() == "please" or cursor.word(1) == "you" and cursor.sees("request")
        ):
            if cursor.word() == "," and cursor.sees("verb", "request", "and", "filler", ahead=1):
                return
            if cursor.sees("determiner") and (place := read_place(cursor)):
                self.plan.mention(place)
            else:
                cursor.at += 1
