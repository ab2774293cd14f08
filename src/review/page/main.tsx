import "./review.css";
import { render, type VNode } from "preact";
import { counted, formatCount } from "../../base/wording.ts";
import type { Tally } from "../contract.ts";
import { COMMANDS, handleKey } from "./commands.ts";
import { Detail } from "./detail.tsx";
import { Filters } from "./filters.tsx";
import { List } from "./list.tsx";
import { Store } from "./store.ts";

function describeTally({ decided, pending, notApplied }: Tally): string {
  const parts = [
    `${formatCount(decided)} decided`,
    pending > 0 && `${formatCount(pending)} waiting for prepare`,
    notApplied > 0 && `${formatCount(notApplied)} not applied`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function Page({ store }: { store: Store }): VNode {
  const { overview, page, row, notice } = store;
  return (
    <>
      <header>
        <h1>{overview?.name}</h1>
        {overview && <Filters store={store} overview={overview} />}
      </header>
      <main>
        <List store={store} />
        {row ? <Detail store={store} row={row} /> : <aside />}
      </main>
      <footer>
        <div class="about">
          <b id="total">{counted(page.total, "utterance")}</b>
          <span role="status" class={notice.isError ? "tag solid fault" : "muted"}>
            {notice.text}
          </span>
          <span id="tally" class="number muted">
            {overview && describeTally(overview.tally)}
          </span>
        </div>
        <nav>
          {COMMANDS.map(
            ({ shown, run }) =>
              shown && (
                <button type="button" onMouseDown={keepKeys} onClick={() => run(store)}>
                  <kbd>{shown[0]}</kbd> {shown[1]}
                </button>
              ),
          )}
        </nav>
      </footer>
    </>
  );
}

/** A clicked button would otherwise take the space bar for itself. */
function keepKeys(event: MouseEvent): void {
  event.preventDefault();
  (document.activeElement as HTMLElement | null)?.blur();
}

const root = document.body.appendChild(document.createElement("div"));
root.id = "page";
// After the handler that asks for it, and before the next key.
const store: Store = new Store(() => queueMicrotask(() => render(<Page store={store} />, root)));
addEventListener("keydown", (event) => handleKey(store, event));
store.open();
