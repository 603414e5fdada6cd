"""The import path of the `correction-logger` plugin, so that its callers run on experience unchanged."""

from experience import CorrectionError, CorrectionLogger, CorrectionLoggerAdapter, MemoryAdapter, __version__

__all__ = ["CorrectionError", "CorrectionLogger", "CorrectionLoggerAdapter", "MemoryAdapter", "__version__"]
