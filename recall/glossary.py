"""Other ways to say the same thing. Both a lesson and a prompt pass through here, so either may use any of them.

It holds only what most programmers say. What is particular to one lesson belongs in that lesson's trigger phrases.
"""

from functools import cache

from recall import tokens

ERROR_CLASSES = {
    "!module-not-found": "module_not_found|modulenotfounderror|module not found|no module named|find module"
    "|find the module|find a module|find the package|resolve module|missing module|module is missing"
    "|模块找不到|找不到模块|模块不存在|缺少模块|没有模块|找不到包",
    "!command-not-found": "command not found|find the command|not recognized as|找不到命令|命令找不到|未找到命令|命令不存在",
    "!permission-denied": "permission denied|access denied|eacces|not permitted|no permission|没有权限|没权限|权限不足",
    "!port-in-use": "eaddrinuse|address already in use|port is already|port already|port is in use|port in use"
    "|port is taken|port is busy|端口被占|端口占用|端口冲突|端口已被占",
    "!out-of-memory": "out of memory|outofmemoryerror|oomkilled|oom|内存不足|内存溢出|内存不够|爆内存",
    "!disk-full": "no space left|disk is full|disk full|out of disk|out of space|磁盘满|磁盘占满|磁盘空间不足|空间不够",
    "!connection-refused": "connection refused|econnrefused|can't connect|cannot connect|连接被拒|拒绝连接|连不上",
    "!timeout": "timed out|times out|timing out|etimedout|超时",
    "!bad-certificate": "certificate verify failed|self-signed certificate|certificate error|ssl error|证书错误|证书验证失败",
    "!bad-encoding": "unicodedecodeerror|unicodeencodeerror|encoding error|garbled|mojibake|乱码|编码错误",
    "!version-conflict": "eresolve|dependency conflict|conflicting dependencies|version conflict|依赖冲突|版本冲突",
}
"""Phrases by which people and tools name a kind of error."""

_SHORT_FORMS = """
    db:database dep:dependency deps:dependency repo:repository repos:repository env:environment dir:directory
    folder:directory configuration:config configure:config cert:certificate certs:certificate auth:authentication
    development:dev deployment:deploy prod:production docs:document documentation:document k8s:kubernetes
    postgresql:postgres mongo:mongodb mvn:maven mac:macos osx:macos virtualenv:venv locally:local
"""
_CHINESE = """
    数据库:database 数据:data 文件夹:directory 目录:directory 文件:file 路径:path 代码:code 函数:function 项目:project
    模块:module 依赖:dependency 版本:version 安装:install 升级:upgrade 更新:update 构建:build 打包:build 编译:compile
    运行:run 执行:run 启动:start 重启:restart 测试:test 部署:deploy 上线:deploy 发布:release 发版:release 回滚:rollback
    配置:config 设置:set 环境变量:environment-variable 虚拟环境:venv 环境:environment 生产:production 线上:production
    本地:local 开发:dev 提交:commit 分支:branch 合并:merge 冲突:conflict 推送:push 仓库:repository 标签:tag 重置:reset
    恢复:recover 找回:recover 删除:delete 清理:clean 添加:add 新增:add 创建:create 修改:change 修复:fix 检查:check
    重新生成:regenerate 生成:generate 下载:download 上传:upload 导入:import 导出:export 迁移:migration 备份:backup
    索引:index 查询:query 事务:transaction 字段:field 缓存:cache 队列:queue 日志:log 脚本:script 命令:command 参数:argument
    容器:container 镜像:image 集群:cluster 服务器:server 服务:service 进程:process 线程:thread 并发:concurrent 端口:port
    内存:memory 磁盘:disk 网络:network 代理:proxy 连接:connection 请求:request 接口:api 跨域:cors 证书:certificate
    权限:permission 密码:password 密钥:key 令牌:token 登录:login 前端:frontend 后端:backend 页面:page 组件:component
    浏览器:browser 截图:screenshot 快照:snapshot 字体:font 图表:chart 中文:chinese 翻译:translate 编码:encoding
    时区:timezone 日期:date 格式化:format 文档:document 插件:plugin 私有:private 报错:error 错误:error 异常:exception 失败:fail
"""


def _table(pairs: str) -> dict[str, str]:
    return {written: meant for written, _, meant in (pair.partition(":") for pair in pairs.split())}


_SPELLED_OUT = _table(_SHORT_FORMS)


def plain_words(text: str) -> list[str]:
    """The words of a text, with short forms spelled out and common Chinese terms in English."""
    if not text.isascii():
        for chinese, english in _translations():
            text = text.replace(chinese, english)
    return [_SPELLED_OUT.get(word, word) for word in tokens.words(text)]


@cache
def _translations() -> list[tuple[str, str]]:
    longest_first = sorted(_table(_CHINESE).items(), key=lambda pair: -len(pair[0]))
    return [(chinese, f" {english} ") for chinese, english in longest_first]


def error_classes(text: str) -> dict[str, str]:
    """The kinds of error that a text names, each with the phrase that names it."""
    text = text.lower().replace("’", "'")
    return {name: phrase for name, phrase in _PHRASES if phrase in text and _stands_alone(phrase, text)}


_PHRASES = [(name, phrase) for name, phrases in ERROR_CLASSES.items() for phrase in phrases.split("|")]


def _stands_alone(phrase: str, text: str) -> bool:
    """The `oom` in `room` does not."""
    return len(phrase) > 4 or not phrase.isascii() or phrase in tokens.words(text)
