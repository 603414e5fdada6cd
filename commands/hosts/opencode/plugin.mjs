// OpenCode's side: which of its hooks are forwarded, and how a reply is carried out.
import { COMMAND_DESCRIPTION, NO_ANSWER, Outbox, SLOW_MS, ask, attempt, installed } from '../forwarder.mjs'

const MAX_DEPTH = 16

export const Experience = async ({ client, directory }) => {
  const outbox = new Outbox()
  const roots = new Map() // session -> its root session
  const started = new Set()
  const captures = new Set()
  const afterErrors = new Map() // part -> the text that follows its error in every request

  async function rootOf(id, depth = 0) {
    if (!roots.has(id)) {
      const { parentID } = (await client.session.get({ path: { id } })).data
      roots.set(id, parentID && depth < MAX_DEPTH ? await rootOf(parentID, depth + 1) : id)
    }
    return roots.get(id)
  }

  async function forward(session, hook, fields, milliseconds) {
    const root = await attempt(() => rootOf(session))
    const reply = await ask({ hook, session, root, directory, program: process.argv[1], ...fields }, milliseconds)
    outbox.add(session, reply.context)
    if (reply.notice) attempt(() => client.tui.showToast({ body: { message: reply.notice, variant: 'info' } }))
    return reply
  }

  async function onPrompt({ sessionID }, { message, parts }) {
    if (!parts.some((part) => !part.ignored)) return // Our own reply to the chat command.
    if (!started.has(sessionID)) {
      started.add(sessionID)
      await forward(sessionID, 'session.started')
    }
    const texts = parts.filter((part) => part.type === 'text')
    await forward(sessionID, 'chat.message', { parts: texts })
    const text = outbox.take(sessionID)
    // Parts are ordered by their ids, and the prompt fails without them.
    const ids = { id: `${parts.at(-1).id}z`, sessionID, messageID: message.id }
    if (text) parts.push({ ...ids, type: 'text', text, synthetic: true })
  }

  async function onResult({ tool, sessionID, callID, args }, result) {
    if (typeof result.output !== 'string') return
    if (installed.after.includes(tool)) {
      await forward(sessionID, 'tool.execute.after', { tool, callID, args, exit: result.metadata?.exit, output: result.output })
    }
    const text = outbox.take(sessionID)
    if (text) result.output += `\n\n${text}`
  }

  // No hook fires for a tool that fails. The messages of the next request hold its error, and can be added to.
  async function onRequest(messages) {
    for (const message of messages) {
      for (const part of message.parts.filter((part) => part.state?.status === 'error')) {
        const { id, tool, callID, sessionID, state } = part
        if (message === messages.at(-1) && !afterErrors.has(id)) {
          await forward(sessionID, 'tool.error', { tool, callID, args: state.input, error: state.error })
          afterErrors.set(id, outbox.take(sessionID))
        }
        const text = afterErrors.get(id)
        if (text && !state.error.endsWith(text)) part.state = { ...state, error: `${state.error}\n\n${text}` }
      }
    }
  }

  // The host does not wait for its events' handlers, but it does wait for `dispose`.
  async function onEvent({ type, properties }) {
    if (type !== 'session.idle' && type !== 'session.compacted') return
    const running = forward(properties.sessionID, type, {}, SLOW_MS)
    captures.add(running)
    await running
    captures.delete(running)
  }

  function configure(config) {
    const command = { description: COMMAND_DESCRIPTION, template: `Tell the user only this: ${NO_ANSWER}` }
    config.command = { ...config.command, [installed.command]: command }
    config.mcp = { experience: { type: 'local', command: [installed.launcher, 'mcp'] }, ...config.mcp }
    config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), installed.skills] }
  }

  return {
    config: (config) => attempt(() => configure(config)),
    event: ({ event }) => attempt(() => onEvent(event)),
    dispose: () => attempt(() => Promise.all(captures)),
    'chat.message': (input, output) => attempt(() => onPrompt(input, output)),
    'tool.execute.after': (input, output) => attempt(() => onResult(input, output)),
    'experimental.chat.messages.transform': (_, output) => attempt(() => onRequest(output.messages)),
    'shell.env': (input, output) =>
      attempt(() => input.sessionID && (output.env[installed.sessionVariable] = input.sessionID)),

    // Throwing is how a call is denied.
    async 'tool.execute.before'({ tool, sessionID, callID }, output) {
      if (!installed.before.includes(tool)) return
      const reply = await attempt(() => forward(sessionID, 'tool.execute.before', { tool, callID, args: output.args }))
      if (reply?.denial) throw new Error(reply.denial)
    },

    // An ignored part is shown and never sent, and only a throw keeps the command from starting a turn.
    async 'command.execute.before'({ command, sessionID, arguments: words }) {
      if (command !== installed.command) return
      const { reply = NO_ANSWER } = await forward(sessionID, 'command.execute.before', { words }, SLOW_MS)
      const body = { noReply: true, parts: [{ type: 'text', text: reply, ignored: true }] }
      await attempt(() => client.session.prompt({ path: { id: sessionID }, body }))
      throw new Error('experience answered this command.')
    },
  }
}
