import pytest

from tests.real_hosts.claude_code import ClaudeCode
from tests.real_hosts.codex import Codex
from tests.real_hosts.dsh import Dsh
from tests.real_hosts.gemini_cli import GeminiCli
from tests.real_hosts.machine import Machine
from tests.real_hosts.model import ScriptedModel
from tests.real_hosts.opencode import OpenCode
from tests.real_hosts.pi import Pi
from tests.real_hosts.shop import lay_out


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    """DeepSeek Harness unpacks thousands of its own files into `~/.cache`, so all the machines share one."""
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def machine(tmp_path, cache):
    machine = Machine(tmp_path)
    (machine.home / ".cache").symlink_to(cache)
    lay_out(machine)
    return machine


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model
        model.shutdown()


@pytest.fixture
def installed(machine, model):
    """Sets up a host, given its driver, and runs the real `experience install` for it."""

    def install(driver):
        host = driver(machine, model)
        host.install()
        return host

    return install


@pytest.fixture(params=[ClaudeCode, Codex, Dsh, OpenCode, Pi, GeminiCli])
def host(request, installed):
    return installed(request.param)
