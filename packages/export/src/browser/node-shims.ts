// What the page's bundle gets in place of the Node modules that the flow's code imports.
declare const FLOW_WASM_BASE64: string;

export function decodeBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/** The flow's kernel is the only file that a fit reads. */
export function readFileSync(): Uint8Array {
  return decodeBase64(FLOW_WASM_BASE64);
}

export function setImmediate(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}
