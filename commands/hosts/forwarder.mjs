// Forwards a host's event to `experience hook` and returns the reply. It holds no rules.
// `experience install` joins this file to each host's plugin, so that a plugin never depends on another file.
// A throw would fail the user's turn or deny a call, so whatever goes wrong counts as having nothing to say.
import { execFile } from 'node:child_process'

// Filled in by `experience install`: the host's name, the launcher, and what else the plugin has to know.
export const installed = {}

// The hook ends itself a second sooner. These catch a process that cannot, as some hosts wait for ever.
const QUICK_MS = 5_000
export const SLOW_MS = 10_000
export const COMMAND_DESCRIPTION = 'Review and manage what the agent has learned'
export const NO_ANSWER = 'experience did not answer. To find out why, run `experience doctor` in a terminal.'

export async function attempt(work) {
  try {
    return await work()
  } catch {
    return undefined
  }
}

// The reply's texts: any of context, notice, reply and denial. It never rejects.
export async function ask(payload, milliseconds = QUICK_MS) {
  const reply = await attempt(async () => JSON.parse(await runHook(JSON.stringify(payload), milliseconds)))
  return Object.fromEntries(Object.entries(reply ?? {}).filter(([, text]) => typeof text === 'string'))
}

function runHook(input, milliseconds) {
  // Node starts a .cmd file only through a shell, and then warns on the host's screen about separate arguments.
  const shell = process.platform === 'win32'
  const [program, ...words] = shell
    ? [`"${installed.launcher}" hook ${installed.host}`]
    : [installed.launcher, 'hook', installed.host]
  const options = { shell, windowsHide: true, maxBuffer: 2 ** 24 }
  let deadline
  return new Promise((resolve, reject) => {
    const child = execFile(program, words, options, (error, stdout) => (error ? reject(error) : resolve(stdout)))
    deadline = setTimeout(() => {
      reject(new Error('late'))
      child.kill('SIGKILL')
      // A child of the launcher may outlive it, and its open pipes would keep the host from exiting.
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe?.destroy()
    }, milliseconds)
    child.stdin.on('error', () => {}) // The hook may be gone before it has read anything.
    child.stdin.end(input)
  }).finally(() => clearTimeout(deadline))
}

// Text for the model that waits, by session, for a moment at which the host takes it.
export class Outbox {
  #texts = new Map()

  add(session, text) {
    if (text) this.#texts.set(session, [...(this.#texts.get(session) ?? []), text])
  }

  take(session) {
    const texts = this.#texts.get(session) ?? []
    this.#texts.delete(session)
    return texts.join('\n\n')
  }
}
