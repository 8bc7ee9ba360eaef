// Simulates an editor: runs Claude Code through the Agent SDK, and allows a tool call when stdin receives a line.
import { once } from "node:events";
import process from "node:process";

const [sdkPath, clientPath, prompt] = process.argv.slice(2);
const { query } = await import(sdkPath);

const options = {
  pathToClaudeCodeExecutable: clientPath,
  permissionMode: "default",
  settingSources: ["user"],
  env: { ...process.env, CLAUDE_CODE_ENTRYPOINT: "claude-vscode" },
  async canUseTool(_tool, updatedInput) {
    await once(process.stdin, "data");
    return { behavior: "allow", updatedInput };
  },
};
for await (const message of query({ prompt, options })) {
  if (message.type === "result") process.exit(0);
}
