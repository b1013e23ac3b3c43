import { reloadAll } from "../core/load.js";
import { html, useLayoutEffect, useRef } from "../core/preact.js";
import { Store, useStore } from "../core/store.js";
import { Form } from "./form.js";
import { Problem } from "./states.js";

/**
 * @typedef {object} DialogOptions
 * @property {string} title
 * @property {View} [text]
 * @property {boolean} [staysOpen] after it has succeeded, to show its report
 *
 * @typedef {DialogOptions & import("./form.js").FormOptions} FormDialog
 */

const current = new Store(/** @type {FormDialog | DialogOptions | null} */ (null));

/** @param {FormDialog} dialog */
export const openForm = (dialog) => current.set(dialog);

export const closeDialog = () => current.set(null);

/**
 * Asks before something is destroyed.
 * @param {string} verb
 * @param {string} subject
 * @param {string} consequence
 * @param {() => Promise<unknown>} submit
 */
export function confirm(verb, subject, consequence, submit) {
  openForm({ title: `${verb} ${subject}?`, text: consequence, verb, destroys: true, submit });
}

/**
 * Does what needs no question, and opens a dialog only to say why it failed.
 * @param {string} title
 * @param {() => Promise<unknown>} action
 * @param {string} [success] what to say if it is a question
 */
export function attempt(title, action, success) {
  const succeed = success ? () => current.set({ title, text: success }) : reloadAll;
  action().then(succeed, (error) => current.set({ title, text: html`<${Problem} error=${error} />` }));
}

/** Where the open dialog shows. */
export function Dialogs() {
  const dialog = useStore(current);
  return dialog && html`<${Dialog} key=${dialog} dialog=${dialog} />`;
}

/** @param {{dialog: FormDialog | DialogOptions}} props */
function Dialog({ dialog }) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const modal = element.current;
    modal?.showModal();
    // This gives the focus back to where it was.
    return () => modal?.close();
  }, []);
  const close = () => current.value === dialog && closeDialog();

  /** @param {FormDialog} form */
  function formOf(form) {
    /**
     * @param {import("./field.js").Values} values
     * @param {import("./form.js").Progress} progress
     */
    async function submit(values, progress) {
      await form.submit(values, progress);
      if (!form.staysOpen) close();
      reloadAll();
    }
    return html`<${Form} ...${form} submit=${submit}>${closer(form.staysOpen ? "Close" : "Cancel")}<//>`;
  }
  /** @param {string} label */
  const closer = (label) => html`<button type="button" onClick=${close}>${label}</button>`;

  return html`
    <dialog ref=${element} aria-labelledby="dialog-title" onClose=${close}>
      <h2 id="dialog-title">${dialog.title}</h2>
      ${dialog.text && html`<div class="text">${dialog.text}</div>`}
      ${"submit" in dialog ? formOf(dialog) : html`<div class="actions">${closer("Close")}</div>`}
    </dialog>`;
}
