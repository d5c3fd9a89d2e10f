"""Take one submission through its cells, and judge each answer. This side holds the keys."""

import re
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

from lecture_utils.checks.judge import NOT_ATTEMPTED, Verdict, judge
from lecture_utils.checks.keys import Key
from lecture_utils.teaching.autograder.lacking import what_is_lacking
from lecture_utils.teaching.autograder.sandbox.connection import (
    Line,
    ProcessLostError,
    ProcessStuckError,
)
from lecture_utils.teaching.autograder.sandbox.launcher import Launcher
from lecture_utils.teaching.autograder.submission import Cell, mentions

MAX_RESTARTS = 5
TIMEOUTS_PER_SUBMISSION = 12

_CHECK_CALL = re.compile(r"""^check\((?:["'](\w+)["'])?\)""", re.MULTILINE)
_OUT_OF_TIME = "OutOfTime"


@dataclass(frozen=True)
class Setting:
    """What is the same for every submission. `blank_cells` is the student edition's code."""

    launcher: Launcher
    keys: dict[str, Key]
    blank_cells: list[str]
    cell_timeout: float


class _OverBudgetError(Exception):
    pass


class Attempt:
    """Call `run`, then read `verdicts` and `review_reason`."""

    def __init__(self, cells: list[Cell], setting: Setting) -> None:
        self.verdicts: dict[str, Verdict] = {}
        self.review_reason: str | None = None
        self._cells = [cell.source for cell in cells if cell.is_code and not cell.declares_question]
        self._setting, self._keys = setting, setting.keys
        self._errors: dict[str, str] = {}  # By cell.
        self._fatal: dict[str, str] = {}  # By cell or question: steps that a restart leaves out.
        self._step = ""
        self._was_stopped = False
        # Room for a slow notebook's every cell, however short the limit on one.
        self._budget = TIMEOUTS_PER_SUBMISSION * setting.cell_timeout + 30
        self._deadline = time.monotonic() + self._budget

    def run(self) -> None:
        """Run the notebook. If a step takes its process down, start again without that step."""
        answers = [name for key in self._keys.values() for name in key.probe.names]
        for _ in range(MAX_RESTARTS + 1):
            try:
                with self._setting.launcher.open_line(answers, self._setting.cell_timeout) as line:
                    self._run_through(line)
                break
            except ProcessStuckError:
                self._fatal[self._step] = _OUT_OF_TIME
            except ProcessLostError:
                self._fatal[self._step] = "a crash"
                self.review_reason = (
                    "Python crashed, or went past a limit on memory or processes, at: "
                    + self._step.partition("\n")[0][:80]
                )
            except _OverBudgetError:
                self.review_reason = f"The notebook ran for more than {self._budget:g} seconds."
                break
        else:
            self.review_reason = f"Python crashed or hung more than {MAX_RESTARTS} times."
        self._explain_blanks()

    @property
    def is_short_of_time(self) -> bool:
        """Whether more time might have earned more points."""
        return self._was_stopped and self._has_lost_points()

    def _run_through(self, line: Line) -> None:
        self.verdicts, self._errors = {}, {}
        checks = {
            question: position
            for position, cell in enumerate(self._cells)
            for question in _CHECK_CALL.findall(cell)
            if question in self._keys
        }
        last_check = max(checks.values(), default=0)
        for position, cell in enumerate(self._cells):
            rebound = self._run_cell(line, cell)
            for question, key in self._keys.items():
                # What check() saw stands if later work reuses the name. A choice gets one try.
                if checks.get(question) == position and key.probe.kind != "choice":
                    self._judge(line, [question])
                elif position > last_check and any(name in rebound for name in key.probe.names):
                    self.verdicts.pop(question, None)  # A change of mind, at the end.
        self._judge(line, self._keys)
        if self._is_worth_another_look():
            self._run_out_of_order(line)

    def _is_worth_another_look(self) -> bool:
        messages = [*self._errors.values(), *(each.message for each in self.verdicts.values())]
        return self._has_lost_points() and any("NameError" in message for message in messages)

    def _has_lost_points(self) -> bool:
        return any(verdict.credit < 1 for verdict in self.verdicts.values())

    def _run_out_of_order(self, line: Line) -> None:
        """Mend what worked in the student's session: cells since moved, or ours since deleted."""
        waiting = [cell for cell, error in self._errors.items() if error.startswith("NameError")]
        deleted = [cell for cell in self._setting.blank_cells if cell not in self._cells]
        for restored in ([], deleted):
            waiting = restored + waiting
            while waiting:
                for cell in waiting:
                    self._run_cell(line, cell)
                failed = [c for c in waiting if self._errors.get(c, _OUT_OF_TIME) != _OUT_OF_TIME]
                if failed == waiting:
                    break
                waiting = failed
            self._judge(line, [name for name in self._keys if not self._has_chosen(name)])
            if not self._is_worth_another_look():
                return

    def _has_chosen(self, question: str) -> bool:
        is_choice = self._keys[question].probe.kind == "choice"
        return is_choice and self.verdicts[question].message != NOT_ATTEMPTED

    def _run_cell(self, line: Line, cell: str) -> list[Any]:
        """Run a cell, note its error, and list the answer variables that it replaced."""
        if _CHECK_CALL.fullmatch(cell):
            return []
        reply = self._ask(
            line, cell, {"source": cell, "is_ours": cell in self._setting.blank_cells}
        )
        self._errors.pop(cell, None)
        if reply.get("error"):
            self._errors[cell] = str(reply["error"])[:300]
        return reply["rebound"] if isinstance(reply.get("rebound"), list) else []

    def _judge(self, line: Line, questions: Iterable[str]) -> None:
        """Read each answer that is not yet right, and keep the better verdict."""
        for question in questions:
            earlier, key = self.verdicts.get(question), self._keys[question]
            if earlier and earlier.credit == 1:
                continue
            reply = self._ask(line, question, {"probe": asdict(key.probe)})
            if error := reply.get("error"):
                verdict = Verdict(0, f"Your answer {self._ending(str(error)[:300])}")
            else:
                try:
                    verdict = judge(key, reply)
                except Exception as fault:  # Only a process that was tampered with sends this.
                    raise ProcessLostError from fault
            if not earlier or earlier.message == NOT_ATTEMPTED or verdict.credit > earlier.credit:
                self.verdicts[question] = verdict

    def _ask(self, line: Line, step: str, request: dict[str, Any]) -> dict[str, Any]:
        if step in self._fatal:
            reply = {"error": self._fatal[step]}
        elif time.monotonic() > self._deadline:
            raise _OverBudgetError
        else:
            self._step = step
            reply = line.ask(request, self._setting.cell_timeout + 2)
        self._was_stopped |= reply.get("error") == _OUT_OF_TIME
        return reply

    def _ending(self, error: str) -> str:
        if error == _OUT_OF_TIME:
            return f"was stopped after {self._setting.cell_timeout:g} seconds."
        return f"stops with {error.removesuffix('.')}."

    def _explain_blanks(self) -> None:
        """An answer whose cell failed was attempted. Say what happened to it."""
        errors = {c: error for c, error in self._errors.items() if c in self._cells}
        for question, key in self._keys.items():
            verdict = self.verdicts.setdefault(
                question, Verdict(0, "Grading did not get this far.")
            )
            own = [
                cell
                for cell in errors
                if cell not in self._setting.blank_cells
                and any(mentions(cell, name) for name in key.probe.names)
            ]
            if own and verdict.message == NOT_ATTEMPTED:
                message = f"The cell with your answer {self._ending(errors[own[0]])}"
                self.verdicts[question] = replace(verdict, message=message)
            lacking = verdict.credit < 1 and what_is_lacking(errors, own, verdict.message)
            if lacking and not self.review_reason:
                self.review_reason = (
                    f"{question} needs something that the grader lacks ({lacking})."
                )
