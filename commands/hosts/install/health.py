"""What `doctor` says about the hosts."""

import os
import time
from collections.abc import Iterator

from attrs import evolve

from commands.hosts import marks, part_of
from commands.hosts.install import installation, launcher, user_files
from commands.hosts.install.plan import Setup
from experience.errors import ExperienceError
from experience.store.health import Check


def checks(home: str) -> list[Check]:
    hosts = installation.found()
    if not hosts:
        return [Check(True, "No host was found on this machine.", "Name one with: experience install HOST")]
    return [
        evolve(check, what=f"{host.title}: {check.what}")
        for host in hosts
        for check in _examine(Setup(host=host), home)
    ]


def _examine(setup: Setup, home: str) -> Iterator[Check]:
    install = f"experience install {setup.host.name}"
    try:
        plan = installation.plan_for(setup)
        if not installation.is_installed(setup):
            dangling = any(user_files.holds_our_entries(patch) for patch in plan.patches)
            yield Check(not dangling, f"{setup.launcher} is gone" if dangling else "not connected", install)
            return
        faults = [
            *_launcher_faults(setup, home),
            *(
                f"{path} is missing or out of date"
                for path, text in plan.files.items()
                if user_files.text_of(path) != text
            ),
            *(f"{patch.path} lacks our entries" for patch in plan.patches if not user_files.is_applied(patch)),
        ]
        yield from [Check(False, fault, install) for fault in faults] or [Check(True, "installed")]
        yield from part_of(setup.host, "installer").check(setup)
        yield _last_run(setup, home)
    except (ExperienceError, OSError, ValueError) as error:
        yield Check(False, str(error), f"Mend the file, then run: {install}")


def _launcher_faults(setup: Setup, home: str) -> Iterator[str]:
    script = user_files.text_of(setup.launcher)
    command, its_home = launcher.setting(script, "command"), launcher.setting(script, "home")
    if not os.access(setup.launcher, os.X_OK):
        yield f"{setup.launcher} is not executable"
    if not os.access(command, os.X_OK):
        yield f"its hooks run {command}, which is gone"
    if os.path.realpath(its_home) != os.path.realpath(home):
        yield f"its hooks use the store in {its_home}, not this one"


def _last_run(setup: Setup, home: str) -> Check:
    ran = marks.last_run(home, setup.host.name)
    if ran is None:
        return Check(True, "the hooks have not run yet", f"Start a new {setup.host.title} session and send a prompt")
    return Check(True, f"the hooks last ran at {time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime(ran))}")
