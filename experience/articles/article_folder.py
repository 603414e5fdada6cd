"""The `session-knowledge` folder of a project: its articles, their index, and their links to lessons."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

import yaml
from attrs import frozen
from filelock import FileLock

from experience import projects, textfile
from experience.articles import checks, page
from experience.articles.manuscript import Dossier, Flaw, Manuscript
from experience.articles.records import publishable
from experience.errors import ExperienceError
from experience.lessons.lesson import Lesson
from experience.library import Library
from gates.output.symptom import shows, symptom_of
from gates.redaction import findings
from gates.trace import Session

FOLDER = "session-knowledge"
INDEX = "INDEX.md"

_BEGIN, _END = "<!-- articles: `experience article` rewrites this table -->", "<!-- end of articles -->"
_HEADER = ("| Date | Article | Lessons |", "| --- | --- | --- |")
_LONGEST_SLUG = 60


@frozen
class Article:
    path: str
    title: str
    problems: int
    lessons: tuple[str, ...]


@frozen
class ArticleFolder:
    project: Path
    lessons: Sequence[Lesson] = ()
    """Those that an article here may be linked to."""

    @property
    def folder(self) -> Path:
        return self.project / FOLDER

    def work_folder(self) -> Path:
        """Where checkpoints live. It ignores itself, so the project's own `.gitignore` is left alone."""
        work = self.folder / ".work"
        if not (work / ".gitignore").exists():
            try:
                textfile.replace(work / ".gitignore", "*\n")
            except OSError as error:
                raise ExperienceError(
                    f"Cannot write in {self.project}: {error.strerror}. Name another folder with --project."
                ) from None
        return work

    def publish(self, manuscript: Manuscript, dossier: Dossier, later: checks.Later, now: datetime) -> Article:
        if reasons := checks.objections(manuscript, dossier, later):
            raise checks.RefusalError(reasons)
        symptoms = list(
            dict.fromkeys(line for each in manuscript.problems for line in _symptoms(each, dossier) if line)
        )
        linked = self._linked(symptoms)
        title = " ".join(manuscript.title.split())
        facts = {"title": title, "date": f"{now:%Y-%m-%d}", "symptoms": symptoms}
        front = yaml.safe_dump(facts, allow_unicode=True, sort_keys=False, width=1000)
        body = page.render(manuscript, dossier, linked)
        if found := findings(f"{body}\n{manuscript.slug}", publishing=True):
            raise checks.PrivacyError(found)
        name = f"{now:%Y-%m-%d-%H%M}-{_slug(manuscript.slug) or _slug(title) or 'session'}.md"
        self.work_folder()
        path = textfile.create(self.folder / name, f"---\n{front}---\n\n{body}")
        self.update_index()
        return Article(path, title, len(manuscript.problems), tuple(name for name, _ in linked))

    def update_index(self) -> Path:
        """Rebuilt from the articles, so that it also names lessons learned since. Text around the table is kept."""
        index = self.folder / INDEX
        with FileLock(self.work_folder() / "index.lock"):
            rows = [self._row(path) for path in sorted(self.folder.glob("[0-9]*.md"), reverse=True)]
            text = textfile.read(index) if index.exists() else "# Session knowledge\n"
            before, _, rest = text.partition(_BEGIN)
            table = "\n".join([_BEGIN, "", *_HEADER, *rows, "", _END])
            after = rest.partition(_END)[2] if _END in rest else f"\n{rest}"
            textfile.replace(index, f"{before.rstrip()}\n\n{table}{after}")
        return index

    def _row(self, path: Path) -> str:
        title, symptoms = _front_matter(path)
        lessons = "; ".join(f"{name}: {page.escaped(about)}" for name, about in self._linked(symptoms))
        label = page.escaped(title)
        cells = (path.name[:10], f"[{label}]({quote(path.name)})", lessons)
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"

    def _linked(self, symptoms: Sequence[str]) -> list[tuple[str, str]]:
        seen = "\n".join(symptoms)
        return [
            (lesson.id, publishable(lesson.title))
            for lesson in self.lessons
            if lesson.symptom and shows(publishable(lesson.symptom), seen)
        ]


def linkable_lessons(library: Library, project: Path, session: Session | None = None) -> list[Lesson]:
    """The standing lessons of the project that gets the article, and of the one that the session worked in."""
    if not library.has_store:
        return []
    homes = [projects.locate(str(project.absolute()))]
    if session:
        homes.append(projects.locate(session.folder, session.remote))
    standing = (lesson for lesson in library.lessons(all_projects=True) if not lesson.vetoed)
    return [lesson for lesson in standing if any(home.holds(lesson.project) for home in homes)]


def _symptoms(problem: Flaw, dossier: Dossier) -> list[str]:
    """A lesson has the most telling line of the record, and the writer may have quoted another."""
    texts = (dossier.record(problem.problem).text, dossier.cards[problem.problem].quote)
    outputs = (text.partition("\n")[2] if text.startswith("$ ") else text for text in texts)
    return [problem.symptom] if problem.symptom else [publishable(symptom_of(output)) for output in outputs]


def _front_matter(path: Path) -> tuple[str, list[str]]:
    """An article that a person has rewritten beyond recognition is still listed, by its name."""
    try:
        facts = yaml.safe_load(textfile.read(path).removeprefix("---\n").partition("\n---\n")[0])
        return str(facts["title"]), [str(symptom) for symptom in facts.get("symptoms") or ()]
    except (ExperienceError, yaml.YAMLError, TypeError, KeyError, ValueError):
        return path.stem, []


def _slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "replace").decode().lower()
    slug = "-".join(re.findall(r"[a-z0-9]+", plain))
    return slug if len(slug) <= _LONGEST_SLUG else slug[: _LONGEST_SLUG + 1].rsplit("-", 1)[0]
