"""What `doctor` says about the hosts."""

import os
import time
from collections.abc import Iterator

from attrs import evolve

from commands.hosts import marks, part_of
from commands.hosts.install import installation, launcher, trial, user_files
from commands.hosts.install.plan import Plan, Setup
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
            dangling = any(map(user_files.holds_our_entries, plan.patches)) or any(map(user_files.is_ours, plan.vital))
            yield Check(not dangling, f"{setup.launcher} is gone" if dangling else "not connected", install)
            return
        faults, lacking = _differences(setup, plan)
        faults = [*_launcher_faults(setup, home), *faults]
        yield from [Check(False, fault, install) for fault in faults] or [_tried(setup, install)]
        if lacking and not faults:
            yield Check(True, f"installing again would add to, or renew: {', '.join(lacking)}", install)
        yield from part_of(setup.host, "installer").check(setup)
        yield _last_run(setup, home)
    except (ExperienceError, OSError, ValueError) as error:
        yield Check(False, str(error), f"Mend the file, then run: {install}")


def _differences(setup: Setup, plan: Plan) -> tuple[list[str], list[str]]:
    """What is broken, and the files that merely are as another release wrote them."""
    files = [path for path, text in plan.files.items() if user_files.text_of(path) != text]
    patches = [patch for patch in plan.patches if not user_files.is_applied(patch)]
    edition = installation.installed_edition(setup)
    if os.name == "nt" and not edition:
        return ["its hooks are those of the first release, which PowerShell cannot run"], []
    older = [setup.launcher] if launcher.is_outdated(user_files.text_of(setup.launcher)) else []
    if edition != installation.edition_of(plan):
        older += [path for path in files if path.exists() or path not in plan.vital]
        older += [patch.path for patch in patches if user_files.holds_our_entries(patch)]
    faults = [
        *(f"{path} is missing or was changed" for path in files if path not in older),
        *(f"{patch.path} lacks our entries" for patch in patches if patch.path not in older),
    ]
    return faults, [os.path.relpath(path, setup.folder) for path in older]


def _tried(setup: Setup, install: str) -> Check:
    try:
        fault = trial.fault_of(setup)
    except OSError as error:  # A sandbox may have no folder to write in.
        return Check(True, f"installed, but its hook could not be tried from here: {error.strerror}")
    mend = f"Install experience anew, then run: {install}"
    return Check(False, fault, mend) if fault else Check(True, "installed, and its hook runs")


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
