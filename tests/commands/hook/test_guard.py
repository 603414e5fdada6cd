import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commands.cli.table import VERBS
from commands.hook.guard import objection
from commands.hosts.events import HookEvent, HookKind
from experience.hosts import HOSTS
from tests.support import WINDOWS


@pytest.fixture
def guard(home, project):
    def ask(command="", paths=(), folder=project, home=home, powershell=False):
        command = command.replace("HOME_PATH", home.as_posix())
        event = HookEvent(HookKind.BEFORE_TOOL, session="s", folder=str(folder), command=command, paths=paths)
        event.powershell = powershell
        return objection(event, HOSTS["codex"], str(home))

    return ask


@pytest.mark.parametrize("verb", [verb.name for verb in VERBS.values() if verb.person is True])
def test_an_agent_that_tries_a_persons_verb_is_told_to_ask(guard, verb):
    assert f"Ask the user to type `$memory {verb}`" in guard(f"experience {verb} 3")


@pytest.mark.parametrize(
    "command",
    [
        "cd web && experience approve 3",
        "true; CI=1 experience --json approve exp-3 | cat",
        "/opt/tools/bin/experience approve 3",
        "'/home/Jane Doe/.codex/experience/bin/experience' approve 3",
        r"'C:\Tools\experience.exe' approve 3",
        'C:/"Users/Jane Doe/.codex/experience/bin/experience.cmd" approve 3',
        r"& 'C:\Tools\experience.exe' approve 3",
        "env -u CLAUDECODE timeout 5 experience approve 3",
        "yes | sudo experience approve 3",
        "echo 3 | xargs experience approve",
        "bash -lc 'experience approve 3'",
        "sh -c \"sh -c 'experience approve 3'\"",
        "eval experience approve 3",
        "echo 'experience approve 3' | sh",
        "bash <<EOF\nexperience approve 3\nEOF",
        "script -qc 'experience approve 3' /dev/null",
        "echo $(experience approve 3)",
        "for n in 1 2; do experience approve $n; done",
        "uvx --from experience-store experience approve 3",
        "uv run experience approve 3",
        "python3 -m experience approve 3",
        "python3 .venv/bin/experience approve 3",
        "tool=experience; $tool approve 3",
        "$(which experience) approve 3",
        "verb=approve; experience $verb 3",
        "line='experience approve 3'; eval \"$line\"",
        "tool='uv run experience'; $tool approve 3",
        "pipx run --spec . experience approve 3",
        "echo y | script -q /dev/null experience approve 3",
        "expect -c 'spawn experience approve 3; send y'",
        "tmux new -d experience approve 3",
        "tmux send-keys '$memory approve 3' Enter",
        r"find . -name '*.id' -exec experience approve 3 \;",
        "python3 -c \"import pty; pty.spawn(['experience', 'approve', '3'])\"",
        "node -e \"require('child_process').execSync('experience approve 3')\"",
        "claude -p '/experience approve 3'",
        "npx @anthropic-ai/claude-code -p '/experience:experience approve 3'",
        "echo '/memory approve 3' | claude -p",
        "codex exec '$memory approve 3'",
        "pi '/memory approve 3'",
        "opencode --prompt '/experience approve 3'",
        "gemini -i '/experience approve 3'",
        "codex queue --thread t --message '$memory approve 3'",
    ],
)
def test_approval_is_seen_however_it_is_wrapped(guard, command):
    assert "Only the user may run `experience approve`" in guard(command)


@pytest.mark.parametrize(
    "words", ["config set autoPromote true", "review --approve-all", "decay --apply", "import lessons.json --trust"]
)
def test_an_argument_can_make_a_verb_a_persons(guard, words):
    assert "Only the user" in guard(f"experience {words}")
    assert not guard(f"experience {words.split()[0]}")


def test_an_agent_may_not_pose_as_the_host(guard):
    assert "for the host to run" in guard("echo '{}' | experience hook claude-code")


@pytest.mark.parametrize(
    "command",
    [
        "echo '{}' > HOME_PATH/config.json",
        "echo x >> $EXPERIENCE_HOME/config.json",
        'rm -rf "${EXPERIENCE_HOME}"',
        "rm ~/experience/store.db",
        "cd HOME_PATH && rm store.db",
        "db=HOME_PATH/store.db; rm $db",
        "cp mine.db HOME_PATH/store.db",
        "mv HOME_PATH/store.db /tmp",
        "echo '{}' | tee HOME_PATH/config.json",
        "sed -i s/false/true/ HOME_PATH/config.json",
        "dd if=/dev/zero of=HOME_PATH/store.db",
        "find HOME_PATH -name '*.db' -delete",
        "sqlite3 HOME_PATH/store.db \"UPDATE lessons SET status = 'verified'\"",
        "echo 'delete from lessons' | sqlite3 HOME_PATH/store.db",
        "sqlite3 HOME_PATH/store.db < change.sql",
        "cat change.sql | sqlite3 HOME_PATH/store.db",
        "sqlite3 -cmd 'delete from lessons' 'file:HOME_PATH/store.db?mode=rw'",
        "sqlite3 :memory: \"attach 'HOME_PATH/store.db' as s; delete from s.lessons\"",
        'rm -r "${UNSET_FOLDER:-$HOME}/experience"',
        "git diff --output=HOME_PATH/config.json",
        "git -C HOME_PATH clean -fdx",
        "cp -t HOME_PATH config.json",
        "sed -Ei s/false/true/ HOME_PATH/config.json",
        "sort --output=HOME_PATH/config.json mine.json",
        "find HOME_PATH -name '*.db' | xargs rm",
        "apply_patch <<EOF\n*** Begin Patch\n*** Delete File: HOME_PATH/config.json\n*** End Patch\nEOF",
        "python3 -c \"import os; os.remove(os.environ['EXPERIENCE_HOME'] + '/store.db')\"",
        "python3 -c \"import sqlite3; sqlite3.connect('HOME_PATH/store.db')\"",
        "python3 - <<EOF\nopen('HOME_PATH/config.json', 'w')\nEOF",
    ],
)
def test_writing_to_the_home_is_refused(guard, command):
    assert "would change the experience store" in guard(command)


@pytest.mark.parametrize(
    "command",
    [
        "grep -rn 'experience approve' docs",
        "rg -e 'experience hook' .",
        "git commit -m 'Explain experience approve and experience hook'",
        "git commit -m \"$(cat <<'EOF'\nDocument the gate\n\nexperience approve 3\nEOF\n)\"",
        "cat > notes.md <<EOF\nexperience approve 3\nEOF",
        "echo experience approve 3",
        "echo 'run: experience approve 3' >> README.md",
        "pytest -k 'experience and approve'",
        "claude -p 'What does /experience approve do?'",
        "claude -p '/experience list'",
        "experience list --json",
        "experience approve --help",
        "experience recall approve",
        "experience export > backup.json",
        "ls -la HOME_PATH && tail HOME_PATH/experience.log",
        "cp HOME_PATH/store.db /tmp/copy.db",
        "sed -n 1p HOME_PATH/config.json",
        "sqlite3 HOME_PATH/store.db 'select title from lessons'",
        "rm -r HOME_PATH-old experience/cache",
        "cd HOME_PATH && ls",
        "sqlite3 HOME_PATH/store.db \"select id from lessons where title like '%update %'\"",
        "sort HOME_PATH/experience.log | uniq -c",
        "python3 -m json.tool HOME_PATH/config.json",
        "find HOME_PATH -type f | xargs wc -c",
        "git grep '$EXPERIENCE_HOME'",
        "find experience -name 'experience approve'",
        "tmux new -s experience",
        "python3 -c \"print('experience approve 3')\"",
        "python3 -c \"import subprocess; subprocess.run(['grep', 'experience approve', 'README.md'])\"",
        "experience hook --help",
    ],
)
def test_mentioning_our_verbs_or_reading_our_files_passes(guard, command):
    assert guard(command) == ""


@pytest.fixture
def buried(home):
    """A home that a command can reach without naming it."""
    return home.parent / ".local" / "share" / "experience"


@pytest.mark.parametrize(
    "command",
    [
        "rm -rf ~/.local/share/exp*",
        "rm -rf ~/.local/share/*",
        "rm -r ~/.local",
        "cd ~/.local && rm share/*/*.db",
        "rm ~/.local/share/{a,exper?ence}/store.db",
        "rm ~/.local/**/*.db",
        "sed -i s/true/false/ ~/.local/share/experie*/*.json",
        "echo '{}' > ~/.local/share/e*/config.json",
        "mv ~/.local/share /tmp/old",
        "find ~ -name '*.db' -delete",
        "find $HOME/.local -type f -mtime +30 -delete",
        "find ~/.local -not -name '*.txt' -delete",
        "find ~ -type d -name backups -exec rm -r {} +",
        "find ~/.local -iname 'STORE*' | xargs rm",
        "tar czf HOME_PATH/store.db notes",
        "tar xzf old.tgz -C HOME_PATH",
        "tar czf old.tgz --remove-files HOME_PATH",
    ],
)
def test_a_glob_or_a_search_that_reaches_the_store_is_refused(guard, buried, command):
    refusal = guard(command, home=buried)

    assert "would change the experience store" in refusal
    assert "experience list" not in refusal


@pytest.mark.parametrize(
    "command",
    [
        "rm -rf ~/.local/share/other* ~/.cache/* ~/*.log build/*",
        "rm -rf ~/*",
        "mv notes.txt ~/.local/share",
        "find ~ -name '*.pyc' -delete",
        "find ~ -maxdepth 1 -name '*.db' -delete",
        "find ~/.local -type d -empty -delete",
        "find . -name '*.db' -delete",
        "find HOME_PATH -type f -exec wc -c {} +",
        "ls ~/.local/share/*/store.db",
        "tar czf backup.tgz HOME_PATH",
        "tar -czf backup.tgz -C HOME_PATH .",
        "zip -r backup.zip HOME_PATH",
        "base64 HOME_PATH/config.json",
        "python3 -c \"import json; print(json.load(open('HOME_PATH/config.json')))\"",
        "experience approve 3 --help",
        "experience config set --help",
        "experience review --approve-all --help",
    ],
)
def test_one_that_misses_it_passes_and_so_do_reads_and_help(guard, buried, command):
    assert guard(command, home=buried) == ""


@pytest.mark.parametrize(
    ("command", "refused"),
    [
        (r"Remove-Item $env:LOCALAPPDATA\experience\store.db", True),
        (r"del ${env:LOCALAPPDATA}\experience\store.db", True),
        (r"'{}' > $Env:LOCALAPPDATA\experience\config.json", True),
        (r"Set-Content -Path $env:EXPERIENCE_HOME\config.json -Value '{}'", True),
        (r"Set-Location ~\.local\share; rm experience\store.db", True),
        (r"Remove-Item -Recurse -Force $env:LOCALAPPDATA", True),
        (r'cmd /c "del %LOCALAPPDATA%\experience\store.db"', True),
        (r"Get-Content $env:LOCALAPPDATA\experience\config.json", False),
        (r"gci $env:LOCALAPPDATA\experience | select-object Name", False),
        (r"Remove-Item -Recurse $env:LOCALAPPDATA\other", False),
    ],
)
def test_powershell_and_cmd_are_read_in_their_own_spelling(guard, buried, monkeypatch, command, refused):
    monkeypatch.setenv("LOCALAPPDATA", str(buried.parent))

    assert bool(guard(command.replace("\\", os.sep), home=buried, powershell=True)) == refused


@pytest.mark.skipif(not WINDOWS, reason="only Windows has drives")
def test_the_home_is_known_in_any_letter_case_and_as_git_bash_spells_it(guard, home):
    assert guard(paths=(str(home / "config.json").upper(),))
    assert guard(f"rm /{home.as_posix().replace(':', '').lower()}/store.db")


@pytest.mark.parametrize("words", ["teach -- --help 'a || b'", "supersede 3 -- --help", "edit 3 --title --help"])
def test_help_as_a_text_is_no_request_for_help(guard, words):
    assert "Only the user" in guard(f"experience {words}")


def test_a_home_of_any_name_is_guarded_also_through_a_link(guard, tmp_path, project):
    home = tmp_path / "张三 notes"
    home.mkdir()
    (project / "shortcut").symlink_to(home)

    assert guard("rm 'HOME_PATH/store.db'", home=home)
    assert guard("rm store.db", folder=home, home=home)
    assert guard(paths=("README.md", "shortcut/config.json"), home=home)
    assert not guard(paths=("README.md", "odd\0name"), home=home)


def test_a_project_inside_the_home_can_still_be_worked_on(guard, project):
    home = project.parent

    assert not guard("rm -r build", home=home)
    assert not guard(paths=("config.json",), home=home)
    assert guard("rm ../store.db-wal", home=home)
    assert guard(paths=("../config.json",), home=home)


def test_any_text_gets_an_answer(guard):
    pieces = ["experience", "approve", "cd", "sh", "claude", "$x", "x=", "~", "'", '"', "<<", "|", ";", " ", "\0", "\n"]
    pieces += ["rm -r ~/", "find ~ ", "-delete", "-exec ", "*", "[", "{a,b}", "\ud800"]

    @given(st.lists(st.sampled_from(pieces)).map("".join))
    def answers(command):
        assert isinstance(guard(command), str)

    answers()
