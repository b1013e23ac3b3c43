// What index.html loads as plain scripts, and some shorthands. Only the type checker uses this file.

declare const preactHooks: typeof import("preact/hooks");
declare const htm: typeof import("htm").default;

type View = import("preact").ComponentChildren;
type Edit = { currentTarget: HTMLInputElement };
type Tone = "good" | "warn" | "bad";
