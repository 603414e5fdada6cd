@echo off
rem What scripts/install does, for PowerShell and cmd. Set PYTHON to choose a Python.
setlocal DisableDelayedExpansion
set "environment=%LOCALAPPDATA%\experience-tool"
set "programs=%USERPROFILE%\.local\bin"

if not defined PYTHON for %%p in (py.exe) do set "PYTHON=%%~$PATH:p"
if not defined PYTHON set PYTHON=python
"%PYTHON%" -c "import sys; sys.exit(sys.version_info < (3, 11))"
if errorlevel 1 (
    echo experience needs Python 3.11 or newer, and none was found. Set PYTHON to the path of one. 1>&2
    exit /b 1
)

echo Installing into "%environment%" 1>&2
if not exist "%environment%\Scripts\pip.exe" "%PYTHON%" -m venv --clear "%environment%"
"%environment%\Scripts\python.exe" -m pip install --quiet --quiet --disable-pip-version-check "%~dp0.."
if errorlevel 1 exit /b 1

rem The program names its environment, so a copy of it works too. One from another installation is left alone.
if not exist "%programs%" mkdir "%programs%"
if not exist "%programs%\experience.exe" copy "%environment%\Scripts\experience.exe" "%programs%" >nul
echo To run it by name, have this folder on your PATH: "%programs%" 1>&2

echo. 1>&2
"%environment%\Scripts\experience.exe" learn %*
