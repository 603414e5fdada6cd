"""Fuzz one target with atheris, which is no dependency of ours: `pip install atheris` first.

    python -m tests.fuzz.run TARGET CORPUS_FOLDER -max_total_time=120

What follows the folder goes to libFuzzer. An input that fails is saved in the folder: make it a seed.
"""

import sys
from pathlib import Path

import atheris


def main():
    with atheris.instrument_imports(include=["experience", "gates"]):
        from experience.transcripts import raw_fields
        from tests.fuzz.targets import TARGETS

        raw_fields()  # Imports the readers while imports are instrumented.
    if len(sys.argv) < 3 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTargets: {', '.join(TARGETS)}")
    target, corpus = TARGETS[sys.argv[1]], Path(sys.argv[2])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={corpus}/", "-timeout=5", *sys.argv[3:]], target.check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
