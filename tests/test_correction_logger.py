import subprocess
import sys

PROGRAM = """
from correction_logger import CorrectionLogger
print(CorrectionLogger().log_correction("wrong port", "it is 80", "it is 8080"))
"""


def test_a_program_written_for_the_plugin_runs_unchanged(library):
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True)

    assert library.get(done.stdout.strip()).correction.corrected_response == "it is 8080"
