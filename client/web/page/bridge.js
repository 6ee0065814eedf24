// The page's end of `src/page.rs`: wasm asks by name, with a text and some bytes, and is given bytes.

/** @typedef {(text: string, bytes: Uint8Array<ArrayBuffer>) => unknown} Handler Other answers than bytes and text go as JSON. */

const NOTHING = -1;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** @param {Record<string, Handler>} handlers */
export function bridge(handlers) {
  /** @type {Uint8Array} */
  let waiting = new Uint8Array();
  /** @type {(at: number, length: number) => Uint8Array<ArrayBuffer>} */
  const view = (at, length) => new Uint8Array(wasm_memory.buffer, at >>> 0, length);
  return {
    /** @type {(...numbers: number[]) => number} */
    call(name, nameLength, text, textLength, bytes, bytesLength) {
      const handler = handlers[decoder.decode(view(name, nameLength))];
      try {
        const answer = handler(decoder.decode(view(text, textLength)), view(bytes, bytesLength).slice());
        if (answer === undefined || answer === null) return NOTHING;
        waiting = answer instanceof Uint8Array
          ? answer
          : encoder.encode(typeof answer === "string" ? answer : JSON.stringify(answer));
        return waiting.length;
      } catch (error) {
        waiting = encoder.encode(error instanceof Error ? error.message : String(error));
        return -2 - waiting.length;
      }
    },
    /** @param {number} into */
    take: (into) => view(into, waiting.length).set(waiting),
    now: () => performance.now(),
  };
}
