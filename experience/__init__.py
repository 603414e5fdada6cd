"""The Python API. Each name is imported when first used, because every hook passes through this file."""

__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from experience.analysis.history import History as History
    from experience.analysis.history import extract_tool_sequences as extract_tool_sequences
    from experience.analysis.mining.clusters import cluster_sessions as cluster_sessions
    from experience.analysis.mining.model import ProcessModel as ProcessModel
    from experience.analysis.mining.model import check_conformance as check_conformance
    from experience.analysis.mining.model import discover_process_model as discover_process_model
    from experience.analysis.mining.patterns import find_frequent_patterns as find_frequent_patterns
    from experience.analysis.mining.sequence import ToolSequence as ToolSequence
    from experience.corrections.errors import CorrectionError as CorrectionError
    from experience.corrections.logger import CorrectionLogger as CorrectionLogger
    from experience.corrections.logger import CorrectionLoggerAdapter as CorrectionLoggerAdapter
    from experience.corrections.logger import MemoryAdapter as MemoryAdapter
    from experience.errors import ExperienceError as ExperienceError
    from experience.errors import StoreError as StoreError
    from experience.lessons.lesson import Lesson as Lesson
    from experience.lessons.lesson import Status as Status
    from experience.lessons.lesson import Text as Text
    from experience.library import Library as Library

_MODULES = {
    "CorrectionError": "corrections.errors",
    "CorrectionLogger": "corrections.logger",
    "CorrectionLoggerAdapter": "corrections.logger",
    "ExperienceError": "errors",
    "History": "analysis.history",
    "Lesson": "lessons.lesson",
    "Library": "library",
    "MemoryAdapter": "corrections.logger",
    "ProcessModel": "analysis.mining.model",
    "Status": "lessons.lesson",
    "StoreError": "errors",
    "Text": "lessons.lesson",
    "ToolSequence": "analysis.mining.sequence",
    "check_conformance": "analysis.mining.model",
    "cluster_sessions": "analysis.mining.clusters",
    "discover_process_model": "analysis.mining.model",
    "extract_tool_sequences": "analysis.history",
    "find_frequent_patterns": "analysis.mining.patterns",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(__import__(f"{__name__}.{_MODULES[name]}", fromlist=[name]), name)


def __dir__() -> list[str]:
    return __all__
