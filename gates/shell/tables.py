"""What we know about particular programs. Teaching the parser a new one means adding it here."""


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


POSIX_SHELLS = frozenset(_names("sh, bash, zsh, dash, ksh, ash, fish"))
"""Those that are read with the POSIX grammar, which for fish is near enough."""
POWERSHELLS = frozenset(("pwsh", "powershell"))
WINDOWS_SHELLS = POWERSHELLS | {"cmd"}
SHELLS = POSIX_SHELLS | WINDOWS_SHELLS

SCRIPT_FLAGS = {
    **dict.fromkeys(POWERSHELLS, ("-command", "-c")),
    "cmd": ("/c", "/k", "//c"),  # Git Bash would take `/c` for a path.
    "nix-shell": ("--run", "--command"),
    "su": ("-c",),
}
"""All that follows one of these flags is a script."""

CMDLET_VERBS = {
    "plumbing": "write push pop wait read",
    "ask": "test resolve compare",
    "look": "get select where foreach sort group measure format out convert convertto convertfrom join split find tee",
    "prepare": """set new add remove clear copy move rename start stop restart install uninstall update import export
        enable disable register unregister unblock expand compress""",
    "work": "invoke",
}
"""The verbs that cmdlets' names start with, by what such a cmdlet is for."""

CMDLET_ALIASES = dict(
    pair.split()
    for pair in _names(
        """% foreach-object, foreach foreach-object, ? where-object, where where-object, select select-object,
        measure measure-object, group group-object, ft format-table, fl format-list, gc get-content, type get-content,
        gci get-childitem, gi get-item, gcm get-command, sls select-string, sl set-location, ni new-item,
        ri remove-item, del remove-item, rd remove-item, copy copy-item, move move-item, iex invoke-expression"""
    )
)

CMDLET_VALUED_FLAGS = frozenset(
    _names(
        """-erroraction, -encoding, -totalcount, -head, -tail, -first, -last, -skip, -index, -depth, -filter, -include,
        -exclude, -pattern, -context, -property, -expandproperty, -itemtype, -value, -executionpolicy"""
    )
)
"""In lower case, as PowerShell takes any. `-Path` is left out, so that a path is an operand with or without it."""

WRAPPERS: dict[str, int] = {
    **dict.fromkeys(
        _names(
            """env, sudo, doas, time, nice, ionice, nohup, setsid, stdbuf, unbuffer, command, builtin, exec, xargs,
            caffeinate, xvfb-run, xcrun, arch, wsl, cross-env, dotenv, corepack, rtk, rtk proxy,
            npx, pnpx, bunx, npm exec, pnpm exec, pnpm dlx, yarn exec, yarn dlx, bun x, volta run, fnm exec,
            python -m, uvx, uv run, uv tool run, poetry run, pipenv run, pdm run, hatch run, rye run, pipx run,
            pixi run, conda run, mamba run, micromamba run, pyenv exec, coverage run,
            bundle exec, rbenv exec, composer exec, stack exec, cabal exec, opam exec, asdf exec, devbox run,
            mise exec --, mise x --, nix develop -c, nix develop --command, dotnet tool run, op run, doppler run"""
        ),
        0,
    ),
    **dict.fromkeys(
        _names(
            """timeout, gtimeout, flock, taskset, chroot, direnv exec, rustup run, nvm exec, kubectl exec,
            docker exec, docker compose exec, docker compose run, podman exec"""
        ),
        1,
    ),
}
"""Programs that run another command, with the number of operands of their own that come before it."""

ELSEWHERE = frozenset(_names("docker exec, docker compose exec, docker compose run, podman exec, kubectl exec, wsl"))
"""The wrappers whose command runs in a container or on another machine."""

UNCLUSTERED = frozenset(_names("find, go, java, javac, gcc, clang, swift, xcodebuild, ffmpeg, openssl, terraform, mvn"))
"""Programs for which `-name` is one flag, and not four."""

ALIASES = {"py": "python", "nodejs": "node", "gradlew": "gradle", "mvnw": "mvn", "gmake": "make"}

SUBCOMMANDS = frozenset(
    _names(
        """git, git stash, git worktree, git remote, git submodule, hg, svn, jj, glab, glab mr,
        gh, gh pr, gh issue, gh run, gh repo, gh release, gh workflow, gh auth,
        npm, pnpm, yarn, bun, deno, turbo, nx, next, vite, playwright, prisma, biome, wrangler, nvm,
        pip, uv, uv pip, uv tool, uv python, poetry, pipenv, pdm, hatch, rye, pipx, pixi, conda, mamba, micromamba,
        ruff, pre-commit, alembic, django-admin, pyenv,
        cargo, cargo insta, cargo nextest, rustup, go, go mod, go tool, golangci-lint, zig, swift, dotnet, mix,
        flutter, dart, stack, cabal, bundle, gem, rails, rake, composer, mvn, gradle, sbt, bazel,
        make, just, task, mise, meson, nix,
        docker, docker compose, docker-compose, podman, kubectl, helm, terraform, aws, gcloud, az,
        php, php artisan, pod, prisma migrate, prisma db, supabase, vercel, firebase, pulumi, dbt, expo, astro, ng,
        apt, apt-get, apk, dnf, yum, brew, winget, choco, systemctl"""
    )
)
"""The next plain word after one of these belongs to the family."""

RUNS_SCRIPTS = frozenset(("npm", "pnpm", "yarn", "bun"))
"""For these, `run test` and `test` are one family."""

INTERPRETERS = SHELLS - {"cmd"} | frozenset(_names("python, node, tsx, ts-node, ruby, perl, php, Rscript, bun"))
"""The script that one of these runs belongs to the family."""

_VALUED_FLAGS = {
    "env": "-u --unset -C --chdir",
    "sudo, doas": "-u --user -g --group -D --chdir -p",
    "time": "-f -o",
    "nice, ionice": "-n -c",
    "timeout, gtimeout": "-s --signal -k --kill-after",
    "flock": "-w --timeout",
    "xargs": "-I -n -P -L -d -a -s -E",
    "xvfb-run": "-s -n",
    "wsl": "-d -u --cd",
    "dotenv": "-e -f",
    "npx, bunx, npm exec": "-p --package -w --workspace",
    "npm": "--prefix -w --workspace --registry --cache",
    "pnpm, pnpm exec": "-C --dir -F --filter",
    "yarn, bun, turbo": "--cwd --filter",
    "python": "-c -W -X",
    "node": "-e --eval -p -r --require --import --loader",
    "bash, sh, zsh": "-o",
    "uv, uv run, uvx, uv tool run": """--with --with-requirements --with-editable --from -p --python --project
        --directory --package --extra --group --env-file --index --index-url --cache-dir""",
    "pipx run": "--spec --python",
    "poetry": "-C --directory -P --project",
    "pip": "-r --requirement -c -i --index-url --extra-index-url -t --target",
    "conda run, mamba run, micromamba run, conda, mamba, micromamba": "-n --name -p --prefix",
    "pixi run": "-e --environment",
    "pytest": "-k -m -p -n -c -o -W --tb --maxfail --rootdir --ignore --deselect --timeout",
    "cargo": "-p --package --features -F --manifest-path --target --target-dir --bin --test --profile -j",
    "go": "-C -run -skip -tags -timeout -count -o -ldflags",
    "make": "-C -f",
    "just": "-f --justfile -d --working-directory",
    "mvn": "-pl -f -P -s",
    "gradle": "-p -x --tests",
    "git": "-C -c --git-dir --work-tree",
    "git commit, git tag, git merge": "-m --message -F --file",
    "git log": "-n",
    "gh": "-R --repo --json -q --jq --title --body",
    "docker": "--context -H --file --profile --project-name --env-file",
    "docker compose, docker-compose": "-f --file -p --project-name --profile --env-file",
    "docker exec, docker compose exec, docker compose run, podman exec": "-e --env -u --user -w --workdir -v",
    "kubectl, kubectl exec, helm": "-n --namespace --context -c --container",
    "grep, egrep, fgrep": "-e --regexp -f --file -A -B -C -m --include --exclude --exclude-dir",
    "rg": "-e --regexp -f --file -A -B -C -m -g --glob -t --type -T --max-count --max-depth",
    "head, tail": "-n -c --lines --bytes",
    "sed": "-e --expression -f --file",
    "awk, gawk": "-F -v -f",
}
VALUED_FLAGS = {name: frozenset(flags.split()) for names, flags in _VALUED_FLAGS.items() for name in _names(names)}
"""Flags whose value is the next word."""

USE_THE_PATH = frozenset(_names("env, time, nice, nohup, stdbuf, command, exec, xargs, timeout, gtimeout, caffeinate"))
"""Wrappers that look for their program just where the shell would."""
