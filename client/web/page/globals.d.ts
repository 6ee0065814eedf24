// What miniquad's gl.js defines, and what the page offers to whoever drives it.

declare var importObject: WebAssembly.Imports;
declare var wasm_memory: WebAssembly.Memory;
declare var wasm_exports: { main(): void; leave(): void; digest(seed: number, ticks: number): bigint };

interface Window {
  ejecta: { state(): object; digest(seed: number, ticks: number): string };
}
