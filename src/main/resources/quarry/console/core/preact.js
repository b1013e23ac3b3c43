// The libraries that index.html has loaded, for modules to import.

export const { h, render } = preact;
export const { useEffect, useId, useLayoutEffect, useMemo, useRef, useState } = preactHooks;

/** Markup. Whatever is put into it stays text. */
export const html = htm.bind(h);
