"""`experience article`: the steps that the session-to-knowledge skill drives, and `draft`, which needs no agent."""

import functools
import os
import shutil
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

import click

from commands.cli.arguments import text_of
from commands.cli.reply import Reply, bold, count, dim
from commands.cli.request import Request
from experience import clock
from experience.articles import checks, locating
from experience.articles.article_folder import ArticleFolder, linkable_lessons
from experience.articles.manuscript import LANGUAGES
from experience.articles.protocol import chunks, finishing, marking, preparation, tasks
from experience.articles.protocol.checkpoint import opened, run_folder
from experience.articles.sources import Source
from experience.errors import ExperienceError, StoreError
from experience.hosts import HOSTS
from experience.store import injections
from experience.transcripts import size_and_time
from gates.redaction import findings
from gates.trace import Session

REFUSED, FINDINGS = 2, 3

_source = click.argument("source", required=False)
_run = click.argument("run")
_project = click.option("--project", type=click.Path(path_type=Path), metavar="DIR", help="The project to write into.")


@click.group()
def article() -> None:
    """Turn a session into an article that is backed by evidence.

    For an article worth sharing, ask your agent to use the session-to-knowledge skill. It writes the prose, and runs
    the steps below, which check every quotation and print JSON.

    Without an agent, `draft` gives an evidence pack: the error, the change and the pass, quoted under an article's
    headings. SOURCE is a session's id or a file, such as a saved terminal.

    \b
    Examples:
      experience article draft ~/Downloads/session.jsonl
      experience article draft 0199a3c4-7b1e-4c2d-9f3a-5e6d7c8b9a01 --lang zh
    """


@article.command()
@_source
@_project
@click.option("--lang", type=click.Choice(LANGUAGES, case_sensitive=False), default="en", help="English or Chinese.")
@click.pass_obj
def draft(request: Request, source: str | None, project: Path | None, lang: str) -> Reply:
    """Quote a session's proved fixes as an evidence pack, without a model."""
    from experience.articles import drafting

    found = _located(source)
    shelf = _shelf(request, locating.project_for(found, project), found.session)
    written = drafting.draft(found, shelf, lang, _local_time())
    linked = f", linked to {', '.join(written.lessons)}" if written.lessons else ""
    note = f"{count(written.problems, 'problem')} with verified success{linked}. Read it before you share it."
    more = "This is the evidence alone. For an article that explains it, ask your agent for session-to-knowledge."
    return Reply(written, [bold(written.title), written.path, dim(note), dim(more)])


@article.command()
@_project
@click.pass_obj
def index(request: Request, project: Path | None) -> Reply:
    """Bring the index up to date with the articles and the lessons."""
    shelf = _shelf(request, project or Path(request.library.project.root))
    if not shelf.folder.is_dir():
        return Reply({"path": None}, [f"There are no articles yet. Write one with: {request.command('article draft')}"])
    path = str(shelf.update_index())
    return Reply({"path": path}, [path])


def _step(step: Callable[..., Reply]) -> click.Command:
    """A step of the protocol answers in JSON even when it refuses."""

    @functools.wraps(step)
    def answering(**arguments: object) -> Reply:
        try:
            return step(**arguments)
        except (ExperienceError, OSError) as error:
            click.get_current_context().obj.warn(str(error))
            answer = {"refused": error.reasons if isinstance(error, checks.RefusalError) else [str(error)]}
            if isinstance(error, locating.SeveralSessionsError):
                answer["matches"] = error.matches
            return Reply(answer, exit_code=FINDINGS if isinstance(error, checks.PrivacyError) else REFUSED)

    return article.command()(answering)


@_step
@_source
@_project
def locate(source: str | None, project: Path | None) -> Reply:
    """Find a session's file, and the project for its article."""
    found = _located(source)
    where = {"path": str(found.path), "project": str(locating.project_for(found, project))}
    return Reply({**where, "host": found.session.host or None, "bytes": size_and_time(str(found.path))[0]})


@_step
@_source
@_project
@click.option(
    "--context-tokens",
    type=int,
    metavar="N",
    help=f"The size of the workers' context. A chunk takes 40% of it, but at most {chunks.LARGEST >> 10} KiB, so any N "
    f"over {chunks.ENOUGH_TOKENS:,} gives the same chunks. Without it, a chunk is {chunks.WHEN_UNKNOWN >> 10} KiB.",
)
@click.option("--last-message", metavar="FILE", help="What the user said last, if the host lost it; - for stdin.")
@click.option("--restart", is_flag=True, help="Throw away an earlier run on this source.")
def prepare(
    source: str | None, project: Path | None, context_tokens: int | None, last_message: str | None, restart: bool
) -> Reply:
    """Redact a session and cut it into chunks, or resume doing so."""
    found = _located(source)
    shelf, resent = ArticleFolder(locating.project_for(found, project)), text_of(last_message) if last_message else ""
    return Reply(preparation.prepare(found, shelf, context_tokens=context_tokens, last_message=resent, restart=restart))


@_step
@_run
def status(run: str) -> Reply:
    """Say what comes next, and at the end list the cards."""
    with opened(run_folder(run)) as checkpoint:
        return Reply(tasks.status(checkpoint))


@_step
@_run
def confirm(run: str) -> Reply:
    """Record that the user accepts the estimate."""
    with opened(run_folder(run)) as checkpoint:
        tasks.confirm(checkpoint)
        return Reply(tasks.status(checkpoint))


@_step
@_run
@click.option(
    "--lease",
    type=click.FloatRange(0, 86400),
    default=tasks.LEASE_SECONDS,
    metavar="SECONDS",
    help="How long it is held.",
)
def claim(run: str, lease: float) -> Reply:
    """Take the next chunk for a worker."""
    with opened(run_folder(run)) as checkpoint:
        taken = tasks.claim(checkpoint, lease)
        return Reply(taken or {"claim": None, "next": tasks.status(checkpoint).next})


@_step
@_run
@click.argument("claim")
@click.argument("file", default="-")
def mark(run: str, claim: str, file: str) -> Reply:
    """Hand in a worker's answer, from FILE or stdin."""
    marking.mark(run_folder(run), claim, text_of(file))
    return Reply({"marked": claim})


@_step
@_run
@click.argument("claim")
def bisect(run: str, claim: str) -> Reply:
    """Halve a chunk that was too large for the model."""
    with opened(run_folder(run)) as checkpoint:
        tasks.bisect(checkpoint, claim)
        return Reply(tasks.status(checkpoint))


@_step
@_run
@click.argument("claim", required=False)
@click.option("--failed", is_flag=True, help="Instead, give new attempts to the chunks that have none left.")
def requeue(run: str, claim: str | None, failed: bool) -> Reply:
    """Give back one claim, or all of them."""
    with opened(run_folder(run)) as checkpoint:
        if failed:
            tasks.forgive(checkpoint)
        else:
            tasks.requeue(checkpoint, claim)
        return Reply(tasks.status(checkpoint))


@_step
@click.argument("file", default="-")
def scan(file: str) -> Reply:
    """Look for what must not be published, in FILE or stdin."""
    found = [
        {"kind": one.kind, "line": one.line, "column": one.column} for one in findings(text_of(file), publishing=True)
    ]
    return Reply({"findings": found}, exit_code=FINDINGS if found else 0)


@_step
@_run
@click.argument("file", default="-")
@click.option("--lang", type=click.Choice(LANGUAGES, case_sensitive=False), help="By default, that of the headings.")
@click.pass_obj
def finalize(request: Request, run: str, file: str, lang: str | None) -> Reply:
    """Check the manuscript in FILE or stdin, and write the article."""
    folder, markdown = run_folder(run), text_of(file, finishing.LONGEST_MANUSCRIPT)
    shelf = _shelf(request, folder.parents[2])
    with opened(folder) as checkpoint:
        return Reply(finishing.finalize(checkpoint, shelf, markdown, _local_time(), lang))


@_step
@_run
def clean(run: str) -> Reply:
    """Remove a run's checkpoint."""
    folder = run_folder(run)
    shutil.rmtree(folder)
    return Reply({"removed": str(folder)})


def _located(source: str | None) -> Source:
    """Gemini CLI does not tell its shell the session, but it tells the prompt hook where the transcript is."""
    untold = (name for host in HOSTS.values() if not host.session_variable for name in host.shell_variables)
    if not source and any(map(os.environ.get, untold)):
        library = click.get_current_context().obj.library
        turn = library.has_store and injections.last_turn(library.store, library.project)
        source = turn["transcript"] if turn else None
    return locating.locate(source)


def _shelf(request: Request, project: Path, session: Session | None = None) -> ArticleFolder:
    """An article does not depend on the store, so one that cannot be read only costs it its links."""
    try:
        return ArticleFolder(project, linkable_lessons(request.library, project, session))
    except StoreError as error:
        request.warn(f"{error} The article is not linked to lessons.")
        return ArticleFolder(project)


def _local_time() -> datetime:
    return clock.now().astimezone()
