// Written by rally-lint install. Remove this line to keep your own edits.
// Passes OpenCode's events to `rally-lint hook`. Where that program is missing or fails, the agent goes on.
import { execFile } from "node:child_process"
import { resolve } from "node:path"
import { fileURLToPath } from "node:url"

const PROGRAM = ["rally-lint"]
const TOOLS = ["bash", "write", "edit", "apply_patch"]
const ROOT = fileURLToPath(new URL("../..", import.meta.url))

function runHook(event) {
  const [name, ...words] = PROGRAM
  const program = /[\\/]/.test(name) ? resolve(ROOT, name) : name
  return new Promise((done) => {
    const options = { cwd: ROOT, timeout: 20000 }
    const child = execFile(program, [...words, "hook", "--host", "opencode"], options, (_, printed) => done(printed))
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify(event))
  })
    .then(JSON.parse)
    .catch(() => ({}))
}

export const RallyLint = async ({ client, directory }) => {
  // Each is by session id. A subagent has a session of its own.
  const parents = new Map()
  const briefings = new Map()
  const interrupted = new Set()
  const continued = new Set()

  const mainSession = (id) => (parents.has(id) ? mainSession(parents.get(id)) : id)

  const ask = (name, id, more) =>
    runHook({
      hook_event_name: name,
      cwd: directory,
      session_id: mainSession(id),
      agent_id: parents.has(id) ? id : undefined,
      ...more,
    })

  const askAboutTool = async (name, call, args) => {
    if (!TOOLS.includes(call.tool)) return {}
    const more = { tool_name: call.tool, tool_input: args, tool_use_id: call.callID }
    return (await ask(name, call.sessionID, more)).hookSpecificOutput ?? {}
  }

  // OpenCode cannot hold a stop, so the reason starts one more turn.
  const stop = async (id) => {
    if (interrupted.delete(id) || parents.has(id)) return
    const answer = await ask("session.idle", id, { stop_hook_active: continued.delete(id) })
    if (answer.decision !== "block") return
    continued.add(id)
    await client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: answer.reason }] } })
  }

  return {
    "tool.execute.before": async (call, { args }) => {
      const answer = await askAboutTool("tool.execute.before", call, args)
      if (answer.permissionDecision === "deny") throw new Error(answer.permissionDecisionReason)
    },

    "tool.execute.after": async (call, result) => {
      const answer = await askAboutTool("tool.execute.after", call, call.args)
      if (answer.additionalContext) result.output += `\n\n${answer.additionalContext}`
    },

    "experimental.chat.system.transform": async ({ sessionID: id }, { system }) => {
      if (!id) return
      if (!briefings.has(id)) briefings.set(id, ask("session.created", id))
      const text = (await briefings.get(id)).hookSpecificOutput?.additionalContext
      if (text) system.push(text)
    },

    // No session id goes with this. The MCP server gets none, and must be the same agent as the shell.
    "shell.env": async (_, { env }) => {
      env.OPENCODE = "1"
    },

    event: async ({ event: { type, properties } }) => {
      const id = properties?.sessionID
      if (type === "session.created" && properties.info.parentID) parents.set(id, properties.info.parentID)
      if (type === "session.compacted") briefings.set(id, ask("session.created", id, { source: "compact" }))
      if (type === "session.error") interrupted.add(id)
      if (type === "session.idle") await stop(id).catch(() => {})
    },
  }
}
