import { counted } from "../base/wording.ts";
import type { JobOptions } from "../options/settings.ts";
import { findPlan, merge, type PlanStatus, plan, type StepOptions } from "../pipeline/cluster/plan.ts";
import { task } from "../pipeline/cluster/task.ts";
import { resolvePath } from "../storage/paths.ts";
import { interactively } from "./interactive.ts";
import { withSources } from "./jobs.ts";
import { describeRun } from "./summary-text.ts";

type StepFlags = Pick<StepOptions, "workDir" | "jobs">;

/** Standard output gets the number of tasks alone, for the script that runs them. */
function printStatus(status: PlanStatus): void {
  if (status.result) {
    const { out, notices, ...summary } = status.result;
    console.error([describeRun(summary, out), ...notices].join("\n"));
  } else {
    const next = status.jobName
      ? `submitted as ${status.jobName}`
      : "run each with `speechprep task`, then `speechprep merge`";
    console.error(`${status.stage}: ${counted(status.tasks, "task")}; ${next}.`);
  }
  console.log(String(status.tasks));
}

/** A scheduler starts a job in any folder, so a step goes to the one in which the plan was made. */
function enterPlan(out: string, { workDir, jobs }: StepFlags): StepOptions {
  const step = { out: resolvePath(out), workDir: workDir && resolvePath(workDir), jobs };
  process.chdir(findPlan(step).cwd);
  return step;
}

export async function planCommand(sources: string[], options: JobOptions): Promise<void> {
  printStatus(await interactively((controls) => plan({ ...withSources(sources, options), ...controls })));
}

export function taskCommand(out: string, index: string, flags: StepFlags): Promise<void> {
  return interactively((controls) => task({ ...enterPlan(out, flags), index, ...controls }));
}

export async function mergeCommand(out: string, flags: StepFlags): Promise<void> {
  printStatus(await interactively((controls) => merge({ ...enterPlan(out, flags), ...controls })));
}
