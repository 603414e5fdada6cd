// DeepSeek Harness's side: which of its events are forwarded, and how a reply is carried out.
import { randomUUID } from 'node:crypto'
import { COMMAND_DESCRIPTION, NO_ANSWER, SLOW_MS, ask, attempt } from '../forwarder.mjs'

export const name = 'experience'

const MCP_CLIENT = '@deepseek-ai/dsh-mcp-client'

// The host's objects are live and circular, so only these parts of them are sent.
const sessionFields = ({ id, header }) => ({ id, header })
const agentFields = (agent) => ({ session: sessionFields(agent.session) })
const callFields = (call) => ({
  callId: call.callId,
  name: call.name,
  arguments: call.arguments,
  agent: agentFields(call.agent),
})

// The web front end shows the summary to the person. A source of kind "plugin" would fail the turn.
const message = ({ context, notice }) => ({
  id: randomUUID(),
  role: 'user',
  content: [{ type: 'text', text: context }],
  source: { kind: name, form: 'notice', summary: notice || name },
})

export function apply(ctx, config) {
  const started = new WeakSet()
  const compacted = new WeakSet()
  const undelivered = new WeakMap() // session -> promised replies, for the next request to the model
  const captures = new Set()
  const ownServers = new WeakMap() // agent -> its MCP client, once it has one

  function rootOf(session) {
    const { origin, parentSession } = session.header
    if (origin !== 'subagent') return session.id
    const parent = ctx.get('sessions')?.get(parentSession)
    return parent ? rootOf(parent) : parentSession
  }

  async function whereabouts(session) {
    return {
      root: await attempt(() => rootOf(session)),
      cwd: await attempt(() => ctx.get('workingDirectory').get(session)),
      transcript: await attempt(() => ctx.get('sessionPersistence').locate(session.header).path),
    }
  }

  async function forward(session, event, args, milliseconds) {
    const reply = await ask({ event, args, ...(await whereabouts(session)) }, milliseconds)
    if (reply.notice && !reply.context) console.error(reply.notice)
    return reply
  }

  function deliverLater(session, reply) {
    undelivered.set(session, [...(undelivered.get(session) ?? []), reply])
  }

  async function contextsFor({ agent, messages }) {
    const { session } = agent
    const replies = await Promise.all(undelivered.get(session) ?? [])
    undelivered.delete(session)
    if (!started.has(session)) {
      started.add(session)
      const source = compacted.delete(session) ? 'compact' : 'startup'
      replies.push(await forward(session, 'agent/created', [{ agent: agentFields(agent), source }]))
    }
    if (messages.length) {
      replies.push(await forward(session, 'agent/pre-step', [{ agent: agentFields(agent), messages }]))
    }
    return replies.filter((reply) => reply?.context).map(message)
  }

  async function capture(session, event) {
    await null // Lets the host's own listener queue this event for the disk first.
    await attempt(() => ctx.get('sessions').flush(session))
    await forward(session, 'session/event', [sessionFields(session), event], SLOW_MS)
  }

  // The host starts our MCP server once, in its own folder, but the web front end opens sessions in any project.
  // An agent elsewhere gets a server of its own, whose tools shadow the shared ones, when it first calls one.
  function serveInOwnFolder(agent) {
    const { cwd } = agent.session.header
    const server = { transport: 'stdio', serverName: name, command: config.launcher, args: ['mcp'], cwd }
    const start = async () => agent.ctx.plugin(await ctx.get('loader').import(MCP_CLIENT), server)
    if (cwd !== process.cwd() && !ownServers.has(agent)) ownServers.set(agent, start())
    return ownServers.get(agent)
  }

  // Text added here arrives in this very step, and is not read as a template.
  ctx.on('agent/pre-step', async (step, next) => {
    const decision = await next()
    if (decision?.kind !== 'enter') return decision
    const extended = await attempt(async () => [...decision.messages, ...(await contextsFor(step))])
    return extended ? { ...decision, messages: extended } : decision
  })

  ctx.on('tools/pre-execute', async (call, next) => {
    const reason = await attempt(async () => {
      if (call.name.startsWith(`mcp__${name}__`)) await serveInOwnFolder(call.agent)
      if (!config.before.includes(call.name)) return undefined
      const reply = await forward(call.agent.session, 'tools/pre-execute', [callFields(call)])
      deliverLater(call.agent.session, reply)
      return reply.denial
    })
    return reason ? { kind: 'deny', reason } : next()
  })

  ctx.on('tools/result', (call, result) => {
    attempt(() => {
      if (!result.isError && !config.after.includes(call.name)) return
      const error = { message: result.error?.message, info: { code: result.error?.info?.code } }
      const args = [callFields(call), { isError: result.isError, value: result.value, error }]
      deliverLater(call.agent.session, attempt(() => forward(call.agent.session, 'tools/result', args)))
    })
  })

  // `turn/end`, unlike `agent/turn-stopping`, also comes for a turn that ended in an error.
  ctx.on('session/event', (session, event) => {
    attempt(async () => {
      if (event.type === 'compaction/summary') {
        started.delete(session)
        compacted.add(session)
      } else if (event.type === 'turn/end') {
        const running = attempt(() => capture(session, event))
        captures.add(running)
        await running
        captures.delete(running)
      }
    })
  })

  // The host waits for this before it exits.
  ctx.effect(() => () => Promise.all(captures))

  // Not every profile has commands.
  ctx.inject(['commands'], (scope) => {
    attempt(() =>
      scope.commands.register({
        name: 'memory',
        description: COMMAND_DESCRIPTION,
        input: { hint: 'review | list | show ID | approve ID | teach | why | help' },
        async handler({ agent, rawInput }) {
          const send = () => forward(agent.session, 'command', [{ agent: agentFields(agent), rawInput }], SLOW_MS)
          const text = (await attempt(send))?.reply
          return text ? { kind: 'success', text } : { kind: 'error', text: NO_ANSWER }
        },
      }),
    )
  })
}
