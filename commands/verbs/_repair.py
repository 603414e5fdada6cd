"""`doctor --repair`: what it does, and its account of what was lost."""

from commands.cli.reply import Line, count
from commands.cli.request import Request
from experience.store import database, health, housekeeping
from experience.store.repair import Repair, repair

_LOSSES_SHOWN = 20


def repair_store(request: Request) -> tuple[dict[str, object] | None, list[Line]]:
    """Returns what was done, as data and in words."""
    if health.damage(request.home):
        done = repair(request.home)
        kept = [f"Set the damaged store aside as {done.set_aside}"] if done.set_aside else []
        return done._asdict(), [*kept, *_losses(done)]
    account: list[Line] = ["The store is not damaged, so it was left as it is."]
    if database.exists(request.home) and housekeeping.backup_problem(request.library.store):
        account.append(housekeeping.tidy(request.library.store, decided=True) or "Backed it up.")
    return None, account


def _losses(done: Repair) -> list[str]:
    if not done.restored:
        return [
            "There was no sound backup, so every lesson is lost. Refill the store with `experience import` or `learn`."
        ]
    restored = f"Restored {done.restored}, from {done.as_of}."
    again = "To capture later sessions again: experience learn"
    if done.lost is None:
        return [restored, "Lost: whatever was learned or decided since then. The old store cannot tell what.", again]
    if not done.lost:
        return [restored, "No change to a lesson was lost.", again]
    more = [f"  and {len(done.lost) - _LOSSES_SHOWN:,} earlier"] if done.lost[_LOSSES_SHOWN:] else []
    lost = [f"  {change}" for change in done.lost[-_LOSSES_SHOWN:]]
    return [restored, f"Lost {count(len(done.lost), 'change')}; make your own decisions again:", *lost, *more, again]
