import random
import re
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gates.redaction import UNPUBLISHABLE, findings, hide_paths, redact
from gates.redaction.credentials import SECRETS


def made_up(length):
    chance = random.Random(length)
    return "Q7" + "".join(chance.choices(string.ascii_letters + string.digits, k=length - 2))


def filled(sample):
    """The sample with its gaps filled, and what went into them."""
    values = [made_up(int(length)) for length in re.findall(r"\{(\d+)\}", sample)]
    text = re.sub(r"\{(\d+)\}", lambda gap: made_up(int(gap[1])), sample)
    return re.sub(r"AKIA\w+", lambda key: key[0].upper(), text), values


SURROUNDINGS = [
    "{}",
    "run {} now",
    "密钥见（{}）。",
    "line\n{}\nline",
    '"{}"',
    "\x1b[32m{}\x1b[0m",
    "line\n" * 200 + "{}\nline",
    "İ\n" * 400 + "{}",
]


@pytest.mark.parametrize("rule", UNPUBLISHABLE, ids=lambda rule: rule.sample[:20])
@pytest.mark.parametrize("around", SURROUNDINGS, ids=range(len(SURROUNDINGS)))
def test_every_rule_catches_its_sample(rule, around):
    sample, values = filled(rule.sample)
    text = around.format(sample)

    clean = redact(text, publishing=rule not in SECRETS)

    assert list(rule.hits(sample, sample.lower()))
    assert sample not in clean
    assert not [value for value in values if value.lower() in clean.lower()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("password={} next", "password=<secret> next"),
        ("db_password: {}", "db_password: <secret>"),
        ('{{"apiKey": "{} x", "n": 1}}', '{"apiKey": "<secret>", "n": 1}'),
        ('{{\\"token\\": \\"{}\\"}}', '{\\"token\\": \\"<secret>\\"}'),
        ("export AWS_SECRET_ACCESS_KEY='{}'", "export AWS_SECRET_ACCESS_KEY='<secret>'"),
        ("env['API_TOKEN'] = '{}'", "env['API_TOKEN'] = '<secret>'"),
        ("STRIPE_KEY={}", "STRIPE_KEY=<secret>"),
        ("x?token={}&page=2", "x?token=<secret>&page=2"),
        ("Server=a;Password={};Db=b", "Server=a;Password=<secret>;Db=b"),
        ("password=a&{}", "password=<secret>"),
        ("login --password={} --quiet", "login --password=<secret> --quiet"),
        ("-H 'X-Api-Key: {}'", "-H 'X-Api-Key: <secret>'"),
        ("redis://:{}@cache", "redis://:<secret>@cache"),
        ("https://u:p@{}@host/a", "https://u:<secret>@host/a"),
        ("密码：{}，请重试", "密码：<secret>，请重试"),
        ("密码是{}。", "密码是<secret>。"),
        ("password: hunter", "password: <secret>"),
        ("PGPASSWORD=secret psql", "PGPASSWORD=<secret> psql"),
        ("u:p@host", "u:<secret>@host"),
        ("Authorization: {}", "Authorization: <secret>"),
        ("Proxy-Authorization: NTLM {}", "Proxy-Authorization: NTLM <secret>"),
        ('-H \'Authorization: Digest user="a", response="{}"\' x', "-H 'Authorization: Digest <secret>' x"),
        ('Cookie: a="b"; c={}', "Cookie: <secret>"),
        ("curl -s -b 'a={}' x", "curl -s -b '<secret>' x"),
        ("**Password:** hunter", "**Password:** <secret>"),
        ("password: str = 'hunter'", "password: str = '<secret>'"),
        ("DB_PW=hunter", "DB_PW=<secret>"),
        ("echo 'hunter' | sudo -S ls", "echo '<secret>' | sudo -S ls"),
        ("IDENTIFIED BY 'hunter22';", "IDENTIFIED BY '<secret>';"),
    ],
)
def test_only_the_value_goes(text, expected):
    assert redact(text.format(made_up(14))) == expected


@pytest.mark.parametrize(
    "text",
    [
        '<add key="ApiKey" value="{}"/>',
        "- name: DB_PASSWORD\n  value: {}",
        "password: |\n  {}",
        "define('DB_PASSWORD', '{}');",
        "ENV API_KEY {}",
        "GITHUB_TOKEN_RO={}",
        "machine h login me password {}",
        "Incorrect API key provided: {}.",
        "数据库密码 {}",
    ],
)
@pytest.mark.parametrize("padding", ["", "line\n" * 200], ids=["short", "long"])
def test_a_random_word_near_the_name_of_a_secret_goes_in_any_form(text, padding):
    assert redact(padding + text.format("Qv7" + "xT2mKp9Lw4")) == padding + text.format("<secret>")


@pytest.mark.parametrize(
    "text",
    [
        "jané@acme.de jane%40acme.com",
        "jane@acme:~/shop$ ssh -p 22 jane@acme-db",
        "To github.com:acme/shop.git",
        "see wiki.acme.com/page or https://jira.acme.com/docs/1",
        "acme.default.svc.cluster.local acme.local:5432",
        "-I/home/jane/include /data/acme/x /users/jane/a.py",
        r"\/home\/jane\/a.py https:\/\/acme.com ~/.claude/projects/-Users-jane-shop",
    ],
)
def test_nothing_published_names_a_person_or_a_company(text):
    assert not re.search("jan|acme", redact(text, publishing=True))


def test_a_private_key_that_was_cut_off_still_goes():
    assert redact("-----BEGIN PRIVATE " + f"KEY-----\n{made_up(64)}\n{made_up(9)}") == "<secret>"


@pytest.mark.parametrize(
    "text",
    [
        "token: ${{ secrets.X }}",
        'curl -H "Authorization: Bearer $TOKEN"',
        "PGPASSWORD=$DB_PASS psql",
        "GH_TOKEN=$(gh auth token) gh pr list",
        "max_tokens=100",
        "const STORAGE_KEY = 'todos'; token: VerifiedToken;",
        "--- FAIL: TestPushPackClosesPackOnReceivePackError/HTTP2",
        "task-runner-configuration-file sk-learn-example-project",
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
        "opencv-python==4.8.0.76, version 1.2.3.4, node 20.11.1, react@18.2.0",
        "https://docs.python.org/3/library/re.html#re.sub",
        "https://developer.mozilla.org/en-US/docs/Web/API/Window/requestAnimationFrame",
        "def login(password: str, token: Token | None = None):",
        "Client(api_key=api_key, token=self.token, secret=os.environ['S'])",
        "SyntaxError: Unexpected token: '}'",
        "error: invalid token: signature has expired",
        "docker run -u 1000:1000 node:20@sha256:abc && git push -u origin main",
        "docker login --password-stdin; mkdir -p out",
        "use Bearer authentication",
        "Authorization: required. authorization: failed for user; authorization = request.headers",
        "the key uses sha256WithRSAEncryption, ed25519 or base64url; first_pass=2",
        "Fix the token parser in 3f786850e387550fdab836ed7e6dc881de23001b: TestTokenV2OverHTTP2",
        "password must match argon2_params, see auth/oauth2client.py",
        "import github.com/go-git/go-git/v6; actions/checkout@v4; cp .env.local settings.local.json",
        "sed -n '/start/p' a/b/c.txt 2>/dev/null >/tmp/out.log",
        "/memory review, GET /api/users/1, and/or </div>",
        "std::vec::Vec at 12:30:45, items[1::2]",
        "listen on 127.0.0.1 or 0.0.0.0",
        "密码：不能为空，输入/输出/错误/日志",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text, publishing=True) == text
    assert hide_paths(text) == text
    assert findings(text, publishing=True) == []


@pytest.mark.parametrize(
    ("text", "root", "expected"),
    [
        ("cd /home/jane/app && cat /home/jane/app/src/a.py", "/home/jane/app", "cd . && cat src/a.py"),
        ("/home/jane/app2/a.py:12", "/home/jane/app", "<path>/a.py:12"),
        ("ls /home/jane.", "", "ls <path>."),
        ("PATH=/usr/bin:/Users/jane/bin", "/", "PATH=/usr/bin:<path>/bin"),
        ("cc -I/home/jane/include >/home/jane/out", "", "cc -I<path>/include ><path>/out"),
        ("open file:///Users/Jane Doe/张三 (x)/a.txt now", "", "open <path>/a.txt now"),
        (r"cd /Users/Jane\ Doe/p", "", "cd <path>/p"),
        (r"in C:\Users\Jane Doe\p and more", "", "in <path>/p and more"),
        (r"cd C:\Users\Jane Doe", "", "cd <path>"),
        (r'"C:\\Users\\jane doe\\p\\a.py"', "", '"<path>/a.py"'),
        (r"type c:\users\Jane Doe\p\src\a.py", r"C:\Users\Jane Doe\p", r"type src\a.py"),
        ("/mnt/c/Users/Jane Doe/p", "", "<path>/p"),
        ("/tmp/agent/-home-jane-app/out.txt /tmp/build/x", "", "<path>/out.txt /tmp/build/x"),
        ("dial unix:///Users/jane/.colima/docker.sock: refused", "", "dial unix://<path>/docker.sock: refused"),
        ("sqlite:////home/jane/a.db", "", "sqlite:///<path>/a.db"),
        ("sqlite:////home/jane/app/a.db", "/home/jane/app", "sqlite:///a.db"),
        ("sqlite:///C:/Users/jane/a.db", "", "sqlite:///<path>/a.db"),
        ("unix:///var/run/docker.sock sqlite:///a.db", "", "unix:///var/run/docker.sock sqlite:///a.db"),
        ("/Applications/Xcode.app/Contents/Developer", "", "/Applications/Xcode.app/Contents/Developer"),
        ("打开/home/jane/a.py。", "", "打开<path>/a.py。"),
    ],
)
def test_paths_name_no_user(text, root, expected):
    assert hide_paths(text, root) == expected


def test_publishing_is_stricter_than_storing():
    text = "/usr/bin/env asked http://10.0.0.7:8080/x for jane@example.com."

    assert hide_paths(redact(text)) == text
    assert redact(text, publishing=True) == "<path>/env asked <url> for <email>."


def test_findings_say_what_stands_where_and_repeat_nothing():
    found = findings(f"fine\n  token=ghp_{made_up(36)}\nask a@example.com", publishing=True)

    assert str(found) == "[GitHub token at line 2, column 9, e-mail address at line 3, column 5]"


PIECES = [filled(rule.sample)[0] for rule in UNPUBLISHABLE] + list(" \n\"'=:/\\@.-，$<>") + ["token", "/home/a", "C:"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=8).map("".join)


@given(texts, st.booleans())
def test_redacting_twice_changes_nothing_and_leaves_no_finding(text, publishing):
    once = redact(text, publishing=publishing)

    assert redact(once, publishing=publishing) == once
    assert findings(once, publishing=publishing) == []


@given(texts, st.booleans())
def test_a_long_text_which_is_searched_by_line_is_redacted_like_a_short_one(text, publishing):
    padding = "\n" * 600

    assert redact(padding + text, publishing=publishing) == padding + redact(text, publishing=publishing)


@given(st.text(), st.text())
def test_a_token_goes_whatever_surrounds_it(before, after):
    assert made_up(36) not in redact(f"{before}ghp_{made_up(36)}{after}")


def test_a_programs_name_is_read_only_so_far():
    """Were it not, a line of nothing but its start would take quadratic time."""
    password = made_up(12)

    assert password not in redact(f"ldapsearch -x -w {password}")
    assert password in redact(f"ldap{'x' * 40} -x -w {password}")
