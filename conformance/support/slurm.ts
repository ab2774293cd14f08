import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { join } from "node:path";
import { folderWith } from "../../test/support/folders.ts";
import { freePorts, LOOPBACK, startDaemon, stopDaemon, until } from "./daemons.ts";

/** Small, so that a run meets the limit. */
export const MAX_ARRAY_SIZE = 4;

function configuration(folder: string, [controllerPort, nodePort]: number[]) {
  const [host] = hostname().split(".");
  const { username } = userInfo();
  return `ClusterName=loopback
SlurmctldHost=${host}(${LOOPBACK})
SlurmctldPort=${controllerPort}
SlurmdPort=${nodePort}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=${username}
SlurmdUser=${username}
AuthInfo=socket=${folder}/munge.sock,cred_expire=20
StateSaveLocation=${folder}/state
SlurmdSpoolDir=${folder}/spool
SlurmctldPidFile=${folder}/slurmctld.pid
SlurmdPidFile=${folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
MaxArraySize=${MAX_ARRAY_SIZE}
KillWait=2
NodeName=${host} NodeAddr=${LOOPBACK} CPUs=8 RealMemory=65536
PartitionName=cpu Nodes=ALL Default=YES MaxTime=INFINITE State=UP
`;
}

/** Starts a Slurm cluster of one node on loopback, with a munge key and socket of its own. */
export async function startSlurm() {
  const folder = folderWith({ "munge.key": randomBytes(128) });
  const at = (name: string) => join(folder, name);
  chmodSync(at("munge.key"), 0o600);
  for (const name of ["state", "spool"]) mkdirSync(at(name));
  writeFileSync(at("slurm.conf"), configuration(folder, await freePorts(2)));
  const own = Object.entries(process.env).filter(([name]) => !/^(SLURM|SBATCH|SQUEUE|SCANCEL)_/.test(name));
  const env = { ...Object.fromEntries(own), SLURM_CONF: at("slurm.conf") };
  const command = (program: string, ...args: string[]) =>
    spawnSync(program, args, { env, encoding: "utf8" }).stdout.trim();
  const log = at("daemons.log");
  const files = { socket: "munge.sock", "key-file": "munge.key", "pid-file": "munge.pid", "seed-file": "munge.seed" };
  const mungeArgs = Object.entries(files).map(([flag, name]) => `--${flag}=${at(name)}`);
  // Without --force, munged wants a socket that every user can reach.
  const daemons = [startDaemon("/usr/sbin/munged", ["--foreground", "--force", ...mungeArgs], log)];
  await until("munged", () => existsSync(at("munge.sock")), log);
  daemons.push(...["slurmctld", "slurmd"].map((name) => startDaemon(`/usr/sbin/${name}`, ["-D"], log, env)));
  await until("the node", () => command("sinfo", "--noheader", "--format=%T") === "idle", log);
  return {
    env,
    command,
    async stop() {
      command("scancel", `--user=${userInfo().username}`);
      await until("the jobs to end", () => command("squeue", "--noheader") === "", log);
      for (const daemon of daemons.reverse()) await stopDaemon(daemon, "SIGKILL");
    },
  };
}
