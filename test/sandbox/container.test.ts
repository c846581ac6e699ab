// What needs no engine. test/containers has the real Podman.
import { once } from "node:events";
import { existsSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import which from "which";
import { parseAgentsFile } from "../../src/config/agents.js";
import { relaysFor } from "../../src/sandbox/container/relays.js";
import { Feed } from "../support/feed.js";
import { scratchFolder } from "../support/instance.js";
import { setStage } from "./stage.js";

const docker = which.sync("docker", { nothrow: true });

/** A socket for Docker's real client. It has one image, and notes and refuses each container. */
async function listenAsEngine() {
  const engine = {
    host: `unix://${join(scratchFolder(), "engine")}`,
    security: [],
    created: new Feed<any>(),
    removed: new Feed<string>(),
  };
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, "http://engine");
    const path = pathname.replace(/^\/v[\d.]+/, "");
    const answer = (status, body) =>
      response
        .writeHead(status, { "content-type": "application/json", "api-version": "1.43" })
        .end(JSON.stringify(body));
    if (path === "/_ping" || path === "/info")
      return answer(200, { SecurityOptions: engine.security });
    if (path === "/images/box/json") return answer(200, { Id: "sha256:0" });
    if (path.startsWith("/images/")) return answer(404, { message: "No such image: other" });
    if (path === "/containers/create")
      engine.created.push({ name: searchParams.get("name"), ...(await json(request)) });
    if (request.method === "DELETE") engine.removed.push(path.split("/")[2]);
    return answer(500, { message: "this engine only listens" });
  });
  await once(server.listen(engine.host.replace("unix://", "")), "listening");
  onTestFinished(() => void server.close());
  return engine;
}

async function whyItEnds(stage, agent) {
  await stage.ask(agent, "touch ran").catch(() => {});
  expect(stage.read("app/ran")).toBe(null);
  return JSON.stringify(await stage.status(agent)) + (await stage.screen(agent).catch(() => ""));
}

test.runIf(docker)(
  "Docker's client asks for the confinement, and a refusal ends the agent",
  async () => {
    const engine = await listenAsEngine();
    const PATH = `${join(docker, "..")}:/usr/bin:/bin`;
    const stage = setStage({
      env: { PATH, DOCKER_HOST: engine.host, MY_KEY: "/made-up", JAVA_HOME: "/jvm" },
    });
    const { home, workspace } = stage;
    const odd = `a, "b":c=d`;
    stage.write(`${odd}/file`, "");
    const sandbox = { image: "box", engine: "docker" };
    const more = {
      memory: "1g",
      cpus: 1.5,
      readable: [`~/${odd}`],
      reach: ["api.example.com:443"],
    };
    await stage.start([
      {
        id: "off",
        command: "only-in-image",
        env: { GOPATH: "/go" },
        sandbox: { ...sandbox, ...more },
      },
      { id: "on", command: "sh", sandbox: { ...sandbox, network: true } },
      { id: "other", command: "sh", sandbox: { ...sandbox, image: "other" } },
    ]);

    expect(await whyItEnds(stage, "off")).toContain("this engine only listens");
    const { name, Env, Cmd, HostConfig, ...container } = await engine.created.next(() => true);
    const User = `${process.getuid()}:${process.getgid()}`;
    expect(container).toMatchObject({ Image: "box", User, WorkingDir: workspace, Tty: true });
    expect(Cmd.at(-1)).toBe("only-in-image");
    expect(HostConfig).toMatchObject({
      ...{
        AutoRemove: true,
        Init: true,
        ReadonlyRootfs: true,
        Privileged: false,
        CapDrop: ["ALL"],
      },
      ...{ Memory: 2 ** 30, MemorySwap: 2 ** 30, NanoCpus: 1.5e9, NetworkMode: "none" },
      SecurityOpt: expect.arrayContaining(["no-new-privileges"]),
      ExtraHosts: ["api.example.com:127.0.77.1"],
    });
    const bound = (isReadOnly) =>
      HostConfig.Mounts.filter(
        ({ Type, ReadOnly = false }) => Type === "bind" && ReadOnly === isReadOnly,
      ).map(({ Source }) => Source);
    expect(bound(false)).toEqual([workspace, join(workspace, ".git")]);
    expect(bound(true)).toEqual(
      expect.arrayContaining([join(home, odd), join(workspace, ".git/config")]),
    );
    expect(bound(true)).not.toContain(home);
    expect(Env).toEqual(
      expect.arrayContaining(["FLICKMUX_IN_MY_KEY=/made-up", "FLICKMUX_IN_GOPATH=/go"]),
    );
    expect(Env.join("\n")).not.toMatch(/^(FLICKMUX_IN_)?(PATH|JAVA_HOME|DOCKER_HOST|SHELL)=/m);
    await engine.removed.next((removed) => removed === name);
    expect(existsSync(`/tmp/${name}`)).toBe(false);

    engine.security = ["name=rootless"];
    await whyItEnds(stage, "on");
    expect(engine.created.items.at(-1)).toMatchObject({
      User: "0:0",
      HostConfig: { NetworkMode: "bridge" },
    });
    expect(await whyItEnds(stage, "other")).toContain(
      "docker has no image other. Build it, or run: docker pull other",
    );

    const { confine } = await import("../../dist/src/sandbox/confine.js");
    const env = {
      DOCKER_HOST: engine.host,
      DOCKER_CONFIG: home,
      MY_KEY: "made-up",
      NODE_OPTIONS: "-r ./x",
    };
    const program = await confine(
      { argv: ["true"], cwd: workspace, env },
      { ...sandbox, readable: [], writable: [] },
    );
    expect(program.argv.join(" ")).not.toContain("made-up");
    expect(Object.values(program.env)).not.toContain(env.NODE_OPTIONS);
  },
);

test("doctor starts bubblewrap, and says what keeps another sandbox from starting", async () => {
  const PATH = scratchFolder();
  symlinkSync("/bin/sh", join(PATH, "sh"));
  const { instance } = setStage();
  instance.write("agents.json", {
    agents: [
      { id: "plain", command: "sh", sandbox: true },
      { id: "lost", command: "sh", sandbox: { readable: ["~/gone"] } },
      { id: "boxed", command: "only-in-image", sandbox: { image: "box" } },
    ],
  });
  const { stdout, code } = await instance.cli(["doctor"], { env: { PATH } });
  expect(code).toBe(1);
  expect(stdout).toMatch(/sandbox plain.*It starts, in bubblewrap, with no network/);
  expect(stdout).toMatch(/sandbox lost.*gone does not exist/);
  expect(stdout).toMatch(/sandbox boxed.*needs podman or docker/);
  expect(stdout).not.toContain("only-in-image was not found");
});

test("an agent in a container is never suspended", () => {
  const sleepOf = (entry) =>
    parseAgentsFile("agents.json", JSON.stringify({ agents: [{ id: "claude", ...entry }] }), {})
      .agents[0].sleep;
  const sandbox = { image: "box", network: true };
  expect([sleepOf({}), sleepOf({ sandbox }), sleepOf({ sandbox, sleep: "exit" })]).toEqual([
    "suspend",
    "never",
    "exit",
  ]);
  expect(() => sleepOf({ sandbox, sleep: "suspend" })).toThrow("cannot suspend a container");
});

test("with the network only loopback is relayed, and without it another machine needs a name", () => {
  const insides = (network, ...hosts) =>
    relaysFor({ network, reachable: hosts.map((host) => ({ host, port: 80 })) }).map(
      ({ inside }) => inside,
    );
  expect(insides(true, "localhost", "127.0.0.1", "::1", "example.com", "192.0.2.1")).toEqual([
    "127.0.0.1",
    "::1",
  ]);
  expect(insides(false, "example.com", "127.example.org")).toEqual(["127.0.77.1", "127.0.77.2"]);
  expect(() => insides(false, "192.0.2.1")).toThrow("Call that machine by a name");
});
