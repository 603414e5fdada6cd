"""What a dialog would do, shown as the person types. Nothing is changed."""

from attrs import evolve
from flask import jsonify, request
from flask.typing import ResponseReturnValue

from commands.page import forms
from commands.page.reviewer import Reviewer
from experience import clock
from experience.lessons import wording
from experience.lessons.lesson import Origin
from experience.review import inbox
from experience.textfile import visible


def injected(reviewer: Reviewer) -> ResponseReturnValue:
    """What the agent would be given for the text in the editor, or for a lesson that is being taught."""
    with reviewer.reading() as library:
        if "problem" in request.form:
            lesson = library.store.blank(forms.BLANK, Origin.MANUAL, clock.now())
            text = forms.taught_in(request.form)
        else:
            lesson = library.get(forms.ids_in(request.form)[0])
            text = forms.text_in(request.form, lesson.as_offered.text)
        return jsonify(injected=wording.render(lesson.worded(library.storable(text))))


def stop_record(reviewer: Reviewer) -> ResponseReturnValue:
    """What the typed patterns would have stopped."""
    with reviewer.reading() as library:
        lesson = library.get(forms.ids_in(request.form)[0])
        record = inbox.stop_record(library, evolve(lesson, stop=forms.stop_in(request.form, lesson.stop)))
        return jsonify(record=visible(f"It {record}." if record else "It matches no call on record."))
