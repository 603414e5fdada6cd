"""Two sessions do the same kind of task, and the third is told how in its first request."""

from tests.real_hosts.claude_code import ClaudeCode
from tests.real_hosts.shop import play


def test_a_recipe_from_two_sessions_is_in_the_first_request_of_the_third(installed, machine):
    host = installed(ClaudeCode)
    machine.write("tools/schema.py", "print('Written.')\n")

    for ask, name in (
        ("Write a migration for refunds", "0001_refunds"),
        ("We need a coupon migration", "0002_coupons"),
    ):
        migration = host.write(machine.project / f"db/{name}.sql", "SELECT 1;\n")
        play(host, ask, migration, host.shell("python3 tools/schema.py"))
    assert [lesson["title"] for lesson in machine.experience("list")] == ['Recipe for "migration"']
    assert play(host, "Which migration is last?").first_sight("db/*.sql") is None

    with host.chat() as chat:
        assert "Recipe for" in chat("review")
        chat("approve exp-1")

    third = play(host, "Add a migration for gifts")
    assert third.first_sight("Change `db/*.sql`") == third.first_sight("Run `python3 tools/schema.py`") == 0
    assert play(host, "Print the report").first_sight("db/*.sql") is None
