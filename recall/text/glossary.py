"""Other ways to say the same thing. Both a lesson and a prompt pass through here, so either may use any of them.

It holds only what most programmers say. What is particular to one lesson belongs in that lesson's trigger phrases.
"""

from functools import cache

from recall.text import tokens

ERROR_CLASSES = {
    "!module-not-found": "module_not_found|modulenotfounderror|module not found|no module named|find module"
    "|find the module|find a module|find the package|resolve module|missing module|module is missing"
    "|n't find…module|not find…module|module…not found|module…n't be found|module…not be found|can't import"
    "|import error|模块找不到|找不到模块|模块不存在|缺少模块|没有模块|找不到包|找不到…模块|模块未找到|未找到模块",
    "!command-not-found": "command not found|find the command|not recognized as|command…not found"
    "|n't find…command|找不到…命令|命令找不到|未找到命令|命令未找到|命令不存在",
    "!permission-denied": "permission denied|access denied|eacces|not permitted|no permission"
    "|没有权限|没权限|权限不足|权限被拒|拒绝访问",
    "!port-in-use": "eaddrinuse|address already in use|port is already|port already|port is in use|port in use"
    "|port is taken|port is busy|端口被占|端口占用|端口冲突|端口已被占",
    "!out-of-memory": "out of memory|outofmemoryerror|oomkilled|oom|内存不足|内存溢出|内存不够|爆内存",
    "!disk-full": "no space left|disk is full|disk full|out of disk|out of space|磁盘…满|磁盘空间不足|空间不够",
    "!connection-refused": "connection refused|econnrefused|can't connect|cannot connect|连接被拒|拒绝连接|连不上",
    "!timeout": "timed out|times out|timing out|time out|etimedout|超时",
    "!bad-certificate": "certificate verify failed|self-signed certificate|certificate error|ssl error"
    "|证书错误|证书验证失败",
    "!bad-encoding": "unicodedecodeerror|unicodeencodeerror|encoding error|garbled|mojibake|乱码|编码错误",
    "!version-conflict": "eresolve|dependency conflict|conflicting dependencies|version conflict|依赖冲突|版本冲突",
    "!too-large": "too large|large files|size limit|文件太大|文件过大|大小限制",
    "!too-many-connections": "too many connections|too many clients|out of connections|connection slots"
    "|pool exhausted|连接数过多|连接数满|连接池耗尽",
    "!too-many-files": "too many open files|emfile|文件描述符|打开的文件过多",
    "!rate-limit": "rate limit|too many requests|toomanyrequests|被限流",
}
"""Phrases by which people and tools name a kind of error. `…` stands for a few words."""

OF_ONE_CAUSE = frozenset(("!disk-full", "!too-large", "!too-many-connections", "!too-many-files"))
"""Within one field these have one cause, however each tool words them. "Permission denied" has dozens."""

OF_A_NAME = frozenset(("!module-not-found", "!command-not-found"))
"""In these, all that tells one problem from another is the name of what is missing."""

_SHORT_FORMS = """
    db:database dep:dependency deps:dependency repo:repository repos:repository env:environment dir:directory
    folder:directory configuration:config configure:config cert:certificate certs:certificate auth:authentication
    development:dev deployment:deploy prod:production docs:document documentation:document k8s:kubernetes
    postgresql:postgres mongo:mongodb mvn:maven mac:macos osx:macos virtualenv:venv locally:local -f:--force
    var:variable vars:variable pkg:package creds:credentials
"""
_CHINESE = """
    数据库:database 数据:data 文件夹:directory 目录:directory 文件:file 路径:path 代码:code 函数:function 项目:project
    模块:module 依赖:dependency 版本:version 版本号:version+number 强推:force+push 安装:install 升级:upgrade
    更新:update 构建:build 打包:build 编译:compile 运行:run 执行:run 启动:start 重启:restart 测试:test 部署:deploy
    上线:deploy 发布:release 发版:release 回滚:rollback 配置:config 设置:set 环境变量:environment+variable
    虚拟环境:venv 环境:environment 生产:production 线上:production 本地:local 开发:dev 提交:commit 分支:branch
    合并:merge 冲突:conflict 推送:push 仓库:repository 标签:tag 重置:reset 恢复:recover 找回:recover 删除:delete
    清理:clean 添加:add 新增:add 创建:create 修改:change 修复:fix 检查:check 重新生成:regenerate 生成:generate
    下载:download 上传:upload 导入:import 导出:export 迁移:migration 备份:backup 索引:index 查询:query
    事务:transaction 字段:field 缓存:cache 队列:queue 日志:log 脚本:script 命令:command 参数:argument 容器:container
    镜像:image 集群:cluster 服务器:server 服务:service 进程:process 线程:thread 并发:concurrent 端口:port 内存:memory
    磁盘:disk 网络:network 代理:proxy 连接:connection 请求:request 接口:api 跨域:cors 证书:certificate 权限:permission
    密码:password 密钥:key 令牌:token 登录:login 前端:frontend 后端:backend 页面:page 组件:component 浏览器:browser
    截图:screenshot 快照:snapshot 字体:font 图表:chart 中文:chinese 翻译:translate 编码:encoding 时区:timezone
    日期:date 格式化:format 文档:document 插件:plugin 私有:private 报错:error 错误:error 异常:exception 失败:fail
    历史:history 过期:expire 续期:renew 任务:task 定时:schedule 类型:type 枚举:enum 指标:metric 循环:circular
    开关:flag 特性:feature 演示:demo 精度:precision 换行符:line+ending 刷新:refresh 文件名:file+name 字符串:string
    字符:character 表情:emoji 多语言:translate 域名:domain 镜像源:mirror 网关:gateway 负载:load 节点:node 消息:message
    死锁:deadlock 锁:lock 签名:sign 加密:encrypt 压缩:compress 调试:debug 性能:performance 监控:monitor
    覆盖率:coverage 流水线:pipeline 子模块:submodule 挂载:mount 同步:sync 异步:async 拒绝:reject 写入:write 读取:read
    限制:limit 删掉:delete 重试:retry 序列化:serialize 模型:model 训练:train 显存:gpu+memory 显卡:gpu 角色:role
    支付:payment 回调:callback 幂等:idempotent 压测:load+test 分批:batch 批量:batch 站点:site 网站:site 邮件:email
    模板:template 路由:route 会话:session 钩子:hook 单测:unit+test 变量:variable 解析:parse 渲染:render 终端:terminal
    克隆:clone 宿主机:host 主机:host 访问:access 分页:pagination 小时:hour 空闲:idle 断开:disconnect 断了:disconnect
    断连:disconnect 轮换:rotate 重命名:rename 客户端:client 降级:downgrade 卸载:uninstall 泄漏:leak
    泄露:leak 凭证:credentials 账号:account 图片:image 图标:icon 样式:style 注解:annotation 副本:replica
"""


def _table(pairs: str) -> dict[str, str]:
    return {written: meant for written, _, meant in (pair.partition(":") for pair in pairs.split())}


_SPELLED_OUT = _table(_SHORT_FORMS)


def plain_words(text: str) -> list[str]:
    """The words of a text, with short forms spelled out and common Chinese terms in English."""
    text = text.replace(": not found", ": command not found")  # As dash says it.
    if not text.isascii():
        for chinese, english in _translations():
            text = text.replace(chinese, english)
    return [_SPELLED_OUT.get(word, word) for word in tokens.words(text)]


@cache
def _translations() -> list[tuple[str, str]]:
    longest_first = sorted(_table(_CHINESE).items(), key=lambda pair: -len(pair[0]))
    return [(chinese, f" {english.replace('+', ' ')} ") for chinese, english in longest_first]


def error_classes(text: str) -> dict[str, str]:
    """The kinds of error that a text names, each with the phrase that names it."""
    text = text.lower().replace("’", "'")
    return {name: phrase for name, phrase, start in _PHRASES if start in text and _is_said(phrase, text)}


_PHRASES = [
    (name, phrase, phrase.partition("…")[0]) for name, phrases in ERROR_CLASSES.items() for phrase in phrases.split("|")
]
_LONGEST_GAP = 28


def _is_said(phrase: str, text: str) -> bool:
    start, gap, end = phrase.partition("…")
    if gap:
        return any(end in after[:_LONGEST_GAP] for after in text.split(start)[1:])
    return len(phrase) > 4 or not phrase.isascii() or phrase in tokens.words(text)  # Not the `oom` in `room`.
