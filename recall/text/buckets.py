"""Feature buckets: broad things that a prompt and a lesson can agree on. They boost a match and never create one."""

BUCKETS = {
    "#error": (3.0, "error exception fail failed fails failing failure fatal crash traceback"),
    "#node": (2.6, "node nodejs npm npx pnpm yarn bun javascript typescript tsc package.json node_modules"),
    "#python": (2.6, "python python3 pip pip3 uv poetry conda venv pytest pyproject.toml requirements.txt"),
    "#rust": (2.6, "rust cargo rustc rustup crate cargo.toml"),
    "#go": (2.6, "golang gofmt go.mod goroutine"),
    "#jvm": (2.6, "java jvm jdk maven gradle gradlew kotlin pom.xml"),
    "#ruby": (2.6, "ruby gem bundler rails rspec gemfile"),
    "#php": (2.6, "php composer laravel phpunit"),
    "#dotnet": (2.6, "dotnet nuget msbuild csproj"),
    "#module": (2.2, "module modules package packages import dependency dependencies"),
    "#container": (2.2, "docker dockerfile compose container kubernetes kubectl helm pod"),
    "#database": (2.2, "database sql postgres mysql sqlite redis mongodb"),
    "#git": (2.2, "git github gitlab commit branch"),
    "#system": (2.2, "linux ubuntu debian macos windows"),
}
"""Each bucket's weight and its words."""

ECOSYSTEMS = frozenset(("#node", "#python", "#rust", "#go", "#jvm", "#ruby", "#php", "#dotnet"))
BUCKET_OF = {word: name for name, (_, members) in BUCKETS.items() for word in members.split()}

_WHOLE_WEIGHT = sum(weight for weight, _ in BUCKETS.values())


def buckets_of(words: set[str]) -> set[str]:
    return {BUCKET_OF[word] for word in words if word in BUCKET_OF}


def is_tool(word: str) -> bool:
    """Whether the word names one tool, as `pytest` and `docker` do. `python` and `module` are too broad."""
    return BUCKET_OF.get(word) in (*ECOSYSTEMS, "#container") and f"#{word}" not in BUCKETS


def at_odds(ours: set[str], theirs: set[str]) -> bool:
    """Whether both name an ecosystem, and not the same one."""
    return bool(ours & ECOSYSTEMS and theirs & ECOSYSTEMS and not ours & theirs & ECOSYSTEMS)


def same_field(ours: set[str], theirs: set[str]) -> bool:
    return bool(ours & theirs - {"#error", "#module", "#system"})


def agreement(ours: set[str], theirs: set[str]) -> float:
    """-1 for ecosystems at odds, or else the buckets that both sides have, as a share of the weight of all."""
    if at_odds(ours, theirs):
        return -1
    return sum(BUCKETS[name][0] for name in sorted(ours & theirs)) / _WHOLE_WEIGHT
