"""What a sentence is about. "Don't X" lasts if X is a way of working, and passes if X is the feature being built."""

import re
from itertools import pairwise

RIVALS = (
    ("npm", "pnpm", "yarn", "bun"),
    ("npx", "pnpx", "bunx"),
    ("pip", "pip3", "uv", "poetry", "pipenv", "conda", "pdm"),
    ("mvn", "gradle"),
    ("docker", "podman"),
    ("terraform", "tofu"),
    ("jest", "vitest", "mocha"),
    ("grep", "rg"),
)
"""Programs that do the same job, so that asking for one is a rule against the others."""
RIVAL_PROGRAMS = tuple(name for group in RIVALS for name in group)

# Each term also stands for its plural and its -ed and -ing forms. A hyphen also stands for a space, or for nothing.
_PRACTICE = {
    "tools": """git gh jq sed awk curl wget ssh sudo bash zsh powershell python python3 node deno cargo clippy
        rustfmt gofmt go-test makefile cmake bazel mise nix brew apt maven dotnet pytest unittest tox ruff black
        mypy pyright eslint prettier biome tsc playwright cypress vite webpack kubectl helm ripgrep alembic prisma
        postgres postgresql mysql sqlite redis typescript tailwind axios lodash cli mcp isort flake8 pylint rubocop
        rspec bundler composer phpunit golangci nvm pyenv rbenv asdf turbo nx ansible pulumi xcodebuild stdout
        stderr
        命令行""",
    "version control": """commit push rebase squash amend gitignore worktree co-author attribution trailer
        changelog pull-request prs pr-title pr-description to-main on-main to-master on-master main-branch
        default-branch base-branch feature-branch branches branch-name git-hook the-hooks
        提交代码 提交信息 提交前 提交之前 自动提交 再提交 直接推 强推 推送 分支""",
    "checks": """tests failing-test ci test-suite lint linter formatter type-check mock stub pre-commit fixtures
        snapshots
        单测 单元测试 跑测试 跑一遍测试 测试用例 格式化 假数据 模拟数据""",
    "code": """hard-code hard-coding magic-number comments docstring emoji em-dash em-dashes imports exports
        type-hint type-annotation any-type type-assertion unwrap panic print-statement console-log log logger
        exceptions swallow try-catch fallback workaround backward-compatibility backwards-compatibility
        inline-style global-variable semicolon indentation tabs-for spaces naming camel-case snake-case kebab-case
        convention utc i18n raw-sql orm early-return ternary ternaries barrel-file wildcard ts-ignore
        eslint-disable noqa type-ignore single-quote double-quote trailing-comma line-length f-string abbreviations
        file-name variable-name function-name class-component arrow-function jsdoc todos dead-code boilerplate
        abstractions business-logic bare-exception bare-except sql inheritance singletons mutable enums
        commented-out try-except timestamp timezone indent spelling
        驼峰 下划线 文件名 变量名 函数名 魔法数字 单引号 分号 吞掉 打日志 硬编码 写死 注释 命名 缩进 表情符号
        类型注解 全局变量 向后兼容 内联样式 规范 约定 打印""",
    "environment": """secret credential api-key env venv virtualenv virtual-environment environment-variable
        dependency dependencies package-manager lock-file generated vendor third-party dist node-modules migration
        dev-server production prod staging deploy monorepo workspace port version config package auto-generated
        overwritten codebase this-repo
        lock文件 密钥 环境变量 虚拟环境 依赖 包管理 生成的文件 生成的代码 迁移文件 生产环境 线上 部署 端口 版本
        启动服务 数据库 配置文件 前缀""",
    "manners": """by-hand ask-me ask-before without-asking markdown-file summary-file summaries in-english
        everywhere in-general every-command every-change each-change every-edit each-edit yourself apologize
        apologizing
        中文回答 中文回复 中文交流 用中文 用英文 总结文档 说明文档""",
}
_PRODUCT = """button click modal dialog popup dropdown sidebar header footer navbar menu icon logo tooltip spinner
    banner screen page column card checkbox scroll hover font color colour red green blue grey gray px padding
    margin layout animation display show visible hide hidden mobile player customer visitor
    按钮 点击 弹窗 弹出 下拉 侧边 菜单 图标 图片 页面 界面 列表 卡片 滚动 字体 颜色 标题 布局 动画 显示 展示 刷新
    跳转 截图"""


def is_practice(sentence: str) -> bool:
    """Whether it speaks of how work is done, which the next task shares."""
    return _mentions(sentence, " ".join((*RIVAL_PROGRAMS, *_PRACTICE.values())))


def is_product(sentence: str) -> bool:
    """Whether it speaks of what the program's users see, which is settled once the code is written."""
    return _mentions(sentence, _PRODUCT)


def roots(words: frozenset[str]) -> list[str]:
    """The words apart from their endings and spacing, so that "hard code" and "hardcoding" are the same."""
    found = set(map(_root, words))
    for compound in (term.split("-") for terms in _PRACTICE.values() for term in terms.split() if "-" in term):
        if (parts := set(map(_root, compound))) <= found:
            found = found - parts | {_root("".join(compound))}
    return sorted(found)


def _root(word: str) -> str:
    return next((word.removesuffix(end) for end in ("ing", "ed", "es", "e", "s") if word[2:].endswith(end)), word)


def _mentions(sentence: str, vocabulary: str) -> bool:
    words = re.findall("[a-z][a-z0-9]*", sentence.lower())
    spellings = {*words, *map("".join, pairwise(words))}
    stems = {word.removesuffix(ending) for word in spellings for ending in ("", "s", "d", "ed", "ing", "ting")}
    unspaced = sentence.lower().replace(" ", "")
    return any(term.replace("-", "") in stems if term.isascii() else term in unspaced for term in vocabulary.split())
