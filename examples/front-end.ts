// A whole front end: it lists the agents, and asks the active one each line that you type.
import { createInterface } from "node:readline";
import { connect, type State } from "flickmux/client";

const client = await connect({ workspace: process.cwd() });
let activeAgent = "";

function show(state: State): void {
  activeAgent = state.activeAgent;
  console.log(state.agents.map(({ id }) => (id === activeAgent ? `[${id}]` : id)).join(" "));
}

await client.follow((state, event) => {
  if (!event || event.topic === "agent.switched") show(state);
});

for await (const prompt of createInterface({ input: process.stdin })) {
  if (prompt.trim() === "") continue;
  const { status, reply, message } = await client.request("agent.ask", {
    agent: activeAgent,
    prompt,
  });
  console.log(status === "done" ? reply : `${status}: ${message}`);
}
client.close();
