// Drives an MCP server with the official TypeScript SDK: node drive.mjs MODE COMMAND...
// Prints what the server offers, then one result for each {name, arguments} line on stdin.
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [mode, command, ...args] = process.argv.slice(2);
const say = (value) => console.log(JSON.stringify(value));

const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
await client.connect(new StdioClientTransport({ command, args }));
const { tools } = await client.listTools();
say({ revision: client.getNegotiatedProtocolVersion(), tools: tools.map((tool) => tool.name) });
for await (const line of createInterface({ input: process.stdin })) {
  const progress = [];
  const onprogress = (report) => progress.push(report.progress);
  say({ ...(await client.callTool(JSON.parse(line), { onprogress })), progress });
}
await client.close();
