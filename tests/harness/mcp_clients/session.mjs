// Connects one of the official clients, calls the tools that standard input names, and prints what came back.
// Both clients check each result against its tool's output schema.
//
//   node session.mjs PACKAGES CLIENT (URL | PROGRAM WORD...)
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [packages, kind, target, ...words] = process.argv.slice(2);
const load = createRequire(`${packages}/`);
const library =
  kind === "sdk"
    ? Object.assign({}, ...["index", "stdio", "streamableHttp"].map((name) => load(`@modelcontextprotocol/sdk/client/${name}.js`)))
    : { ...load("@modelcontextprotocol/client"), ...load("@modelcontextprotocol/client/stdio") };

const options = kind === "client-auto" ? { versionNegotiation: { mode: "auto" } } : {};
const client = new library.Client({ name: "test", version: "1" }, options);
await client.connect(
  target.startsWith("http")
    ? new library.StreamableHTTPClientTransport(new URL(target))
    : new library.StdioClientTransport({ command: target, args: words, env: process.env }),
);
const { tools } = await client.listTools();
const results = [];
for (const call of JSON.parse(readFileSync(0, "utf8"))) results.push(await client.callTool(call));
console.log(JSON.stringify({ version: client.getNegotiatedProtocolVersion?.(), tools, results }));
await client.close();
