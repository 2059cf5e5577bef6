import { defineConfig } from 'vite';

const from = (path) => new URL(path, import.meta.url).pathname;

export default defineConfig({
  root: from('player'),
  // Relative, so that a proxy can serve it under any path.
  base: './',
  resolve: { alias: { 'statecraft-client': from('package/dist/index.js') } },
  build: { outDir: from('../../build/share/statecraft/web'), emptyOutDir: true, license: { fileName: 'licences.txt' } },
});
