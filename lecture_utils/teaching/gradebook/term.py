"""The whole term: each person's grades across the assignments of course.toml, and their total."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from lecture_utils.teaching.course import Assignment, Course
from lecture_utils.teaching.errors import CourseError
from lecture_utils.teaching.gradebook.allowances import Allowance, read_allowances
from lecture_utils.teaching.gradebook.grades import Grade, read_grades
from lecture_utils.teaching.gradebook.lateness import Deadline
from lecture_utils.teaching.gradebook.outline import Outline, read_outline
from lecture_utils.teaching.gradebook.store import open_store, store_path
from lecture_utils.teaching.gradebook.students import Student, read_students, students_called
from lecture_utils.teaching.lms import Person
from lecture_utils.teaching.lms.people import words


@dataclass
class Member:
    """One person in the class. Each dictionary goes by the assignment's name."""

    known_as: dict[str, Student] = field(default_factory=dict)
    grades: dict[str, Grade] = field(default_factory=dict)
    allowances: dict[str, Allowance] = field(default_factory=dict)

    @property
    def student(self) -> Student:
        """Their latest record that has a real name, if any has."""
        records = list(self.known_as.values())
        return next((each for each in reversed(records) if each.person.real_name), records[-1])

    def standing(self, assignment: Assignment) -> float | str:
        """The share of the points that they earned, or a word for why there is none."""
        grade = self.grades.get(assignment.name)
        allowance = self.allowances.get(assignment.name, Allowance())
        if allowance.is_excused or allowance.is_removed:
            return "excused"
        if grade and grade.status != "missing":
            return "unfinished" if grade.total is None else grade.total / grade.max_total
        due = assignment.due and assignment.due + timedelta(days=allowance.extension)
        return "not due" if due and due > datetime.now(UTC) else "missing"


@dataclass(frozen=True)
class Term:
    """The assignments that have been graded so far, and everyone seen in any of them."""

    assignments: list[Assignment]
    outlines: dict[str, Outline]
    members: list[Member]

    def total(self, member: Member) -> float | None:
        """The weighted share so far. Missing work counts as 0, and excused work is left out."""
        earned = weight = 0.0
        for assignment in self.assignments:
            standing = member.standing(assignment)
            if not assignment.weight or standing in ("excused", "not due"):
                continue
            if standing == "unfinished":
                return None
            earned += 0 if isinstance(standing, str) else assignment.weight * standing
            weight += assignment.weight
        return earned / weight if weight else None


def read_term(course: Course) -> Term:
    """Read every assignment's gradebook, under the due dates and late rules as they now stand."""
    graded, outlines, classes, grades, allowances = [], {}, {}, {}, {}
    for assignment in course.assignments:
        name, out = assignment.name, assignment.out
        if not store_path(out).exists():
            if (out / "grades.csv").exists():
                raise CourseError(f"{out} is from an earlier release. Grade {name} once more.")
            continue
        with open_store(out) as store, store.transaction(read_only=True):
            if store.setting("outline"):
                graded.append(assignment)
                outlines[name], classes[name] = read_outline(store), read_students(store)
                deadline = Deadline(assignment.due, assignment.late)
                grades[name] = {each.name: each for each in read_grades(store, deadline=deadline)}
                allowances[name] = read_allowances(store)

    members = _join({name: list(students.values()) for name, students in classes.items()})
    for name in classes:
        for member in members:
            if student := member.known_as.get(name):
                member.allowances[name] = allowances[name].pop(student.name, Allowance())
                if student.name in grades[name]:
                    member.grades[name] = grades[name][student.name]
        # Someone who handed in nothing may be excused without having a row in this assignment.
        for typed, allowance in allowances[name].items():
            found = members_called(typed, members)
            if len(found) == 1 and name not in found[0].known_as:
                found[0].allowances[name] = allowance
    return Term(graded, outlines, sorted(members, key=lambda m: m.student.full_name.casefold()))


def members_called(text: str, members: list[Member]) -> list[Member]:
    """Whom a lecturer may mean by this name or email."""
    everyone = [student for member in members for student in member.known_as.values()]
    found = set(map(id, students_called(text, everyone)))
    return [member for member in members if found & set(map(id, member.known_as.values()))]


def _join(classes: dict[str, list[Student]]) -> list[Member]:
    """Match people by the LMS's id, then email, then a name that nobody shares."""
    shared = {
        clue
        for students in classes.values()
        for clue, count in Counter(c for s in students for c in _clues(s.person).items()).items()
        if count > 1
    }
    members: list[Member] = []
    owners: dict[tuple[str, str], Member] = {}
    for assignment, students in classes.items():
        for student in students:
            clues = [clue for clue in _clues(student.person).items() if clue not in shared]
            fitting = (
                owners[clue]
                for clue in clues
                if clue in owners and assignment not in owners[clue].known_as
                if clue[0] != "name" or not _is_someone_else(student.person, owners[clue])
            )
            member = next(fitting, None)
            if member is None:
                members.append(member := Member())
            member.known_as[assignment] = student
            owners |= dict.fromkeys(clues, member)
    return members


def _clues(person: Person) -> dict[str, str]:
    """What identifies someone across assignments, surest first."""
    lms_id = person.lms_id or ""
    name = person.real_name or ("" if lms_id else person.name)
    clues = {
        "id": "" if lms_id.startswith("moodle:") else lms_id,  # Moodle renumbers each time.
        "email": person.email.casefold(),
        "name": " ".join(sorted(words(name))),
    }
    return {kind: clue for kind, clue in clues.items() if clue}


def _is_someone_else(person: Person, member: Member) -> bool:
    """Namesakes who handed in different assignments still differ in their id or email."""
    ours = _clues(person)
    return any(
        kind != "name" and ours.get(kind, clue) != clue
        for student in member.known_as.values()
        for kind, clue in _clues(student.person).items()
    )
