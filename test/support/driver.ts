/** Serves `instance`, and gives a test the means to use one of its agents. */
export async function drive(instance, agent: string) {
  const served = await instance.serve();
  const { client, events } = served;
  const screen = async () => (await client.request("terminal.read", { agent })).data;
  const status = async () =>
    (await client.request("state.get", {})).agents.find(({ id }) => id === agent);
  return {
    ...served,
    screen,
    status,
    ask: (prompt, more = {}) => client.request("agent.ask", { agent, prompt, ...more }),
    type: (data) => client.request("terminal.write", { agent, data }),
    act: (action) => client.request("action.run", { action }),
    turnWhere: async (check) =>
      (await events.next(({ topic, payload }) => topic === "turn.changed" && check(payload)))
        .payload,
  };
}
