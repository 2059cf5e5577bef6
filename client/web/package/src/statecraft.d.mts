// Emscripten writes the module that this declares.
export default function start(settings: {
  locateFile?: () => string;
  getRandomValue: () => number;
}): Promise<unknown>;
