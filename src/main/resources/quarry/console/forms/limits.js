import { path } from "../core/address.js";
import { send } from "../core/api.js";
import { count } from "../core/format.js";
import { useApi } from "../core/load.js";
import { html } from "../core/preact.js";
import { openForm } from "../ui/dialog.js";
import { button, Card, facts } from "../ui/page.js";
import { loaded } from "../ui/states.js";

const LABELS = {
  vhost: { "max-connections": "Connections", "max-queues": "Queues" },
  user: { "max-connections": "Connections", "max-channels": "Channels" },
};

/** @param {{of: "vhost" | "user", name: string}} props */
export function Limits({ of, name }) {
  const address = path`${of}-limits/${name}`;
  const limits = Object.entries(LABELS[of]);
  const loading = useApi(address);
  /** @type {Record<string, number | undefined>} */
  const current = loading.data?.[0]?.value ?? {};

  const edit = () =>
    openForm({
      title: `Limits of ${name}`,
      verb: "Save",
      values: current,
      fields: limits.map(([limit, label]) => ({ name: limit, label, type: "number", hint: "Empty for no limit." })),
      async submit(values) {
        for (const [limit] of limits) {
          if (values[limit] !== "") await send("PUT", `${address}/${limit}`, { value: Number(values[limit]) });
          else if (limit in current) await send("DELETE", `${address}/${limit}`);
        }
      },
    });
  const shown = limits.map(([limit, label]) => [label, limit in current ? count(current[limit]) : "no limit"]);
  return html`
    <${Card} title="Limits" actions=${loading.data && button("Edit limits", edit)}>
      ${loaded(loading, () => facts(Object.fromEntries(shown)))}
    <//>`;
}
