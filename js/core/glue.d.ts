// Emscripten's glue, which the package build takes from beside the module.
declare module "callgate-glue" {
  export default function createModule(options: {
    locateFile(name: string): string;
    instantiateWasm(
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
    ): object;
  }): Promise<unknown>;
}
