from commands.hosts.dsh import installer
from commands.hosts.install.plan import Setup
from experience.hosts import HOSTS


def test_doctor_notices_that_a_later_patch_switches_the_plugin_off():
    setup = Setup(host=HOSTS["dsh"])
    [patch] = installer.plan(setup).patches
    patch.path.parent.mkdir()
    patch.path.write_text(patch.add(""))
    assert list(installer.check(setup)) == []

    patch.path.write_text(patch.add("") + "- {id: experience-store, disabled: true}\n")

    [finding] = installer.check(setup)
    assert not finding.ok
    assert str(patch.path) in finding.mend
