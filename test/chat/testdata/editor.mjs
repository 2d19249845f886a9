// An editor, as the official ACP SDK sees the bridge. It knows nothing of the bridge's extras.
// Usage: node editor.mjs OPENCLAW_ENTRY FOLDER BRIDGE...   It prints what it saw, as JSON.
import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { Readable, Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';

const [entry, cwd, program, ...args] = process.argv.slice(2);
const acp = await import(pathToFileURL(createRequire(entry).resolve('@agentclientprotocol/sdk')));
const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

// Chunks are joined as a simple editor joins them: by kind alone.
let lines = [];
function note(kind, text, joins) {
  if (joins && lines.at(-1)?.startsWith(`${kind}: `)) lines[lines.length - 1] += text;
  else lines.push(`${kind}: ${text}`);
}
const take = () => lines.splice(0);

const bridge = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
const agent = new acp.ClientSideConnection(() => ({
  async sessionUpdate({ update }) {
    const { sessionUpdate: kind, content } = update;
    if (kind.endsWith('_chunk') && content.type === 'text') note(kind.replace('_chunk', ''), content.text, true);
    else if (kind.endsWith('_chunk')) note(content.type, content.data === pixel ? 'the same' : `${content.name} ${content.uri}`);
    else if (kind === 'tool_call') note('call', `${update.kind} ${update.title} ${JSON.stringify(update.rawInput.command ?? '')}`);
    if (update.status === 'completed' || update.status === 'failed') note('result', update.status);
  },
  async requestPermission({ toolCall, options }) {
    note('request', `${toolCall.title} ${options.map((option) => option.kind)}`);
    return { outcome: { outcome: 'selected', optionId: options[0].optionId } };
  },
}), acp.ndJsonStream(Writable.toWeb(bridge.stdin), Readable.toWeb(bridge.stdout)));

const seen = {};
const { agentCapabilities } = await agent.initialize({ protocolVersion: acp.PROTOCOL_VERSION, clientCapabilities: {} });
const { sessionId, configOptions } = await agent.newSession({ cwd, mcpServers: [] });
seen.opened = [String(agentCapabilities.loadSession), ...configOptions.map((option) => `${option.id}=${option.currentValue}`)];

async function ask(...prompt) {
  const end = await agent.prompt({ sessionId, prompt }).then((answer) => answer.stopReason, (error) => error.message);
  return [...take(), end];
}
seen.first = await ask(
  { type: 'text', text: 'From an editor' },
  { type: 'image', mimeType: 'image/png', data: pixel },
  { type: 'resource_link', name: 'a (1).txt', uri: 'file:///tmp/a.txt' },
);
await agent.closeSession({ sessionId });
await agent.loadSession({ sessionId, cwd, mcpServers: [] });
seen.loaded = take();
await agent.closeSession({ sessionId });
await agent.resumeSession({ sessionId, cwd });
seen.cut = await ask({ type: 'text', text: 'Editor cut' });
seen.failed = await ask({ type: 'text', text: 'Editor failure' });
const { sessions } = await agent.listSessions({ cwd });
seen.listed = sessions.map((session) => `${session.sessionId === sessionId} ${session.title}`);

console.log(JSON.stringify(seen));
bridge.stdin.end();
