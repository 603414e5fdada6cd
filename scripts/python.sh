# Sourced by the other scripts: finds the clone and a Python that is new enough. Set PYTHON to choose one.

clone="$(cd "$(dirname "$0")/.." && pwd)"

find_python() {
    for python in ${PYTHON:+"$PYTHON"} python3 python3.14 python3.13 python3.12 python3.11; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    echo "experience needs Python 3.11 or newer, and none was found. Name one with PYTHON=/path/to/python." >&2
    return 1
}

make_environment() {
    "$1/bin/python" -m pip --version >/dev/null 2>&1 && return
    python="$(find_python)"
    "$python" -m venv --clear "$1"
}

pip_install() {
    python="$1/bin/python"
    shift
    "$python" -m pip install --quiet --quiet --disable-pip-version-check "$@"
}
