"""`experience hook HOST`: one event on stdin, the host's reply on stdout.

Whatever goes wrong, this exits 0 and does so in time: hosts read exit 2 as "erase the prompt" or "keep working".
"""

import _thread
import json
import os
import sys
import time

from commands.hook.handlers import answer
from commands.hook.stdin import in_full, read_event
from commands.hosts import marks, part_of
from commands.hosts.events import Answer, HookEvent, HookKind, Payload
from experience import home as homes
from experience.errors import ExperienceError
from experience.hosts import HOSTS, Host

USAGE = f"Usage: experience hook {'|'.join(HOSTS)}\nA host runs this, with one event as JSON on stdin.\n"

# Seconds from the start. The timeouts that we install are a little longer, so a host never has to kill us.
EVENT_DEADLINE = 2.0
DEADLINE = 4.0
PATIENT_DEADLINE = 9.0
"""For a chat command and for capture."""
_LAST_WORD = 0.5
"""For a reply that is being written when time runs out."""


def main(arguments: list[str]) -> int:
    """Answer one event, and return 0. The process must then end, or it is ended at the deadline."""
    host = next((HOSTS[word] for word in arguments if word in HOSTS), None)
    if host is None or "--help" in arguments:
        sys.stderr.write(USAGE)
        if "--help" not in arguments:
            homes.log(homes.locate(), f"hook: no known host in {arguments}")
    else:
        _HookRun(host, homes.locate()).serve([word for word in arguments if word != host.name])
    return 0


class _HookRun:
    def __init__(self, host: Host, home: str) -> None:
        self.host, self.home = host, home
        self.payload: Payload = {}
        self.event: HookEvent | None = None
        self.started = time.monotonic()
        self.replying = _thread.allocate_lock()  # Taken by whoever replies: the work or the watch, and never both.

    def serve(self, unknown_arguments: list[str]) -> None:
        try:
            _thread.start_new_thread(self.watch, ())  # `threading` would cost a twentieth of the whole run.
            outcome = self.work()
            if unknown_arguments:
                complaint = self.failure(ExperienceError(f"The hook ignored the arguments {unknown_arguments}."))
                outcome.notice = outcome.notice or complaint.notice
        except BaseException as error:
            outcome = self.failure(error)
        self.replying.acquire()
        self.send(outcome)

    def work(self) -> Answer:
        incoming = read_event()
        marks.note_run(self.home, self.host.name)
        event = self.read(incoming.payload)
        if incoming.unabridged:
            # Only an output can do without its middle, and a failed one only if its ends have brought a lesson.
            if event and event.kind == HookKind.AFTER_TOOL and event.text:
                outcome = answer(event, self.host, self.home)
                if outcome.context or not event.failed:
                    return outcome
            event = self.read(in_full(incoming.unabridged))
        return answer(event, self.host, self.home) if event else Answer()

    def read(self, payload: Payload) -> HookEvent | None:
        self.payload = payload
        event: HookEvent | None = part_of(self.host, "adapter").read(payload)
        self.event = event
        return event

    def watch(self) -> None:
        """End the process when its time is up. Nothing is left half done: the store only changes in transactions."""
        # The deadline grows as we learn what the event is.
        while (left := self.started + self.deadline() - time.monotonic()) > 0:
            time.sleep(left)
        try:
            if self.replying.acquire(timeout=_LAST_WORD):
                late = f"The hook was not done after {self.deadline():g} s."
                self.send(self.failure(ExperienceError(late if self.payload else "No whole event arrived.")))
        finally:
            os._exit(0)

    def deadline(self) -> float:
        if not self.payload:
            return EVENT_DEADLINE
        return PATIENT_DEADLINE if self.event and self.event.kind in (HookKind.COMMAND, HookKind.STOP) else DEADLINE

    def failure(self, error: BaseException) -> Answer:
        from commands.hook.faults import report

        return report(error, self.event, self.host, self.home)

    def send(self, outcome: Answer) -> None:
        try:
            reply = part_of(self.host, "adapter").write(self.payload, outcome)
            data = b"" if reply is None else json.dumps(reply).encode() + b"\n"  # ASCII, whatever stdout's encoding.
            while data:
                data = data[os.write(1, data) :]
        except Exception as error:
            homes.log(self.home, f"hook {self.host.name}: no reply was sent: {error!r}")
