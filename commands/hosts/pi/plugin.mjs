// pi's side: which of its events are forwarded, and how a reply is carried out.
import { COMMAND_DESCRIPTION, NO_ANSWER, Outbox, SLOW_MS, ask, attempt, installed } from '../forwarder.mjs'

export default function (pi) {
  const outbox = new Outbox()
  const started = new Set()
  let source // Who sent the latest prompt.

  const on = (name, handler) => pi.on(name, (event, ctx) => attempt(() => handler(event, ctx)))
  const sessionOf = (ctx) => ctx.sessionManager.getSessionId()

  async function forward(ctx, event, fields, milliseconds) {
    const where = { session: sessionOf(ctx), transcript: ctx.sessionManager.getSessionFile(), cwd: ctx.cwd }
    const reply = await ask({ event, mode: ctx.mode, ...where, ...fields }, milliseconds)
    outbox.add(where.session, reply.context)
    if (reply.notice) attempt(() => ctx.ui.notify(reply.notice, 'info'))
    return reply
  }

  on('input', (event) => void (source = event.source))

  on('before_agent_start', async ({ prompt }, ctx) => {
    if (!started.has(sessionOf(ctx))) {
      started.add(sessionOf(ctx))
      await forward(ctx, 'session_start')
    }
    await forward(ctx, 'before_agent_start', { prompt, source })
    const content = outbox.take(sessionOf(ctx))
    return content ? { message: { customType: 'experience', content, display: false } } : undefined
  })

  on('tool_call', async ({ toolName, toolCallId, input }, ctx) => {
    if (!installed.before.includes(toolName)) return undefined
    const { denial } = await forward(ctx, 'tool_call', { toolName, toolCallId, input })
    return denial ? { block: true, reason: denial } : undefined
  })

  on('tool_result', async (result, ctx) => {
    const { toolName, toolCallId, input, content, isError, structuredContent } = result
    if (isError || installed.after.includes(toolName)) {
      const output = content.find((part) => part.type === 'text')?.text
      await forward(ctx, 'tool_result', { toolName, toolCallId, input, isError, exit: structuredContent?.exit_code, output })
    }
    // The result of a call inside a script goes to the script, so our text waits for the script's own.
    const text = !result.parentToolCallId && outbox.take(sessionOf(ctx))
    return text ? { content: [...content, { type: 'text', text }], structuredContent } : undefined
  })

  on('session_compact', async (_, ctx) => void (await forward(ctx, 'session_compact')))
  on('agent_settled', async (_, ctx) => void (await forward(ctx, 'agent_settled', {}, SLOW_MS)))
  on('resources_discover', () => ({ skillPaths: [installed.skills] }))

  // Without `exposure` the tools would be hidden.
  attempt(() => pi.registerMcpServer('experience', { command: installed.launcher, args: ['mcp'], exposure: 'direct' }))

  attempt(() =>
    pi.registerCommand(installed.command, {
      description: COMMAND_DESCRIPTION,
      async handler(words, ctx) {
        const text = (await attempt(() => forward(ctx, 'command', { words }, SLOW_MS)))?.reply ?? NO_ANSWER
        await attempt(() => (ctx.hasUI ? ctx.ui.notify(text, 'info') : console.log(text)))
      },
    }),
  )
}
