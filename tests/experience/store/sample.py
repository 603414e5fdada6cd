"""Writes a small store in the newest format, as `formatN.db` here: `python -m tests.experience.store.sample`.

Run it once for each new format. The sample of a released format is never written again.
"""

import os
import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import evolve

from experience import Library, capture
from experience.actor import Actor
from experience.store import database
from tests.acts import NO_YAML, given, repository
from tests.builders import fixed


def path_of(version):
    return Path(__file__).with_name(f"format{version}.db")


def fill(library):
    for module in ("yaml", "lxml", "numpy"):
        story = fixed("pytest", NO_YAML.replace("yaml", module), by=f"uv add {module}", session=module)
        (episode,) = capture.learn(library, [str(story.write(library.home))]).episodes
        lesson = library.get(episode.lesson)
        library.store.change(lesson, evolve(lesson, project=None, platform=None), "sample", "made portable")
    library.approve(1)
    library.supersede(2, "it was dropped")
    library.teach("构建前先生成代码", ["make gen"], everywhere=True)
    given(NO_YAML)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, chdir(repository(Path(scratch, "app"))):
        os.environ.update(HOME=scratch, EXPERIENCE_HOME=os.path.join(scratch, "home"))
        with Library(actor=Actor("person (terminal)", is_person=True)) as library:
            fill(library)
        shutil.copyfile(database.path_in(library.home), path_of(database.FORMAT))
