"""Made-up secrets in the forms that commands give them, and what only looks like one."""

import pytest

from gates.redaction import findings, redact, redact_for_team
from gates.redaction.tokens import PREFIXES
from tests.gates.test_redaction import made_up

PADDING = pytest.mark.parametrize("padding", ["", "line\n" * 200], ids=["short", "long"])


@PADDING
@pytest.mark.parametrize("secret", ["Winter2026x", "Sunfl0wer!x7Q", "Kq7x[9mZ!p2w", "Kq7x(9m)Zp2w", "0x" + "3e0a" * 16])
@pytest.mark.parametrize(
    "form",
    [
        "forge script a.sol --private-key {} --broadcast",
        "forge create --private-key={}",
        "keytool -list -storepass {} -v",
        "keytool -importkeystore -srcstorepass {}",
        "apksigner sign --ks-pass pass:{} app.apk",
        "openssl pkcs12 -passin pass:{} -in a.p12",
        "openssl enc -d -k {}",
        "sqlplus scott/{}@orcl",
        "error: could not log in as scott/{}@//db:1521/orcl",
        "helm install a --set db.adminPass={}",
        "java -Dspring.mail.pass={} -jar a.jar",
        "DB_PASSWORD={} make",
        "PGPASS={} make",
        "Connect-Server -Password {}",
        "influx -username a -password {}",
        "tool --azure-storage-account-key {}",
        "tool --db_password {}",
        "tool --adminPassword {}",
        "tool --verbose --pass {}",
        "redis-server --requirepass {}",
        "http --auth jane:{} example.com",
        "curl -u :{} example.com",
        "7z x -y -p{} a.7z",
        "htpasswd -nb jane {} > users",
        "smbclient -L files -U jane%{}",
        "twine upload -u me -p {} dist/a.whl",
        "gh secret set DEPLOY -b {}",
        "setx API_TOKEN {}",
        "dotnet user-secrets set Db:Password {}",
        "echo {} | gh auth login --with-token",
    ],
)
def test_a_secret_is_known_by_what_takes_it(form, secret, padding):
    assert redact(padding + form.format(secret)) == padding + form.format("<secret>")


@pytest.mark.parametrize(
    ("form", "secret"),
    [
        ("DB_PASSWORD='{}' make", "$ummerBreeze"),
        ("keytool -storepass {}", "changeit"),
        ("sqlplus -s scott/{}@orcl", "tiger"),
        ("curl -u admin:{} example.com", "admin"),
        ("docker exec web curl -u root:{} example.com", "root"),
        ("cast wallet address --mnemonic '{}'", "plum wine door knock twice"),
        ('MNEMONIC="{}"', "plum wine door knock twice"),
        ("tool --key {}", "9f3a1c7be2" * 3),
        ("mvn -Dsonar.login={}", "squ_" + "9f3a1c7be2" * 4),
    ],
)
def test_so_is_one_that_looks_like_words_or_a_hash(form, secret):
    assert redact(form.format(secret)) == form.format("<secret>")


@PADDING
def test_a_token_is_known_by_its_prefix_with_no_name_near_it(padding):
    kept = [one for one in PREFIXES.split() if redact(f"{padding}see {one}{made_up(32)}.") != f"{padding}see <secret>."]

    assert kept == []


@pytest.mark.parametrize(
    "text",
    [
        "docker run -u node:node app npm test",
        "-u node:node",
        "docker compose run --user app:web app",
        "GOOGLE_APPLICATION_CREDENTIALS=keys/dev.json pytest",
        "GOOGLE_APPLICATION_CREDENTIALS=/Users/jane/gcp pytest",
        r"set GOOGLE_APPLICATION_CREDENTIALS=C:\keys\dev.json",
        "ansible-playbook --private-key ~/.ssh/id_ed25519 --ask-pass site.yml",
        "curl --key client2024Prod.pem --cert client.crt",
        "docker build --secret id=npmrc,src=.npmrc .",
        "openssl rsa -passin env:PHRASE -passout file:phrase",
        "ffmpeg -pass 2 -i a.mp4; tool --bypass cache --max-token 4096",
        "aws s3api get-object --key reports/2024/q1a2b3c4.csv",
        "ssh-keygen -t ed25519 -N '' -f id",
        "npm_config_registry=x npm_package_devDependencies_typescript hf_hub_download_with_retries",
        "uses: actions/setup-node@v4, Azure/Login2Go@main, go get a/b@feature",
        "firstPass = scan; PASSWORD='$DB_PASSWORD'; token = b64decode(raw); secret = args[0]",
        "git config credential.helper store; set the token in the settings",
    ],
)
def test_a_name_a_group_or_a_file_is_no_secret(text):
    assert (redact(text), findings(text)) == (text, [])


@pytest.mark.parametrize(
    "command",
    [
        "JAVA_HOME=/usr/lib/jvm/java-17-openjdk-amd64 ./gradlew test",
        "PATH=/opt/homebrew/bin:~/go/bin:$PATH make",
        r'"C:\Program Files\Git\bin\bash.exe" -c make',
        "curl http://localhost:8080/health http://127.0.0.1:3000/ http://[::1]:80 http://host.docker.internal:5432",
        "DATABASE_URL=postgres://postgres@localhost:5432/test DOCKER_HOST=unix:///var/run/docker.sock make",
    ],
)
def test_a_team_gets_a_command_that_runs(command):
    assert redact_for_team(command, "/home/jane/app") == command


def test_a_team_gets_nothing_that_names_a_person_or_another_machine():
    text = "/home/jane/app/a /home/jane/b/c jane@acme.com https://localhost.acme.com/a redis://:hunter@localhost"

    assert redact_for_team(text, "/home/jane/app") == "a <path>/c <email> <url> redis://:<secret>@localhost"
