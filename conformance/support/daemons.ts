import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export const LOOPBACK = "127.0.0.1";

export async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Starts a server in the foreground. It dies with this process, however that ends. */
export function startDaemon(program: string, args: string[], log: string, env = process.env) {
  const output = openSync(log, "a");
  const daemon = spawn("setpriv", ["--pdeathsig", "KILL", program, ...args], {
    env,
    stdio: ["ignore", output, output],
  });
  closeSync(output);
  return daemon;
}

export async function stopDaemon(daemon: ChildProcess, signal: NodeJS.Signals = "SIGTERM") {
  if (daemon.exitCode !== null || daemon.signalCode !== null) return;
  daemon.kill(signal);
  await once(daemon, "exit");
}

/** Waits until `condition` gives something. A failure shows the end of `log`. */
export async function until<Value>(what: string, condition: () => Value | Promise<Value>, log?: string) {
  for (let tries = 0; tries < 2400; tries++) {
    const value = await condition();
    if (value) return value;
    await sleep(50);
  }
  throw new Error(`Gave up waiting for ${what}.\n${log ? readFileSync(log, "utf8").slice(-2000) : ""}`);
}
