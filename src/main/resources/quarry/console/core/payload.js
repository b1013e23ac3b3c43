const BYTES_PER_LINE = 16;
const MAX_INDENT = 32;
const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/g;

/** @param {Message} message */
export function bytesOf({ payload, payload_encoding }) {
  return payload_encoding === "base64"
    ? Uint8Array.from(atob(payload), (character) => character.charCodeAt(0))
    : new TextEncoder().encode(payload);
}

/**
 * The body as text, or nothing if it is binary. One that was cut short may end within a character.
 * @param {Message} message
 */
export function textOf(message) {
  const bytes = bytesOf(message);
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes, {
      stream: bytes.length < message.payload_bytes,
    });
    return /[^\P{Cc}\t\r\n]/u.test(text) ? undefined : text;
  } catch {
    return undefined;
  }
}

/**
 * Indents JSON, or gives nothing for other text. It only moves tokens, since parsing would round large numbers.
 * @param {string} text
 */
export function indentedJson(text) {
  try {
    if (typeof JSON.parse(text) !== "object") return undefined;
  } catch {
    return undefined;
  }
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(Math.min(depth, MAX_INDENT))}`;
  /** @param {string} token */
  function place(token) {
    if (token === "{" || token === "[") {
      depth++;
      return token + newLine();
    }
    if (token === "}" || token === "]") {
      depth--;
      return newLine() + token;
    }
    if (token === ",") return token + newLine();
    return token === ":" ? ": " : token;
  }
  return (text.match(JSON_TOKEN) ?? []).map(place).join("");
}

/** @param {Uint8Array} bytes */
export const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(" ");

/** @param {Uint8Array} bytes */
export function hexDump(bytes) {
  const lines = [];
  for (let offset = 0; offset < bytes.length; offset += BYTES_PER_LINE) {
    const line = bytes.subarray(offset, offset + BYTES_PER_LINE);
    const letters = String.fromCharCode(...line).replace(/[^ -~]/g, ".");
    lines.push(`${offset.toString(16).padStart(8, "0")}  ${hex(line).padEnd(3 * BYTES_PER_LINE)} ${letters}`);
  }
  return lines.join("\n");
}
